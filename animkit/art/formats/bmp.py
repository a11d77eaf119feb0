"""The BMP files that need no Pillow, and those that it refuses or misreads."""

import io
import struct
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animkit import limits
from animkit.core.pixels import OPAQUE, Pixels, as_pixels, as_words, normalized
from animkit.errors import AnimkitError

if TYPE_CHECKING:
    from PIL.BmpImagePlugin import BmpImageFile

_RUN_LENGTH, _BIT_FIELDS, _WITH_ALPHA, _EMBEDDED = (1, 2), (3, 6), 6, {4: "JPEG", 5: "PNG"}
"""Values of the header's `compression`."""
_FILE_HEADER, _WINDOWS_HEADER, _OS2_HEADER = 14, 40, 64
"""Lengths in bytes. Later Windows headers are longer than the first, and begin like it."""
_WINDOWS_HEADERS = 40, 52, 56, 108, 124
_USUAL_16_BITS = (0xF800, 0x7E0, 0x1F), (0x7C00, 0x3E0, 0x1F)


class _Header(NamedTuple):
    pixels_start: int
    length: int
    width: int
    height: int
    """Negative if the top row comes first."""
    bits: int
    compression: int
    pixels_length: int


def _header(data: bytes) -> _Header:
    return _Header(*struct.unpack_from("<10xIIii2xHII", data.ljust(64)))


def decode_plain(data: bytes) -> Pixels | None:
    """The pixels of a whole, uncompressed 24-bit BMP, which is what most old art is. None for any other."""
    start, length, width, signed_height, bits, compression, _ = _header(data)
    height, stride = abs(signed_height), (3 * width + 3) // 4 * 4
    if length not in _WINDOWS_HEADERS or (bits, compression) != (24, 0) or min(width, height) < 1:
        return None
    if not _FILE_HEADER + length <= start <= len(data) - height * stride:
        return None
    limits.IMAGE_PIXELS.check(width * height)
    # The byte before a pixel, and its blue, green and red, are a word with red in the low byte.
    rows = np.ndarray((height, width), ">u4", data, start - 1, (stride, 3))
    words = rows[:: 1 if signed_height < 0 else -1].astype(np.uint32, order="C")
    words |= OPAQUE
    return as_pixels(words)


def decode_unusual(data: bytes) -> Pixels | None:
    """The pixels of a BMP with runs or channel masks. None for any other, which Pillow reads well."""
    header = _header(data)
    if header.length < _WINDOWS_HEADER:
        return None
    limits.IMAGE_PIXELS.check(abs(header.width * header.height))
    if header.compression in _RUN_LENGTH:
        return _run_length(data, header)
    if header.length == _OS2_HEADER:  # Its other compressions mean other things.
        return None
    if header.compression in _EMBEDDED:
        raise AnimkitError(f"is a BMP wrapped round a {_EMBEDDED[header.compression]}; save it again as PNG")
    return (
        _bit_fields(data, header) if header.compression in _BIT_FIELDS and header.bits in (16, 32) else None
    )


def _bit_fields(data: bytes, header: _Header) -> Pixels | None:
    """A mask for each channel says which bits of a pixel hold it. Pillow knows only some orders."""
    has_alpha = header.length >= _WINDOWS_HEADER + 16 or header.compression == _WITH_ALPHA
    masks = struct.unpack_from("<4I" if has_alpha else "<3I", data, _FILE_HEADER + _WINDOWS_HEADER)
    if tuple(filter(None, masks)) in _USUAL_16_BITS:
        return None
    if not any(masks):
        masks = 0xFF0000, 0xFF00, 0xFF, 0xFF000000
    width, height = header.width, abs(header.height)
    if width <= 0 or height == 0:
        raise ValueError(f"it declares {width}×{height} pixels")
    padded_width = width + width % 2 if header.bits == 16 else width
    stored = np.frombuffer(data, f"<u{header.bits // 8}", padded_width * height, header.pixels_start)
    rows = stored.reshape(height, padded_width)[:: 1 if header.height < 0 else -1, :width].astype(np.uint32)
    pixels = np.zeros((height, width, 4), np.uint8)
    for channel, mask in enumerate(masks):
        if mask:
            shift = (mask & -mask).bit_length() - 1
            levels, brightest = (rows & mask) >> shift, mask >> shift
            pixels[..., channel] = (
                levels if brightest == 255 else (levels * np.uint64(255) + brightest // 2) // brightest
            )
    if not pixels[..., 3].any():  # There is no alpha, or it was declared and never filled in.
        return as_pixels(as_words(pixels) | OPAQUE)
    return normalized(pixels)


def _run_length(data: bytes, header: _Header) -> Pixels:
    """By ffmpeg: before version 13, Pillow misplaces the pixels after an odd 4-bit run or a skip."""
    from animkit.system import ffmpeg

    if header.pixels_start + header.pixels_length > len(data):  # ffmpeg would fill in the missing rows.
        raise ValueError("its pixels are cut short")
    arguments = ["-f", "bmp_pipe", "-i", "-", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
    done = ffmpeg.capture(arguments, data)
    shape = abs(header.height), header.width
    if done.returncode or done.stderr or len(done.stdout) != 4 * shape[0] * shape[1]:
        raise ValueError("its runs do not fit its size")
    return as_pixels(np.frombuffer(done.stdout, "<u4").reshape(shape) | OPAQUE)


def open_with_palette(data: bytes) -> "BmpImageFile":
    """Pillow drops a BMP's grey palette and then misjudges its depth, so tint one entry while it reads."""
    from PIL.BmpImagePlugin import BmpImageFile

    tinted = bytearray(data)
    tinted[_FILE_HEADER + int.from_bytes(data[14:18], "little")] ^= 1
    image = BmpImageFile(io.BytesIO(tinted))
    palette = image.getpalette() or []
    palette[2] ^= 1
    image.putpalette(palette)
    return image
