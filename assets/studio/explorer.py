"""An overworld: a road from a farm, over two bridges, to the ruin where the treasure lies."""

from random import Random

import numpy as np

from . import buildings, hero, nature
from .files import chunky
from .paint import (
    Canvas,
    Field,
    Mask,
    canvas,
    darken,
    distance,
    facets,
    fill,
    grid,
    grown,
    moved,
    noise,
    outlined,
    oval,
    scatter,
    spelled,
    stamp,
    toned,
)
from .palette import BLUE, CLOUD_SHADOW, EARTH, FIRE, GREEN, INK, STONE, TEAL, WHITE

ROAD = ((100, 100), (400, 100), (400, 450), (675, 450))
LANES = (((100, 70), (100, 100), (92, 150), (60, 215), (75, 300)), ((400, 185), (470, 190), (560, 178)), ((400, 450), (340, 470), (290, 462)))
RIVER = ((262, -9), (262, 50), (270, 100), (258, 160), (282, 215), (262, 280), (330, 305), (400, 300), (470, 304), (540, 340), (640, 310), (790, 270))
TREASURE = (694, 450)
Prop = tuple[Canvas, int, int]


def waters(art: Canvas, rng: Random) -> Field:
    """Paint the river and its lakes, and return how far each pixel is from them."""
    xs, ys = grid(art)
    shore = distance(art, *RIVER) - 15
    for x, y, across, down in ((235, 305, 85, 58), (780, 265, 110, 70), (120, 600, 210, 95), (262, 62, 30, 16)):
        shore = -np.logaddexp(-shore / 6, (1 - np.hypot((xs - x) / across, (ys - y) / down)) * down / 6) * 6
    shore += (noise(art, rng, 30) * 5 + noise(art, rng, 9) * 1.5) * (distance(art, *ROAD) / 50).clip(0.3, 1)
    shore = np.maximum(shore, 18 - np.hypot(xs - 222, (ys - 308) * 1.5) + noise(art, rng, 9) * 2)
    nature.trail(art, rng, shore < 1 + noise(art, rng, 60) * 11)
    wet = shore < 0
    water = toned(shore + noise(art, rng, 14, 3) * 2, BLUE[2:6], (-30, -10, -3))
    for x, y in scatter(art, rng, 17, 10):
        ripple = spelled(rng.choice(("xxxx", ".xx... x..xxx", "xx.xxxxx")), x=int(water[y, x]) + 1)
        stamp(water, ripple, x, y)
    fill(art, wet, water)
    art[wet & grown(~wet | moved(~wet, 0, 3))] = BLUE[6]
    art[wet & moved(~wet, 0, 3) & (ys > 3)] = EARTH[2]
    art[wet & moved(~wet, 0, 1) & (ys > 3)] = EARTH[1]
    for x, y in scatter(art, rng, 11):
        if -13 < shore[y, x] < -7 and x < 330 and 240 < y < 380:
            stamp(art, spelled(".ll.l. lllllg .lggg. ..dd..", l=GREEN[5], g=GREEN[3], d=BLUE[2]), x, y)
    return shore


