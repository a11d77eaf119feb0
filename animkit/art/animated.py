"""Animated GIF, APNG and WebP, played as a browser plays them; and cells that are decoded on demand.

Pillow decodes each frame as a still image, and the frames are composed here. Its own players fill cleared
GIF pixels with the background colour, and blend the alpha of APNG frames wrongly.
"""

import io
import struct
import threading
import weakref
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, cast

import numpy as np
from PIL import Image

from .. import limits
from ..cell import Cell
from ..errors import AnimkitError, at
from ..pixels import OPAQUE, Pixels, Rect, Words, as_words, draw_over
from .decode import opened, pixels_of
from .model import Animation, Art

Size = tuple[int, int]
Player = Generator[Pixels, None, None]

HELD_BYTES = 64 << 20
"""An animation that decodes to more than this is streamed."""
_RECENT_BYTES = 24 << 20
_PLAYERS = 4


def footage(
    path: Path, size: Size, sources: Sequence[Pixels | Callable[[], Pixels]], times: Sequence[Fraction]
) -> Art:
    """Art that plays its frames in order."""
    count, digits = len(sources), len(str(len(sources) - 1))
    names = [f"{path.stem}_{number:0{digits}}" for number in range(count)] if count > 1 else [path.stem]
    cells = tuple(Cell(source, size, (0, 0), name) for source, name in zip(sources, names, strict=True))
    return Art(cells, Animation(tuple(range(len(cells))), tuple(times)), {}, (path,))


