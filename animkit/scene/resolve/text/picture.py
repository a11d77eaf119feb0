"""Drawing placed lines: all of them, or only their first characters."""

from bisect import bisect_right
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import numpy as np

from animkit.art.fonts import Font, collage
from animkit.core.cell import Cell
from animkit.core.pixels import OPAQUE, Pixels, as_pixels, as_words, draw_over, mul255, normalized, tinted

from .box import NineSlice
from .lines import Line

_REACH = 2
"""An outline and its shadow go this many pixels past the ink."""


class Colors(NamedTuple):
    """RGBA words."""

    text: int
    outline: int | None
    shadow: int | None


class TextPicture:
    """A text on its box. `whole` is anchored at the first line's start."""

    def __init__(self, lines: list[Line], font: Font, colors: Colors, box: NineSlice | None) -> None:
        self._lines, self._font, self._colors = lines, font, colors
        self._font_lock = Lock()  # Any thread may reveal, and a FreeType face serves one at a time.
        self._cells = [font.line(line.text) for line in lines]
        self._tops = np.array([line.ink[1] - _REACH for line in lines])
        self._bottoms = np.array([line.ink[1] + line.ink[3] + _REACH for line in lines])
        self.whole = _painted(
            [(cell, line.x, line.y) for cell, line in zip(self._cells, lines, strict=True)], colors
        )
        self._box: Pixels | None = None
        if box is not None:
            self._put_in(box)
        self.revealed = lru_cache(maxsize=1)(self._revealed)
        """The pixels of `whole` when only some characters are shown, from 1 up."""

    @property
    def characters(self) -> int:
        return self._lines[-1].first + len(self._lines[-1].text) if self._lines else 0

    def _put_in(self, box: NineSlice) -> None:
        """The box holds whole lines, so that its height does not depend on which letters they have."""
        text, (left, top, _, _) = self.whole, box.margins
        height = max(text.size[1], text.anchor[1] + len(self._lines) * self._font.line_height)
        self._box = box.around(text.size[0], height)
        self.whole = Cell.of(self._box.copy(), (text.anchor[0] + left, text.anchor[1] + top))
        draw_over(self.whole.pixels, text.pixels, at=(left, top))

    def _revealed(self, count: int) -> Pixels:
        """Only the rows that the line being typed can touch are painted. Those above are finished."""
        whole, current = self.whole, bisect_right(self._lines, count - 1, key=lambda line: line.first) - 1
        top, bottom = int(self._tops[current:].min()), int(self._bottoms[: current + 1].max())
        parts = []
        for index in np.flatnonzero(self._bottoms[: current + 1] > top).tolist():
            line, cell = self._lines[index], self._cells[index]
            if index == current:
                with self._font_lock:
                    cell = self._font.line(line.text[: count - line.first])
            parts.append((cell, line.x, line.y - top))
        text = _painted(parts, self._colors)
        pixels = np.zeros_like(whole.pixels) if self._box is None else self._box.copy()
        first_row = max(top + whole.anchor[1], 0)
        pixels[:first_row] = whole.pixels[:first_row]
        corner = whole.anchor[0] - text.anchor[0], top + whole.anchor[1] - first_row - text.anchor[1]
        draw_over(pixels[first_row : bottom + whole.anchor[1]], text.pixels, at=corner)
        return pixels


def _painted(lines: list[tuple[Cell, int, int]], colors: Colors) -> Cell:
    text = collage(lines)
    if colors.outline is None:
        text = _colored(text, colors.text)
    else:
        text = _outlined(_colored(text, colors.text | int(OPAQUE)), colors.outline, colors.text >> 24)
    if colors.shadow is not None:
        text = _backed(text, [(1, 1)], colors.shadow)
    return text


def _colored(text: Cell, color: int) -> Cell:
    return text._replace(source=normalized(as_pixels(tinted(as_words(text.pixels), color))))


def _outlined(text: Cell, outline: int, opacity: int) -> Cell:
    """`opacity` is the letters'. What shows through them is the background, and not the outline."""
    outlined = _backed(text, [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)], outline)
    if opacity == 255 or not text.pixels.size:
        return outlined
    alpha = outlined.pixels[1:-1, 1:-1, 3]
    see_through = mul255(text.pixels[..., 3].astype(np.uint16), np.full(1, 255 - opacity, np.uint16))
    alpha[...] = mul255(alpha.astype(np.uint16), 255 - see_through)
    return outlined._replace(source=normalized(outlined.pixels))


def _backed(text: Cell, offsets: list[tuple[int, int]], color: int) -> Cell:
    """The text on its own silhouette, repeated at some offsets."""
    silhouette = text._replace(source=as_pixels(as_words(text.pixels) | ~OPAQUE))
    back = collage([(silhouette, x, y) for x, y in offsets])
    back = back._replace(source=as_pixels(tinted(as_words(back.pixels), color)))
    return collage([(back, 0, 0), (text, 0, 0)])
