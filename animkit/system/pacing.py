"""Finding out, as a job runs, whether threads make it faster.

Small work is mostly Python, and threads then lose more in handing over the GIL than they gain. Where the
line lies depends on the work and on the machine, so both ways are timed. No result depends on the choice.
"""

from collections.abc import Generator, Iterator
from itertools import count
from time import perf_counter, process_time

_SMALL_WORK_SECONDS = 0.003
"""Items that take longer than this go to threads."""
_LAP_ITEMS_A_THREAD = 8
"""The pace is measured over a lap of several items."""


def use_threads(threads: int) -> Iterator[bool]:
    """For each item in turn, whether to hand it to a thread. The other way is tried ever more rarely."""
    threaded, items = True, _LAP_ITEMS_A_THREAD * threads
    for lap in count():
        start = process_time()
        pace = yield from _lap(threaded, items, _SMALL_WORK_SECONDS)
        work = (process_time() - start) / items  # On many cores, large items too come at a quick pace.
        if max(pace, work) > _SMALL_WORK_SECONDS:
            threaded = True
        elif lap.bit_count() == 1:
            other_pace = yield from _lap(not threaded, items, pace)
            threaded = not threaded if other_pace < pace else threaded


def _lap(threaded: bool, items: int, rival_pace: float) -> Generator[bool, None, float]:
    """Do some items in one way, and return the seconds for each. It ends early once far behind a rival."""
    start = perf_counter()
    for done in range(1, items + 1):
        yield threaded
        seconds = perf_counter() - start
        if seconds > (done + items // 4) * rival_pace:
            break
    return seconds / done
