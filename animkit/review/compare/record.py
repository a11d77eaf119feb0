"""Playing a scene into a lock.

Hashes follow meaning, not representation: a draw is known by its cell's pixels and not by the cell's
number, and a neutral pose or colour counts the same as none.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from xxhash import xxh3_64, xxh3_64_hexdigest, xxh3_64_intdigest

from animkit.clips.scene_frames import Step, clip, steps
from animkit.core.cell import Cell
from animkit.core.clip import PendingFrame
from animkit.core.drawlist import WHITE, Draws, Node, walk
from animkit.core.fixed import ONE
from animkit.core.pixels import Ints
from animkit.core.sound import Mix
from animkit.engine.sound import scene_sound
from animkit.errors import at
from animkit.output.workers import drawing_pool
from animkit.scene.load.sources import list_presets
from animkit.scene.model import Scene

from .lock import HINT_DIGITS, PIXEL_DIGITS, Head, Lock, Row
from .wording import relative_name

UNHASHED_KEYS = {"folder", "output", "draw"}
"""They differ between machines, or decide no frame."""


def _weight(text: str) -> int:
    """An odd hash of some text, which fits int64."""
    return xxh3_64_intdigest(text.encode()) >> 1 | 1


_X, _Y, _TINT, _GLOW = map(_weight, ("x", "y", "tint", "glow"))
_POSE = np.array([*map(_weight, ("flip", "angle", "width", "height"))])
_SMOOTH = [_weight(f"smooth {field}") for field in range(6)]


def record(scene: Scene, folder: Path) -> Lock:
    """Files are named from `folder`. The version of animkit is left blank, since it is slow to look up."""
    files = {file_name(path, folder): file_hash(path) for path in art_files(scene)}
    hasher = _DrawHasher(scene)
    head = Head(
        animkit="",
        size=scene.size,
        scale=scene.scale,
        fps=str(scene.fps),
        scene=xxh3_64_hexdigest(json.dumps(_given_keys(scene.spec), sort_keys=True).encode())[:PIXEL_DIGITS],
        layers=tuple(layer.name for layer in scene.layers),
        art=hasher.art,
        files=files,
        sounds=_sound_hashes(scene, folder) if scene.has_sound else {},
    )
    return Lock(head, list(_rows(scene, hasher)))


def _sound_hashes(scene: Scene, folder: Path) -> dict[str, str]:
    """A file's bytes stand in for its samples, which depend on the decoder."""
    hashes = _mix_hashes(scene_sound(scene), cache(file_hash))
    return {file_name(path, folder): each[:PIXEL_DIGITS] for path, each in hashes.items()}


def _mix_hashes(mix: Mix, bytes_hash: Callable[[Path], str]) -> dict[Path, str]:
    """For each file that a mix plays, at any depth, a hash of it and of when and how it plays."""
    hashes, inner = dict[Path, xxh3_64](), dict[int, dict[Path, str]]()
    for cue in mix.cues:
        if isinstance(source := cue.source, Path):
            files = {source: bytes_hash(source)}
        else:
            files = inner[id(source)] = inner.get(id(source)) or _mix_hashes(source, bytes_hash)
        times = cue.at, cue.skip, cue.duration, cue.fade_in, cue.fade_out
        for path, played in files.items():
            if path not in hashes:
                hashes[path] = xxh3_64(f"{played} {mix.seamless}".encode())
            within = "" if isinstance(source, Path) else played
            hashes[path].update(f"{times} {cue.loop} {cue.volume}{within}".encode())
    return {path: each.hexdigest() for path, each in hashes.items()}


def scene_path(scene: Scene) -> Path | None:
    """The scene file, unless the scene was made in Python or stands for an art file."""
    return scene.files[0] if scene.files and str(scene.files[0]) == scene.source else None


def art_files(scene: Scene) -> Sequence[Path]:
    return scene.files[1:] if scene_path(scene) else scene.files


def file_name(path: Path, folder: Path) -> str:
    """The same on every system. A preset that a user's scene shows is named wherever it is installed."""
    root = _install_folder()
    if path.is_relative_to(root / "presets") and not folder.absolute().is_relative_to(root):
        return f"animkit:{relative_name(path, root)}"
    return relative_name(path, folder)


@cache
def _install_folder() -> Path:
    return next(iter(list_presets().values())).parents[1]


def file_hash(path: Path) -> str:
    """A checkout may change the line ends of text, which for git is a file with no early zero byte."""
    with at(path), path.open("rb") as file:
        if b"\0" not in (start := file.read(8000)):
            return xxh3_64_hexdigest((start + file.read()).replace(b"\r\n", b"\n"))[:PIXEL_DIGITS]
        file.seek(0)
        return hashlib.file_digest(file, xxh3_64).hexdigest()[:PIXEL_DIGITS]


def cell_hash(cell: Cell) -> int:
    shape = " ".join(map(str, (*cell.size, *cell.anchor)))
    return xxh3_64_intdigest(np.ascontiguousarray(cell.pixels).data, _weight(shape)) >> 1


