"""What a scene sounds like: its events, its shots, and the scenes that its actors show."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

import numpy as np

from animkit import limits
from animkit.core.sound import Cue, Mix, samples, stretched
from animkit.errors import at
from animkit.scene.model import PlayAction, RemoveAction, Scene, Shot, Shots

from .animation import animations_of
from .playback import play


def scene_sound(scene: Scene) -> Mix:
    """Play all of the scene, without drawing it."""
    cues = (*_event_cues(scene), *_actor_cues(scene), *_shot_cues(scene))
    mix = Mix(cues, samples(scene.seconds), seamless=scene.loop is not None)
    with at(scene.source):
        limits.INNER_SOUNDS.check(_cue_count(mix, {}) - len(cues))
    return mix


def _cue_count(mix: Mix, counts: dict[int, int]) -> int:
    """At any depth. `counts` has those of the mixes that were seen, by id: one may be played many times."""
    if id(mix) not in counts:
        inner = (cue.source for cue in mix.cues if isinstance(cue.source, Mix))
        counts[id(mix)] = len(mix.cues) + sum(_cue_count(each, counts) for each in inner)
    return counts[id(mix)]


def _samples(scene: Scene, time: int) -> int:
    return samples(Fraction(time, scene.clock.second))


def _span(scene: Scene) -> tuple[int, int]:
    """The world's times at which the clip starts and ends."""
    if not scene.loop:
        return 0, ceil(scene.seconds * scene.clock.second)
    return scene.loop.lead * scene.clock.tick, (scene.loop.lead + scene.loop.ticks) * scene.clock.tick


def _event_cues(scene: Scene) -> Iterator[Cue]:
    """An event sounds once in a tick, however many set it off."""
    if not any(rule.sounds for rule in scene.rules):
        return
    start, end = _span(scene)
    for world, _ in play(scene, [*map(Fraction, range(ceil(scene.seconds))), scene.seconds]):
        for time, rule in world.fired:
            if start <= time < end:
                yield from (cue._replace(at=_samples(scene, time - start)) for cue in rule.sounds)


def _passes(scene: Scene, index: int, beat: int, zero: int, start: int, end: int) -> Iterator[Cue]:
    """The sound of an animation that began at the time `zero`, and is heard from `start` to `end`.

    Each pass is a cue of its own, so that a sound that is longer or shorter than its picture stays in step.
    """
    animation = scene.animations[index]
    source = animation.sound() if animation.sound and start < end else None
    if source is None or not source.cues:
        return
    source = stretched(source, Fraction(beat, animation.beat.low))  # A seamless loop may change the beat.
    length = animation.ends[-1] * beat
    for begin in range(start - (start - zero) % length, end, length) if animation.loop else [zero]:
        first, stop = (_samples(scene, time) for time in (max(begin, start), min(begin + length, end)))
        if first < stop:
            yield Cue(source, first, skip=first - _samples(scene, begin), duration=stop - first)


def _actor_cues(scene: Scene) -> list[Cue]:
    """A scene sounds while an actor shows it. Actors that show it in step sound as one."""
    sounding = [index for index in _played_by_actors(scene) if scene.sounds_anywhere(index)]
    if not sounding:
        return []
    (start, end), tick = _span(scene), scene.clock.tick
    heard: dict[tuple[int, int, int], list[list[int]]] = {}
    times = (Fraction(time, scene.clock.second) for time in range(0, end - start, tick))
    for world, state in play(scene, times):
        actors, visible, now = world.actors, world.visible(state), state.now - start
        playing = np.isin(actors.animation, sounding)
        rows = np.flatnonzero(playing if visible is None else playing & visible & visible[actors.layer_row])
        beats = actors.beat[rows]
        zeros = actors.started[rows] - actors.skip[rows] * beats - start
        for key in sorted(
            {*zip(actors.animation[rows].tolist(), beats.tolist(), zeros.tolist(), strict=True)}
        ):
            stretches = heard.setdefault(key, [])
            if not stretches or stretches[-1][1] < now:
                stretches.append([now, now])
            stretches[-1][1] = min(now + tick, end - start)
    return [cue for key in heard for first, stop in heard[key] for cue in _passes(scene, *key, first, stop)]


def _played_by_actors(scene: Scene) -> set[int]:
    actions = (action for rule in scene.rules for action in rule.actions if isinstance(action, PlayAction))
    by_events = {index for action in actions for index in action.animations.values()}
    return by_events | {index for template in scene.templates for index in animations_of(template)}


def _shot_cues(scene: Scene) -> Iterator[Cue]:
    for index, layer in enumerate(scene.layers):
        if not isinstance(layer.content, Shots) or layer.is_mask:
            continue
        shots, show = layer.content.shots, scene.templates[index].shown[0]
        fades_out = [*(shot.overlap for shot in shots[1:]), 0]
        cues = [
            cue
            for shot, fade in zip(shots, fades_out, strict=True)
            for cue in _shot_cue(scene, shot, fade, show)
        ]
        for start, end in _shown_stretches(scene, index) if cues else ():
            first, stop = _samples(scene, start), min(_samples(scene, end), samples(scene.seconds))
            for cue, length in cues:
                yield from _part_of(cue, length, first, stop)


def _shown_stretches(scene: Scene, layer: int) -> Iterator[tuple[int, int]]:
    """From a layer's `show` to its `hide`, less the ticks in which it or its parent is gone."""
    template, tick = scene.templates[layer], scene.clock.tick
    show, hide = template.shown
    actions = (action for rule in scene.rules for action in rule.actions)
    if template.parent or any(isinstance(action, RemoveAction) for action in actions):
        start, end = _span(scene)
        times = [show, *range(show // tick * tick + tick, min(hide, end - start), tick)]
        played = play(scene, (Fraction(time, scene.clock.second) for time in times))
        for time, following, (world, state) in zip(times, [*times[1:], hide], played, strict=True):
            if (visible := world.visible(state)) is not None and not visible[layer]:
                if show < time:
                    yield show, time
                show = following
    if show < hide:
        yield show, hide


def _part_of(cue: Cue, length: int, first: int, stop: int) -> Iterator[Cue]:
    """What is heard of a cue between two samples. Its fades stay where they are."""
    skip, end = max(first - cue.at, 0), min(stop - cue.at, length)
    if (skip, end) == (0, length):
        yield cue
    elif skip < end:
        yield Cue(Mix((cue._replace(at=0),), length), cue.at + skip, skip=skip, duration=end - skip)


def _shot_cue(scene: Scene, shot: Shot, fade_out: int, show: int) -> Iterator[tuple[Cue, int]]:
    """The whole of a shot's sound and its length, if it has any. `show` is when its layer appears."""
    start, end = show + shot.at, show + shot.end
    first, stop = _samples(scene, start), _samples(scene, end)
    if not shot.volume:
        return
    beat = scene.animations[shot.animation].beat.low
    heard_until = min(end, ceil(scene.seconds * scene.clock.second))
    passes = _passes(scene, shot.animation, beat, start - shot.start, start, heard_until)
    if cues := tuple(cue._replace(at=cue.at - first) for cue in passes):
        faded = Cue(
            Mix(cues, stop - first),
            first,
            volume=shot.volume,
            fade_in=_samples(scene, start + shot.overlap) - first,
            fade_out=stop - _samples(scene, end - fade_out),
        )
        yield faded, stop - first
