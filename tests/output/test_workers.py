"""The command as a process: its workers, signals and rivals."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import animkit

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def start(*arguments):
    command = [sys.executable, "-m", "animkit", "render", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


def child_of(process):
    """A worker or ffmpeg that has settled to its work."""
    seen = None
    while process.poll() is None:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        if children and children == seen:
            return int(children[0])
        seen = children
        time.sleep(0.1)
    pytest.fail(process.stderr.read())


@linux
@pytest.mark.parametrize("name", ["a.gif", "a_%d.png", "a.mp4"])
@pytest.mark.parametrize("blow", ["SIGINT", "SIGTERM", "child"])
def test_a_blow_leaves_a_message_the_earlier_files_and_nothing_else(run, name, blow):
    run("render", "flipbook", "--seconds", 0.1, "-o", name)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with start("parallax", "--seconds", 600, "--jobs", 2, "-o", name) as process:
        child = child_of(process)
        os.kill(*(child, signal.SIGKILL) if blow == "child" else (process.pid, getattr(signal, blow)))
        message = process.stderr.read()
    assert process.returncode == (2 if blow == "child" else 130)
    assert message.startswith(f"error: {name}: " if blow == "child" else "interrupted")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert not Path(f"/proc/{child}").exists()


def test_two_renders_at_one_output_leave_one_of_them_whole(run):
    rivals = [start("roids", "--seconds", 2, "--seed", seed, "-o", "a.gif") for seed in (1, 2)]
    assert [(rival.communicate(), rival.returncode)[1] for rival in rivals] == [0, 0]
    assert os.listdir() == ["a.gif"]
    with Image.open("a.gif") as gif:
        seen = np.array([frame.convert("RGBA") for frame in ImageSequence.Iterator(gif)])
    wanted = (list(animkit.frames(animkit.load("roids", seconds=2, seed=seed))) for seed in (1, 2))
    assert any(np.array_equal(seen, frames) for frames in wanted)


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
@pytest.mark.parametrize("background", ["black", "transparent"])
def test_forks_threads_and_one_worker_write_the_same_file(tmp_path, name, background):
    layer = {"type": "image", "art": "asteroid", "frame_time": "900ms", "show": "0.2s", "hide": "2.4s"}
    changes = {"layer": [layer]}
    scene = animkit.load("roids", seconds=3, size=(70, 70), background=background, set=changes)

    def written(jobs):
        [file] = animkit.render(scene, tmp_path / name, jobs=jobs)
        return file.path.read_bytes()

    alone, forked = written(1), written(3)
    with ThreadPoolExecutor(1) as pool:  # A program with threads of its own is not forked.
        assert alone == forked == pool.submit(written, 4).result()
    with Image.open(tmp_path / name) as image:
        assert image.n_frames == 5
