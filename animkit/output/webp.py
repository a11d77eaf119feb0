"""Animated WebP: lossless, with alpha. Pillow compresses each patch, and we stream the container."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, WebPImagePlugin

from ..errors import AnimkitError
from ..pixels import enlarged
from ..workers import ordered_map
from .animation import animate
from .job import Job, Made, one_file, scaled_size
from .patches import Clock, Patch, patches

_CLOCK = Clock(rate=1000, shortest=11, longest=(1 << 24) - 1)
_LONGEST_SIDE = 16_383
_MOST_BYTES = (1 << 32) - 2
_EFFORTS = {"draft": (0, 0), "standard": (1, 25), "lossless": (1, 25), "best": (4, 90)}
"""libwebp's method and quality. In lossless files both trade only time for size."""


def stage(job: Job) -> list[Path]:
    if max(scaled_size(job.clip)) > _LONGEST_SIDE:
        raise AnimkitError(f"{job.destination}: WebP holds {_LONGEST_SIDE:,} pixels a side; write .apng")
    return one_file(job)


def write(job: Job) -> Made:
    return animate(job, _encode, _CLOCK)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack("<4sI", kind, len(data)) + data + bytes(len(data) % 2)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _frame(job: Job, patch: Patch) -> bytes:
    overlay, scale = patch.overlay(), job.clip.scale
    words = np.ascontiguousarray(enlarged(patch.words if overlay is None else overlay, scale))
    height, width = words.shape
    method, effort = _EFFORTS[job.settings.quality]
    still = io.BytesIO()
    Image.frombuffer("RGBA", (width, height), words, "raw", "RGBA", 0, 1).save(
        still, WebPImagePlugin.WebPImageFile.format, lossless=True, exact=True, method=method, quality=effort
    )
    place = _triples(patch.x * scale // 2, patch.y * scale // 2, width - 1, height - 1, patch.delay)
    replace = bytes([2 if overlay is None else 0])
    return _chunk(b"ANMF", place + replace + still.getvalue()[12:])  # All that follows the RIFF header.


def _encode(job: Job, file: BinaryIO) -> Iterator[None]:
    width, height = scaled_size(job.clip)
    file.write(b"RIFF\0\0\0\0WEBP")
    file.write(_chunk(b"VP8X", b"\x12\0\0\0" + _triples(width - 1, height - 1)))  # Animated, with alpha.
    file.write(_chunk(b"ANIM", struct.pack("<4xH", job.settings.plays)))
    stream = patches(job.clip, _CLOCK, job.settings.pause, grid=1 + job.clip.scale % 2)  # Even corners.
    for frame in ordered_map(lambda patch: _frame(job, patch), stream, job.jobs):
        if file.tell() + len(frame) > _MOST_BYTES:
            raise AnimkitError("passes WebP's limit of 4 GiB; shorten the clip, or write .apng")
        file.write(frame)
        yield
    size = file.tell()
    file.seek(4)
    file.write(struct.pack("<I", size - 8))
