"""Draw lists to frames."""

from itertools import groupby, pairwise, repeat

import numpy as np

from .. import limits
from ..drawlist import WHITE, DrawList, Draws
from ..fixed import ONE
from ..pixels import OPAQUE, Ink, Ints, Pixels, as_pixels, as_words, blend, to_word
from ..transform import Pose, view, zoomed
from ..units import Color
from .batch import draw_batch
from .canvas import GUARD, Canvas
from .stamps import Stamps

_FEW = 24
"""Fewer draws than this are quicker one by one than as arrays."""


class Rasterizer:
    """Draws frames of one size. Positions and the frame are `grain` times finer than the cells' pixels."""

    def __init__(self, size: tuple[int, int], background: Color, grain: int = 1) -> None:
        self._size = size[0] * grain, size[1] * grain
        self._canvas = Canvas(self._size, to_word(background))
        self._stamps = Stamps(grain)

    def draw(self, drawlist: DrawList) -> Pixels:
        """A new array."""
        self._canvas.clear()
        for (zoom, _), run in groupby(drawlist, lambda draws: (draws.zoom, draws.blend)):
            if zoom == ONE:
                for draws in run:
                    self._draw(self._canvas, draws)
            else:
                self._draw_zoomed(list(run))
        self._stamps.end_frame()
        return as_pixels(self._canvas.words.copy())

    def _draw_zoomed(self, run: DrawList) -> None:
        """Draw what is in view at its own size and magnify the whole, so that no seam opens between cells."""
        zoom, mode = run[0].zoom, run[0].blend
        left, top, width, height = view(self._size, zoom)
        limits.IMAGE_PIXELS.check(width * height)
        canvas = Canvas((width, height), 0)
        for draws in run:
            self._draw(canvas, draws._replace(x=draws.x - left, y=draws.y - top))
        columns, rows = (zoomed(np.arange(side), side, zoom) for side in self._size)
        words = canvas.words[rows - top].take(columns - left, axis=1)
        if mode == "normal" and words.min() >= OPAQUE:
            self._canvas.words[...] = words
        else:
            ink = Ink(as_pixels(words))
            blend(self._canvas.pixels, ink.cover, ink.gap, mode, self._canvas.opaque)

    def _draw(self, canvas: Canvas, draws: Draws) -> None:
        """Cull, then draw each long run of small cells as a batch, and the rest one by one."""
        if len(draws.cell) < _FEW:
            return self._draw_each(canvas, draws)
        first, look = _distinct(draws)
        poses = repeat(None) if draws.pose is None else map(Pose._make, draws.pose[:, first].T.tolist())
        cells = [
            self._stamps.cell(draws.cells[cell], pose)
            for cell, pose in zip(draws.cell[first].tolist(), poses, strict=False)
        ]
        left, top, width, height = np.array([(*cell.anchor, *cell.size) for cell in cells]).T.take(
            look, axis=1
        )
        x, y = draws.x - left, draws.y - top
        shown = np.flatnonzero((x < canvas.width) & (y < canvas.height) & (x > -width) & (y > -height))
        small = np.maximum(width, height)[shown] <= GUARD
        edges = np.flatnonzero(np.diff(small, prepend=False, append=False)).reshape(-1, 2)
        edges = edges[edges[:, 1] - edges[:, 0] >= _FEW]
        corners = draws._replace(cell=look, x=x, y=y, pose=None)
        for index, (start, end) in enumerate(pairwise([0, *edges.ravel().tolist(), len(shown)])):
            if index % 2:
                batch = corners.take(shown[start:end])
                used, which = _compact(batch.cell)
                pictures = [as_words(cells[cell].pixels) for cell in used.tolist()]
                draw_batch(canvas, pictures, batch._replace(cell=which))
            elif start < end:
                self._draw_each(canvas, draws.take(shown[start:end]))

    def _draw_each(self, canvas: Canvas, draws: Draws) -> None:
        poses = repeat(None) if draws.pose is None else map(Pose._make, draws.pose.T.tolist())
        tints = repeat(WHITE) if draws.tint is None else draws.tint.tolist()
        glows = repeat(0) if draws.glow is None else draws.glow.tolist()
        stamp, cells, mode = self._stamps.stamp, draws.cells, draws.blend
        for cell, x, y, pose, tint, glow in zip(
            draws.cell.tolist(), draws.x.tolist(), draws.y.tolist(), poses, tints, glows, strict=False
        ):
            stamp(cells[cell], pose, tint, glow, mode).draw(canvas, x, y)


def _compact(values: Ints) -> tuple[Ints, Ints]:
    """`np.unique` with its inverse, for small natural numbers, without the sort."""
    present = np.bincount(values) > 0
    return np.flatnonzero(present), (present.cumsum() - 1)[values]


def _distinct(draws: Draws) -> tuple[Ints, Ints]:
    """One draw for each combination of cell and pose, and which of those each draw is like."""
    _, look = _compact(draws.cell)
    if draws.pose is not None:
        flip, angle, width, height = draws.pose
        _, size = np.unique(width << 31 | height, return_inverse=True)
        _, look = np.unique(((look * len(look) + size) * 360 + angle) * 4 + flip, return_inverse=True)
    first = np.empty(look.max() + 1, np.int64)
    first[look] = np.arange(len(look))
    return first, look
