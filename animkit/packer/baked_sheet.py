"""A rendered clip as a sprite sheet and its atlas."""

from fractions import Fraction
from math import floor
from operator import call

from animkit.art.model import Animation
from animkit.core.cell import Cell
from animkit.core.pixels import enlarged
from animkit.errors import AnimkitError
from animkit.limits import FRAMES, Limit
from animkit.output.job import Job, Made, scaled_size
from animkit.scene.model import Scene
from animkit.scene.spec.layers import ImageLayer

from .earlier_output import check_is_atlas
from .trim import trim_cells
from .write import Packing, build_atlas, format_for, stage_atlases

SIDE = 8192
"""PixiJS wants an animation on one page, and this page is as large as a frame may be."""
SAFE_SIDE = 4096
"""The longest side of a texture that every phone loads."""
_REMEDY = "shorten the clip, or lower its fps, size or scale"


def write(scene: Scene, job: Job) -> Made:
    """One animation, named after the destination. Only the distinct trimmed frames are held."""
    clip, name, size = job.clip, job.destination.stem, scaled_size(job.clip)
    if max(size) > SIDE:
        raise AnimkitError(f"a frame is larger than a {SIDE}×{SIDE} sheet; lower the size or the scale")
    packing = Packing(format=job.options.format, max_size=SIDE)
    format_for(job.destination, packing)
    if not job.staging.force:
        check_is_atlas(job.destination)
    pivot, animation = _pivot(scene, job), _animation(scene, job)
    cells = (
        Cell.of(enlarged(pixels, clip.scale), pivot, f"{name}_{number:04}")
        for number, pixels in zip(clip.numbers, job.pool.map(call, clip.pending()), strict=True)
    )
    trimmed = trim_cells(cells, Limit(SIDE * SIDE, "pixels on a sprite sheet", _REMEDY))
    trimmed = trimmed._replace(regions=[region._replace(time=1 / clip.fps) for region in trimmed.regions])
    atlas = build_atlas(
        trimmed,
        {name: animation},
        job.destination,
        packing,
        quality=job.settings.quality,
        one_page=f"the frames do not fit one {SIDE}×{SIDE} sheet; {_REMEDY}",
    )
    [packed] = stage_atlases([atlas], job.staging)
    [(page, (width, height))] = packed.pages.items()
    playing = "loops" if animation.loop else "does not loop"
    job.note(f"its sheet is {page}, {width}×{height}; it {playing}, and its pivot is {pivot[0]},{pivot[1]}")
    if max(width, height) > SAFE_SIDE:
        job.note(f"some phones load no more than {SAFE_SIDE} a side")
    job.notes.extend(packed.notes)
    return Made(len(clip.numbers), size, packed.bytes)


def _art_layer(scene: Scene) -> ImageLayer | None:
    """The one layer of a scene that shows an art file on its own."""
    layers, has_scene_file = scene.spec.layer, scene.source != scene.name
    if len(layers) == 1 and isinstance(layers[0], ImageLayer) and not has_scene_file:
        return layers[0]
    return None


def _animation(scene: Scene, job: Job) -> Animation:
    """It loops if the user says so, or else if it is a whole seamless loop, or art that loops."""
    plays = job.options.plays
    if plays is None:
        art_loops = _art_layer(scene) is not None and scene.animations[scene.templates[0].animation].loop
        plays = 0 if (scene.spec.seamless and not job.clip.partial) or art_loops else 1
    count = len(job.clip.numbers)
    FRAMES.check(count * plays)
    frames = tuple(range(count)) * max(plays, 1)
    return Animation(frames, (1 / job.clip.fps,) * len(frames), loop=plays == 0)


def _pivot(scene: Scene, job: Job) -> tuple[int, int]:
    """In a frame's pixels. The scene is scaled about its centre, by its own scale or to fit or cover."""
    frame, point = scaled_size(job.clip), _scene_pivot(scene, job)
    factors = [Fraction(frame[axis], scene.size[axis]) for axis in (0, 1)]
    factor = max(factors) if job.options.cover else min(factors)
    x, y = (floor((frame[axis] + factor * (2 * point[axis] - scene.size[axis])) / 2) for axis in (0, 1))
    return x, y


def _scene_pivot(scene: Scene, job: Job) -> tuple[Fraction, Fraction]:
    """In the scene's pixels: the user's, or else an art file's anchor, or else the centre."""
    (width, height), layer = scene.size, _art_layer(scene)
    match job.options.pivot or (layer and layer.position):
        case [int() | float() as x, int() | float() as y]:
            return Fraction(x), Fraction(y)
        case "bottom":
            return Fraction(width, 2), Fraction(height)
    return Fraction(width, 2), Fraction(height, 2)
