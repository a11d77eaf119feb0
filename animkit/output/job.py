"""The hand-over between the writers and their callers."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..clip import Clip
from ..options import Output
from ..staging import Staging


class Job(NamedTuple):
    """One clip to write to one destination."""

    clip: Clip
    destination: Path
    options: Output
    staging: Staging
    jobs: int
    notes: list[str]
    """The writer adds what the user should know, such as a padded side."""


class Format(NamedTuple):
    write: Callable[[Job], None]
    options: frozenset[str] = frozenset()
    """The keys of `Output` that it honours. Any other is refused."""


class Written(NamedTuple):
    """A finished output."""

    path: Path
    frames: int
    size: tuple[int, int]
    bytes: int
    seconds: float
    """How long it took to make."""
    notes: tuple[str, ...]
