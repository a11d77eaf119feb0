"""Space, a fighter, its targets and their explosions."""

from random import Random

import numpy as np

from .files import chunky, paired
from .paint import (
    Canvas,
    canvas,
    darken,
    distance,
    fill,
    grid,
    noise,
    outlined,
    scatter,
    spelled,
    stamp,
    toned,
)
from .palette import BLUE, EARTH, FIRE, HAZE, INK, ROSE, STONE, TEAL, WHITE
from .roids import tumbling

LEFT_HALF = """
    ................w
    ...............lw
    ...............rr
    ..............drr
    ..............lww
    ..............lww
    .............slww
    .............slnn
    .............lncw
    ......s......lncc
    ......l.....slnbc
    ......l....sslnbb
    .....sls..dkslnbb
    .....sls.drkslwnn
    .....kskdrrkslwww
    .....slwrrrkslwwr
    ....lslwwrokslwwr
    y..lwwwwwrokslwwr
    r.lwwwwwwrokslwwr
    rlwwwwwwwrrkslwwr
    rdwwwwllldksslwll
    rdwwlllssksllkslw
    rdlllss..kslwkslw
    rdss.....kslwksll
    d.......drslwk.sl
    .......drrkssk.kk
    .......dr.kkkk...
    ..........bwwb...
    ..........bwwb...
    ..........bccb...
    ...........cc....
    ...........bb....
    ...........b.....
"""
BULLET = ".ww. ywwy ywwy ywwy oyyo oyyo .yy. .oo. .oo. .rr. .r.. ..r."
CHIPS = """
    ..ll...........l........
    .llmm..lll....lm....lm..
    lmmmd..lmmmd.lmmd..lmmd.
    .mdd....mmdd.lmdd...dd..
    ..d......dd..md.........
    ........................
"""
STARS = {19: "d", 38: "l", 70: ".d. dwd .d.", 140: "...d... ...l... ..dwd.. dlwwwld ..dwd.. ...l... ...d..."}
"""Each kind of star, by its spacing."""
COOLING = (-0.02, 0.14, 0.2, 0.29, 0.4, 0.53, 0.67, 0.82, 0.98)


def space(rng: Random) -> Canvas:
    art = canvas(400, 300)
    xs, ys = grid(art)
    gas = sum(noise(art, rng, size) * size / 190 for size in (70, 34, 15, 7))
    band = np.cos(2 * np.pi * (xs / 520 + ys / 300) + gas * 2)
    veins = abs(noise(art, rng, 60) + noise(art, rng, 22) * 0.5 + noise(art, rng, 8) * 0.2)
    glow = band * 0.45 + gas * 0.7 + (0.35 - veins).clip(0) * (band + 1) * 0.45
    art = toned(glow, (INK, BLUE[0], *ROSE[:3]), (-0.25, 0.12, 0.48, 0.8))
    for spacing, rows in STARS.items():
        for x, y in scatter(art, rng, spacing):
            dim, light = rng.choice((HAZE[::2], BLUE[2::3], ROSE[3::2]))
            stamp(art, spelled(rows, d=dim, l=light, w=WHITE), x, y, wrap_y=True)
    stamp(art, ringed_planet(rng), 310, 130)
    stamp(art, tumbling(22, 1, (BLUE[0], BLUE[1], *HAZE), 5, seed=8)[0], 62, 240)
    return art


def ringed_planet(rng: Random) -> Canvas:
    art = canvas(130, 80)
    xs, ys = grid(art)
    at = (xs - 65 + 1j * (ys - 40)) * np.exp(0.35j) / 30
    depth = np.sqrt((1 - abs(at) ** 2).clip(0))
    belts = np.sin((at.imag - depth * 0.25) * 13 + noise(art, rng, 12, 5)) * 0.08
    light = 0.22 + depth * 0.35 - at.real * 0.3 - at.imag * 0.3 + belts
    fill(art, depth > 0, toned(light, (BLUE[0], BLUE[1], *TEAL[:4])))
    orbit = np.hypot(at.real, at.imag * 4)
    rings = toned(orbit, (0, HAZE[0], HAZE[1], 0, ROSE[3], HAZE[0], 0), (1.35, 1.5, 1.72, 1.8, 1.95, 2.08))
    darken(rings, (at.real > 0.5) & (at.real < 1.25) & (at.imag < 0))
    fill(art, (rings > 0) & ((depth == 0) | (at.imag > 0)), rings)
    return art


