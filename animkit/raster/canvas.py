"""The surface that is drawn on."""

import numpy as np

from ..pixels import Words, as_pixels

GUARD = 32
"""Hidden pixels around the picture, so that a sprite no larger than this needs no clipping."""


class Canvas:
    def __init__(self, size: tuple[int, int], background: int) -> None:
        self.width, self.height = size
        self.background = np.uint32(background)
        self.opaque = background >> 24 == 255
        self.guarded: Words = np.full((self.height + 2 * GUARD, self.width + 2 * GUARD), self.background)
        self.words: Words = self.guarded[GUARD:-GUARD, GUARD:-GUARD]
        self.pixels = as_pixels(self.words)

    def clear(self) -> None:
        self.guarded.fill(self.background)
