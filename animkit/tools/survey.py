"""Loading a sheet with what the user said about it, and finding out the rest."""

from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from ..art import sheet
from ..art.files import READERS, is_lossy
from ..art.keys import LOSSY_TOLERANCE
from ..art.layout import Layout, find_layout, find_layout_and_key
from ..art.load import Loader, check
from ..art.model import Art
from ..art.spec import ArtSpec
from ..cell import Cell
from ..errors import at
from ..tables import convert, plain
from ..units import format_color


class Survey(NamedTuple):
    art: Art
    original: Cell
    """The file's first picture."""
    picture: Cell
    """The same, keyed and cropped."""
    pictures: int
    """How many the file holds."""
    pieces: list[sheet.Piece]
    is_cut: bool
    found: dict[str, Any]
    """The `[art]` keys that were worked out, not given."""
    doubt: str


def sheet_spec(keys: dict[str, Any]) -> ArtSpec:
    given = {key: value for key, value in keys.items() if value is not None}
    if "mask" not in given and any(map(given.get, ("tolerance", "connected", "defringe"))):
        given.setdefault("key", "auto")
    check(spec := convert(plain(given), ArtSpec))
    return spec


def _has_layout(spec: ArtSpec) -> bool:
    return bool(spec.grid or spec.cell or spec.margin or spec.islands is not None)


def survey(path: Path, spec: ArtSpec, mask: Path | None = None) -> Survey:
    """Only a still image has its layout found. An atlas or an animation has its own."""
    loader = Loader()
    art = loader.read(path, spec.layers)
    layout, original, pictures = Layout({}), art.cells[0], len(art.cells)
    with at(path):
        art, key = sheet.clear(art, spec, path, mask)
        picture = sheet.cropped(art.cells[0], spec.crop)
        if not _has_layout(spec) and pictures == 1 and path.suffix.lower() not in READERS:
            if spec.key or spec.mask:
                layout = find_layout(picture.pixels)
            else:
                layout = find_layout_and_key(picture.pixels, LOSSY_TOLERANCE * is_lossy(path))
            spec = structs.replace(spec, **layout.keys)
            if "key" in layout.keys:
                art = sheet.clear(art, spec, path, None).art
                picture = sheet.cropped(art.cells[0], spec.crop)
        art, pieces = sheet.cut(art, spec)
    found = dict(layout.keys)
    if key and spec.key != format_color(key.color):
        found["key"] = format_color(key.color)
    if "grid" in found and spec.count is None and sheet.is_blank(pieces[-1].cell):
        found["count"] = max(n for n, piece in enumerate(pieces, 1) if not sheet.is_blank(piece.cell))
    art = loader.finish([(art, pieces)], spec, spec.rows)
    return Survey(
        art, original, picture, pictures, pieces[: len(art.cells)], _has_layout(spec), found, layout.doubt
    )


def as_options(keys: dict[str, Any]) -> str:
    """`[art]` keys as they are typed on a command line."""

    def typed(key: str, value: Any) -> str:
        if isinstance(value, tuple):
            return ("x" if key in ("grid", "cell") else ",").join(map(str, value))
        return f'"{value}"' if isinstance(value, str) else str(value)

    return " ".join(f"--{key} {typed(key, value)}" for key, value in keys.items())
