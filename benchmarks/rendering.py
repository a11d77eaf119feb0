"""GIF, PNG, MP4 and frames in Python, beside the peer.

`python -m benchmarks.rendering [WORKLOAD...] [JOB...] [ours|samples]` runs a part.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image

import animkit
from benchmarks import peer, workloads
from benchmarks.harness import ANIMKIT, SAMPLES, table, timed, verdict

OUTPUTS = {"gif": "out/a.gif", "png": "out/%04d.png", "mp4": "out/a.mp4"}
JOBS = (*OUTPUTS, "frames", "usual")
HERE = Path(__file__).parent
PEER = [sys.executable, HERE / "peer.py"]
EVERY = 7
"""Quality is measured on every seventh frame."""


def empty():
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()


def decoded(path, shape):
    if path.endswith(".png"):  # ffmpeg's frame count restarts where indexed and RGB files alternate.
        return [
            np.asarray(Image.open(file).convert("RGB")) for file in sorted(Path("out").iterdir())[::EVERY]
        ]
    select = f"{'fps=30,' * path.endswith('.gif')}select=not(mod(n\\,{EVERY}))"
    raw = "-fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 -"
    command = [get_ffmpeg_exe(), "-v", "error", "-i", path, "-vf", select, *raw.split()]
    data = subprocess.run(command, capture_output=True, check=True).stdout
    return np.frombuffer(data, np.uint8).reshape(-1, *shape)


def psnr(path, truth):
    """In RGB, against the frames that went in. Infinite when they are the same."""
    pairs = zip(decoded(path, truth[0].shape), truth, strict=True)
    error = np.mean([np.mean(np.square(a - b.astype(np.float32))) for a, b in pairs])
    return 10 * np.log10(255**2 / error) if error else np.inf


def measure(command, output, truth, **options):
    seconds = timed(command, before=empty, **options)
    return seconds, sum(path.stat().st_size for path in Path("out").iterdir()), psnr(output, truth)


def decibels(value):
    return "exact" if value == np.inf else f"{value:.1f} dB"


def file_rows(name, job, ours, theirs):
    """`ours` and `theirs` are the frames that each side draws."""
    output = OUTPUTS[job]
    time, size, quality = measure([*ANIMKIT, "render", "scene.toml", "-o", output], output, ours)
    peers = {
        "gif": [("gif", "GIF", 3, 1)],
        "png": [("png", "PNG", 2 if name == "roids" else 4, 1.1)],
        "mp4": [("mp4", "MP4", 2, 1.5), ("tuned", "MP4, tuned peer", 1.25, 1.4)],
    }
    for format, title, target, room in peers[job]:
        other, other_size, other_quality = measure([*PEER, format, output, get_ffmpeg_exe()], output, theirs)
        good = quality >= other_quality - 0.3 or format == "tuned"
        met = other / time >= target and size / other_size <= room and good
        figures = f"{time:.2f} s", f"{other:.2f} s", f"**{other / time:.2f}×**", f"{size / other_size:.2f}×"
        yield (
            name,
            title,
            *figures,
            f"{decibels(quality)}, {decibels(other_quality)}",
            f"{target}×",
            verdict(met),
        )


def frames_row(name, difference):
    time = timed([sys.executable, "-c", "import animkit\nfor _ in animkit.frames('scene.toml'): pass"])
    other = timed([*PEER, "frames"])
    same = f"within {difference} levels" if difference else "same pixels"
    return (
        name,
        "Frames",
        f"{time:.2f} s",
        f"{other:.2f} s",
        f"**{other / time:.2f}×**",
        "",
        same,
        "1×",
        verdict(other >= time),
    )


def usual_rows(name, truth):
    for job, output in OUTPUTS.items():
        time, size, _ = measure([*ANIMKIT, "render", "scene.toml", "-o", output], output, truth)
        for library, title in ("imageio", "Pillow + imageio"), ("moviepy", "MoviePy"):
            if find_spec(library):
                command = [sys.executable, HERE / "usual.py", library, output]
                other = timed(command, before=empty, runs=1)
                other_size = sum(path.stat().st_size for path in Path("out").iterdir())
                figures = (
                    f"{time:.2f} s",
                    f"{other:.2f} s",
                    f"**{other / time:.2f}×**",
                    f"{size / other_size:.2f}×",
                )
                yield name, f"{job.upper()}, against {title}", *figures, "", "", ""


def rows(art, names, jobs):
    for name in names:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            workloads.write(workloads.workload(name, art), Path())
            ours = [frame[..., :3] for frame in islice(animkit.frames("scene.toml"), 0, None, EVERY)]
            drawn = peer.arrays(json.loads(Path("script.json").read_text()))
            theirs = [frame[..., 2::-1] for frame in islice(drawn, 0, None, EVERY)]
            difference = max(abs(a.astype(np.int16) - b).max() for a, b in zip(ours, theirs, strict=True))
            if difference > 8:  # SDL rounds its alpha blend differently, and the error adds up.
                sys.exit(f"{name}: the peer draws other frames, by up to {difference} levels")
            for job in jobs:
                if job in OUTPUTS:
                    yield from file_rows(name, job, ours, theirs)
                elif job == "frames":
                    yield frames_row(name, difference)
                elif name in ("roids", "parallax"):
                    yield from usual_rows(name, ours)


def main(arguments=()):
    def chosen(names):
        return [name for name in names if name in arguments] or names

    arts = {
        "ours": ("the presets' art", workloads.our_art),
        "samples": ("other people's art", workloads.sample_art),
    }
    header = ["Workload", "Job", "animkit", "Peer", "Speed", "Size", "PSNR: ours, peer's", "Target", ""]
    for title, art in (arts[name] for name in chosen(list(arts)) if SAMPLES or name == "ours"):
        table(f"Rendering, with {title}", header, rows(art(), chosen(workloads.NAMES), chosen(JOBS)))


if __name__ == "__main__":
    main(sys.argv[1:])
