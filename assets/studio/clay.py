"""Figures modelled from tapering limbs in 3D, and drawn as cel-shaded pixels from any side."""

from itertools import pairwise

import numpy as np

from .paint import Canvas, Field, Point, canvas, darken, grid, outlined, stamp, toned
from .palette import Ramp

Joint = tuple[float, ...]
"""Forward, up, sideways, radius."""
SUN = np.array([-0.45, -0.7, 0.55])
"""Towards the light, with x right, y down and z out of the screen."""
RIGHT, DOWN, LEFT, UP = 0, 90, 180, 270


class Clay:
    """A figure that stands on `feet`, turned by `facing` and seen from `pitch` degrees above."""

    def __init__(
        self, size: tuple[int, int], feet: Point, facing: float = RIGHT, pitch: float = 0, scale: float = 1
    ) -> None:
        self.art, self.feet, self.scale = canvas(*size), np.array([*feet, 0]), scale
        self.depth, self.part = np.full(self.art.shape, -np.inf), np.zeros(self.art.shape)
        self.decals = canvas(*size)
        self.xs, self.ys = grid(self.art)
        turn, tilt = np.radians([facing, pitch])
        across, toward = np.array([[np.cos(turn), 0, -np.sin(turn)], [np.sin(turn), 0, np.cos(turn)]])
        up = np.array([0, 1, 0])
        self.view = np.array(
            [across, toward * np.sin(tilt) - up * np.cos(tilt), toward * np.cos(tilt) + up * np.sin(tilt)]
        ).round(9)

    def project(self, *point: float) -> Field:
        return np.array(self.feet + self.view @ point * self.scale)

    def limb(self, ramp: Ramp, *joints: Joint, blend: bool = False) -> None:
        """A ball swept through `joints`, in three tones. With `blend`, it merges with the last limb."""
        part = self.part.max() + (not blend)
        for start, end in pairwise(joints if len(joints) > 1 else joints * 2):
            for ball in np.linspace(start, end, int(np.linalg.norm(np.subtract(start, end)) * 3) + 1):
                (x, y, z), radius = self.project(*ball[:3]), ball[3] * self.scale
                dx, dy = (self.xs - x) / radius, (self.ys - y) / radius
                dz = np.sqrt((1 - dx * dx - dy * dy).clip(0))
                own = (dz > 0) & (z + dz * radius > self.depth)
                self.depth[own], self.part[own] = z + dz[own] * radius, part
                self.art[own] = toned(SUN @ [dx[own], dy[own], dz[own]], ramp, (0.22, 0.84))

    def decal(self, sprite: Canvas, *point: float) -> None:
        """Centre a flat sprite, such as an eye, on a point."""
        x, y, _ = self.project(*point)
        stamp(self.decals, sprite, np.floor(x + 0.5), np.floor(y + len(sprite) / 2 + 0.5))

    def picture(self) -> Canvas:
        """Outlined, and with a dark line wherever one limb passes behind another."""
        art, behind = self.art.copy(), np.zeros(self.art.shape, bool)
        for step in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            nearer = np.roll(self.depth, step, (0, 1)) > self.depth + 2
            behind |= nearer & (np.roll(self.part, step, (0, 1)) != self.part)
        for _ in range(2):
            darken(art, behind)
        return outlined(np.where(self.decals > 0, self.decals, art))


def looped(poses: list[tuple[float, ...]], frame: int, side: int) -> tuple[float, ...]:
    """One limb's pose in a cycle. The limb on side -1 is half a cycle behind the one on side 1."""
    return poses[(frame + (side < 0) * len(poses) // 2) % len(poses)]


def bent(root: Point, tip: Point, length: float) -> Point:
    """Where the knee goes between two bones of this length. It points forward when the tip is below."""
    dx, dy = tip[0] - root[0], tip[1] - root[1]
    out = max(0, length**2 / (dx * dx + dy * dy) - 0.25) ** 0.5
    return root[0] + dx / 2 - dy * out, root[1] + dy / 2 + dx * out
