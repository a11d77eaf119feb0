"""Art as the rest of animkit sees it, whatever file it came from."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ..cell import Cell


class Animation(NamedTuple):
    """Cells in playing order. Reverse, ping-pong and repeat counts are already spelled out."""

    frames: tuple[int, ...]
    """Indices into the art's cells."""
    times: tuple[Fraction, ...] | None = None
    """Each frame's seconds, all above 0, if the file or the user gave them."""
    loop: bool = True


class Art(NamedTuple):
    cells: tuple[Cell, ...]
    default: Animation
    """What plays when no animation is named: every frame of the file, in order."""
    animations: Mapping[str, Animation]
    files: tuple[Path, ...]
    """Every file that was read."""