def plane() -> Canvas:
    hull = {"w": WHITE, "l": HAZE[3], "s": HAZE[1], "k": STONE[1], "d": FIRE[1], "r": FIRE[2], "o": FIRE[3]}
    half = spelled(LEFT_HALF, **hull, y=FIRE[5], n=BLUE[1], b=BLUE[4], c=BLUE[6])
    art = np.pad(np.hstack([half, half[:, -2::-1]]), 1)
    xs, ys = grid(art)
    darken(art, (xs > 18) & (ys < 28) & np.isin(art, (WHITE, HAZE[3], FIRE[3])))
    return outlined(art)


def explosion(size: int, age: float, puffs: int) -> Canvas:
    """A fireball at `age` 0 to 1: it flashes, swells, cools to smoke and breaks up."""
    rng, art = Random(size), canvas(size, size)
    xs, ys = grid(art)
    half, swell = size / 2, 1 - (1 - age) ** 2.5 * 0.78
    at = (xs - half + 1j * (ys - half)) / half
    if 0.1 < age < 0.5:
        art[abs(abs(at) - 0.5 - age) < (0.55 - age) * 0.06 + 0.004] = FIRE[5]
    for i in range(12):
        way, reach = np.exp(1j * (i + rng.random() * 0.7) * np.pi / 6), rng.uniform(0.7, 1)
        ray = at / way / reach / min(0.97, 0.62 + age * 1.4)
        if age < 0.3:
            spike = (ray.real > 0) & (abs(ray.imag) < (1 - ray.real) * 0.17)
            fill(art, spike, toned(-abs(ray), FIRE[4:], (-0.75, -0.55)))
        elif age < 0.9:
            ends = [
                way * reach * half * (0.98 * swell - back) + half * (1 + 1j) for back in (0, (1 - age) * 0.2)
            ]
            art[distance(art, *((end.real, end.imag) for end in ends)) < 0.9] = FIRE[5 if age < 0.6 else 3]
    lumps = noise(art, rng, size / 16) * 0.09
    for i in range(puffs, -1, -1):
        out = (i / puffs) ** 0.5
        centre = np.exp(2.4j * i) * out * rng.uniform(0.52, 0.72) * swell
        radius = (0.36 - 0.13 * out) * rng.uniform(0.75, 1.2) * swell * (1 - max(0, age - 0.6))
        local = (at - centre) / radius
        heat = 1.55 - age * 1.25 - out * 0.3 - abs(local + 0.25 + 0.35j) * 0.36 + lumps * 1.2
        eaten = abs(local + centre * 1.5) < (age - 0.45 - out * 0.27) * 4.2
        fill(
            art,
            (abs(local) + lumps < 1) & ~eaten,
            toned(heat, (STONE[1], STONE[2], FIRE[0], *FIRE[1:], WHITE), COOLING),
        )
    return art


def pictures() -> dict[str, Canvas]:
    return {
        "space.png": chunky(space(Random(9))),
        "plane.bmp": paired(chunky(plane())),
        "stone.bmp": paired(chunky(tumbling(50, 1, EARTH[:6], 9, seed=12)[0])),
        "bullet.png": chunky(spelled(BULLET, w=WHITE, y=FIRE[5], o=FIRE[4], r=FIRE[2])),
        "debris.png": chunky(spelled(CHIPS, l=EARTH[5], m=EARTH[3], d=EARTH[2])),
        "boom.png": chunky(np.hstack([explosion(64, i / 7.8, 11) for i in range(8)])),
    } | {
        f"blast_{i}.bmp": paired(chunky(explosion(158, age, 22)))
        for i, age in enumerate((0.14, 0.38, 0.6, 0.82), 1)
    }
