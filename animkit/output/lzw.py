"""GIF's compression: indices to LZW codes, in blocks of up to 255 bytes."""

import tempfile
from pathlib import Path

from PIL import Image, ImageFile

from .indexing import Indices


def quick(indices: Indices, bits: int, folder: Path) -> bytes:
    """Pillow's encoder, which lets other threads run only while it writes to a real file."""
    size = indices.shape[1], indices.shape[0]
    image = Image.frombuffer("L", size, indices, "raw", "L", 0, 1)
    with tempfile.TemporaryFile(buffering=0, dir=folder) as scratch:
        ImageFile._save(image, scratch, [ImageFile._Tile("gif", (0, 0, *size), 0, ("L", bits))])
        scratch.seek(0)
        return scratch.read()
