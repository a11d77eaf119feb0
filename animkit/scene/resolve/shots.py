"""A `shots` layer's tables, laid out in time."""

from fractions import Fraction

from animkit import limits
from animkit.core.fixed import ONE
from animkit.core.pixels import to_word
from animkit.core.transitions import Transition
from animkit.core.units import parse_color
from animkit.errors import AnimkitError, at
from animkit.scene import model
from animkit.scene.spec import shots as spec
from animkit.scene.spec.actors import Animated
from animkit.scene.spec.layers import ShotsLayer
from animkit.scene.values import Clock, field, number

from .library import Library


def resolve_shots(table: ShotsLayer, library: Library) -> model.Shots:
    with at("shot"):
        if not table.shot:
            raise AnimkitError("is empty; add a [[layer.shot]] table with an `art`")
        limits.SHOTS.check(len(table.shot))
    shots: list[model.Shot] = []
    for index, shot in enumerate(table.shot):
        with at(f"shot[{index}]"):
            shots.append(_shot(shot, shots[-1] if shots else None, library))
    return model.Shots(tuple(shots))


def _shot(table: spec.Shot, before: model.Shot | None, library: Library) -> model.Shot:
    clock = library.clock
    animation = library.animation(Animated(art=table.art), table.animation, table.mode)
    start, duration = _trim(table, library.animations[animation], clock)
    way_in = spec.Transition(type=table.transition) if isinstance(table.transition, str) else table.transition
    transition, overlap = None, 0
    if way_in:
        with at("transition"):
            transition, overlap = _transition(way_in), field(way_in, "duration", clock.span).low
            _check_room(overlap, duration, before, clock)
    begins = before.end - overlap if before else 0
    return model.Shot(
        name=table.name or table.art,
        animation=animation,
        at=begins,
        end=begins + duration,
        start=start,
        focus=_focus(table),
        transition=transition,
        overlap=overlap,
        ease=way_in.ease if way_in else "linear",
        volume=Fraction(field(table, "volume", number(0, 10)).low, ONE),
    )


def _seconds(time: int, clock: Clock) -> str:
    return f"{time / clock.second:.4g} s"


def _trim(table: spec.Shot, animation: model.PlayedAnimation, clock: Clock) -> tuple[int, int]:
    """Where in its art a shot starts, and how long it lasts."""
    length = animation.ends[-1] * animation.beat.low
    start = field(table, "start", clock.time).low
    if animation.frame_count == 1:
        if table.duration is None:
            raise AnimkitError(f'needs a `duration`, since "{table.art}" is a still; add one, such as "2s"')
    elif start >= length:
        raise AnimkitError(f'start: "{table.art}" lasts only {_seconds(length, clock)}; start earlier')
    return start, length - start if table.duration is None else field(table, "duration", clock.span).low


def _focus(table: spec.Shot) -> tuple[int, int] | None:
    with at("focus"):
        if table.fit == "contain":
            if table.focus is not None:
                raise AnimkitError('needs `fit = "cover"`; add it')
            return None
        x, y = table.focus or (0.5, 0.5)
        if not (0 <= x <= 1 and 0 <= y <= 1):
            raise AnimkitError("is in shares of the width and height; keep each from 0 to 1")
        return number(0, 1)(x), number(0, 1)(y)


def _transition(table: spec.Transition) -> Transition:
    if table.color is not None and table.type != "dip":
        raise AnimkitError('color: is for `type = "dip"`; leave it out')
    if table.direction is not None and table.type not in ("wipe", "slide"):
        raise AnimkitError('direction: is for a "wipe" or a "slide"; leave it out')
    with at("color"):
        color = parse_color(table.color or "black")
    direction = table.direction or ("left" if table.type == "slide" else "right")
    return Transition(table.type, to_word(color) if color[3] else 0, direction)


def _check_room(overlap: int, duration: int, before: model.Shot | None, clock: Clock) -> None:
    """No more than two shots are ever on the screen."""
    takes = f"takes {_seconds(overlap, clock)}"
    if overlap > duration:
        raise AnimkitError(f"{takes}, but its shot lasts {_seconds(duration, clock)}; shorten it")
    if before and overlap > (room := before.end - before.at - before.overlap):
        after = " after its own transition" if before.overlap else ""
        raise AnimkitError(f"{takes}, but the shot before lasts {_seconds(room, clock)}{after}; shorten it")
