"""Choosing among the grids whose cuts spare the sprites.

Each sign for or against a grid is worth some points, roughly the logarithm of the odds that it gives.
The grid with the most points wins, and its lead over the next says how sure that is.
"""

from bisect import bisect_right
from itertools import pairwise, product
from math import exp, log
from typing import NamedTuple

import numpy as np

from animkit.core.pixels import Mask

from .axes import SMALLEST_TILE, Axis, Profile, divisions, fills_its_cells, with_gaps_of, without_padding
from .file_name import NameHint

_FINALISTS = 16
"""How many of each axis's divisions, and then how many grids, are looked at more closely."""
_LEAD, _LEAD_OVER_ICON = 2, 4
"""The points by which a grid must be ahead to be sure."""

# What real sheets are usually like.
_SQUARE_CELLS = 3
_STRIP_OF_SQUARES = 3
_LONG_CELLS = -3
_ROUND_SIZE = 0.5
_TINY_CELLS = -3
_GAPS = -6
_SAME_GAPS = 6
_SOLID_TILES = 5
_STOPS_SHORT = -4
_SINGLE_PICTURE = 1
_NAMED = 20
# What the cells hold.
_FILLED_CELL = 0.4
_BLANK_BETWEEN = -3
_BLANK_AT_END = -1.5
_SCATTERED = -10


class Grid(NamedTuple):
    across: Axis
    down: Axis

    @property
    def cells(self) -> int:
        return self.across.cells * self.down.cells

    @property
    def shape(self) -> tuple[int, int]:
        """Columns and rows."""
        return self.across.cells, self.down.cells

    @property
    def cell_size(self) -> tuple[int, int]:
        return self.across.size, self.down.size

    @property
    def is_square(self) -> bool:
        return self.across.size == self.down.size


def grid_by_gaps(visible: Mask, hint: NameHint, *, may_be_padded: bool) -> tuple[Grid, bool]:
    """The likeliest grid, which is 1×1 for a single picture, and whether it is well ahead of the rest."""
    columns, rows = Profile(visible), Profile(visible.T)
    across = _finalists(columns, hint, may_be_padded)
    down = _finalists(rows, hint, may_be_padded)
    points = {}
    for (axis, own_points), (other, other_points) in product(across.items(), down.items()):
        grid = Grid(axis, other)
        points[grid] = own_points + other_points + _shape_points(grid, hint)
    ranked = sorted(points, key=points.__getitem__, reverse=True)
    best, rivals = ranked[0], []
    for rank, grid in enumerate(ranked):
        if points[grid] <= points[best] - _LEAD_OVER_ICON:
            break  # Neither it nor any later grid can win, or cast a doubt.
        if rank < _FINALISTS or grid.cells == 1:
            points[grid] += _SCATTERED if _is_scattered(grid, visible) else 0
            best = max(best, grid, key=points.__getitem__)
            rivals.append(grid)
    is_sure = all(
        points[best] - points[grid] >= _lead_needed(grid) for grid in rivals if grid.shape != best.shape
    )
    return (best if hint.names(best.shape, best.cell_size) else _with_even_gaps(best, columns, rows)), is_sure


def _lead_needed(rival: Grid) -> float:
    """A square picture in a few parts is often one icon, so cutting it takes more proof."""
    return _LEAD_OVER_ICON if rival.cells == 1 and rival.is_square else _LEAD


def _finalists(profile: Profile, hint: NameHint, may_be_padded: bool) -> dict[Axis, float]:
    """The best divisions of one axis with their points, and any that the file's name may mean."""
    points = {}
    for axis in divisions(profile, may_be_padded=may_be_padded):
        content = _content_points(axis, profile)
        if content is not None:
            points[axis] = content + _division_points(axis, profile)
    ranked = sorted(points, key=points.__getitem__, reverse=True)
    return {
        axis: points[axis]
        for rank, axis in enumerate(ranked)
        if rank < _FINALISTS or axis.cells == 1 or {axis.cells, axis.size} & {*hint.numbers}
    }


