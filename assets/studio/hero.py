"""The explorer, in 32×32 cells with the feet at (16, 29)."""

import numpy as np

from .clay import DOWN, LEFT, RIGHT, UP, Clay, looped
from .paint import Canvas, canvas, grid, outlined, oval, spelled, stamp
from .palette import BLUE, EARTH, FIRE, INK, SHADOW, SKIN, STONE, WHITE

HAT = """
    .....oooo.....
    ....oyyooR....
    ...oyyooooR...
    ...ooooooRR...
    ...kkkwwkkk...
    yyoooooooooooR
    .RRRRRRRRRRRR.
"""
HEADS = {
    DOWN: HAT + "..hhttthtthh.. ..hsksssskth.. ..ssksssskst.. ...ssssssst... ....sstttt....",
    UP: HAT.replace("w", "k") + "..hhhhhhhhhh.. ..hHHhHHhHhh.. ..sHHHHHHhht.. ...hHhHhhhh... ....htttth....",
    RIGHT: HAT.replace("kkkwwkkk", "kkkkkkww")
    + "..hhhhhttth... ..hHHhssskss.. ..hHtsssskss.. ...hhtsssss... .....tttss....",
}
HEADS[LEFT] = " ".join(row[::-1] for row in HEADS[RIGHT].split())
TORSOS = {
    DOWN: "bpbwwbpn bpbbbbpn bpbbbnpn nbbbnnnn hhhyyhhh .qqqqqq.",
    UP: "nqqqqqpn nqqqqppn nHHyyHHn nppppHHn hppppHHh .hhhhhh.",
}
COLORS = {
    "b": BLUE[3],
    "n": BLUE[2],
    "p": EARTH[3],
    "q": EARTH[4],
    "y": FIRE[4],
    "o": FIRE[3],
    "R": FIRE[2],
    "k": INK,
    "w": FIRE[6],
    "s": SKIN[1],
    "t": SKIN[0],
    "h": EARTH[1],
    "H": EARTH[2],
}
STEPS: list[tuple[float, ...]] = [
    (0, 0),
    (-2, 0),
    (-3.5, 0.5),
    (-2.5, 1.5),
    (0, 0.4),
    (2.5, 1.8),
    (3.5, 0.5),
    (2, 0),
]
"""A foot's place (forward, up). The cycle starts with the feet together, so that cell 0 can stand."""
SLAM = (
    (20, 0, 0),
    (65, 0, 0),
    (120, -1, 0),
    (150, -2, -1),
    (158, -2, -1),
    (95, -1, 0),
    (30, 1, 1),
    (-8, 1, -2),
)
"""The pickaxe's angle, and how far the body leans and rises."""


def _figure(
    facing: int, feet: list[tuple[float, ...]], hands: list[tuple[float, ...]], lean: int, rise: int
) -> Canvas:
    end_on = facing in (UP, DOWN)
    clay = Clay((32, 32), (16, 28), facing, 14 * end_on)
    clay.limb(BLUE[2:5], (0, 7 + rise, 0, 3), (lean, 9 + rise, 0, 3.2))
    if not end_on:
        clay.limb(EARTH[2:5], (lean - 4, 7.5 + rise, 0, 2.4), (lean - 4, 9 + rise, 0, 2.4))
    for side, (x, y), hand in zip((1, -1), feet, hands, strict=True):
        z, shade = side * 2.5, not end_on and clay.project(0, 0, side)[2] < 0
        clay.limb(EARTH[4 - shade * 2 :][:3], (0, 5 + rise, z, 1.6), (x * 0.8, y + 2.5, z, 1.4))
        clay.limb(EARTH[1 - shade :][:3], (x, y + 1.3, z, 1.6), (x + 1.2, y + 1.2, z, 1.5), blend=True)
        clay.limb(BLUE[3:6], (lean, 9.3 + rise, z * 1.6, 1.5), (*hand, z * 2, 1.1))
        clay.limb((*SKIN, SKIN[1]), (*hand, z * 2, 1.5), blend=True)
    art = clay.picture()
    if end_on:
        stamp(art, spelled(TORSOS[facing], **COLORS), 16, 24 - rise)
    stamp(art, outlined(np.pad(spelled(HEADS[facing], **COLORS), 1)), 16 + lean, 18 - rise)
    return art


def _grounded(*layers: Canvas) -> Canvas:
    cell = canvas(32, 32)
    cell[oval(cell, 16, 29, 7, 2.5)] = SHADOW
    for layer in layers:
        stamp(cell, layer, 16, 32)
    return cell


def _walking(facing: int, frame: int) -> Canvas:
    feet = [looped(STEPS, frame, side) for side in (1, -1)]
    hands: list[tuple[float, ...]] = [(-x, 5.5 + abs(x) / 3) for x, _ in feet]
    return _grounded(_figure(facing, feet, hands, 0, -(frame % 4 == 2)))


def _slamming(frame: int) -> Canvas:
    degrees, lean, rise = SLAM[frame]
    way, shoulder = np.exp(1j * np.radians(degrees)), lean + (9 + rise) * 1j
    pick, streak = canvas(32, 32), canvas(32, 32)
    xs, ys = grid(pick)
    at = (xs - 16 + (28 - ys) * 1j - shoulder) / way
    length = 10.5 + 4.5 * np.sin(np.radians(max(0, degrees))) ** 2
    pick[(abs(at.imag) < 0.8) & (at.real > 2) & (at.real < length + 2)] = EARTH[3]
    edge = at.real - length + at.imag**2 / 14
    blade = abs(edge) < 1.6 - at.imag**2 / 27
    pick[blade] = np.where(edge > 0, STONE[5], STONE[3])[blade]
    if frame in (5, 6, 7):
        swept = np.angle(at)
        streak[(swept > 0) & (abs(abs(at) - length) < 2.6 - swept * 2.4)] = WHITE
    grip = shoulder + way * 4.5
    hands: list[tuple[float, ...]] = [(grip.real, grip.imag)] * 2
    body = _figure(RIGHT, [(-2.5, max(0, rise)), (2.5, max(0, rise))], hands, lean, rise)
    cell = _grounded(streak, *(body, outlined(pick))[:: 1 if degrees < 60 else -1])
    if frame == 7:
        stamp(cell, spelled("y.......y .w.....w. ..w...w.. yw.www.wy ..ywwwy..", y=FIRE[5], w=WHITE), 26, 31)
    return cell


def sheet() -> Canvas:
    rows = [[_walking(facing, frame) for frame in range(8)] for facing in (DOWN, LEFT, RIGHT, UP)]
    return np.block([*rows, [_slamming(frame) for frame in range(8)]])
