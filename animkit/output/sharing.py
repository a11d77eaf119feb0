"""How the work on each frame is shared between threads."""

from collections.abc import Callable, Iterable, Iterator
from operator import call
from typing import TypeVar

from ..workers import ordered_map
from .job import Job

A = TypeVar("A")
B = TypeVar("B")

_LARGE = 1 << 20  # Pixels in a frame.


def compressed(job: Job, prepare: Callable[[A], Callable[[], B]], items: Iterable[A]) -> Iterator[B]:
    """`prepare` does an item's array work, and returns the call that compresses it, for a worker to make.

    On small frames, array work is many short calls, and threads would spend more time in handing
    over the interpreter lock than they save. There it stays on the calling thread.
    """
    if job.clip.size[0] * job.clip.size[1] < _LARGE:
        return ordered_map(call, map(prepare, items), job.jobs)
    return ordered_map(lambda item: prepare(item)(), items, job.jobs)
