"""Which actors touched on their way from the last tick to this one."""

from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from animkit.core.fixed import ONE
from animkit.core.pixels import Ints
from animkit.core.pose import Pose, posed
from animkit.errors import AnimkitError
from animkit.kernels import sweep
from animkit.scene.model import Scene

from .actor_state import ActorState
from .motion import paths

_MOST_PAIRS = 5_000_000
_PAIRS_AT_ONCE = 1 << 14
_PIXELS_AT_ONCE = 1 << 26
"""With `_PAIRS_AT_ONCE`, keeps each call of the kernel short, so that Ctrl-C is heard."""
_MOST_MASKS = 4096


class Contacts(NamedTuple):
    """Pairs of rows, earliest first."""

    one: Ints
    other: Ints
    time: Ints
    """When they met, as a fixed-point share of the last tick."""


_NO_CONTACTS = Contacts(*np.zeros((3, 0), np.int64))


class Collider:
    def __init__(self, scene: Scene) -> None:
        self._cells, self._animations = scene.cells, scene.animations
        self._masks: dict[tuple[int, int, Pose | None], NDArray[np.uint8]] = {}

    def contacts(self, state: ActorState, ones: Ints, others: Ints | None, shape: str) -> Contacts:
        """The first contact of each pair that touched. Without `others`, the `ones` meet each other."""
        if not len(ones) or (others is not None and not len(others)):
            return _NO_CONTACTS
        one_legs = _legs(state, ones)
        other_legs = one_legs if others is None else _legs(state, others)
        pairs = _close_pairs(one_legs, other_legs, same=others is None)
        if not len(pairs):
            return _NO_CONTACTS
        times = _first_touches(one_legs, other_legs, pairs, circles=shape == "circle")
        if shape == "pixels":
            for index in (times >= 0).nonzero()[0].tolist():
                one, other = pairs[index]
                times[index] = self._first_pixel_touch(state, np.array([one_legs[one], other_legs[other]]))
        touched = (times >= 0).nonzero()[0]
        if not len(touched):
            return _NO_CONTACTS
        return _earliest(one_legs[pairs[touched, 0], 0], other_legs[pairs[touched, 1], 0], times[touched])

    def _first_pixel_touch(self, state: ActorState, legs: Ints) -> int:
        """When the opaque pixels on two legs first touch, or -1."""
        masks = [self._mask(state.as_drawn, row) for row in legs[:, 0].tolist()]
        steps = _PIXELS_AT_ONCE // min(mask.size for mask in masks) + 1
        tries = (sweep.first_pixel_touch(legs, masks[0], masks[1], first, steps) for first in count(0, steps))
        return int(next(time for time in tries if time is not None))

    def _mask(self, state: ActorState, row: int) -> NDArray[np.uint8]:
        """1 where an actor is at least half opaque."""
        index, offset = self._animations[state.actors.animation[row]].shows(int(state.frame[row]))
        pose = None if state.pose is None else Pose(*state.pose[:, row].tolist())
        if (key := (index, offset, pose)) not in self._masks:
            if len(self._masks) > _MOST_MASKS:
                self._masks.clear()
            cell = self._cells[index].later(offset)
            self._masks[key] = np.ascontiguousarray((posed(cell, pose) if pose else cell).pixels[..., 3] >> 7)
        return self._masks[key]


def _legs(state: ActorState, rows: Ints) -> Ints:
    """Some actors' paths over the last tick, as the kernel's `Leg` records."""
    actors = state.actors
    bent = paths.is_bent(actors, rows)
    if np.count_nonzero(bent):
        parts = paths.straight_legs(actors, rows[~bent]), paths.legs(actors, rows[bent])
        return np.concatenate([_records(state, legs) for legs in parts])
    return _records(state, paths.straight_legs(actors, rows))


def _records(state: ActorState, legs: paths.Legs) -> Ints:
    if (drawn := state.as_drawn) is not state:
        legs = legs._replace(
            back_at_start=state.drawn_travel(legs.row, legs.back_at_start, ONE - legs.start),
            back_at_end=state.drawn_travel(legs.row, legs.back_at_end, ONE - legs.end),
        )
    records: Ints = sweep.leg_records(*legs, drawn.position, *drawn.box, ONE)
    return records


def _close_pairs(ones: Ints, others: Ints, *, same: bool) -> Ints:
    try:
        pairs: Ints | None = sweep.close_pairs(ones, others, same, _MOST_PAIRS)
    except OverflowError:
        raise AnimkitError(
            "an actor is too large or too fast to collide; keep it to a million pixels"
        ) from None
    if pairs is None:
        raise AnimkitError(f"over {_MOST_PAIRS:,} pairs of actors are close; spread them out")
    return pairs


def _first_touches(ones: Ints, others: Ints, pairs: Ints, *, circles: bool) -> Ints:
    return np.concatenate(
        [
            sweep.first_touches(ones, others, pairs[first : first + _PAIRS_AT_ONCE], circles)
            for first in range(0, len(pairs), _PAIRS_AT_ONCE)
        ]
    )


def _earliest(one: Ints, other: Ints, time: Ints) -> Contacts:
    """In order of time and then of rows. Two actors may meet on several legs, and the first counts."""
    pair = one << 32 | other
    by_pair = np.lexsort((time, pair))
    firsts = by_pair[np.diff(pair[by_pair], prepend=-1) > 0]
    order = firsts[time[firsts].argsort(kind="stable")]
    return Contacts(one[order], other[order], time[order])
