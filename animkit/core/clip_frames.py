"""A clip's frames in any order, and as the pictures of cells. This is how one scene shows another."""

import threading
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from msgspec import Struct

from animkit import limits

from .clip import Clip, PendingFrame
from .pixels import Pixels, enlarged

_MOST_PLAYHEADS = 32
_RECENT_BYTES, _MOST_RECENT = 16 << 20, 256
"""How much of a clip is remembered. A short, small one is drawn once, however many sprites show it."""
_PREPARED_PER_RECENT = 8
"""In reverse play, a pass prepares this many times as many frames, which are small until they are drawn."""


class _Nesting(threading.local):
    """A block that prepares a frame of a clip, and counts the frames of other clips prepared inside it.

    Scenes that each show the next at several times multiply their work at every level.
    """

    depth = inner_frames = 0

    def __enter__(self) -> None:
        self.inner_frames = self.inner_frames + 1 if self.depth else 0
        limits.INNER_FRAMES.check(self.inner_frames)
        self.depth += 1

    def __exit__(self, *_: object) -> None:
        self.depth -= 1


_nesting = _Nesting()


class _Playhead:
    """One pass through a clip, from its start."""

    def __init__(self, clip: Clip) -> None:
        self.time = Fraction(0)
        self._asked: deque[Fraction] = deque()
        self._frames = clip.prepare(iter(self._asked.popleft, None))

    def advance(self, time: Fraction) -> PendingFrame:
        self.time = time
        self._asked.append(time)
        with _nesting:
            return next(self._frames)


class ClipPlayer:
    """Any time of a clip, which itself only plays forwards. Threads may share a player."""

    def __init__(self, clip: Clip) -> None:
        self.clip = clip
        self._playheads: list[_Playhead] = []
        self._recent: dict[Fraction, PendingFrame] = {}
        self._recent_count = max(1, min(_RECENT_BYTES // (4 * clip.size[0] * clip.size[1]), _MOST_RECENT))
        self._asked: deque[Fraction] = deque(maxlen=2 * _MOST_PLAYHEADS)
        self._earlier: dict[Fraction, PendingFrame] = {}
        """The frames that come next if the clip is being played in reverse."""
        self._lock = threading.Lock()

    def prepare(self, time: Fraction) -> PendingFrame:
        """The frame at a time in seconds, before the clip's scale. Nobody may write to its pixels."""
        with self._lock:
            frame = self._recent.pop(time) if time in self._recent else cache(self._advance(time))
            self._recent[time] = frame
            self._asked.append(time)
            if len(self._recent) > self._recent_count:
                del self._recent[next(iter(self._recent))]
            return frame

    def _advance(self, time: Fraction) -> PendingFrame:
        """Play on with the nearest playhead that has not passed the time, or else with a new one."""
        if time in self._earlier:
            return self._earlier.pop(time)
        if behind := [playhead for playhead in self._playheads if playhead.time <= time]:
            playhead = max(behind, key=lambda each: each.time)
            self._playheads.remove(playhead)
        else:
            playhead = _Playhead(self.clip)
            self._earlier = {each: playhead.advance(each) for each in self._times_before(time)}
        frame = playhead.advance(time)
        self._playheads = [*self._playheads, playhead][-_MOST_PLAYHEADS:]
        return frame

    def _times_before(self, time: Fraction) -> list[Fraction]:
        """Where further steps back would lead, if the last two steps were equal. In ascending order."""
        later = sorted(each for each in self._asked if each > time)
        if not later or (step := later[0] - time) + later[0] not in later:
            return []
        count = min(time // step, _PREPARED_PER_RECENT * self._recent_count, _MOST_RECENT)
        return [time - step * back for back in range(count, 0, -1)]


class ClipFrame(Struct, frozen=True):
    """The source of a cell that shows one frame of a clip. Calling it draws the frame."""

    player: ClipPlayer
    number: int
    changes: tuple[Callable[[Pixels], Pixels], ...] = ()
    """What an `[art]` table does to the picture, such as cropping it."""

    def __call__(self) -> Pixels:
        return self.prepare()()

    def prepare(self) -> PendingFrame:
        draw = self.player.prepare(self.number / self.player.clip.fps)
        return lambda: self.finish(draw())

    def finish(self, drawn: Pixels) -> Pixels:
        """From one of the clip's frames to the cell's pixels."""
        pixels = enlarged(drawn, self.player.clip.scale)
        for change in self.changes:
            pixels = change(pixels)
        return pixels
