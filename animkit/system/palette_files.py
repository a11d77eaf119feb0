"""Palette files, as paint programs and palette sites save them."""

import re
from pathlib import Path

import numpy as np
from PIL import Image

from animkit.core.pixels import OPAQUE, Words, as_words
from animkit.errors import AnimkitError, at

_MOST_BYTES, _MOST_PIXELS = 16 << 20, 16 << 20
_REMEDY = "use a picture, or a .hex, .gpl, .txt or JASC .pal file"
_WEB = re.compile(r"#([0-9a-f]{6})([0-9a-f]{2})?")
_HEX = re.compile(r"(?:[0-9a-f]{2})?([0-9a-f]{6})")  # Paint.NET puts alpha first.
_DECIMAL = re.compile(r"([0-9]{1,3})\s+([0-9]{1,3})\s+([0-9]{1,3})(?:\s+(\S+).*)?")
_NO_COLOR = re.compile(r"|[;#].*|gimp palette|(?:name|columns|channels):.*|jasc-pal|[0-9]{1,4}")


def read_palette(path: Path) -> Words:
    """The distinct colours, opaque, for an indexed picture."""
    colors = np.unique(read_colors(path))
    if len(colors) > 256:
        with at(path):
            raise AnimkitError(f"has {len(colors):,} colours; a palette needs 1 to 256")
    return colors


def read_colors(path: Path) -> Words:
    """Each visible entry, or each visible pixel of a picture, in order and opaque."""
    with at(path):
        if path.stat().st_size > _MOST_BYTES:
            raise AnimkitError(f"is too large for a palette; {_REMEDY}")
        listed = path.suffix.lower() in (".hex", ".gpl", ".txt", ".pal")
        colors = _listed(path) if listed else _pictured(path)
        if not len(colors):
            raise AnimkitError("has 0 colours; a palette needs 1 to 256")
        return colors | OPAQUE


def _listed(path: Path) -> Words:
    text, colors = path.read_text("utf-8-sig", errors="replace").lower(), []
    has_alpha = "jasc-pal" in text or "channels: rgba" in text  # Otherwise a fourth column is a name.
    for number, raw in enumerate(text.splitlines(), 1):
        line = raw.strip()
        if match := _WEB.fullmatch(line):
            if match[2] != "00":
                colors.append(bytes.fromhex(match[1]))
        elif match := _HEX.fullmatch(line):
            colors.append(bytes.fromhex(match[1]))
        elif (match := _DECIMAL.fullmatch(line)) and max(map(int, match.groups()[:3])) < 256:
            if not (has_alpha and match[4] == "0"):
                colors.append(bytes(map(int, match.groups()[:3])))
        elif not _NO_COLOR.fullmatch(line) or re.fullmatch("#[0-9a-f]{3,}", line):
            raise AnimkitError(f'line {number} is not a colour; write "ff8000" or "255 128 0", in UTF-8')
    return np.array([int.from_bytes(color, "little") for color in colors], np.uint32)


def _pictured(path: Path) -> Words:
    try:
        with Image.open(path) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise AnimkitError(f"is too large for a palette; {_REMEDY}")
            words = as_words(np.array(image.convert("RGBA")))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise AnimkitError(f"cannot be read as a palette; {_REMEDY}") from None
    return words[words > 0xFFFFFF]
