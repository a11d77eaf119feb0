"""Fitting an animation to `max_bytes`, by giving up what a person would give up first."""

import shutil
import tempfile
from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import chain, count, takewhile
from math import ceil

from animkit.errors import AnimkitError
from animkit.output.framing import Size

from .estimate import Estimator
from .timing import slowed
from .variants import FULL_PALETTE, Progress, Variant, VariantWriter, rate_text

_SMOOTH, _STILL_MOVING, _CHOPPY, _SLOWEST = 15, 12, 10, 2
"""The frame rates at which something else is given up instead."""
_SHRINK = 0.96  # From one size to the next.
_LEAST_LENGTH = 96  # Of a shrunk picture's longer side.
_AIM, _ENOUGH = 0.96, 0.78
"""Shares of the budget. The aim leaves room for an estimate that is a little low."""
_MOST_TRIES = 3  # At a better fit. A file that is too large is always tried again.

Series = list[Variant]
"""Variants that each give up a little more than the one before."""


def write_within_budget(writer: VariantWriter, whole: Variant, outcome: Progress, budget: int) -> Variant:
    """Write the job's file. `whole` gives up nothing, and passed the budget with that `outcome`."""
    search, path = _Search(writer, whole, budget), writer.job.files[0]
    search.record(whole, outcome)
    best, best_bytes = None, 0
    for tries in count(1):
        variant = search.choose()
        if variant in search.measured:
            break
        with tempfile.TemporaryFile(dir=path.parent) as scratch:
            outcome = writer.write(variant, scratch, budget)
            if best_bytes < outcome.bytes <= budget:
                best, best_bytes = variant, outcome.bytes
                scratch.seek(0)
                with path.open("wb") as file:
                    shutil.copyfileobj(scratch, file)
        if best and (best_bytes >= _ENOUGH * budget or tries >= _MOST_TRIES):
            break
        search.record(variant, outcome)
    if best is None:
        losses = f", even with {_losses(writer, whole, variant)}" if variant != whole else ""
        raise AnimkitError(
            f"does not fit in {budget:,} bytes{losses}; raise max_bytes, shorten the clip or write an .mp4"
        )
    writer.job.note(f"to fit {budget:,} bytes, lowered {_losses(writer, whole, best)}")
    return best


def _losses(writer: VariantWriter, whole: Variant, variant: Variant) -> str:
    seconds = [f"{float(each.clip.duration):.4g} s" for each in (whole, variant)]
    fps = slowed(variant.clip, variant.fps).fps
    losses = [
        (variant.clip is not whole.clip, "the loop from {} to {}".format(*seconds)),
        (variant.size != whole.size, "{}×{} to {}×{}".format(*whole.size, *variant.size)),
        (fps < whole.fps, f"{rate_text(whole.fps)} to {rate_text(fps)}"),
        (variant.colors and variant.colors < len(writer.histogram.colors), f"colours to {variant.colors}"),
    ]
    return ", ".join(text for lost, text in losses if lost)


