"""What a clip sounds like: a tree of what plays when. It holds no samples, and its times count them."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from .units import nearest

SAMPLE_RATE = 48_000


def samples(seconds: Fraction) -> int:
    return nearest(seconds * SAMPLE_RATE)


class Cue(NamedTuple):
    """One playing of a file's first sound track, or of a whole mix."""

    source: "Path | Mix"
    at: int = 0
    """When it starts, in the mix that holds it."""
    skip: int = 0
    """How far into the source it starts."""
    duration: int | None = None
    """The longest that it plays. It also ends with its mix, and with its source unless it loops."""
    loop: bool = False
    volume: Fraction = Fraction(1)
    fade_in: int = 0
    fade_out: int = 0
    """Both are linear, so that two cues that fade over the same time add up to one."""


class Mix(NamedTuple):
    cues: tuple[Cue, ...]
    length: int
    seamless: bool = False
    """A cue that is no longer than the mix goes on over its end, and into its start."""


def stretched(mix: Mix, factor: Fraction) -> Mix:
    """A mix that takes `factor` times as long. Each file starts at its new time, and keeps its pitch."""
    done: dict[int, Mix] = {}  # By id, since one mix may be played many times.

    def stretch_mix(mix: Mix) -> Mix:
        if id(mix) not in done:
            done[id(mix)] = Mix(tuple(map(stretch_cue, mix.cues)), nearest(mix.length * factor), mix.seamless)
        return done[id(mix)]

    def stretch_cue(cue: Cue) -> Cue:
        at, skip = nearest(cue.at * factor), nearest(cue.skip * factor)
        cue = cue._replace(at=at, duration=cue.duration and nearest(cue.duration * factor))
        return cue._replace(source=stretch_mix(cue.source), skip=skip) if isinstance(cue.source, Mix) else cue

    return mix if factor == 1 else stretch_mix(mix)


SoundTrack = Callable[[], Mix | None]
"""Finds the sound of a video or a scene, which is slow. None if it turns out to have none."""
