"""MP4, WebM and QuickTime files, through ffmpeg."""

from functools import partial
from math import ceil, log2

import numpy as np
from numpy.typing import NDArray

from animkit.core.clip import Clip, PendingFrame
from animkit.core.pixels import OPAQUE, Pixels, as_words, enlarged
from animkit.errors import AnimkitError
from animkit.output.framing import Size
from animkit.output.job import PICTURE_OPTIONS, Format, Job, Made, one_file, scaled_size
from animkit.output.settings import matted
from animkit.system import ffmpeg
from animkit.system.parallel import cpu_count

from . import yuv
from .codecs import MOV, MP4, WEBM, Codec, Container, choose

_BT709 = ["-color_primaries", "bt709", "-color_trc", "bt709"]
_LIMITED = ["-colorspace", "bt709", "-color_range", "tv"]
_MOST_THREADS = 16  # Each holds frames, and more would wait for ours.
_AIM, _ENOUGH = 0.95, 0.75  # Shares of a byte budget.
_AUDIO_RATE, _LEAST_AUDIO_RATE = 160_000, 24_000  # Bits a second.


def _on_black(job: Job, container: Container) -> Clip:
    """A clip that may be transparent often is not, as with opaque art, so the pixels decide."""

    def checked(pixels: Pixels) -> Pixels:
        if as_words(pixels).min() >= OPAQUE:
            return pixels
        if container.alpha:
            raise AnimkitError('WebM with alpha cannot be "lossless"; set a matte, or write .webp or .mov')
        job.note("this format has no alpha, so the scene is on black; set a matte, or write .webm or .mov")
        return pixels

    return matted(job.clip.retouched(checked), (0, 0, 0, 255))


def _write(container: Container, job: Job) -> Made:
    if job.clip.transparent and job.settings.quality not in container.alpha:
        job = job._replace(clip=_on_black(job, container))
    codec = choose(container, job.clip, job.settings.quality)
    if codec.note:
        job.note(codec.note)
    size = width, height = scaled_size(job.clip)
    if _subsampled(codec) and (width % 2 or height % 2):
        size = width + width % 2, height + height % 2
        job.note(f"padded from {width}×{height} to {size[0]}×{size[1]}, because the codec needs even sides")
    return Made(len(job.clip.numbers), size, _fit(job, container, codec, size))


_OPTIONS = PICTURE_OPTIONS | {"audio"}
MP4_FORMAT = Format(partial(_write, MP4), _OPTIONS | {"max_bytes"}, one_file)
WEBM_FORMAT = Format(partial(_write, WEBM), _OPTIONS | {"max_bytes"}, one_file)
MOV_FORMAT = Format(partial(_write, MOV), _OPTIONS, one_file)


def _fit(job: Job, container: Container, codec: Codec, size: Size) -> int:
    """Encode at the finest setting that fits the budget, or near enough. Returns the file's bytes."""
    budget, path, audio_rate = job.settings.max_bytes, job.files[0], _AUDIO_RATE
    plain = latest = _encode(job, container, codec, size, audio_rate)
    if not budget or plain <= budget:
        return plain
    for audio_rate in _lower_audio_rates(job, plain, budget):
        if (latest := _encode(job, container, codec, size, audio_rate)) <= budget:
            break
    assert codec.coarseness is not None
    taken = {codec.coarseness: latest}
    while latest > budget and (coarseness := _next_coarseness(taken, budget, container.coarsest)) is not None:
        taken[coarseness] = _encode(job, container, codec._replace(coarseness=coarseness), size, audio_rate)
    best = min((coarseness for coarseness in taken if taken[coarseness] <= budget), default=None)
    if best is None:
        raise AnimkitError(
            f"does not fit in {budget:,} bytes: the lowest bit rate takes {taken[max(taken)]:,}; "
            "raise max_bytes, or lower the scale, fps or length"
        )
    if best != list(taken)[-1]:
        _encode(job, container, codec._replace(coarseness=best), size, audio_rate)
    fitting = path.stat().st_size
    rates = (round(8 * each / job.clip.duration / 1000) for each in (plain, fitting))
    note = "to fit {:,} bytes, lowered the bit rate from {:,} to {:,} kbit/s".format(budget, *rates)
    if audio_rate < _AUDIO_RATE:
        note += f", and the sound's from {_AUDIO_RATE // 1000} to {audio_rate // 1000}"
    job.note(note)
    return fitting


