"""An `[art]` table to `Art`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, Protocol

from msgspec import structs

from animkit import limits
from animkit.art.sheet import cuts
from animkit.art.sheet.masks import SIDES
from animkit.core.cell import held_bytes
from animkit.core.units import DEFAULT_TICK
from animkit.errors import AnimkitError, at, suggest
from animkit.system.paths import exists

from .animations import after, joined, named_rows, playing, timed
from .files import art_files, check_room, is_scene, read_file
from .model import Animation, Art, first_cells, only, ordered
from .spec import AnimationSpec, ArtSpec, SheetSpec

_CELL_KEYS = tuple(key for key in SheetSpec.__struct_fields__ if key != "frame_time")
"""The keys that decide what the cells are, as opposed to how they play."""
_NOT_INHERITED = {
    "key": ("mask",),
    "mask": ("key", "tolerance", "connected", "defringe"),
    "path": ("count",),
    "crop": ("count",),
    "grid": ("cell", "islands", "count"),
    "cell": ("grid", "islands", "count"),
    "islands": ("grid", "cell", "margin", "spacing", "count"),
}
"""An animation that sets one of these keys does not take the listed ones from its art."""


class SceneReader(Protocol):
    """What turns scene files into art. That takes the whole engine, so a loader has to be given one."""

    def presets(self) -> Mapping[str, Path]:
        """The bundled scenes' files, by name."""

    def read(self, path: Path, changes: Mapping[str, Any]) -> Art:
        """`changes` replace dotted keys of the scene."""


def named_files(spec: ArtSpec, folder: Path) -> Iterator[Path]:
    """The files of a table and its animations, as far as they can be found. Loading reports the rest."""
    for table in spec, *spec.animations.values():
        with suppress(AnimkitError):
            yield from () if table.path is None else art_files(table.path, folder)


