"""The phrases that checks, diffs and their report share."""

import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_MOST_LISTED = 6


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Iterable[object]) -> str:
    texts = [*map(str, names)]
    more = len(texts) - _MOST_LISTED
    return ", ".join(texts[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def result_text(name: str, summary: str, causes: Iterable[str]) -> str:
    """One scene's result as the commands print it."""
    head = summary if summary.startswith(f"{name}:") else f"{name}: {summary}"
    return "\n  ".join([head, *causes])


def relative_name(path: Path, folder: Path) -> str:
    """With forward slashes, and accents in one form."""
    with suppress(ValueError):  # On another drive.
        path = Path(os.path.relpath(path, folder))
    return unicodedata.normalize("NFC", os.fsencode(path.as_posix()).decode(errors="replace"))


def short_path(path: Path) -> str:
    """A path as short as it can be, from the working directory."""
    return min(relative_name(path, Path()), path.absolute().as_posix(), key=len)