def cliffs(art: Canvas, rng: Random, wet: Mask) -> Mask:
    """Raise a plateau along the north, which the river falls from, and return its face."""
    xs, ys = grid(art)
    brink = np.interp(xs, (130, 200, 330, 440, 500, 600, 775), (-30, 28, 30, 42, 98, 112, 150))
    below = ys - brink - noise(art[:1], rng, 14) * 3
    face = (below > 0) & (below < 24 + noise(art[:1], rng, 6) * 2)
    darken(art, moved(face, 2, 5))
    fill(art, face, facets(art, rng, 9, 15, EARTH[:6], 0.72 - below / 62))
    art[grown(face) & ~face & (below > 5)] = EARTH[0]
    lip = below - noise(art, rng, 2, 99) * 1.5
    darken(art, face & (lip < 5))
    fill(art, (below > -2) & (lip < 2), toned(below, (GREEN[5], GREEN[2]), (0,)))
    fall = (below > -3) & (below < 27) & wet[16]
    fill(art, fall, toned(noise(art, rng, 1, 9) + abs(below - 10) / 22, (*BLUE[4:], WHITE), (0, 0.5, 0.9)))
    for x in np.flatnonzero(wet[16])[::3]:
        art[oval(art, x, 56 + rng.uniform(-1, 3), 4, rng.uniform(2, 4))] = rng.choice((WHITE, WHITE, BLUE[6]))
    return face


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
    decay = noise(art, rng, 5)[ys.astype(int) // 6, (xs.astype(int) + ys.astype(int) // 6 % 2 * 4) // 9]
    paved = reach + decay * 22 < 66
    darken(art, moved(paved, 0, 1))
    fill(art, paved, buildings.courses(art, rng, STONE[2:5], 9, 6))
    art[moved(reach < 27, 0, 2)] = STONE[1]
    fill(art, reach < 27, toned(reach, (STONE[4], STONE[2], STONE[3], STONE[4], STONE[5]), (15, 16.5, 23, 25.5)))
    for angle in np.arange(12) * np.pi / 6:
        rune = spelled(rng.choice(("xx. .x. .xx", "x.x xxx ..x", "xxx x.. x.x")), x=TEAL[4])
        stamp(art, rune, x + np.cos(angle) * 20 - 0.5, y + np.sin(angle) * 15 + 1.5)
    cross = (abs(abs(xs - x) - abs(ys - y) * 1.2) < 2.6) & (reach < 11)
    art[moved(cross, 0, 1)], art[cross] = FIRE[0], FIRE[2]
    wall = canvas(84, 50)
    wx, wy = grid(wall)
    standing = (wy > 2 + (abs(wx // 7 - 5.5) // 1.5) * 5 + noise(wall[:1], rng, 5) * 2) & (abs(wx - 42) < 41) & (wy < 49)
    fill(wall, standing, buildings.courses(wall, rng, STONE[2:5], 7, 5))
    arch = np.hypot(wx - 42, (28 - wy).clip(0))
    fill(wall, standing & (arch < 16), toned(arch, (INK, STONE[0], STONE[1], STONE[5], STONE[4], STONE[1]), (7, 10, 11, 13, 15)))
    ivy = noise(wall, rng, 5, 11) + abs(wx - 42) / 70
    fill(wall, standing & (ivy > 0.6) & (arch > 13), toned(noise(wall, rng, 2), GREEN[2:5], (-0.3, 0.3)))
    pillars = ((-58, -24, 34), (58, -24, 34), (-44, 48, 16), (2, 56, 13), (46, 46, 32), (66, 12, 20), (-105, -22, 18), (-150, -22, 32), (-125, 40, 14))
    props = [(buildings.column(rng, tall, tall > 30), x + dx, y + dy) for dx, dy, tall in pillars]
    return [(outlined(wall, STONE[0]), x, y - 36), *props]


def farm(art: Canvas, rng: Random) -> list[Prop]:
    """Plough the field. Returns the buildings of the whole map."""
    art[127:169, 122:196] = np.array([EARTH[i] for i in (1, 3, 2, 2, 2, 2, 2) * 6])[:, None]
    for row, x in np.ndindex(6, 9):
        crop = (".l.l. llgll .ggg.", "..g.. .oyo. ooooo .rrr.")[row // 2 % 2]
        stamp(art, spelled(crop, l=GREEN[5], g=GREEN[3], o=FIRE[3], y=FIRE[4], r=FIRE[2]), 127 + x * 8, 133 + row * 7)
    return [
        (buildings.cottage(rng, 52, 1, FIRE[:4]), 100, 74),
        (buildings.fence(9), 159, 127),
        (buildings.fence(9), 159, 178),
        (nature.tree(rng, 34, nature.BLOSSOM), 158, 76),
        (nature.tree(rng, 30, nature.BLOSSOM), 222, 310),
        (buildings.windmill(rng), 505, 176),
        (buildings.cottage(rng, 35, 1, BLUE[1:5]), 455, 172),
        (buildings.cottage(rng, 52, 1, EARTH[2:6]), 75, 300),
        (buildings.tent(TEAL[:4], INK), 300, 450),
    ]


def overworld(rng: Random) -> Canvas:
    art = canvas(775, 570)
    xs, ys = grid(art)
    road = np.min([distance(art, *ROAD), *(distance(art, *lane) + 4 for lane in LANES)], axis=0)
    wild = (road / 70).clip(0, 1) + noise(art, rng, 70) * 0.5
    art = nature.lawn(0.8 - wild * 0.36 + noise(art, rng, 24, 15) * 0.13, rng, GREEN[2:6])
    nature.bloom(art, rng, road > 14, 8)
    nature.trail(art, rng, road + noise(art, rng, 16) * 2.5 < 11)
    shore = waters(art, rng)
    face = cliffs(art, rng, shore < 0)
    for deck, x, y in ((bridge(rng, 56, 32), 269, 115), (bridge(rng, 56, 32).T, 400, 330)):
        darken(art, (shore < 0) & (abs(xs - x - 3) < deck.shape[1] / 2) & (ys > y - len(deck)) & (ys < y + 4))
        stamp(art, deck, x, y)
    props = farm(art, rng) + ruin(art, rng)
    taken = (road < 13) | (shore < 3) | face | oval(art, *TREASURE, 76, 62) | oval(art, 159, 150, 50, 34)
    for sprite, x, y in props:
        taken |= (abs(xs - x) < sprite.shape[1] / 2) & (ys > y - len(sprite) / 2) & (ys < y + 4)
    oaks = [nature.tree(rng, size) for size in (28, 30, 32, 34, 36, 38)]
    pines = [nature.pine(rng, size) for size in (34, 38, 42, 48)]
    maples = [nature.tree(rng, size, nature.AUTUMN) for size in (28, 32, 36)]
    shrubs = [nature.foliage(rng, size, size * 2 // 3, GREEN[2:6]) for size in (13, 15, 18)]
    shrubs += [nature.boulder(rng, size) for size in (7, 12)]
    species = noise(art, rng, 110) + (ys - xs * 0.1 - 200) / 420
    for x, y in scatter(art, rng, 20, 16):
        wooded = wild[y, x] > rng.uniform(0.45, 0.85)
        kinds = (pines, oaks, maples)[np.digitize(species[y, x] + rng.uniform(-0.2, 0.2), (-0.25, 0.85))]
        sprite = rng.choice(kinds if wooded else shrubs)
        half = sprite.shape[1] // 2
        under = taken[max(0, y - len(sprite) * 3 // 4) : y + 1, max(0, x - half + 5) : x + half - 5]
        if (wooded or rng.random() < 0.3) and not under.any():
            props.append((sprite, x, y))
    art = np.pad(art, ((0, 0), (40, 40)))  # So that trees are cut off at the sides, and do not wrap.
    for sprite, x, y in props:
        if len(sprite) * 3 > sprite.shape[1]:
            nature.shadow(art, x + 40, y, min(sprite.shape[1] * 0.42, 30))
    for sprite, x, y in sorted(props, key=lambda prop: prop[2]):
        stamp(art, sprite, x + 40, y)
    return art[:, 40:-40]


def cloud_shadows(rng: Random) -> Canvas:
    art = canvas(320, 240)
    for x, y, size in ((60, 90, 1.1), (225, 150, 1.25), (105, 235, 0.7), (250, 40, 0.5)):
        puffs = canvas(200, 120)
        for i in range(22):
            at, r = np.exp(2.4j * i) * (i / 22) ** 0.5 * size, rng.uniform(8, 16) * size
            puffs[oval(puffs, 100 + at.real * 44 + at.imag * 10, 60 + at.imag * 19, r * 1.3, r * 0.85)] = CLOUD_SHADOW
        stamp(art, puffs, x, y + 30, wrap_y=True)
    return art


def pictures() -> dict[str, Canvas]:
    return {
        "map.png": chunky(overworld(Random(10))),
        "hero.png": chunky(hero.sheet()),
        "clouds.png": chunky(cloud_shadows(Random(11))),
    }
