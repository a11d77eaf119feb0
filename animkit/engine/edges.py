"""What happens when an actor reaches its bounds."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..pixels import Ints
from .actors import Actors


class Arrival(NamedTuple):
    """Actors that are about to be at or over their bounds. The arrays are 2 × n, in fixed point."""

    actors: Actors
    rows: Ints
    place: Ints
    """Of each box's top left, from that of its bounds."""
    size: Ints
    span: Ints
    """The size of the bounds."""
    when: int


def _nudge(arrival: Arrival, place: Ints) -> None:
    for column in arrival.actors.step, arrival.actors.travel:
        column[:, arrival.rows] += place - arrival.place


def wrapped(place: Ints, size: Ints, span: Ints) -> Ints:
    return (place + size) % (span + size) - size


def _wrap(arrival: Arrival) -> Ints:
    return wrapped(arrival.place, arrival.size, arrival.span) - arrival.place


def _bounce(arrival: Arrival) -> None:
    """Fold the path back into the room. An actor that is outside and on its way in is left to come."""
    actors, rows, place = arrival[:3]
    room, travel = np.maximum(arrival.span - arrival.size, 1), actors.travel[:, rows]
    outward = ((place < 0) & (travel < 0)) | ((place > room) & (travel > 0))
    start = place - travel
    folds, rest = np.divmod(start.clip(0, room) + travel, room)
    folded = np.where(folds % 2, room - rest, rest) * (arrival.span > arrival.size)
    inside = (start >= 0) & (start <= room)
    _nudge(arrival, np.where(outward, np.where(inside, folded, start - travel), place))
    velocity, pull = actors.velocity[:, rows], actors.acceleration[:, rows]
    if pull.any():  # Moving a falling actor would change its energy, and a ball would bounce ever higher.
        lift = (actors.travel[:, rows] - travel).astype(np.float64)
        speed = np.sqrt(np.maximum(velocity * velocity.astype(np.float64) + 2 * pull * lift, 0))
        velocity = np.where(outward & (pull != 0), np.sign(velocity) * speed.astype(np.int64), velocity)
    actors.velocity[:, rows] = np.where(outward & ((folds % 2 > 0) | ~inside), -velocity, velocity)


def _stop(arrival: Arrival) -> None:
    place = np.maximum(np.minimum(arrival.place, arrival.span - arrival.size), 0)
    _nudge(arrival, place)
    arrival.actors.velocity[:, arrival.rows] *= place == arrival.place


def _remove(arrival: Arrival) -> None:
    """One that is outside but on its way in, or being pulled back in, stays."""
    actors, rows, place, size, span, when = arrival
    travel, pull = actors.travel[:, rows], actors.acceleration[:, rows]
    before = (place + size <= 0) & (travel <= 0) & (pull <= 0)
    beyond = (place >= span) & (travel >= 0) & (pull >= 0)
    gone = rows[(before | beyond).any(axis=0)]
    actors.dies[gone] = np.minimum(actors.dies[gone], when)


EDGES: dict[str, Callable[[Arrival], Ints | None]] = {
    "wrap": _wrap,
    "bounce": _bounce,
    "stop": _stop,
    "remove": _remove,
}
"""Each may return a jump to make on arriving, which frames between the ticks do not show."""
