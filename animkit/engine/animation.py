"""Which frame of its animation each actor shows."""

from collections.abc import Sequence

import numpy as np

from animkit.core.pixels import Ints
from animkit.kernels import actor_values
from animkit.scene.model import PlayedAnimation, Template

from .actors import Actors
from .random import RangeTable


def animations_of(template: Template) -> list[int]:
    """The animations that a template plays without an event, its first one first."""
    by_direction = () if isinstance(template.facing, str | None) else template.facing.values()
    return list(dict.fromkeys([template.animation, *by_direction]))


def progress(actors: Actors, rows: Ints, now: int) -> list[tuple[int, int, int]]:
    """For each of some actors: its animation, the time that it has played, and its beat."""
    beats = actors.beat[rows]
    played = np.maximum(now - actors.started[rows], 0) + actors.skip[rows] * beats
    return list(zip(actors.animation[rows].tolist(), played.tolist(), beats.tolist(), strict=True))


class AnimationArrays:
    """A scene's animations laid end to end, so that one call finds every actor's frame."""

    def __init__(self, animations: Sequence[PlayedAnimation]) -> None:
        self.length: Ints = np.array([animation.ends[-1] for animation in animations])
        """Of each animation, in beats."""
        self.loop = np.array([animation.loop for animation in animations])
        self.cells: Ints = np.array([cell for animation in animations for cell in animation.cells])
        """For each step, which is one cell of one animation. A scene's frames are all one step."""
        self.is_scene = np.array([bool(animation.scene_frames) for animation in animations])
        self._animations = animations
        step_counts = np.array([len(animation.cells) for animation in animations])
        self._first_step = step_counts.cumsum() - step_counts
        # A scene's one step lasts until its last frame ends.
        ends = np.array([end for each in animations for end in each.ends[-len(each.cells) :]])
        self._timeline = actor_values.Timeline(step_counts, self.loop.astype(np.int64), ends)
        self._beat_ranges = RangeTable([(animation.beat,) for animation in animations])
        self._adjusters = {n: each.adjust_beat for n, each in enumerate(animations) if each.adjust_beat}

    def start(self, actors: Actors, rows: Ints, animations: Ints, now: int | Ints) -> None:
        """Start an animation for each of some actors, from its first frame."""
        beats = self._beat_ranges.pick(animations, actors.seeds[rows])[0]
        for animation in self._adjusters.keys() & animations.tolist() if self._adjusters else ():
            playing = animations == animation
            beats[playing] = self._adjusters[animation](beats[playing])
        actors.animation[rows] = animations
        actors.started[rows] = now
        actors.beat[rows] = beats
        actors.skip[rows] = 0

    def skip_to_start_frame(self, actors: Actors, rows: Ints) -> None:
        rows = rows[actors.start_frame[rows] != 0]
        animations = (self._animations[index] for index in actors.animation[rows].tolist())
        starts = zip(animations, actors.start_frame[rows].tolist(), strict=True)
        actors.skip[rows] = [each.beats_before(frame % each.frame_count) for each, frame in starts]

    def steps(self, actors: Actors, now: int) -> Ints:
        """Every actor's index into `cells`."""
        steps: Ints = self._timeline.steps(actors.animation, actors.started, actors.beat, actors.skip, now)
        return steps

    def frames(self, actors: Actors, steps: Ints, now: int) -> Ints:
        """Every actor's frame within its animation."""
        frames: Ints = steps - self._first_step[actors.animation]
        if len(rows := self.is_scene[actors.animation].nonzero()[0]):
            places = progress(actors, rows, now)
            frames[rows] = [self._animations[index].frame_at(*place)[0] for index, *place in places]
        return frames

    def passes(self, actors: Actors, rows: Ints, times: Sequence[int]) -> Ints:
        """How often each actor's animation has reached its end, with a line for each of some times."""
        animation = actors.animation[rows]
        played = np.maximum(np.subtract.outer(times, actors.started[rows]), 0)
        passes: Ints = (played // actors.beat[rows] + actors.skip[rows]) // self.length[animation]
        return np.where(self.loop[animation], passes, np.minimum(passes, 1))
