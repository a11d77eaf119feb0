"""Cells as files of their own: safe names, a common canvas, and the frames of an earlier run."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from animkit import limits
from animkit.art.files import IMAGES
from animkit.core.cell import Cell
from animkit.core.pixels import Pixels
from animkit.errors import at
from animkit.system.paths import folded, forward_slashes, safe_name

_FRAME_NAME = re.compile(r"(.+)_([0-9]+)\.png")


class EarlierFrames:
    """The files named like "hero_3.png" that a folder held before this run."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder or Path()
        self._numbers: dict[str, list[str]] = {}
        """For each stem, its numbers as they are spelled."""
        if folder and os.path.isdir(folder):
            with at(folder):
                names = os.listdir(folder)
            for match in filter(None, map(_FRAME_NAME.fullmatch, names)):
                self._numbers.setdefault(match[1], []).append(match[2])

    def named(self, stems: Iterable[str]) -> list[Path]:
        return [self._folder / f"{stem}_{n}.png" for stem in set(stems) for n in self._numbers.get(stem, ())]

    def is_numbered_as_a_sheet(self, path: Path) -> bool:
        """A sheet's numbers start near 0, with no more digits than the last needs: not "_2024" or "_0007"."""
        match = _FRAME_NAME.fullmatch(path.name)
        if not match or match[1] not in self._numbers:
            return False
        digits = len(match[2])
        numbers = [int(number) for number in self._numbers[match[1]] if len(number) == digits]
        return min(numbers) < 10 and len(str(max(numbers))) == digits


def file_names(cells: Sequence[Cell]) -> list[str]:
    """A relative path for each cell, distinct on any file system. A slash in a name makes a folder."""
    names: list[str] = []
    repeats: dict[str, int] = {}
    for number, cell in enumerate(cells):
        stem, dot, suffix = cell.name.rpartition(".")
        parts = forward_slashes(stem if dot + suffix.lower() in IMAGES else cell.name).split("/")
        name = base = "/".join(safe_name(part) for part in parts if part) or str(number)
        while folded(name) in repeats:
            repeats[folded(base)] += 1
            name = f"{base}~{repeats[folded(base)]}"
        repeats[folded(name)] = 1
        names.append(name + ".png")
    return names


def aligned(cells: Sequence[Cell]) -> list[Cell]:
    """The cells on canvases of one size, with all their anchors at one point."""
    x = max(cell.anchor[0] for cell in cells)
    y = max(cell.anchor[1] for cell in cells)
    width = x + max(cell.size[0] - cell.anchor[0] for cell in cells)
    height = y + max(cell.size[1] - cell.anchor[1] for cell in cells)
    limits.IMAGE_PIXELS.check(width * height)

    def placed(cell: Cell) -> Cell:
        def pixels() -> Pixels:
            left, top = x - cell.anchor[0], y - cell.anchor[1]
            canvas = np.zeros((height, width, 4), np.uint8)
            canvas[top : top + cell.size[1], left : left + cell.size[0]] = cell.pixels
            return canvas

        return Cell(pixels, (width, height), (x, y), cell.name)

    return [placed(cell) for cell in cells]
