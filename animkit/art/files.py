"""Which files a path names, and the reader for each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from animkit import limits
from animkit.art.formats.identify import identify
from animkit.art.formats.readers import read_frames
from animkit.errors import AnimkitError, at
from animkit.system import lookups, paths
from animkit.system.marks import is_ours, job_of, pack_maker, render_maker
from animkit.system.patterns import matching

from .model import Art

IMAGES = (
    *(".png", ".apng", ".bmp", ".dib", ".gif", ".jpg", ".jpeg", ".webp"),
    *(".pcx", ".tga", ".tif", ".tiff", ".qoi", ".ppm", ".pgm", ".pbm"),
)
"""What counts as an image when a folder is searched."""
SPRITES = (*IMAGES, ".ase", ".aseprite")
"""What `slice` and `pack` take from a folder."""


def is_scene(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def read_file(path: Path, layers: Sequence[str] | None = None, *, spent: int = 0) -> Art:
    """What one file holds, as it is. `spent` is the bytes of art that the caller has decoded already."""
    kind = identify(path)
    if layers is not None and kind not in ("aseprite", "map"):
        raise AnimkitError(f"layers: {path} is not an Aseprite file or a map; leave `layers` out")
    if is_scene(path):
        raise AnimkitError(f"{path}: is a scene; name it in an [art] table's `path`, or `render` it first")
    if kind == "map" or kind == "tileset":
        from .formats.tiled.read import read_map_picture, read_tileset

        return read_map_picture(path, layers) if kind == "map" else read_tileset(path)
    return read_frames(path, kind, layers, spent)


def check_room(files: Iterable[Path]) -> None:
    """Refuse images whose headers add up to too much, before any is decoded.

    Thousands of small sprites would take half as long again, so a sample says whether to look at them all.
    """
    images = [path for path in dict.fromkeys(files) if path.suffix.lower() in IMAGES]
    if len(images) < 2:
        return
    from .formats.image import declared_bytes

    sample = images[:: len(images) // 16 + 1]
    if max(map(declared_bytes, sample)) * len(images) > limits.ART_BYTES.most // 16:
        with at(f"{images[0]} and {len(images) - 1:,} more"):
            limits.ART_BYTES.check(sum(map(declared_bytes, images)))


def is_lossy(path: Path) -> bool:
    """Whether a flat colour in this file may come back as many near ones."""
    with at(path), path.open("rb", buffering=0) as file:
        head = file.read(12)
        if head.startswith((b"\x89PNG", b"BM")):
            return False
        if head[8:] == b"WEBP":
            return b"VP8L" not in file.read()  # The lossless chunk may follow a profile of any length.
    return head.startswith(b"\xff\xd8") or identify(path) == "video"


def by_products(files: Iterable[Path]) -> set[Path]:
    """The masks, pairs and previews that animkit made of the other files. They are not art."""
    stems = {file: (file.parent, file.stem) for file in files}
    known = set(stems.values())
    return {
        file
        for file, (folder, stem) in stems.items()
        if stem.endswith(("_mask", "_pair", "_preview"))
        and (folder, stem.rpartition("_")[0]) in known
        and is_ours(file)
    }


def own_renders(files: Sequence[Path]) -> set[Path]:
    """What animkit rendered or packed from the files' own folder, and each "hero.gif" made of a "hero.png".

    A folder or a pattern leaves them out, so that a second run does not take the first one's output for art.
    """
    by_stem = defaultdict(list)
    for file in files:
        by_stem[file.stem].append(file)
    renders = set()
    for file in files:
        if not (job := job_of(file, even_if_edited=True)):
            continue
        namesakes = by_stem[file.stem] if file.suffix == ".gif" else []
        makers = [pack_maker([file.parent]), *map(render_maker, (file.parent, *namesakes))]
        if any(job == maker.job(file) for maker in makers):
            renders.add(file)
    return renders if len(renders) < len(files) else set()


def images_in(folder: Path, suffixes: Sequence[str] = IMAGES) -> list[Path]:
    lookups.announce("*", folder)
    with at(folder):
        visible = [path for path in folder.iterdir() if not path.name.startswith(".")]
    images = [path for path in visible if path.suffix.lower() in suffixes and path.is_file()]
    return sorted(set(images) - own_renders(images), key=paths.natural)


def art_files(names: str | Sequence[str], folder: Path) -> list[Path]:
    """The files of a `path` key, in playing order. A folder stands for the images in it.

    A folder or a pattern leaves out the masks, previews and renders that animkit made of its files.
    """
    found: list[Path] = []
    for name in [names] if isinstance(names, str) else names:
        matches = matching(name, folder)
        files = [file for path in matches for file in (images_in(path) if path.is_dir() else [path])]
        outputs = by_products(files) | (own_renders(matches) if len(matches) > 1 else set())
        found += [file for file in files if file not in outputs]
    if not found:
        raise AnimkitError(f"{names}: holds no images; name an art file")
    return found
