"""Sprite, layer and camera tables, as templates of actor."""

import re
from itertools import accumulate
from typing import Any

from msgspec.structs import asdict

from animkit import limits
from animkit.core.fixed import ONE
from animkit.errors import AnimkitError, at, lookup
from animkit.scene.model import ChaseSteering, HeldKeys, Steering, Template, WanderSteering
from animkit.scene.spec.actors import Animated, Facing, Keys, Moving, Sprite, Visible
from animkit.scene.spec.layers import TextLayer
from animkit.scene.values import NEVER, Clock, RandomRange, axes, field, number, properties, rate, whole

from .effects import resolve_effects
from .keyframes import resolve_keyframes
from .library import Library
from .names import Entry, NameIndex

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1), "none": (0, 0)}


def resolve_template(
    entry: Entry, name_index: NameIndex, library: Library, size: tuple[int, int], animation: int = 0
) -> Template:
    """`animation` is the picture of a layer that makes its own."""
    table, clock = entry.table, library.clock
    start = properties(table, clock)
    more: dict[str, Any] = {"animation": animation}
    if isinstance(table, Visible):
        more |= {"blend": table.blend, "shown": _shown(table, clock)}
    if isinstance(table, Animated):
        more |= _animation(table, library)
    if isinstance(table, Sprite):
        more |= _sprite(table, library, size)
    effects = tuple(resolve_effects(tables)) if (tables := getattr(table, "effects", None)) else ()
    return Template(
        role=entry.role,
        name=entry.name,
        identity=entry.identity,
        layer=entry.layer,
        start=start,
        keyframes=resolve_keyframes(table, start, effects, clock),
        smooth=_is_smooth(table, library),
        effects=effects,
        steering=_steering(table, name_index, clock),
        **more,
    )


def _is_smooth(table: Moving, library: Library) -> bool:
    if isinstance(table, TextLayer):
        return table.smooth or table.font in library.smooth_art
    if isinstance(table, Sprite) and table.shape == "soft":
        return True
    return isinstance(table, Animated) and table.art in library.smooth_art


def _shown(table: Visible, clock: Clock) -> tuple[int, int]:
    show = 0 if table.show is None else field(table, "show", clock.time).low
    hide = NEVER if table.hide is None else field(table, "hide", clock.time).low
    if hide <= show:
        raise AnimkitError("hide: must come after `show`")
    return show, hide


def _animation(table: Animated, library: Library) -> dict[str, Any]:
    if table.art is None:
        for key in "animation", "mode", "frame_time", "start_frame":
            if getattr(table, key):
                raise AnimkitError(f"{key}: needs `art`; add it")
        return {}
    animation = library.animation(table, table.animation, table.mode)
    last = library.animations[animation].frame_count - 1
    return {"animation": animation, "start_frame": field(table, "start_frame", whole(0, last))}


def _sprite(table: Sprite, library: Library, size: tuple[int, int]) -> dict[str, Any]:
    clock = library.clock
    more: dict[str, Any] = {
        "count": field(table, "count", whole(0, limits.ACTORS.most)),
        "edge": table.edge,
        "bounds": table.bounds if isinstance(table.bounds, tuple) else (0, 0, *size),
        "in_view": table.bounds == "view",
        "facing": table.facing,
        "launch": _launch(table, clock),
    }
    if table.bounds and table.edge == "none":
        raise AnimkitError('bounds: needs an `edge`, such as "bounce"; add one')
    if (shape := _shape(table, library)) is not None:
        more["animation"] = shape
    if isinstance(table.facing, Facing):
        with at("facing"):
            names = {way: name for way, name in asdict(table.facing).items() if name is not None}
            more["facing"] = {way: library.animation(table, name, table.mode) for way, name in names.items()}
            if table.animation is None and names:
                more["animation"] = next(iter(more["facing"].values()))
    if table.life is not None:
        more["life"] = field(table, "life", clock.span)
    if table.respawn:
        more["respawn"] = 0 if table.respawn is True else field(table, "respawn", clock.time).low
    return more


def _shape(table: Sprite, library: Library) -> int | None:
    """The animation of a sprite that has a `size` in place of art."""
    if table.size is None:
        if table.shape != "square":
            raise AnimkitError("shape: needs a `size`; add one")
        return None
    with at("size"):
        if table.art is not None:
            raise AnimkitError("does not go with `art`; use `scale` to resize art")
        width, height = (side.low for side in axes(table.size, whole(1, limits.FRAME_SIDE.most), ""))
        limits.check_frame(width, height)
    return library.shape(table.shape, width, height, table.anchor)


def _launch(table: Sprite, clock: Clock) -> tuple[RandomRange, RandomRange] | None:
    if table.speed is None:
        if table.direction is not None:
            raise AnimkitError("direction: needs a `speed`; add one")
        return None
    anywhere = RandomRange(0, 360 * ONE - 1, "direction")
    direction = anywhere if table.direction is None else field(table, "direction", number(-3600, 3600))
    return field(table, "speed", rate(clock)), direction


def _steering(table: Moving, name_index: NameIndex, clock: Clock) -> Steering | None:
    ways = ("keys", "wander", "chase", "speed", "velocity", "acceleration")
    given = [key for key in ways if getattr(table, key, None) is not None]
    if len(given) > 1 and given[0] in ways[:3]:
        raise AnimkitError(f"{given[0]}: does not go with `{given[1]}`; leave one out")
    speed = rate(clock, low=0)
    if table.keys:
        with at("keys"):
            return _held_keys(table.keys, clock)
    if isinstance(table, Sprite) and (wander := table.wander):
        with at("wander"):
            turn = field(wander, "turn", clock.span)
            return WanderSteering(field(wander, "speed", speed), turn, wander.directions)
    if isinstance(table, Sprite) and (chase := table.chase):
        with at("chase"):
            caps = axes(chase.speed, speed, "speed")
            return ChaseSteering(
                name_index.find(chase.target), caps if isinstance(chase.speed, tuple) else caps[:1]
            )
    return None


def _held_keys(keys: Keys, clock: Clock) -> HeldKeys:
    times, directions = [], []
    for index, (held, duration) in enumerate(keys.held):
        with at(f"held[{index}]"):
            arrows = {lookup(_ARROWS, name, "key") for name in re.findall(r"[^\s+,]+", held.lower())}
            directions.append((sum(x for x, _ in arrows), sum(y for _, y in arrows)))
            times.append(clock.time(duration))
    ends = tuple(min(end, NEVER) for end in accumulate(times))
    return HeldKeys(field(keys, "speed", rate(clock)), ends, tuple(directions))
