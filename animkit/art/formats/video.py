"""Video files as art. The frames are listed when the file is read, and decoded as they are drawn."""

import subprocess
import tempfile
from bisect import bisect_right
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from math import prod
from pathlib import Path
from typing import NamedTuple

import numpy as np

from animkit import limits
from animkit.art.model import Art
from animkit.core.pixels import as_pixels, normalized
from animkit.core.sound import Cue, Mix, samples
from animkit.errors import AnimkitError, at
from animkit.system import ffmpeg

from .streams import Player, Size, Stream, frames_as_art

_CONTAINERS = "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf"
"""No playlists, which would make ffmpeg read other files."""
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
"""ffmpeg's own decoders for these drop the alpha."""
_PICTURES = "0:V:0"
"""The first video track that is not a thumbnail."""
_SOUND = "0:a:0"
_NO_TIME = -(2**63)
_INDEXED = (".mp4", ".m4v", ".mov", ".mkv", ".webm")
"""The files in which a seek is sure to land on a key frame."""
_SEEK_MARGIN = Fraction(1, 500)
"""How far ahead of a key frame to seek, so that rounding cannot lose it."""
_KEY_FRAME = 1
"""The flag of a packet that can be decoded alone."""
_DISCARD = 4
"""The flag of a packet that an edit has cut, and that is there only because later frames build on it."""


class _Packet(NamedTuple):
    start: int
    length: int
    shown: bool
    seekable: bool
    """It is a key frame that has a time."""


def read(path: Path) -> Art:
    with at(path):
        path.stat()
        header, _ = _listing(path, [], ["-c", "copy", "-frames:v", "1"])
        limits.IMAGE_PIXELS.check(prod(_size(header)))
        alpha_decoder = _ALPHA_DECODERS.get(header["codec_id"])
        decoder = ["-c:v", alpha_decoder] if alpha_decoder else []
        size = _size(_listing(path, decoder, ["-frames:v", "1"])[0])  # A phone's video is upright by now.
        header, frames = _frames(path, decoder, header["codec_id"], Fraction(header["tb"]))
        limits.FRAMES.check(len(frames))
    unit = Fraction(header["tb"])
    apart = all(later.start - frame.start > 2 * _SEEK_MARGIN / unit for frame, later in pairwise(frames))
    indexed = apart and path.suffix.lower() in _INDEXED
    key_frames = [(n, frame.start * unit) for n, frame in enumerate(frames) if indexed and frame.seekable]
    play = partial(_play, path, decoder, size, unit, key_frames)
    times = _times(frames, unit)
    art = frames_as_art(path, size, Stream(play, len(frames), size).sources(), times)
    return art._replace(default=art.default._replace(sound=cache(partial(_sound, path, unit, times))))


def _sound(path: Path, unit: Fraction, times: list[Fraction]) -> Mix | None:
    """A screen recording often has a sound track with nothing on it, which counts as none."""
    track = ["-format_whitelist", _CONTAINERS, "-i", ffmpeg.url(path), "-map", _SOUND]
    if not ffmpeg.has_sound(track):
        return None
    with at(path):
        picture_start = _start(path, _PICTURES, [*_as_decoded(unit), "-frames:v", "1"])
        delay = samples(_start(path, _SOUND, ["-frames:a", "1"]) - picture_start)
    length, lead = samples(sum(times, Fraction(0))), max(-delay, 0)
    whole = Mix((Cue(path, at=max(delay, 0)),), lead + length)
    return Mix((Cue(whole, skip=lead),), length)


def _start(path: Path, track: str, first_frame: list[str]) -> Fraction:
    """The second at which a track starts, on the file's own timeline."""
    header, frames = _listing(path, ["-copyts"], first_frame, track)
    return frames[0].start * Fraction(header["tb"])


def _frames(
    path: Path, decoder: list[str], codec: str, unit: Fraction
) -> tuple[dict[str, str], list[_Packet]]:
    """A packet is usually a frame. Where that is in doubt, the video is decoded to find out.

    VP8 has packets that show nothing, and a careless cut leaves some that need a frame from before it.
    """
    with suppress(AnimkitError):
        header, packets = _listing(path, [], ["-c", "copy"])
        frames = sorted(packet for packet in packets if packet.shown)
        distinct = len({frame.start for frame in frames}) == len(frames)
        if codec != "vp8" and frames and distinct and frames[0].start >= packets[0].start:
            return header, frames
    header, frames = _listing(path, decoder, _as_decoded(unit))
    return header, [frame._replace(seekable=False) for frame in frames]


def _as_decoded(unit: Fraction) -> list[str]:
    """Lists frames as they come from the decoder, with their own times in the stream's unit.

    The unit is spelled out, since ffmpeg's word for "the stream's own" differs between its versions.
    """
    return ["-fps_mode", "passthrough", "-enc_time_base", f"{unit.numerator}/{unit.denominator}", "-s", "2x2"]


def _arguments(path: Path, decoder: list[str], output: list[str], track: str = _PICTURES) -> list[str]:
    source = ["-format_whitelist", _CONTAINERS, *decoder, "-i", ffmpeg.url(path)]
    return ["-xerror", *source, "-map", track, *output, "-"]


