"""Exact frames for a page that may be opened from disk. `pages/player/strips.js` reads them.

A strip is a run of frames side by side, so that each row compresses against the same row of the frame before.
Its file is a script, since such a page may neither fetch files nor read the pixels of image files.
"""

import base64
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np
from isal import isal_zlib
from msgspec import Struct
from xxhash import xxh3_64_hexdigest

from animkit.core.pixels import Pixels, as_words
from animkit.output.color.exact import indexed
from animkit.system.marks import BLANK_MARK

T = TypeVar("T")
SaveFile = Callable[[str, bytes], object]
"""Takes a file's name and content. The name follows from the content, so a repeat can be skipped."""
_MOST_WIDTH, _MOST_PIXELS = 8192, 4 << 20  # What a phone unpacks between two frames.


class Strips(Struct, frozen=True):
    """The stored frames of one clip."""

    width: int
    height: int
    length: int
    """The frames in each file. The last may have fewer."""
    files: list[str]


def strip_length(size: tuple[int, int]) -> int:
    return max(1, min(_MOST_WIDTH // size[0], _MOST_PIXELS // (size[0] * size[1])))


def batches(items: Iterable[T], length: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, length)):
        yield batch


def save_frames(frames: Iterable[Pixels], size: tuple[int, int], save: SaveFile) -> Strips:
    length = strip_length(size)
    scripts = (strip_script(np.hstack(batch)) for batch in batches(frames, length))
    return Strips(*size, length, [save_strip(script, save) for script in scripts])


def strip_script(pixels: Pixels, *, small: bool = False) -> bytes:
    """The file for frames that are already side by side. Safe to call from threads.

    `small` makes it about half the size, and takes some twenty times as long to compress.
    """
    words = as_words(pixels)
    few = indexed(words)
    data = (few.indices if few else words).data
    packed = zlib.compress(data) if small else isal_zlib.compress(data, 2)
    strip = {
        "palette": few.colors.tolist() if few else None,
        "data": base64.b64encode(packed).decode(),
    }
    return b"// " + BLANK_MARK + f"\nreceiveStrip({json.dumps(strip)});\n".encode()


def save_strip(script: bytes, save: SaveFile) -> str:
    """Returns the file's name."""
    name = f"strip-{xxh3_64_hexdigest(script)}.js"
    save(name, script)
    return name
