"""The `[art]` tables for art files that the user named in place of a scene."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from animkit.art.detect.guess import cut_file, has_layout, sheet_spec
from animkit.art.files import check_room
from animkit.art.load import Loader
from animkit.art.model import Art
from animkit.art.spec import ArtSpec

from .art_options import ArtOptions


class ArtTable(NamedTuple):
    name: str
    spec: ArtSpec
    """With any layout and colour key that were found."""
    art: Art
    rows: list[int]
    """The row of each cell, if the art is one sheet that was cut. Otherwise empty."""
    notes: list[str]


def art_tables(
    names: Sequence[str], files: Sequence[Path], options: ArtOptions, loader: Loader
) -> list[ArtTable]:
    """One table for a file or for the frames of one animation; or one for each of several animations.

    `names` are as the user typed them, and `files` what they stand for.
    """
    path = names[0] if len(names) == 1 else list(names)
    spec = structs.replace(sheet_spec(dict(options.sheet)), path=path)
    if len(files) == 1:
        return [_file_table(files[0], spec, options, loader, is_alone=True)]
    groups = _numbered_groups(files)
    if _may_be_separate(spec, options) and (options.showcase or len(groups) > 1):
        check_room(files)
        tables = [table for group in groups for table in _group_tables(*group, spec, options, loader)]
        if options.showcase or any(table.rows for table in tables):
            return tables
    return [ArtTable(files[0].stem, spec, loader.load(spec), [], [])]


def _may_be_separate(spec: ArtSpec, options: ArtOptions) -> bool:
    """Whether each of several files may be taken for itself. Some options count through all of them."""
    if spec.mask or spec.rows or spec.count or options.animation or isinstance(spec.frame_time, list):
        return False
    return options.showcase or not (options.whole or has_layout(spec))


def _numbered_groups(files: Sequence[Path]) -> list[tuple[str, list[Path]]]:
    """The files whose names differ only in a number, and each other file alone. Each group has a name."""
    from animkit.art.formats.atlas.names import numbered_animations

    runs = numbered_animations([file.name for file in files])
    numbered = {index for run in runs.values() for index in run.frames}
    groups = [(name, tuple(run.frames)) for name, run in runs.items()]
    groups += [(file.stem, (index,)) for index, file in enumerate(files) if index not in numbered]
    groups.sort(key=lambda group: group[1])
    return [(name, [files[index] for index in indices]) for name, indices in groups]


def _group_tables(
    name: str, files: Sequence[Path], spec: ArtSpec, options: ArtOptions, loader: Loader
) -> list[ArtTable]:
    """Numbered files are the frames of one animation, unless the first has several frames by itself."""

    def own_table(file: Path) -> ArtTable:
        return _file_table(file, structs.replace(spec, path=str(file)), options, loader, is_alone=False)

    first = own_table(files[0])
    if len(files) == 1 or len(first.art.cells) > 1:
        return [first, *map(own_table, files[1:])]
    frames = structs.replace(spec, path=[str(file) for file in files])
    return [ArtTable(name, frames, loader.load(frames), [], [])]


def _file_table(
    file: Path, spec: ArtSpec, options: ArtOptions, loader: Loader, *, is_alone: bool
) -> ArtTable:
    if len(loader.read(file, spec.layers).cells) > 1:
        return ArtTable(file.stem, spec, loader.load(spec), [], [])
    [mask] = loader.mask_files(spec, 1)
    cut = cut_file(file, spec, mask, guessing="never" if options.whole else "if sure", loader=loader)
    rows = [piece.row for piece in cut.pieces] if cut.is_cut else []
    notes = cut.notes()
    if cut.guess and cut.is_cut:
        notes = [f"{note}; --whole shows it uncut" for note in notes]
    elif cut.guess and not cut.doubt and is_alone:
        notes.append("it looks like a single picture; if it is a sheet, give --grid or --cell")
    return ArtTable(file.stem, cut.spec, loader.load(cut.spec), rows, [f"{file}: {note}" for note in notes])