class Stream:
    """Any frame of something that only plays forwards. `play(n)` starts a player at frame `n`.

    Each frame is decoded once in forward play, for a few sprites that are out of step too. The latest
    frames are kept, for threads that ask out of order and for reverse play.
    """

    def __init__(self, play: Callable[[int], Player], count: int, size: Size) -> None:
        self._play, self._count = play, count
        self._room = max(_PLAYERS, _RECENT_BYTES // (4 * size[0] * size[1]))
        self._recent: dict[int, Pixels] = {}
        self._players: list[tuple[int, Player]] = []  # With the number of the frame that each gives next.
        self._lock = threading.Lock()
        weakref.finalize(self, _close, self._players)

    def sources(self) -> list[Callable[[], Pixels]]:
        return [partial(self._frame, number) for number in range(self._count)]

    def _frame(self, number: int) -> Pixels:
        with self._lock:
            if number not in self._recent:
                self._advance(number)
            return self._recent[number]

    def _advance(self, number: int) -> None:
        if behind := [entry for entry in self._players if entry[0] <= number]:
            position, player = nearest = max(behind, key=lambda entry: entry[0])
            self._players.remove(nearest)
        else:
            position = max(0, number + 1 - self._room)
            player = self._play(position)
        for passed in range(position, number + 1):
            self._recent.pop(passed, None)
            self._recent[passed] = next(player)
            if len(self._recent) > self._room:
                del self._recent[next(iter(self._recent))]
        if number + 1 == self._count:
            player.close()
        else:
            self._players.append((number + 1, player))
        if len(self._players) > _PLAYERS:
            self._players.pop(0)[1].close()


def _close(players: list[tuple[int, Player]]) -> None:
    for _, player in players:
        if not player.gi_running:  # type: ignore[attr-defined]
            player.close()


class _Patch(NamedTuple):
    """One frame's change to the picture."""

    still: bytes
    """A whole image file."""
    rect: Rect
    seconds: Fraction
    blends: bool
    afterwards: Literal["keep", "clear", "restore"]


class _Film(NamedTuple):
    size: Size
    patches: list[_Patch]
    loops: bool


def read(path: Path) -> Art | None:
    """The frames of an animated file; None for any other."""
    with opened(path) as image:
        split = _SPLITTERS.get(image.format or "")
        if split is None or not getattr(image, "is_animated", False):
            return None
    with at(path):
        try:
            film = split(path.read_bytes())
        except (struct.error, IndexError, KeyError):
            raise AnimkitError("is cut short or damaged; save it again") from None
        limits.FRAMES.check(len(film.patches))
        for width, height in [film.size, *(patch.rect[2:] for patch in film.patches)]:
            limits.IMAGE_PIXELS.check(width * height)
    play, count = partial(_play, path, film), len(film.patches)
    held = 4 * film.size[0] * film.size[1] * count <= HELD_BYTES
    # Browsers show a frame of 10 ms or less for 100 ms.
    times = [patch.seconds if patch.seconds * 100 > 1 else Fraction(1, 10) for patch in film.patches]
    art = footage(path, film.size, list(play(0)) if held else Stream(play, count, film.size).sources(), times)
    return art._replace(default=art.default._replace(loop=film.loops))


def _play(path: Path, film: _Film, start: int) -> Player:
    canvas = np.zeros((*film.size[::-1], 4), np.uint8)
    for number, patch in enumerate(film.patches):
        x, y, width, height = patch.rect
        area = canvas[y : y + height, x : x + width]
        before = area.copy() if patch.afterwards == "restore" else 0
        if area.size:
            with at(f"{path}: frame {number}"):
                pixels = _decoded(patch)[: area.shape[0], : area.shape[1]]
            if not patch.blends:
                area[...] = pixels
            elif is_hard(words := as_words(pixels)):
                np.copyto(as_words(area), words, where=words > 0)
            else:
                draw_over(area, pixels)
        if number >= start:
            yield canvas.copy()
        if patch.afterwards != "keep":
            area[...] = before


def is_hard(words: Words) -> bool:
    """Whether every pixel is either clear or opaque."""
    return not ((words > 0) & (words < OPAQUE)).any()


def _decoded(patch: _Patch) -> Pixels:
    file = io.BytesIO(patch.still)
    try:
        with Image.open(file) as image:
            if image.size != patch.rect[2:]:
                raise ValueError
            return pixels_of(image, cast(Path, file))
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        raise AnimkitError("is damaged; save the file again") from None


def _gif(data: bytes) -> _Film:
    def table(flags: int, start: int) -> bytes:
        return data[start : start + (3 << (flags & 7) + 1)] if flags & 0x80 else b""

    def after_blocks(place: int) -> int:
        while data[place]:
            place += data[place] + 1
        return place + 1

    *size, shared_flags = struct.unpack_from("<HHB", data, 6)
    shared = table(shared_flags, 13)
    place, patches, control, loops = 13 + len(shared), [], bytes(4), False
    while place < len(data) and data[place] != ord(";"):
        if data[place] == ord("!"):
            if data[place + 1] == 0xF9:
                control = data[place + 3 : place + 7]
            loops |= data.startswith((b"\xff\x0bNETSCAPE2.0", b"\xff\x0bANIMEXTS1.0"), place + 1)
            place = after_blocks(place + 2)
        elif data[place] == ord(","):
            x, y, width, height, flags = struct.unpack_from("<4HB", data, place + 1)
            own = table(flags, place + 10)
            start = place + 10 + len(own)
            place = after_blocks(start + 1)
            still = b"GIF89a" + struct.pack("<HHBxx", width, height, (flags if own else shared_flags) & 0x87)
            still += (own or shared) + b"!\xf9\x04" + control + b"\0,"
            still += struct.pack("<4xHHB", width, height, flags & 0x40) + data[start:place] + b";"
            packed, delay = struct.unpack("<BHx", control)
            disposal = packed >> 2 & 7  # Some encoders write 4 for 3.
            afterwards: Literal["keep", "clear", "restore"] = (
                "clear" if disposal == 2 else "restore" if disposal in (3, 4) else "keep"
            )
            patches.append(
                _Patch(still, (x, y, width, height), Fraction(delay, 100), bool(packed & 1), afterwards)
            )
            control = bytes(4)
        else:
            place += 1  # Padding between blocks.
    x, y, width, height = patches[0].rect  # The first frame may enlarge the picture; the rest are clipped.
    return _Film((max(size[0], x + width), max(size[1], y + height)), patches, loops)


def _png_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    place = 8
    while (head := struct.unpack_from(">I4s", data, place))[1] != b"IEND":
        body = data[place + 8 : place + 8 + head[0]]
        if data[place : (place := place + 12 + head[0])] != _png_chunk(head[1], body):
            raise struct.error
        yield head[1], body


def _png_chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _apng(data: bytes) -> _Film:
    other: dict[bytes, bytes] = {}
    frames: list[tuple[bytes, list[bytes]]] = []
    for kind, body in _png_chunks(data):
        if kind == b"fcTL":
            frames.append((body, []))
        elif kind not in (b"IDAT", b"fdAT"):
            other[kind] = body
        elif frames:  # Data ahead of the first frame is a poster for viewers that cannot animate.
            frames[-1][1].append(body if kind == b"IDAT" else body[4:])
    count, plays = struct.unpack(">II", other[b"acTL"])
    if count != len(frames):
        raise AnimkitError(f"declares {count} frames and holds {len(frames)}; save it again")
    colors = [(kind, other[kind]) for kind in (b"PLTE", b"tRNS") if kind in other]
    patches = []
    for control, parts in frames:
        width, height, x, y, delay, unit, disposal, blends = struct.unpack(">4x4I2H2B", control)
        header = control[4:12] + other[b"IHDR"][8:]
        chunks = [(b"IHDR", header), *colors, (b"IDAT", b"".join(parts)), (b"IEND", b"")]
        still = data[:8] + b"".join(_png_chunk(*chunk) for chunk in chunks)
        seconds = Fraction(delay, unit or 100)
        patches.append(
            _Patch(still, (x, y, width, height), seconds, blends, ("keep", "clear", "restore")[disposal])
        )
    return _Film(struct.unpack_from(">II", other[b"IHDR"]), patches, plays != 1)


def _webp(data: bytes) -> _Film:
    def numbers(body: bytes) -> list[int]:
        return [int.from_bytes(body[start : start + 3], "little") for start in range(0, len(body), 3)]

    place, end, patches, loops = 12, 8 + int.from_bytes(data[4:8], "little"), [], True
    while place < end:
        kind, length = struct.unpack_from("<4sI", data, place)
        body = data[place + 8 : place + 8 + length]
        place += 8 + length + length % 2
        if kind == b"ANIM":
            loops = body[4:6] != b"\1\0"
        elif kind == b"ANMF":
            x, y, width, height, delay, flags = numbers(body[:16])
            inside = b"WEBPVP8X" + struct.pack("<II", 10, 0x10) + body[6:12] + body[16:]  # 0x10: has alpha.
            still = b"RIFF" + struct.pack("<I", len(inside)) + inside
            rect = 2 * x, 2 * y, width + 1, height + 1
            patches.append(
                _Patch(still, rect, Fraction(delay, 1000), not flags & 2, "clear" if flags & 1 else "keep")
            )
    width, height = numbers(data[24:30])
    return _Film((width + 1, height + 1), patches, loops)


_SPLITTERS = {"GIF": _gif, "PNG": _apng, "WEBP": _webp}
