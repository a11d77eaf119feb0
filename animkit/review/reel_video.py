"""`reel.mp4`. Each scene is a segment of one size and rate, so that joining them encodes nothing."""

import os
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import groupby, repeat, tee
from math import ceil, floor
from pathlib import Path

import numpy as np
from PIL import Image

from ..art.fonts import Font, bundled_font
from ..clip import Clip
from ..output import ffmpeg
from ..output.settings import matted
from ..pixels import Pixels, as_pixels, as_words, draw_over, enlarged, tinted, to_word
from ..units import Color, nearest

SEGMENT = "segment.mp4"
_WIDTH, _HEIGHT, _FPS = 1280, 720, Fraction(30)
_CARD_FRAMES, _CARD_SCALE = 36, 4
_LEAST_SECONDS, _MOST_ZOOM = 2, 16
_PAPER, _RULE = (16, 18, 24, 255), (255, 194, 75, 255)
_TITLE, _FACTS = (233, 235, 242, 255), (154, 162, 184, 255)


def segment(clip: Clip, name: str) -> Clip:
    """A title card, and then the clip in the middle of the picture, repeated if it is very short."""
    clip, total = matted(clip, _PAPER), len(clip.numbers)
    seconds = total / clip.fps
    zoom = min(_WIDTH // clip.size[0], _HEIGHT // clip.size[1], _MOST_ZOOM)
    length = nearest(seconds * ceil(_LEAST_SECONDS / seconds) * _FPS)

    def number(time: Fraction) -> int | None:
        elapsed = time - _CARD_FRAMES / _FPS
        return None if elapsed < 0 else floor(elapsed * clip.fps) % total

    def framed(pixels: Pixels) -> Pixels:
        picture = as_pixels(enlarged(as_words(pixels), zoom)) if zoom else _shrunk(pixels)
        canvas = _paper(_WIDTH, _HEIGHT)
        height, width = picture.shape[:2]
        # An even corner keeps the colours of pixels that were enlarged to the codec's 2×2 blocks.
        left, top = (_WIDTH - width) // 4 * 2, (_HEIGHT - height) // 4 * 2
        canvas[top : top + height, left : left + width] = picture
        return canvas

    def draw(times: Iterable[Fraction]) -> Iterator[Pixels]:
        runs, ahead = tee((shown, sum(1 for _ in run)) for shown, run in groupby(map(number, times)))
        frames = map(framed, clip.draw(shown / clip.fps for shown, _ in ahead if shown is not None))
        for shown, held in runs:
            picture = enlarged(_card(clip, name), _CARD_SCALE) if shown is None else next(frames)
            yield from repeat(picture, held)

    # Always at scale 1: the codec's settings depend on the scale, and segments must share theirs.
    return Clip(name, (_WIDTH, _HEIGHT), 1, _FPS, range(_CARD_FRAMES + length), False, draw)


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
    zoom = 2 if len(name) <= 20 else 1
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
    ffmpeg.run([*source, "-c", "copy", "-f", "mp4", "-movflags", "+faststart", ffmpeg.url(destination)])
