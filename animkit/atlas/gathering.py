"""Files, folders and TOML tables to one `Art` in which every frame and animation has its own name."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from .. import limits
from ..art.atlases.formats import READERS
from ..art.atlases.names import check_distinct, numbered_animations, split_number
from ..art.files import is_lossy, matching, read_file
from ..art.keys import LOSSY_TOLERANCE
from ..art.load import Loader, check
from ..art.model import Animation, Art, only
from ..art.sheet import is_blank
from ..art.spec import ArtSpec
from ..cell import Cell
from ..errors import AnimkitError, at
from ..paths import PathLike, natural
from ..tables import convert, plain
from .sources import Source, file_sources, is_toml, table_sources


class Cutting(NamedTuple):
    """How the files are cut. A TOML's tables say that for themselves."""

    keys: dict[str, Any]
    find_layout: bool
    keep_empty: bool


class Gathered(NamedTuple):
    art: Art
    notes: list[str]
    failures: list[str]


def gather(inputs: Sequence[PathLike], destination: Path, cutting: Cutting) -> Gathered:
    notes: list[str] = []
    failures: list[str] = []
    found: set[Path] = set()
    for name in inputs:
        try:
            found.update(matching(name))
        except AnimkitError as error:
            failures.append(str(error))
    tomls = sorted(filter(is_toml, found), key=natural)
    paths = sorted(found.difference(tomls), key=natural)
    if tomls and not paths and (cutting.keys or cutting.find_layout):
        raise AnimkitError(
            f"{min(cutting.keys, default='find_layout')}: is for files; a TOML's tables set their own"
        )
    sources = [source for path in tomls for source in table_sources(path)]
    sources += file_sources(paths, _spec(cutting.keys), destination, notes)

    loaded = []
    held = 0
    for source in sources:
        try:
            art = _load_table(source) if source.is_table else _load_file(source, cutting, notes)
        except AnimkitError as error:
            failures.append(str(error))
            continue
        held += sum(4 * cell.size[0] * cell.size[1] for cell in art.cells if not cell.streamed)
        limits.ART_BYTES.check(held)
        loaded.append((source, art))
    if not loaded:
        empty = f"{', '.join(map(str, inputs))}: nothing to pack; name images, a folder of them or a TOML"
        raise AnimkitError("\n".join(dict.fromkeys(failures)) or empty)
    art = _merged(loaded, prefixed=bool(tomls) or len(sources) > 1 or paths != [sources[0].file])
    files = dict.fromkeys([*art.files, *(source.file for source in sources)])  # The failed are inputs too.
    return Gathered(art._replace(files=tuple(files)), notes, failures)


def _spec(keys: dict[str, Any]) -> ArtSpec:
    if own := keys.keys() & {"path", "animations"}:
        raise AnimkitError(f"{min(own)}: is not an option of pack; put it in an [art] table")
    if not keys.get("mask") and any(map(keys.get, ("tolerance", "connected", "defringe"))):
        keys = {"key": "auto"} | keys
    check(spec := convert(plain(keys), ArtSpec))
    return spec


def _load_table(source: Source) -> Art:
    with at(f"{source.file}: art.{source.name}"):
        return Loader(source.file.parent, source.tick).load(source.spec)


def _load_file(source: Source, cutting: Cutting, notes: list[str]) -> Art:
    if not (cutting.keys or cutting.find_layout):
        return read_file(source.file)
    loader, spec = Loader(), source.spec
    if cutting.find_layout and not (spec.grid or spec.cell or spec.margin or spec.islands is not None):
        from ..art.layout import find_layout, find_layout_and_key

        whole = loader.load(structs.replace(spec, count=None, rows=None, frame_time=None))
        if len(whole.cells) == 1:
            pixels, tolerance = whole.cells[0].pixels, LOSSY_TOLERANCE * is_lossy(source.file)
            keys, doubt = (
                find_layout(pixels) if spec.key or spec.mask else find_layout_and_key(pixels, tolerance)
            )
            spec = structs.replace(spec, **keys)
            told = ", ".join(f"{key} = {json.dumps(value)}" for key, value in keys.items()) or "one picture"
            notes.append(f"{source.file}: {told}" + f"; unsure: {doubt}" * bool(doubt))
    art = loader.load(spec)
    if cutting.keep_empty or not (spec.grid or spec.cell):
        return art
    played = {frame for animation in art.animations.values() for frame in animation.frames}
    kept = [number for number, cell in enumerate(art.cells) if number in played or not is_blank(cell)]
    if not kept:
        raise AnimkitError(f"{source.file}: every cell is empty; check the key, or pass --keep-empty")
    return only(art, kept)


def _named(source: Source, art: Art, prefix: str) -> tuple[list[Cell], dict[str, Animation]]:
    names = [prefix + cell.name for cell in art.cells]
    animations = {prefix + name: animation for name, animation in art.animations.items()}
    if not any(file.suffix.lower() in READERS for file in art.files):  # An atlas has named its own frames.
        if len(names) == 1:
            names = [source.name]
        elif len(set(names)) < len(names):
            names = [f"{source.name}_{number}" for number in range(len(names))]
        elif [len(run.frames) for run in numbered_animations(names).values()] == [len(names)]:
            # One sheet or sequence: its frames keep their numbers, and take the source's name.
            numbers = [split_number(name)[1] or 0 for name in names]
            digits = len(str(max(numbers)))
            names = [f"{source.name}_{number:0{digits}}" for number in numbers]
        if len(names) > 1 and not animations:
            animations = {source.name: art.default}
    return [cell._replace(name=name) for cell, name in zip(art.cells, names, strict=True)], animations


def _merged(loaded: list[tuple[Source, Art]], prefixed: bool) -> Art:
    cells: list[Cell] = []
    animations: list[tuple[str, Animation]] = []
    stills: list[tuple[int, Animation]] = []
    for source, art in loaded:
        named, own = _named(source, art, f"{source.name}/" * prefixed)
        if len(named) == 1 and not own:
            stills.append((len(cells), art.default))
        for name, animation in own.items():
            animations.append(
                (name, animation._replace(frames=tuple(len(cells) + n for n in animation.frames)))
            )
        cells += named
    check_distinct((name for name, _ in animations), "animations")
    found = dict(animations)
    for name, run in numbered_animations([cells[index].name for index, _ in stills]).items():
        times = tuple(time for n in run.frames for time in stills[n][1].times or ())
        frames = tuple(stills[n][0] for n in run.frames)
        found.setdefault(name, Animation(frames, times if len(times) == len(frames) else None))
    files = tuple(file for _, art in loaded for file in art.files)
    default = loaded[0][1].default if len(loaded) == 1 else Animation(tuple(range(len(cells))))
    return Art(tuple(cells), default, found, files)