def _lower_audio_rates(job: Job, plain: int, budget: int) -> list[int]:
    """Sound gives way before the picture does: by as much as the file is over, then to a quarter of it."""
    if job.soundtrack is None:
        return []
    least = max(_LEAST_AUDIO_RATE, int(8 * budget / 4 / job.clip.duration))
    enough = _AUDIO_RATE - int(8 * (plain - _AIM * budget) / job.clip.duration)
    return [rate for rate in dict.fromkeys([max(enough, least), least]) if rate < _AUDIO_RATE]


def _next_coarseness(taken: dict[int, int], budget: int, coarsest: int) -> int | None:
    """The setting to try, given the bytes `taken` at others; None if no better one is worth looking for."""
    too_fine = max(coarseness for coarseness in taken if taken[coarseness] > budget)
    fitting = min((coarseness for coarseness in taken if coarseness > too_fine), default=coarsest + 1)
    if fitting == too_fine + 1 or taken.get(fitting, 0) >= _ENOUGH * budget:
        return None
    other = fitting if fitting in taken else min(taken)
    per_halving = coarsest / 7  # A guess, until two attempts have measured it.
    if other != too_fine:
        per_halving = abs(other - too_fine) / max(abs(log2(taken[too_fine] / taken[other])), 0.01)
    return min(too_fine + ceil(per_halving * log2(taken[too_fine] / (_AIM * budget))), fitting - 1)


def _subsampled(codec: Codec) -> bool:
    return codec.pixels.endswith("420p")


def _raw_frame(clip: Clip, codec: Codec, draw: PendingFrame) -> NDArray[np.generic]:
    if _subsampled(codec):
        return yuv.convert(draw(), clip.scale, alpha=clip.transparent)
    return enlarged(as_words(draw()), clip.scale)


def _encode(job: Job, container: Container, codec: Codec, size: Size, audio_rate: int) -> int:
    clip = job.clip
    source = ["-f", "rawvideo", "-video_size", f"{size[0]}x{size[1]}", "-framerate", str(clip.fps), *_BT709]
    target = [*codec.arguments.split(), "-pix_fmt", codec.pixels, *_BT709]
    if _subsampled(codec):  # Tagged alike on both sides, so that ffmpeg converts nothing.
        tags = [*_LIMITED, "-chroma_sample_location", "center"]
        source += ["-pixel_format", codec.pixels, *tags]
        target += tags
    else:
        source += ["-pixel_format", "rgba"]
        if codec.pixels.startswith("yuv"):
            target += ["-vf", "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd", *_LIMITED]
    if codec.coarseness is not None:
        target += [codec.control, str(codec.coarseness)]
    # x264's own rule, but ffmpeg would count the host's cores and not a container's.
    target += ["-threads", str(min(cpu_count() * 3 // 2, _MOST_THREADS))]
    sound = _soundtrack(job, container, audio_rate)
    ffmpeg.run(
        [*source, "-i", "pipe:", *sound, *target, *container.arguments.split(), ffmpeg.url(job.files[0])],
        job.pool.map(partial(_raw_frame, clip, codec), clip.pending()),
    )
    return job.files[0].stat().st_size


def _soundtrack(job: Job, container: Container, rate: int) -> list[str]:
    if job.soundtrack is None:
        return []
    source = ["-f", "wav", "-i", ffmpeg.url(job.soundtrack), "-map", "0:v", "-map", "1:a"]
    return [*source, "-c:a", container.audio, "-b:a", str(rate)]
