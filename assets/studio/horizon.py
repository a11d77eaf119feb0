"""What lies far off: skies, clouds, hills, woods and mountains."""

from random import Random

import numpy as np

from .paint import (
    Canvas,
    Mask,
    canvas,
    fill,
    grid,
    moved,
    noise,
    oval,
    polygon,
    scatter,
    stamp,
    toned,
)
from .palette import Ramp


def sky(width: int, height: int, rng: Random, ramp: Ramp, steps: tuple[int, ...]) -> Canvas:
    """Bands of colour that change at the rows in `steps`, and meet in long streaks."""
    art = canvas(width, height)
    ys = grid(art)[1]
    return toned(ys + noise(art, rng, 45, 2) * 4 + noise(art, rng, 130, 20) * 3, ramp, steps)


def cloud(rng: Random, width: int, height: int, ramp: Ramp) -> Canvas:
    """Three ranks of round billows on a flat base. Each is lit from the upper left."""
    art = canvas(width + 40, height + 4)
    peak, base = rng.uniform(0.75, 1.3), height + 4
    for rise, shade in ((1, 1), (0.6, 1), (0.24, 0)):
        billows, along = [], rng.uniform(0.04, 0.12)
        while along < 0.97:
            top = height * rise * np.sin(np.pi * along**peak) ** 1.5 * rng.uniform(0.8, 1) + 3
            r = min(top * 0.7, 4 + height * 0.14) * rng.uniform(0.75, 1.1)
            billows.append((20 + along * width, base - top + r, r))
            along += (r * rng.uniform(0.9, 1.5) + 1) / width
        body = polygon(art, (20, base), *((x, y) for x, y, _ in billows), (20 + width, base))
        hollows = np.zeros(art.shape, bool)
        for x, y, r in billows:
            body |= oval(art, x, y, r * 1.3, r)
            hollows |= oval(art, x + r * 0.5, y + r * 1.05, r * 1.1, r * 0.9)
        hollows |= np.maximum.accumulate(hollows) & moved(body, 0, height // 3)
        art[body] = ramp[shade + 1]
        art[body & hollows] = ramp[shade]
    return art


def skyline(art: Canvas, rng: Random, row: float, *octaves: tuple[float, float]) -> Mask:
    """Everything under a tiling line about `row`. Each octave is a wavelength and a height."""
    line = sum(noise(art[:1], rng, length) * height for length, height in octaves)
    return np.array(grid(art)[1] > row + line)


def woods(art: Canvas, rng: Random, row: int, height: int, color: int) -> None:
    """A flat silhouette of firs that stand on `row`."""
    art[row:] = color
    swell = noise(art[:1], rng, 50)[0]
    for x, _ in scatter(art[:1], rng, height * 0.36):
        xs, ys = grid(canvas(15, int(height * (rng.uniform(0.55, 0.95) + swell[x] * 0.25))))
        stamp(art, (abs(xs - 7.5) < ys * 0.3 + ys % 3 * 0.35) * np.uint8(color), x, row)


def mountain(rng: Random, height: int, rock: Ramp, snow: Ramp) -> Canvas:
    """A peak and its spurs, each lit to the left of a crooked ridge. `snow` is a shaded and a lit tone."""
    art = canvas(int(height * 2.6), height)
    xs, ys = grid(art)
    snowy = ys < height * 0.36 + noise(art, rng, 4, 14) * 7 + noise(art, rng, 14) * 4
    for u, v in ((0, 0), (-0.2, 0.25), (0.27, 0.3), (0.03, 0.45), (-0.45, 0.52), (0.5, 0.58), (-0.18, 0.66)):
        down, across = ys - v * height, xs - (1.3 + u) * height
        crag = noise(art[:1], rng, 9) * 2.5 + noise(art[:1], rng, 3) * 0.8
        body = down > abs(across) * rng.uniform(0.85, 1.05) + crag + 1
        lit = across < down * 0.15 + noise(art[:, :1], rng, 6) * down.clip(0, 22) / 5
        fill(art, body, np.where(snowy, np.array(snow, np.uint8)[lit * 1], np.array(rock, np.uint8)[lit * 1]))
        art[body & lit & ~snowy & ~moved(body, 3, 1)] = rock[2]
    return art
