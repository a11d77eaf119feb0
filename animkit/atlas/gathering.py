"""Files, folders and TOML tables to one `Art` in which every frame and animation has its own name."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from .. import limits
from ..art.atlases.formats import READERS, SUFFIXES
from ..art.atlases.names import check_distinct, numbered_animations, split_number
from ..art.files import IMAGES, matching
from ..art.load import Loader, check
from ..art.model import Animation, Art
from ..art.spec import ArtSpec
from ..cell import Cell
from ..errors import AnimkitError, at
from ..paths import PathLike, natural
from ..tables import Duration, Table, convert, plain, read_toml
from ..units import DEFAULT_TICK, parse_duration
from .earlier import earlier_files

PACKABLE = frozenset({*IMAGES, ".ase", ".aseprite"})
"""What is taken from a folder."""


class Source(NamedTuple):
    name: str
    file: Path
    spec: ArtSpec
    is_table: bool = False
    tick: Fraction = DEFAULT_TICK


class Gathered(NamedTuple):
    art: Art
    notes: list[str]
    failures: list[str]


def gather(
    inputs: Sequence[PathLike], destination: Path, sheet: dict[str, Any], find_layout: bool
) -> Gathered:
    notes: list[str] = []
    failures: list[str] = []
    spec = convert(plain(sheet), ArtSpec)
    check(spec)
    paths = sorted({path for name in inputs for path in matching(name)}, key=natural)
    if (sheet or find_layout) and all(path.suffix.lower() == ".toml" for path in paths):
        raise AnimkitError(
            f"{min(sheet, default='find_layout')}: does not apply to a TOML; set it in the tables"
        )
    sources = _sources(paths, spec, destination, notes)
    loaded = []
    held = 0
    for source in sources:
        try:
            art = _load(source, find_layout, notes)
        except AnimkitError as error:
            failures.append(str(error))
            continue
        limits.ART_BYTES.check(held := held + sum(4 * cell.size[0] * cell.size[1] for cell in art.cells))
        loaded.append((source, art))
    if not loaded:
        empty = f"{', '.join(map(str, paths))}: nothing to pack; name images, a folder of them or a TOML"
        raise AnimkitError("\n".join(dict.fromkeys(failures)) or empty)
    alone = len(paths) == len(sources) == 1 and sources[0].file == paths[0] and not sources[0].is_table
    art = _merged(loaded, prefixed=not alone)
    return Gathered(art._replace(files=(*art.files, *(source.file for source in sources))), notes, failures)


def _sources(paths: list[Path], spec: ArtSpec, destination: Path, notes: list[str]) -> list[Source]:
    tables: list[Source] = []
    names: dict[Path, str] = {}
    atlases, passed = [destination], []
    for path in paths:
        if path.suffix.lower() == ".toml" and path.is_file():
            tables += _tables(path)
        elif not path.is_dir():
            names.setdefault(path, path.stem)
        else:
            prefix = f"{path.resolve().name}/" if len(paths) > 1 else ""
            for name, file in _walk(path, prefix, {path.resolve()}):
                if file.suffix.lower() in PACKABLE:
                    names[file] = name.removesuffix(file.suffix)
                elif file.suffix.lower() in SUFFIXES and earlier_files(file):
                    atlases.append(file)
                else:
                    passed.append(file)
    ours = {file.resolve() for atlas in atlases for file in earlier_files(atlas)}
    suspects = {file.name for file in ours}
    names = {f: name for f, name in names.items() if f.name not in suspects or f.resolve() not in ours}
    if passed := [file.name for file in passed if file.resolve() not in ours]:
        notes.append(
            f"passed over what is not an image: {', '.join(passed[:5])}{', ...' * (len(passed) > 5)}"
        )
    # Files that would share a name keep their suffix, or failing that their folder.
    _tell_apart(names, lambda file, name: name + file.suffix, by=lambda file: file.parent)
    _tell_apart(names, lambda file, name: f"{file.resolve().parent.name}/{name}", by=lambda file: None)
    files = [Source(name, file, structs.replace(spec, path=str(file))) for file, name in names.items()]
    return tables + sorted(files, key=lambda source: natural(source.name))


def _tell_apart(
    names: dict[Path, str], longer: Callable[[Path, str], str], by: Callable[[Path], Any]
) -> None:
    if len(set(names.values())) < len(names):
        counts = Counter((by(file), name) for file, name in names.items())
        names.update({file: longer(file, name) for file, name in names.items() if counts[by(file), name] > 1})


def _walk(folder: Path, prefix: str, above: set[Path]) -> Iterator[tuple[str, Path]]:
    """Each visible file below a folder, with its path from there. `above` stops links that go round."""
    with at(folder), os.scandir(folder) as scan:
        entries = sorted((entry for entry in scan if entry.name[0] != "."), key=lambda entry: entry.name)
    for entry in entries:
        path = folder / entry.name
        if not entry.is_dir():
            yield prefix + entry.name, path
        elif (real := path.resolve()) not in above:
            yield from _walk(path, f"{prefix}{entry.name}/", above | {real})


def _tables(path: Path) -> list[Source]:
    """The `[art]` tables of a TOML. The rest of a scene file is not read, but for its tick."""
    data = read_toml(path)
    with at(path):
        wanted = convert({key: data[key] for key in ("art", "tick") if key in data}, _ArtTables)
        if not wanted.art:
            raise AnimkitError('has no [art] tables; add one, such as [art.hero] with path = "hero.png"')
        with at("tick"):
            tick = parse_duration(wanted.tick) if wanted.tick else DEFAULT_TICK
    return [Source(name, path, spec, True, tick) for name, spec in wanted.art.items()]


class _ArtTables(Table):
    art: dict[str, ArtSpec] = {}  # noqa: RUF012 - msgspec copies an empty default
    tick: Duration | None = None


def _load(source: Source, find_layout: bool, notes: list[str]) -> Art:
    if source.is_table:
        with at(f"{source.file}: art.{source.name}"):
            return Loader(source.file.parent, source.tick).load(source.spec)
    return Loader().load(source.spec)


def _named(source: Source, art: Art, prefix: str) -> tuple[list[Cell], dict[str, Animation]]:
    names = [prefix + cell.name for cell in art.cells]
    animations = {prefix + name: animation for name, animation in art.animations.items()}
    if not any(file.suffix.lower() in READERS for file in art.files):  # An atlas has named its own frames.
        if len(names) == 1:
            names = [source.name]
        elif len({split_number(name)[0] for name in names}) == 1 or len(set(names)) < len(names):
            names = [f"{source.name}_{index:0{len(str(len(names) - 1))}}" for index in range(len(names))]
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
    return Art(tuple(cells), Animation(tuple(range(len(cells)))), found, files)
