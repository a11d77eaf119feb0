"""An atlas's metadata, free of any format's conventions."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from animkit.art.formats.text_files import decode_text
from animkit.art.model import Animation
from animkit.system.marks import BLANK_MARK

Pair = tuple[int, int]

CLOCKWISE, COUNTER_CLOCKWISE = -1, 1
"""Quarter turns, as `numpy.rot90` counts them."""
FRAME_TIME = Fraction(1, 10)
"""For untimed art in a format that must state a time."""


class Region(NamedTuple):
    """One frame: where its trimmed pixels lie on a page, and where they belong in the untrimmed picture."""

    name: str
    page: int
    position: Pair
    size: Pair
    """Trimmed and upright."""
    offset: Pair
    """Of the trimmed pixels, from the top left of the source."""
    source: Pair
    turns: int = 0
    """How the pixels were turned on their way to the page."""
    anchor: Pair = (0, 0)
    time: Fraction | None = None

    @property
    def footprint(self) -> Pair:
        """The size on the page."""
        return self.size[::-1] if self.turns % 2 else self.size

    @property
    def trimmed(self) -> bool:
        return self.size != self.source


class Page(NamedTuple):
    image: str
    size: Pair
    """(0, 0) if the file does not say."""
    premultiplied: bool = False


class Atlas(NamedTuple):
    pages: list[Page]
    regions: list[Region]
    animations: Mapping[str, Animation] | None
    """Their frames index the regions. None leaves them to be found from numbered names."""
    files: tuple[Path, ...] = ()
    """The other metadata files that were read."""
    notes: tuple[str, ...] = ()

    @property
    def anchored(self) -> bool:
        return any(region.anchor != (0, 0) for region in self.regions)

    @property
    def signature(self) -> str:
        """Says that the file is ours and how many pages go with it, so that the next run can replace them."""
        return f"{BLANK_MARK.decode()}, {len(self.pages)} page{'s' * (len(self.pages) > 1)}"

    def by_page(self) -> list[list[Region]]:
        pages: list[list[Region]] = [[] for _ in self.pages]
        for region in self.regions:
            pages[region.page].append(region)
        return pages


class Format(NamedTuple):
    suffix: str
    write: Callable[[Atlas, Path], dict[Path, str]]
    """The text of the destination and of any files beside it."""
    turns: int = 0
    """How it stores a rotated frame; 0 if it cannot."""
    many_pages: bool = True
    animations_span_pages: bool = True
    timed: bool = True
    anchored: bool = True


def numbered_file(destination: Path, page: int, suffix: str | None = None) -> Path:
    """A page's own file: "atlas.png", then "atlas-1.png" and so on."""
    return destination.with_name(
        f"{destination.stem}{f'-{page}' if page else ''}{suffix or destination.suffix}"
    )


def times_of(animation: Animation) -> tuple[Fraction, ...]:
    return tuple(animation.times or (FRAME_TIME,) * len(animation.frames))


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes())
