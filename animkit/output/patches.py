"""An animation as GIF, APNG and WebP store it: rectangles that patch the picture before, and delays."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from ..clip import Clip
from ..pixels import OPAQUE, Ints, Mask, Rect, Words, as_words
from ..units import nearest

_SHORTEST_GAP = 24  # Marking fewer unchanged pixels than this costs more bytes than repeating them.


class Clock(NamedTuple):
    """How a format counts delays."""

    rate: int
    """Units in a second."""
    shortest: int
    """Browsers stretch a shorter delay to 100 ms."""
    longest: int


class Patch(NamedTuple):
    x: int
    y: int
    words: Words
    changed: Mask
    delay: int
    cleared: bool = False
    """The rectangle turns transparent when its time is up."""

    def box(self, scale: int) -> Rect:
        height, width = self.words.shape
        return self.x * scale, self.y * scale, width * scale, height * scale

    def marked(self) -> Words:
        """The rectangle, transparent where a long stretch is unchanged."""
        return self.words * _bridged(self.changed)

    def simplified(self, edges: int) -> Words:
        """The rectangle, transparent where an unchanged stretch holds that many changes of colour."""
        flat = self.words.ravel()
        starts, lengths = _stretches(self.changed)
        busy = np.add.reduceat(np.append(True, flat[1:] != flat[:-1]), starts) >= edges
        drawn: Mask = self.changed.ravel()[starts] | ~busy
        return self.words * drawn.repeat(lengths).reshape(self.words.shape)

    def sparse(self) -> Words | None:
        """`marked`, if a sample of rows says that it compresses better. In a scrolling scene it does not."""
        rows = slice(None, None, len(self.words) // 48 + 1)
        words, changed = self.words[rows], self.changed[rows]
        if _runs(words * _bridged(changed)) > _runs(words) or self.changed.all():
            return None
        return self.marked()

    def overlay(self) -> Words | None:
        """`sparse`, if blending it over the picture before is exact."""
        marked = self.sparse()
        if marked is None or self.words.min() >= OPAQUE:
            return marked
        if (self.changed & (self.words < OPAQUE)).any():
            return None
        return marked * (marked >= OPAQUE)


def _runs(words: Words) -> int:
    return int(np.count_nonzero(words[:, 1:] != words[:, :-1]))


def _stretches(mask: Mask) -> tuple[Ints, Ints]:
    """The start and length of each run of equal values, in reading order."""
    flat = mask.ravel()
    bounds = np.concatenate([[0], np.flatnonzero(flat[1:] != flat[:-1]) + 1, [flat.size]])
    return bounds[:-1], bounds[1:] - bounds[:-1]


def _bridged(changed: Mask) -> Mask:
    starts, lengths = _stretches(changed)
    drawn: Mask = changed.ravel()[starts] | (lengths < _SHORTEST_GAP)
    return drawn.repeat(lengths).reshape(changed.shape)


def slowed(clip: Clip, most_fps: Fraction) -> Clip:
    """The same stretch of time in evenly spaced frames, at no more than a given rate."""
    if clip.fps <= most_fps:
        return clip
    start, duration = clip.numbers.start / clip.fps, len(clip.numbers) / clip.fps
    count = max(1, int(duration * most_fps))
    return clip._replace(
        fps=count / duration,
        numbers=range(count),
        draw=lambda times: clip.draw(start + time for time in times),
        smaller=None,
    )


def _pictures(clip: Clip, pause: Fraction) -> Iterator[tuple[Words, Fraction]]:
    """Each frame that differs from the one before, and the time at which it ends."""
    frames = map(as_words, clip.frames())
    shown = next(frames)
    for number, words in enumerate(frames, 1):
        if not (np.array_equal(words[::16], shown[::16]) and np.array_equal(words, shown)):
            yield shown, number / clip.fps
            shown = words
    yield shown, len(clip.numbers) / clip.fps + pause


def flickers(clip: Clip, shortest: Fraction) -> bool:
    """Whether any picture shows for less than some seconds. A clip that moves answers at once."""
    ends = chain([Fraction(0)], (end for _, end in _pictures(clip, Fraction(0))))
    return 1 / clip.fps < shortest and any(end - start < shortest for start, end in pairwise(ends))


def _timeline(clip: Clip, clock: Clock, pause: Fraction) -> Iterator[tuple[Words, int]]:
    """Pictures and delays. The running total is what gets rounded, so that errors do not add up."""
    elapsed = 0
    for words, end in _pictures(clip, pause):
        delay = max(nearest(end * clock.rate) - elapsed, clock.shortest)
        elapsed += delay
        parts = ceil(delay / clock.longest)
        for part in range(parts):
            yield words, (delay + part) // parts


def _box(mask: Mask, grid: int) -> tuple[slice, slice]:
    rows = np.flatnonzero(mask.any(axis=1))
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    down = slice(int(rows[0]) // grid * grid, int(rows[-1]) + 1)
    columns = np.flatnonzero(mask[down].any(axis=0))
    return down, slice(int(columns[0]) // grid * grid, int(columns[-1]) + 1)


def patches(
    clip: Clip, clock: Clock, pause: Fraction, *, grid: int = 1, clear: bool = False
) -> Iterator[Patch]:
    """The first patch is the whole frame. Corners are multiples of `grid`.

    `clear` is for a format whose patches cannot make a pixel transparent: the patch before grows to
    cover such pixels and is cleared. The last patch does that for the first.
    """
    timeline = _timeline(clip, clock, pause)
    first = next(timeline)
    canvas: Words | None = None
    for (words, delay), (following, _) in pairwise(chain([first], timeline, [first])):
        covered = changed = np.ones(words.shape, bool) if canvas is None else words != canvas
        cleared = False
        if clear and (vanishing := (following == 0) & (words != 0)).any():
            covered, cleared = changed | vanishing, True
        box = _box(covered, grid)
        yield Patch(box[1].start, box[0].start, words[box], changed[box], delay, cleared)
        canvas = words
        if cleared:
            canvas = words.copy()
            canvas[box] = 0
