"""A camp fire by a lake at night. Everything that moves repeats after seven frames."""

from random import Random

import numpy as np

from . import buildings, horizon, nature
from .clay import Clay
from .files import chunky
from .fox import resting_fox
from .paint import (
    Canvas,
    canvas,
    dabbed,
    darken,
    fill,
    grid,
    noise,
    outlined,
    oval,
    scatter,
    spelled,
    stamp,
    toned,
)
from .palette import BLUE, EARTH, FIRE, GREEN, HAZE, INK, ROSE, STONE, TEAL, WHITE

FRAMES = 7
X, Y = 156, 190
"""The foot of the fire."""
SHORE = 118


def night(rng: Random, phase: float) -> Canvas:
    """The sky and the mountains, and their rippling reflection."""
    art = horizon.sky(300, 225, rng, (*BLUE[:3], HAZE[0]), (24, 58, 92))
    xs, ys = grid(art)
    for x, y in scatter(art, rng, 14):
        twinkle = np.sin(phase + rng.random() * 7) > 0.3
        star = rng.choice(("d", "d", "d", "l", "l", ".d. dwd .d." if twinkle else "... .w. ..."))
        stamp(art, spelled(star, d=HAZE[0], l=HAZE[2], w=WHITE), x, y)
    for radius, color in ((22, BLUE[2]), (17, HAZE[0]), (14, EARTH[6])):
        art[oval(art, 204, 38, radius, radius)] = color
    art[oval(art, 204, 38, 14, 14) & ~oval(art, 201, 36, 14, 14)] = EARTH[5]
    for x, y, r in ((199, 33, 3.2), (208, 42, 2.6), (200, 44, 1.6), (209, 32, 1.6)):
        art[oval(art, x, y, r, r)] = EARTH[5]
    for x, height in ((20, 52), (262, 54), (160, 44), (98, 68)):
        stamp(
            art,
            horizon.mountain(rng, height, (BLUE[0], BLUE[1], HAZE[0]), (HAZE[1], HAZE[3]))[:, ::-1],
            x,
            SHORE,
        )
    horizon.woods(art, rng, SHORE - 3, 12, INK)
    for row in range(SHORE, 170):
        sway = round(np.sin(row * 1.3 - phase) * (0.6 + (row - SHORE) / 22))
        art[row] = np.roll(art[max(0, SHORE - 1 - (row - SHORE) * 3 // 2)], sway)
    art[SHORE:] = toned(
        art[SHORE:].astype(float), (INK, BLUE[0], BLUE[1], BLUE[2]), (BLUE[0], BLUE[2], HAZE[0])
    )
    art[SHORE, noise(art, rng, 12)[0] > -0.3] = BLUE[2]
    glint = noise(art, rng, 7, 1) * np.cos(phase) + noise(art, rng, 7, 1) * np.sin(phase)
    glint -= abs(xs - 204) / (ys - SHORE + 14).clip(1) * 2.4
    fill(art, (ys > SHORE + 2) & (glint > -0.5) & (ys % 2 < 1), toned(glint, (HAZE[1], EARTH[6]), (-0.1,)))
    return art


def clearing(art: Canvas, rng: Random, phase: float) -> None:
    """The near shore in rings of flickering light, and what stands on it."""
    xs, ys = grid(art)
    reach = np.hypot(xs - X, (ys - Y) * 2.9) * (1 + 0.03 * np.sin(phase * 2) + 0.02 * np.sin(phase * 3))
    ramp = (FIRE[4], EARTH[3], EARTH[2], EARTH[1], EARTH[0], GREEN[0], INK)
    ground = toned(reach + noise(art, rng, 11, 3) * 6, ramp, (28, 48, 72, 98, 120, 165))
    ground[~horizon.skyline(art, rng, 156, (70, 4)) & (ys < 146 + (150 - abs(xs - 170)) / 9)] = 0
    ground = dabbed(ground, rng, nature.BLADES, 4)
    for x, y in scatter(art, rng, 11, 7):
        stamp(ground, spelled("x...x .x.x.", x=1) * ground[y, x - (x - X) // 5], x, y)
    fill(art, ground > 0, ground)
    firs = canvas(400, 225)  # Wider than the picture, so that they do not wrap.
    for x, y, height in ((48, 160, 74), (266, 162, 66), (12, 176, 150), (296, 184, 140)):
        fir = nature.pine(rng, height, (INK, GREEN[0], TEAL[0], TEAL[1]))
        stamp(firs, fir[:, ::-1] if x < X else fir, x, y)
    fill(art, firs[:, :300] > 0, firs[:, :300])
    nature.plant(art, buildings.tent((ROSE[0], FIRE[0], FIRE[2], FIRE[4]), INK), 72, 186, 0.5)
    seat = Clay((44, 18), (22, 15), pitch=15)
    seat.limb(EARTH[:3], (-12, 4, 0, 5), (14, 4, 0, 5))
    log = seat.picture()
    darken(log, (noise(log, rng, 8, 1) > 0.4) & (log > 0))
    for r, color in ((5, EARTH[3]), (3.6, EARTH[2]), (2, EARTH[3])):
        log[oval(log, 37, 11, r * 0.75, r)] = color
    nature.plant(art, log, 220, 195, 0.5)
    stamp(art, resting_fox(phase), 210, 197)
    for x, y, size in ((36, 214, 20), (52, 217, 10), (262, 216, 15)):
        nature.plant(art, nature.boulder(rng, size, (INK, INK, BLUE[0], STONE[0], STONE[1])), x, y, 0.55)


def flames(rng: Random, frame: int) -> Canvas:
    """Noise that rises by a seventh of its height each frame eats into a cone of heat."""
    art = canvas(50, 63)
    xs, ys = grid(art)
    lick, bend = (np.roll(noise(art, rng, *size), -9 * frame, 0) for size in ((4.5, 13), (25, 16)))
    up = 1 - ys / 63
    heat = 1 - np.hypot(
        (xs - 25 + bend * up * 7) / (17 - up * 9), (up - 0.1) / np.where(up < 0.1, 0.16, 0.72)
    )
    return toned(
        heat + lick * (0.08 + up * 0.55) - up**8, (0, *FIRE[2:], WHITE), (0, 0.12, 0.27, 0.43, 0.62, 0.82)
    )


def camp_fire(art: Canvas, rng: Random, frame: int) -> None:
    art[oval(art, X, Y, 20, 6)] = FIRE[0]
    ring = sorted((Y + 4 + np.sin(a) * 7, X + np.cos(a) * 22) for a in np.arange(12) * np.pi / 6 + 0.2)
    for y, x in ring[:6]:
        stamp(art, nature.boulder(rng, 8, (*EARTH[:2], EARTH[3], FIRE[4], FIRE[5])), x, y)
    stamp(art, flames(rng, frame), X, Y + 1)
    logs = Clay((50, 20), (25, 17))
    for foot, top in ((-15, -4), (15, 4), (-3, 0)):
        logs.limb(EARTH[:3], (foot, 1.5, 0, 2.6), (top * 1.4, 7, 0, 1.8))
    wood = outlined(logs.art, FIRE[0])
    wood[(logs.art > 0) & (np.roll(noise(wood, rng, 2), frame % 2, 1) > 0.55)] = FIRE[3]
    stamp(art, wood, X, Y + 5)
    for y, x in ring[6:]:
        stamp(art, nature.boulder(rng, 8, (INK, INK, STONE[0], EARTH[1], EARTH[3])), x, y)
    for _ in range(5):  # Each path carries two sparks, a whole loop apart.
        drift, start, climb = rng.uniform(-22, 22), rng.random(), rng.uniform(55, 85)
        for lap in (0, 1):
            age = ((frame / FRAMES + start) % 1 + lap) / 2
            spark = spelled("x x" if age < 0.6 else "x", x=FIRE[6 - int(age * 5)])
            stamp(art, spark, X + drift * age + np.sin(age * 9 + drift) * 4, Y - 26 - climb * age)


def picture(frame: int) -> Canvas:
    rng, phase = Random(12), 2 * np.pi * frame / FRAMES
    art = night(rng, phase)
    clearing(art, rng, phase)
    camp_fire(art, Random(3), frame)
    for x, y in ((30, 196), (58, 128), (108, 142), (250, 138), (268, 200), (280, 160), (20, 140)):
        turn = phase + x
        firefly = spelled(".g. gyg .g." if np.sin(turn) > -0.2 else "... .g. ...", g=GREEN[3], y=GREEN[6])
        stamp(art, firefly, x + np.cos(turn) * 2, y + np.sin(turn) * 1.5)
    return art


def pictures() -> dict[str, Canvas]:
    return {f"flipbook_{frame}.png": chunky(picture(frame)) for frame in range(FRAMES)}
