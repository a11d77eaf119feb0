"""A village under snowy mountains, in four layers, and a dinosaur running past."""

from random import Random

import numpy as np

from . import buildings, horizon, nature
from .clay import LEFT, Clay
from .dino import dino
from .files import chunky, paired
from .paint import Canvas, canvas, fill, grid, noise, oval, scatter, stamp
from .palette import BLUE, EARTH, FIRE, GREEN, HAZE, ROSE, TEAL, WHITE


def heavens(rng: Random) -> Canvas:
    art = horizon.sky(320, 150, rng, BLUE[3:], (14, 48, 88))
    for x, y, width, height in ((50, 40, 84, 24), (160, 24, 44, 10), (250, 52, 100, 32), (140, 66, 50, 9)):
        stamp(art, horizon.cloud(rng, width, height, (HAZE[2], HAZE[3], WHITE)), x, y)
    return art


def ground(rng: Random) -> Canvas:
    """The top row is all the colour of the mountains' last, so that the two can slide past each other."""
    art = canvas(320, 90, TEAL[1])
    ys = grid(art)[1]
    grass = nature.lawn(0.9 - ys / 130 + noise(art, rng, 40, 6) * 0.2, rng, GREEN[2:6])
    fill(art, horizon.skyline(art, rng, 9, (40, 2)), grass)
    for x, _ in scatter(art[:1], rng, 13):
        bush = nature.foliage(rng, rng.randint(14, 24), rng.randint(8, 12), GREEN[2:6])
        stamp(art, bush, x, len(bush))
    away = abs(ys - 68) + noise(art, rng, 20, 9) * 1.5
    nature.trail(art, rng, away < 13)
    nature.bloom(art, rng, (away > 17) & (ys > 34), 5)
    for x, panels in ((50, 9), (215, 12)):
        stamp(art, buildings.fence(panels), x, 52)
    for x, y, size in ((118, 52, 10), (128, 53, 6), (296, 50, 8)):
        nature.plant(art, nature.boulder(rng, size), x, y, 0.55)
    return art


def mountains(rng: Random) -> Canvas:
    art = canvas(320, 150)
    for x, height in ((5, 72), (140, 76), (262, 84), (70, 112), (205, 100)):
        stamp(art, horizon.mountain(rng, height, HAZE[:3], (HAZE[3], WHITE)), x, 150)
    horizon.woods(art, rng, 134, 13, BLUE[2])
    horizon.woods(art, rng, 146, 17, TEAL[1])
    return art


def village(rng: Random) -> Canvas:
    art = canvas(320, 100)
    for sprite, x, y in (
        (nature.pine(rng, 44), 8, 90),
        (nature.tree(rng, 36), 94, 90),
        (nature.pine(rng, 36), 190, 89),
        (buildings.cottage(rng, 52, 1, FIRE[:4]), 46, 96),
        (buildings.windmill(rng), 150, 94),
        (buildings.cottage(rng, 35, 2, BLUE[1:5]), 218, 95),
        (buildings.cottage(rng, 35, 1, EARTH[2:6]), 257, 98),
        (nature.tree(rng, 28, nature.BLOSSOM), 296, 97),
        (nature.foliage(rng, 16, 10), 74, 98),
        (nature.foliage(rng, 14, 9), 168, 97),
        (nature.foliage(rng, 13, 8, nature.AUTUMN), 198, 97),
    ):
        pool = canvas(sprite.shape[1], 7)
        stamp(
            art,
            oval(pool, pool.shape[1] / 2, 3.5, min(pool.shape[1] * 0.48, 30), 3) * np.uint8(GREEN[2]),
            x + 2,
            y + 2,
        )
        stamp(art, sprite, x, y)
    return art


def pictures() -> dict[str, Canvas]:
    run = [
        dino(Clay((47, 49), (23, 48), LEFT, scale=1.05), i, LEFT, ROSE[2:5], FIRE[3:6], running=True)
        for i in range(8)
    ]
    return {
        "country.bmp": chunky(np.vstack([heavens(Random(5)), ground(Random(6))])),
        "mountains.bmp": paired(chunky(mountains(Random(7)))),
        "houses.bmp": paired(chunky(village(Random(8)))),
        "runner.bmp": paired(np.hstack([chunky(cell, (95, 99)) for cell in run])),
    }
