"""A small dinosaur that can be seen from any side."""

import numpy as np

from .clay import DOWN, UP, Clay, bent, looped
from .paint import Canvas, spelled
from .palette import DARKER, EARTH, INK, WHITE, Ramp

BELLY = EARTH[4:7]
# A foot's place (forward, up) in each frame, and the body's rise in each half of the cycle.
WALK: list[tuple[float, ...]] = [(5, 0), (2.5, 0), (0, 0), (-2.5, 0), (-5, 0.5), (-4, 2.5), (0, 3.5), (4, 2)]
RUN: list[tuple[float, ...]] = [(6, 0), (1, 0), (-5, 1), (-9, 5), (-8, 7), (-3, 6), (3, 6), (8, 4.5)]
RISE = {False: (0, -1, 0, 1), True: (1, 0, 2, 4)}


def dino(clay: Clay, frame: int, facing: int, hide: Ramp, spikes: Ramp, *, running: bool = False) -> Canvas:
    beat, end_on = frame * np.pi / 4, facing in (UP, DOWN)
    y = 11 + RISE[running][frame % 4] / clay.scale
    head, sway = y + 10 + running * 3, np.sin(beat) * (6 if end_on else 2)
    wag = np.sin(2 * beat - 2) * 1.3 + running * 4
    tail = [(-5, y, 0, 5), (-11, y - 0.5 + wag / 5, sway / 5, 3.4), (-16, y + 0.5 + wag / 2, sway / 2, 2.1)]
    clay.limb(hide, (6, head - 3, 0, 4), (1, y + 1, 0, 6.6), *tail, (-20, y + 3 + wag, sway, 0.8))
    clay.limb(BELLY, (7.4, y + 6, 0, 2.6), (3.2, y - 0.6, 0, 5.2), blend=True)
    for x, up, z, size in ((4, head + 4, 0, 2.2), (0.5, head + 0.5, 0, 2.2), (-3, y + 5.5, 0, 2.5)):
        clay.limb(spikes, (x, up, z, size), (x - 3, up + 3.3, z, 0.6))
    for x, up, z, r in ((-7.5, y, 0, 4), *tail[1:]):
        clay.limb(spikes, (x - 1, up + r - 0.5, z, 1 + r / 4), (x - 2, up + r * 1.3 + 2, z, 0.6))
    clay.limb(hide, (7, head, 0, 6))
    clay.limb(hide, (10, head - 1, 0, 4.6), (14.5, head - 1.4, 0, 4.1), blend=True)
    clay.limb(BELLY, (8.5, head - 3.4, 0, 3.8), (14.5, head - 4 - running * 2, 0, 2.8), blend=True)
    for side in (1, -1):
        far = not end_on and clay.project(0, 0, side)[2] < 0
        skin = tuple(DARKER[list(hide)]) if far else hide
        x, lift = looped(RUN if running else WALK, frame, side)
        ankle, z = (x * (0.7 if end_on else 1) - 1.5, lift + 2), side * 4.8
        toe = (ankle[0] + 3, ankle[1] - (lift * 0.4 if x < 0 else 0.2), z)
        knee = bent((-2, y - 1), ankle, 5)
        clay.limb(skin, (-2, y - 1, z, 3.8), (*knee, z, 2.5), (*ankle, z, 1.9), (*toe, 1.7))
        clay.limb(BELLY, (toe[0] + 1.4, toe[1] - 0.3, z, 1.2), blend=True)
        reach = np.cos(beat) * side * -1.2
        clay.limb(skin, (4, y + 3.5, z, 1.6), (7 + reach, y + 1.5, z * 1.4, 1.3), (9.5 + reach, y + 2, z * 1.3, 1.2))
    colors = {"k": INK, "w": WHITE, "d": DARKER[hide[0]]}
    if facing == DOWN:
        for side in (1, -1):
            clay.decal(spelled("ww. wkk wkk .kk", **colors)[:, ::side], 10, head + 2, side * 3.5)
        clay.decal(spelled(".d..d. ...... d....d .dddd.", **colors), 17, head - 1, 0)
    elif facing != UP:
        ahead = 1 if clay.project(1, 0, 0)[0] > clay.feet[0] else -1
        clay.decal(spelled(".ww. wwkk wwkk .wkk", **colors)[:, ::ahead], 8.5, head + 1.5, 0)
        clay.decal(spelled("........d. .......... .......... d......... .ddddddddd ...w..w...", **colors)[:, ::ahead], 13, head - 2, 0)
    return clay.picture()
