"""Spreading work over threads. The kernels, numpy, Pillow's codecs and isal release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from math import ceil
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NoReturn, Self, TypeVar

import numpy as np

from animkit.core.cancel import cancel_on

from .pacing import use_threads

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

A = TypeVar("A")
B = TypeVar("B")


def cpu_count() -> int:
    """The cores that this process may use, a container's quota included."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # No cgroup, or a quota of "max".
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores, ceil(quota / period))
    return cores


class Pool:
    """Threads for the length of a `with` block.

    Leaving it drops the work that has not started, and stops the rest at its next `checkpoint`.
    The caller does the work itself in a pool of one, and while the items are too small to share.
    Only the thread that made a pool may use it.
    """

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._executor: ThreadPoolExecutor | None = None
        self._left = Event()
        self._use_threads = use_threads(threads)

    def __enter__(self) -> Self:
        _keep_freed_memory()
        if self.threads > 1:
            from concurrent.futures import ThreadPoolExecutor

            self._executor = ThreadPoolExecutor(self.threads, "animkit", cancel_on, (self._left,))
        return self

    def __exit__(self, *error: object) -> None:
        if self._executor:
            self._left.set()
            self._executor.shutdown(cancel_futures=True)

    def map(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        """Like `map`. The caller's thread takes the items, so they may come from another `map` of the pool.

        It runs only a few items ahead, so memory stays bounded. Errors arrive in order too.
        """
        if self._executor is None:
            yield from map(work, items)
            return
        ahead: deque[Callable[[], B]] = deque()
        for result, threaded in self._started(self._executor, work, items):
            ahead.append(result)
            while len(ahead) > (self.threads if threaded else 0):
                yield ahead.popleft()()
        while ahead:
            yield ahead.popleft()()

    def _started(
        self, executor: "ThreadPoolExecutor", work: Callable[[A], B], items: Iterable[A]
    ) -> Iterator[tuple[Callable[[], B], bool]]:
        """For each item, a function that gives its result, and whether a thread is at work on that."""
        try:
            for item in items:
                threaded = next(self._use_threads)
                yield executor.submit(work, item).result if threaded else partial(work, item), threaded
        except Exception as error:
            yield partial(_raise, error), False


def _raise(error: Exception) -> NoReturn:
    raise error


def _keep_freed_memory() -> None:
    """glibc hands a freed picture back to the system, and then faults its pages in again for the next.

    Freeing one large block raises the size at which it does so (mallopt(3)). No page is touched.
    """
    np.empty(30 << 20, np.uint8)


def ordered_map(work: Callable[[A], B], items: Iterable[A], threads: int) -> Iterator[B]:
    """`Pool.map`, on a pool of its own."""
    with Pool(threads) as pool:
        yield from pool.map(work, items)
