"""The reader for each kind of file that holds its own frames. Maps, which draw on these, are in `tiled`."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from animkit.art.model import Animation, Art
from animkit.core.cell import Cell
from animkit.core.pixels import Pixels
from animkit.errors import AnimkitError, at


def read_frames(
    path: Path,
    kind: Literal["image", "video", "aseprite", "atlas"],
    layers: Sequence[str] | None = None,
    spent: int = 0,
) -> Art:
    """Each reader is imported only when it is needed, since imports are most of a short job."""
    match kind:
        case "image":
            return _read_image(path, spent)
        case "video":
            from . import video

            return video.read(path)
        case "aseprite":
            from .aseprite.read import read as read_aseprite

            return read_aseprite(path, layers)
        case "atlas":
            from .atlas.read import read as read_atlas

            return read_atlas(path)


def _still(data: bytes, path: Path, spent: int) -> Pixels | None:
    if data.startswith(b"BM"):
        from .bmp import decode_plain

        with at(path):
            if (pixels := decode_plain(data)) is not None:
                return pixels
    from .image import decode_if_still

    return decode_if_still(data, path, spent)


def _read_image(path: Path, spent: int) -> Art:
    with at(path):
        data = path.read_bytes()
    if data.startswith(b"GIF"):  # An animated one needs no Pillow, which is slow to import.
        from .animated import composite, gif

        with suppress(IndexError, struct.error):  # Pillow may yet make a still of it.
            image = gif.split(data)
            if len(image.patches) > 1:
                return composite.as_art(path, image)
    pixels = _still(data, path, spent)
    if pixels is not None:
        return Art((Cell.of(pixels, name=path.stem),), Animation((0,)), {}, (path,))
    from .animated import chunks, composite, gif

    split = {b"GIF8": gif.split, b"\x89PNG": chunks.split_apng, b"RIFF": chunks.split_webp}[data[:4]]
    with at(path):
        try:
            image = split(data)
        except (struct.error, IndexError, KeyError):
            raise AnimkitError("is cut short or damaged; save it again") from None
    return composite.as_art(path, image)
