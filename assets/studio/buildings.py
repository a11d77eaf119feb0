"""Things that people built."""

from random import Random

import numpy as np

from .paint import (
    Canvas,
    Field,
    Mask,
    canvas,
    darken,
    distance,
    fill,
    grid,
    moved,
    noise,
    outlined,
    oval,
    polygon,
    spelled,
    stamp,
    toned,
)
from .palette import BLUE, EARTH, FIRE, GREEN, ROSE, STONE, WHITE, Ramp

WINDOW = ".ddddddd. tdwbdbbdt tdbbdbndt tdddddddt tdbndnndt tdnndnndt .grgpgrg. .hhhhhhh."
DOOR = "..ddddd.. .dmhmhmd. " + "dhmhmhmhd " * 4 + "dhmhmhyhd " + "dhmhmhmhd " * 4 + "sssssssss"
PAINTS = {
    "d": EARTH[1],
    "m": EARTH[2],
    "h": EARTH[3],
    "w": WHITE,
    "b": BLUE[5],
    "n": BLUE[3],
    "t": GREEN[2],
    "g": GREEN[3],
    "r": FIRE[2],
    "p": ROSE[5],
    "y": FIRE[5],
    "s": STONE[3],
}


def by_block(field: Field, length: int, height: int) -> Field:
    """Each pixel takes the value at the corner of its block, in staggered rows."""
    ys, xs = np.indices(field.shape)
    return np.array(field[ys - ys % height, xs - (xs + ys // height % 2 * (length // 2)) % length])


def courses(art: Canvas, rng: Random, ramp: Ramp, length: int, height: int) -> Canvas:
    """Bricks or tiles. The ramp is the joint, the face and the odd lighter face."""
    xs, ys = grid(art)
    result = toned(by_block(noise(art, rng, 1), length, height), ramp[1:], (0.45,))
    result[(ys % height > height - 1) | (by_block(xs, length, height) == xs) & (ys % height > 1)] = ramp[0]
    return result


def _roof(art: Canvas, where: Mask, tiles: Canvas) -> None:
    darken(art, moved(where, 1, 3))
    fill(art, where, tiles)
    darken(art, where & ~moved(where, 0, -1))


def cottage(rng: Random, width: int, storeys: int, tiles: Ramp) -> Canvas:
    """A half-timbered house with a gable over its door."""
    eaves, height = 28, 34 + storeys * 17
    art = canvas(width + 12, height + 1)
    xs, ys = grid(art)
    stones, shingles = courses(art, rng, STONE[2:5], 5, 3), courses(art, rng, tiles[1:], 4, 3)
    art[eaves:height, 6:-6] = EARTH[6]
    art[eaves:height, 6:-6:17] = art[eaves + 16 : height : 17, 6:-6] = art[eaves:height, -7] = EARTH[2]
    art[height - 6 : height, 6:-6] = stones[height - 6 : height, 6:-6]
    _roof(art, polygon(art, (10, 8), (width + 1, 8), (width + 9, eaves), (2, eaves)), shingles)
    art[8, 10 : width + 2] = tiles[3]
    art[3:13, width - 9 : width - 3] = stones[3:13, 1:7]
    art[1:3, width - 10 : width - 2] = STONE[4]
    bays = range(15, width, 17)
    door = bays[(len(bays) - 1) // 2]
    slope = ys - 10 - abs(xs - door - 0.5) * 1.3
    gable = (slope > 0) & (ys < eaves + 2)
    darken(art, moved(gable, 3, 0) & (ys < eaves))
    art[gable] = toned(slope, (tiles[3], tiles[1], tiles[0], EARTH[5], EARTH[6]), (1.3, 3.5, 5, 7.5))[gable]
    art[eaves + 1, door - 11 : door + 12] = EARTH[2]
    stamp(art, spelled(".ddd. dwbnd dbnnd .ddd.", **PAINTS), door, eaves - 2)
    for x in bays:
        for storey in range(storeys):
            if (x, storey) == (door, storeys - 1):
                stamp(art, spelled(DOOR, **PAINTS), x, height)
            else:
                stamp(art, spelled(WINDOW, **PAINTS), x, eaves + 14 + storey * 17)
    return outlined(art, EARTH[0])


def windmill(rng: Random) -> Canvas:
    art = canvas(68, 88)
    xs, ys = grid(art)
    tower = polygon(art, (26, 32), (42, 32), (48, 86), (20, 86))
    fill(art, tower, courses(art, rng, (EARTH[5], EARTH[6], EARTH[6]), 6, 4))
    darken(art, xs > 33 + ys / 11)
    _roof(art, oval(art, 34.5, 36, 12, 16) & (ys < 36), courses(art, rng, FIRE[1:4], 4, 3))
    stamp(art, spelled(DOOR, **PAINTS), 34, 87)
    stamp(art, spelled(WINDOW, **PAINTS), 34, 66)
    sails = canvas(68, 88)
    for quarter in range(4):
        at = (xs - 34.5 + 1j * (ys - 32.5)) * np.exp(1j * np.pi * (quarter / 2 + 0.25))
        cloth = (at.real > 9) & (at.real < 34) & (at.imag > 0) & (at.imag < 8)
        sails[cloth] = WHITE
        sails[cloth & ((at.real % 4.243 < 1) | (abs(at.imag - 4.243) < 0.3))] = EARTH[4]
        sails[(abs(at.imag) < 1) & (abs(at.real) < 35)] = EARTH[2]
    sails[oval(art, 34.5, 32.5, 2.5, 2.5)] = FIRE[4]
    darken(art, moved(sails > 0, 2, 3))
    art = outlined(art, EARTH[0])
    stamp(art, outlined(sails, EARTH[1]), 34, 88)
    return art


def fence(panels: int) -> Canvas:
    rows = (
        "l.......",
        "lh......",
        "lhllllll",
        "lhmmmmmm",
        "lh......",
        "lhllllll",
        "lhmmmmmm",
        "lh......",
        "hm......",
    )
    rails = np.tile(spelled(" ".join(rows), l=EARTH[5], **PAINTS), panels + 1)[:, :-6]
    return outlined(np.pad(rails, 1), EARTH[1])


def tent(cloth: Ramp, inside: int) -> Canvas:
    art = canvas(72, 44)
    art[polygon(art, (48, 4), (20, 7), (4, 37), (30, 42))] = cloth[1]
    for seam in (((29, 6), (13, 39)), ((39, 5), (22, 41))):
        art[(distance(art, *seam) < 0.6) & (art > 0)] = cloth[0]
    art[polygon(art, (48, 4), (41, 24), (29, 42), (68, 39), (56, 22))] = cloth[2]
    art[polygon(art, (48, 12), (45, 28), (36, 41), (62, 39), (53, 27))] = cloth[3]
    art[polygon(art, (48, 14), (47, 29), (42, 41), (57, 40), (51, 28))] = inside
    art[distance(art, (20, 7.5), (48, 4.5)) < 0.6] = cloth[2]
    art[1:5, 48] = art[4:7, 20] = EARTH[3]
    return outlined(art)


def column(rng: Random, height: int, whole: bool) -> Canvas:
    """A fluted pillar with moss on it, which has either a capital or a broken top."""
    art = canvas(15, height + 2)
    ys = grid(art)[1]
    art[2:-2, 3:12] = [STONE[i] for i in (4, 5, 4, 5, 3, 4, 2, 3, 2)]
    darken(art, ys % 9 < 1)
    for top in (height - 4, 1)[: 1 + whole]:
        art[top : top + 5, 1:14] = np.array([STONE[i] for i in (5, 4, 3, 3, 2)])[:, None]
    if not whole:
        snap = ys - 4 - noise(art[:1], rng, 3) * 3
        art[(snap < 2) & (art > 0)] = STONE[5]
        art[snap < 0] = 0
    moss = noise(art, rng, 4, 5) + ys / height * 0.5
    fill(art, (moss > 0.65) & (art > 0), toned(moss, GREEN[2:5], (0.8, 1)))
    return outlined(art, STONE[0])
