"""Fitting the tick, and each period that a scene states, so that it divides the loop."""

from fractions import Fraction
from functools import partial

import numpy as np
from msgspec.structs import replace

from animkit.core.fixed import ONE
from animkit.core.pixels import Ints
from animkit.core.units import nearest
from animkit.engine.animation import animations_of
from animkit.scene import model
from animkit.scene.model import Layer, Loop, PlayedAnimation, Rule, Scene, Template
from animkit.scene.values import NEVER

from .cycles import Cycle


def fit_periods(scene: Scene) -> tuple[Scene, list[Cycle]]:
    units = scene.seconds * scene.clock.second
    ticks = max(1, nearest(units / scene.clock.tick))
    loop = Loop(ticks, scene.seconds, lead=0, start={})
    scene = replace(scene, clock=scene.clock._replace(tick=units // ticks), loop=loop)
    fitter = _Fitter(scene, ticks * scene.clock.tick)
    scene = replace(
        scene,
        animations=fitter.animations(),
        templates=tuple(map(fitter.template, scene.templates)),
        layers=tuple(map(fitter.layer, scene.layers)),
        rules=tuple(map(fitter.rule, scene.rules)),
    )
    return scene, fitter.cycles


def _fitted_beats(loop: int, beats_a_pass: int, beats: Ints) -> Ints:
    """Rounded down, so that the last pass has ended when the loop does."""
    length = beats * beats_a_pass
    passes = np.maximum((2 * loop + length) // (2 * length), 1)
    fitted: Ints = loop // (passes * beats_a_pass)
    return fitted.clip(1)


class _Fitter:
    """Fits the parts of a scene to a loop of `length` clock units, and keeps a list of their cycles."""

    def __init__(self, scene: Scene, length: int) -> None:
        self._scene, self._length = scene, length
        self.cycles: list[Cycle] = []

    def _laps(self, period: int) -> int:
        return max(1, nearest(Fraction(self._length, period)))

    def _record(self, name: str, what: str, period: int, fitted: int) -> None:
        before, after = (np.array([time * ONE // self._scene.clock.second]) for time in (period, fitted))
        self.cycles.append(Cycle(name, what, np.array([self._length / period]), before, after, "s"))

    def _fit(self, name: str, what: str, period: int) -> int:
        """Rounded down, so that the last lap has ended when the loop does."""
        fitted = self._length // self._laps(period)
        self._record(name, what, period, fitted)
        return fitted

    def animations(self) -> tuple[PlayedAnimation, ...]:
        """Each actor draws its own beat, so an animation gets the means to fit any beat."""
        animations = list(self._scene.animations)
        for template in (each for each in self._scene.templates if each.permanent):
            for index in animations_of(template):
                if (animation := animations[index]).loop and animation.frame_count > 1:
                    fit = partial(_fitted_beats, self._length, animation.ends[-1])
                    animations[index] = replace(animation, adjust_beat=fit)
        return tuple(animations)

    def template(self, template: Template) -> Template:
        keyframes = template.keyframes
        if not keyframes or not template.permanent:
            return template
        if not keyframes.loop:
            return replace(template, keyframes=replace(keyframes, length=self._length, loop=True))
        length = self._fit(template.name, "keyframes", keyframes.length)
        tracks = tuple(
            replace(track, times=tuple(time * length // keyframes.length for time in track.times))
            for track in keyframes.tracks
        )
        return replace(template, keyframes=replace(keyframes, tracks=tracks, length=length))

    def layer(self, layer: Layer) -> Layer:
        content = layer.content
        if isinstance(content, model.Stars) and content.approach:
            content = replace(content, approach=self._fit(layer.name, "approach", content.approach))
        elif isinstance(content, model.Tiles) and content.map.cycle:
            cycle = self._scene.clock.units(content.map.cycle)
            content = replace(content, pace=Fraction(cycle, self._fit(layer.name, "tile animation", cycle)))
        return replace(layer, content=content)

    def rule(self, rule: Rule) -> Rule:
        timer = rule.trigger
        if not isinstance(timer, model.Timer) or not timer.every or min(rule.times, rule.window[1]) < NEVER:
            return rule
        laps = self._laps(timer.every)
        for action in rule.actions:
            # A `set` that ended before the next one began must still do so.
            if isinstance(action, model.SetAction) and action.duration and action.duration < timer.every:
                laps = max(1, min(laps, (self._length - 1) // action.duration))
        every = -(-self._length // laps)  # Rounded up, so that it does not go off once more at the very end.
        self._record(rule.name, "interval", timer.every, every)
        return replace(rule, trigger=replace(timer, every=every))
