"""Playing a fitted scene until it repeats, which proves the loop and tells where frame 0 can be."""

from collections import deque
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from animkit import limits
from animkit.core.fixed import ONE, mul
from animkit.core.pixels import Ints
from animkit.engine.world import World
from animkit.errors import AnimkitError
from animkit.scene import model
from animkit.scene.model import Scene

from .pileups import WatchedWorld, longest_wait, never_settles
from .refusals import cannot_loop

_LOOKS_A_LOOP = 8
_CLOSE = ONE // 100
"""Fitted speeds and periods are rounded, so a value comes back only to within this."""
_NO_RETURN = "it does not end as it began; make it repeat within the clip"


class _Snapshot(NamedTuple):
    """Every actor at one tick."""

    time: int
    templates: Ints
    on_screen: Ints
    rotation: Ints
    others: Ints
    """A row for each other number that decides what the actor looks like or does next."""


def settle(scene: Scene) -> Scene:
    """The scene with enough whole loops before frame 0 that every loop from there on is the same."""
    assert scene.loop
    limits.TICKS.check(2 * scene.loop.ticks)
    _check_custom_layers(scene)
    period = scene.loop.ticks * scene.clock.tick
    settled = _time_to_settle(scene, scene.loop.ticks)
    if scene.rules:
        # Snapshots miss screen effects, and actors that come and go between two looks. Those must end too.
        effects = [effect.duration for rule in scene.rules for effect in rule.effects]
        settled += max([period // _LOOKS_A_LOOP, *effects])
    if scene.following and scene.following.smoothing:
        # Snapshots see the camera's lag only to the pixel. In this time the rest shrinks a thousandfold.
        settled += 7 * ONE // (ONE - scene.following.smoothing) * scene.clock.tick
    loops = max(1, -(-settled // period))
    limits.TICKS.check(scene.loop.ticks * (loops + 1))
    return replace(scene, loop=replace(scene.loop, lead=scene.loop.ticks * loops))


def _time_to_settle(scene: Scene, ticks: int) -> int:
    """The time from which the actors, looked at through a whole loop, are as they are a loop later."""
    spawns = (action for rule in scene.rules for action in rule.actions)
    world = WatchedWorld(scene, {each.template for each in spawns if isinstance(each, model.SpawnAction)})
    # With no events and no lagging camera, all that is to come follows from the actors at one time.
    looks = min(_LOOKS_A_LOOP, ticks) if scene.rules or scene.following else 1
    last_loop: deque[_Snapshot] = deque()
    settled, matches = 0, 0
    for look in count():
        world.advance(look * ticks // looks * scene.clock.tick)
        last_loop.append(_snapshot(world))
        if look < looks:
            continue
        earlier = last_loop.popleft()
        if error := _difference(world, earlier, last_loop[-1]):
            if earlier.time > longest_wait(scene):
                raise error
            settled, matches = last_loop[0].time, 0
        elif (matches := matches + 1) == looks:
            break
    return settled


def _snapshot(world: World) -> _Snapshot:
    state, actors, arrays = world.state, world.actors, world.arrays
    parallax = arrays.parallax[:, arrays.layer[actors.template]]
    on_screen = state.position - mul(world.camera.position(state)[:, None], parallax)
    # These show only in where the others are. A posed layer also shows in where its pivot is.
    on_screen[:, [*{*arrays.carriers} - arrays.posed_layers, arrays.camera]] = 0
    keys = sorted((arrays.uses | {"velocity"}) - {"position", "rotation"})
    pictures = state.cell, state.frame * arrays.animations.is_scene[actors.animation]
    others = np.vstack([np.array(pictures) * ONE, actors.heading * ONE, *(state[key] for key in keys)])
    return _Snapshot(world.now, actors.template.copy(), on_screen, state["rotation"].copy(), others)


def _difference(world: World, one: _Snapshot, other: _Snapshot) -> AnimkitError | None:
    """The refusal that names the first thing to differ, if anything does."""
    templates = world.scene.templates
    if not np.array_equal(one.templates, other.templates):
        before, after = (np.bincount(each.templates, minlength=len(templates)) for each in (one, other))
        return never_settles(templates[int((before != after).argmax())])
    moved = other.on_screen - one.on_screen
    for index in range(len(world.scene.layers)):
        moved[:, index] = _visible_shift(world, index, moved[:, index])
    turned = _from_whole(other.rotation - one.rotation, 360 * ONE)
    differs = (abs(np.vstack([moved, turned, other.others - one.others])) > _CLOSE).any(axis=0)
    return cannot_loop(templates[one.templates[differs.argmax()]], _NO_RETURN) if differs.any() else None


def _visible_shift(world: World, layer: int, shift: Ints) -> Ints:
    """What can be seen of a layer's shift, when it repeats."""
    content = world.scene.layers[layer].content
    if isinstance(content, model.Stars):
        shifts = mul(shift[:, None], world.starfields[layer].depth)
        farthest: Ints = _from_whole(shifts, np.array(world.scene.size)[:, None] * ONE).max(axis=1, initial=0)
        return farthest
    if isinstance(content, model.Picture):
        size = world.state.box[1][:, layer].clip(1) * ONE
        return np.where(content.repeat, _from_whole(shift, size), shift)
    return shift


def _from_whole(values: Ints, lap: Ints | int) -> Ints:
    """How far each value is from a whole number of laps."""
    distances: Ints = np.minimum(values % lap, -values % lap)
    return distances


def _check_custom_layers(scene: Scene) -> None:
    for layer in scene.layers:
        if isinstance(layer.content, model.Custom):
            first = np.array(layer.content.draw(Fraction(0), scene.seed))
            if not np.array_equal(first, layer.content.draw(scene.seconds, scene.seed)):
                raise cannot_loop(layer, _NO_RETURN)
