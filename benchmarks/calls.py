"""Each public function and its command, on one small and one large input that nothing was tuned to."""

import shutil
import subprocess
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
from PIL import Image

import animkit
from benchmarks.harness import ANIMKIT, RUNS, SAMPLES, table

KEY, CELL = (0, 0x93, 0x92), (24, 32)
SCENE = """size = [{width}, {height}]
seconds = 2
art.beast = {{ path = "sheet.png", key = "#009392", cell = [24, 32] }}
[[layer]]
type = "sprites"
[[layer.sprite]]
art = "beast"
count = {count}
position = [{{ min = 0, max = {width} }}, {{ min = 0, max = {height} }}]
velocity = [2, 1]
"""


def milliseconds(job):
    """The best time of a function, or of a command line, with no output left from the run before."""
    best = float("inf")
    for _ in range(RUNS + 1):
        shutil.rmtree("out", ignore_errors=True)
        Path("out").mkdir()
        start = time.perf_counter()
        if callable(job):
            job()
        else:
            subprocess.run(job, check=True, capture_output=True)
        best = min(best, time.perf_counter() - start)
    return 1000 * best


def keyed():
    pixels = np.array(Image.open("sheet.png").convert("RGBA"))
    pixels[pixels.view("<u4")[..., 0] == int.from_bytes(bytes([*KEY, 255]), "little")] = 0
    return pixels


def pillow_mask():
    Image.fromarray(keyed()[..., 3] == 0).save("out/mask.png")


def pillow_slice():
    sheet = Image.fromarray(keyed())
    for y, x in np.ndindex(sheet.height // CELL[1], sheet.width // CELL[0]):
        left, top = x * CELL[0], y * CELL[1]
        sheet.crop((left, top, left + CELL[0], top + CELL[1])).save(f"out/{y}_{x}.png")


def jobs():
    """A name, the call, its command, and a peer for each of those two or None."""
    cut, options = {"key": "#009392", "cell": CELL}, "--key #009392 --cell 24x32"
    magick = "convert sheet.png -transparent #009392"
    return [
        ("load_art", lambda: animkit.load_art(animkit.ArtSpec(path="sheet.png", **cut)), None, keyed, None),
        (
            "make_mask",
            lambda: animkit.make_mask("sheet.png", "out/", key="#009392"),
            "make-mask sheet.png --key #009392 -o out/",
            pillow_mask,
            f"{magick} -alpha extract -negate out/mask.png",
        ),
        (
            "slice_sheet",
            lambda: animkit.slice_sheet("sheet.png", "out/", **cut),
            f"slice sheet.png {options} -o out/",
            pillow_slice,
            f"{magick} -crop 24x32 +repage out/%d.png",
        ),
        ("info", lambda: animkit.info("sheet.png"), "info sheet.png", None, "identify -format %k sheet.png"),
        *(
            (name, call, command, None, None)
            for name, call, command in [
                (
                    "pack",
                    lambda: animkit.pack(["sheet.png"], "out/a.json", **cut),
                    f"pack sheet.png {options} -o out/a.json",
                ),
                ("read_spec", lambda: animkit.read_spec("a.toml"), None),
                ("load", lambda: animkit.load("a.toml"), None),
                ("frame", lambda: animkit.frame("a.toml", 59), "render a.toml --frame 59 -o out/a.png"),
                ("frames", lambda: sum(1 for _ in animkit.frames("a.toml")), None),
                ("actors", lambda: sum(1 for _ in animkit.actors("a.toml")), None),
                ("render", lambda: animkit.render("a.toml", "out/a.gif"), "render a.toml -o out/a.gif"),
                ("check", lambda: animkit.check("a.toml"), "check a.toml"),
                ("diff", lambda: animkit.diff("a.toml", output="out"), "diff a.toml -o out"),
                ("reel", lambda: animkit.reel(["a.toml"], "out"), "reel a.toml -o out"),
                ("merge_reels", lambda: animkit.merge_reels(["shard"], "out"), "reel --merge shard -o out"),
                ("new", lambda: animkit.new("roids", "out"), "new roids out"),
                ("list_presets", animkit.list_presets, "list"),
                ("json_schema", animkit.json_schema, None),
            ]
        ),
    ]


def cell(ours, peer):
    if ours is None:
        return ""
    spent = milliseconds(ours)
    return f"{spent:,.1f}" + (f" ({milliseconds(peer) / spent:.1f}×)" if peer else "")


def columns(side):
    """Every job's two cells, on `side` × `side` copies of the sheet, in a scene changed since its commit."""
    sheet = np.tile(Image.open(SAMPLES / "keyed/Animal.png").convert("RGB"), (side, side, 1))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Image.fromarray(sheet).save("sheet.png")
        scene = SCENE.format(width=sheet.shape[1], height=sheet.shape[0], count=10 * side**2)
        Path("a.toml").write_text(f"seed = 9\n{scene}")
        for command in "init", "add .", "-c user.name=animkit -c user.email=animkit@localhost commit -m a":
            subprocess.run(["git", *command.split()], check=True, capture_output=True)
        Path("a.toml").write_text(scene)
        animkit.check("a.toml", update=True)
        subprocess.run(
            [*ANIMKIT, "reel", "a.toml", "--shard", "1/1", "-o", "shard"], check=True, capture_output=True
        )
        return [
            (cell(call, script), cell(command and [*ANIMKIT, *command.split()], tool and tool.split()))
            for _, call, command, script, tool in jobs()
        ]


def main():
    if not SAMPLES or not shutil.which("convert"):
        return print("\ncalls: skipped, since it needs ANIMKIT_SAMPLES and ImageMagick")
    table(
        "Milliseconds for one input, and our speed against a peer",
        ["Function", "Small: call", "Small: command", "Large: call", "Large: command"],
        (
            (f"`{job[0]}`", *small, *large)
            for job, small, large in zip(jobs(), columns(1), columns(4), strict=True)
        ),
    )
