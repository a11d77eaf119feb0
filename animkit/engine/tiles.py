"""The draws of a tile map."""

from fractions import Fraction

from ..art.tilemap import TileMap
from ..drawlist import Draws
from ..pixels import Rect


def describe(
    tilemap: TileMap,
    name: str,
    seconds: Fraction,
    origin: tuple[int, int],
    camera: tuple[int, int],
    view: Rect,
) -> list[Draws]:
    """What touches `view`, back to front.

    `origin` is where the map's top left is on the screen at parallax 1, and `camera` is the camera's top
    left in map pixels, without shake.
    """
    placements = tilemap.placements(seconds, origin, camera, view)
    return [Draws(name, layer.cells, *placed, blend=layer.blend) for layer, placed in placements]
