"""Cells to the distinct pictures that go on the pages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import call
from typing import NamedTuple

import numpy as np

from animkit.art.formats.atlas.model import Region
from animkit.core.cell import Cell
from animkit.core.clip import already_drawn
from animkit.core.clip_frames import ClipFrame
from animkit.core.pixels import Pixels, content_box
from animkit.limits import Limit
from animkit.system.parallel import cpu_count, ordered_map


class Trimmed(NamedTuple):
    regions: list[Region]
    """One for each cell, not yet placed."""
    picture_of: list[int]
    """For each region, the index of the picture that it shows."""
    pictures: list[Pixels]


def drawn_cells(cells: Sequence[Cell]) -> Iterator[Cell]:
    """The cells in order. Those that show a scene are simulated on this thread, and drawn on all."""

    def prepare(cell: Cell) -> Callable[[], Cell]:
        draw = cell.source.prepare() if isinstance(cell.source, ClipFrame) else already_drawn(cell.pixels)
        return lambda: cell._replace(source=draw())

    shows_scene = any(isinstance(cell.source, ClipFrame) for cell in cells)
    return ordered_map(call, map(prepare, cells), cpu_count() if shows_scene else 1)


def trim_cells(cells: Iterable[Cell], limit: Limit, *, trim: bool = True, merge: bool = True) -> Trimmed:
    """Cells are taken one at a time and only copies are kept, up to a `limit` of pixels in all."""
    result = Trimmed([], [], [])
    known: dict[tuple[int, bytes], int] = {}
    held = 0
    for cell in cells:
        pixels = cell.pixels
        x, y, w, h = content_box(pixels) if trim else (0, 0, *cell.size)
        w, h = w or 1, h or 1  # A blank frame keeps one pixel: to Godot, a size of 0 means the whole page.
        data = pixels[y : y + h, x : x + w].tobytes()
        index = known.setdefault((w, data), len(known)) if merge else len(result.pictures)
        if index == len(result.pictures):
            held += w * h
            limit.check(held)
            result.pictures.append(np.frombuffer(data, np.uint8).reshape(h, w, 4))
        result.picture_of.append(index)
        result.regions.append(Region(cell.name, 0, (0, 0), (w, h), (x, y), cell.size, anchor=cell.anchor))
    return result
