"""`pack` beside free-tex-packer and PyTexturePacker, and its density beside rectangle-packer's.

Run `npm install` in this folder for free-tex-packer, and set ANIMKIT_SAMPLES for the real sprites.
"""

import json
import shutil
import sys
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rpack
from PIL import Image, ImageDraw

from benchmarks.harness import ANIMKIT, SAMPLES, table, timed, verdict

FREE_TEX_PACKER = Path(__file__).resolve().parent / "node_modules" / "free-tex-packer-core"

# All three trim, merge duplicates if they can, leave no padding, and do not rotate.
NODE_SCRIPT = """
const fs = require("fs"), [packer, folder, out] = process.argv.slice(1);
const images = fs.readdirSync(folder, { recursive: true }).filter(name => name.endsWith(".png"))
  .map(path => ({ path, contents: fs.readFileSync(`${folder}/${path}`) }));
const options = { textureName: "atlas", width: 4096, height: 4096, padding: 0, allowRotation: false,
  packer: "MaxRectsPacker", packerMethod: "Smart" };
require(packer).packAsync(images, options)
  .then(files => files.forEach(file => fs.writeFileSync(`${out}/${file.name}`, file.buffer)));
"""
PYTHON_SCRIPT = """
import sys
from PyTexturePacker import Packer
Packer.create(
    max_width=4096, max_height=4096, enable_rotated=False, border_padding=0, shape_padding=0, trim_mode=1,
    atlas_format="json",
).pack(sys.argv[1], "atlas", sys.argv[2])
"""


def draw_sprites(folder, count, largest):
    """Shaded blobs of seeded sizes, each with a transparent border."""
    folder.mkdir()
    random = np.random.default_rng(count)
    for number in range(count):
        width, height = random.integers(8, largest, 2).tolist()
        image = Image.new("RGBA", (width + 4, height + 4))
        for inset in range(3):
            box = 2 + inset, 2 + inset, width + 1 - inset, height + 1 - inset
            ImageDraw.Draw(image).ellipse(box, tuple(random.integers(0, 256, 3).tolist()))
        image.save(folder / f"sprite{number}x.png")
    return folder


def measure(command, out, **options):
    """Seconds, and the pages' pixels and bytes."""
    out.mkdir(exist_ok=True)
    seconds = timed(command, before=lambda: [file.unlink() for file in out.iterdir()], **options)
    pages = list(out.glob("*.png"))
    pixels = sum(np.prod(Image.open(page).size) for page in pages)
    return seconds, pixels, sum(page.stat().st_size for page in pages)


def ours(folder, out):
    return [*ANIMKIT, "pack", folder, "--padding", "0", "-o", out / "atlas.json"]


def cells(seconds, pixels, size):
    return f"{seconds:.2f} s", f"{pixels / 1e6:.2f} Mpx", f"{size / 1e3:.0f} kB"


def race(name, folder, out):
    seconds, pixels, _ = mine = measure(ours(folder, out), out)
    yield name, "animkit", *cells(*mine), "", ""
    peers = {"PyTexturePacker": [sys.executable, "-c", PYTHON_SCRIPT, folder, out]}
    if FREE_TEX_PACKER.exists() and shutil.which("node"):
        peers["free-tex-packer"] = ["node", "-e", NODE_SCRIPT, FREE_TEX_PACKER, folder, out]
    else:
        yield name, "free-tex-packer", "not installed", "", "", "", ""
    for peer, command in peers.items():
        theirs = measure(command, out)
        ratio = theirs[0] / seconds
        yield name, peer, *cells(*theirs), f"{ratio:.1f}×", verdict(ratio >= 2 and pixels <= theirs[1])


def rectangle_packer_area(sizes):
    """Its smallest page no longer than 2:1. Left alone it prefers a strip, so both sides are bounded."""
    most = isqrt(2 * sum(width * height for width, height in sizes))
    pages = [rpack.bbox_size(sizes, rpack.pack(sizes, side, side)) for side in (most, most * 4 // 5)]
    return min(width * height for width, height in pages if max(width, height) <= 2 * min(width, height))


def density(name, folder, out):
    _, pixels, _ = measure(ours(folder, out), out, runs=1)
    atlas = json.loads((out / "atlas.json").read_text())
    sizes = [
        box[2:] for box in sorted({tuple(frame["frame"].values()) for frame in atlas["frames"].values()})
    ]
    area, (width, height) = sum(w * h for w, h in sizes), atlas["meta"]["size"].values()
    mine, theirs = area / pixels, area / rectangle_packer_area(sizes)
    met = mine >= max(0.96, theirs - 0.01) and max(width, height) <= 2 * min(width, height)
    return name, f"{width}×{height}", f"{mine:.1%}", f"{theirs:.1%}", verdict(met)


def main():
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        out = work / "out"
        sets = {"500 drawn sprites": draw_sprites(work / "some", 500, 96)}
        if SAMPLES:
            sets["201 platformer sprites"] = SAMPLES / "loose"
        table(
            "pack (target: 2× each peer, on no larger a page)",
            ["Sprites", "Packer", "Time", "Page", "PNG", "animkit's lead", "Target"],
            (row for name, folder in sets.items() for row in race(name, folder, out)),
        )
        many = measure(ours(draw_sprites(work / "many", 5000, 48), out), out)
        table(
            "pack at scale (target: 5 s)",
            ["Sprites", "Time", "Page", "PNG", "Target"],
            [("5,000 drawn sprites", *cells(*many), verdict(many[0] <= 5))],
        )
        if SAMPLES:
            table(
                "Density at padding 0 (target: 96%, and within a point of rectangle-packer)",
                ["Sprites", "Page", "animkit", "rectangle-packer", "Target"],
                [density("201 platformer sprites", SAMPLES / "loose", out)],
            )


if __name__ == "__main__":
    main()
