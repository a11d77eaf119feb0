"""Art as the rest of animkit sees it, whatever file it came from."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import count
from operator import eq
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from animkit.core.cell import Cell, ClipCells
from animkit.core.pixels import Rect
from animkit.core.sequences import Computed, Repeated
from animkit.core.sound import SoundTrack

if TYPE_CHECKING:
    from .spec import Mode


class Animation(NamedTuple):
    """Cells in playing order. Reverse, ping-pong and repeat counts are already spelled out."""

    frames: Sequence[int]
    """Indices into the art's cells."""
    times: Sequence[Fraction] | None = None
    """Each frame's seconds, all above 0, if the file or the user gave them."""
    loop: bool = True
    sound: SoundTrack | None = None
    """Only a video or a scene has one, and only while it plays whole, forwards and at its own pace."""

    def at_steps(self, steps: Sequence[int]) -> "Animation":
        """The animation that plays some of this one's frames, picked by their places in it."""
        is_whole = len(steps) == len(self.frames) and all(map(eq, steps, count()))
        sound = self.sound if is_whole else None
        if isinstance(self.times, Repeated):  # A scene's frames, which may be too many to list.
            frames = Computed(len(steps), lambda index: self.frames[steps[index]])
            return Animation(frames, Repeated(len(steps), self.times[0]), self.loop, sound)
        times = self.times and tuple(self.times[step] for step in steps)
        return Animation(tuple(self.frames[step] for step in steps), times, self.loop, sound)


class Slice(NamedTuple):
    """A named part of a still picture, which is a sprite of its own."""

    name: str
    rect: Rect
    anchor: tuple[int, int]


class Art(NamedTuple):
    cells: Sequence[Cell]
    default: Animation
    """What plays when no animation is named: every frame of the file, in order."""
    animations: Mapping[str, Animation]
    files: tuple[Path, ...]
    """Every file that was read."""
    notes: tuple[str, ...] = ()
    """What the files hold and the cells do not show."""
    pixel_ratio: tuple[int, int] = (1, 1)
    """The width and height at which the editor shows a pixel. It applies to a file rendered by itself."""
    slices: tuple[Slice, ...] = ()
    """The sprites that the file marks in its one picture. A crop or a layout of the user's discards them."""


def ordered(animation: Animation, mode: "Mode") -> Animation:
    """Spell out a mode. Ping-pong does not repeat its end frames: 0 1 2 1."""
    last = len(animation.frames) - 1
    steps: Sequence[int] = range(last + 1)
    if mode == "reverse":
        steps = steps[::-1]
    elif mode == "ping-pong" and last:
        steps = Computed(2 * last, lambda step: last - abs(last - step))
    return animation.at_steps(steps)._replace(loop=mode != "once")


def remapped(art: Art, cells: Sequence[Cell], numbers: Sequence[Sequence[int]]) -> Art:
    """The art with other cells: old cell `n` becomes those of `numbers[n]`, which may be none or several."""

    def follow(animation: Animation) -> Animation:
        pairs = [(step, new) for step, old in enumerate(animation.frames) for new in numbers[old]]
        return animation.at_steps([step for step, _ in pairs])._replace(frames=tuple(new for _, new in pairs))

    animations = {name: new for name, old in art.animations.items() if (new := follow(old)).frames}
    return art._replace(cells=tuple(cells), default=follow(art.default), animations=animations)


def first_cells(art: Art, count: int) -> Art:
    if isinstance(art.cells, ClipCells):
        return art._replace(
            cells=ClipCells(art.cells.first, count), default=art.default.at_steps(range(count))
        )
    return only(art, range(count))


def only(art: Art, kept: Sequence[int]) -> Art:
    """The art with some of its cells. Its animations skip the rest."""
    new = {old: [number] for number, old in enumerate(kept)}
    return remapped(art, [art.cells[n] for n in kept], [new.get(n, []) for n in range(len(art.cells))])
