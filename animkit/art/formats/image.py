"""Still images to pixels. Pillow decodes; the cases that it would get silently wrong are put right here."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, UnidentifiedImageError

from animkit import limits
from animkit.core.pixels import OPAQUE, Mask, Pixels, as_pixels, as_words, normalized
from animkit.errors import AnimkitError, at

_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, IndexError, TypeError, RuntimeError, struct.error)
"""What Pillow's decoders raise for a bad file."""
_HEADER_BYTES = 1 << 18
"""Enough for a header with a colour profile."""
_GREY_STEPS = {"1": 255, "L;2": 85, "L;4": 17}
"""What one level of a shallow grey PNG is worth in 8 bits."""


def decode_if_still(data: bytes, path: Path, spent: int) -> Pixels | None:
    """None for an animated GIF, PNG or WebP. `spent` is the bytes of art decoded so far."""
    with at(path), _reporting_damage():
        pixels = _unusual_bmp(data)
        if pixels is not None:
            return pixels
        with _open(data, path) as image:
            limits.ART_BYTES.check(spent + 4 * image.width * image.height)
            moves = image.format in ("GIF", "PNG", "WEBP") and getattr(image, "is_animated", False)
            return None if moves else _pixels(image, data)


def decode(path: Path) -> Pixels:
    """A still, or an animation's first image."""
    with at(path):
        return decode_bytes(path.read_bytes(), path)


def decode_bytes(data: bytes, path: Path | None = None) -> Pixels:
    with _reporting_damage():
        pixels = _unusual_bmp(data)
        if pixels is not None:
            return pixels
        with _open(data, path) as image:
            return _pixels(image, data)


def declared_bytes(path: Path) -> int:
    """The memory that an image's header asks for. 0 for any other file: reading it will say what it is."""
    try:
        with _reporting_damage(), path.open("rb") as file, _open(file.read(_HEADER_BYTES), path) as image:
            return 4 * image.width * image.height
    except (AnimkitError, OSError):
        return 0


@contextmanager
def _reporting_damage() -> Iterator[None]:
    """Whatever a decoder raises inside becomes our error."""
    try:
        yield
    except UnidentifiedImageError:
        raise AnimkitError("is not an image of any known format; save it as PNG, BMP, GIF or JPEG") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise AnimkitError("is over Pillow's limit of pixels for its format; save it as PNG") from None
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.strerror:  # The system's, not a decoder's.
            raise
        fault = "uses a rare form of its format" if "unsupported" in str(error).lower() else "is damaged"
        raise AnimkitError(f"{fault} ({error}); save it again as PNG") from None


def _open(data: bytes, path: Path | None = None) -> ImageFile.ImageFile:
    """An image within our limit. `path`, where the data came from, lets Pillow import only the plugin needed.

    `Image.open` applies Pillow's limit, which is lower than ours and is the host program's to set. So the
    formats that large sheets come in are opened by their plugins directly.
    """
    image: ImageFile.ImageFile
    if data.startswith(b"\x89PNG"):
        from PIL.PngImagePlugin import PngImageFile

        _check_animation_header(data)
        image = PngImageFile(io.BytesIO(data))
    elif data.startswith(b"BM"):
        from PIL.BmpImagePlugin import BmpImageFile

        image = BmpImageFile(io.BytesIO(data))
    else:
        image = Image.open(path or io.BytesIO(data))
    try:
        limits.IMAGE_PIXELS.check(image.width * image.height)
        if image.format == "EPS" or image.mode == "F":  # The one runs a program; the other has no range.
            raise AnimkitError("holds PostScript or floating-point pixels; save it as PNG")
    except AnimkitError:
        image.close()
        raise
    return image


def _check_animation_header(png: bytes) -> None:
    """Pillow would only warn of these faults, and then show one frame of the animation."""
    counts: list[int] = []
    start = 8
    while (head := struct.unpack_from(">I4s", png, start))[1] not in (b"IDAT", b"IEND"):
        if head[1] == b"acTL":
            counts += struct.unpack_from(">I", png, start + 8)
        start += 12 + head[0]
    if len(counts) > 1 or not all(0 < count <= 2**31 for count in counts):
        raise AnimkitError("has a damaged animation header; save it again")


def _unusual_bmp(data: bytes) -> Pixels | None:
    if not data.startswith(b"BM"):
        return None
    from . import bmp

    return bmp.decode_unusual(data)


def _pixels(image: ImageFile.ImageFile, data: bytes) -> Pixels:
    """The pixels of an image fresh from `_open(data)`."""
    if image.mode == "P" and image.palette is None:
        raise ValueError("it has no palette")
    picture = _as_displayed(image, data)
    keyed = image.format == "PNG" and image.mode != "P" and "transparency" in image.info
    hidden = _transparent_samples(image, data) if keyed else None
    if picture.mode.startswith("I"):  # 16-bit grey, which `convert` clips to white.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    pixels = _as_rgba(picture)
    if hidden is not None:
        return as_pixels(as_words(pixels) * ~hidden)
    return normalized(pixels) if picture.has_transparency_data else pixels


def _as_rgba(picture: Image.Image) -> Pixels:
    if picture.mode == "RGB":  # Pillow holds it in four bytes a pixel already, and would convert it slowly.
        words = np.frombuffer(picture.tobytes("raw", "RGBX"), "<u4") | OPAQUE
        return as_pixels(words.reshape(picture.height, picture.width))
    return np.asarray(picture if picture.mode == "RGBA" else picture.convert("RGBA"))


def _as_displayed(image: ImageFile.ImageFile, data: bytes) -> Image.Image:
    """The image as other programs show it, where Pillow alone would differ."""
    if image.format == "BMP" and image.mode in ("1", "L"):
        from . import bmp

        return bmp.open_with_palette(data)
    if image.format in ("JPEG", "MPO") and "exif" in image.info:
        from PIL import ImageOps

        return ImageOps.exif_transpose(image) or image
    if image.format == "GIF" and (box := image.tile[0].extents) != (0, 0, *image.size):
        canvas = Image.new("RGBA", image.size)  # Browsers leave the rest of the canvas transparent.
        canvas.paste(image.crop(box).convert("RGBA"), box)
        return canvas
    return image


def _transparent_samples(image: ImageFile.ImageFile, png: bytes) -> Mask:
    """Where a grey or RGB PNG has its tRNS colour. That is given at the file's depth, not at 8 bits."""
    key, packing = _stored_key(png), str(image.tile[0].args)
    del image.info["transparency"]
    samples = np.asarray(image.convert("L") if packing == "1" else image)
    image.info.pop("transparency", None)  # Loading may have read it again.
    if packing == "RGB;16B":  # Pillow keeps the high bytes. Read as little-endian, they are the low ones.
        with _open(png) as again:
            again.tile = [again.tile[0]._replace(args="RGB;16L")]
            samples = samples.astype(np.uint16) << 8 | np.asarray(again)
    if step := _GREY_STEPS.get(packing):
        key = (key & 255 // step) * step
    return np.asarray(np.atleast_3d(samples == key).all(axis=2))


def _stored_key(png: bytes) -> NDArray[np.uint16]:
    """The samples in the tRNS chunk. Pillow scales them to 8 bits or not, by depth and by version."""
    start = 8
    while (head := struct.unpack_from(">I4s", png, start))[1] != b"tRNS":
        start += 12 + head[0]
    return np.frombuffer(png, ">u2", head[0] // 2, start + 8)
