"""Replacing files safely: all of a run's outputs appear together, or none does."""

import io
import os
import stat
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple, Self

from animkit.errors import AnimkitError, at

from . import marks
from .marks import Maker
from .moves import Move, move_all
from .overwrite_rules import OverwriteRules, check_own, is_read_only, status_of
from .paths import check_output_name, folded, natural
from .workspace import Workspace


class _Output(NamedTuple):
    """Its paths are text, since there may be a million outputs, and a Path is large."""

    target: str
    staged: str
    named: bool
    maker: Maker | None


class Staging:
    """Files written in a hidden folder beside their destinations, and moved there if the block succeeds.

    `maker` is the job that the files' marks will name. Without one, their marks are left as written. Many
    small stagings can share a `workspace`, which the caller then closes.
    """

    def __init__(
        self,
        inputs: Iterable[Path] = (),
        *,
        maker: Maker | None = None,
        force: bool = False,
        workspace: Workspace | None = None,
    ) -> None:
        self.force = force
        self._maker = maker
        self._rules = OverwriteRules(inputs, force=force)
        self._workspace = workspace or Workspace()
        self._owns_workspace = workspace is None
        self._outputs: dict[str, _Output] = {}
        self._marked: set[str] = set()
        self._stale: list[str] = []

    def file(self, destination: Path, *, named: bool = True, maker: Maker | None = None) -> Path:
        """Where to write what will become `destination`. Missing folders are made. Not thread-safe.

        `named` says that the user typed this name. Any other file is replaced only if the same job made it,
        or it is identical, or `force` is set. `maker` is that job, if it is not the whole staging's.
        """
        return Path(self._add(destination, named, maker).staged)

    def write(self, destination: Path, data: bytes, *, named: bool = True) -> None:
        """Stage a whole file at once, by the rules of `file`."""
        self._store(self._add(destination, named, None), data)

    def store(self, destination: Path, data: bytes) -> None:
        """Write the whole of a file that `file` has accepted. Any thread may call this."""
        self._store(self._outputs[folded(self._workspace.staged(_followed(destination)))], data)

    def is_input(self, path: Path) -> bool:
        status = status_of(path)
        return status is not None and self._rules.is_input(path, status)

    def remove(self, stale: Iterable[Path]) -> list[str]:
        """Delete an earlier run's files on success, but no input. Returns the note that tells the user."""
        names = []
        for path in sorted(stale, key=natural):
            status = status_of(path)
            if status and not self._rules.is_input(path, status):
                with at(path):
                    self._rules.check_replaceable(path, status)
                self._stale.append(os.fspath(path))
                names.append(path.name)
        if len(names) > 3:
            return [f"removed {len(names):,} files left by an earlier run, {names[0]} to {names[-1]}"]
        return [f"removed {', '.join(names)}, left by an earlier run"] if names else []

    def _add(self, destination: Path, named: bool, maker: Maker | None) -> _Output:
        with at(destination):
            check_output_name(destination)
            if status := status_of(destination):
                self._rules.check_replaceable(destination, status)
            target = _followed(destination)
            output = _Output(target, self._workspace.staged(target), named, maker or self._maker)
            other = self._outputs.setdefault(folded(output.staged), output)
            if other is not output:
                name = "another output" if other.target == target else other.target
                raise AnimkitError(f"collides with {name}; give each output its own name")
        return output

    def _store(self, output: _Output, data: bytes) -> None:
        """The mark is filled in before the file is written, which saves reading it back."""
        content = io.BytesIO(data)
        if output.maker:
            marks.fill_in(content, output.maker.job(output.target))
            self._marked.add(output.staged)
        with at(output.target), open(output.staged, "wb") as file:
            file.write(content.getbuffer())

    def _finish(self, output: _Output) -> os.stat_result | None:
        """Make a staged file ready to move into place. Returns the status of the file that is there now."""
        if output.maker and output.staged not in self._marked:
            with at(output.target), open(output.staged, "r+b") as file:
                marks.fill_in(file, output.maker.job(output.target))
        status = status_of(output.target)
        if status is None:
            return None
        with at(output.target):
            if stat.S_ISDIR(status.st_mode):
                raise AnimkitError("is also another output's folder; give each its own name")
            if not (self.force or output.named):
                check_own(output.target, output.staged, output.maker)
        with suppress(OSError):  # Some file systems have no permissions.
            os.chmod(output.staged, stat.S_IMODE(status.st_mode))
        return status

    def _set_aside(self, path: str) -> Move:
        """An earlier file is moved and not deleted, so that it can be put back."""
        with at(path):
            return Move(path, self._workspace.spare(path), earlier_file=True)

    def _commit(self) -> None:
        outputs = list(self._outputs.values())
        moves = [self._set_aside(path) for path in self._stale]
        for output in outputs:
            earlier = self._finish(output)
            # Nothing can fail after the last move, so it replaces its file in one step. Windows cannot do
            # that to a read-only file, though it can move one.
            if earlier and (output is not outputs[-1] or is_read_only(earlier)):
                moves.append(self._set_aside(output.target))
            moves.append(Move(output.staged, output.target))
        move_all(moves, on_stranded=self._workspace.keep)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._workspace if self._owns_workspace else nullcontext():
            if failure is None:
                self._commit()


def _followed(path: Path) -> str:
    """Writing to a link replaces the file that it names, and keeps the link."""
    return os.path.realpath(path) if os.path.islink(path) else os.fspath(path)