def _damaged(log: bytes) -> AnimkitError:
    said = log.decode(errors="replace").strip().partition("\n")[0].rpartition("] ")[2].strip()
    if said.startswith("Unrecognized option"):
        return AnimkitError("needs ffmpeg 5.1 or later; install it, or set IMAGEIO_FFMPEG_EXE to its path")
    return AnimkitError(f"is damaged or holds no video ({said or 'frames are missing'}); export it again")


def _listing(
    path: Path, decoder: list[str], output: list[str], track: str = _PICTURES
) -> tuple[dict[str, str], list[_Packet]]:
    """ffmpeg's `framecrc` report: the fields of its header, and the packets."""
    done = ffmpeg.capture(_arguments(path, decoder, [*output, "-f", "framecrc"], track))
    lines = done.stdout.decode(errors="replace").splitlines()
    packets = [_packet(line) for line in lines if not line.startswith("#")]
    if done.returncode or b"ended prematurely" in done.stderr or not packets:
        raise _damaged(done.stderr)
    return dict(line[1:].split(" 0: ", 1) for line in lines if " 0: " in line and line[0] == "#"), packets


def _size(header: dict[str, str]) -> Size:
    width, height = header["dimensions"].split("x")
    return int(width), int(height)


def _packet(line: str) -> _Packet:
    _, decoded, presented, length, _, _, *more = line.split(",")
    flags = next((int(field[3:], 16) for field in more if field.startswith(" F=")), _KEY_FRAME)
    timed = int(presented) != _NO_TIME
    return _Packet(
        int(presented if timed else decoded),
        int(length),
        not flags & _DISCARD,
        timed and bool(flags & _KEY_FRAME),
    )


def _times(frames: list[_Packet], unit: Fraction) -> list[Fraction]:
    """How long each frame shows."""
    starts = [frame.start - frames[0].start for frame in frames]
    steps = [max(later - earlier, 1) for earlier, later in pairwise(starts)]
    steps.append(frames[-1].length or (steps or [1])[-1])
    slack = max(unit, Fraction(1, 1000)) / unit
    period = _steady_period(starts, unit, slack) if min(steps) > 2 * slack else None
    if period is None:
        return [step * unit for step in steps]
    last_is_held = abs(steps[-1] - period / unit) > slack
    return [period] * (len(starts) - 1) + [steps[-1] * unit if last_is_held else period]


def _steady_period(starts: list[int], unit: Fraction, slack: Fraction) -> Fraction | None:
    """The seconds a frame at the whole or NTSC rate that puts every start within `slack` units, if one does.

    Matroska rounds times to milliseconds. Left so, 30 fps video would lose frames in a 30 fps scene.
    """
    rate = round((len(starts) - 1) / (starts[-1] * unit)) if starts[-1] > 0 else 0
    if not rate:
        return None

    def error(period: Fraction) -> float:
        return float(abs(np.array(starts) - np.arange(len(starts)) * float(period / unit)).max())

    period = min(Fraction(1, rate), Fraction(1001, 1000 * rate), key=error)
    return period if error(period) < float(slack) else None


def _seek_is_exact(path: Path, seeking: list[str], unit: Fraction) -> bool:
    """Whether a seek gives its key frame first. Some streams flag frames that cannot be decoded alone."""
    with suppress(AnimkitError):
        header, frames = _listing(path, seeking, [*_as_decoded(unit), "-frames:v", "1"])
        return frames[0].start * Fraction(header["tb"]) < 2 * _SEEK_MARGIN
    return False


def _play(
    path: Path,
    decoder: list[str],
    size: Size,
    unit: Fraction,
    key_frames: list[tuple[int, Fraction]],
    start: int,
) -> Player:
    """`key_frames` has their numbers and times. Frames are counted from the last one up to `start`."""
    passed = bisect_right(key_frames, start, key=lambda key_frame: key_frame[0])
    if passed > 1:  # There is no need to seek to the first.
        number, seconds = key_frames[passed - 1]
        seeking = [*decoder, "-ss", f"{float(seconds - _SEEK_MARGIN):.6f}"]
        if _seek_is_exact(path, seeking, unit):
            decoder, start = seeking, start - number
    output = ["-vf", f"trim=start_frame={start}", "-fps_mode", "passthrough", "-s", "{}x{}".format(*size)]
    output += ["-sws_flags", "bicubic+accurate_rnd+full_chroma_int", "-pix_fmt", "rgba", "-f", "rawvideo"]
    with (
        at(path),
        tempfile.TemporaryFile() as log,
        ffmpeg.started(_arguments(path, decoder, output), stdout=subprocess.PIPE, stderr=log) as process,
    ):
        assert process.stdout
        frame_bytes = 4 * size[0] * size[1]
        while len(data := process.stdout.read(frame_bytes)) == frame_bytes:
            words = np.frombuffer(data, "<u4").reshape(size[::-1])
            yield as_pixels(words) if words.min() >> 24 else normalized(as_pixels(words))
        process.wait()
        log.seek(0)
        raise _damaged(log.read(1000))
