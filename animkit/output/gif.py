"""GIF: exact whenever each frame's colours fit, and streamed one patch at a time."""

import struct
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

import numpy as np

from ..errors import AnimkitError
from ..pixels import OPAQUE, Pixels, Words, as_pixels, as_words, enlarged
from ..workers import ordered_map
from . import lzw
from .animation import TooManyColors, animate
from .indexing import Indexed, Indices, indexed
from .job import Job, Made, scaled_size
from .patches import Clock, Patch, patches
from .settings import retouched

_CLOCK = Clock(rate=100, shortest=2, longest=65_535)
_KEEP, _CLEAR = 1, 2  # What becomes of a patch when its time is up.


def write(job: Job) -> Made:
    def harden(pixels: Pixels) -> Pixels:
        words = as_words(pixels)
        hard = (words | OPAQUE) * (words >= 1 << 31)
        if not np.array_equal(hard, words):
            if job.settings.quality == "lossless":
                raise AnimkitError('has translucent pixels, so it cannot be "lossless"; write .webp or .apng')
            job.note("GIF has no partial transparency, so alpha was rounded; set a matte, or write .webp")
        return as_pixels(hard)

    clip = retouched(job.clip, harden, transparent=True) if job.clip.transparent else job.clip
    return animate(job._replace(clip=clip), _encode, _CLOCK)


def _encode(job: Job, file: BinaryIO) -> Iterator[None]:
    stream = patches(job.clip, _CLOCK, job.settings.pause, clear=job.clip.transparent)
    first = next(stream)
    if (opening := indexed(first.words)) is None:
        raise TooManyColors
    # Transparent is a colour like any other, the word 0, so no visible colour can share its index.
    shared = opening.colors
    if shared.all() and len(shared) < 256:
        shared = np.append(shared, np.uint32(0))
    file.write(b"GIF89a" + struct.pack("<HHBxx", *scaled_size(job.clip), 0xF0 | _bits(shared) - 1))
    file.write(_table(shared))
    if (plays := job.settings.plays) != 1:  # The field counts the repeats after the first play.
        file.write(b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<Hx", max(plays - 1, 0)))
    for image in ordered_map(lambda patch: _image(job, patch, shared), chain([first], stream), job.jobs):
        file.write(image)
        yield
    file.write(b";")


def _bits(colors: Words) -> int:
    return max((len(colors) - 1).bit_length(), 1)


def _table(colors: Words) -> bytes:
    return as_pixels(colors)[:, :3].tobytes().ljust(3 << _bits(colors), b"\0")


def _index(job: Job, words: Words, shared: Words) -> Indexed | None:
    """By the file's colour table if it serves; else by a table of the patch's own colours."""
    own = indexed(words)
    if own is None:
        return None
    if job.clip.transparent and own.colors.all():  # Decoders clear to transparent only if the patch has it.
        if len(own.colors) == 256:
            return None
        own = own._replace(colors=np.append(own.colors, np.uint32(0)))
    places = own.colors[:, None] == shared
    if np.count_nonzero(places) < len(own.colors) or _bits(own.colors) < _bits(shared) - 1:
        return own
    moved = own.indices.tobytes().translate(places.argmax(axis=1).astype(np.uint8).tobytes().ljust(256))
    return Indexed(shared, np.frombuffer(moved, np.uint8).reshape(words.shape))


def _image(job: Job, patch: Patch, shared: Words) -> bytes:
    best, folder = job.settings.quality == "best", job.files[0].parent

    def quick(found: Indexed) -> bytes:
        return _block(job, patch, found, shared, partial(lzw.quick, folder=folder))

    fitting = filter(None, (_index(job, words, shared) for words in _candidates(patch, best)))
    if (found := next(fitting, None)) is None:
        raise TooManyColors
    if not best:
        return quick(found)
    block, found = min(((quick(each), each) for each in (found, *fitting)), key=lambda pair: len(pair[0]))
    return min(block, _block(job, patch, found, shared, lzw.thorough), key=len)


def _candidates(patch: Patch, best: bool) -> Iterator[Words]:
    """Pictures that all show the same, the most promising first. The last has the fewest colours."""
    if (sparse := patch.sparse()) is not None:
        yield sparse
    yield patch.words
    if best:
        yield from (patch.marked(), patch.simplified(2), patch.simplified(6))
    yield patch.words * patch.changed


def _block(
    job: Job, patch: Patch, found: Indexed, shared: Words, pack: Callable[[Indices, int], bytes]
) -> bytes:
    scale, bits = job.clip.scale, _bits(found.colors)
    indices = enlarged(found.indices, scale)
    flags = (_CLEAR if patch.cleared else _KEEP) << 2 | (not found.colors.all())
    control = struct.pack("<3sBHBx", b"!\xf9\x04", flags, patch.delay, found.colors.argmin())
    place = b"," + struct.pack("<4H", patch.x * scale, patch.y * scale, *indices.shape[::-1])
    table = b"\0" if found.colors is shared else bytes([0x80 | bits - 1]) + _table(found.colors)
    return b"".join([control, place, table, bytes([max(bits, 2)]), pack(indices, max(bits, 2)), b"\0"])
