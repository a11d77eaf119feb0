"""The mark inside a written file, by which a later run tells its own output from other people's work.

A writer puts `BLANK_MARK` in a file's first kilobyte, and `Staging` fills it in:

    made by animkit 1a2b3c4d-5e6f7a8b

The first number is a hash of the job that made the file. The second is a checksum of the rest of the file,
so any edit voids the mark. Version 0.1.0 wrote the `SIGNATURE` alone, and locks still do.
"""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from isal.isal_zlib import crc32

from .paths import PathLike, folded

SIGNATURE = b"made by animkit"
BLANK_MARK = SIGNATURE + b" 00000000-00000000"
PNG_CHUNK = b"akIT"
"""The chunk that holds a PNG's mark. By its letters' case it is private, and an editor drops it."""
GIF_COMMENT = b"!\xfe" + bytes([len(BLANK_MARK)]) + BLANK_MARK + b"\0"
"""The block that holds a GIF's mark."""
NO_JOB = ""
"""The job of a file that has only the signature."""
HEAD_BYTES = 1024

_MARK = re.compile(re.escape(SIGNATURE) + rb" ([0-9a-f]{8})-([0-9a-f]{8})")
_SIGNATURE_BYTES = 256
_CHUNK_CRC_BYTES = 4
_BLOCK_BYTES = 1 << 20


class Maker:
    """A job: a command, and the sources that it makes files from."""

    def __init__(
        self,
        command: str,
        sources: Iterable[PathLike] = (),
        *,
        recognizes: Callable[[Path], bool] = lambda path: True,
    ) -> None:
        """`recognizes` says whether a file whose mark names no job looks like this job's work."""
        self._command, self._recognizes = command, recognizes
        self._sources = [os.path.split(source) for source in sources]
        self._jobs: dict[str, str] = {}

    def job(self, output: PathLike) -> str:
        """The hash for an output's mark. Sources count from the output's folder, so a project can move."""
        folder = os.path.dirname(output)
        if folder not in self._jobs:
            here = os.getcwd()
            sources = sorted(
                {folded(f"{_route(here, folder, parent)}/{name}") for parent, name in self._sources}
            )
            text = "\0".join([self._command, *sources])
            self._jobs[folder] = f"{crc32(text.encode(errors='backslashreplace')):08x}"
        return self._jobs[folder]

    def made(self, path: PathLike) -> bool:
        """Whether a file is this job's earlier output, unedited."""
        job = job_of(path)
        return self._recognizes(Path(path)) if job == NO_JOB else job == self.job(path)


def render_maker(source: PathLike) -> Maker:
    """The job of rendering a scene file, an art file, or several files of one folder."""
    return Maker("render", [source])


def pack_maker(sources: Iterable[PathLike]) -> Maker:
    return Maker("pack", sources)


@lru_cache(256)
def _route(here: str, start: str, end: str) -> str:
    """The way between two folders that count from `here`, spelled the same on every system."""
    route = os.path.realpath(os.path.join(here, end))
    with suppress(ValueError):  # On Windows there is no way from one drive to another.
        route = os.path.relpath(route, os.path.realpath(os.path.join(here, start)))
    return route.replace(os.sep, "/")


def fill_in(file: BinaryIO, job: str) -> None:
    """Complete the blank mark of a finished file, if it has one. The file's length does not change."""
    head = file.read(HEAD_BYTES)
    start = head.find(BLANK_MARK)
    if start < 0:
        return
    mark = SIGNATURE + f" {job}-{_checksum(file, start):08x}".encode()
    if head[:start].endswith(PNG_CHUNK):
        mark += crc32(PNG_CHUNK + mark).to_bytes(_CHUNK_CRC_BYTES)
    file.seek(start)
    file.write(mark)


def _checksum(file: BinaryIO, start: int) -> int:
    """Of all but the mark at `start`, and the bytes after the mark that a PNG's own checksum takes."""
    file.seek(0)
    before = file.read(start)
    file.seek(start + len(BLANK_MARK))
    if before.endswith(PNG_CHUNK):
        file.seek(_CHUNK_CRC_BYTES, os.SEEK_CUR)
    if b"\0" not in before and before.isascii():  # Text, whose line ends git may change.
        return crc32((before + file.read()).replace(b"\r", b""))
    checksum = crc32(before)
    while block := file.read(_BLOCK_BYTES):
        checksum = crc32(block, checksum)
    return checksum


def job_of(path: PathLike, *, even_if_edited: bool = False) -> str | None:
    """The job that a file's mark names. None if it has no mark, or has been edited since."""
    with suppress(OSError), open(path, "rb") as file:
        head = file.read(HEAD_BYTES)
        if mark := _MARK.search(head):
            intact = even_if_edited or int(mark[2], 16) == _checksum(file, mark.start())
            return mark[1].decode() if intact else None
        if SIGNATURE in head[:_SIGNATURE_BYTES] and not _is_resaved_gif(head):
            return NO_JOB
    return None


def _is_resaved_gif(head: bytes) -> bool:
    """Editors keep a GIF's comment, but put a palette before it. 0.1.0 put the comment first."""
    return head.startswith(b"GIF8") and not head.startswith(SIGNATURE, 16)


def is_ours(path: PathLike) -> bool:
    """Whether any job of animkit's made a file, and nobody has edited it."""
    return job_of(path) is not None


def whose(path: PathLike) -> str:
    """For an error: why a file that is in the way is not a job's own."""
    if is_ours(path):
        return "was made by another command, or from another source"
    if job_of(path, even_if_edited=True):
        return "has been edited since animkit made it"
    return "exists and was not made by animkit"
