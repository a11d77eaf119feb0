"""Finding out, as a job runs, whether threads make it faster.

Small work is mostly Python, and threads then lose more in handing over the GIL than they gain. Where the
line lies depends on the work and on the machine, so both ways are timed. No result depends on the choice.
"""

from collections.abc import Generator, Iterator
from itertools import count, repeat
from time import perf_counter

_SMALL_WORK_SECONDS = 0.003
"""Items that take longer than this always go to threads."""
_ITEMS_A_THREAD = 8
"""How long a lap is."""


def use_threads(threads: int) -> Iterator[bool]:
    """For each item in turn, whether to hand it to a thread. The other way is tried ever more rarely."""
    threaded, lap_items = True, _ITEMS_A_THREAD * threads
    for lap in count():
        start = perf_counter()
        yield from repeat(threaded, lap_items)
        pace = (perf_counter() - start) / lap_items
        if pace > _SMALL_WORK_SECONDS:
            threaded = True
        elif lap.bit_count() == 1 and (yield from _beats(pace, not threaded, lap_items)):
            threaded = not threaded


def _beats(pace: float, threaded: bool, lap_items: int) -> Generator[bool, None, bool]:
    """Whether a lap in one way takes fewer seconds an item than `pace`. It ends once it is far behind."""
    start, allowance = perf_counter(), lap_items // 4
    for done in range(1, lap_items + 1):
        yield threaded
        if perf_counter() - start > (done + allowance) * pace:
            return False
    return perf_counter() - start < lap_items * pace
