"""The bridges, farms and ruin of the overworld, in the map's art pixels."""

from random import Random

import numpy as np

from . import buildings, nature
from .paint import (
    Canvas,
    canvas,
    darken,
    fill,
    grid,
    moved,
    noise,
    outlined,
    spelled,
    stamp,
    toned,
)
from .palette import BLUE, EARTH, FIRE, GREEN, HAZE, INK, STONE, TEAL

TREASURE = (694, 450)
PASTURE = ((350, 140), (368, 166), (342, 186), (364, 222), (446, 372), (472, 392), (440, 410))
SHEEP = """
    ....ww.www...
    .wwwwwwwwwww.
    kkkwwwwwwwwww
    kwkklwwwwwwwl
    kkkklwwlwwlll
    .kk.llllllll.
    .....lllll...
    ....k.k..k.k.
"""
BOAT = """
    ..........mrrr......
    ..........mrr.......
    .........wm.........
    ........wwml........
    .......wwwmwl.......
    ......wwwlmwwl......
    .....rrrrrmwwl......
    ....rrrrrrmwwwl.....
    ...wwwwwwlmwwwl.....
    ..wwwwwwllmwwwwl....
    .wwwwlllllmwllllll..
    ..........m.........
    hhhhhhhhhhhhhhhhhhhh
    .mhhhhhhhhhhhhhhhmm.
    ..mmmmmmmmmmmmmmmm..
"""
Prop = tuple[Canvas, int, int]
"""A sprite and where it stands."""


def bridge(rng: Random, length: int, width: int) -> Canvas:
    art = canvas(length, width)
    for x in range(0, length, 4):
        art[1:-1, x : x + 4] = [EARTH[2], *[rng.choice(EARTH[3:5])] * 3]
    art[[2, -4]], art[[3, -3]], art[[4, -2]] = EARTH[5], EARTH[3], EARTH[1]
    for x in range(2, length, 13):
        for y in (6, width):
            stamp(art, spelled("dddd dlld dlhd dhhd dhhd dddd", l=EARTH[6], **buildings.PAINTS), x, y)
    return outlined(np.pad(art, 1), EARTH[0])


def ruin(art: Canvas, rng: Random) -> list[Prop]:
    """Pave the old court and mark the treasure. Returns what still stands round it."""
    xs, ys = grid(art)
    x, y = TREASURE
    reach = np.hypot(xs - x, (ys - y) * 1.3)
    paved = buildings.by_block(reach + noise(art, rng, 2) * 24, 9, 6) < 66
    darken(art, moved(paved, 0, 1))
    fill(art, paved, buildings.courses(art, rng, STONE[2:5], 9, 6))
    art[moved(reach < 27, 0, 2)] = STONE[1]
    fill(
        art,
        reach < 27,
        toned(reach, (STONE[4], STONE[2], STONE[3], STONE[4], STONE[5]), (15, 16.5, 23, 25.5)),
    )
    for angle in np.arange(10) * np.pi / 5:
        gem = spelled(".l. lwd .d.", l=TEAL[4], w=TEAL[3], d=TEAL[1])
        stamp(art, gem, x + np.cos(angle) * 20 - 0.5, y + np.sin(angle) * 15 + 1.5)
    cross = (abs(abs(xs - x) - abs(ys - y) * 1.2) < 2.6) & (reach < 11)
    art[moved(cross, 0, 1)], art[cross] = FIRE[0], FIRE[2]
    wall = canvas(84, 50)
    wx, wy = grid(wall)
    standing = (
        (wy > 2 + (abs(wx // 7 - 5.5) // 1.5) * 5 + noise(wall[:1], rng, 5) * 2)
        & (abs(wx - 42) < 41)
        & (wy < 49)
    )
    fill(wall, standing, buildings.courses(wall, rng, STONE[2:5], 7, 5))
    arch = np.hypot(wx - 42, (28 - wy).clip(0))
    fill(
        wall,
        standing & (arch < 16),
        toned(arch, (INK, STONE[0], STONE[1], STONE[5], STONE[4], STONE[1]), (7, 10, 11, 13, 15)),
    )
    ivy = noise(wall, rng, 5, 11) + abs(wx - 42) / 70
    fill(wall, standing & (ivy > 0.6) & (arch > 13), toned(noise(wall, rng, 2), GREEN[2:5], (-0.3, 0.3)))
    pillars = (
        (-58, -24, 34),
        (58, -24, 34),
        (-44, 48, 16),
        (2, 56, 13),
        (46, 46, 32),
        (66, 12, 20),
        (-105, -22, 18),
        (-150, -22, 32),
        (-125, 40, 14),
    )
    props = [(buildings.column(rng, tall, tall > 30), x + dx, y + dy) for dx, dy, tall in pillars]
    return [(outlined(wall, STONE[0]), x, y - 36), *props]


def farm(art: Canvas, rng: Random) -> list[Prop]:
    """Plough the field. Returns the buildings of the whole map."""
    art[127:169, 122:196] = np.array([EARTH[i] for i in (1, 3, 2, 2, 2, 2, 2) * 6])[:, None]
    for row, x in np.ndindex(6, 9):
        crop = (".l.l. llgll .ggg.", "..g.. .oyo. ooooo .rrr.")[row // 2 % 2]
        stamp(
            art,
            spelled(crop, l=GREEN[5], g=GREEN[3], o=FIRE[3], y=FIRE[4], r=FIRE[2]),
            127 + x * 8,
            133 + row * 7,
        )
    return [
        (buildings.cottage(rng, 52, 1, FIRE[:4]), 100, 74),
        (buildings.fence(9), 159, 127),
        (buildings.fence(9), 159, 178),
        (nature.tree(rng, 34, nature.BLOSSOM), 158, 76),
        (nature.tree(rng, 30, nature.BLOSSOM), 222, 310),
        (buildings.windmill(rng), 505, 176),
        (buildings.cottage(rng, 35, 1, BLUE[1:5]), 455, 172),
        (buildings.cottage(rng, 52, 1, EARTH[2:6]), 82, 300),
        (buildings.tent(TEAL[:4], INK), 300, 450),
        (_sprite(BOAT), 700, 276),
        *((_sprite(SHEEP)[:, :: rng.choice((1, -1))], x, y) for x, y in PASTURE),
    ]


def _sprite(rows: str) -> Canvas:
    return outlined(np.pad(spelled(rows, l=HAZE[3], k=STONE[1], **buildings.PAINTS), 1), STONE[0])
