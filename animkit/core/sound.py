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
    done: dict[tuple[int, int], Mix] = {}  # By id, since one mix may be played many times.

    def stretch_mix(mix: Mix, heard_from: int) -> Mix:
        if (key := (id(mix), heard_from)) not in done:
            cues = tuple(stretch_cue(cue, heard_from) for cue in mix.cues)
            done[key] = Mix(cues, new_time(mix.length, heard_from), mix.seamless)
        return done[key]

    def stretch_cue(cue: Cue, heard_from: int) -> Cue:
        at = new_time(cue.at, heard_from)
        duration = cue.duration and new_time(cue.at + cue.duration, heard_from) - at
        moved = cue._replace(at=at, duration=duration)
        if isinstance(cue.source, Path):
            return moved
        source = stretch_mix(cue.source, cue.skip + max(heard_from - cue.at, 0))
        fade_in, fade_out = nearest(cue.fade_in * factor), nearest(cue.fade_out * factor)
        return moved._replace(source=source, fade_in=fade_in, fade_out=fade_out)

    def new_time(time: int, heard_from: int) -> int:
        """The part that a shot skips is not stretched, so a file that is playing by then keeps its place."""
        return min(time, heard_from) + nearest(max(time - heard_from, 0) * factor)

    return mix if factor == 1 else stretch_mix(mix, 0)


SoundTrack = Callable[[], Mix | None]
"""Finds the sound of a video or a scene, which is slow. None if it turns out to have none."""
