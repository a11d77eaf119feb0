"""A clip's frames in any order, and as the pictures of cells. This is how one scene shows another."""

import threading
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from msgspec import Struct

from animkit import limits

from .clip import Clip, PendingFrame, already_drawn
from .pixels import Pixels, enlarged

_MOST_PLAYHEADS = 32
_RECENT_BYTES, _MOST_RECENT = 16 << 20, 256
"""How much of a clip is remembered. A short, small one is drawn once, however many sprites show it."""
_REVERSE_BYTES = 64 << 20
"""The memory for the frames that one pass draws for reverse play."""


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
        self._recent_count = _frames_in(_RECENT_BYTES, clip)
        self._history: deque[Fraction] = deque(maxlen=2 * _MOST_PLAYHEADS)
        """The latest times that were asked for."""
        self._earlier: dict[Fraction, Pixels] = {}
        """The frames that come next if the clip is being played in reverse."""
        self._earlier_count = 1
        self._lock = threading.Lock()

    def prepare(self, time: Fraction) -> PendingFrame:
        """The frame at a time in seconds, before the clip's scale. Nobody may write to its pixels."""
        with self._lock:
            frame = self._recent.pop(time) if time in self._recent else cache(self._advance(time))
            self._recent[time] = frame
            self._history.append(time)
            if len(self._recent) > self._recent_count:
                del self._recent[next(iter(self._recent))]
            return frame

    def _advance(self, time: Fraction) -> PendingFrame:
        """Play on with the nearest playhead that has not passed the time, or else with a new one."""
        if time in self._earlier:
            return already_drawn(self._earlier.pop(time))
        if behind := [playhead for playhead in self._playheads if playhead.time <= time]:
            playhead = max(behind, key=lambda each: each.time)
            self._playheads.remove(playhead)
        else:
            playhead = _Playhead(self.clip)
            if step := self._step_back(time):
                self._draw_earlier(playhead, time, step)
        frame = playhead.advance(time)
        self._playheads = [*self._playheads, playhead][-_MOST_PLAYHEADS:]
        return frame

    def _step_back(self, time: Fraction) -> Fraction | None:
        """If a time was reached by two equal steps back, their length."""
        previous = min((each for each in self._history if each > time), default=time)
        step = previous - time
        return step if previous + step in self._history else None

    def _draw_earlier(self, playhead: _Playhead, time: Fraction, step: Fraction) -> None:
        """Keep what further steps back will show, twice as much with each pass.

        The frames are drawn at once: a pending one may hold a video's frame, or a million sprites.
        """
        self._earlier_count = min(2 * self._earlier_count, _frames_in(_REVERSE_BYTES, self.clip))
        self._earlier = {}
        counted = _nesting.inner_frames
        for steps in range(min(time // step, self._earlier_count), 0, -1):
            self._earlier[time - steps * step] = playhead.advance(time - steps * step)()
            _nesting.inner_frames = counted  # This work belongs to later frames.


def _frames_in(memory: int, clip: Clip) -> int:
    return max(1, min(memory // (4 * clip.size[0] * clip.size[1]), _MOST_RECENT))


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
