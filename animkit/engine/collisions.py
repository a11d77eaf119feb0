"""Which actors touched on their way from the last tick to this one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..cell import Cell
from ..errors import AnimkitError
from ..fixed import ONE, snap
from ..overlaps import Crowded, overlaps, spread
from ..pixels import Ints, Mask
from ..transform import Pose, posed
from .moment import Moment

_MOST_PAIRS = 5_000_000
_STEPS_AT_ONCE = 1 << 20


class Contacts(NamedTuple):
    """Pairs of rows, earliest first."""

    one: Ints
    other: Ints
    ago: Ints
    """The share of a tick since they met."""


class _Steps(NamedTuple):
    """Pairs of actors at the points of their paths where their boxes overlap."""

    pair: Ints
    one: Ints
    other: Ints
    offset: Ints
    """The other's top left from the one's."""


class Collider:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = cells
        self._masks: dict[tuple[int, Pose | None], Mask] = {}

    def contacts(self, moment: Moment, ones: Ints, others: Ints | None, shape: str) -> Contacts:
        """Without `others`, the `ones` meet each other."""
        corner, size = moment.box
        solid = (size[0] > 0) & (size[1] > 0)
        end = snap(moment.position) + corner
        start = snap(moment.position - moment.actors.travel) + corner
        swept = np.vstack([np.minimum(start, end), np.maximum(start, end) + size * solid])
        try:
            i, j = overlaps(
                swept.take(ones, axis=1), None if others is None else swept.take(others, axis=1), _MOST_PAIRS
            )
        except Crowded:
            raise AnimkitError(f"over {_MOST_PAIRS:,} pairs of actors are close; spread them out") from None
        one, other = ones[i], (ones if others is None else others)[j]
        first = start.take(other, axis=1) - start.take(one, axis=1)
        path = end.take(other, axis=1) - end.take(one, axis=1) - first
        when = np.full(len(one), -1)
        # Walk each pair's relative path a pixel at a time, never diagonally, so that nothing slips through.
        counts = (abs(path[0]) + abs(path[1]) + 1) * (solid[one] & solid[other])
        splits = counts.cumsum().searchsorted(np.arange(_STEPS_AT_ONCE, counts.sum(), _STEPS_AT_ONCE))
        for pairs in np.split(np.arange(len(one)), splits):
            pair, step = spread(counts[pairs])
            pair = pairs[pair]
            (dx, dy), last = path.take(pair, axis=1), np.maximum(counts[pair] - 1, 1)
            across = (2 * step * abs(dx) + last) // (2 * last)
            offset = first.take(pair, axis=1) + np.array(
                [across * np.sign(dx), (step - across) * np.sign(dy)]
            )
            a, b = one[pair], other[pair]
            near = (offset < size.take(a, axis=1)) & (offset > -size.take(b, axis=1))
            hit = np.flatnonzero(near[0] & near[1])
            steps = _Steps(pair[hit], a[hit], b[hit], offset.take(hit, axis=1))
            hit = hit[_SHAPES[shape](self, moment, steps)]
            hit = hit[np.diff(pair[hit], prepend=-1) > 0]
            when[pair[hit]] = step[hit] * ONE // last[hit]
        touched = np.flatnonzero((when >= 0) & (one != other))
        order = touched[np.lexsort((one[touched] << 32 | other[touched], when[touched]))]
        return Contacts(one[order], other[order], ONE - when[order])

    def _boxes(self, moment: Moment, steps: _Steps) -> Mask:
        return np.ones(len(steps.pair), bool)

    def _circles(self, moment: Moment, steps: _Steps) -> Mask:
        a, b = (moment.box[1].take(rows, axis=1) for rows in (steps.one, steps.other))
        x, y = 2 * steps.offset + b - a  # Between the middles, in half pixels.
        touching: Mask = x * x + y * y < (a.min(axis=0) + b.min(axis=0)) ** 2
        return touching

    def _pixels(self, moment: Moment, steps: _Steps) -> Mask:
        """Marks only each pair's first touch."""
        touching, found = np.zeros(len(steps.pair), bool), -1
        for index, (pair, one, other, x, y) in enumerate(np.vstack(steps).T.tolist()):
            if pair != found:
                a = self._mask(moment, one)[max(y, 0) :, max(x, 0) :]
                b = self._mask(moment, other)[max(-y, 0) :, max(-x, 0) :]
                if (a[: b.shape[0], : b.shape[1]] & b[: a.shape[0], : a.shape[1]]).any():
                    touching[index], found = True, pair
        return touching

    def _mask(self, moment: Moment, row: int) -> Mask:
        pose = None if moment.pose is None else Pose(*moment.pose[:, row].tolist())
        if (key := (int(moment.cell[row]), pose)) not in self._masks:
            if len(self._masks) > 4096:
                self._masks.clear()
            cell = self._cells[key[0]]
            self._masks[key] = (posed(cell, pose) if pose else cell).pixels[..., 3] >= 128
        return self._masks[key]


_SHAPES: dict[str, Callable[[Collider, Moment, _Steps], Mask]] = {
    "box": Collider._boxes,
    "circle": Collider._circles,
    "pixels": Collider._pixels,
}
