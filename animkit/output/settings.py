"""The user's options: checked, refused where a format cannot honour them, and applied to the colours."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from animkit.core.clip import Clip
from animkit.core.pixels import Pixels, as_pixels, draw_over
from animkit.core.units import Color, parse_color, parse_duration
from animkit.errors import AnimkitError, at
from animkit.schema.tables import convert, plain
from animkit.system.paths import find, listed

from .framing import covering, fitted
from .job import PICTURE_OPTIONS, Format, Formats, Settings
from .options import Output

_BYTES = {"": 1, "k": 1000, "m": 1000**2, "g": 1000**3, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30}
_MOST_PLAYS = 65_535  # GIF and WebP count them in 16 bits.
_LONGEST_PAUSE = 3600


def resolve(options: Output, clip: Clip) -> Settings:
    convert(plain(options), Output)  # A struct that was built in Python has not been checked.
    with at("max_bytes"):
        max_bytes = None if options.max_bytes is None else parse_bytes(str(options.max_bytes))
    with at("pause"):
        pause = Fraction(0) if options.pause is None else parse_duration(options.pause, 1 / clip.fps)
        if pause > _LONGEST_PAUSE:
            raise AnimkitError(f"{options.pause} is over the limit of an hour; shorten it")
    with at("audio"):
        audio = tuple(map(find, listed(options.audio or ())))
    plays = options.plays or 0
    if plays > _MOST_PLAYS:
        raise AnimkitError(f"plays: {plays:,} is over the limit of {_MOST_PLAYS:,}; 0 plays for ever")
    if options.quality == "lossless" and max_bytes:
        raise AnimkitError('max_bytes: gives things up, which quality "lossless" forbids; drop one of them')
    return Settings(
        options.quality or "standard", max_bytes, plays, pause, options.dither == "ordered", audio
    )


def parse_bytes(text: str) -> int:
    """Read "5MB" (5,000,000), "1.5 MiB", "800k" or "4096"."""
    match = re.fullmatch(r"([0-9]{0,15}\.?[0-9]{1,15})\s*([kmg]i?)?b?", text.strip().lower())
    if not match or not (amount := int(Fraction(match[1]) * _BYTES[match[2] or ""])):
        raise AnimkitError(f'"{text}" is not a size; write it like "5MB", "800kB" or "1.5MiB"')
    return amount


def _can_dither(format: Format, *, palette: bool, max_bytes: bool) -> bool:
    return (
        palette
        or format.loses_colors == "if there are too many"
        or (format.loses_colors == "to fit" and max_bytes)
    )


def check_honoured(options: Output, format: Format, formats: Formats) -> None:
    for key, value in plain(options).items():
        if value is not None and key not in format.options:
            able = ", ".join(suffix for suffix, load in formats.items() if key in load().options)
            remedy = f"drop it (from a scene, with `--set output.{key}=`), or write one of {able}"
            raise AnimkitError(f"{key}: this format cannot honour it; {remedy}")
    palette, max_bytes = options.palette is not None, options.max_bytes is not None
    if options.dither == "ordered" and not _can_dither(format, palette=palette, max_bytes=max_bytes):
        raise AnimkitError("dither: this format keeps every colour; drop it, or give a palette as well")


def passed_over(table: Output, formats: Sequence[Format], *, palette: bool) -> list[str]:
    """The keys of a scene's `[output]` table that a run leaves out, because it writes only stills.

    `palette` is whether the run is given one apart from the table.
    """
    if not all(format.is_still for format in formats):
        return []
    usable = PICTURE_OPTIONS if palette or table.palette else PICTURE_OPTIONS - {"dither"}
    return [key for key, value in plain(table).items() if value is not None and key not in usable]


def matted(clip: Clip, color: Color) -> Clip:
    def flatten(pixels: Pixels) -> Pixels:
        backdrop = as_pixels(np.full(pixels.shape[:2], int.from_bytes(color, "little"), np.uint32))
        draw_over(backdrop, pixels)
        return backdrop

    return clip.retouched(flatten, transparent=False) if clip.transparent else clip


def _framed(clip: Clip, options: Output) -> Clip:
    if options.fit and options.cover:
        raise AnimkitError("fit and cover: each sets the size; drop one of them")
    if options.fit:
        with at("fit"):
            return fitted(clip, options.fit)
    if options.cover:
        with at("cover"):
            return covering(clip, options.cover)
    return clip


def finished(clip: Clip, options: Output) -> Clip:
    """The clip at the user's size, on the matte and in the palette. These mean the same in every format."""
    clip = _framed(clip, options)
    if options.matte is not None:
        with at("matte"):
            if (color := parse_color(options.matte))[3] < 255:
                raise AnimkitError(f'"{options.matte}" is not opaque; write it like "#ffffff"')
        clip = matted(clip, color)
    if options.palette is not None:
        from animkit.output.color.remap import Remapper
        from animkit.system.palette_files import read_palette

        with at("palette"):
            remap = Remapper(read_palette(find(options.palette)), dither=options.dither == "ordered")
        clip = clip.retouched(remap)
    return clip
