"""The ways in which one axis of a sheet could divide. Everything looks along x; pass the transpose for y."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animkit.core.pixels import Ints, Mask

SMALLEST_TILE = 8
_SMALLEST_CELL = 4
_WIDEST_GAP = 16
_SAMPLED_ROWS = 256


class Axis(NamedTuple):
    """How a sheet's width or height divides into cells."""

    cells: int
    size: int
    margin: int = 0
    spacing: int = 0

    @property
    def pitch(self) -> int:
        """From the start of one cell to the start of the next."""
        return self.size + self.spacing

    @property
    def gaps(self) -> tuple[int, int]:
        return self.margin, self.spacing

    @property
    def starts(self) -> range:
        return range(self.margin, self.margin + self.pitch * self.cells, self.pitch)

    def extent(self, length: int) -> int:
        """How much of a sheet's length belongs to the grid. Only a grid without gaps may stop short."""
        return length if any(self.gaps) else self.cells * self.size


class Profile:
    """What each column of a sheet holds. It is kept in lists: a division asks too little to repay numpy."""

    def __init__(self, visible: Mask) -> None:
        self.height, self.length = visible.shape
        ink = _count_by_column(visible)
        self._ink: list[int] = ink.tolist()
        """The number of visible pixels in each column."""
        self.ink_before: list[int] = [0, *ink.cumsum().tolist()]
        self._moment_before: list[int] = [0, *(ink * np.arange(self.length)).cumsum().tolist()]
        self.filled: Ints = np.flatnonzero(ink)
        """The columns that have any ink."""
        joined = _count_by_column(visible[:, 1:] & visible[:, :-1])
        self.damage: list[float] = [0, *(joined * len(self.filled) / max(joined.sum(), 1)).tolist()]
        """How much art a cut before each column would sever. A cut at random through a sprite does 1."""
        self.sorted_damage = sorted(self.damage[self.filled[0] : self.filled[-1] + 1])
        """The same for the columns among the art, from the least."""
        rows = np.flatnonzero(visible.any(axis=1))
        sample = visible[rows[:: 1 + len(rows) // _SAMPLED_ROWS]]
        self._sampled_rows = len(sample)
        self._sample = int.from_bytes(np.packbits(sample.T, bitorder="little").tobytes(), "little")
        """A bit for each pixel of some rows, column after column."""
        self._sampled_before: list[int] = [0, *_count_by_column(sample).cumsum().tolist()]
        self._likeness: dict[int, float] = {}

    @property
    def total_ink(self) -> int:
        return self.ink_before[-1]

    def centres(self, axis: Axis) -> dict[int, float]:
        """For each cell that is not blank, by its number: the centre of gravity, from the cell's start."""
        centres = {}
        for number, start in enumerate(axis.starts):
            if weight := self.ink_before[start + axis.size] - self.ink_before[start]:
                moment = self._moment_before[start + axis.size] - self._moment_before[start]
                centres[number] = (moment - start * weight) / weight
        return centres

    def ink_across_cells(self, axis: Axis, column: int) -> int:
        """The ink in one column of every cell."""
        return sum(self._ink[axis.margin + column : axis.starts.stop : axis.pitch])

    def likeness(self, pitch: int) -> float:
        """How well each outline covers the one that is `pitch` columns further on, from 0 to 1."""
        if pitch not in self._likeness:
            shared = (self._sample & self._sample >> pitch * self._sampled_rows).bit_count()
            before = self._sampled_before
            either = before[-1 - pitch] + before[-1] - before[pitch] - shared
            self._likeness[pitch] = shared / max(either, 1)
        return self._likeness[pitch]


def _count_by_column(mask: Mask) -> Ints:
    """Several times as fast as summing in 64 bits."""
    counts: Ints = mask.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(len(mask))).astype(np.int64)
    return counts


def divisors(length: int, smallest: int) -> list[int]:
    """The sizes that go into a length at least twice."""
    return [length // count for count in range(2, length // smallest + 1) if length % count == 0]


def divisions(profile: Profile, *, may_be_padded: bool) -> Iterator[Axis]:
    """Every division whose cuts spare the sprites. In a padded sheet they need not reach the far edge."""
    yield Axis(1, profile.length)
    yield from _even_divisions(profile)
    yield from _divisions_with_gaps(profile)
    if may_be_padded:
        yield from _divisions_that_stop_short(profile)


def _even_divisions(profile: Profile) -> Iterator[Axis]:
    """Sprites that fill their cells touch a little. Similar or square frames may touch more."""
    for size in divisors(profile.length, _SMALLEST_CELL):
        damage = profile.damage[size::size]
        is_clean = max(damage) <= 0.6 and sum(damage) <= 0.25 * len(damage) - 0.1
        is_narrow = len(damage) > 1 and sum(damage) <= 0.5 * len(damage)
        if is_clean or (is_narrow and (size == profile.height or profile.likeness(size) >= 0.65)):
            yield Axis(profile.length // size, size)


def _divisions_with_gaps(profile: Profile) -> Iterator[Axis]:
    """Those whose margin and spacing fall on blank columns, and whose pitch no even division has."""
    length, filled, ink_before, damage = profile.length, profile.filled, profile.ink_before, profile.damage
    stretches_of_ink = int(np.count_nonzero(np.diff(filled) > 1)) + 1
    widest_margin = min(int(filled[0]), length - 1 - int(filled[-1]), _WIDEST_GAP)
    for cells in range(2, min(2 * stretches_of_ink, length // _SMALLEST_CELL + 1)):
        for margin in range(widest_margin + 1):
            for spacing in range((2 * margin - length) % cells, _WIDEST_GAP + 1, cells):
                pitch = (length - 2 * margin + spacing) // cells
                if pitch * cells == length or pitch - spacing < _SMALLEST_CELL:
                    continue
                for start in range(margin + pitch, length - margin, pitch):
                    if damage[start] or ink_before[start] != ink_before[start - spacing]:
                        break
                else:
                    yield Axis(cells, pitch - spacing, margin, spacing)


def _divisions_that_stop_short(profile: Profile) -> Iterator[Axis]:
    """Those that leave a blank strip after the last cell."""
    length, end = profile.length, int(profile.filled[-1]) + 1
    for size in range(SMALLEST_TILE, end):
        cells = -(-end // size)
        if length % size and cells * size < length and max(profile.damage[size:end:size]) <= 0.1:
            ink_of_last = profile.total_ink - profile.ink_before[(cells - 1) * size]
            if ink_of_last * cells * 10 >= profile.total_ink:  # Or the last cell is a sliver.
                yield Axis(cells, size)


def fills_its_cells(axis: Axis, profile: Profile, share: float) -> bool:
    """Whether the cells' first and last columns hold at least a share of the ink of their fullest column."""
    edge = min(profile.ink_across_cells(axis, 0), profile.ink_across_cells(axis, axis.size - 1))
    return all(edge >= share * profile.ink_across_cells(axis, column) for column in range(axis.size))


def without_padding(axis: Axis, profile: Profile) -> Axis:
    """A pitch of 9 or 34 may be cells of 8 or 32, with a gap after or around every one."""
    if axis.cells == 1 or axis.cells * axis.size != profile.length or axis.size % 8 == 0:
        return axis
    used = [column for column in range(axis.size) if profile.ink_across_cells(axis, column)]
    before, after = used[0], axis.size - 1 - used[-1]
    tight = Axis(axis.cells, axis.size - before - after, before, before + after)
    if before not in (0, after) or tight.spacing > min(4, tight.size // 4):
        return axis
    return tight if fills_its_cells(tight, profile, 0.8 if tight.size % 8 else 0.05) else axis


def with_gaps_of(axis: Axis, other: Axis, profile: Profile) -> Axis:
    """Most sheets have one margin and one spacing. An axis with little to go on takes the other's."""
    if not any(other.gaps) or (axis.cells > 1 and axis.size % 8 == 0):
        return axis
    pitch, rest = divmod(profile.length - 2 * other.margin + other.spacing, axis.cells)
    alike = Axis(axis.cells, pitch - other.spacing, *other.gaps)
    if rest or alike.size < _SMALLEST_CELL:
        return axis
    fits = sum(profile.ink_across_cells(alike, column) for column in range(alike.size)) == profile.total_ink
    return alike if fits and (axis.cells == 1 or alike.size % 8 == 0 or alike.size == other.size) else axis
