"""Animated PNG: lossless, with alpha, and indexed when the whole clip's colours fit."""

import struct
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil
from typing import BinaryIO

import numpy as np

from ..pixels import Words, as_words
from . import png
from .animation import animate
from .indexing import indexed
from .job import Job, Made, scaled_size
from .patches import Clock, Patch, patches
from .sharing import compressed

_LEVELS = {"draft": None, "standard": 6, "lossless": 6, "best": 9}


def _clock(fps: Fraction) -> Clock:
    """Delays are 16-bit fractions. A multiple of the frame rate makes them exact."""
    rate = fps.numerator * ceil(1000 / fps.numerator) if fps.numerator <= 65_535 else 1000
    return Clock(rate, ceil(rate * 11 / 1000), 65_535)


def write(job: Job) -> Made:
    clock = _clock(job.clip.fps)
    return animate(job, lambda job, file: _encode(job, file, clock), clock)


def _palette(job: Job) -> Words | None:
    """Transparent and then every colour of the clip, if they fit. A file has only one palette."""
    colors = np.zeros(1, np.uint32)
    for pixels in job.clip.frames():
        if (found := indexed(as_words(pixels), colors)) is None:
            return None
        colors = found.colors
    return colors


def _encode(job: Job, file: BinaryIO, clock: Clock) -> Iterator[None]:
    colors, scale = _palette(job), job.clip.scale
    color_type = png.RGBA if colors is None else png.INDEXED

    def prepare(patch: Patch) -> Callable[[], tuple[bytes, bytes]]:
        overlay = patch.overlay()
        words = patch.words if overlay is None else overlay
        found = None if colors is None else indexed(words, colors)
        rows = png.scanlines(found.indices if found else words, color_type, scale)
        x, y, width, height = patch.box(scale)
        control = struct.pack(">4IHHxB", width, height, x, y, patch.delay, clock.rate, overlay is not None)
        return lambda: (control, png.deflate(rows, _LEVELS[job.settings.quality]))

    file.write(png.header(*scaled_size(job.clip), color_type, colors))
    count_at = file.tell()
    file.write(png.chunk(b"acTL", bytes(8)))
    count = 0
    for control, data in compressed(job, prepare, patches(job.clip, clock, job.settings.pause)):
        # Control and data chunks are numbered together, but for the first data, which is a plain PNG's.
        file.write(png.chunk(b"fcTL", max(2 * count - 1, 0).to_bytes(4) + control))
        file.write(png.chunk(b"fdAT", (2 * count).to_bytes(4) + data) if count else png.chunk(b"IDAT", data))
        count += 1
        yield
    file.write(png.chunk(b"IEND"))
    file.seek(count_at)
    file.write(png.chunk(b"acTL", struct.pack(">II", count, job.settings.plays)))
