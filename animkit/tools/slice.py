"""`slice`: any art to one PNG for each frame, or to an atlas."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from animkit.art.detect.guess import CutFile, as_options, cut_file, kept_magenta, sheet_spec
from animkit.art.files import SPRITES
from animkit.art.model import Art
from animkit.art.spec import ArtSpec
from animkit.core.cell import Cell
from animkit.errors import AnimkitError, at
from animkit.output.still import png
from animkit.system.marks import Maker, is_ours, whose
from animkit.system.parallel import cpu_count, ordered_map
from animkit.system.paths import PathLike, output_path

from .batch import Batch, is_folder, only_result
from .frame_files import EarlierFrames, aligned, file_names
from .inputs import Names, find_inputs, one_file

if TYPE_CHECKING:
    from animkit.packer.write import BuiltAtlas


class Sliced(NamedTuple):
    source: Path
    frames: int
    """How many were kept."""
    files: tuple[Path, ...]
    """What was written, the preview aside."""
    preview: Path | None
    found: dict[str, Any]
    """The `[art]` keys that were worked out, not given."""
    notes: tuple[str, ...]

    @property
    def options(self) -> str:
        """`found`, ready to paste into a command."""
        return as_options(self.found)


def slice_sheet(sheet: PathLike, output: PathLike | None = None, **options: Any) -> Sliced:
    """Cut one sheet. The options are those of `slice_sheets`."""
    return only_result(slice_sheets(one_file(sheet), output, **options))


def slice_sheets(
    sheets: Names,
    output: PathLike | None = None,
    *,
    preview: bool | PathLike = False,
    keep_empty: bool = False,
    force: bool = False,
    jobs: int | None = None,
    report: Callable[[Sliced | AnimkitError], object] | None = None,
    **keys: Any,
) -> list[Sliced | AnimkitError]:
    """Cut some files, folders or patterns into the folder or atlas `output`. None writes no frames.

    `keys` are those of `ArtSpec`; with no layout among them, each sheet's is found. `preview` draws the
    cuts, in the file named or beside the sheet. A sheet that fails has its error in place of its result,
    and `report` is told of each in turn.
    """
    spec = sheet_spec(keys)
    batch = Batch(find_inputs(sheets, "_[0-9]+", suffixes=SPRITES), spec)
    outputs = _outputs(output, preview, alone=len(batch.items) == 1)
    earlier = EarlierFrames(outputs.folder)
    threads = (jobs or cpu_count()) if len(batch.items) == 1 else 1  # Several sheets get a thread each.

    def prepare(source: Path) -> _Encoded:
        return _encode(
            source, cut_file(source, spec, batch.masks[source]), spec, outputs, keep_empty, threads
        )

    def write(encoded: _Encoded) -> Sliced:
        result, source = encoded.result, encoded.result.source
        maker = Maker("slice", [source], recognizes=lambda path: _made_by_old_slice(path, result, earlier))
        with batch.staging(encoded.inputs, maker, force=force) as staging:
            if result.preview:
                batch.write(staging, source, result.preview, encoded.preview, named=preview is not True)
                if preview is not True and not force:
                    _check_is_ours(result.preview)
            if encoded.atlas:
                from animkit.packer.write import stage_atlases

                [packed] = stage_atlases([encoded.atlas], staging)
                return result._replace(notes=(*result.notes, *packed.notes))
            for path, data in zip(result.files, encoded.frames, strict=True):
                batch.write(staging, source, path, data)
            stems = [source.stem, *(f"{source.stem}_{row}" for row in spec.rows or ())]
            stale = (path for path in earlier.named(stems) if not batch.is_taken(path) and maker.made(path))
            return result._replace(notes=(*result.notes, *staging.remove(stale)))

    return batch.run(prepare, write, jobs, report)


class _Outputs(NamedTuple):
    folder: Path | None
    atlas: Path | None
    preview: Path | bool
    """True for one beside each sheet."""


def _outputs(output: PathLike | None, preview: PathLike | bool, *, alone: bool) -> _Outputs:
    folder = output_path(output) if output is not None and is_folder(output) else None
    atlas = output_path(output) if output is not None and folder is None else None
    if atlas and atlas.suffix.lower() == ".png":
        raise AnimkitError(f"{atlas}: name an atlas, such as sheet.json, or a folder, such as frames/")
    if atlas and not alone:
        raise AnimkitError(f"{atlas}: name a folder for several sheets, or join them with `animkit pack`")
    if isinstance(preview, bool):
        return _Outputs(folder, atlas, preview)
    if not alone or Path(preview).suffix.lower() != ".png":
        raise AnimkitError(f"{preview}: a preview is the .png of one sheet; use --preview for several")
    return _Outputs(folder, atlas, output_path(preview))


class _Encoded(NamedTuple):
    """A sheet's output, ready to write."""

    result: Sliced
    inputs: Iterable[Path]
    frames: Iterable[bytes] = ()
    preview: bytes = b""
    atlas: "BuiltAtlas | None" = None


