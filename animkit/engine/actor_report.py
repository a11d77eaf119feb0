"""A frame's actors, as data."""

from typing import NamedTuple

import numpy as np

from animkit.core.fixed import ONE, snap
from animkit.core.pixels import Rect

from .actor_state import ActorState
from .world import World


class Actor(NamedTuple):
    """One sprite in one frame."""

    name: str
    id: int
    """The same in every frame that it lives in."""
    layer: str
    position: tuple[float, float]
    """Of its anchor, in the world."""
    box: Rect
    """x, y, width and height on the screen, before `zoom` and `scale`."""
    animation: str | None
    frame: int
    """Within the animation, from 0."""


def list_actors(world: World, state: ActorState) -> list[Actor]:
    """The sprites that are alive and not hidden, layer by layer in the order of their birth."""
    scene, actors = world.scene, world.actors
    listed = actors.is_sprite
    if (visible := world.visible(state)) is not None:
        listed = listed & visible & visible[actors.layer_row]
    rows = listed.nonzero()[0]
    rows = rows[actors.layer_row[rows].argsort(kind="stable")]

    view = world.camera.view(state, world.screen.shake(state.now, scene.subpixels))
    shifts = np.array([*(view.shift(layer) for layer in scene.layers), (0, 0)]).T
    drawn = state.as_drawn
    corner, size = drawn.box
    on_screen = snap(drawn.position * scene.subpixels) + shifts.take(actors.layer_row, axis=1)
    boxes = np.concatenate([corner + on_screen // scene.subpixels, size])

    templates, layers, animations = scene.templates, scene.layers, scene.animations
    columns = (
        [templates[template].name for template in actors.template[rows].tolist()],
        actors.serial[rows].tolist(),
        [layers[layer].name for layer in actors.layer_row[rows].tolist()],
        zip(*(drawn.position.take(rows, axis=1) / ONE).tolist(), strict=True),
        zip(*boxes.take(rows, axis=1).tolist(), strict=True),
        [animations[animation].name for animation in actors.animation[rows].tolist()],
        state.frame[rows].tolist(),
    )
    return list(map(Actor._make, zip(*columns, strict=True)))
