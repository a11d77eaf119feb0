"""One PNG, or one for each frame."""

import re
from collections.abc import Callable
from math import prod
from pathlib import Path

from ..errors import AnimkitError
from ..pixels import Pixels
from . import png
from .formats import NUMBER
from .job import Job, Made, scaled_size
from .sharing import compressed

_WORTH_A_THREAD = 1 << 18  # isal compresses fewer pixels than this in less time than a hand-over takes.


def write_still(job: Job) -> Made:
    numbers = job.clip.numbers
    if len(numbers) > 1:
        job.note(f"holds frame {numbers[0]} only; pick another with --frame, or write a folder/ or an .apng")
    return write_sequence(job._replace(clip=job.clip._replace(numbers=numbers[:1]), jobs=1))


def stage_sequence(job: Job) -> list[Path]:
    folder, numbers = job.destination.parent, job.clip.numbers
    before, digits, after, *more = NUMBER.split(job.destination.name)
    if more:
        raise AnimkitError(f"{job.destination}: has two places for the frame number; keep one")

    def name(number: int) -> str:
        return f"{before}{number:{digits or ''}d}{after}"

    files = [job.staging.file(folder / name(number), named=False) for number in numbers]
    if not job.clip.partial and folder.is_dir():
        pattern = re.compile(f"{re.escape(before)}([0-9]+){re.escape(after)}")
        for path in folder.iterdir():
            match = pattern.fullmatch(path.name)
            if match and (number := int(match[1])) not in numbers and path.name == name(number):
                job.staging.remove(path)
    return files


def write_sequence(job: Job) -> Made:
    def prepare(frame: tuple[Path, Pixels]) -> Callable[[], int]:
        path, pixels = frame
        encode = png.prepare(pixels, scale=job.clip.scale, quality=job.settings.quality)
        return lambda: path.write_bytes(encode())

    if prod(scaled_size(job.clip)) < _WORTH_A_THREAD and job.settings.quality != "best":
        job = job._replace(jobs=1)
    total = sum(compressed(job, prepare, zip(job.files, job.clip.frames(), strict=True)))
    return Made(len(job.files), scaled_size(job.clip), total)
