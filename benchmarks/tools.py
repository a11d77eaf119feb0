"""`make-mask` and `slice` on 200 files, beside ImageMagick. Run with `python -m benchmarks.tools`."""

import shutil
import tempfile
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.harness import ANIMKIT, folder_bytes, race, table, verdict

FILES, COLUMNS, ROWS = 200, 4, 2
CELLS = 64, 160
KEY = "#ff00ff"
MASK = ["-transparent", KEY, "-alpha", "extract", "-negate"]
CUT = ["-transparent", KEY, "-crop", f"{COLUMNS}x{ROWS}@", "+repage"]
JOBS = [
    ("make-mask, PNG", "png", ["make-mask"], MASK),
    ("make-mask, BMP", "bmp", ["make-mask"], MASK),
    ("slice, grid given", "png", ["slice", "--grid", f"{COLUMNS}x{ROWS}", "--key", KEY], CUT),
    ("slice, layout found", "png", ["slice"], CUT),
]


def sheet(seed, cell):
    """Speckled blobs of 48 colours on magenta."""
    random = np.random.default_rng(seed)
    size = COLUMNS * cell, ROWS * cell
    shape = Image.new("1", size)
    for x, y in np.ndindex(COLUMNS, ROWS):
        left, top, right, bottom = random.integers(2, 14, 4)
        box = x * cell + left, y * cell + top, (x + 1) * cell - right, (y + 1) * cell - bottom
        ImageDraw.Draw(shape).ellipse(box, fill=1)
    colors = random.integers(0, 240, (48, 3), np.uint8)[random.integers(0, 48, (size[1] // 2, size[0] // 2))]
    texture = Image.fromarray(colors).resize(size, Image.Resampling.NEAREST)
    return Image.composite(texture, Image.new("RGB", size, KEY), shape)


def pictures(folder):
    """A checksum of each file's visible pixels, in an order that ignores the names."""
    found = []
    for path in folder.iterdir():
        with Image.open(path) as image:
            pixels = np.asarray(image.convert("RGBA"))
        found.append(zlib.crc32(pixels * (pixels[..., 3:] > 0)))
    return sorted(found)


def rows(folder, cell):
    for number in range(FILES):
        image = sheet(number, cell)
        for suffix in "png", "bmp":
            image.save(folder / f"sheet{number}.{suffix}")
    for title, suffix, ours, theirs in JOBS:
        files = [f"sheet{number}.{suffix}" for number in range(FILES)]
        commands = {
            "ours": [*ANIMKIT, *ours, *files, "-o", "ours/"],
            "theirs": ["mogrify", "-path", "theirs", *theirs, *files],
        }
        our_time, time = race(commands, cwd=folder).values()
        size = folder_bytes(folder / "ours") / folder_bytes(folder / "theirs")
        speed, same = time / our_time, pictures(folder / "ours") == pictures(folder / "theirs")
        figures = f"{our_time:.2f} s", f"{time:.2f} s", f"{speed:.1f}×", f"{size:.2f}×"
        yield title, *figures, "same" if same else "**differ**", verdict(speed >= 2 and same)


def main():
    if not shutil.which("mogrify"):
        return print("\nmake-mask and slice: skipped, since ImageMagick's mogrify is not installed")
    header = ["Job", "animkit", "mogrify", "Speed", "Size", "Pixels", "Target 2×"]
    for cell in CELLS:
        with tempfile.TemporaryDirectory() as folder:
            title = f"make-mask and slice: {FILES} keyed sheets of {COLUMNS * cell}×{ROWS * cell}"
            table(title, header, rows(Path(folder), cell))


if __name__ == "__main__":
    main()
