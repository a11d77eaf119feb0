"""Preview reels: scenes to a static site, one joined video and a summary."""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from animkit.errors import AnimkitError
from animkit.review.compare.lock import animkit_version
from animkit.review.compare.wording import listed, short_path
from animkit.review.reload import given_options, with_source
from animkit.review.scene_search import find_scenes
from animkit.scene.load.sources import list_presets
from animkit.schema.tables import plain
from animkit.system.parallel import cpu_count
from animkit.system.paths import PathLike
from animkit.system.patterns import matching

from .inputs import digest
from .jobs import SceneJob
from .manifest import Entry, Manifest, Media, read_manifest
from .shards import check_shards
from .site import PAGE, SUMMARY, VIDEO, Site
from .update import Progress, update

_FOR_ART = "animation", "showcase", "swap_palettes", "sheet"


class Reel(NamedTuple):
    """A finished reel. Scenes go by their names in the gallery."""

    page: Path
    summary: Path
    video: Path | None
    rendered: list[str]
    reused: list[str]
    """Unchanged since the last run, or taken from a shard."""
    broken: dict[str, str]
    """Each one's error."""
    notes: list[str]
    """What the user should know about the files that changed or were removed, and the scenes rendered."""


def reel(
    sources: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    title: str | None = None,
    video: bool = True,
    shard: tuple[int, int] | None = None,
    jobs: int | None = None,
    fresh: bool = False,
    force: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Reel:
    """Render scenes, presets, art files and folders of scenes to a site in the folder `output`.

    Only what changed since the last run is rendered, unless `fresh` is set. A broken scene raises nothing:
    see `Reel.broken`. `shard=(2, 4)` takes every fourth scene from the second. `options` are those of
    `load`. `progress` hears each finished scene's name, how many are done, and how many there are to do.
    """
    index, count = shard or (1, 1)
    if not 1 <= index <= count:
        raise AnimkitError(f"shard: there is no shard {index}/{count}; they count from 1/N to N/N")
    if jobs is not None and jobs < 1:
        raise AnimkitError(f"jobs: {jobs} is too low; the least is 1")
    options = dict(sorted(plain(given_options(options)).items()))
    site = Site(output, video=video, force=force)
    every = _scene_jobs(site.not_own(find_scenes(sources)), options, video)
    scene_jobs = every[index - 1 :: count]
    with site.replaced():
        results = update(site, scene_jobs, jobs=jobs or cpu_count(), fresh=fresh, progress=progress)
        entries = [_entry(job, results[job.name]) for job in scene_jobs]
        rendered = {entry.name for entry in entries if entry.media and site.has_added(entry.media)}
        manifest = Manifest(
            version=animkit_version(),
            title=title or "Reel",
            options=digest(options),
            video=video,
            shard=(index, count),
            names=[job.name for job in every],
            scenes=entries,
        )
        site.finish(manifest, lambda name: "rendered" if name in rendered else "unchanged")
    return _result(site, manifest, rendered)


def merge_reels(
    shards: PathLike | Iterable[PathLike], output: PathLike, *, title: str | None = None, force: bool = False
) -> Reel:
    """Join the folders that `reel` wrote for each shard into the reel that one run would have made."""
    named = [shards] if isinstance(shards, str | os.PathLike) else shards
    manifests = {folder: read_manifest(folder) for name in named for folder in matching(name)}
    if not manifests:
        raise AnimkitError("name the shards' folders")
    check_shards(manifests)
    first = next(iter(manifests.values()))
    site = Site(output, video=first.video, force=force)
    if site.folder.exists() and any(map(site.folder.samefile, manifests)):
        raise AnimkitError(f"{site.folder}: is one of the shards; merge into another folder")
    with site.replaced():
        entries = {
            entry.name: _add_from_shard(site, entry, folder)
            for folder, manifest in manifests.items()
            for entry in manifest.scenes
        }
        merged = structs.replace(
            first, title=title or first.title, shard=(1, 1), scenes=[entries[name] for name in first.names]
        )
        site.finish(merged, lambda name: "merged")
    return _result(site, merged, set())


def _add_from_shard(site: Site, entry: Entry, shard: Path) -> Entry:
    if entry.media is None:
        return entry
    media, origin = entry.media, shard / entry.media.place
    if not media.clips:
        from .clips import with_converted_strips

        converted = site.scratch / media.folder
        media, origin = with_converted_strips(media, origin, converted), converted
    site.add(media, origin, shutil.copyfile)
    return structs.replace(entry, media=media)


def _scene_jobs(paths: list[Path], options: Mapping[str, Any], video: bool) -> list[SceneJob]:
    """A scene goes by its file's stem, unless another has the same."""
    for_scenes = {key: value for key, value in options.items() if key not in _FOR_ART}
    is_art = [path.suffix.lower() != ".toml" for path in paths]
    if for_scenes != options and not any(is_art):
        key = next(iter(options.get("sheet", options.keys() - for_scenes)))
        raise AnimkitError(f"{key}: is for art files, and none is named; for scenes, use --set")
    stems = Counter(path.stem for path in paths)
    return [
        SceneJob(
            path.stem if stems[path.stem] == 1 else _shown(path), path, options if art else for_scenes, video
        )
        for path, art in zip(paths, is_art, strict=True)
    ]


def _shown(path: Path) -> str:
    """The same on every machine, where that can be."""
    if path.is_relative_to(Path.cwd()):
        return path.relative_to(Path.cwd()).as_posix()
    is_preset = path.is_absolute() and path in list_presets().values()
    return f"preset {path.stem}" if is_preset else path.as_posix()


def _entry(job: SceneJob, result: Media | str) -> Entry:
    media, error = (result, None) if isinstance(result, Media) else (None, result)
    return Entry(job.name, _shown(job.path), media, error)


def _changed_files(earlier: Manifest | None, manifest: Manifest) -> list[str]:
    """A line that names the files which were edited since the last run, if any were."""
    before, now = _digests(earlier) if earlier else {}, _digests(manifest)
    changed = [short_path(Path(name)) for name in now if before.get(name, now[name]) != now[name]]
    return [f"changed: {listed(changed)}"] if changed else []


def _digests(manifest: Manifest) -> dict[str, str]:
    return {name: each for media in manifest.media for name, each in media.inputs.files.items()}


def _result(site: Site, manifest: Manifest, rendered: set[str]) -> Reel:
    good = [entry.name for entry in manifest.scenes if entry.media]
    scene_notes = [
        with_source(note, entry.source)
        for entry in manifest.scenes
        if entry.media and entry.name in rendered
        for note in entry.media.notes
    ]
    return Reel(
        page=site.folder / PAGE,
        summary=site.folder / SUMMARY,
        video=site.folder / VIDEO if manifest.video and good else None,
        rendered=[name for name in good if name in rendered],
        reused=[name for name in good if name not in rendered],
        broken={entry.name: entry.error or "" for entry in manifest.scenes if not entry.media},
        notes=[*_changed_files(site.earlier, manifest), *scene_notes, *site.removals],
    )
