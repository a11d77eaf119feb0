"""Clips made by hand, and readers that share no code with the writers."""

import subprocess
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import imageio.v3 as iio
import imageio_ffmpeg
import numpy as np
import pytest

from animkit import Output
from animkit.core.clip import Clip
from animkit.output.write import write


def make_clip(frames, *, fps=10, scale=1, numbers=None, partial=False):
    frames, fps = np.array(frames, np.uint8), Fraction(fps)

    return Clip(
        name="clip",
        size=(frames.shape[2], frames.shape[1]),
        scale=scale,
        fps=fps,
        numbers=range(len(frames)) if numbers is None else numbers,
        transparent=bool(frames[..., 3].min() < 255),
        prepare=lambda times: (frames[int(time * fps)].copy for time in times),
        partial=partial,
    )


@pytest.fixture(name="clip")
def clip_fixture():
    return make_clip


@pytest.fixture
def save():
    """Write a clip, or frames, to one destination in an empty working folder."""

    def save(source, destination, *, jobs=2, force=False, inputs=(), **options):
        source = source if isinstance(source, Clip) else make_clip(source)
        [written] = write(source, [destination], Output(**options), jobs=jobs, force=force, inputs=inputs)
        return written

    return save


@pytest.fixture(scope="session")
def noise():
    """Seeded frames in a number of colours, of which a share of the pixels changes each frame."""

    def noise(count, colors, *, size=(37, 21), alphas=(255,), change=1.0, seed=0):
        random = np.random.default_rng(seed)
        words = random.choice(1 << 24, colors, replace=False) | random.choice(alphas, colors) << 24
        palette = np.where(words >> 24, words, 0).astype("<u4")[:, None].view(np.uint8)
        shape = size[::-1]
        indices = [np.resize(random.permutation(colors), shape)]
        for _ in range(count - 1):
            changed = random.random(shape) < change
            changed.flat[random.integers(changed.size)] = True
            indices.append((indices[-1] + changed * random.integers(1, max(colors, 2), shape)) % colors)
        return palette[np.array(indices)]

    return noise


@pytest.fixture(scope="session")
def play():
    """An animation as imageio reads it: frames, delays in milliseconds, and its loop field."""

    def play(path):
        frames, delays = [], []
        with iio.imopen(path, "r", plugin="pillow") as file:
            loop = file.metadata(index=0).get("loop")
            for index, pixels in enumerate(file.iter(mode="RGBA")):
                frames.append(pixels * (pixels[..., 3:] > 0))
                delays.append(file.metadata(index=index)["duration"])
        return SimpleNamespace(frames=np.array(frames), delays=delays, loop=loop)

    return play


@pytest.fixture(scope="session")
def ffmpeg():
    program = imageio_ffmpeg.get_ffmpeg_exe()
    return lambda *arguments: subprocess.run([program, *map(str, arguments)], capture_output=True, check=True)


@pytest.fixture(scope="session")
def watch(ffmpeg):
    """A file as imageio-ffmpeg gives it: frames, seconds, and ffmpeg's account of the input."""

    def watch(path):
        path = Path(path).absolute()
        decoder = ["-c:v", "libvpx-vp9"] if path.suffix == ".webm" else []  # The one that reads alpha.
        exact = ["-sws_flags", "neighbor+accurate_rnd+full_chroma_int", "-fps_mode", "passthrough"]
        facts, *data = imageio_ffmpeg.read_frames(path, "rgba", 4, decoder, exact)
        pixels = np.frombuffer(b"".join(data), np.uint8).reshape(len(data), *facts["size"][::-1], 4)
        log = ffmpeg("-i", path, "-t", 0, "-f", "null", "-").stderr.decode(errors="replace")
        frames = pixels * (pixels[..., 3:] > 0)
        return SimpleNamespace(
            frames=frames, seconds=facts["duration"], text=log.partition("Stream mapping")[0]
        )

    return watch
