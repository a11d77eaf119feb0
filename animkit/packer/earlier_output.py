"""What lies at an atlas's destination already, and whether a new atlas may take its place."""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from animkit.art.formats.atlas.formats import SUFFIXES, read_metadata
from animkit.art.formats.atlas.model import numbered_file
from animkit.art.formats.atlas.phaser import animations_file
from animkit.art.formats.identify import ATLASES
from animkit.errors import AnimkitError, at
from animkit.system.marks import HEAD_BYTES, NO_JOB, SIGNATURE, job_of, whose

_PAGE_COUNT = re.compile(re.escape(SIGNATURE) + rb"[ 0-9a-f-]*, ([0-9]{1,4}) page")
"""Every page is looked for, so a damaged count must not be huge."""
_PAGE_NUMBER = re.compile(r"-[0-9]+$")


def _head(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(HEAD_BYTES)
    return b""


def earlier_files(atlas: Path) -> list[Path]:
    """The pages and side files that were written with an atlas of ours, and have not changed since.

    Its mark counts its pages, and theirs name the same job. Names alone would not do: "run-1.png" may be a
    frame that we sliced.
    """
    count = _PAGE_COUNT.search(_head(atlas))
    job = job_of(atlas, even_if_edited=True)
    if not count or job is None:
        return []
    pages = range(int(count[1]))
    files = [numbered_file(atlas, page, ".png") for page in pages]
    files += [numbered_file(atlas, page) for page in pages[1:]]
    if atlas.suffix.lower() == ".json":
        files.append(animations_file(atlas))
    return [file for file in files if job_of(file) == job]


def atlases_using(path: Path) -> list[Path]:
    """The atlases of ours that lie beside a picture and have it as a page."""
    stems = {path.stem, _PAGE_NUMBER.sub("", path.stem)}
    atlases = (path.with_name(stem + suffix) for stem in stems for suffix in SUFFIXES)
    return sorted(atlas for atlas in atlases if path in earlier_files(atlas))


def check_not_shared(page: Path, new_page: bytes, rewritten: Collection[Path]) -> None:
    """Changing a page would break any atlas that uses it and is not rewritten with it."""
    others = [atlas for atlas in atlases_using(page) if atlas not in rewritten]
    if others and _png_pixel_data(page.read_bytes()) != _png_pixel_data(new_page):
        raise AnimkitError(f"{page}: is a page of {others[0].name} too; write both, or pass --force")


def _png_pixel_data(png: bytes) -> bytes:
    """What follows the header and the mark."""
    return png.partition(b"IDAT")[2]


def check_old_page(page: Path) -> None:
    """A mark of 0.1.0 names no job. With no atlas to claim it, the picture may be a mask or a frame."""
    if job_of(page) == NO_JOB and not atlases_using(page):
        raise AnimkitError(f"{page}: {whose(page)}; move it, or pass --force")


def check_is_atlas(destination: Path) -> None:
    """An atlas shares its suffix with `package.json` and `style.css`, which a slip must not destroy."""
    if destination.is_file() and not _is_atlas(destination):
        raise AnimkitError(f"{destination}: exists and is not an atlas; choose another name, or pass --force")


def _is_atlas(path: Path) -> bool:
    """An empty file counts, since nothing is lost with it."""
    head, suffix = _head(path), path.suffix.lower()
    if not head.strip() or job_of(path, even_if_edited=True) is not None:
        return True
    if suffix in ATLASES:
        with suppress(AnimkitError), at(path):
            return bool(read_metadata(path).regions)
    return suffix == ".tres" and b'[gd_resource type="SpriteFrames"' in head
