"""One PNG, or one for each frame."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import AnimkitError
from ..sharing import dealt
from . import png
from .formats import NUMBER
from .job import Job, Made, scaled_size


def write_still(job: Job) -> Made:
    numbers = job.clip.numbers
    if len(numbers) > 1:
        job.note(f"holds frame {numbers[0]} only; pick another with --frame, or write a folder/ or an .apng")
    return write_sequence(job._replace(clip=job.clip._replace(numbers=numbers[:1])))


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
    clip = job.clip

    def work(indices: Sequence[int]) -> Iterator[int]:
        frames = clip.draw(clip.numbers[index] / clip.fps for index in indices)
        for index, pixels in zip(indices, frames, strict=True):
            yield job.files[index].write_bytes(
                png.encode(pixels, scale=clip.scale, quality=job.settings.quality)
            )

    count = len(clip.numbers)
    return Made(count, scaled_size(clip), sum(dealt(work, range(count), min(job.workers, count // 2))))
