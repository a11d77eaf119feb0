"""`check` beside rendering the same scene to PNG. Run with `python -m benchmarks.checking`."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.harness import ANIMKIT, table, timed, verdict

PRESETS = "roids", "parallax", "explorer", "shooter", "flipbook"


def row(preset, folder):
    subprocess.run([*ANIMKIT, "new", preset, str(folder)], check=True, capture_output=True)
    scene, frames = next(folder.glob("*.toml")), folder / "frames"
    timed([*ANIMKIT, "check", scene, "--update"], runs=1)
    check = timed([*ANIMKIT, "check", scene])
    render = timed(
        [*ANIMKIT, "render", scene, "-o", f"{frames}/"],
        before=lambda: shutil.rmtree(frames, ignore_errors=True),
    )
    count, lock = len([*frames.iterdir()]), next(folder.glob("*.lock")).stat().st_size
    times = f"{check:.2f} s", f"{render:.2f} s", f"{render / check:.1f}×"
    return preset, count, f"{lock / 1000:.1f} kB", *times, verdict(check <= render)


def main():
    header = "Scene", "Frames", "Lock", "check", "render to PNG", "Ratio", "Target 1×"
    with tempfile.TemporaryDirectory() as folder:
        table("Visual checks", header, (row(preset, Path(folder, preset)) for preset in PRESETS))


if __name__ == "__main__":
    main()
