"""Plants, stones and lawns that the outdoor scenes share."""

from random import Random

import numpy as np

from .clay import Clay
from .paint import (
    Canvas,
    Field,
    Mask,
    canvas,
    dabbed,
    darken,
    fill,
    grid,
    moved,
    noise,
    outlined,
    oval,
    polygon,
    scatter,
    spelled,
    stamp,
    toned,
)
from .palette import BLUE, DARKER, EARTH, FIRE, GREEN, ROSE, STONE, WHITE, Ramp

LEAF = "xx. xxx .x."
BLADES = "x...x x.x.x xxxxx .xxx."
OAK = GREEN[1:6]
BLOSSOM = ROSE[2:7]
AUTUMN = FIRE[1:6]
GOLDEN = (*EARTH[1:4], *FIRE[4:6])


def foliage(rng: Random, width: int, height: int, ramp: Ramp = OAK) -> Canvas:
    """A dome of leafy clumps, each of which shades the ones below."""
    art = canvas(width + 8, height + 6)
    xs, ys = grid(art)
    size = 1.5 + min(width, height) * 0.15
    rings = ((0.95, 9), (0.45, 5)) if height > 16 else ((0.9, 6),)
    spots = [
        r * rng.uniform(0.85, 1.15) * np.exp(2j * np.pi * (i + rng.uniform(0, 0.5)) / count)
        for r, count in rings
        for i in range(count)
    ]
    art[oval(art, width / 2 + 4, height / 2 + 3, width * 0.4, height * 0.4)] = ramp[1]
    for spot in sorted(spots, key=lambda spot: -abs(spot + 0.3j)):
        u, v, r = spot.real, min(spot.imag, 0.75), size * rng.uniform(0.85, 1.15)
        x, y = width / 2 + 4 + u * (width / 2 - size), height / 2 + 3 + v * (height / 2 - size)
        clump = oval(art, x, y, r * 1.2, r)
        clump &= ((ys - y) + abs((xs - x) % 4 - 2) < r * 0.9) | (height <= 16)
        tone = int(np.clip(2.75 - 0.55 * u - 1.25 * v, 1, len(ramp) - 2))
        art[moved(clump, 1, 2) & (art > 0)] = ramp[max(0, tone - 2)]
        art[clump] = ramp[tone - 1]
        art[clump & moved(clump, -1, -2)] = ramp[tone]
        art[clump & moved(clump, -2, -int(r)) & moved(clump, 0, 1)] = ramp[tone + 1]
    return outlined(dabbed(art, rng, LEAF, 4.5), DARKER[ramp[0]])


