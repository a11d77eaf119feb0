"""New actors from their kind."""

import numpy as np

from ..fixed import cosine, sine, times
from ..pixels import Ints
from ..scene.model import Scene
from ..scene.values import DEFAULTS
from .actors import Actors
from .luck import Luck, pick, pick_all
from .reels import start_reel

_COUNTERS = ("serial", "turns", "reel", "started", "beat", "skip", "busy", "heading", "freed")


def newborn(scene: Scene, kind_index: int, luck: Luck, origin: Ints, now: int) -> Actors:
    kind, count = scene.kinds[kind_index], len(luck)
    columns = {key: np.array(value)[:, None].repeat(count, axis=1) for key, value in DEFAULTS.items()}
    columns |= {key: pick_all(value, luck) for key, value in kind.start.items()}
    columns |= zip(_COUNTERS, np.zeros((len(_COUNTERS), count), np.int64), strict=True)
    actors = Actors({**columns, "luck": luck, "origin": origin})
    actors.step, actors.travel = np.zeros((2, 2, count), np.int64)
    actors.kind, actors.born = np.full(count, kind_index), np.full(count, now)
    actors.lasts = pick(kind.life, luck)
    actors.dies = now + actors.lasts
    actors.position += origin
    if kind.launch:
        speed, direction = pick_all(kind.launch, luck)
        actors.velocity += polar(speed, direction)
    reel = scene.reels[kind.reel]
    start_reel(actors, np.arange(count), kind.reel, reel, now)
    if kind.start_frame.high:
        actors.skip[:] = np.array((0, *reel.ends))[pick(kind.start_frame, luck) % len(reel.ends)]
    return actors


def polar(speed: Ints, degrees: Ints) -> Ints:
    return np.array([times(speed, cosine(degrees)), times(speed, sine(degrees))])
