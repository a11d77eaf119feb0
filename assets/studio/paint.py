"""Brushes for canvases of palette indices. Everything wraps at the edges, so that backdrops tile."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from .palette import CLEAR, DARKER, INK, Ramp

Canvas = NDArray[np.uint8]
Field = NDArray[np.float64]
Mask = NDArray[np.bool_]
Point = tuple[float, float]


def canvas(width: int, height: int, color: int = CLEAR) -> Canvas:
    return np.full((height, width), color, np.uint8)


def spelled(rows: str, **colors: int) -> Canvas:
    """A sprite from rows of letters, separated by white space. A dot is clear."""
    return np.array([[CLEAR if c == "." else colors[c] for c in row] for row in rows.split()], np.uint8)


def grid(art: Canvas) -> tuple[Field, Field]:
    """The x and y of each pixel's centre."""
    y, x = np.indices(art.shape) + 0.5
    return x, y


def oval(art: Canvas, x: float, y: float, across: float, down: float) -> Mask:
    """The pixels inside an ellipse with these radii."""
    xs, ys = grid(art)
    return ((xs - x) / across) ** 2 + ((ys - y) / down) ** 2 < 1


def polygon(art: Canvas, *points: Point) -> Mask:
    image = Image.new("1", (art.shape[1], art.shape[0]))
    ImageDraw.Draw(image).polygon([(round(x), round(y)) for x, y in points], 1)
    return np.array(image)


def distance(art: Canvas, *points: Point) -> Field:
    """How far each pixel is from the line through `points`."""
    xs, ys = grid(art)
    nearest = np.full(art.shape, np.inf)
    for (x, y), (x2, y2) in pairwise(points):
        dx, dy = x2 - x, y2 - y
        along = (((xs - x) * dx + (ys - y) * dy) / (dx * dx + dy * dy)).clip(0, 1)
        nearest = np.minimum(nearest, np.hypot(xs - x - along * dx, ys - y - along * dy))
    return nearest


def moved(mask: Mask, x: int, y: int) -> Mask:
    return np.roll(mask, (y, x), (0, 1))


def grown(mask: Mask) -> Mask:
    return mask | moved(mask, 1, 0) | moved(mask, -1, 0) | moved(mask, 0, 1) | moved(mask, 0, -1)


def outlined(art: Canvas, color: int = INK) -> Canvas:
    """The sprite with a line round it. It needs a clear margin."""
    return np.where(grown(art > 0) & (art == 0), np.uint8(color), art)


def darken(art: Canvas, where: Mask) -> None:
    art[where] = DARKER[art[where]]


def fill(art: Canvas, where: Mask, source: Canvas) -> None:
    art[where] = source[where]


def toned(level: Field, ramp: Ramp, steps: Sequence[float] = ()) -> Canvas:
    """Flat bands of `ramp`, which change at `steps`, or evenly between 0 and 1."""
    edges = steps or np.arange(1, len(ramp)) / len(ramp)
    return np.array(ramp, np.uint8)[np.digitize(level, edges)]


def noise(art: Canvas, rng: Random, across: float, down: float = 0) -> Field:
    """Smooth tiling noise between -1 and 1, with lumps of about this size."""
    height, width = art.shape
    rows, columns = max(1, round(height / (down or across))), max(1, round(width / across))
    values = np.array([[rng.uniform(-1, 1) for _ in range(columns)] for _ in range(rows)])
    for count, size in ((rows, height), (columns, width)):
        cell, part = np.divmod(np.arange(size) * count, size)
        ease = (1 - np.cos(np.pi * part / size))[:, None] / 2
        values = (values[cell] * (1 - ease) + values[(cell + 1) % count] * ease).T
    return values


def scatter(art: Canvas, rng: Random, across: float, down: float = 0) -> Iterator[tuple[int, int]]:
    """One random point in each cell of a grid, row by row."""
    height, width = art.shape
    rows, columns = max(1, round(height / (down or across))), max(1, round(width / across))
    for row, column in np.ndindex(rows, columns):
        yield int((column + rng.random()) * width / columns), int((row + rng.random()) * height / rows)


def stamp(art: Canvas, sprite: Canvas, x: float, y: float, *, wrap_y: bool = False) -> None:
    """Draw a sprite with the middle of its bottom edge at (x, y)."""
    rows, columns = np.nonzero(sprite)
    ys, xs = rows + round(y) - sprite.shape[0], columns + round(x) - sprite.shape[1] // 2
    keep = wrap_y | (ys >= 0) & (ys < art.shape[0])
    art[ys[keep] % art.shape[0], xs[keep] % art.shape[1]] = sprite[rows[keep], columns[keep]]


def dabbed(art: Canvas, rng: Random, brush: str, spacing: float) -> Canvas:
    """Repainted with dabs of the colours already there, which turns smooth edges into leaves or blades."""
    result, tip = art.copy(), spelled(brush, x=1)
    for x, y in scatter(art, rng, spacing):
        stamp(result, tip * art[y, x], x, y + (len(tip) + 1) // 2)
    return result


def facets(art: Canvas, rng: Random, across: float, down: float, ramp: Ramp, light: Field) -> Canvas:
    """Broken rock in the general `light` (0 to 1): flat faces, bright above and cracked below."""
    xs, ys = grid(art)
    nearest, level, face = np.full(art.shape, np.inf), np.zeros(art.shape), np.zeros(art.shape)
    for number, (x, y) in enumerate(scatter(art, rng, across, down)):
        reach = abs(xs - x) / across + abs(ys - y) / down + np.hypot((xs - x) / across, (ys - y) / down)
        own = reach < nearest
        nearest[own], face[own], level[own] = reach[own], number, light[y, x] + rng.uniform(-0.1, 0.1)
    level += (face != np.roll(face, 1, 0)) / len(ramp)
    level -= ((face != np.roll(face, -1, 0)) | (face != np.roll(face, -1, 1))) / len(ramp)
    return toned(level, ramp)
