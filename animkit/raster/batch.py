"""Drawing many small cells at once, with the result of drawing them one by one."""

from collections.abc import Sequence

import numpy as np

from ..drawlist import WHITE, Draws
from ..overlaps import Crowded, overlaps
from ..pixels import OPAQUE, Blend, Ink, Ints, Words, as_pixels, blend, tinted
from .canvas import GUARD, Canvas

_PIXELS_AT_ONCE = 1 << 20


def draw_batch(canvas: Canvas, pictures: Sequence[Words], draws: Draws) -> None:
    """Here `draws.cell` indexes `pictures`, and x and y are top left corners.

    No picture may be over GUARD a side, and each draw must touch the canvas.
    """
    height, width = map(max, zip(*(picture.shape for picture in pictures), strict=True))
    sheet = np.zeros((len(pictures), height, width), np.uint32)
    for slot, picture in zip(sheet, pictures, strict=True):
        slot[: picture.shape[0], : picture.shape[1]] = picture
    # A part covers the canvas about once, which keeps its overlaps few.
    count = max(256, min(canvas.words.size, _PIXELS_AT_ONCE) // (width * height))
    for start in range(0, len(draws.cell), count):
        part = draws.take(slice(start, start + count))
        words, which = sheet, part.cell
        if part.tint is not None or part.glow is not None:
            tint = WHITE if part.tint is None else part.tint[:, None, None]
            glow = 0 if part.glow is None else part.glow[:, None, None]
            words, which = tinted(sheet[which], tint, glow), np.arange(len(which))
        x, y = part.x + GUARD, part.y + GUARD
        if draws.blend == "normal" and not ((words > ~OPAQUE) & (words < OPAQUE)).any():
            _copy(canvas, words[which], x, y)
        else:
            _blend(canvas, Ink(as_pixels(words)), which, x, y, draws.blend)


def _copy(canvas: Canvas, words: Words, x: Ints, y: Ints) -> None:
    stride = canvas.guarded.shape[1]
    offsets = np.arange(words.shape[1])[:, None] * stride + np.arange(words.shape[2])
    places = (y * stride + x)[:, None, None] + offsets
    if words.min() < OPAQUE:
        places *= words >= OPAQUE  # Clear pixels go to the guard's corner.
    canvas.guarded.put(places, words)  # `put` writes in order, so the last draw wins.


def _blend(canvas: Canvas, ink: Ink, which: Ints, x: Ints, y: Ints, mode: Blend) -> None:
    _, height, width, _ = ink.cover.shape
    opaque = canvas.opaque
    try:
        rounds = _rounds(np.array([x, y, x + width, y + height]))
    except Crowded:
        pixels = as_pixels(canvas.guarded)
        for cell, left, top in zip(which.tolist(), x.tolist(), y.tolist(), strict=True):
            blend(
                pixels[top : top + height, left : left + width], ink.cover[cell], ink.gap[cell], mode, opaque
            )
        return
    # Every run of `width` pixels as one item, so that a sprite's row moves as a whole.
    stride = canvas.guarded.shape[1]
    runs = np.ndarray(canvas.guarded.size - width + 1, f"V{4 * width}", canvas.guarded, strides=4)
    corners, rows = y * stride + x, np.arange(height) * stride
    for members in rounds:
        places, cells = corners[members, None] + rows, which[members]
        below = runs[places]
        cover, gap = ink.cover.take(cells, axis=0), ink.gap.take(cells, axis=0)
        blend(below.view(np.uint8).reshape(cover.shape), cover, gap, mode, opaque)
        runs[places] = below


def _rounds(boxes: Ints) -> list[Ints]:
    """Groups of boxes that do not overlap. Each box comes after the earlier ones that it touches."""
    count = boxes.shape[1]
    earlier, later = overlaps(boxes, None, most=24 * count)
    rounds = []
    waiting = np.ones(count, bool)
    while len(later):
        blocked = np.zeros(count, bool)
        blocked[later] = True
        rounds.append(np.flatnonzero(waiting & ~blocked))
        if len(rounds) > 16 + count // 8:  # A chain, such as a trail: rounds of one cost more than a loop.
            raise Crowded
        waiting, still = blocked, np.flatnonzero(blocked[earlier])
        earlier, later = earlier[still], later[still]
    return [*rounds, np.flatnonzero(waiting)]
