"""A meadow seen from above, and a dinosaur walking four ways."""

from random import Random

import numpy as np

from . import nature
from .clay import DOWN, LEFT, RIGHT, UP, Clay
from .dino import dino
from .files import chunky
from .paint import Canvas, canvas, grid, noise, outlined, oval, scatter, spelled, stamp
from .palette import EARTH, FIRE, GREEN, SHADOW, TEAL

SKELETON = """
    ..............b..b..............
    ...........b..b..b..b....bbbbb..
    bb......b..b..b..b..b...bbbbbbbb
    .sbb.bbbbbbbbbbbbbbbbbbbbbddbbdb
    ...s.sssbssbssbssbssbsssbbddbbbb
    ........s..b..b..b..b...sbbbbbbs
    ...........b..b..b..s....sb.b.b.
    ............s..s..s.......sssss.
"""
NEST = """
    .....bb.......
    ....bbbb..bb..
    ..bbsbtb.bbbb.
    .bbbbsbssbtbb.
    dbtbbsssdbbbsd
    hsbbssdddsssdh
    hhsssdhdhdhhdh
    .dhhdhhhdhhdh.
    ...dhdhhhdd...
"""
FERN = """
    ......l......
    ..l...lg..l..
    ..ll.lgg.lg..
    ...lg.g.lgg..
    ll..gg.lgg.ll
    .lll.g.g.llg.
    ..ggg.g.ggg..
    ....ggggg....
"""


def meadow(rng: Random) -> Canvas:
    """Nothing in it stands higher than an ankle, so the dinosaurs can walk anywhere."""
    art = canvas(320, 240)
    xs, ys = grid(art)
    rim = (abs(xs / 160 - 1) ** 3 + abs(ys / 120 - 1) ** 3) ** 1.3
    art = nature.lawn(
        0.72 - rim * 0.42 + noise(art, rng, 42, 26) * 0.17 + noise(art, rng, 13, 9) * 0.06, rng, GREEN[2:6]
    )
    patches = ((84, 70, 44, 21), (228, 166, 50, 24), (256, 52, 20, 10), (70, 186, 15, 8))
    reach = np.min([np.hypot((xs - x) / a, (ys - y) / b) for x, y, a, b in patches], axis=0)
    reach += noise(art, rng, 15, 10) * 0.2
    nature.trail(art, rng, reach < 1)
    nature.bloom(art, rng, reach > 1.3, 6)
    colors = {"b": EARTH[6], "s": EARTH[4], "d": EARTH[1], "h": EARTH[3], "t": TEAL[3]}
    stamp(art, outlined(np.pad(spelled(SKELETON, **colors), 1), EARTH[2]), 232, 172)
    nature.plant(art, outlined(np.pad(spelled(NEST, **colors), 1), EARTH[1]), 78, 74, 0.6)
    for step in range(6):
        stamp(art, spelled("d.. .dd ddd .dd d..", d=EARTH[3]), 94 + step * 4, 68 + step % 2 * 7)
    fern = outlined(np.pad(spelled(FERN, l=GREEN[5], g=GREEN[3]), 1), GREEN[1])
    toadstool = outlined(
        np.pad(spelled(".rrr. rbrrr rrrbd ..b.. ..s..", r=FIRE[3], d=FIRE[2], b=EARTH[6], s=EARTH[4]), 1),
        GREEN[1],
    )
    for x, y in scatter(art, rng, 17):
        if reach[y, x] > 1.3 and rng.random() < rim[y, x] * 0.75 + 0.03 and 7 < x < 313:
            stone = nature.boulder(rng, rng.randint(5, 10))
            nature.plant(art, rng.choice((fern, fern, fern, toadstool, stone)), x, y, 0.45)
    return art


def walk(
    facing: int, size: tuple[int, int], feet: tuple[int, int], pitch: int, shadow: tuple[float, float]
) -> Canvas:
    cells = []
    for frame in range(8):
        cell = canvas(*size)
        cell[oval(cell, *feet, *shadow)] = SHADOW
        stamp(
            cell, dino(Clay(size, feet, facing, pitch), frame, facing, FIRE[2:5], TEAL[2:5]), feet[0], size[1]
        )
        cells.append(cell)
    return chunky(np.hstack(cells))


def pictures() -> dict[str, Canvas]:
    return {
        "meadow.png": chunky(meadow(Random(4))),
        "dino_left.png": walk(LEFT, (48, 36), (24, 32), 8, (13, 4)),
        "dino_right.png": walk(RIGHT, (48, 36), (24, 32), 8, (13, 4)),
        "dino_up.png": walk(UP, (28, 44), (14, 38), 22, (11, 5)),
        "dino_down.png": walk(DOWN, (28, 44), (14, 38), 16, (11, 5)),
    }
