"""An overworld: a road from a farm, over two bridges, to the ruin where the treasure lies."""

from random import Random

import numpy as np

from . import hero, nature
from .files import chunky
from .landmarks import TREASURE, Prop, bridge, farm, ruin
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
    oval,
    scatter,
    spelled,
    stamp,
    toned,
)
from .palette import BLUE, CLOUD_SHADOW, EARTH, GREEN, WHITE

ROAD = ((100, 100), (400, 100), (400, 450), (675, 450))
LANES = (
    ((100, 70), (100, 100), (92, 150), (66, 196), (40, 240), (36, 300), (50, 310), (85, 308)),
    ((400, 185), (470, 190), (505, 184)),
    ((400, 450), (340, 470), (290, 462)),
)
RIVER = (
    (262, -9),
    (262, 50),
    (270, 100),
    (258, 160),
    (282, 215),
    (262, 280),
    (330, 305),
    (400, 300),
    (470, 304),
    (540, 340),
    (640, 310),
    (790, 270),
)


def waters(art: Canvas, rng: Random) -> Field:
    """Paint the river and its lakes, and return how far each pixel is from them."""
    xs, ys = grid(art)
    shore = distance(art, *RIVER) - 15
    for x, y, across, down in (
        (235, 305, 85, 58),
        (780, 265, 110, 70),
        (120, 600, 210, 95),
        (262, 62, 30, 16),
    ):
        shore = -np.logaddexp(-shore / 6, (1 - np.hypot((xs - x) / across, (ys - y) / down)) * down / 6) * 6
    shore += (noise(art, rng, 34) * 7 + noise(art, rng, 9) * 1.5) * (distance(art, *ROAD) / 50).clip(0.3, 1)
    shore = np.maximum(shore, 18 - np.hypot(xs - 222, (ys - 308) * 1.5) + noise(art, rng, 9) * 2)
    nature.trail(art, rng, (shore < 1 + noise(art, rng, 60) * 11) & (ys > 50))
    wet = shore < 0
    water = toned(shore + noise(art, rng, 14, 3) * 2, BLUE[2:6], (-30, -10, -3))
    for x, y in scatter(art, rng, 17, 10):
        ripple = spelled(rng.choice(("xxxx", ".xx... x..xxx", "xx.xxxxx")), x=int(water[y, x]) + 1)
        stamp(water, ripple, x, y)
    fill(art, wet, water)
    art[wet & grown(~wet | moved(~wet, 0, 3)) & (shore > -6)] = BLUE[6]
    art[wet & moved(~wet, 0, 3) & (ys > 3)] = EARTH[2]
    art[wet & moved(~wet, 0, 1) & (ys > 3)] = EARTH[1]
    for x, y in scatter(art, rng, 11):
        if -13 < shore[y, x] < -7 and x < 330 and 240 < y < 380:
            stamp(art, spelled(".ll.l. lllllg .lggg. ..dd..", l=GREEN[5], g=GREEN[3], d=BLUE[2]), x, y)
    return np.array(shore)


def cliffs(art: Canvas, rng: Random, wet: Mask) -> Mask:
    """Raise a plateau along the north, which the river falls from, and return its face."""
    xs, ys = grid(art)
    brink = np.interp(xs, (130, 200, 330, 440, 500, 600, 775), (-30, 28, 30, 42, 98, 112, 150))
    below = ys - brink - noise(art[:1], rng, 14) * 3
    face = (below > 0) & (below < 24 + noise(art[:1], rng, 6) * 2)
    darken(art, moved(face, 0, 5))
    fill(art, face, facets(art, rng, 9, 15, EARTH[:6], 0.72 - below / 62))
    art[moved(face, 0, 1) & ~face & (below > 5)] = EARTH[0]
    lip = below - noise(art, rng, 2, 99) * 1.5
    darken(art, face & (lip < 5))
    fill(art, (below > -2) & (lip < 2), toned(below, (GREEN[5], GREEN[2]), (0,)))
    fall = (below > -3) & (below < 27) & wet[16]
    fill(art, fall, toned(noise(art, rng, 1, 9) + abs(below - 10) / 22, (*BLUE[4:], WHITE), (0, 0.5, 0.9)))
    for x in np.flatnonzero(wet[16])[::3]:
        art[oval(art, x, 56 + rng.uniform(-1, 3), 4, rng.uniform(2, 4))] = rng.choice((WHITE, WHITE, BLUE[6]))
    return face


def forest(art: Canvas, rng: Random, wild: Field, taken: Mask) -> list[Prop]:
    """Trees where the land is `wild`, and shrubs elsewhere, all clear of what is `taken`."""
    xs, ys = grid(art)
    props = []
    oaks = [nature.tree(rng, size) for size in (30, 34, 38, 42)] + [nature.tree(rng, 38, GREEN[:5])]
    pines = [nature.pine(rng, size) for size in (34, 38, 42, 48)]
    maples = [nature.tree(rng, size, ramp) for size in (32, 38) for ramp in (nature.AUTUMN, nature.GOLDEN)]
    shrubs = [nature.foliage(rng, size, size * 2 // 3, GREEN[2:6]) for size in (13, 15, 18)]
    shrubs += [nature.boulder(rng, size) for size in (7, 12)]
    species = noise(art, rng, 70) * 0.6 + (ys - xs * 0.1 - 150) / 320
    for x, y in scatter(art, rng, 23, 18):
        wooded = wild[y, x] > rng.uniform(0.45, 0.85)
        kinds = (pines, oaks, maples)[np.digitize(species[y, x] + rng.uniform(-0.2, 0.2), (-0.25, 0.95))]
        sprite = rng.choice(kinds if wooded else shrubs)
        half = sprite.shape[1] // 2
        under = taken[max(0, y - len(sprite) * 3 // 4) : y + 1, max(0, x - half * 3 // 4) : x + half * 3 // 4]
        if (wooded or rng.random() < 0.3) and not under.any():
            props.append((sprite, x, y))
    return props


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
    props += forest(art, rng, wild, taken)
    art = np.pad(art, ((0, 0), (40, 40)))  # So that trees are cut off at the sides, and do not wrap.
    for sprite, x, y in props:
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
            puffs[oval(puffs, 100 + at.real * 44 + at.imag * 10, 60 + at.imag * 19, r * 1.3, r * 0.85)] = (
                CLOUD_SHADOW
            )
        stamp(art, puffs, x, y + 30, wrap_y=True)
    return art


def pictures() -> dict[str, Canvas]:
    return {
        "map.png": chunky(overworld(Random(10))),
        "hero.png": chunky(hero.sheet()),
        "clouds.png": chunky(cloud_shadows(Random(11))),
    }
