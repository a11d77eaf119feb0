"""What caused the difference between two locks."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from animkit.clips.scene_frames import steps
from animkit.core.drawlist import leaves
from animkit.scene.model import Custom, Scene, Tiles

from .lock import Head, Row, animkit_version
from .record import art_files, file_name, scene_path
from .scene_keys import changed_keys
from .wording import listed, short_path

RowPairs = dict[int, tuple[Row, Row]]
"""The old and the new row of each frame whose pixels changed."""


class CauseFinder:
    """Follows the locks' hints to the layers, files and keys behind a change."""

    def __init__(self, old: Head, new: Head, scene: Scene, folder: Path, pairs: RowPairs) -> None:
        self.old, self.new, self.scene = old, new, scene
        self.camera = next((n for n, (was, now) in pairs.items() if was.camera != now.camera), None)
        """The first frame in which the camera differs."""
        self.layers: dict[str, int] = {}
        """The first frame in which each layer changed for a reason of its own, earliest first."""
        self.edited = {
            path: "changed" if name in old.files else "is new"
            for path in art_files(scene)
            if old.files.get(name := file_name(path, folder)) != new.files[name]
        }
        """What happened to each art file that is not as recorded."""
        self.dropped = [name for name in old.files if name not in new.files]
        self.blamed: dict[Path, None] = {}
        """The edited files that the causes name."""
        self.art: dict[str, list[Path]] = {}
        """Each layer's changed files."""
        self._find_layers(pairs)

    def _find_layers(self, pairs: RowPairs) -> None:
        places = {name: place for place, name in enumerate(self.old.layers)}
        differing = {
            name: [n for n, (was, now) in pairs.items() if was.layers[places[name]] != now.layers[place]]
            for place, name in enumerate(self.new.layers)
            if name in places
        }
        first = self._first_draws({name: set(frames) for name, frames in differing.items()})
        for name, frames in differing.items():
            # A camera that moves changes every layer's draws, which is no news.
            own = [n for n in frames if pairs[n][0].camera == pairs[n][1].camera][:1]
            if name in first:
                own.append(first[name])
            if own:
                self.layers[name] = min(own)
        self.layers = dict(sorted(self.layers.items(), key=lambda item: item[1]))

    def _first_draws(self, differing: dict[str, set[int]]) -> dict[str, int]:
        """Fill in `art`. Return the first of each layer's differing frames that draws from a changed file."""
        scene, first = self.scene, dict[str, int]()
        redrawn = {
            name: files
            for name, paths in scene.art_files.items()
            if self.old.art.get(name) != self.new.art.get(name)
            and (files := [path for path in paths if path in self.edited])
        }
        maps = {
            layer.name: [path for path in layer.content.map.files if path in self.edited]
            for layer in scene.layers
            if isinstance(layer.content, Tiles)
        }
        numbers = sorted(set().union(*differing.values())) if redrawn or any(maps.values()) else []
        drawlists = (step.drawlist for step in steps(scene, (n / scene.fps for n in numbers)))
        for number, drawlist in zip(numbers, drawlists, strict=True):
            for draws in leaves(drawlist):
                if number not in differing.get(draws.layer, ()):
                    continue
                files = maps.get(draws.layer, [])
                if draws.cells is scene.cells:
                    arts = {scene.cell_art[cell] for cell in set(draws.cell.tolist())}
                    files = [path for art in redrawn if art in arts for path in redrawn[art]]
                if files:
                    first.setdefault(draws.layer, number)
                    self.art[draws.layer] = [*dict.fromkeys([*self.art.get(draws.layer, []), *files])]
                    self.blamed |= dict.fromkeys(files)
        return first

    def causes(self, before: Scene | None) -> Iterator[str]:
        for name, number in self.layers.items():
            files = self.art.get(name)
            why = self._edits(files) if files else "it is drawn differently"
            bare = self.new.layers == ("art",) and scene_path(self.scene) is None  # An art file, shown alone.
            yield why if bare else f'layer "{name}", from frame {number}: {why}'
        for verb, names, others in (
            ("added", self.new.layers, self.old.layers),
            ("removed", self.old.layers, self.new.layers),
        ):
            yield from (f'layer "{name}" was {verb}' for name in names if name not in others)
        if self.old.layers != self.new.layers and sorted(self.old.layers) == sorted(self.new.layers):
            yield "the layers are in another order"
        if self.camera is not None:
            yield f"the camera, from frame {self.camera}: its view, shake, flash, fade or effects changed"
        yield from self._edited_inputs(before)

    def _edits(self, files: Sequence[Path]) -> str:
        groups = {verb: [p for p in files if self.edited[p] == verb] for verb in ("changed", "is new")}
        return "; ".join(
            f"{listed(map(short_path, paths))} {'are new' if paths[1:] and verb == 'is new' else verb}"
            for verb, paths in groups.items()
            if paths
        )

    def _edited_inputs(self, before: Scene | None) -> Iterator[str]:
        """What the user edited, beyond the art that has been blamed; or else that they edited nothing."""
        keys = self.old.scene != self.new.scene
        if keys and (scene_path(self.scene) or not (self.edited or self.dropped)):
            named = changed_keys(before.spec, self.scene.spec) if before and scene_path(self.scene) else []
            yield from named or ["the scene's own keys changed"]
        elif not self.blamed and self.edited:  # Timing, a font, or art that is not on the screen.
            self.blamed |= dict.fromkeys(self.edited)
            yield self._edits([*self.edited])
        if self.dropped:
            yield f"it no longer uses {listed(self.dropped)}"
        was, now = self.old.animkit, animkit_version()
        if not (keys or self.edited or self.dropped):
            yield f"the scene and its art files are as recorded, so {self._other_cause()}"
        if was not in ("", now):
            yield f"animkit went from {was} to {now}"

    def _other_cause(self) -> str:
        if any(isinstance(layer.content, Custom) for layer in self.scene.layers):
            return "a custom layer's function changed, or else animkit itself"
        if self.old.art != self.new.art:
            return "animkit itself, or a library under it, decodes the art differently"
        step = "plays" if self.layers or self.camera is not None else "paints"
        return f"animkit itself {step} them differently"
