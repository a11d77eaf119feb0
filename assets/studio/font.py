"""The bundled font: code points 32 to 255 in 16 columns of 8×12 cells."""

import unicodedata

import numpy as np

from .glyphs import GLYPHS
from .paint import Canvas, canvas, spelled, stamp
from .palette import WHITE

ACCENTS = {
    "GRAVE ACCENT": "#.. .#.",
    "ACUTE ACCENT": "..# .#.",
    "CIRCUMFLEX ACCENT": ".#. #.#",
    "TILDE": ".##.# #..#.",
    "DIAERESIS": "#.#",
    "RING ABOVE": ".#. #.# .#.",
    "CEDILLA": ".#. ##.",
}
SHAPES = {line[0]: line[2:].split(" ", 1) for line in GLYPHS.strip().splitlines()}
SHAPES["\N{SOFT HYPHEN}"] = SHAPES["-"]


def glyph(character: str) -> Canvas:
    cell = canvas(8, 12)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if marks and letter == "i":
        letter = "\N{LATIN SMALL LETTER DOTLESS I}"
    if letter in SHAPES:
        top, rows = SHAPES[letter]
        stamp(cell, _inked(rows), 3, int(top) + len(rows.split()))
        for mark in marks:
            name = unicodedata.name(mark).removeprefix("COMBINING ")
            accent = _inked(ACCENTS[name])
            stamp(cell, accent, 3, 12 if name == "CEDILLA" else max(int(top) - 1, len(accent)))
    return cell


def _inked(rows: str) -> Canvas:
    return spelled(rows, **{"#": WHITE})


def pictures() -> dict[str, Canvas]:
    rows = [np.hstack([glyph(chr(first + column)) for column in range(16)]) for first in range(32, 256, 16)]
    return {"font.png": np.vstack(rows)}
