"""Where the camera is, and what it sees."""

from typing import NamedTuple

import numpy as np

from ..fixed import ONE, snap, times
from ..pixels import Ints, Rect
from ..scene.model import Following, Scene
from ..transform import view
from .moment import Moment


class Shot(NamedTuple):
    """Lengths are in steps of 1 / `Scene.grain` pixels."""

    position: tuple[int, int]
    """Fixed point."""
    shake: tuple[int, int]
    zoom: int
    view: Rect
    """What the zoom leaves in sight."""


class Camera:
    """A following camera stands at its target's snapped position plus a lag, so the target never shivers."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._centering: Ints | None = None
        self._target: int | None = None
        self._expected: Ints = np.zeros(2, np.int64)
        """Where the target will be at the next tick."""
        self._lag: Ints = np.zeros(2, np.int64)
        self._next_lag = self._lag

    def plan(self, moment: Moment) -> None:
        """Call once a tick, after the actors have been planned."""
        scene, actors, row = self._scene, moment.actors, moment.catalog.camera
        if scene.following:
            self._follow(scene.following, moment)
        elif scene.camera_bounds and row not in moment.catalog.keyed.get("position", ()):
            # It stops at the edge, so that it moves as soon as it turns back.
            low, high = (
                end * ONE // scene.grain for end in self._room(scene.camera_bounds, self._view(moment)[1])
            )
            position, step = actors.position[:, row], actors.step[:, row]
            step[...] = np.where(step, (position.clip(low, high) + step).clip(low, high) - position, 0)

    def _follow(self, following: Following, moment: Moment) -> None:
        actors = moment.actors
        rows = actors.living(actors.rows(following.targets))
        self._target = row = int(rows[0]) if len(rows) else None
        position, travel = self._expected, np.zeros(2, np.int64)
        if row is not None:
            position, travel = moment.position[:, row], actors.travel[:, row]
            if self._centering is None:
                corner, size = moment.box
                self._centering = corner[:, row] + size[:, row] // 2 - np.array(self._scene.size) // 2
                self._expected = position
        # A jump, or a new target, is caught up with like any other distance.
        self._lag = self._next_lag + (self._expected - position) * (following.smoothing > 0)
        self._next_lag = times(self._lag - travel, following.smoothing)
        self._expected = position + travel

    def shot(self, moment: Moment, shake: tuple[int, int]) -> Shot:
        scene, row = self._scene, moment.catalog.camera
        grain = scene.grain
        position = moment.position[:, row] * grain
        if self._centering is not None:
            target = self._expected if self._target is None else moment.position[:, self._target]
            lag = self._lag + times(self._next_lag - self._lag, moment.share)
            position = position + (snap(target * grain) + snap(lag * grain) + self._centering * grain) * ONE
        zoom, seen = self._view(moment)
        if scene.camera_bounds:
            low, high = self._room(scene.camera_bounds, seen)
            position = position.clip(low * ONE, high * ONE)
            shake = tuple((snap(position) - (snap(position) - shake).clip(low, high)).tolist())
        return Shot(tuple(position.tolist()), shake, zoom, seen)

    def _view(self, moment: Moment) -> tuple[int, Rect]:
        (width, height), grain = self._scene.size, self._scene.grain
        zoom = max(int(moment["zoom"][0, moment.catalog.camera]), ONE // 10)
        return zoom, view((width * grain, height * grain), zoom)

    def _room(self, bounds: Rect, seen: Rect) -> tuple[Ints, Ints]:
        """The least and the greatest position that show nothing outside the bounds."""
        corner, span = np.array(bounds).reshape(2, 2) * self._scene.grain
        room = span - seen[2:]
        low = corner - seen[:2] + np.minimum(room, 0) // 2  # Bounds smaller than the view are centred.
        return low, low + np.maximum(room, 0)
