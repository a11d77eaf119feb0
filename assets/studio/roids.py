"""Cratered rocks, modelled in 3D."""

from random import Random

import numpy as np

from .files import keyed
from .paint import Canvas, Field, canvas, outlined, toned
from .palette import STONE, Ramp

LIGHT = np.array([-0.6, -0.62, 0.5])


def _direction(rng: Random) -> Field:
    vector = np.array([rng.gauss(0, 1) for _ in range(3)])
    return np.array(vector / np.linalg.norm(vector))


def tumbling(size: int, frames: int, ramp: Ramp, craters: int, seed: int) -> list[Canvas]:
    """Half a turn of a rock whose two sides match, which loops with half the step of a whole turn."""
    rng = Random(seed)
    lat, lon = np.meshgrid(np.linspace(0.01, 3.13, 220), np.linspace(0, 2 * np.pi, 440))
    ball = np.stack([np.sin(lat) * np.cos(lon), np.cos(lat), np.sin(lat) * np.sin(lon)], -1)
    radius, pits = 1 / np.linalg.norm(ball * [0.92, 1.1, 1.34], axis=-1), np.zeros(lat.shape)

    def nearness(centre: Field) -> Field:
        return np.array(np.maximum(ball @ centre, ball @ (centre * [-1, 1, -1])))

    for _ in range(16):  # Chip flat faces off it.
        radius = np.minimum(radius, rng.uniform(0.76, 0.9) / nearness(_direction(rng)).clip(0.01))
    taken = np.zeros(lat.shape, bool)
    while craters:
        width = rng.uniform(0.1, 0.2) + craters * 0.02
        reach = np.arccos(nearness(_direction(rng)).clip(-1, 1)) / width
        if not taken[reach < 1].any():
            taken, craters = taken | (reach < 1.25), craters - 1
            pits += (1 - reach**3).clip(0) * width
            radius += np.exp(-(((reach - 1.05) * 3.5) ** 2)) * width * 0.13
    points = ball * (radius - pits * 0.36)[..., None]
    normals = np.cross(np.gradient(points, axis=0), np.gradient(points, axis=1))
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    points *= (size / 2 - 1.5) / np.linalg.norm(points, axis=-1).max()
    result = []
    for angle in np.arange(frames) * np.pi / frames:
        turn = (_turn(0.8, 0, 1) @ _turn(0.3, 1, 2) @ _turn(angle, 0, 2)).T
        x, y, z = (points @ turn + size / 2).reshape(-1, 3).T
        light = (normals @ turn @ LIGHT - (pits > 0.02) * 0.2).ravel()
        pixel, front = y.astype(int) * size + x.astype(int), np.zeros(size * size)
        np.maximum.at(front, pixel, z)
        seen = z > front[pixel] - 3
        count = np.bincount(pixel[seen], minlength=size * size)
        level = np.bincount(pixel[seen], light[seen], size * size) / count.clip(1)
        art = canvas(size, size)
        art.ravel()[count > 0] = toned(level[count > 0], ramp, (-0.2, 0.15, 0.45, 0.72, 0.92))
        result.append(outlined(art))
    return result


def _turn(angle: float, a: int, b: int) -> Field:
    """The rotation that takes axis `a` towards axis `b`."""
    matrix = np.eye(3)
    matrix[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return matrix


def pictures() -> dict[str, Canvas]:
    return {"asteroid.bmp": keyed(np.hstack(tumbling(64, 14, STONE, 10, seed=3)))}
