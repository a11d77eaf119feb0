"""Reading Tiled's maps, tilesets and templates into structs. XML is first given the shape of the JSON."""

import base64
import json
import sys
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
import numpy as np

from animkit.art.formats.text_files import decode_text, parse_xml
from animkit.core.pixels import Words
from animkit.errors import AnimkitError, at

from .structs import Chunk, Map, Template, TileLayer, Tileset

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Document = TypeVar("Document", Map, Tileset, Template)

_LIST_OF_TAG = {
    **dict.fromkeys(("layer", "objectgroup", "imagelayer", "group"), "layers"),
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "chunk": "chunks",
    "frame": "animation",
}
"""The JSON list that holds each kind of XML element."""


def damaged(fault: object) -> AnimkitError:
    return AnimkitError(f"{fault}; save the file again from Tiled")


def load(path: Path, struct: type[Document]) -> Document:
    kind = struct.__name__.lower()
    with at(path):
        data = path.read_bytes()
        text = decode_text(data).lstrip()
        try:
            table = _as_table(parse_xml(data)) if text.startswith("<") else _json_table(text)
            if table.get("type", kind) != kind:
                raise AnimkitError(f'holds a "{table["type"]}"; name a Tiled {kind}')
            return msgspec.convert(table, struct, strict=False)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise damaged(f"cannot be read as a Tiled {kind} ({error})") from None


def _json_table(text: str) -> dict[str, Any]:
    """Other editors' exports write null for a key that they do not use."""
    parsed = json.loads(text, object_pairs_hook=lambda pairs: {k: v for k, v in pairs if v is not None})
    return msgspec.convert(parsed, dict[str, Any])


def _as_table(element: "Element") -> dict[str, Any]:
    table: dict[str, Any] = {key: text for key, text in element.items() if key not in _LIST_OF_TAG.values()}
    table["type"] = "tilelayer" if element.tag == "layer" else element.tag
    if element.tag in ("data", "chunk"):
        tiles = element.findall("tile")
        table["data"] = ",".join(tile.get("gid", "0") for tile in tiles) if tiles else element.text or ""
        return table | {"chunks": [_as_table(chunk) for chunk in element.iterfind("chunk")]}
    for child in element:
        if child.tag in ("data", "animation"):  # JSON has their contents in the element around them.
            table = _as_table(child) | table
        elif child.tag == "image":
            if child.find("data") is not None:
                raise AnimkitError("has an image embedded in it; keep the image in a file of its own")
            table |= {"image": child.get("source", ""), "transparentcolor": child.get("trans")}
        elif child.tag in ("tileoffset", "text") or element.tag == "template":
            table[child.tag] = _as_table(child)
        elif child.tag in _LIST_OF_TAG:
            table.setdefault(_LIST_OF_TAG[child.tag], []).append(_as_table(child))
    return table


def gids(chunk: Chunk, layer: TileLayer) -> Words:
    """The tiles of one chunk of a layer. The caller has checked its size against the limit."""
    shape, data = (chunk.height, chunk.width), chunk.data or ""
    if layer.encoding not in ("base64", "csv"):
        raise AnimkitError(f'unknown encoding "{layer.encoding}"; save the map as CSV or Base64')
    try:
        if isinstance(data, list):
            return np.array(data, np.uint32).reshape(shape)
        if layer.encoding == "base64":
            inflated = _inflated(base64.b64decode(data), layer.compression, 4 * chunk.width * chunk.height)
            return np.frombuffer(inflated, "<u4").reshape(shape)
        numbers = msgspec.json.decode(f"[{data.strip().rstrip(',')}]", type=list[int])
        return np.array(numbers, np.uint32).reshape(shape)
    except (ValueError, OverflowError, zlib.error, msgspec.DecodeError):
        raise damaged(f"its data is not {chunk.width}×{chunk.height} tiles") from None


def _inflated(data: bytes, compression: str, length: int) -> bytes:
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(data, length + 1)
    if compression == "zstd":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd
        try:
            return zstd.ZstdDecompressor().decompress(data, length + 1)
        except zstd.ZstdError:
            raise ValueError from None
    if compression:
        raise AnimkitError(f'unknown compression "{compression}"; save the map with zlib')
    return data
