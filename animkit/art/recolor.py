"""Palette swaps: the `recolor` key of an `[art]` table."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animkit.core.cell import changed_cells
from animkit.core.pixels import OPAQUE, Pixels, Words, as_pixels, as_words, to_word
from animkit.core.units import format_color, parse_color
from animkit.errors import AnimkitError, at
from animkit.system.palette_files import read_colors
from animkit.system.paths import find

from .model import Art

_MOST_NOTES = 3


def recolored(art: Art, recolor: Mapping[str, str] | tuple[str, str], folder: Path) -> Art:
    """The art with colours replaced, all at once, by a table or from one palette file to another."""
    files = () if isinstance(recolor, Mapping) else tuple(find(name, folder) for name in recolor)
    pairs = _table_pairs(recolor) if isinstance(recolor, Mapping) else _palette_pairs(*files)
    swap = _Swap(pairs)
    cells = changed_cells(art.cells, lambda cell: cell.changed(swap.swapped, cell.size))
    notes = _absence_notes(art, swap.unseen())
    return art._replace(cells=cells, files=(*art.files, *files), notes=(*art.notes, *notes))


def _table_pairs(table: Mapping[str, str]) -> Iterator[tuple[int, int]]:
    for old, new in table.items():
        if parse_color(old)[3] < 255:
            raise AnimkitError(f'"{old}" is not opaque; write it like "#3050a0", which matches at any alpha')
        with at(old):
            new_word = to_word(parse_color(new))
        yield to_word(parse_color(old)), new_word


def _palette_pairs(old_file: Path, new_file: Path) -> Iterator[tuple[int, int]]:
    """Entry by entry, or pixel by pixel. Swatches of different sizes pair up colour by colour."""
    old, new = read_colors(old_file), read_colors(new_file)
    if len(old) != len(new):
        old, new = _without_repeats(old), _without_repeats(new)
    if len(old) != len(new):
        counts = f"{old_file} has {len(old):,} colours and {new_file} has {len(new):,}"
        raise AnimkitError(f"{counts}; give two palettes of one length")
    for pair in _without_repeats(old.astype(np.uint64) << 32 | new).tolist():
        yield divmod(pair, 1 << 32)


def _without_repeats(values: NDArray[Any]) -> NDArray[Any]:
    return values[np.sort(np.unique(values, return_index=True)[1])]


def _hex(word: int) -> str:
    red, green, blue, alpha = word.to_bytes(4, "little")
    return format_color((red, green, blue, alpha))


class _Swap:
    """Replaces colours, whatever their alpha, and remembers which it has met."""

    def __init__(self, pairs: Iterator[tuple[int, int]]) -> None:
        table: dict[int, int] = {}
        for old, new in pairs:
            if table.setdefault(old, new) != new:
                raise AnimkitError(f"{_hex(old)} becomes both {_hex(table[old])} and {_hex(new)}; keep one")
        self._changed = [old for old, new in table.items() if old != new]
        self._old = np.array(sorted(self._changed), np.uint32)
        self._new = np.array([table[old] for old in sorted(self._changed)], np.uint32)
        self._seen = np.zeros(len(self._old), bool)

    def unseen(self) -> list[int]:
        """The colours that it should change and has not met, as they were listed."""
        seen = set(self._old[self._seen].tolist())
        return [old for old in self._changed if old not in seen]

    def swapped(self, pixels: Pixels) -> Pixels:
        if not self._changed:
            return pixels
        words = as_words(pixels)
        colors = words | OPAQUE
        places = self._old.searchsorted(colors).clip(None, len(self._old) - 1)
        matches = (self._old[places] == colors) & (words > 0xFFFFFF)
        if not matches.any():
            return pixels
        places = places[matches]
        self._seen[places] = True
        alpha = ((words[matches] >> 24) * (self._new[places] >> 24) + 127) // 255
        swapped = words.copy()
        swapped[matches] = np.where(alpha > 0, self._new[places] & ~OPAQUE | alpha << 24, 0)
        return as_pixels(swapped)


def _absence_notes(art: Art, absent: list[int]) -> list[str]:
    """Nothing is said of art that is decoded as it plays, since its colours are not known yet."""
    if not absent or any(cell.streamed for cell in art.cells):
        return []
    words = [as_words(cell.pixels) for cell in art.cells]
    colors = np.unique(np.concatenate([np.unique(each[each > 0xFFFFFF] | OPAQUE) for each in words]))
    notes = []
    for color in absent[:_MOST_NOTES]:
        nearest = f"; the nearest is {_hex(_nearest(color, colors))}" if len(colors) else ""
        notes.append(f"recolor: {art.files[0].name} has no {_hex(color)}{nearest}")
    if len(absent) > _MOST_NOTES:
        notes.append(f"recolor: {art.files[0].name} lacks {len(absent) - _MOST_NOTES:,} more of the colours")
    return notes


def _nearest(color: int, colors: Words) -> int:
    gaps = as_pixels(colors).astype(np.int32) - list(color.to_bytes(4, "little"))
    return int(colors[(gaps * gaps).sum(axis=1).argmin()])
