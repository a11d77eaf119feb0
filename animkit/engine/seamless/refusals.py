"""What no choice of length or speed can make repeat."""

import numpy as np

from animkit.core.fixed import ONE
from animkit.engine.actors import BITS
from animkit.engine.playback import Simulation
from animkit.engine.world import World
from animkit.errors import AnimkitError
from animkit.scene import model
from animkit.scene.model import Scene, Template, Track


def cannot_loop(subject: Template | model.Layer | model.Rule, reason: str) -> AnimkitError:
    name = subject.name if isinstance(subject, model.Rule) else f'"{subject.name}"'  # As in: event "hit".
    return AnimkitError(f"seamless: {name} cannot loop: {reason}")


def check_can_repeat(scene: Scene) -> None:
    """Refuse what the scene's tables alone show can never repeat."""
    fades = {getattr(effect, "style", None): rule for rule in scene.rules for effect in rule.effects}
    if "out" in fades and "in" not in fades:
        raise cannot_loop(fades["out"], 'it fades out for good; add a fade with `direction = "in"`')
    plays = [
        action for rule in scene.rules for action in rule.actions if isinstance(action, model.PlayAction)
    ]
    replayed = {template for play in plays for template in play.animations}
    for index, template in enumerate(scene.templates):
        if template.respawn is not None:
            reason = "it respawns afresh each time; spawn it from an `every` event instead"
            raise cannot_loop(template, reason)
        if template.permanent:
            _check_motion(template)
            animation = scene.animations[template.animation]
            if not animation.loop and animation.frame_count > 1 and index not in replayed:
                reason = 'its animation plays once; set `mode = "loop"`, or `play` it in an event'
                raise cannot_loop(template, reason)


def _check_motion(template: Template) -> None:
    if template.steering:
        reason = "it steers, so it never retraces its path; use keyframes or a velocity"
        raise cannot_loop(template, reason)
    for key in "acceleration", "drag":
        if any(axis.low or axis.high for axis in template.start.get(key, ())):
            raise cannot_loop(template, f"its {key} never repeats; give it a `life`, or use keyframes")
    if template.keyframes and not template.keyframes.loop:
        for track in template.keyframes.tracks:
            if not _ends_as_it_began(track):
                remedy = "bring it back to where it began within the clip, or set `loop`"
                raise cannot_loop(template, f"its keyframes change its {track.key} for good; {remedy}")


def _ends_as_it_began(track: Track) -> bool:
    first, last = track.values[track.times.count(0) - 1], track.values[-1]
    if track.key == "rotation":
        turns = last.low - first.low, last.high - first.high
        return not any(turn % (360 * ONE) for turn in turns)
    return first == last


def check_returns(scene: Scene) -> None:
    """Refuse a change that an event makes for good. Loops before frame 0 would hide it, not repeat it."""
    assert scene.loop
    actions = [action for rule in scene.rules for action in rule.actions]
    if not any(_can_last(action) for action in actions):
        return
    world = World(scene)
    permanent = len(world.actors)  # The others are spawned.
    simulation = Simulation(world)
    first = world.actors.keep(world.actors.serial < permanent)
    simulation.seek(scene.loop.ticks * scene.clock.tick)
    last = world.actors
    rows, alive = last.find(first.serial)
    changed = ~alive | (last.dies[rows] != first.dies)
    facing_restores = np.array([not isinstance(template.facing, str | None) for template in scene.templates])
    changed |= (last.animation[rows] != first.animation) & ~facing_restores[first.template]
    for key, bit in BITS.items():
        differs = (abs(last[key][:, rows] - first[key]) > ONE // 100).any(axis=0)
        changed |= differs & (last.overridden[rows] & bit > 0)
    if changed.any():
        template = scene.templates[first.template[changed.argmax()]]
        raise cannot_loop(template, "an event removes or changes it for good; undo that before the clip ends")


def _can_last(action: model.Action) -> bool:
    if isinstance(action, model.SetAction):
        return action.duration is None
    return isinstance(action, model.PlayAction | model.RemoveAction)
