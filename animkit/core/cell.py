"""One picture of a piece of art, and lists of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from .clip_frames import ClipFrame
from .pixels import Pixels
from .sequences import Computed


class Cell(NamedTuple):
    """A picture and the pixel of it that sits at a sprite's position. Nobody may write to its pixels."""

    source: Pixels | Callable[[], Pixels]
    """The pixels, often a view of a sheet; or a function that decodes them, for art too long to hold."""
    size: tuple[int, int]
    anchor: tuple[int, int] = (0, 0)
    name: str = ""

    @classmethod
    def of(cls, pixels: Pixels, anchor: tuple[int, int] = (0, 0), name: str = "") -> Self:
        return cls(pixels, (pixels.shape[1], pixels.shape[0]), anchor, name)

    @property
    def streamed(self) -> bool:
        return callable(self.source)

    @property
    def pixels(self) -> Pixels:
        return self.source() if callable(self.source) else self.source

    def changed(self, change: Callable[[Pixels], Pixels], size: tuple[int, int]) -> Self:
        """`size` is that of the changed pixels. A streamed cell is changed each time that it is decoded."""
        source = self.source
        if isinstance(source, ClipFrame):
            return self._replace(
                source=ClipFrame(source.player, source.number, (*source.changes, change)), size=size
            )
        return self._replace(
            source=(lambda: change(source())) if callable(source) else change(source), size=size
        )

    def later(self, frames: int) -> Self:
        """A cell that shows a clip, some frames further on."""
        if not isinstance(source := self.source, ClipFrame):
            return self
        return self._replace(source=ClipFrame(source.player, source.number + frames, source.changes))


class ClipCells(Computed[Cell]):
    """A cell for each frame of a clip. All have the size and the anchor of the first."""

    def __init__(self, first: Cell, count: int) -> None:
        digits = len(str(count - 1))
        super().__init__(count, lambda n: first.later(n)._replace(name=f"{first.name}_{n:0{digits}}"))
        self.first = first


def changed_cells(cells: Sequence[Cell], change: Callable[[Cell], Cell]) -> Sequence[Cell]:
    if isinstance(cells, ClipCells):
        return ClipCells(change(cells.first), len(cells))
    return tuple(map(change, cells))


def held_bytes(cells: Sequence[Cell]) -> int:
    """The memory of the cells that are not streamed."""
    if isinstance(cells, ClipCells):
        return 0
    return sum(4 * cell.size[0] * cell.size[1] for cell in cells if not cell.streamed)
