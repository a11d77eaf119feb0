"""Art to an atlas."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import structs

from animkit import limits
from animkit.art.formats.atlas.formats import FORMATS
from animkit.art.formats.atlas.names import numbered_animations
from animkit.art.model import Art
from animkit.schema.tables import convert
from animkit.system.marks import pack_maker
from animkit.system.paths import PathLike, listed, output_path, typed_path
from animkit.system.staging import Staging

from .gather import Cutting, gather
from .trim import Trimmed, drawn_cells, trim_cells
from .write import BuiltAtlas, Packing, build_atlas, format_for, stage_atlases
from .write import Packed as Packed

_FRAME_PIXELS = limits.Limit(limits.ART_BYTES.most // 4, "pixels of frames", limits.ART_BYTES.remedy)


def pack(inputs: PathLike | Iterable[PathLike], output: PathLike, **options: Any) -> Packed:
    """Write one atlas. The options are those of `pack_atlases`."""
    return pack_atlases(inputs, [output], **options)[0]


def pack_atlases(
    inputs: PathLike | Iterable[PathLike],
    outputs: Iterable[PathLike],
    *,
    format: str | None = None,
    trim: bool = True,
    merge: bool = True,
    padding: int = 2,
    extrude: int = 0,
    bleed: bool = False,
    rotate: bool = False,
    power_of_two: bool = False,
    max_size: int = 4096,
    find_layout: bool = False,
    keep_empty: bool = False,
    force: bool = False,
    **sheet: Any,
) -> list[Packed]:
    """Pack files, folders and TOMLs of `[art]` tables into each atlas, with its pages beside it.

    An output's suffix picks its format, unless `format` names one of that suffix. `merge` stores equal frames
    once. `padding` lies between frames; `extrude` repeats their edges; `bleed` spreads their colours under
    the transparent pixels. Frames that overflow `max_size` go to further pages. Any other keyword is an
    `[art]` key, such as `grid` or `key`, that applies to every file; `find_layout` finds each file's own, as
    `rows` does by itself. A grid's blank cells are dropped, unless `keep_empty` is set.

    All of the files appear, or none does. An input that cannot be read is an error.
    """
    options = {"format": format, "trim": trim, "merge": merge, "padding": padding, "extrude": extrude}
    options |= {"bleed": bleed, "rotate": rotate, "power_of_two": power_of_two, "max_size": max_size}
    packing = convert(options, Packing)
    destinations = list(dict.fromkeys(map(output_path, listed(outputs))))
    packings = [_packing_for(destination, destinations, packing) for destination in destinations]
    names = listed(inputs)
    art, notes = gather(names, destinations, Cutting(sheet, find_layout, keep_empty))
    trimmed = _trimmed(art, packing)
    atlases = [
        build_atlas(trimmed, art.animations, destination, packing)
        for destination, packing in zip(destinations, packings, strict=True)
    ]
    maker = pack_maker(map(typed_path, names))
    with Staging(art.files, maker=maker, force=force) as staging:
        results = stage_atlases(atlases, staging)
    return [packed._replace(notes=(*notes, *packed.notes)) for packed in results]


def atlas_of(art: Art, destination: Path, **options: Any) -> BuiltAtlas:
    """One art's atlas. The options are the fields of `Packing`."""
    cells = [
        cell._replace(name=cell.name or f"{destination.stem}_{number}")
        for number, cell in enumerate(art.cells)
    ]
    animations = art.animations or numbered_animations([cell.name for cell in cells])
    if not art.animations and [len(each.frames) for each in animations.values()] == [len(cells)]:
        animations = dict.fromkeys(animations, art.default)  # The default animation has the times.
    named = art._replace(cells=tuple(cells), animations=animations)
    packing = convert(options, Packing)
    return build_atlas(_trimmed(named, packing), animations, destination, packing)


def _packing_for(destination: Path, destinations: Iterable[Path], packing: Packing) -> Packing:
    """`format` is for the outputs that have its suffix, if any does. This refuses bad options early."""
    named = FORMATS.get((packing.format or "").lower())
    suffixes = {other.suffix.lower() for other in destinations}
    if named and named.suffix in suffixes and named.suffix != destination.suffix.lower():
        packing = structs.replace(packing, format=None)
    format_for(destination, packing)
    return packing


def _trimmed(art: Art, packing: Packing) -> Trimmed:
    """The art's frames, each with the first time that an animation shows it for."""
    trimmed = trim_cells(drawn_cells(art.cells), _FRAME_PIXELS, trim=packing.trim, merge=packing.merge)
    for animation in art.default, *art.animations.values():
        for index, time in zip(animation.frames, animation.times or (), strict=False):
            if trimmed.regions[index].time is None:
                trimmed.regions[index] = trimmed.regions[index]._replace(time=time)
    return trimmed
