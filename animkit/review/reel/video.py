"""`reel.mp4`. Each scene is a segment of one size and rate, so that joining them encodes nothing."""

import os
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, groupby, repeat, tee
from math import ceil, gcd
from pathlib import Path

import numpy as np
from PIL import Image

from animkit import limits
from animkit.art.fonts import Font, bundled_font
from animkit.core.clip import Clip, PendingFrame
from animkit.core.pixels import Pixels, as_pixels, as_words, draw_over, enlarged, tinted, to_word
from animkit.core.units import Color, nearest
from animkit.output.settings import matted
from animkit.output.video import yuv
from animkit.system import ffmpeg
from animkit.system.parallel import ordered_map

SEGMENT = "segment.mp4"
_WIDTH, _HEIGHT, _FPS = 1280, 720, 30
_CARD_FRAMES, _CARD_SCALE = 36, 4
_LEAST_SECONDS, _MOST_ZOOM = 2, 16
_MP4 = "-f mp4 -movflags +faststart"
_CODEC = (
    "-c:v libx264 -preset veryfast -crf 22 -x264-params "
    "weightp=0:weightb=0:subme=1:scenecut=0:b-adapt=0:b-pyramid=0:psy=0:aq-mode=0:chroma-qp-offset=-4"
)
_TAGS = (
    "-color_primaries bt709 -color_trc bt709 -colorspace bt709 -color_range tv -chroma_sample_location center"
)
_MATTE = 88, 94, 112, 255  # Both black outlines and white highlights show on it.
_PAPER, _RULE = (16, 18, 24, 255), (255, 194, 75, 255)
_TITLE, _FACTS = (233, 235, 242, 255), (154, 162, 184, 255)


def write_segment(clip: Clip, name: str, path: Path, threads: int) -> None:
    """A title card, and then the clip in the middle of the picture, repeated if it is very short.

    The MP4 writer is of no use here: it suits its settings to each clip, and unlike segments do not join.
    """
    seconds = len(clip.numbers) / clip.fps
    length = nearest(seconds * ceil(_LEAST_SECONDS / seconds) * _FPS)
    limits.FRAMES.check(length)
    zoom = min(_WIDTH // clip.size[0], _HEIGHT // clip.size[1], _MOST_ZOOM)
    late = gcd(zoom or 1, _WIDTH, _HEIGHT)  # The share of the zoom that can follow the colour conversion.

    def finish(run: tuple[PendingFrame, int]) -> Iterator[Pixels]:
        draw, times = run
        return repeat(yuv.convert(_framed(draw(), zoom, late), late), times)

    runs = ordered_map(finish, _held(matted(clip, _MATTE), length), threads)
    feed = chain(repeat(yuv.convert(_card(clip, name), _CARD_SCALE), _CARD_FRAMES), chain.from_iterable(runs))
    source = f"-f rawvideo -video_size {_WIDTH}x{_HEIGHT} -framerate {_FPS} -pixel_format yuv420p {_TAGS}"
    target = f"{_CODEC} -threads {threads} {_TAGS} {_MP4}"
    ffmpeg.run([*source.split(), "-i", "pipe:", *target.split(), ffmpeg.url(path)], feed)


def _held(clip: Clip, length: int) -> Iterator[tuple[PendingFrame, int]]:
    """The clip's own frames, each with how many frames of the video show it."""
    numbers = (index * clip.fps // _FPS % len(clip.numbers) for index in range(length))
    runs, ahead = tee((number, sum(1 for _ in run)) for number, run in groupby(numbers))
    pending = clip.prepare(number / clip.fps for number, _ in ahead)
    return zip(pending, (times for _, times in runs), strict=True)


def _framed(pixels: Pixels, zoom: int, late: int) -> Pixels:
    picture = as_pixels(enlarged(as_words(pixels), zoom // late)) if zoom else _shrunk(pixels)
    canvas, (height, width) = _paper(_WIDTH // late, _HEIGHT // late), picture.shape[:2]
    step = 1 + late % 2  # An even corner keeps enlarged pixels on the codec's 2×2 blocks of colour.
    top, left = ((canvas.shape[axis] - picture.shape[axis]) // (2 * step) * step for axis in (0, 1))
    canvas[top : top + height, left : left + width] = picture
    return canvas


def _paper(width: int, height: int) -> Pixels:
    return as_pixels(np.full((height, width), to_word(_PAPER), np.uint32))


def _shrunk(pixels: Pixels) -> Pixels:
    image = Image.fromarray(pixels).convert("RGBX")
    image.thumbnail((_WIDTH, _HEIGHT), Image.Resampling.BOX)
    return np.asarray(image)


@cache
def _font() -> Font:
    return bundled_font()


def _card(clip: Clip, name: str) -> Pixels:
    font, card = _font(), _paper(_WIDTH // _CARD_SCALE, _HEIGHT // _CARD_SCALE)
    height, width = card.shape[:2]

    def put(text: str, top: int, color: Color, zoom: int) -> None:
        line = font.line("".join(letter if font.has(letter) else "?" for letter in text)).pixels
        ink = as_pixels(enlarged(tinted(as_words(line), to_word(color)), zoom))[:, :width]
        draw_over(card[top:, (width - ink.shape[1]) // 2 :][: len(ink), : ink.shape[1]], ink)

    name = unicodedata.normalize("NFC", name)
    zoom = 2 if len(name) <= 18 else 1
    lines = textwrap.wrap(name, 40, max_lines=5, placeholder="...")
    step = font.line_height * zoom
    top = (height - len(lines) * step - 24) // 2
    for index, line in enumerate(lines):
        put(line, top + index * step, _TITLE, zoom)
    top += len(lines) * step
    card[top + 5, width // 2 - 12 : width // 2 + 12] = _RULE
    size = "×".join(str(side * clip.scale) for side in clip.size)
    put(
        f"{size} · {float(len(clip.numbers) / clip.fps):.4g} s · {float(clip.fps):.4g} fps",
        top + 12,
        _FACTS,
        1,
    )
    return card


def join(segments: Sequence[Path], destination: Path) -> None:
    """`destination` is staged, so the list that is written beside it goes with its folder."""
    quoted = (ffmpeg.url(path).replace("'", r"'\''") for path in segments)
    listing = destination.with_suffix(".txt")
    listing.write_bytes(os.fsencode("".join(f"file '{url}'\n" for url in quoted)))
    source = ["-f", "concat", "-safe", "0", "-i", ffmpeg.url(listing)]
    ffmpeg.run([*source, "-c", "copy", *_MP4.split(), ffmpeg.url(destination)])
