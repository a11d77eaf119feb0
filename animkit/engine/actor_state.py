"""Every actor as it looks at one time."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from animkit.core.fixed import ONE, mul, snap
from animkit.core.pixels import Ints, Mask
from animkit.core.pose import FLIP_X, FLIP_Y, extent

from .actors import Actors
from .motion.parents import Families, with_layers
from .motion.transforms import Cells, LayerPoses, Transform
from .template_arrays import TemplateArrays


class TimedOverride(NamedTuple):
    """A property that an event has set for some actors, for a while."""

    key: str
    serials: Ints
    values: Ints
    until: int


class ActorState:
    """A view of the actors at the time `now`, which may lie between two ticks. It changes nothing.

    Everything is worked out on first use, so a state is good only until the actors change.
    """

    def __init__(
        self, arrays: TemplateArrays, actors: Actors, overrides: list[TimedOverride], now: int, share: int = 0
    ) -> None:
        self.arrays, self.actors, self.now = arrays, actors, now
        self.share = share
        """How far `now` is from one tick to the next, in fixed point."""
        self._overrides = overrides
        self._values: dict[str, Ints] = {}
        self._keyframed: dict[str, Ints] = {}
        self.families = Families(arrays.family_tree, actors) if arrays.family_tree else None
        """None if nothing in the scene has a parent."""

    def __getitem__(self, key: str) -> Ints:
        """A property, after keyframes and timed overrides. Only opacity includes a parent's."""
        if key not in self._values:
            value = self._overridden(key, self._moved(key))
            self._values[key] = self.families.opacity(value) if self.families and key == "opacity" else value
        return self._values[key]

    def keyframed(self, key: str) -> Ints:
        """What `KeyframePlayer.play` gives for a property that has keyframes."""
        if key not in self._keyframed:
            self._keyframed[key] = self.arrays.keyed[key].play(self.actors, self.now)
        return self._keyframed[key]

    def _moved(self, key: str) -> Ints:
        value = self.actors[key]
        if self.share and key in ("position", "rotation"):
            value = value + mul(self.actors.step if key == "position" else self.actors.spin, self.share)
        if key in self.arrays.keyed:
            value = value + self.keyframed(key)[0]
        return value

    def _overridden(self, key: str, value: Ints) -> Ints:
        overrides = [each for each in self._overrides if each.key == key and self.now < each.until]
        if overrides:
            value = value.copy()
        for override in overrides:
            rows, alive = self.actors.find(override.serials)
            value[:, rows[alive]] = override.values[:, alive]
        return value

    def carried(self, vectors: Ints) -> Ints:
        """Each actor's vector plus that of the layer or parent that carries it."""
        if self.families:
            return self.families.carried(vectors)
        if not np.count_nonzero(vectors.take(self.arrays.carriers, axis=1)):
            return vectors
        return with_layers(self.actors, vectors)

    @cached_property
    def own_transform(self) -> Transform:
        """Each actor within its layer or its parent, turned as its `facing` asks."""
        actors, facing = self.actors, self.arrays.facing
        flip, angle = self["flip"] > 0, self["rotation"][0].copy()
        if "flip" in facing:
            rows = actors.rows(facing["flip"])
            flip[0, rows] ^= actors.heading[rows] > 0
        if "rotate" in facing:
            rows = actors.rows(facing["rotate"])
            angle[rows] += actors.heading[rows] * ONE
        return Transform(self["position"], flip, np.maximum(self["scale"], 0), angle)

    def in_world(self, own: Transform) -> Transform:
        if not self.families:
            return own._replace(position=self.carried(own.position))
        return self.families.place(own, self._cells, self.arrays.subpixels)

    @cached_property
    def _transform(self) -> Transform:
        return self.in_world(self.own_transform)

    @cached_property
    def position(self) -> Ints:
        """In the world, but for the pose of a layer of sprites. So are `flip`, `scale` and `angle`."""
        return self._transform.position if self.families else self.carried(self["position"])

    @property
    def flip(self) -> Mask:
        return self._transform.flip

    @property
    def scale(self) -> Ints:
        return self._transform.scale

    @property
    def angle(self) -> Ints:
        """Degrees clockwise, in fixed point."""
        return self._transform.angle

    @cached_property
    def _any_layer_posed(self) -> bool:
        return bool(self.arrays.posed_layers) and self._transform.take(self.arrays.carriers).is_posed()

    def _layer_poses(self, rows: Ints) -> LayerPoses:
        actors = self.actors
        return LayerPoses.of(self._transform, self._cells, actors.layer_row[rows], actors.is_sprite[rows])

    @property
    def as_drawn(self) -> "ActorState":
        """The same actors, with each layer's pose in the positions, poses and boxes of its sprites."""
        return self._with_layer_poses if self._any_layer_posed else self

    @cached_property
    def _with_layer_poses(self) -> "ActorState":
        drawn = ActorState(self.arrays, self.actors, self._overrides, self.now, self.share)
        drawn._transform = self._layer_poses(np.arange(len(self.actors))).out_of(self._transform, self._cells)
        drawn.position = drawn._transform.position
        return drawn

    def drawn_travel(self, rows: Ints, travel: Ints, share: Ints | int = ONE) -> Ints:
        """How far some actors are seen to move, given their `travel` in a share of a tick."""
        if not self._any_layer_posed:
            return travel
        with_layer = mul(self.actors.travel[:, self.actors.layer_row[rows]], share)
        return with_layer + self._layer_poses(rows).vectors_out(travel - with_layer)

    def position_on(self, layers: Ints, rows: Ints) -> Ints:
        """Where each of some actors is, on the picture of a layer of sprites."""
        if not self._any_layer_posed:
            return self.position.take(rows, axis=1)
        poses = LayerPoses.of(self._transform, self._cells, layers, np.ones(len(rows), bool))
        return poses.into(self.as_drawn._transform.take(rows), self._cells.take(rows)).position

    @cached_property
    def _animation_step(self) -> Ints:
        return self.arrays.animations.steps(self.actors, self.now)

    @cached_property
    def cell(self) -> Ints:
        return self.arrays.animations.cells[self._animation_step]

    @cached_property
    def frame(self) -> Ints:
        """Within each actor's animation."""
        return self.arrays.animations.frames(self.actors, self._animation_step, self.now)

    @cached_property
    def _cell_shapes(self) -> tuple[Ints, Ints]:
        """The size and the anchor of each actor's cell."""
        return self.arrays.sizes.take(self.cell, axis=1), self.arrays.anchors.take(self.cell, axis=1)

    @cached_property
    def _cells(self) -> Cells:
        arrays, templates = self.arrays, self.actors.template
        smooth = np.zeros(len(templates), bool) if arrays.smooth is None else arrays.smooth[templates]
        return Cells(*self._cell_shapes, smooth, arrays.pivots.take(templates, axis=1))

    @cached_property
    def pose(self) -> Ints | None:
        """The fields of each actor's `Pose`, unless the scene never poses a cell."""
        if not self.arrays.posed:
            return None
        flip_x, flip_y = self.flip
        size = snap(self._cell_shapes[0] * self.scale)
        return np.array([flip_x * FLIP_X | flip_y * FLIP_Y, snap(self.angle) % 360, *size])

    @cached_property
    def box(self) -> tuple[Ints, Ints]:
        """Each actor's top left from its position, and its size, in whole pixels."""
        size, anchor = self._cell_shapes
        if self.pose is None:
            return -anchor, size
        return extent(np.maximum(size, 1), anchor, self.pose)

    def levels(self, key: str) -> Ints:
        """A colour or an opacity, as levels from 0 to 255."""
        value = self[key] * 255 if key == "opacity" else self[key]
        return np.minimum(np.maximum(snap(value), 0), 255)
