"""What a writer is given: frames, and the facts about them."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from .pixels import Pixels


class Clip(NamedTuple):
    """Frames on demand. A writer may play a clip more than once, or at other times than its own."""

    name: str
    size: tuple[int, int]
    """Of the frames as drawn. The writer enlarges them by `scale`."""
    scale: int
    fps: Fraction
    numbers: range
    """The frames to write. Frame `n` shows the time `n / fps`."""
    transparent: bool
    """False promises that every pixel is opaque."""
    draw: Callable[[Iterable[Fraction]], Iterator[Pixels]]
    """The frames at some ascending times, in seconds. Each is contiguous and the caller's to keep."""
    smaller: "Callable[[], Clip] | None" = None
    """The same clip at the next lower whole scale, unless it is at scale 1."""
    partial: bool = False
    """The user asked for only some of the frames."""

    def frames(self) -> Iterator[Pixels]:
        return self.draw(number / self.fps for number in self.numbers)
