"""Adding cues up. Any stretch of a mix can be read by itself, so memory does not grow with its length."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from animkit.core.sound import SAMPLE_RATE, Cue, Mix
from animkit.errors import AnimkitError

from .decode import Decoded, Samples

_SHORT = 2 * SAMPLE_RATE
"""A sound up to this long is shaped once and held, since it may be played thousands of times."""


def file_needs(mix: Mix, until: int) -> Iterator[tuple[Path, int]]:
    """Each file of a mix, with how many of its samples settle what is heard before `until`."""
    for cue in dict.fromkeys(cue._replace(at=0) for cue in mix.cues):
        # Where a sound ends decides its fade, and whether it crosses a seam.
        most = cue.skip + (mix.length if mix.seamless else min(until + cue.fade_out, mix.length)) + 1
        if isinstance(cue.source, Path):
            yield cue.source, most
        else:
            yield from file_needs(cue.source, most)


class Mixer:
    """The samples of a mix, which may be louder than full scale."""

    def __init__(self, mix: Mix, files: Mapping[Path, Decoded]) -> None:
        self.length = mix.length
        self.channels = max((file.channels for file in files.values()), default=1)
        self._voices: list[_Voice] = []
        sources: dict[Path | Mix, Decoded | Mixer] = dict(files.items())
        voices: dict[tuple[Cue, int], _Voice] = {}
        starts = []
        for cue in mix.cues:
            if isinstance(cue.source, Mix) and cue.source not in sources:
                sources[cue.source] = Mixer(cue.source, files)
            source = sources[cue.source]
            if isinstance(cue.source, Path) and cue.skip >= source.length and not cue.loop:
                seconds = source.length / SAMPLE_RATE
                raise AnimkitError(f"sound: start: {cue.source} lasts only {seconds:.4g} s; start earlier")
            key = cue._replace(at=0), _played_length(cue, source.length, mix)
            voice = voices.setdefault(key, _Voice(source, *key))
            wraps = cue.at + voice.length > mix.length
            for start in (cue.at, cue.at - mix.length) if wraps else (cue.at,):
                starts.append(start)
                self._voices.append(voice)
        self._starts = np.array(starts, np.int64)
        self._ends = self._starts + np.array([voice.length for voice in self._voices], np.int64)

    def read(self, first: int, count: int) -> Samples:
        """Silence lies before and after the mix."""
        total = np.zeros((count, self.channels), np.float32)
        low, high = max(first, 0), min(first + count, self.length)
        for index in np.flatnonzero((self._starts < high) & (self._ends > low)).tolist():
            start = int(self._starts[index])
            begin, end = max(start, low), min(int(self._ends[index]), high)
            if begin < end:
                total[begin - first : end - first] += self._voices[index].read(begin - start, end - begin)
        return total


def _played_length(cue: Cue, source_length: int, mix: Mix) -> int:
    """In a seamless mix, a cue that would meet its own copy is cut at the end like any other."""
    length = mix.length + 1 if cue.loop and source_length else max(source_length - cue.skip, 0)
    length = length if cue.duration is None else min(length, cue.duration)
    return length if mix.seamless and length <= mix.length else max(min(length, mix.length - cue.at), 0)


class _Voice:
    """A cue's samples from its own start: looped, faded and at its volume."""

    def __init__(self, source: Decoded | Mixer, cue: Cue, length: int) -> None:
        self._source, self._cue, self.length = source, cue, length

    def read(self, first: int, count: int) -> Samples:
        return self._whole[first : first + count] if self.length <= _SHORT else self._shaped(first, count)

    @cached_property
    def _whole(self) -> Samples:
        return self._shaped(0, self.length)

    def _shaped(self, first: int, count: int) -> Samples:
        cue, times = self._cue, np.arange(first, first + count)
        gain = np.full(count, float(cue.volume))
        if cue.fade_in:
            gain *= np.minimum(times / cue.fade_in, 1)
        if cue.fade_out:
            gain *= np.minimum((self.length - times) / cue.fade_out, 1)
        return self._looped(cue.skip + first, count) * gain.astype(np.float32)[:, None]

    def _looped(self, first: int, count: int) -> Samples:
        source, first = self._source, first % self._source.length
        head = source.read(first, min(count, source.length - first))
        if len(head) == count:
            return head
        rest = count - len(head)
        again = source.read(0, min(rest, source.length))
        return np.concatenate([head, np.resize(again, (rest, again.shape[1]))])
