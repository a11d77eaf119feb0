"""The one error that animkit raises for bad input, and helpers that word it."""

import errno
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_REMEDIES: dict[int | None, str] = {
    errno.EACCES: "check the permissions, and that no other program holds it",
    errno.EROFS: "write to another folder",
    errno.ENOSPC: "free some space, or write to another disk",
}


class AnimkitError(Exception):
    """Bad input, or a file that cannot be read or written. The message reads "file: key: fault; remedy"."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put a file or key in front of the errors raised inside. The system's errors become ours."""
    try:
        yield
    except AnimkitError as error:
        raise AnimkitError(f"{place}: {error}") from None
    except OSError as error:
        remedy = _REMEDIES.get(error.errno)
        raise AnimkitError(f"{place}: {error.strerror or error}" + f"; {remedy}" * bool(remedy)) from None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a word that is not among the choices: the nearest one, or else a list."""
    import difflib

    folded = {choice.casefold(): choice for choice in choices}
    if nearest := difflib.get_close_matches(word.strip().casefold(), folded, n=1):
        return f'did you mean "{folded[nearest[0]]}"?'
    names = list(folded.values())
    if not names:
        return "there are none"
    return "choose from " + ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")


def lookup(table: Mapping[str, T], name: str, what: str) -> T:
    """`table[name]`, for a name that the user typed."""
    if name not in table:
        raise AnimkitError(f'unknown {what} "{name}"; {suggest(name, table)}')
    return table[name]
