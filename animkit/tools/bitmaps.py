"""Masks and pairs in the lossless formats that old sprite code reads."""

import io
import struct
from typing import TYPE_CHECKING, Any

import numpy as np

from animkit.core.pixels import Mask, Pixels, as_pixels, as_words
from animkit.errors import AnimkitError, lookup
from animkit.output.still import png
from animkit.system.marks import BLANK_MARK, GIF_COMMENT, PNG_CHUNK

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"format": "PNG"},
    ".bmp": {"format": "BMP"},
    ".gif": {"format": "GIF"},
    ".pcx": {"format": "PCX"},
    ".tga": {"format": "TGA", "id_section": BLANK_MARK},
    ".tif": {"format": "TIFF", "software": BLANK_MARK.decode()},
    ".tiff": {"format": "TIFF", "software": BLANK_MARK.decode()},
    ".webp": {"format": "WEBP", "lossless": True},
}
"""How Pillow is to save each suffix. PNG and BMP are written without it."""
_LONGEST_SIDES = {".gif": 65535, ".pcx": 65534, ".tga": 65535, ".webp": 16383}


def fits(image: Mask | Pixels, suffix: str) -> bool:
    """Whether a format holds an opaque image exactly."""
    if suffix == ".gif" and image.ndim == 3:
        return _picture(image).getcolors(256) is not None
    return suffix in FORMATS


def encode(image: Mask | Pixels, suffix: str) -> bytes:
    """A file of pixels, or of a mask in which True is white. Only PNG keeps alpha."""
    options = lookup(FORMATS, suffix, "lossless image format")
    if not fits(image, suffix):
        raise AnimkitError("a GIF cannot hold so many colours; use .png or .bmp")
    if suffix == ".bmp":
        return _bmp(image)
    if suffix == ".png":
        return _mask_png(image) if image.ndim == 2 else png.encode(image.astype(np.uint8, copy=False))
    if suffix == ".gif" and image.ndim == 3:
        picture = _with_exact_palette(image.astype(np.uint8))
    else:
        picture = _picture(image).convert("L" if image.ndim == 2 else "RGB")
    if max(picture.size) > _LONGEST_SIDES.get(suffix, 1 << 30):
        raise AnimkitError(f"a {suffix} file cannot be {picture.width}×{picture.height}; use .png or .bmp")
    picture.save(file := io.BytesIO(), **options)
    data = file.getvalue()
    return _MARKERS[suffix](data, picture.size) if suffix in _MARKERS else data


def _picture(image: Mask | Pixels) -> "Image":
    from PIL.Image import fromarray  # Pillow is slow to import, and a BMP's mask needs none of it.

    return fromarray(image)


def _with_exact_palette(pixels: Pixels) -> "Image":
    """Left to itself, Pillow would quantise the colours of a GIF."""
    colors, indices = np.unique(as_words(pixels), return_inverse=True)
    picture = _picture(indices.reshape(pixels.shape[:2]).astype(np.uint8))
    picture.putpalette(as_pixels(colors)[:, :3].tobytes())
    return picture


def _marked_gif(data: bytes, size: tuple[int, int]) -> bytes:
    """The mark goes in a comment, after the global palette."""
    palette_end = 13 + 3 * 2 ** ((data[10] & 7) + 1)
    return b"GIF89a" + data[6:palette_end] + GIF_COMMENT + data[palette_end:]


def _marked_pcx(data: bytes, size: tuple[int, int]) -> bytes:
    """The mark goes in the filler that ends the header."""
    return data[: 128 - len(BLANK_MARK)] + BLANK_MARK + data[128:]


def _marked_webp(data: bytes, size: tuple[int, int]) -> bytes:
    """The mark goes in a chunk of our own, which only the extended format allows."""
    canvas = b"".join((side - 1).to_bytes(3, "little") for side in size)
    header = struct.pack("<4sI4x6s", b"VP8X", 10, canvas)
    mark = struct.pack("<4sI36s", b"akit", 36, BLANK_MARK)
    body = b"WEBP" + header + mark + data[12:]
    return b"RIFF" + struct.pack("<I", len(body)) + body


_MARKERS = {".gif": _marked_gif, ".pcx": _marked_pcx, ".webp": _marked_webp}
"""For the formats in which Pillow cannot put the mark near the start."""


def _bit_rows(mask: Mask | Pixels, start: int, stride: int) -> Pixels:
    """Rows of `stride` bytes, with the mask's bits from byte `start`."""
    bits = np.packbits(mask, axis=1)
    rows = np.zeros((len(mask), stride), np.uint8)
    rows[:, start : start + bits.shape[1]] = bits
    return rows


def _mask_png(mask: Mask | Pixels) -> bytes:
    """Grey, at one bit a pixel."""
    height, width = mask.shape
    rows = _bit_rows(mask, 1, 1 + (width + 7) // 8)  # Each row begins with its filter: none.
    header = struct.pack(">IIB4x", width, height, 1)
    chunks = (b"IHDR", header), (PNG_CHUNK, BLANK_MARK), (b"IDAT", png.deflate(rows, None)), (b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(png.chunk(*chunk) for chunk in chunks)


def _bmp(image: Mask | Pixels) -> bytes:
    """Uncompressed and bottom-up: 24 bits, or for a mask the 1 bit that `MaskBlt` requires."""
    height, width = image.shape[:2]
    bits, palette = (1, b"\0\0\0\0\xff\xff\xff\0") if image.ndim == 2 else (24, b"")
    stride = (width * bits + 31) // 32 * 4
    if bits == 1:
        data = _bit_rows(image, 0, stride)[::-1].tobytes()
    else:
        data = _picture(image).tobytes("raw", "BGR", stride, -1)
    # A version 4 header. Its colour endpoints mean nothing for sRGB, so they carry the mark.
    header = struct.pack(
        "<IiiHHIIiiII", 108, width, height, 1, bits, 0, len(data), 3780, 3780, len(palette) // 4, 0
    )
    header += struct.pack("<16x4s36s12x", b"BGRs", BLANK_MARK) + palette
    return struct.pack("<2sI4xI", b"BM", 14 + len(header) + len(data), 14 + len(header)) + header + data
