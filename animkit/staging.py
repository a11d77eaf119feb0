"""Replacing files safely: all of a run's outputs appear together, or none does."""

import filecmp
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from .errors import AnimkitError, at
from .paths import folded

SIGNATURE = b"made by animkit"
"""Writers put this in a file's first 256 bytes, in a place that editors drop when they save."""


def is_ours(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return SIGNATURE in file.read(256)
    return False


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name and link of one file."""
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None


class Staging:
    """Files written in a hidden folder beside their destinations, and moved there if the block succeeds."""

    def __init__(self, inputs: Iterable[Path] = (), *, force: bool = False) -> None:
        self._inputs = {_identity(path) for path in inputs} - {None}
        self._force = force
        self._folders: dict[Path, Path] = {}
        self._created: list[Path] = []
        self._moves: dict[str, tuple[Path, Path, bool]] = {}
        self._stale: list[Path] = []

    def file(self, destination: Path, *, named: bool = True) -> Path:
        """Where to write what will become `destination`. Missing folders are made. Not thread-safe.

        `named` says that the user typed this name. Any other file is replaced only if it is our own
        earlier output, or identical, or `force` is set.
        """
        with at(destination):
            if _identity(destination) in self._inputs:
                raise AnimkitError("is one of the inputs; choose another output name")
            if destination.exists() and not destination.is_file():
                raise AnimkitError("is not a plain file; choose another output name")
            target = destination.resolve() if destination.is_symlink() else destination
            staged = self._folder(target.parent) / target.name
            if (key := folded(str(staged))) in self._moves:
                raise AnimkitError(f"collides with {self._moves[key][1]}; give each output its own name")
        self._moves[key] = staged, target, named
        return staged

    def remove(self, stale: Path) -> None:
        """Delete a file on success, if it is our own earlier output and not an input."""
        if is_ours(stale) and _identity(stale) not in self._inputs:
            self._stale.append(stale)

    def _folder(self, parent: Path) -> Path:
        if parent not in self._folders:
            real = parent.resolve()
            if real not in self._folders:
                self._created += [path for path in (*reversed(real.parents), real) if not path.exists()]
                self._folders[real] = real / f".animkit-{os.urandom(6).hex()}"
                self._folders[real].mkdir(parents=True)
            self._folders[parent] = self._folders[real]
        return self._folders[parent]

    def _commit(self) -> None:
        for staged, target, named in self._moves.values():
            ours = named or self._force or not target.exists() or is_ours(target)
            if not ours and not filecmp.cmp(staged, target, shallow=False):
                raise AnimkitError(f"{target}: exists and was not made by animkit; move it, or pass --force")
        for stale in self._stale:
            with at(stale):
                stale.unlink(missing_ok=True)
        for staged, target, _ in self._moves.values():
            with at(target):
                staged.replace(target)
        self._created.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                self._commit()
        finally:
            for folder in set(self._folders.values()):
                shutil.rmtree(folder, ignore_errors=True)
            for folder in reversed(self._created):
                with suppress(OSError):
                    folder.rmdir()