class _Search:
    """Picks the next variant to try, from estimates that each real attempt corrects."""

    def __init__(self, writer: VariantWriter, whole: Variant, budget: int) -> None:
        self._whole, self._budget = whole, budget
        self._estimator = Estimator(writer, whole.clip, whole.fps)
        options = writer.job.options
        self._may_shrink = options.fit is None and options.cover is None
        self._aim = _AIM
        self.measured: dict[Variant, float] = {}

    def record(self, variant: Variant, outcome: Progress) -> None:
        done = outcome.frames / variant.frame_count
        self.measured[variant] = outcome.bytes / done
        if variant != self._whole or done > 1 / 2:  # The start alone says little about the rest.
            self._estimator.correct(variant, self.measured[variant])
        if variant != self._whole and outcome.bytes > self._budget:
            self._aim = max(self._aim**2, 1 / 2)  # Each miss doubles the margin.

    def _share(self, variant: Variant) -> float:
        """Of the budget."""
        return (self.measured.get(variant) or self._estimator.bytes(variant)) / self._budget

    def _fits(self, variant: Variant) -> bool:
        return self._share(variant) <= (1 if variant in self.measured else self._aim)

    def _first_to_fit(self, series: Series) -> Variant | None:
        if not series or not self._fits(series[-1]):
            return None
        return series[bisect_left(series, True, hi=len(series) - 1, key=self._fits)]

    def choose(self) -> Variant:
        """The variant that gives up least and should fit, or else the smallest of all."""
        smallest = self._whole
        for series in self._preferences():
            if variant := self._first_to_fit(series):
                if variant.size != self._whole.size and self._share(variant) < _ENOUGH:
                    # One whole scale down was too far. A size in between makes use of the budget.
                    between = self._first_to_fit(self._shrunk) or variant
                    return max(variant, between, key=lambda each: each.size)
                return variant
            smallest = series[-1] if series else smallest
        return smallest

    def _preferences(self) -> Iterator[Series]:
        """What to give up, in order. Each series is made only once those before it have failed."""
        yield _slower(self._whole, _SMOOTH)
        for loop in self._loops:
            yield _slower(loop, _SMOOTH)
        for colors in self._fewer_colors(FULL_PALETTE, 128):
            yield _slower(self._shortest._replace(colors=colors), _SMOOTH)
        last = self._leanest
        if self._may_shrink:
            width, height = last.clip.size
            for scale in range(last.clip.scale, 0, -1):  # Whole scales keep pixel art crisp.
                yield _slower(last._replace(size=(width * scale, height * scale)), _STILL_MOVING)
            if max(width, height) >= 2 * _LEAST_LENGTH:  # So does a half, for art with doubled pixels.
                yield _slower(_resampled(last, (ceil(width / 2), ceil(height / 2))), _STILL_MOVING)
            yield self._shrunk
            # Resampling breaks up what repeats, so the smallest picture may not be the smallest file.
            ends = last._replace(size=last.clip.size), *self._shrunk[-1:]
            last = min(ends, key=lambda each: self._share(_slower(each, _CHOPPY)[-1]))
        yield _slower(last, _CHOPPY)
        for colors in self._fewer_colors(96, 64, 48, 32, 24, 16):
            last = last._replace(colors=colors)
            yield _slower(last, _CHOPPY)
        yield _slower(last, _SLOWEST)

    @cached_property
    def _loops(self) -> Series:
        shorter = self._whole.clip.shorter
        return [self._whole._replace(clip=clip) for clip in shorter()] if shorter else []

    @property
    def _shortest(self) -> Variant:
        return [self._whole, *self._loops][-1]

    @property
    def _leanest(self) -> Variant:
        """With all given up that goes before the size does."""
        return self._shortest._replace(colors=min(self._fewer_colors(128), default=None))

    @cached_property
    def _colors(self) -> int:
        return self._estimator.colors()

    def _fewer_colors(self, *choices: int) -> list[int]:
        return [colors for colors in choices if colors < self._colors]

    @cached_property
    def _shrunk(self) -> Series:
        """Sizes in fine steps."""
        base, series = self._leanest, []
        for size in _smaller_sizes(base.size):
            fps = _SMOOTH if 2 * max(size) >= max(base.clip.size) else _STILL_MOVING
            series.append(_resampled(base, size)._replace(fps=min(base.fps, Fraction(fps))))
        return series


def _resampled(variant: Variant, size: Size) -> Variant:
    """Resampling mixes new colours, which compress badly, so they are put back to the clip's own palette."""
    return variant._replace(size=size, colors=variant.colors or FULL_PALETTE)


def _slower(variant: Variant, slowest: int) -> Series:
    """The variant, and then at each lower whole frame rate."""
    rates = map(Fraction, range(ceil(variant.fps) - 1, slowest - 1, -1))
    return [variant._replace(fps=fps) for fps in chain([variant.fps], rates)]


def _smaller_sizes(size: Size) -> list[Size]:
    width, height = size
    factors = (_SHRINK**step for step in count(1))
    large_enough = takewhile(lambda factor: max(size) * factor >= _LEAST_LENGTH, factors)
    return [(max(1, round(width * factor)), max(1, round(height * factor))) for factor in large_enough]
