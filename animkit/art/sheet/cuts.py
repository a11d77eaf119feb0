"""One file's art under a spec: first the key or mask, then the crop, then the cuts."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from animkit.art.files import is_lossy
from animkit.art.model import Animation, Art, remapped
from animkit.art.spec import SheetSpec
from animkit.core.cell import Cell, changed_cells
from animkit.core.pixels import Pixels, Rect, as_words, content_box
from animkit.core.sequences import Computed
from animkit.errors import AnimkitError, at

from .color_keys import Key, choose_key
from .grid import grid_rows
from .masks import apply_mask, split_pair


class Keyed(NamedTuple):
    """Art without its background, and the colour key that removed it, if one did."""

    art: Art
    key: Key | None = None


def remove_background(art: Art, spec: SheetSpec, path: Path, mask_file: Path | None) -> Keyed:
    """Make the background transparent, by the spec's mask or key."""
    if spec.mask is None and spec.key is None:
        return Keyed(art)
    if spec.mask is not None:
        with at("mask"):
            return Keyed(_masked(art, spec.mask, mask_file, lossy=is_lossy(mask_file or path)))
    key = choose_key(spec, art.cells[0].pixels, lossy=is_lossy(path))
    if key is None:
        return Keyed(art)
    cells = changed_cells(art.cells, lambda cell: cell.changed(key.apply, cell.size))
    return Keyed(art._replace(cells=cells), key)


def _masked(art: Art, side: str, mask_file: Path | None, *, lossy: bool) -> Art:
    """The mask is a file of its own if there is one, and otherwise the half of each picture at `side`."""
    from animkit.art.formats.image import decode  # Pillow is slow to import, and not all art needs it.

    mask = decode(mask_file) if mask_file else None

    def apply(pixels: Pixels) -> Pixels:
        picture, own_mask = split_pair(pixels, side) if mask is None else (pixels, mask)
        return apply_mask(picture, own_mask, lossy=lossy)

    def masked_size(width: int, height: int) -> tuple[int, int]:
        if mask_file:
            return width, height
        return (width // 2, height) if side in ("left", "right") else (width, height // 2)

    if art.cells[0].streamed:
        apply(art.cells[0].pixels)  # Fail now, not in the middle of a render.
    cells = changed_cells(art.cells, lambda cell: cell.changed(apply, masked_size(*cell.size)))
    return art._replace(cells=cells, files=(*art.files, mask_file) if mask_file else art.files)


def part(cell: Cell, rect: Rect) -> Cell:
    """A rectangle of a cell, which shares its pixels."""
    x, y, width, height = rect
    return cell.changed(lambda pixels: pixels[y : y + height, x : x + width], (width, height))


def cropped(cell: Cell, crop: Rect | None) -> Cell:
    if crop is None:
        return cell
    x, y, width, height = crop
    if x + width > cell.size[0] or y + height > cell.size[1]:
        raise AnimkitError(
            f"crop: {list(crop)} reaches outside the {cell.size[0]}×{cell.size[1]} picture; "
            "it is x, y, width, height"
        )
    anchor = (cell.anchor[0] - x, cell.anchor[1] - y) if any(cell.anchor) else (0, 0)
    return part(cell, crop)._replace(anchor=anchor)


class Piece(NamedTuple):
    """A cell, and where it was cut from."""

    cell: Cell
    rect: Rect
    row: int


def _pieces(picture: Cell, spec: SheetSpec) -> list[Piece]:
    """The cells of a picture that is already cropped, in reading order."""
    if spec.islands is not None:
        from animkit.art.detect.islands import find_islands

        islands = find_islands(picture.pixels, spec.islands)
        if not islands:
            raise AnimkitError("islands: the picture is blank; check the key")
        found = [Piece(Cell.of(island.pixels), island.rect, island.row) for island in islands]
    else:
        rows = enumerate(grid_rows(picture.size, spec))
        found = [Piece(part(picture, rect), rect, row) for row, rects in rows for rect in rects]
    digits = len(str(len(found) - 1))
    return [
        Piece(Cell(cell.source, cell.size, (0, 0), f"{picture.name}_{number:0{digits}}"), rect, row)
        for number, (cell, rect, row) in enumerate(found)
    ]


def cut(art: Art, spec: SheetSpec) -> tuple[Art, Sequence[Piece]]:
    """Crop and cut every picture of a file. Its animations play each picture's pieces in turn."""
    if spec.crop:
        art = art._replace(cells=changed_cells(art.cells, lambda cell: cropped(cell, spec.crop)), slices=())
    pictures = art.cells
    if not (spec.grid or spec.cell or spec.margin) and spec.islands is None:
        return art, Computed(len(pictures), lambda n: Piece(pictures[n], (0, 0, *pictures[n].size), 0))
    found: list[Piece] = []
    numbers = []
    for picture in pictures:
        new = _pieces(picture, spec)
        numbers.append(range(len(found), len(found) + len(new)))
        found += new
    return remapped(art._replace(slices=()), [piece.cell for piece in found], numbers), found


def cut_slices(art: Art) -> tuple[Art, list[Piece]]:
    """A picture's slices in place of the picture."""
    found = [
        Piece(part(art.cells[0], rect)._replace(anchor=anchor, name=name), rect, 0)
        for name, rect, anchor in art.slices
    ]
    cells = tuple(piece.cell for piece in found)
    return art._replace(cells=cells, default=Animation(tuple(range(len(cells)))), animations={}), found


def with_slices(art: Art, anchor: tuple[int, int] | str | None) -> Art:
    """A picture with its slices as further cells, each of which is an animation of one frame."""
    cells = all_anchored(cut_slices(art)[0].cells, anchor)
    animations = {cell.name: Animation((number,)) for number, cell in enumerate(cells, len(art.cells))}
    return art._replace(cells=(*art.cells, *cells), animations={**animations, **art.animations}, slices=())


def is_blank(cell: Cell) -> bool:
    return not as_words(cell.pixels).any()


def _feet(cell: Cell) -> tuple[int, int]:
    """Below the middle of the sprite's weight, which a swung sword or a tail hardly moves."""
    _, top, _, height = content_box(pixels := cell.pixels)
    weight = pixels[..., 3].sum(axis=0, dtype=np.int64).cumsum()
    if not height:
        return ANCHORS["bottom"](cell)
    low, high = (int(np.searchsorted(2 * weight, weight[-1], side)) for side in ("left", "right"))
    return (low + high + 1) // 2 if high > low else low, top + height


ANCHORS: dict[str, Callable[[Cell], tuple[int, int]]] = {
    "center": lambda cell: (cell.size[0] // 2, cell.size[1] // 2),
    "bottom": lambda cell: (cell.size[0] // 2, cell.size[1]),
    "feet": _feet,
}


def anchored(cell: Cell, anchor: tuple[int, int] | str | None) -> Cell:
    """The cell with the anchor that an `anchor` key gives, as a point or by name."""
    if anchor is None:
        return cell
    return cell._replace(anchor=ANCHORS[anchor](cell) if isinstance(anchor, str) else anchor)


def all_anchored(cells: Sequence[Cell], anchor: tuple[int, int] | str | None) -> Sequence[Cell]:
    return changed_cells(cells, lambda cell: anchored(cell, anchor))
