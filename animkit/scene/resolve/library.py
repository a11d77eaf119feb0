"""The art of a scene, gathered into one list of cells and one of animations."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import gcd
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from animkit.art.files import check_room
from animkit.art.load import Loader, named_files
from animkit.art.model import Animation, Art, ordered
from animkit.art.shapes import Shape, shape_pixels
from animkit.art.sheet.cuts import all_anchored, anchored, is_blank
from animkit.art.spec import Mode
from animkit.core.cell import Cell, ClipCells
from animkit.core.sequences import Computed, Repeated
from animkit.errors import AnimkitError, at, lookup
from animkit.scene.model import PlayedAnimation
from animkit.scene.spec.actors import Animated
from animkit.scene.spec.layers import ImageLayer, SpritesLayer
from animkit.scene.spec.scene import Spec
from animkit.scene.values import Clock, RandomRange, field

DEFAULT_FRAME_TIME = Fraction(1, 10)


class _AddedArt(NamedTuple):
    art: Art
    first: int
    """Where its cells start in the scene's."""


def _endless_art(spec: Spec) -> set[str | None]:
    """The art that plays over and over for the whole clip. For the clip to loop, this has to loop too."""
    images = [layer for layer in spec.layer if isinstance(layer, ImageLayer)]
    sprites = (sprite for layer in spec.layer if isinstance(layer, SpritesLayer) for sprite in layer.sprite)
    lasting = [sprite for sprite in sprites if sprite.count != 0 and sprite.life is None]
    tables: list[Animated] = [*images, *lasting]
    return {table.art for table in tables if table.mode in (None, "loop", "reverse") and table.hide is None}


class Library:
    def __init__(self, spec: Spec, folder: Path, clock: Clock, loader: Loader) -> None:
        self.folder, self.clock = folder, clock
        self.cells: list[Cell] = []
        self.cell_art: list[str | None] = []
        self.animations: list[PlayedAnimation] = []
        self.files: list[Path] = []
        self.notes: list[str] = []
        self.smooth_art = {name for name, table in spec.art.items() if table.smooth}
        self._tables, self._seamless = spec.art, spec.seamless
        self._played_whole: set[str] = set()
        self.arts: dict[str, Art] = {}
        self._added_art: dict[tuple[str, object], _AddedArt] = {}
        self._animation_indices: dict[tuple[object, ...], int] = {}
        self._shapes: dict[object, int] = {}
        self.still(Cell.of(np.zeros((0, 0, 4), np.uint8)))
        with at("art"):
            check_room(file for table in spec.art.values() for file in named_files(table, folder))
        looping = _endless_art(spec) if spec.seamless else set()
        for name, table in spec.art.items():
            with at(f"art.{name}"):
                if name in looping and loader.is_scene(table):
                    table = replace(table, set={"seamless": True} | table.set)
                self.arts[name] = loader.load(table)
            self.files += self.arts[name].files
            self.notes += self.arts[name].notes

    def _add_cells(self, cells: Sequence[Cell], art: str | None) -> int:
        self.cells += cells
        self.cell_art += [art] * len(cells)
        return len(self.cells) - len(cells)

    def still(self, cell: Cell, art: str | None = None) -> int:
        """An animation of one picture, which never ends."""
        self.animations.append(
            PlayedAnimation(None, (self._add_cells([cell], art),), (1,), RandomRange(1 << 50, 1 << 50), True)
        )
        return len(self.animations) - 1

    def shape(self, shape: Shape, width: int, height: int, anchor: tuple[int, int] | str | None) -> int:
        if (key := (shape, width, height, anchor)) not in self._shapes:
            white = Cell.of(shape_pixels(shape, width, height))
            self._shapes[key] = self.still(anchored(white, anchor))
        return self._shapes[key]

    def animation(self, table: Animated, animation: str | None, mode: Mode | None = None) -> int:
        """One of the table's animations, at the table's pace."""
        if table.art is None:
            raise AnimkitError("has no `art` to animate; give it some")
        beat = None if table.frame_time is None else field(table, "frame_time", self.clock.span)
        if (key := (table.art, table.anchor, animation, mode, beat)) not in self._animation_indices:
            art, first = self._add_art(table.art, table.anchor)
            played = art.default if animation is None else lookup(art.animations, animation, "animation")
            if animation is None:
                self._played_whole.add(table.art)
            played = ordered(played, mode) if mode else played
            sound = None if beat else played.sound
            beat, ends = (beat, range(1, len(played.frames) + 1)) if beat else self._beats(played)
            if beat.high * ends[-1] > 1 << 60:
                raise AnimkitError("frame_time: makes the animation too long; shorten it")
            scene_frames = played.frames if isinstance(art.cells, ClipCells) else ()
            cells = (first,) if scene_frames else tuple(first + frame for frame in played.frames)
            self._animation_indices[key] = len(self.animations)
            self.animations.append(
                PlayedAnimation(
                    animation, cells, ends, beat, played.loop, sound=sound, scene_frames=scene_frames
                )
            )
        return self._animation_indices[key]

    def empty_cell_notes(self) -> Iterator[str]:
        """A sheet whose last row is not full blinks when all its cells play."""
        for name in sorted(self._played_whole):
            table, cells = self._tables[name], self.arts[name].cells
            if not (table.grid or table.cell) or table.count or cells[0].streamed:
                continue
            count = total = len(self.arts[name].default.frames)
            while count and is_blank(cells[self.arts[name].default.frames[count - 1]]):
                count -= 1
            if 0 < count < total:
                yield f"art.{name}: ends in empty cells; set `count` to {count}, or to {total} to keep them"

    def _add_art(self, name: str, anchor: tuple[int, int] | str | None) -> _AddedArt:
        if (name, anchor) not in self._added_art:
            art = lookup(self.arts, name, "art")
            cells = all_anchored(art.cells, anchor)
            first = self._add_cells([cells.first] if isinstance(cells, ClipCells) else cells, name)
            self._added_art[name, anchor] = _AddedArt(art, first)
        return self._added_art[name, anchor]

    def _beats(self, animation: Animation) -> tuple[RandomRange, Sequence[int]]:
        """The longest beat that measures every frame, and after how many beats each frame ends.

        The running total is rounded down, which keeps an odd frame time from drifting or ending late.
        """
        if isinstance(animation.times, Repeated):  # A scene's frames, which may be too many to list.
            units = max(Fraction(1), animation.times[0] * self.clock.second)
            if self._seamless:  # A loop is fitted by scaling the beat, which a beat of 1 does not allow.
                units = Fraction(int(units))
            beat = int(units) if units.denominator == 1 else 1
            return RandomRange(beat, beat), Computed(len(animation.times), lambda n: (n + 1) * units // beat)
        seconds = animation.times or [DEFAULT_FRAME_TIME] * len(animation.frames)
        ends = [0, *(int(end * self.clock.second) for end in accumulate(seconds))]
        times = [max(1, end - start) for start, end in pairwise(ends)]
        beat = gcd(*times)
        return RandomRange(beat, beat), tuple(accumulate(time // beat for time in times))
