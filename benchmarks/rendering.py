"""GIF, PNG, MP4 and frames in Python, beside the peer.

`python -m benchmarks.rendering [WORKLOAD...] [JOB...] [ours|samples]` runs a part.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import chdir
from importlib.util import find_spec
from itertools import islice, product
from pathlib import Path

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe
from PIL import Image

import animkit
from benchmarks import peer, workloads
from benchmarks.harness import ANIMKIT, SAMPLES, folder_bytes, race, table, verdict

OUTPUTS = {"gif": "a.gif", "png": "%04d.png", "mp4": "a.mp4"}
JOBS = (*OUTPUTS, "frames")
LIBRARIES = {"imageio": "Pillow + imageio", "moviepy": "MoviePy"}
HERE = Path(__file__).parent
PEER = [sys.executable, HERE / "peer.py"]
EVERY = 7
"""Quality is measured on every seventh frame."""


def decoded(path, shape):
    if path.endswith(".png"):  # ffmpeg's frame count restarts where indexed and RGB files alternate.
        return [
            np.asarray(Image.open(file).convert("RGB"))
            for file in sorted(Path(path).parent.iterdir())[::EVERY]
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


def render(job):
    return [*ANIMKIT, "render", "scene.toml", "-o", f"ours/{OUTPUTS[job]}"]


def decibels(value):
    return "exact" if value == np.inf else f"{value:.1f} dB"


def speeds(time, other):
    return f"{time:.2f} s", f"{other:.2f} s", f"**{other / time:.2f}×**"


def file_rows(name, job, ours, theirs):
    """`ours` and `theirs` are the frames that each side draws."""
    output = OUTPUTS[job]
    peers = {
        "gif": {"gif": ("GIF", 3, 1)},
        "png": {"png": ("PNG", 2 if name == "roids" else 4, 1.1)},
        "mp4": {"mp4": ("MP4", 2, 1.5), "tuned": ("MP4, tuned", 1.25, 1.4)},
    }[job]
    commands = {format: [*PEER, format, f"{format}/{output}", get_ffmpeg_exe()] for format in peers}
    times = race({"ours": render(job), **commands})
    quality = psnr(f"ours/{output}", ours)
    for format, (title, target, room) in peers.items():
        size, other_quality = folder_bytes("ours") / folder_bytes(format), psnr(f"{format}/{output}", theirs)
        good = quality >= other_quality - 0.3 or format == "tuned"
        met = times[format] / times["ours"] >= target and size <= room and good
        figures = *speeds(times["ours"], times[format]), f"{size:.2f}×"
        yield (
            name,
            title,
            *figures,
            f"{decibels(quality)}, {decibels(other_quality)}",
            f"{target}× {verdict(met)}",
        )


def frames_row(name, difference):
    ours = [sys.executable, "-c", "import animkit\nfor _ in animkit.frames('scene.toml'): pass"]
    time, other = race({"ours": ours, "peer": [*PEER, "frames"]}).values()
    same = f"differ by up to {difference}" if difference else "same pixels"
    return name, "Frames", *speeds(time, other), "", same, f"1× {verdict(other >= time)}"


def usual_rows():
    for name, job in product(("roids", "parallax"), OUTPUTS):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            workloads.write(workloads.workload(name, workloads.our_art()), Path())
            usual = {
                each: [sys.executable, HERE / "usual.py", each, f"{each}/{OUTPUTS[job]}"]
                for each in LIBRARIES
            }
            times = race({"ours": render(job), **usual})
            figures = (
                f"**{times[each] / times['ours']:.1f}×**, {folder_bytes('ours') / folder_bytes(each):.2f}×"
                for each in LIBRARIES
            )
            yield name, job.upper(), *figures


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
                else:
                    yield frames_row(name, difference)


def main(arguments=()):
    def chosen(names):
        return [name for name in names if name in arguments] or names

    arts = {
        "ours": ("the presets' art", workloads.our_art),
        "samples": ("other people's art", workloads.sample_art),
    }
    header = ["Workload", "Job", "animkit", "Peer", "Speed", "Size", "PSNR: ours, peer's", "Target"]
    for title, art in (arts[name] for name in chosen(list(arts)) if SAMPLES or name == "ours"):
        table(f"Rendering, with {title}", header, rows(art(), chosen(workloads.NAMES), chosen(JOBS)))
    if not arguments and all(map(find_spec, LIBRARIES)):
        table(
            "Against the usual tools: our speed, and our size",
            ["Workload", "Job", *LIBRARIES.values()],
            usual_rows(),
        )


if __name__ == "__main__":
    main(sys.argv[1:])
