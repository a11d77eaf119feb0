"""A scene file as art."""

import os
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from animkit import limits
from animkit.art.load import Loader
from animkit.art.model import Animation, Art
from animkit.art.spec import ArtSpec
from animkit.core.cell import Cell, ClipCells, held_bytes
from animkit.core.clip_frames import ClipFrame, ClipPlayer
from animkit.core.sequences import Computed, Repeated
from animkit.core.units import DEFAULT_TICK
from animkit.errors import AnimkitError, EditedFile, at
from animkit.schema.tables import convert, plain
from animkit.system.paths import PathLike

# The scene language and the engine are imported only when a scene is read, since most art is no scene.


def load_art(spec: ArtSpec | PathLike, *, folder: Path = Path(), tick: Fraction = DEFAULT_TICK) -> Art:
    """Read art from a file, or as a spec describes it. Relative paths start at `folder`."""
    if not isinstance(spec, ArtSpec):
        spec = ArtSpec(path=os.fspath(spec))
    return Loader(Path(folder), tick, NestedScenes()).load(convert(plain(spec), ArtSpec))


class NestedScenes:
    """Reads the scenes that one job uses as art, at any depth. Each is read once for each set of changes."""

    def __init__(self) -> None:
        self._read: dict[tuple[Path, str], Art] = {}
        self._opening: list[Path] = []
        """The scene that is being read, after those that it is inside."""
        self._bytes = self._frame_count = 0

    def presets(self) -> Mapping[str, Path]:
        from animkit.scene.load.sources import list_presets

        return list_presets()

    def read(self, path: Path, changes: Mapping[str, Any]) -> Art:
        real = path.resolve()
        if real in self._opening:
            names = [file.name for file in (*self._opening[self._opening.index(real) :], real)]
            raise AnimkitError(f"a scene cannot hold itself: {' -> '.join(names)}; take one of them out")
        if (key := (real, repr(changes))) not in self._read:
            limits.SCENE_DEPTH.check(len(self._opening) + 1)
            limits.NESTED_SCENES.check(len(self._read) + len(self._opening) + 1)
            self._opening.append(real)
            try:
                self._read[key] = self._as_art(path, changes)
            finally:
                self._opening.pop()
        return self._read[key]

    def _as_art(self, path: Path, changes: Mapping[str, Any]) -> Art:
        """A cell for each of the scene's frames. None of them is made until it is shown."""
        from animkit.scene.load.overrides import override
        from animkit.scene.load.sources import read_tables
        from animkit.scene.resolve.scene import resolve
        from animkit.scene.spec.scene import Spec

        from .scene_frames import clip, looped_if_seamless

        data = read_tables(path)
        for key, value in _dotted(changes):
            with at("set"), at(key):
                override(data, key, plain(value))
        with at(EditedFile.of(path, data)):
            opened = resolve(convert(data, Spec), path.stem, path, self)
            self._bytes += held_bytes(opened.cells)
            limits.ART_BYTES.check(self._bytes)
        scene = looped_if_seamless(opened)
        self._frame_count += scene.frame_count
        limits.NESTED_FRAMES.check(self._frame_count)
        player, count = ClipPlayer(clip(scene)), scene.frame_count
        size = scene.size[0] * scene.scale, scene.size[1] * scene.scale
        cells = ClipCells(Cell(ClipFrame(player, 0), size, (0, 0), scene.name), count)
        sound = player.clip.sound and cache(player.clip.sound)
        animation = Animation(Computed(count, int), Repeated(count, 1 / scene.fps), sound=sound)
        return Art(cells, animation, {}, scene.files, opened.notes)


def _dotted(changes: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads `sky.tint = "red"` as nested tables. A range, or a table at a dotted key, is a value."""
    for key, value in changes.items():
        if isinstance(value, dict) and value and "." not in key and value.keys() != {"min", "max"}:
            yield from ((f"{key}.{rest}", item) for rest, item in _dotted(value))
        else:
            yield key, value
