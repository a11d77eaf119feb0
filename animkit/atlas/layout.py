"""Choosing pages for rectangles, and the smallest size for each page. Knows no pixels."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, takewhile
from math import isqrt
from typing import NamedTuple

from .skyline import Rank, Size, Spot, Stock, fill

RANKS: tuple[Rank, ...] = (lambda w, h: (h, w), lambda w, h: (w, h), lambda w, h: (w * h, h))
EFFORT = 12_000
"""How many placements the search for smaller pages may spend. A count, not a time, keeps it repeatable."""


class Rules(NamedTuple):
    side: int
    """The most that a page may measure either way."""
    padding: int
    rotate: bool
    power_of_two: bool


class Sheet(NamedTuple):
    size: Size
    spots: dict[int, Spot]
    """By the rectangles' indices."""


def lay_out(sizes: Sequence[Size], groups: Iterable[list[int]], rules: Rules) -> list[Sheet]:
    """Pages that hold every rectangle. Those of a group share a page, if one page can hold them."""
    # Each rectangle carries the padding at its right and below, which may hang over the page's edge.
    padded = [(w + rules.padding, h + rules.padding) for w, h in sizes]
    trials = max(EFFORT // len(sizes), 6)
    if whole := _smallest(padded, rules, trials):
        return [whole]
    sheets = []
    for members in _paginate(padded, groups, rules):
        sheet = _smallest([padded[index] for index in members], rules, trials)
        assert sheet is not None  # Its last resort is the trial that _paginate made.
        sheets.append(Sheet(sheet.size, {members[index]: spot for index, spot in sheet.spots.items()}))
    return sheets


def _area(sizes: Iterable[Size]) -> int:
    return sum(w * h for w, h in sizes)


def _paginate(sizes: Sequence[Size], groups: Iterable[list[int]], rules: Rules) -> Iterator[list[int]]:
    """Each page takes as many of the largest groups as fit, then as many of the smallest."""
    side = rules.side + rules.padding

    def area(members: list[int]) -> int:
        return _area(sizes[index] for index in members)

    def fits(members: list[int]) -> bool:
        return (
            fill(Stock([sizes[index] for index in members], RANKS[0], rules.rotate), side, side) is not None
        )

    def top_up(page: list[int], waiting: Iterable[list[int]], areas: Iterable[int]) -> int:
        room = side * side - area(page)
        hopeful = list(islice(waiting, sum(1 for _ in takewhile(room.__ge__, accumulate(areas)))))
        counts = range(1, len(hopeful) + 1)
        return bisect_left(counts, True, key=lambda count: not fits([*page, *chain(*hopeful[:count])]))

    whole = [part for group in groups for part in ([group] if fits(group) else [[i] for i in group])]
    queue = deque(sorted(whole, key=area, reverse=True))
    while queue:
        page = list(queue.popleft())
        for _ in range(top_up(page, queue, map(area, queue))):
            page += queue.popleft()
        for _ in range(top_up(page, reversed(queue), map(area, reversed(queue)))):
            page += queue.pop()
        yield page


def _widths(stock: Stock, area: int, least: int, rules: Rules) -> list[int]:
    """Page widths worth a trial, the squarest first."""
    if rules.power_of_two:
        widths = {(1 << power) + rules.padding for power in range(rules.side.bit_length())}
    else:  # Widths at which the first row ends exactly suit tiles; even steps suit the rest.
        widths = set(accumulate(shape[0] for shape in reversed(stock.shapes)))
        widths |= {least, *(isqrt(area * step // 8) for step in range(5, 17))}
    most = min(
        max(isqrt(4 * area if rules.power_of_two else 2 * area), 2 * least), rules.side + rules.padding
    )
    least = max(least, isqrt(area // 4))
    return sorted((w for w in widths if least <= w <= most), key=lambda w: (abs(w - isqrt(area)), w))


def _smallest(sizes: Sequence[Size], rules: Rules, trials: int) -> Sheet | None:
    side, area = rules.side + rules.padding, _area(sizes)
    if area > side * side:
        return None
    # Filling the page from its left side is filling the mirrored page from its top.
    ways = []
    for turn in dict.fromkeys([rules.rotate, False]):
        for rank in RANKS:
            for mirrored in False, True:
                shapes = [(h, w) for w, h in sizes] if mirrored else sizes
                least = max(min(w, h) if turn else w for w, h in shapes)
                stock = Stock(shapes, rank, turn)
                ways.append((stock, mirrored, _widths(stock, area, least, rules)))
    each = -(-trials // len(ways))
    attempts = [(stock, mirrored, width) for stock, mirrored, widths in ways for width in widths[:each]]
    best = None
    for stock, mirrored, width in [*attempts, (ways[0][0], False, side)]:
        if filled := fill(stock, width, side):
            w, h = (length - rules.padding for length in filled[1])
            if rules.power_of_two:
                w, h = 1 << (w - 1).bit_length(), 1 << (h - 1).bit_length()
            # A page longer than 2:1 is charged as if it were widened to that.
            cost = max(2 * w * h, max(w, h) ** 2), max(w, h)
            if best is None or cost < best[0]:
                best = cost, (w, h), filled[0], mirrored
    if best is None:
        return None
    _, size, spots, mirrored = best
    if mirrored:
        size, spots = size[::-1], [Spot(y, x, turned) for x, y, turned in spots]
    return Sheet(size, dict(enumerate(spots)))
