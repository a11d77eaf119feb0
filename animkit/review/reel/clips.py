"""What a reel's player is given for one scene: a clip for each of its animations."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from msgspec import structs
from PIL import Image

from animkit import pipeline
from animkit.clips.scene_frames import clip as scene_clip
from animkit.errors import AnimkitError, at
from animkit.review.player import animations
from animkit.review.player.strips import SaveFile, Strips, save_frames, save_strip, strip_script
from animkit.review.player.timeline import frame_times, marks_of, timeline_of
from animkit.scene.model import Scene

from .jobs import SceneJob
from .manifest import Media, StoredClip

_MOST_ANIMATIONS = 64
"""Each takes another load of its file."""


def save_clips(
    scene: Scene, job: SceneJob, save: SaveFile, note: Callable[[str], None]
) -> Iterator[StoredClip]:
    """The scene as the job loaded it, then its file's other animations."""
    chosen = animations.choice_in(job.options)
    yield _save_clip(scene, chosen, save)
    names = scene.animation_names
    if len(names) > _MOST_ANIMATIONS:
        note(f"the player offers the first {_MOST_ANIMATIONS} of {len(names):,} animations")
    for choice in animations.choices_among(names[:_MOST_ANIMATIONS]) if names else ():
        try:
            if choice != chosen:
                other = pipeline.load(job.path, **animations.with_choice(job.options, choice))
                yield _save_clip(other, choice, save)
        except AnimkitError as error:
            note(f'the player lacks "{animations.label_of(choice)}": {error}')


def _save_clip(scene: Scene, animation: str, save: SaveFile) -> StoredClip:
    clip = scene_clip(scene)
    strips = save_frames(clip.draw(frame_times(scene)), clip.size, save)
    return StoredClip(animation, timeline_of(scene, marks_of(scene)), scene.subpixels, strips)


def with_converted_strips(media: Media, origin: Path, destination: Path) -> Media:
    """Copy a scene that version 0.1.0 wrote, with its `strip_N.png` files as today's strips."""
    files = {name: (origin / name).read_bytes() for name in media.files if not name.startswith("strip_")}
    names = []
    for index in range(len(media.files) - len(files)):
        with at(path := origin / f"strip_{index}.png"), Image.open(path) as image:
            names.append(save_strip(strip_script(np.array(image.convert("RGBA"))), files.__setitem__))
    destination.mkdir()
    sizes = {name: (destination / name).write_bytes(data) for name, data in files.items()}
    clip = StoredClip(
        animations.DEFAULT, media.timeline, 1, Strips(media.width, media.height, media.strip, names)
    )
    return structs.replace(media, files=sizes, clips=[clip])