class Loader:
    """Loads specs, and decodes each file once."""

    def __init__(
        self, folder: Path = Path(), tick: Fraction = DEFAULT_TICK, scenes: SceneReader | None = None
    ) -> None:
        self._folder, self._tick, self._scenes = folder, tick, scenes
        self._read: dict[tuple[Path, str], Art] = {}
        self._spent = 0
        """The bytes of art that have been decoded."""

    def load(self, spec: ArtSpec) -> Art:
        if spec.path is None and not spec.animations:
            raise AnimkitError("needs `path`: the art file")
        main = Art((), Animation(()), {}, ())
        if spec.path is not None:
            main = self.finish(list(self._cut_files(spec)), spec, spec.rows)
        if main.slices:
            main = cuts.with_slices(main, spec.anchor)
        art = main
        for name, animation in spec.animations.items():
            with at(f"animations.{name}"):
                art = self._with_animation(art, name, animation, main, spec)
        if (spec.set or spec.seed is not None) and not any(map(is_scene, art.files)):
            key = "set" if spec.set else "seed"
            raise AnimkitError(f"{key}: is for art that is a scene file or a preset; leave it out")
        if spec.recolor is not None:
            with at("recolor"):
                art = self._recolored(art, spec.recolor)
        default = main.default if main.cells else next(iter(art.animations.values()))
        return art._replace(default=default, files=tuple(dict.fromkeys(art.files)))

    def _recolored(self, art: Art, recolor: dict[str, str] | tuple[str, str]) -> Art:
        from .recolor import recolored

        self._spend(art)
        return recolored(art, recolor, self._folder)

    def _spend(self, art: Art) -> None:
        self._spent += held_bytes(art.cells)
        limits.ART_BYTES.check(self._spent)

    def read(self, path: Path, layers: list[str] | None) -> Art:
        if (key := (path, repr(layers))) not in self._read:
            art = self._read[key] = read_file(path, layers, spent=self._spent)
            with at(path):
                self._spend(art)
        return self._read[key]

    def mask_files(self, spec: SheetSpec, count: int) -> Sequence[Path | None]:
        """The separate mask of each of `count` files."""
        if spec.mask is None or spec.mask in SIDES:
            return [None] * count
        with at("mask"):
            if not Path(spec.mask).suffix and not exists(spec.mask, self._folder):
                raise AnimkitError(f'"{spec.mask}" is neither a file nor a side: {", ".join(SIDES)}')
            masks = art_files(spec.mask, self._folder)
            if len(masks) not in (1, count):
                raise AnimkitError(f"{len(masks)} masks for {count} pictures; give one, or one for each")
        return masks * (count // len(masks))

    def is_scene(self, spec: ArtSpec) -> bool:
        return spec.path is not None and all(map(is_scene, self._files(spec.path)))

    def _files(self, names: str | list[str]) -> list[Path]:
        """A bare name is a preset's, unless it names the user's own art."""
        try:
            return art_files(names, self._folder)
        except AnimkitError as error:
            if not (self._scenes and isinstance(names, str) and names.replace("-", "_").isidentifier()):
                raise
            presets = self._scenes.presets()
            if names.lower() not in presets:
                raise AnimkitError(f"{error}. For a preset, {suggest(names, presets)}") from None
            return [presets[names.lower()]]

    def _read_for(self, spec: ArtSpec, path: Path) -> Art:
        if self._scenes and is_scene(path) and spec.layers is None:
            return self._scenes.read(path, spec.set | ({} if spec.seed is None else {"seed": spec.seed}))
        return self.read(path, spec.layers)

    def _cut_files(self, spec: ArtSpec) -> Iterator[tuple[Art, Sequence[cuts.Piece]]]:
        check_sheet_spec(spec)
        if spec.path is None:
            raise AnimkitError("needs `path`, since its art has none")
        paths = self._files(spec.path)
        check_room(paths)
        for path, mask in zip(paths, self.mask_files(spec, len(paths)), strict=True):
            art = self._read_for(spec, path)
            with at(path):
                result = cuts.cut(cuts.remove_background(art, spec, path, mask).art, spec)
            yield result

    def finish(
        self,
        cut_files: Sequence[tuple[Art, Sequence[cuts.Piece]]],
        spec: SheetSpec,
        rows: list[str] | None = None,
    ) -> Art:
        """Join the files of a spec, and apply the keys that concern all their cells."""
        art = joined([art for art, _ in cut_files], self._tick)
        if spec.count is not None:
            if spec.count > len(art.cells):
                raise AnimkitError(f"count: {art.files[0]} has only {len(art.cells)} cells; lower it")
            art = first_cells(art, spec.count)
        art = art._replace(cells=cuts.all_anchored(art.cells, spec.anchor))
        if spec.frame_time is not None:
            default = timed(art.default, spec.frame_time, self._tick)
            named = {name: playing(old.frames, default, old.loop) for name, old in art.animations.items()}
            art = art._replace(default=default, animations=named)
        if rows:
            places = [(file, piece.row) for file, (_, found) in enumerate(cut_files) for piece in found]
            with at("rows"):
                art = art._replace(animations={**art.animations, **named_rows(art, places, rows)})
        return art

    def _with_animation(self, art: Art, name: str, spec: AnimationSpec, main: Art, parent: ArtSpec) -> Art:
        """`art` with one more animation. `main` is what the parent table gives by itself."""
        own_keys = {key: getattr(spec, key) for key in _CELL_KEYS if getattr(spec, key) is not None}
        if main.cells and not own_keys:
            return art._replace(animations={**art.animations, name: self._animation(name, spec, main)})
        source = self._own_cells(own_keys, parent)
        animation = self._animation(name, spec, source)
        added = only(source._replace(animations={name: animation}), sorted(set(animation.frames)))
        taken = {cell.name for cell in art.cells}
        cells = [c._replace(name=f"{name}_{c.name}") if c.name in taken else c for c in added.cells]
        added = after(art, added._replace(cells=tuple(cells)))
        animations = {**art.animations, **added.animations}
        return Art(added.cells, art.default, animations, art.files + added.files, art.notes + added.notes)

    def _own_cells(self, own_keys: dict[str, Any], parent: ArtSpec) -> Art:
        """The art of an animation that sets keys of its own, and inherits the others from its parent."""
        dropped = dict.fromkeys(other for key in own_keys for other in _NOT_INHERITED.get(key, ()))
        is_cut_alike = own_keys.keys().isdisjoint(("path", "crop", "grid", "cell", "islands", "count"))
        if not is_cut_alike and isinstance(parent.frame_time, list):
            dropped["frame_time"] = None
        merged = structs.replace(parent, **dropped | own_keys)
        return self.finish(list(self._cut_files(merged)), merged, parent.rows if is_cut_alike else None)

    def _animation(self, name: str, spec: AnimationSpec, source: Art) -> Animation:
        """The source's animation of that name, or else all its frames, as the spec picks and times them."""
        animation = source.animations.get(name, source.default)
        if spec.frames is not None:
            if not spec.frames or max(spec.frames) >= len(source.cells):
                last = len(source.cells) - 1
                raise AnimkitError(f"frames: {source.files[0]} has cells 0 to {last}; list some of those")
            animation = playing(spec.frames, source.default, animation.loop)
        if spec.frame_time is not None:
            animation = timed(animation, spec.frame_time, self._tick)
        return animation if spec.mode is None else ordered(animation, spec.mode)


def check_sheet_spec(spec: SheetSpec) -> None:
    """Refuse keys that contradict each other, or would do nothing."""
    given = {key for key in _CELL_KEYS if getattr(spec, key) not in (None, "none")}
    for one, others in ("mask", {"key"}), ("islands", {"grid", "cell", "margin", "spacing"}):
        if one in given and given & others:
            raise AnimkitError(f"{one}: does not go with `{min(given & others)}`; leave one out")
    for key in "tolerance", "connected", "defringe":
        if getattr(spec, key) and spec.key is None:
            raise AnimkitError(f'{key}: needs a `key`; add one, such as "auto"')
    for key in "margin", "spacing":
        if isinstance(length := getattr(spec, key), int) and length < 0:
            raise AnimkitError(f"{key}: {length} is too low; the least is 0")
    if spec.spacing and not given & {"grid", "cell"}:
        raise AnimkitError("spacing: needs `grid` or `cell`; add one")
