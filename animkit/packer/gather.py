"""Files, folders and TOML tables loaded as one `Art`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from animkit import limits
from animkit.art.detect.guess import cut_file, kept_magenta, sheet_spec
from animkit.art.files import check_room, read_file
from animkit.art.load import Loader, named_files
from animkit.art.model import Art
from animkit.art.sheet.cuts import cut_slices
from animkit.clips.nested_scenes import NestedScenes
from animkit.core.cell import held_bytes
from animkit.errors import AnimkitError, at, grouped
from animkit.system.paths import PathLike, natural
from animkit.system.patterns import matching

from .names import merged
from .sources import Source, file_sources, is_toml, table_sources

A = TypeVar("A")
B = TypeVar("B")


class Cutting(NamedTuple):
    """How the files are cut. A TOML's tables say that for themselves."""

    keys: dict[str, Any]
    find_layout: bool
    keep_empty: bool


def gather(
    inputs: Sequence[PathLike], destinations: Sequence[Path], cutting: Cutting
) -> tuple[Art, list[str]]:
    """The art, and notes for the user. If any input cannot be read, the error names every such input."""
    notes: list[str] = []
    errors: list[str] = []
    paths = sorted({path for found in _each(matching, inputs, errors) for path in found}, key=natural)
    tomls = [path for path in paths if is_toml(path)]
    others = [path for path in paths if not is_toml(path)]
    if tomls and not others:
        _refuse_cutting(cutting)

    sources = [source for tables in _each(table_sources, tomls, errors) for source in tables]
    sources += file_sources(others, sheet_spec(cutting.keys), destinations, notes)
    check_room(file for source in sources for file in _files(source))
    arts = _within_memory_limit(_each(lambda source: _load(source, cutting, notes), sources, errors))
    if errors:
        raise AnimkitError("\n".join(grouped(errors)))
    if not sources:
        names = ", ".join(map(str, inputs))
        raise AnimkitError(f"{names}: nothing to pack; name images, a folder of them or a TOML")

    loaded = list(zip(sources, arts, strict=True))
    only_one_file = others == paths == [source.file for source in sources] and len(paths) == 1
    art = merged(loaded, prefixed=not only_one_file)
    return art._replace(files=(*art.files, *tomls)), notes + _magenta_notes(loaded)


def _each(work: Callable[[A], B], items: Iterable[A], errors: list[str]) -> Iterator[B]:
    """Like `map`, but an item that fails is added to `errors`, so that one run reports them all."""
    for item in items:
        try:
            yield work(item)
        except AnimkitError as error:
            errors.append(str(error))


def _refuse_cutting(cutting: Cutting) -> None:
    if cutting.keys or cutting.find_layout:
        option = min(cutting.keys, default="find_layout")
        raise AnimkitError(f"{option}: is for files; a TOML's tables set their own")


def _files(source: Source) -> Iterable[Path]:
    return named_files(source.spec, source.folder) if source.folder else [source.file]


def _load(source: Source, cutting: Cutting, notes: list[str]) -> Art:
    if source.folder:
        with at(source.file), at(f"art.{source.name}"):
            art = Loader(source.folder, source.tick, NestedScenes()).load(source.spec)
    elif cutting.keys or cutting.find_layout:
        art = _cut(source, cutting, notes)
    else:
        art = read_file(source.file)
        if art.slices:
            art, _ = cut_slices(art)
    notes += [f"{source.file}: {note}" for note in art.notes]
    return art


def _cut(source: Source, cutting: Cutting, notes: list[str]) -> Art:
    may_guess = cutting.find_layout or source.spec.rows
    cut = cut_file(source.file, source.spec, source.mask, guessing="if sure" if may_guess else "never")
    notes += [f"{source.file}: {note}" for note in cut.notes()]
    with at(source.file):
        return cut.art if cutting.keep_empty else cut.without_blank_cells()


def _within_memory_limit(arts: Iterable[Art]) -> list[Art]:
    """Stops loading as soon as the pixels pass the limit."""
    kept, held = [], 0
    for art in arts:
        held += held_bytes(art.cells)
        limits.ART_BYTES.check(held)
        kept.append(art)
    return kept


def _magenta_notes(loaded: Iterable[tuple[Source, Art]]) -> list[str]:
    files = [source.file for source, art in loaded if not source.folder and kept_magenta(art, source.spec)]
    if not files:
        return []
    subject = f"{files[0]} and {len(files) - 1:,} more" if len(files) > 1 else files[0]
    return [f"{subject}: the magenta background was kept; --key auto removes it"]