def tree(rng: Random, size: int, ramp: Ramp = OAK) -> Canvas:
    width, height, r = size + 8, int(size * 1.15) + 4, size / 13
    wood = Clay((width, height), (width / 2, height - 2))
    wood.limb(EARTH[1:4], (0, r, 0, r * 1.3), (rng.uniform(-r, r) / 2, size * 0.2, 0, r), (0, size / 2, 0, r))
    for side in (-1, 1):
        wood.limb(EARTH[1:4], (0, r * 1.4, 0, r), (side * r * 2.2, 0, 0, 0.7), blend=True)
    art = outlined(wood.art, EARTH[0])
    darken(art, grid(art)[1] < size * 0.98)
    stamp(art, foliage(rng, size, int(size * 0.88), ramp), width // 2, int(size * 0.88) + 6)
    return art


def pine(rng: Random, height: int, ramp: Ramp = GREEN[1:5]) -> Canvas:
    """Tiers of drooping boughs, drawn from the bottom up."""
    art = canvas(int(height * 0.66) + 6, height + 2)
    xs, ys = grid(art)
    xs -= art.shape[1] // 2 + 0.5
    art[(abs(xs) < height / 45 + 1) & (ys > height / 2) & (ys < height + 1)] = EARTH[height < 60]
    tiers, tooth = 3 + height // 22, 4 + height // 18
    for tier in range(tiers, 0, -1):
        hem, half = 2 + height * 0.86 * tier / tiers, height * 0.33 * (tier + 0.5) / (tiers + 0.5)
        drop = ((ys - hem) / min(hem - 1, height * 1.9 / tiers) + 1).clip(0.01)
        teeth = abs((xs / drop + rng.random() * tooth) % tooth - tooth / 2)
        bough = (abs(xs) + 0.1 < half * drop**1.15) & (
            ys < hem - (xs / half) ** 2 * tooth / 2 - teeth * min(1.2, height / 55) + 1
        )
        darken(art, moved(bough, 0, tooth // 2))
        fill(art, bough, toned(drop * 0.75 - xs / half * 0.45 - teeth / tooth * 0.35, ramp))
    return outlined(art, DARKER[ramp[0]])


def boulder(rng: Random, size: int, ramp: Ramp = STONE) -> Canvas:
    art = canvas(size + 3, int(size * 0.72) + 3)
    corners = (
        (0, 0.62),
        (0.03, 0.3),
        (0.27, 0.03),
        (0.66, 0),
        (0.93, 0.25),
        (1, 0.62),
        (0.6, 0.7),
        (0.2, 0.7),
    )
    p = [(1 + u * size, 1 + (v + rng.uniform(0, 0.1) * (v < 0.5)) * size) for u, v in corners]
    ridge = (size * rng.uniform(0.55, 0.7), size * 0.42)
    art[polygon(art, *p)] = ramp[2]
    art[polygon(art, p[0], p[1], ridge, p[6], p[7])] = ramp[3]
    art[polygon(art, p[1], p[2], p[3], (p[4][0] - 1, p[4][1]), ridge, (size * 0.25, size * 0.42))] = ramp[4]
    darken(art, ~moved(art > 0, 0, -1 - size // 12))
    return outlined(art, ramp[0])


def flower(kind: int, big: bool = False) -> Canvas:
    petal, heart = ((WHITE, FIRE[5]), (FIRE[5], FIRE[3]), (ROSE[5], WHITE), (BLUE[5], WHITE))[kind % 4]
    rows = ".p.p. ppppp .php. ppppp .sgs. ..g.. l.g.l .lgl. ..g.." if big else ".p. php .p. .g."
    return spelled(rows, p=petal, h=heart, s=DARKER[petal], g=GREEN[2], l=GREEN[4])


def shadow(art: Canvas, x: int, y: int, radius: float) -> None:
    """Shade the ground under something that stands at (x, y)."""
    top = max(0, int(y - radius))
    rows, middle = art[top : int(y + radius) + 1], art.shape[1] // 2
    pool = oval(rows, middle, y - 2 - top, radius, max(2, min(radius * 0.42, 7)))
    darken(rows, moved(pool, round(x + radius * 0.15) - middle, 0))


def plant(art: Canvas, sprite: Canvas, x: int, y: int, spread: float = 0.4) -> None:
    """Stand a sprite on its shadow, whose radius is `spread` times its width."""
    shadow(art, x, y, sprite.shape[1] * spread)
    stamp(art, sprite, x, y)


def lawn(level: Field, rng: Random, ramp: Ramp = GREEN[3:6]) -> Canvas:
    """Patches of grass, lighter where `level` (0 to 1) is higher, with tufts."""
    art = dabbed(toned(level, ramp), rng, BLADES, 4)
    for x, y in scatter(art, rng, 15, 11):
        tuft = rng.choice(("x.x .x.", "x...x .x.x.", "..x.. x.x.x .x.x.", "x.. x.x"))
        stamp(art, spelled(tuft, x=DARKER[art[y, x]]), x, y)
    return art


def trail(art: Canvas, rng: Random, where: Mask) -> None:
    """Wear the grass down to earth, with a ragged verge and pebbles."""
    where = dabbed(where.astype(np.uint8) + 1, rng, BLADES, 4) == 2
    soil = toned(noise(art, rng, 18, 5) + noise(art, rng, 5, 2) * 0.4, EARTH[4:6], (-0.3,))
    for x, y in scatter(art, rng, 13, 9):
        stamp(
            soil, spelled(rng.choice(("ll. ddd", "dd", "l d", "d")), l=EARTH[6], d=DARKER[soil[y, x]]), x, y
        )
    soil[~moved(where, 0, 1)] = EARTH[3]
    darken(art, moved(where, 0, -1))
    fill(art, where, soil)


def bloom(art: Canvas, rng: Random, where: Mask, spacing: float = 9) -> None:
    """Drifts of flowers, each mostly of one colour."""
    drift, kind = noise(art, rng, 26, 18), noise(art, rng, 60)
    for x, y in scatter(art, rng, spacing):
        if where[y, x] and drift[y, x] > rng.uniform(0.3, 0.8):
            stamp(art, flower(int(kind[y, x] * 3 + 4)), x, y)
