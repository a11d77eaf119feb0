"""The peer: a careful pygame-ce script that pipes raw frames to the same ffmpeg.

`python peer.py FORMAT OUTPUT [FFMPEG]` plays script.json from the working directory.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

os.environ |= {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}

import pygame

KEY = 255, 0, 255
OPTIONS = {
    "mp4": ["-c:v", "libx264", "-pix_fmt", "yuv420p"],
    "tuned": ["-c:v", "libx264", "-pix_fmt", "yuv420p", "-preset", "veryfast", "-crf", "20"],
}
PALETTE = "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"


def load(path, count):
    """A strip's frames, each in the form that SDL draws fastest."""
    strip = pygame.image.load(path).convert_alpha()
    solid, visible = (pygame.mask.from_surface(strip, level).count() for level in (254, 0))
    width, height = strip.get_width() // count, strip.get_height()
    frames = [strip.subsurface(n * width, 0, width, height).copy() for n in range(count)]
    if solid < visible:
        return frames
    flats = [pygame.Surface((width, height)).convert() for _ in frames]
    for flat, frame in zip(flats, frames, strict=True):
        flat.fill(KEY)
        flat.blit(frame, (0, 0))
        if solid < strip.get_width() * height:
            flat.set_colorkey(KEY, pygame.RLEACCEL)
    return flats


def surfaces(script):
    width, height = script["size"]
    screen = pygame.display.set_mode((width, height), depth=32)
    scrolls = [(load(path, 1)[0], y, speed) for path, y, speed in script["scrolls"]]
    sprites = [(load(path, count), pace, motions) for path, count, pace, motions in script["sprites"]]
    stars = [[tuple(place), 0x808080] for place in script["stars"]]
    for tick, twinkles in enumerate(script["twinkles"]):
        if not scrolls:
            screen.fill(0)
        for star, grey in twinkles:
            stars[star][1] = grey * 0x010101
        for place, color in stars:
            screen.set_at(place, color)
        for image, y, speed in scrolls:
            step = image.get_width()
            screen.fblits([(image, (x, y)) for x in range(tick * speed % step - step, width, step)])
        for frames, pace, motions in sprites:
            image = frames[tick // pace % len(frames)]
            w, h = image.get_size()
            across, down = width + w, height + h
            screen.fblits(
                [
                    (
                        image,
                        (
                            int((x + dx * tick + w) % across + 0.5) - w,
                            int((y + dy * tick + h) % down + 0.5) - h,
                        ),
                    )
                    for x, y, dx, dy in motions
                ]
            )
        yield screen


def arrays(script):
    """Each frame as a new array of blue, green, red and padding."""
    import numpy as np

    width, height = (side * script["scale"] for side in script["size"])
    large = None
    for screen in surfaces(script):
        if script["scale"] > 1:
            large = large or pygame.Surface((width, height)).convert()
            screen = pygame.transform.scale(screen, (width, height), large)
        yield np.frombuffer(screen.get_buffer(), np.uint8).reshape(height, width, 4).copy()


def encode(script, format, output, ffmpeg):
    scale = script["scale"]
    filters = [f"scale=iw*{scale}:ih*{scale}:flags=neighbor"] * (scale > 1) + [PALETTE] * (format == "gif")
    command = [ffmpeg, "-y", "-v", "error", "-f", "rawvideo", "-pix_fmt", "bgr0", "-r", "30"]
    command += ["-s", "{}x{}".format(*script["size"]), "-i", "-", *["-vf", ",".join(filters)] * bool(filters)]
    with subprocess.Popen(
        [*command, *OPTIONS.get(format, []), output], stdin=subprocess.PIPE, pipesize=1 << 20
    ) as process:
        for screen in surfaces(script):
            process.stdin.write(screen.get_buffer())
    return process.returncode


if __name__ == "__main__":
    script = json.loads(Path("script.json").read_text())
    sys.exit(sum(0 for _ in arrays(script)) if sys.argv[1] == "frames" else encode(script, *sys.argv[1:]))
