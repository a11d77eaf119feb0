"""A small dinosaur that can be seen from any side."""

import numpy as np

from .clay import DOWN, RIGHT, UP, Clay, bent, looped
from .paint import Canvas, Point, spelled
from .palette import DARKER, EARTH, INK, WHITE, Ramp

BELLY = EARTH[4:7]
# A foot's place (forward, up) in each frame.
WALK: list[tuple[float, ...]] = [(5, 0), (2.5, 0), (0, 0), (-2.5, 0), (-5, 0.5), (-4, 2.5), (0, 3.5), (4, 2)]
RUN: list[tuple[float, ...]] = [(7, 0), (1, 0), (-6, 1), (-11, 5), (-10, 6), (-4, 5), (4, 6), (10, 5)]
FRONT = """
    ...ww....ww...
    ..wwkk..kkww..
    ..wwkk..kkww..
    ..owkkllkkwo..
    .olllllllllor.
    olllldlldlooor
    oollllllooooor
    rdoooooooooodr
    .rddddddddddr.
    ..dbwbbbbwbd..
    ...ddbbbbdd...
"""
PROFILE = """
    .ww..........
    wwkk.........
    wwkk.........
    .wkk.......d.
    .............
    ...d.........
    ....ddddddddd
    ......w..w...
"""
RISE = {False: (0, -1, 0, 1), True: (1, 0, 2, 4)}
"""The hip's rise through one step, by whether it is running."""


def dino(clay: Clay, frame: int, facing: int, hide: Ramp, spikes: Ramp, *, running: bool = False) -> Canvas:
    hip = 12 + running * 3 + RISE[running][frame % 4] / clay.scale
    beat, end_on = frame * np.pi / 4, facing in (UP, DOWN)
    head = hip + (11 if running or end_on else 8.6)
    # Seen end on, the tail hangs lower and swings wider, to show past the body.
    sway, lift = np.sin(beat) * (10.5 if end_on else 2), np.sin(2 * beat - 2) * 1.3 + running * 4
    lift -= {DOWN: 12, UP: 2}.get(facing, 0)
    tail = [
        (-5, hip, 0, 5),
        (-11, hip - 0.5 + lift / 4, sway / 4, 3.4),
        (-16, hip + 0.5 + lift * 0.6, sway * 0.6, 2.1),
        (-20, hip + 3 + lift, sway, 0.9),
    ]
    clay.limb(hide, (6, head - 3, 0, 3.6), (1, hip + 1.3, 0, 6.2), *tail[:2])
    clay.limb(BELLY, (7.4, hip + 6, 0, 2.6), (3, hip - 0.1, 0, 5), blend=True)
    clay.limb(hide, *tail[1:], blend=not end_on)
    for x, y, size in ((4.0, head + 4, 2.2), (0.5, head + 0.5, 2.2), (-3.0, hip + 5.5, 2.5)):
        clay.limb(spikes, (x, y, 0, size), (x - 3, y + 3.3, 0, 0.6))
    for x, y, z, r in ((-7.5, hip, 0, 4), *tail[1:3]):
        clay.limb(spikes, (x - 1, y + r - 0.5, z, 1 + r / 4), (x - 2, y + r * 1.3 + 2, z, 0.6))
    clay.limb(hide, (7, head, -0.6, 6), (7, head, 0.6, 6))
    clay.limb(hide, (10, head - 1, 0, 4.6), (14.5, head - 1.4, 0, 4.1), blend=True)
    clay.limb(hide, (13.5, head - 1.4, -2, 4), (13.5, head - 1.4, 2, 4), blend=True)
    clay.limb(BELLY, (8.5, head - 3.4, 0, 3.8), (14.5, head - 4 - running * 2, 0, 2.8), blend=True)
    for side in (1, -1):
        far = not end_on and clay.project(0, 0, side)[2] < 0
        forward, up = looped(RUN if running else WALK, frame, side)
        ankle = (forward * (0.7 if end_on else 1) - 1.5, up + 2)
        _limbs(clay, tuple(DARKER[list(hide)]) if far else hide, hip, ankle, side, 5.2 + running * 1.6)
    colors = {"k": INK, "w": WHITE, "d": DARKER[hide[0]]}
    if facing == DOWN:
        clay.decal(spelled(FRONT, **colors, r=hide[0], o=hide[1], l=hide[2], b=BELLY[1]), 12, head + 1, 0)
    elif facing != UP:
        clay.decal(spelled(PROFILE, **colors)[:, :: 1 if facing == RIGHT else -1], 12.5, head - 0.5, 0)
    return clay.picture()


def _limbs(clay: Clay, hide: Ramp, hip: float, ankle: Point, side: int, bone: float) -> None:
    """One leg, and the arm that swings against it."""
    (x, y), z = ankle, side * 4.8
    toe = y - ((y - 2) * 0.4 if x < -1.5 else 0.2)
    knee = bent((-2, hip - 1), ankle, bone)
    clay.limb(hide, (-2, hip - 1, z, 3.8), (*knee, z, 2.5), (x, y, z, 1.9), (x + 3, toe, z, 1.7))
    clay.limb(hide, (x + 2.5, toe, z - 1, 1.6), (x + 2.5, toe, z + 1, 1.6), blend=True)
    clay.limb(BELLY, (x + 4.4, toe - 0.3, z, 1.2), blend=True)
    paw = (9.3 - x / 5, hip + 2, z * 1.3, 1.2)
    clay.limb(hide, (4, hip + 3.5, z, 1.6), (paw[0] - 2.5, hip + 1.5, z * 1.4, 1.3), paw)
