"""A `Spec` to a `Scene`."""

from fractions import Fraction
from itertools import accumulate
from math import ceil
from pathlib import Path

from animkit import limits
from animkit.art.load import Loader, SceneReader
from animkit.core.fixed import ONE
from animkit.core.units import nearest, parse_color, parse_duration
from animkit.errors import AnimkitError, at
from animkit.scene.model import CameraFollow, Layer, Role, Scene, Shots, Template
from animkit.scene.spec.layers import StarsLayer
from animkit.scene.spec.scene import Camera, Spec
from animkit.scene.values import Clock, exact, field, number

from .effects import with_masks
from .events import resolve_rules
from .layers import resolve_layer
from .library import Library
from .names import CAMERA, NameIndex, distinct
from .parents import with_parents
from .templates import resolve_template

DEFAULT_SECONDS = 10


def resolve(
    spec: Spec, name: str, file: Path | None, scenes: SceneReader, loader: Loader | None = None
) -> Scene:
    """`spec.folder` is taken from the working directory. A `loader` may have read some of the art already."""
    with at("tick"):
        tick = parse_duration(spec.tick)
        clock = Clock.of(tick)
    with at("fps"):
        fps = _fps(spec, tick)
    with at("size"):
        limits.check_frame(spec.size[0] * spec.scale, spec.size[1] * spec.scale)
    with at("layer"):
        limits.LAYERS.check(len(spec.layer))
    totals = accumulate(table.count if isinstance(table, StarsLayer) else 0 for table in spec.layer)
    for index, stars in enumerate(totals):
        with at(f"layer[{index}]: count"):
            limits.STARS.check(stars)
    with at("background"):
        background = parse_color(spec.background)
    name_index, folder = NameIndex(spec), Path(spec.folder)
    library = Library(spec, folder, clock, loader or Loader(folder, tick, scenes))
    names = distinct(entry.name for entry in name_index.entries if entry.role == Role.LAYER)
    layers, templates = [], []
    for index, entry in enumerate(name_index.entries):
        with at(entry.place):
            animation = 0
            if entry.role == Role.LAYER:
                layer, animation = resolve_layer(spec.layer[index], names[index], library, spec.size)
                layers.append(layer)
            templates.append(resolve_template(entry, name_index, library, spec.size, animation))
    layers = with_masks(layers, spec.layer, name_index)
    with at("count"):
        limits.ACTORS.check(
            sum(template.count.high for template in templates if template.role == Role.SPRITE)
        )
    with at(CAMERA):
        following = _following(spec.camera, name_index, layers)
    rules = resolve_rules(spec.event, name_index, library)
    with at("seconds"):
        frame_count = _frame_count(_seconds(spec, layers, templates, clock), fps, clock)
    return Scene(
        name=name,
        source=str(file or name),
        spec=spec,
        files=tuple(dict.fromkeys([*([file] if file else []), *library.files])),
        size=spec.size,
        scale=spec.scale,
        fps=fps,
        frame_count=frame_count,
        seed=spec.seed,
        background=background,
        subpixels=spec.scale if spec.subpixel else 1,
        clock=clock,
        cells=tuple(library.cells),
        cell_art=tuple(library.cell_art),
        art_files={name: art.files for name, art in library.arts.items()},
        animations=tuple(library.animations),
        layers=tuple(layers),
        templates=with_parents(templates, layers, name_index),
        following=following,
        camera_bounds=spec.camera.bounds,
        rules=rules,
        notes=tuple(dict.fromkeys([*library.notes, *(library.empty_cell_notes() if file else ())])),
    )


def _fps(spec: Spec, tick: Fraction) -> Fraction:
    fps = 1 / tick if spec.fps is None else exact(spec.fps)
    if not Fraction(1, 600) <= fps <= 1000:
        raise AnimkitError(f"{spec.fps} is out of range; keep it from 1/600 to 1000")
    return fps


def _seconds(spec: Spec, layers: list[Layer], templates: list[Template], clock: Clock) -> float | str:
    """The scene's length as the user wrote it, or else as its shots give it."""
    if spec.seconds is not None:
        return spec.seconds
    ends = [
        min(template.shown[0] + layer.content.shots[-1].end, template.shown[1])
        for layer, template in zip(layers, templates, strict=False)
        if isinstance(layer.content, Shots)
    ]
    return f"{Fraction(max(ends), clock.second)}s" if ends else DEFAULT_SECONDS


def _frame_count(length: float | str, fps: Fraction, clock: Clock) -> int:
    tick = Fraction(clock.tick, clock.second)
    seconds = parse_duration(length, tick) if isinstance(length, str) else exact(length)
    if (frame_count := nearest(seconds * fps)) < 1:
        raise AnimkitError(f"{length} is less than a frame; lengthen it")
    limits.FRAMES.check(frame_count)
    limits.TICKS.check(ceil(seconds / tick))
    clock.units(seconds)
    return frame_count


def _following(camera: Camera, name_index: NameIndex, layers: list[Layer]) -> CameraFollow | None:
    if camera.follow is None:
        if camera.smoothing:
            raise AnimkitError("smoothing: needs `follow`; add it")
        return None
    with at("follow"):
        targets = name_index.find(camera.follow)
        entries = [name_index.entries[template] for template in targets]
        if any(each.role == Role.CAMERA or layers[each.layer].parallax != (ONE, ONE) for each in entries):
            raise AnimkitError(
                f'"{camera.follow}" is not in the world\'s plane; name an actor in a layer of parallax 1'
            )
    return CameraFollow(targets, field(camera, "smoothing", number(0, 0.999)).low)
