"""What the report's player is given for one scene or one cell."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from animkit.core.pixels import Pixels
from animkit.review.compare.pictures import Comparison
from animkit.review.player.strips import (
    SaveFile,
    Strips,
    batches,
    save_frames,
    save_strip,
    strip_length,
    strip_script,
)
from animkit.review.player.timeline import Timeline
from animkit.system.parallel import cpu_count, ordered_map

_MOST_XORED_SHARE = 0.05
"""With more of its pixels changed, a strip packs better as itself."""
_MOST_THREADS = 4
"""Each holds up to 90 MB of strips."""


class Versions(Struct, frozen=True):
    """The stored frames of a scene's one version, or of its "before" and its "after"."""

    strips: list[Strips]
    xored: list[bool] = []
    """For each strip of "before": it is stored as its XOR with "after", which is 0 where nothing changed."""


class CellExhibit(Struct, frozen=True):
    label: str
    status: str
    """Whether it was "added" or "removed"; else empty."""
    versions: Versions


class SheetExhibit(Struct, frozen=True):
    name: str
    changed: int
    total: int
    cells: list[CellExhibit]
    """The first of those that changed."""


class Exhibit(Struct, frozen=True):
    labels: Sequence[str]
    """One for each version."""
    versions: Versions
    timeline: Timeline
    subpixels: int
    sound: str | None
    sheets: list[SheetExhibit]


def save_one_version(frames: Iterable[Pixels], size: tuple[int, int], save: SaveFile) -> Versions:
    return Versions([save_frames(frames, size, save)])


def save_both_versions(pairs: Iterable[Sequence[Pixels]], size: tuple[int, int], save: SaveFile) -> Versions:
    length = strip_length(size)
    before, after, xored = Strips(*size, length, []), Strips(*size, length, []), []
    threads = min(cpu_count(), _MOST_THREADS)
    for strip in ordered_map(_strip_pair, batches(pairs, length), threads):
        before.files.append(save_strip(strip.before, save))
        after.files.append(save_strip(strip.after, save))
        xored.append(strip.xored)
    return Versions([before, after], xored)


class _StripPair(NamedTuple):
    before: bytes
    after: bytes
    xored: bool


def _strip_pair(batch: list[Sequence[Pixels]]) -> _StripPair:
    pair = Comparison(*(np.hstack(frames) for frames in zip(*batch, strict=True)))
    mask = pair.mask
    xored = bool(np.count_nonzero(mask) <= _MOST_XORED_SHARE * mask.size)
    before = pair.before ^ pair.after if xored else pair.before
    return _StripPair(strip_script(before, small=True), strip_script(pair.after, small=True), xored)
