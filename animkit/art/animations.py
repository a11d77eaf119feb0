"""Which cells play, and for how long: joining files, naming rows and setting times."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from animkit.art.sheet import cuts
from animkit.core.sequences import Repeated
from animkit.core.units import parse_duration
from animkit.errors import AnimkitError, at

from .model import Animation, Art, remapped

_HIGHEST_FPS = 100


def timed(animation: Animation, frame_time: str | list[str], tick: Fraction) -> Animation:
    """The animation with the times of a `frame_time` key: one for all its frames, or one for each."""
    count = len(animation.frames)
    with at("frame_time"):
        texts = [frame_time] if isinstance(frame_time, str) else frame_time
        times: Sequence[Fraction] = tuple(parse_duration(text, tick) for text in texts)
        if isinstance(frame_time, list) and len(times) != count:
            raise AnimkitError(f"{len(times)} times for {count} frames; give one for each, or one for all")
        if not all(times):
            raise AnimkitError("must be longer than 0")
    if len(times) != count:
        times = Repeated(count, times[0]) if isinstance(animation.times, Repeated) else (times[0],) * count
    return animation._replace(times=times, sound=None)


def after(first: Art, second: Art) -> Art:
    """The second art, with the cells of the first in front of its own."""
    start, cells = len(first.cells), (*first.cells, *second.cells)
    return remapped(second, cells, [[start + n] for n in range(len(second.cells))])


def joined(arts: list[Art], tick: Fraction) -> Art:
    """Files that play one after another. If any has its own timing, each still lasts a tick."""
    if len(arts) == 1:
        return arts[0]
    cells = tuple(cell for art in arts for cell in art.cells)
    frames: list[int] = []
    times: list[Fraction] = []
    animations: dict[str, Animation] = {}
    start = 0
    for art in arts:
        moved = remapped(art, (), [[start + n] for n in range(len(art.cells))])
        start += len(art.cells)
        frames += moved.default.frames
        times += art.default.times or [tick] * len(art.default.frames)
        for name, animation in moved.animations.items():
            animations[f"{art.files[0].stem}_{name}" if name in animations else name] = animation
    default = Animation(tuple(frames), tuple(times) if any(art.default.times for art in arts) else None)
    files = tuple(file for art in arts for file in art.files)
    return Art(cells, default, animations, files, tuple(note for art in arts for note in art.notes))


def playing(frames: Sequence[int], timing: Animation, loop: bool = True) -> Animation:
    """Some cells, each for as long as another animation shows it."""
    if not timing.times:
        return Animation(tuple(frames), None, loop)
    if isinstance(timing.times, Repeated):
        return Animation(tuple(frames), Repeated(len(frames), timing.times[0]), loop)
    times = dict(zip(timing.frames, timing.times, strict=True))
    return Animation(tuple(frames), tuple(times.get(frame, timing.times[0]) for frame in frames), loop)


def named_rows(art: Art, places: list[tuple[int, int]], names: list[str]) -> dict[str, Animation]:
    """An animation for each named row, which ends at the row's last cell that is not blank.

    `places` holds the number of each cell's file and of its row.
    """
    rows: dict[tuple[int, int], list[int]] = {}
    for number, place in enumerate(places[: len(art.cells)]):
        rows.setdefault(place, []).append(number)
    if len(names) > len(rows):
        held = "1 row" if len(rows) == 1 else f"{len(rows)} rows"
        raise AnimkitError(f"{len(names)} names, but {art.files[0]} has {held}; check `grid` or `cell`")
    frames: dict[str, list[int]] = {}
    for name, row in zip(names, rows.values(), strict=False):
        while len(row) > 1 and cuts.is_blank(art.cells[row[-1]]):
            row.pop()
        frames.setdefault(name, []).extend(row)  # A name given twice runs over both rows.
    return {name: playing(numbers, art.default) for name, numbers in frames.items() if name}


def frame_rate(times: Sequence[Fraction]) -> Fraction:
    """The lowest rate at which every frame starts on time, within reason."""
    beat = Fraction(gcd(*(time.numerator for time in times)), lcm(*(time.denominator for time in times)))
    return 1 / beat if beat == min(times) else min(1 / beat, max(Fraction(_HIGHEST_FPS), 1 / min(times)))
