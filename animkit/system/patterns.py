"""Names that stand for many files: with a place for a number (`%d`, `%04d`), or the wildcards `*` and `?`."""

import os
import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from animkit.errors import AnimkitError, at

from .paths import PathLike, exists, find, folded, natural, typed_path

NUMBER = re.compile(r"%(?:0[0-9]{1,2}|[1-9])?d")
"""The place for a frame's number in a file name."""
_WILDCARD = re.compile(rf"({NUMBER.pattern}|\*|\?)")


def is_pattern(name: PathLike) -> bool:
    return bool(_WILDCARD.search(os.fspath(name)))


def without_wildcards(name: str) -> str:
    """What the files of a pattern have in common: "run" for "run_%d"."""
    return _WILDCARD.sub("", name).strip("_-. ") if is_pattern(name) else name


def numbered(pattern: Path, number: int) -> Path:
    """The file that holds one frame of a sequence."""
    return pattern.with_name(NUMBER.sub(lambda place: f"{number:0{_digits(place[0])}}", pattern.name))


def numbered_files(pattern: Path) -> dict[int, Path]:
    """The files that exist under the very names that `numbered` gives, by number."""
    before, after = NUMBER.split(pattern.name)
    rule = re.compile(f"{re.escape(before)}([0-9]+){re.escape(after)}")
    names = os.listdir(pattern.parent) if pattern.parent.is_dir() else []
    numbers = {name: int(match[1]) for name in names if (match := rule.fullmatch(name))}
    files = {number: numbered(pattern, number) for number in numbers.values()}
    return {number: path for number, path in files.items() if path.name in numbers}


def fitting(pattern: str, names: Iterable[str]) -> list[str]:
    """The names that fit one part of a path, in natural order. Case is ignored; hidden names never fit."""
    rule = _rule(pattern)
    return sorted((name for name in names if name[0] != "." and rule.fullmatch(folded(name))), key=natural)


def matching(name: PathLike, folder: Path = Path()) -> list[Path]:
    """The one file or folder called `name`; or else those that fit it as a pattern."""
    text = os.fspath(name)
    if not text.strip() or "\0" in text:
        raise AnimkitError(f'"{text}" is not a file name')
    if exists(text, folder) or not is_pattern(text):
        return [find(text, folder)]
    parts = typed_path(text.strip()).parts
    fixed = next(index for index, part in enumerate(parts) if is_pattern(part))
    start = find(Path(*parts[:fixed]), folder)
    found = [start]
    with at(text):
        for part in parts[fixed:]:
            found = [path for parent in found if parent.is_dir() for path in _files_fitting(part, parent)]
        if not found:
            raise AnimkitError(f"no file fits this pattern; looked in {start.resolve()}")
    return found


def _files_fitting(pattern: str, folder: Path) -> list[Path]:
    names = fitting(pattern, os.listdir(folder))
    if len(_WILDCARD.findall(pattern)) == 1 and NUMBER.search(pattern):
        _check_no_gap(pattern, names)
    return [folder / name for name in names]


def _check_no_gap(pattern: str, names: list[str]) -> None:
    rule = _rule(pattern)
    numbers = {name: int(match[1]) for name in names if (match := rule.fullmatch(folded(name)))}
    for before, after in pairwise(names):
        if numbers[after] != numbers[before] + 1:
            raise AnimkitError(f"{after} follows {before}; number them in steps of 1, or use * for %d")


def _rule(pattern: str) -> re.Pattern[str]:
    """A regular expression for folded names, with a group for each number."""
    pieces = []
    for piece in _WILDCARD.split(folded(pattern)):
        if NUMBER.fullmatch(piece):
            pieces.append(f"([0-9]{{{_digits(piece)},}})")
        else:
            pieces.append({"*": ".*", "?": "."}.get(piece, re.escape(piece)))
    return re.compile("".join(pieces))


def _digits(place: str) -> int:
    """The fewest digits that a place such as `%04d` takes."""
    return int(place[1:-1] or 1)
