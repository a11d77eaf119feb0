"""Flipping, scaling, rotating and zooming, all by nearest neighbour."""

from typing import NamedTuple

import numpy as np

from . import limits
from .cell import Cell
from .fixed import ONE, cosine, sine
from .pixels import Ints, Rect, as_pixels, as_words

FLIP_X, FLIP_Y = 1, 2


class Pose(NamedTuple):
    """A cell is flipped, then resized, then rotated about its anchor."""

    flip: int
    angle: int
    """Whole degrees clockwise, 0 to 359."""
    width: int
    height: int


def _anchors(size: Ints, anchor: Ints, pose: Ints) -> tuple[Ints, Ints]:
    """The anchor after flipping and resizing, and the point to turn about, in half pixels."""
    middle = anchor == size // 2
    # An anchor at an edge or the middle means a place in the box. Any other marks a pixel, and stays on it.
    mirrored = (pose[0] & np.array([[FLIP_X], [FLIP_Y]]) > 0) & ~middle & (anchor % size != 0)
    anchor = np.where(mirrored, size - 1 - anchor, anchor)
    anchor = np.where(middle & (anchor > 0), pose[2:] // 2, (2 * anchor * pose[2:] + size) // (2 * size))
    return anchor, np.where(middle & (anchor > 0), pose[2:], 2 * anchor)


def extent(size: Ints, anchor: Ints, pose: Ints) -> tuple[Ints, Ints]:
    """The boxes of posed cells: their top left from the anchor, and their size. All are 2 × n."""
    anchor, pivot = _anchors(size, anchor, pose)
    if not pose[1].any():
        return -anchor, pose[2:]
    cos, sin = cosine(pose[1] * ONE), sine(pose[1] * ONE)
    x, y = pose[2:] - pivot  # The middle of the cell, from the pivot.
    middle = np.array([x * cos - y * sin, x * sin + y * cos]) + (pivot - 2 * anchor) * ONE
    reach = pose[2:] * abs(cos) + pose[:1:-1] * abs(sin)
    low, high = (middle - reach) // (2 * ONE), -(-(middle + reach) // (2 * ONE))
    return low, high - low


def posed(cell: Cell, pose: Pose) -> Cell:
    """A cell with the pose applied. It fills exactly the box that `extent` gives."""
    if pose == (0, 0, *cell.size):
        return cell
    arrays = np.array(cell.size)[:, None], np.array(cell.anchor)[:, None], np.array(pose)[:, None]
    (left, top), (width, height) = (values[:, 0].tolist() for values in extent(*arrays))
    limits.IMAGE_PIXELS.check(width * height)
    words = as_words(cell.pixels)[:: -1 if pose.flip & FLIP_Y else 1, :: -1 if pose.flip & FLIP_X else 1]
    for axis, (old, new) in enumerate(zip(words.shape, (pose.height, pose.width), strict=True)):
        words = words.take((2 * np.arange(new) + 1) * old // (2 * max(new, 1)), axis=axis)
    if pose.angle:
        anchor, pivot = (values[:, 0] for values in _anchors(*arrays))
        cos, sin = cosine(arrays[2][1] * ONE), sine(arrays[2][1] * ONE)
        x = 2 * (np.arange(left, left + width) + anchor[0]) + 1 - pivot[0]
        y = 2 * (np.arange(top, top + height)[:, None] + anchor[1]) + 1 - pivot[1]
        columns = (x * cos + (y * sin + pivot[0] * ONE)) // (2 * ONE)
        rows = (y * cos + (pivot[1] * ONE - x * sin)) // (2 * ONE)
        words = np.pad(words, (0, 1))[rows.clip(-1, pose.height), columns.clip(-1, pose.width)]
    return Cell.of(as_pixels(words), (-left, -top))


def zoomed(pixel: Ints, side: Ints | int, zoom: int) -> Ints:
    """The unzoomed pixel that a screen pixel shows, on an axis `side` long."""
    return (side * zoom + (2 * pixel + 1 - side) * ONE) // (2 * zoom)


def view(size: tuple[int, int], zoom: int) -> Rect:
    """The unzoomed pixels that fill the screen."""
    if zoom == ONE:
        return 0, 0, *size
    sides = np.array(size)
    (left, top), (right, bottom) = zoomed(np.array([(0, 0), sides - 1]), sides, zoom).tolist()
    return left, top, right - left + 1, bottom - top + 1
