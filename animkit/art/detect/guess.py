"""Cutting an art file by what the user said about it, and finding out the rest."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec import structs

from animkit.art.files import is_lossy
from animkit.art.formats.identify import identify
from animkit.art.load import Loader, check_sheet_spec
from animkit.art.model import Art, only
from animkit.art.sheet import cuts
from animkit.art.sheet.color_keys import LOSSY_TOLERANCE, is_magenta
from animkit.art.sheet.masks import find_side
from animkit.art.spec import ArtSpec
from animkit.core.cell import Cell
from animkit.core.units import format_color
from animkit.errors import AnimkitError, at
from animkit.schema.tables import convert, plain

from .layout import Layout, find_layout, find_layout_and_key

Guessing = Literal["always", "if sure", "never"]
"""When to use the layout and colour key that are found in a still image."""


class CutFile(NamedTuple):
    """One file's art, and how it was cut."""

    art: Art
    spec: ArtSpec
    """The keys that were given, with those that were found."""
    original: Cell
    """The file's first picture."""
    picture: Cell
    """The first picture, keyed and cropped."""
    picture_count: int
    """How many pictures the file holds."""
    pieces: list[cuts.Piece]
    found: dict[str, Any]
    """The `[art]` keys that were worked out and used."""
    guess: Layout | None
    """What the picture suggested, used or not. None if nothing was looked for."""

    @property
    def is_cut(self) -> bool:
        return has_layout(self.spec)

    @property
    def doubt(self) -> str:
        return self.guess.doubt if self.guess else ""

    def notes(self) -> list[str]:
        """What was found, and what was too unsure to be used."""
        notes = [f"found {as_options(self.found)}"] if self.found else []
        if self.guess and self.doubt and not self.is_cut:
            notes.append(_advice(self.guess))
        return notes

    def without_blank_cells(self) -> Art:
        """The art without the blank cells of its grid, unless an animation plays them."""
        if not self.is_cut:
            return self.art
        played = {frame for animation in self.art.animations.values() for frame in animation.frames}
        kept = [n for n, cell in enumerate(self.art.cells) if n in played or not cuts.is_blank(cell)]
        if not kept:
            raise AnimkitError("every cell is empty; check the key, or pass --keep-empty")
        return self.art if len(kept) == len(self.art.cells) else only(self.art, kept)


def sheet_spec(keys: dict[str, Any]) -> ArtSpec:
    """The spec that a command's options stand for. Refining a key implies that there is one to find."""
    given = {key: value for key, value in keys.items() if value is not None}
    if table_only := given.keys() & {"path", "animations"}:
        raise AnimkitError(f"{min(table_only)}: is not an option; put it in an [art] table, and pack that")
    if "mask" not in given and any(map(given.get, ("tolerance", "connected", "defringe"))):
        given.setdefault("key", "auto")
    spec = convert(plain(given), ArtSpec)
    check_sheet_spec(spec)
    return spec


def has_layout(spec: ArtSpec) -> bool:
    return bool(spec.grid or spec.cell or spec.margin or spec.islands is not None)


def cut_file(
    path: Path,
    spec: ArtSpec,
    mask: Path | None = None,
    *,
    guessing: Guessing = "always",
    loader: Loader | None = None,
) -> CutFile:
    """Only a still image that was given no layout is guessed at. Other art has its own frames."""
    loader = loader or Loader()
    whole = loader.read(path, spec.layers)
    is_still = len(whole.cells) == 1 and identify(path) == "image"
    guess, found = None, {}
    with at(path):
        art, key = cuts.remove_background(whole, spec, path, mask)
        if guessing != "never" and is_still and not has_layout(spec):
            guess = _guess(art, spec, path)
            if guessing == "always" or not guess.doubt:
                found = dict(guess.keys)
            elif len(spec.rows or ()) > 1:
                raise AnimkitError(f"rows: has only one, since it was {_advice(guess)}")
        spec = structs.replace(spec, **found)
        if found.keys() & {"key", "mask"}:
            art = cuts.remove_background(whole, spec, path, None).art
        picture = cuts.cropped(art.cells[0], spec.crop)
        art, pieces = cuts.cut(art, spec)
        if art.slices:
            art, pieces = cuts.cut_slices(art)
    if key and spec.key != format_color(key.color):
        found["key"] = format_color(key.color)
    if "grid" in found and spec.count is None and cuts.is_blank(pieces[-1].cell):
        found["count"] = max(n for n, piece in enumerate(pieces, 1) if not cuts.is_blank(piece.cell))
    art = loader.finish([(art, pieces)], spec, spec.rows)
    pieces = list(pieces[: len(art.cells)])
    return CutFile(art, spec, whole.cells[0], picture, len(whole.cells), pieces, found, guess)


def _guess(art: Art, spec: ArtSpec, path: Path) -> Layout:
    """The keys that would cut a still, with its colour key or mask if neither was given."""
    background_is_given = bool(spec.key or spec.mask)
    mask_side = None if background_is_given else find_side(art.cells[0].pixels)
    if mask_side:
        art = cuts.remove_background(art, structs.replace(spec, mask=mask_side), path, None).art
    pixels = cuts.cropped(art.cells[0], spec.crop).pixels
    if mask_side or background_is_given:
        keys, doubt = find_layout(pixels, path.stem)
    else:
        keys, doubt = find_layout_and_key(pixels, LOSSY_TOLERANCE if is_lossy(path) else 0, path.stem)
    if spec.crop and "crop" in keys:
        keys["crop"] = (*spec.crop[:2], *keys["crop"][2:])
    if mask_side:
        keys["mask"] = mask_side
    return Layout(keys, doubt)


def _advice(unsure: Layout) -> str:
    """What to tell the user when a guess is too unsure to be used."""
    return (
        f"taken whole; unsure: {unsure.doubt}; to cut it, give --grid or --cell; "
        f"the best guess is {as_options(unsure.keys)}"
    )


def kept_magenta(art: Art, spec: ArtSpec) -> bool:
    """Whether the art seems to stand on a colour key that nobody asked to remove."""
    first = art.cells[0]
    return not (spec.key or spec.mask or first.streamed) and is_magenta(tuple(first.pixels[0, -1].tolist()))


def as_options(keys: dict[str, Any]) -> str:
    """`[art]` keys as they are typed on a command line."""

    def typed(key: str, value: Any) -> str:
        if isinstance(value, tuple):
            return ("x" if key in ("grid", "cell") else ",").join(map(str, value))
        return f'"{value}"' if key == "key" else str(value)

    return " ".join(f"--{key} {typed(key, value)}" for key, value in keys.items())
