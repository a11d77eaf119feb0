"""The one palette. A colour is an index into it, and a ramp is a run of colours from dark to light."""

import numpy as np

Ramp = tuple[int, ...]
RGBA: list[bytes] = []


def _ramp(colors: str) -> Ramp:
    start = len(RGBA)
    RGBA.extend(bytes.fromhex(color.ljust(8, "f")) for color in colors.split())
    return tuple(range(start, len(RGBA)))


CLEAR, BLACK, KEY, CLOUD_SHADOW, SHADOW, INK, WHITE = _ramp(
    "00000000 000000 ff00ff 16122b38 16122b58 16122b ffffff"
)
# Ramps turn towards violet in the shade and towards yellow in the light.
BLUE = _ramp("1e1c44 293069 33509c 3f78c8 55a3e6 82cbf2 bce9f7")
HAZE = _ramp("5560a5 7484c6 9aabe0 c8d2f2")
TEAL = _ramp("164a5e 18727c 209c92 48c9a6 98ebc4")
GREEN = _ramp("16363f 1e5747 2e7c4b 4a9f4c 72bb4e a5d65c dcee8c")
STONE = _ramp("2d2944 464361 646583 898da6 b2b8c9 dfe3ea")
EARTH = _ramp("392134 5b3439 85503f b1764b d5a266 ecca8c fbeec6")
FIRE = _ramp("591b3b 93253f ce3c3f f16a39 fca13f ffd557 fff6b0")
ROSE = _ramp("2e1b4d 4a2a6b 723d8b a457a0 d97fb0 f5abbd ffd6c9")
SKIN = _ramp("dd8868 f8bd91")

DARKER = np.arange(len(RGBA), dtype=np.uint8)
"""For each colour, the one before it in its ramp."""
DARKER[WHITE] = HAZE[-1]
for _run in (BLUE, HAZE, TEAL, GREEN, STONE, EARTH, FIRE, ROSE, SKIN):
    DARKER[list(_run)] = (INK, *_run[:-1])
DARKER[[HAZE[0], SKIN[0]]] = BLUE[1], EARTH[2]
