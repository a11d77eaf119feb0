"""A meadow at dawn, under floating islands."""

from random import Random

import numpy as np

from . import buildings, horizon, nature
from .files import chunky, keyed, paired
from .fox import fox
from .paint import (
    Canvas,
    canvas,
    dabbed,
    darken,
    facets,
    fill,
    grid,
    moved,
    noise,
    outlined,
    oval,
    scatter,
    spelled,
    stamp,
    toned,
)
from .palette import BLUE, EARTH, GREEN, HAZE, ROSE, TEAL, WHITE


def dawn(rng: Random) -> Canvas:
    art = horizon.sky(400, 185, rng, (*HAZE[:3], HAZE[3], ROSE[6], EARTH[6]), (16, 46, 76, 102, 136))
    for x, y, width, height in ((50, 44, 80, 16), (190, 26, 56, 10), (300, 58, 100, 22)):
        stamp(art, horizon.cloud(rng, width, height, (HAZE[2], HAZE[3], ROSE[6])), x, y)
    for x, width, height in ((30, 170, 56), (255, 200, 72), (140, 110, 30)):
        stamp(art, horizon.cloud(rng, width, height, (ROSE[4], ROSE[5], WHITE)), x, 160)
    art[horizon.skyline(art, rng, 152, (40, 9), (11, 2))] = HAZE[2]
    art[horizon.skyline(art, rng, 164, (57, 7), (13, 1.5))] = HAZE[1]
    horizon.woods(art, rng, 175, 14, HAZE[0])
    horizon.woods(art, rng, 183, 16, TEAL[1])
    return art


def meadow(rng: Random) -> Canvas:
    """The top row is all the colour of the sky's last, so that the two can slide past each other."""
    art = canvas(400, 115, TEAL[1])
    ys = grid(art)[1]
    level = 1.05 - ys / 125 + noise(art, rng, 50, 7) * 0.17
    fill(art, horizon.skyline(art, rng, 12, (50, 2), (2, 1.5)), nature.lawn(level, rng, GREEN[2:6]))
    for x, _ in scatter(art[:1], rng, 15):
        size = rng.randint(16, 30)
        bush = nature.foliage(rng, size, size // 3 + 4, GREEN[2:6])
        nature.plant(art, bush, x, len(bush) + rng.randint(0, 3))
    away = abs(ys - 53 + noise(art[:1], rng, 70) * 2) + noise(art, rng, 16, 8) * 2
    nature.trail(art, rng, away < 9)
    nature.bloom(art, rng, (away > 14) & (ys > 26), 6)
    for x, y, size in ((60, 37, 13), (71, 39, 7), (255, 35, 10), (170, 88, 22), (187, 91, 10), (345, 80, 14)):
        nature.plant(art, nature.boulder(rng, size), x, y, 0.55)
    for x, _ in scatter(art[:1], rng, 17):
        stamp(art, nature.flower(x // 50, big=True), x, rng.randint(90, 108))
    for color, tall in ((GREEN[1], 17), (GREEN[0], 9)):
        for x, _ in scatter(art[:1], rng, 3):
            stamp(art, _blade(rng.randint(tall // 2, tall), rng.uniform(-4, 4), color), x, 115)
    return art


def _blade(height: int, lean: float, color: int) -> Canvas:
    xs, ys = grid(canvas(13, height))
    return (abs(xs - 6.5 - lean * (1 - ys / height) ** 2) < 0.4 + 1.6 * ys / height) * np.uint8(color)


def island(rng: Random, width: int, waterfall: bool = False) -> Canvas:
    """Its turf is about row 8."""
    art = canvas(width + 10, int(width * 0.62) + 16)
    xs, ys = grid(art)
    across = (xs - 5) / width * 2 - 1
    spikes = noise(art[:1], rng, 5) * 0.14 + noise(art[:1], rng, 13) * 0.14
    rock = (ys > 9) & (ys < 11 + width * 0.56 * (1 - abs(across)).clip(0) ** 0.75 * (0.9 + spikes))
    light = 0.76 - across * 0.22 - ys / len(art) * 0.5
    fill(art, rock & (abs(across) < 0.97), facets(art, rng, 8, 11, (ROSE[0], *EARTH[:6]), light))
    top = oval(art, width / 2 + 5, 8, width / 2 + 1, 2.5 + width / 35)
    turf = top | moved(top, 0, 2) & (noise(art, rng, 2, 99) > -0.4) | moved(top, 0, 4) & (spikes > 0.05)
    darken(art, moved(turf, 0, 3))
    art[turf] = GREEN[2]
    fill(art, top, dabbed(toned(0.6 - across * 0.4 + noise(art, rng, 9, 3) * 0.3, GREEN[3:6]), rng, "xxx", 2))
    for x, _ in scatter(art[:1, 12:-12], rng, 14):
        vine = spelled("g. gl g. lg .g " * rng.randint(1, 2 + width // 45), g=GREEN[2], l=GREEN[4])
        stamp(art, vine, x + 12, 11 + len(vine))
    art = np.pad(outlined(art, ROSE[0]), ((0, 40 * waterfall), (0, 0)))
    if waterfall:
        xs, ys = grid(art)
        streaks = noise(art, rng, 1, 12)
        stream = (abs(xs - width * 0.68 - (12 - ys).clip(0) * 1.5) < 5) & (ys > 6)
        stream &= streaks > (ys - len(art)) / 22 + 1
        fill(
            art, stream, toned(streaks + (abs(ys - 14) < 2) + ys / 150, (*BLUE[4:], WHITE), (-0.2, 0.4, 0.9))
        )
    return art


def islands(rng: Random) -> Canvas:
    art = canvas(400, 300)
    for x, y, width in ((78, 72, 116), (222, 46, 54), (318, 92, 78), (178, 108, 24), (385, 40, 22)):
        rock = island(rng, width, waterfall=width > 100)
        stamp(art, rock, x, y - 8 + len(rock))
    for sprite, x, y in (
        (nature.pine(rng, 32), 36, 73),
        (nature.tree(rng, 48, nature.BLOSSOM), 66, 74),
        (nature.foliage(rng, 16, 9), 122, 77),
        (nature.boulder(rng, 9), 87, 75),
        (nature.pine(rng, 24), 232, 47),
        (nature.pine(rng, 34), 216, 49),
        (nature.tree(rng, 30, nature.AUTUMN), 336, 94),
        (buildings.column(rng, 28, whole=True), 294, 95),
        (buildings.column(rng, 15, whole=False), 310, 97),
        (nature.foliage(rng, 12, 8), 385, 42),
        (nature.boulder(rng, 7), 180, 109),
    ):
        nature.plant(art, sprite, x, y, 0.3)
    return art


def pictures() -> dict[str, Canvas]:
    walker = np.hstack([chunky(fox(frame), (121, 129)) for frame in range(8)])
    return {
        "backdrop.bmp": chunky(np.vstack([dawn(Random(1)), meadow(Random(2))])),
        "islands.bmp": paired(chunky(islands(Random(3)))),
        "walker.bmp": keyed(walker),
        "walker_pair.bmp": paired(walker),
    }