def _content_points(axis: Axis, profile: Profile) -> float | None:
    """How much the cells look like frames. None if all the art is in one of several cells."""
    if axis.cells == 1:
        return 0
    centres = profile.centres(axis)
    if len(used := list(centres)) < 2:
        return None
    # At the right pitch, a sprite's centre of gravity hardly moves from one cell to the next.
    pitch = axis.pitch
    steadiness = sum(log(0.15 + 6 * exp(-abs(b - a) / pitch / 0.05)) for a, b in pairwise(centres.values()))
    likeness = (len(used) - 1) * 2 * max(profile.likeness(pitch) - 0.3, -0.1)
    blank_at_end = axis.cells - 1 - used[-1]
    blank_between = axis.cells - len(used) - blank_at_end
    filling = _FILLED_CELL * (len(used) - 1) + _BLANK_BETWEEN * blank_between + _BLANK_AT_END * blank_at_end
    cuts = sum(_cut_points(axis.margin + pitch * number, profile) for number in used[1:])
    return steadiness + likeness + filling + cuts


def _cut_points(column: int, profile: Profile) -> float:
    """A cut that spares the sprites counts for more, the fewer columns there are that would."""
    damage, everywhere = profile.damage[column], profile.sorted_damage
    share_as_good = bisect_right(everywhere, damage) / len(everywhere)
    return -log(max(share_as_good, 0.1)) - 3 * damage


def _division_points(axis: Axis, profile: Profile) -> float:
    """How usual the size and gaps are."""
    points = _ROUND_SIZE if axis.size % 8 == 0 else 0
    if axis.cells > 1 and axis.size < SMALLEST_TILE:
        points += _TINY_CELLS
    if any(axis.gaps):
        points += _GAPS - (axis.margin + axis.spacing) / 16
        is_dense = profile.total_ink > 0.25 * profile.height * profile.length
        if is_dense and 0 < 4 * axis.spacing <= axis.size and fills_its_cells(axis, profile, 0.7):
            points += _SOLID_TILES
    elif axis.extent(profile.length) < profile.length:
        points += _STOPS_SHORT
    return points


def _shape_points(grid: Grid, hint: NameHint) -> float:
    """What the two axes say together."""
    (columns, width, margin, spacing), (rows, height, _, _) = grid
    points = _SQUARE_CELLS if width == height else 0
    if columns == rows == 1:
        points += _SINGLE_PICTURE
    if width == height and 1 in (columns, rows) and columns * rows > 2:
        points += _STRIP_OF_SQUARES
    if width >= 2.5 * height or height >= 2.5 * width:
        points += _LONG_CELLS
    if spacing and (margin, spacing) == grid.down.gaps and columns * rows > 4:
        points += _SAME_GAPS
    if hint.names((columns, rows), (width, height)):
        points += _NAMED
    return points


def _is_scattered(grid: Grid, visible: Mask) -> bool:
    """Whether blank cells lie all among the filled ones. In a sheet they end rows or columns."""
    if 1 in grid.shape:
        return False
    bands = np.array([visible[top : top + grid.down.size].any(axis=0) for top in grid.down.starts])
    is_filled = np.logical_or.reduceat(bands, grid.across.starts, axis=1)
    # Looking back from the end of a row or column, these cells are the first filled one and all beyond it.
    spans = (np.logical_or.accumulate(np.flip(is_filled, axis), axis).sum() for axis in (0, 1))
    return bool(min(spans) > 2 * is_filled.sum())


def _with_even_gaps(grid: Grid, columns: Profile, rows: Profile) -> Grid:
    """Blank space that both axes have alike is a margin and spacing, and no part of the cells."""
    tight = Grid(without_padding(grid.across, columns), without_padding(grid.down, rows))
    across, down = tight if tight.across.gaps == tight.down.gaps else grid
    across = with_gaps_of(across, down, columns)
    return Grid(across, with_gaps_of(down, across, rows))
