"""Trimmed pictures to pages and metadata, and those to files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta

from animkit import limits
from animkit.art.formats.atlas.formats import choose
from animkit.art.formats.atlas.model import Atlas, Format, Page, numbered_file
from animkit.art.formats.atlas.names import check_distinct, check_spelling
from animkit.art.model import Animation
from animkit.errors import AnimkitError, at
from animkit.output.still import png
from animkit.schema.tables import Table
from animkit.system.staging import Staging

from .earlier_output import check_is_atlas, check_not_shared, check_old_page, earlier_files
from .layout import Rules
from .pages import draw_page
from .placement import place
from .trim import Trimmed

Gap = Annotated[int, Meta(ge=0, le=256)]


class Packing(Table, kw_only=True):
    """How an atlas is packed. `pack` describes the options."""

    format: str | None = None
    trim: bool = True
    merge: bool = True
    padding: Gap = 2
    extrude: Gap = 0
    bleed: bool = False
    rotate: bool = False
    power_of_two: bool = False
    max_size: Annotated[int, Meta(ge=1, le=limits.FRAME_SIDE.most)] = 4096


class Packed(NamedTuple):
    """A finished atlas."""

    path: Path
    format: str
    frames: int
    distinct: int
    """How many pictures are left once duplicates are merged."""
    animations: tuple[str, ...]
    pages: dict[Path, tuple[int, int]]
    """Each page's image, and its size."""
    fill: float
    """The share of the pages that the pictures cover."""
    files: tuple[Path, ...]
    """Everything that was written."""
    bytes: int
    notes: tuple[str, ...] = ()
    failures: tuple[str, ...] = ()
    """Always empty, for programs that follow 0.1.0's manual. An input that cannot be read is an error."""


class BuiltAtlas(NamedTuple):
    """An atlas in memory."""

    packed: Packed
    contents: dict[Path, bytes]


def format_for(destination: Path, packing: Packing) -> tuple[str, Format]:
    with at(destination):
        name, format = choose(destination, packing.format)
        if packing.rotate and not format.turns:
            raise AnimkitError(f"the {name} format cannot show a rotated frame; drop --rotate")
    return name, format


def build_atlas(
    trimmed: Trimmed,
    animations: Mapping[str, Animation],
    destination: Path,
    packing: Packing,
    *,
    quality: str = "standard",
    one_page: str = "",
) -> BuiltAtlas:
    """`one_page`, if given, is the error for pictures that need more than that."""
    name, format = format_for(destination, packing)
    with at(destination):
        _check_names(trimmed, animations, destination)
        together = () if format.animations_span_pages else animations.values()
        trimmed, layouts = place(trimmed, together, _rules(packing), packing.extrude, format.turns)
        if len(layouts) > 1 and (one_page or not format.many_pages):
            fault = f"needs {len(layouts)} pages, and the {name} format has one"
            raise AnimkitError(one_page or f"{fault}; raise --max-size, or choose another format")
        pages = {numbered_file(destination, page, ".png"): layout.size for page, layout in enumerate(layouts)}
        atlas = Atlas([Page(path.name, size) for path, size in pages.items()], trimmed.regions, animations)
        contents = {path: text.encode() for path, text in format.write(atlas, destination).items()}
    for path, layout in zip(pages, layouts, strict=True):
        pixels = draw_page(
            layout, trimmed.pictures, turns=format.turns, extrude=packing.extrude, bleed=packing.bleed
        )
        contents[path] = png.encode(pixels, quality=quality)
    covered = sum(picture.shape[0] * picture.shape[1] for picture in trimmed.pictures)
    packed = Packed(
        path=destination,
        format=name,
        frames=len(trimmed.regions),
        distinct=len(trimmed.pictures),
        animations=tuple(animations),
        pages=pages,
        fill=covered / sum(width * height for width, height in pages.values()),
        files=tuple(contents),
        bytes=sum(map(len, contents.values())),
        notes=_shortfalls(atlas, name, format),
    )
    return BuiltAtlas(packed, contents)


def stage_atlases(atlases: Sequence[BuiltAtlas], staging: Staging) -> list[Packed]:
    """Stage the atlases' files, in place of all the files of any earlier atlases of those names."""
    contents: dict[Path, bytes] = {}
    for atlas in atlases:
        for path, data in atlas.contents.items():
            # "a.json" and "a.tres" may share "a.png", if they lay it out alike.
            if contents.setdefault(path, data) != data:
                raise AnimkitError(f"{path}: two of the atlases need it to differ; give each its own stem")
    replaced: set[Path] = set()
    results = []
    for packed, _ in atlases:
        for page in filter(staging.is_input, packed.pages):
            other = packed.path.with_stem(f"{packed.path.stem}_atlas").name
            raise AnimkitError(f"{page}: is one of the inputs, and the atlas's page too; write {other}")
        if not staging.force:
            check_is_atlas(packed.path)
            for page in packed.pages:
                check_not_shared(page, contents[page], contents)
        earlier = {packed.path, *earlier_files(packed.path)} - replaced
        results.append(packed._replace(notes=(*packed.notes, *staging.remove(earlier.difference(contents)))))
        replaced |= earlier
    for path, data in contents.items():
        if path not in replaced and not staging.force:
            check_old_page(path)
        staging.write(path, data, named=path in replaced)
    return results


def _check_names(trimmed: Trimmed, animations: Mapping[str, Animation], destination: Path) -> None:
    names = [region.name for region in trimmed.regions]
    check_distinct(names, "frames")
    check_spelling([destination.name, *names, *animations], r"[\ud800-\udfff]", "the name is not UTF-8")


def _rules(packing: Packing) -> Rules:
    side = 2 ** (packing.max_size.bit_length() - 1) if packing.power_of_two else packing.max_size
    return Rules(side, packing.padding, packing.rotate, packing.power_of_two)


def _shortfalls(atlas: Atlas, name: str, format: Format) -> tuple[str, ...]:
    """What the art has and the atlas cannot keep."""
    notes = []
    animations = atlas.animations or {}
    if not format.timed and any(each.times or not each.loop for each in animations.values()):
        notes.append(f"the {name} format holds no frame times or looping; set them in the game")
    if not format.anchored and atlas.anchored:
        notes.append(f"the {name} format applies no anchors; set them where the frames are shown")
    for title, animation in animations.items():
        if not format.animations_span_pages and len({atlas.regions[n].page for n in animation.frames}) > 1:
            notes.append(
                f'"{title}" spans pages, so PixiJS will not list it as an animation; raise --max-size'
            )
    return tuple(notes)