def _given_keys(value: Any) -> Any:
    """Plain data without the defaults, so that a release can add keys."""
    if isinstance(value, msgspec.Struct):
        pairs = ((field, getattr(value, field.name)) for field in msgspec.structs.fields(value))
        return {
            field.name: _given_keys(item)
            for field, item in pairs
            if field.name not in UNHASHED_KEYS
            and item != (field.default_factory() if callable(field.default_factory) else field.default)
        } | {"type": value.__struct_config__.tag}
    if isinstance(value, dict):
        return {key: _given_keys(item) for key, item in value.items()}
    if isinstance(value, str):  # A path's folders may depend on the working directory.
        return re.split(r"[/\\](?=[^/\\]*\.[A-Za-z]\w*$)", value)[-1]
    return [*map(_given_keys, value)] if isinstance(value, list | tuple) else value


def _stamp(scene: Scene, art: str) -> str:
    """What decides the pixels of streamed art: its files, and any changes to a scene's keys."""
    table = scene.spec.art[art]
    changes = f"{table.seed} {table.set}" if table.set or table.seed is not None else ""
    return f"{[*map(file_hash, scene.art_files[art])]}{changes}"


class _DrawHasher:
    """Gives each draw a number that stands for what it paints."""

    def __init__(self, scene: Scene) -> None:
        # Hashing a streamed cell would decode it a second time, so its files stand in for its pixels.
        streamed = {
            art for cell, art in zip(scene.cells, scene.cell_art, strict=True) if cell.streamed and art
        }
        stamps = {art: _stamp(scene, art) for art in streamed}
        hashes, by_art = [], dict[str, list[int]]()
        for cell, art in zip(scene.cells, scene.cell_art, strict=True):
            hashes.append(_weight(stamps[art] + cell.name) if cell.streamed and art else cell_hash(cell))
            if art is not None:
                by_art.setdefault(art, []).append(hashes[-1])
        self.art = {art: xxh3_64_hexdigest(np.array(own).data)[:PIXEL_DIGITS] for art, own in by_art.items()}
        self._tables = {id(scene.cells): self._table(scene.cells, hashes)}

    @staticmethod
    def _table(cells: Sequence[Cell], hashes: list[int]) -> tuple[Ints, Ints, Sequence[Cell]]:
        """The hashes, what a neutral pose would add to each, and the cells, which keeps their id theirs."""
        return np.array(hashes), np.array([cell.size for cell in cells]) @ _POSE[2:], cells

    def __call__(self, draws: Draws, zoom: int) -> Ints:
        """A weighted sum that wraps, in which every neutral value adds 0."""
        if (table := self._tables.get(id(draws.cells))) is None:
            table = self._table(draws.cells, [*map(cell_hash, draws.cells)])
            if not draws.cells[0].streamed:  # A custom layer makes new cells for every frame.
                self._tables[id(draws.cells)] = table
        hashes, neutral, _ = table
        total: Ints = hashes[draws.cell] + _wide(draws.x) * _X + _wide(draws.y) * _Y
        if draws.pose is not None:
            total += _POSE @ draws.pose - neutral[draws.cell]
        if draws.tint is not None:
            total += (_wide(draws.tint) - WHITE) * _TINT
        if draws.glow is not None:
            total += _wide(draws.glow) * _GLOW
        if draws.stand_ins is not None:
            total += [_weight(cell.name) if cell and cell.name else 0 for cell in draws.stand_ins]
        if draws.smooth is not None:
            for field, weight in zip(draws.smooth[:6], _SMOOTH, strict=True):
                total += np.array((field * ONE // draws.smooth.unit * weight) % (1 << 63), np.int64)
        if draws.blend != "normal" or zoom != ONE:
            total += _weight(f"{draws.blend} {zoom / ONE}")
        return total


def _settings(node: Node) -> bytes:
    """What a node that is no leaf does to its children."""
    fields = node._asdict() | {"children": None, "mask": getattr(node, "mask", None) is not None}
    return repr(fields).encode()


def _wide(values: Ints) -> Ints:
    return values.astype(np.int64, copy=False)


def _rows(scene: Scene, hasher: _DrawHasher) -> Iterator[Row]:
    """The hints are taken as the scene is simulated, and the pixels are drawn and hashed on other threads."""

    def finish(frame: tuple[PendingFrame, str, tuple[str, ...]]) -> Row:
        draw, camera, layers = frame
        return Row(xxh3_64_hexdigest(draw().data)[:PIXEL_DIGITS], camera, layers)

    times = (number / scene.fps for number in range(scene.frame_count))
    with drawing_pool(clip(scene), None) as pool:
        yield from pool.map(finish, ((step.draw, *_hints(step, hasher)) for step in steps(scene, times)))


def _hints(step: Step, hasher: _DrawHasher) -> tuple[str, tuple[str, ...]]:
    """The hashes that explain a change in a frame: the camera's, and each layer's."""
    world, scene = step.world, step.world.scene
    view = world.camera.view(step.state, world.screen.shake(step.state.now, scene.subpixels))
    camera = xxh3_64((np.array([*view.position, view.zoom]) / ONE).data)
    camera.update(np.array(view.shake, np.int64).data)
    layers = {layer.name: xxh3_64() for layer in scene.layers}
    zooms = {layer.name: view.zoom for layer in scene.layers if not layer.pinned}
    for node in walk(step.drawlist):
        if node.layer is None:
            continue
        hint = layers.get(node.layer, camera)  # Flashes and fades belong to none of the scene's layers.
        if isinstance(node, Draws):
            hint.update(hasher(node, zooms.get(node.layer, ONE)).data)
        else:
            hint.update(_settings(node))
    return camera.hexdigest()[:HINT_DIGITS], tuple(
        layer.hexdigest()[:HINT_DIGITS] for layer in layers.values()
    )
