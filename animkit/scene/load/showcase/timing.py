"""Fitting animations of different lengths into one clip that loops."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil, gcd, lcm
from typing import NamedTuple

from animkit.art.animations import frame_rate
from animkit.art.model import Animation
from animkit.core.units import nearest
from animkit.limits import Limit

STEPS = Limit(500_000, "changes of frame in a showcase", "shorten it, or show fewer animations")
_LONGEST_EXACT_LOOP = 20
_LONGEST_FITTED_LOOP = 8
_REST = Fraction(1, 2)
"""An animation that plays once holds its last frame at least this many seconds before it starts again."""
_SHORTEST_GIF_DELAY = Fraction(1, 50)


class Loop(NamedTuple):
    seconds: Fraction
    animations: list[Animation]
    """Each one repeated and timed so that it lasts exactly as long as the loop."""
    fps: Fraction
    speed_change: Fraction
    """The largest share by which an animation was made faster or slower."""

    def notes(self) -> list[str]:
        seconds, change = f"{float(self.seconds):g} s", f"{float(self.speed_change):.1%}"
        note = f"so that all loop together in {seconds}, speeds change by up to {change}"
        return [note] if self.speed_change else []


def common_loop(animations: Sequence[Animation], seconds: Fraction | None) -> Loop:
    """The animations must all be timed. `seconds` is the loop's length, if the user gave one."""
    if seconds is None or seconds <= 0:  # The scene will refuse a length that is too short.
        seconds = _best_length(animations)
    moving = [animation for animation in animations if len(animation.frames) > 1]
    STEPS.check(sum(len(animation.frames) * _plays(_length(animation), seconds) for animation in moving))
    fitted = [_filling(animation, seconds) for animation in animations]
    if frame_rate(_all_times(fitted)) > max(1 / _SHORTEST_GIF_DELAY, 1 / min(_all_times(animations))):
        fitted = [_on_gif_delays(animation) for animation in fitted]
    return Loop(
        _length(fitted[0]), fitted, frame_rate(_all_times(fitted)), _speed_change(animations, seconds)
    )


def _length(animation: Animation) -> Fraction:
    return sum(animation.times or (), Fraction(0))


def _all_times(animations: Sequence[Animation]) -> list[Fraction]:
    return [time for animation in animations for time in animation.times or ()]


def _cycle_lengths(animations: Sequence[Animation]) -> set[Fraction]:
    """The lengths of those that move and repeat. The others fit any loop that is long enough."""
    return {_length(animation) for animation in animations if animation.loop and len(animation.frames) > 1}


def _best_length(animations: Sequence[Animation]) -> Fraction:
    """The shortest time in which all come round together; or, if that is long, in which they nearly do."""
    moving = [animation for animation in animations if len(animation.frames) > 1] or animations[:1]
    least = max(_length(animation) + (0 if animation.loop else _REST) for animation in moving)
    cycles = _cycle_lengths(animations)
    if not cycles:
        return least
    exact = Fraction(lcm(*(c.numerator for c in cycles)), gcd(*(c.denominator for c in cycles)))
    if exact <= least or exact <= _LONGEST_EXACT_LOOP:
        return exact * ceil(least / exact)
    lengths = {least}
    for cycle in sorted(cycles)[-8:]:
        lengths |= {cycle * plays for plays in range(ceil(least / cycle), _LONGEST_FITTED_LOOP // cycle + 1)}
    return min(sorted(lengths), key=lambda seconds: _speed_change(animations, seconds))


def _plays(length: Fraction, seconds: Fraction) -> int:
    return max(1, nearest(seconds / length))


def _speed_change(animations: Sequence[Animation], seconds: Fraction) -> Fraction:
    changes = (abs(cycle * _plays(cycle, seconds) / seconds - 1) for cycle in _cycle_lengths(animations))
    return max(changes, default=Fraction(0))


def _filling(animation: Animation, seconds: Fraction) -> Animation:
    """The animation played a whole number of times in `seconds`."""
    if len(animation.frames) == 1:
        return Animation(animation.frames, (seconds,))
    times, length = list(animation.times or ()), _length(animation)
    if animation.loop or length > seconds:
        plays = _plays(length, seconds)
        times = [time * seconds / (plays * length) for time in times] * plays
    else:
        plays = max(1, seconds // (length + _REST))
        times = [*times[:-1], times[-1] + (_REST if plays > 1 else 0)] * plays
        times[-1] += seconds - sum(times)
    return Animation(tuple(animation.frames) * plays, tuple(times))


def _on_gif_delays(animation: Animation) -> Animation:
    """Every frame moved to start at a time that a GIF can hold. One that is left no time is dropped."""
    ends = [nearest(end / _SHORTEST_GIF_DELAY) for end in accumulate(animation.times or ())]
    ends[-1] = max(ends[-1], 1)
    times = tuple((end - start) * _SHORTEST_GIF_DELAY for start, end in pairwise([0, *ends]))
    return animation._replace(times=times).at_steps([step for step, time in enumerate(times) if time])
