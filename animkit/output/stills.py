"""One PNG, or one for each frame."""

import re
from pathlib import Path

from ..errors import AnimkitError
from ..pixels import Pixels
from ..workers import ordered_map
from . import png
from .formats import NUMBER
from .job import Job, Made, scaled_size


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
    def save(frame: tuple[Path, Pixels]) -> int:
        path, pixels = frame
        return path.write_bytes(png.encode(pixels, scale=job.clip.scale, quality=job.settings.quality))

    total = sum(ordered_map(save, zip(job.files, job.clip.frames(), strict=True), job.jobs))
    return Made(len(job.files), scaled_size(job.clip), total)
