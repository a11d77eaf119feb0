"""Canvases laid out and stored in the ways that sprites are."""

from pathlib import Path

import numpy as np
from PIL import Image

from .paint import Canvas
from .palette import BLACK, CLEAR, KEY, RGBA, WHITE


def chunky(art: Canvas, size: tuple[int, int] | None = None) -> Canvas:
    """Each art pixel as 2×2, padded on the right and at the top to an odd `size`."""
    big = art.repeat(2, axis=0).repeat(2, axis=1)
    return np.pad(big, ((size[1] - big.shape[0], 0), (0, size[0] - big.shape[1]))) if size else big


def keyed(art: Canvas) -> Canvas:
    return np.where(art == CLEAR, np.uint8(KEY), art)


def paired(art: Canvas) -> Canvas:
    """The picture on black, above a mask that is white where the screen shows through."""
    clear, black = art == CLEAR, np.uint8(BLACK)
    return np.vstack([np.where(clear, black, art), np.where(clear, np.uint8(WHITE), black)])


def save(art: Canvas, path: Path) -> None:
    """An opaque picture keeps a palette of the colours that it uses; any other becomes RGBA."""
    used, indices = np.unique(art, return_inverse=True)
    image = Image.fromarray(indices.reshape(art.shape).astype(np.uint8))
    colors = [RGBA[color] for color in used]
    if all(color[3] == 255 for color in colors):
        image.putpalette(b"".join(color[:3] for color in colors))
    else:
        image.putpalette(b"".join(colors), "RGBA")
        image = image.convert("RGBA")
    image.save(path, optimize=True)