def _encode(
    source: Path, cut: CutFile, spec: ArtSpec, outputs: _Outputs, keep_empty: bool, threads: int
) -> _Encoded:
    with at(source):
        cut = cut._replace(art=_named_by_row(cut, spec))
        art = cut.art if keep_empty else cut.without_blank_cells()
        cells = aligned(art.cells) if spec.anchor and outputs.folder else art.cells
        drawing = _preview(cut) if outputs.preview else b""
    preview = source.with_name(f"{source.stem}_preview.png") if outputs.preview is True else outputs.preview
    result = Sliced(source, len(cells), (), preview or None, cut.found, _notes(cut, spec))
    if outputs.atlas:
        from animkit.packer.pack import atlas_of

        atlas = atlas_of(art, outputs.atlas)
        return _Encoded(result._replace(files=atlas.packed.files), art.files, (), drawing, atlas)
    if outputs.folder is None:
        return _Encoded(result, art.files, (), drawing)
    files = tuple(outputs.folder / name for name in file_names(art.cells))
    if any(cell.streamed for cell in art.cells):  # A video's frames are too many to hold at once.
        frames: Iterable[bytes] = map(_png, cells)
    else:
        frames = list(ordered_map(_png, cells, threads))
    return _Encoded(result._replace(files=files), art.files, frames, drawing)


def _png(cell: Cell) -> bytes:
    return png.encode(cell.pixels)


def _check_is_ours(preview: Path) -> None:
    if preview.is_file() and preview.stat().st_size and not is_ours(preview):
        raise AnimkitError(f"{preview}: {whose(preview)}; choose another name, or pass --force")


def _made_by_old_slice(path: Path, result: Sliced, earlier: EarlierFrames) -> bool:
    """A mark of 0.1.0 names no job, so the file's name and its neighbours must tell."""
    from animkit.packer.earlier_output import atlases_using

    written_again = path == result.preview or path in result.files
    return (written_again or earlier.is_numbered_as_a_sheet(path)) and not atlases_using(path)


def _named_by_row(cut: CutFile, spec: ArtSpec) -> Art:
    """A frame keeps its cell's number, unless its row has a name."""
    art = cut.art
    cells = list(art.cells)
    for name in filter(None, spec.rows or ()):
        frames = art.animations[name].frames
        for step, number in enumerate(frames):
            numbered = f"{cut.picture.name}_{name}_{step:0{len(str(len(frames) - 1))}}"
            cells[number] = cells[number]._replace(name=numbered)
    return art._replace(cells=tuple(cells))


def _preview(cut: CutFile) -> bytes:
    from .overlay import draw_cuts

    if cut.picture_count > 1:
        raise AnimkitError("holds several pictures, so there is no one sheet to preview; leave --preview out")
    return png.encode(draw_cuts(cut))


def _notes(cut: CutFile, spec: ArtSpec) -> tuple[str, ...]:
    doubt = "it looks like a single picture" if cut.guess and not cut.is_cut else cut.doubt
    notes = []
    if doubt:
        notes.append(f"unsure: {doubt}; check with --preview, or give --grid or --cell")
    if kept_magenta(cut.art, spec):
        notes.append("the magenta background was kept; --key auto removes it")
    return (*notes, *cut.art.notes)
