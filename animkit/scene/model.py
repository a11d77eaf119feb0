"""A scene with its names, units and art resolved.

Times are in the clock's units. Every other quantity is fixed point, unless it is a count or whole pixels.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from animkit.core.cell import Cell
from animkit.core.clip_frames import ClipFrame
from animkit.core.pixels import Blend, Ints, Pixels, Rect
from animkit.core.sound import Cue, SoundTrack
from animkit.core.transitions import Transition
from animkit.core.units import Color
from animkit.scene.spec.actors import Ease, Trait
from animkit.scene.spec.scene import Spec

from .values import NEVER, Clock, RandomRange, Value

if TYPE_CHECKING:
    from animkit.art.tilemap import TileMap


class Track(Struct, frozen=True):
    """The keyframes of one axis or channel of a property. The first is at time 0."""

    key: str
    axis: int
    times: tuple[int, ...]
    values: tuple[RandomRange, ...]
    eases: tuple[Ease, ...]
    """Of the way to each keyframe from the one before."""


class Keyframes(Struct, frozen=True):
    tracks: tuple[Track, ...]
    of_life: bool
    """The times are fixed-point shares of the actor's life."""
    length: int
    loop: bool


class PlayedAnimation(Struct, frozen=True):
    """An animation as one template of actor plays it. Frame `i` ends after `ends[i]` beats."""

    name: str | None
    cells: tuple[int, ...]
    """One for each frame. A scene that is art has a single cell, whose picture moves."""
    ends: Sequence[int]
    beat: RandomRange
    loop: bool
    adjust_beat: Callable[[Ints], Ints] | None = None
    """Changes the beats that actors draw, as a seamless clip needs."""
    sound: SoundTrack | None = None
    scene_frames: Sequence[int] = ()
    """For a scene that is art: which of its frames each of the animation's shows."""

    @property
    def frame_count(self) -> int:
        return len(self.ends)

    def shows(self, frame: int) -> tuple[int, int]:
        """A frame's cell, and for a scene how many frames `later` that cell is shown."""
        return (self.cells[0], self.scene_frames[frame]) if self.scene_frames else (self.cells[frame], 0)

    def frame_at(self, played: int, beat: int) -> tuple[int, Fraction]:
        """The frame that shows after some time at a beat, and the share of that frame that has passed."""
        length = self.ends[-1] * beat
        played = played % length if self.loop else min(played, length - 1)
        frame = bisect_right(self.ends, played // beat)
        start = self.beats_before(frame) * beat
        return frame, Fraction(played - start, self.ends[frame] * beat - start)

    def beats_before(self, frame: int) -> int:
        return self.ends[frame - 1] if frame else 0


class HeldKeys(Struct, frozen=True):
    speed: RandomRange
    ends: tuple[int, ...]
    """The age at which each stretch of the recording ends."""
    directions: tuple[tuple[int, int], ...]


class WanderSteering(Struct, frozen=True):
    speed: RandomRange
    turn: RandomRange
    directions: int


class ChaseSteering(Struct, frozen=True):
    targets: tuple[int, ...]
    speed: Value
    """One top speed along the straight line, or one for each axis."""


Steering = HeldKeys | WanderSteering | ChaseSteering


class Role(IntEnum):
    """What an actor is. All three move and are keyframed in the same way."""

    LAYER = 0
    CAMERA = 1
    SPRITE = 2


class Parent(Struct, frozen=True):
    """A sprite is born with each actor of these templates. A layer follows the first that is alive."""

    templates: tuple[int, ...]
    inherit: frozenset[Trait]
    depth: int
    """More than that of anything that carries the child. 1 if the parent follows nothing."""
    permanent: bool
    """Some of the templates are `permanent`."""


class Effect(Struct, frozen=True):
    type: str
    name: str
    """Its type, with "#2" and so on if it is not the first of that type."""
    values: Mapping[str, Value]

    def track_key(self, key: str) -> str:
        """What keyframe tracks call one of its values."""
        return f"{self.name} {key}"


class Template(Struct, frozen=True, kw_only=True):
    """What the actors of one table have in common. A layer, like the camera, has exactly one actor."""

    role: Role
    name: str
    identity: str
    """Unique, and the same whatever else the scene holds. Its randomness comes from this."""
    layer: int
    """The template of the layer that a sprite is in. A layer and the camera have their own."""
    parent: Parent | None = None
    start: Mapping[str, Value]
    """The properties that differ from `values.DEFAULTS`."""
    keyframes: Keyframes | None
    steering: Steering | None
    animation: int = 0
    start_frame: RandomRange = RandomRange(0, 0)
    count: RandomRange = RandomRange(1, 1)
    launch: tuple[RandomRange, RandomRange] | None = None
    """A speed and its direction."""
    facing: Mapping[str, int] | Literal["flip", "rotate"] | None = None
    edge: str = "none"
    bounds: Rect = (0, 0, 0, 0)
    in_view: bool = False
    """The bounds move with the camera."""
    life: RandomRange = RandomRange(NEVER, NEVER)
    respawn: int | None = None
    """How long after its removal an actor starts again."""
    blend: Blend | None = None
    """None takes the layer's."""
    smooth: bool = False
    effects: tuple[Effect, ...] = ()
    """Of a layer or the camera."""
    shown: tuple[int, int] = (0, NEVER)
    """The ages at which it appears and disappears."""

    @property
    def born_with_parent(self) -> bool:
        return self.parent is not None and self.role == Role.SPRITE

    @property
    def permanent(self) -> bool:
        """Its actors are there at the start, and only an event can remove them."""
        if self.parent and self.born_with_parent and not self.parent.permanent:
            return False
        return self.count.high > 0 and self.life.low == NEVER and self.edge != "remove"


class Reveal(Struct, frozen=True):
    """A text that shows one character after another. The first shows as soon as its layer does."""

    interval: RandomRange
    characters: int
    pixels: Callable[[int], Pixels]
    """Those of the layer's cell, when it shows only so many characters."""


class Picture(Struct, frozen=True):
    """The layer's own actor, drawn once or repeated along each axis."""

    repeat: tuple[bool, bool]
    reveal: Reveal | None = None


class Sprites(Struct, frozen=True):
    sort: bool
    pivot: tuple[int, int]


class Stars(Struct, frozen=True):
    count: int
    brightness: RandomRange
    twinkle: int
    depth: RandomRange
    approach: int | None
    depths: Ints | None = None
    """Each star's depth on each axis, 2 × `count`, in place of those that `depth` draws."""


class Tiles(Struct, frozen=True):
    map: "TileMap"
    pace: Fraction = Fraction(1)
    """How fast its animated tiles play."""


class Shot(Struct, frozen=True, kw_only=True):
    name: str
    animation: int
    at: int
    end: int
    """It plays between these times, which count from its layer's `show`."""
    start: int
    """How far into its animation it starts."""
    focus: tuple[int, int] | None
    """To cover the screen: the shares of its width and height to centre on. None shows it whole."""
    transition: Transition | None
    overlap: int
    """How long its transition takes."""
    ease: Ease
    volume: Fraction

    def is_gradual(self, clock: Clock, scale: int) -> bool:
        """Enlarged pixels are encoded finely anyway, which is enough for a dissolve of up to a second."""
        way_in = self.transition.type if self.transition else None
        return way_in == "dip" or (way_in == "dissolve" and (scale == 1 or self.overlap > clock.second))


class Shots(Struct, frozen=True):
    shots: tuple[Shot, ...]
    """In playing order. No more than two overlap."""


class Custom(Struct, frozen=True):
    draw: Callable[[Fraction, int], Pixels]


Content = Picture | Sprites | Stars | Tiles | Shots | Custom


class Layer(Struct, frozen=True):
    name: str
    """Unique in the scene."""
    parallax: tuple[int, int]
    pinned: bool
    content: Content
    mask: int | None = None
    """The layer through which it shows."""
    is_mask: bool = False


class CameraFollow(Struct, frozen=True):
    targets: tuple[int, ...]
    smoothing: int


class Selector(Struct, frozen=True):
    """The actors that an event means by a name: all those of some templates, unless it has `sides`."""

    templates: tuple[int, ...]
    sides: tuple[int, ...] = ()
    """Where the trigger has the name, from 0. It then means only the actors that set the trigger off."""


class Timer(Struct, frozen=True):
    first: int
    every: int | None


class Collision(Struct, frozen=True):
    selectors: tuple[Selector, Selector]
    shape: str


class AnimationEnd(Struct, frozen=True):
    selector: Selector
    animation: str | None


class SpawnAction(Struct, frozen=True):
    template: int
    count: RandomRange
    on: Selector | None
    offset: Value


class PlayAction(Struct, frozen=True):
    selector: Selector
    animations: Mapping[int, int]
    """By template."""


class SetAction(Struct, frozen=True):
    selector: Selector
    values: Mapping[str, Value]
    duration: int | None


class RemoveAction(Struct, frozen=True):
    selector: Selector


class ScreenShake(Struct, frozen=True):
    strength: int
    duration: int
    period: int | None
    """How often a smooth shake heads for a new point. None jumps to one each tick."""


class ScreenOverlay(Struct, frozen=True):
    color: Color
    duration: int
    style: Literal["flash", "in", "out"]


Action = SpawnAction | PlayAction | SetAction | RemoveAction


class Rule(Struct, frozen=True):
    """An `[[event]]` table: a trigger, what it does to actors, and what it does to the screen."""

    name: str
    identity: str
    trigger: Timer | Collision | AnimationEnd
    window: tuple[int, int]
    """The times from `at` up to `until`."""
    times: int
    actions: tuple[Action, ...]
    effects: tuple[ScreenShake | ScreenOverlay, ...]
    sounds: tuple[Cue, ...] = ()
    """Their times count samples."""


class Loop(Struct, frozen=True):
    """All that the engine knows of a seamless clip. `engine/seamless/` fits the rest of the scene to it."""

    ticks: int
    """The period. Events and their randomness start again after this many ticks."""
    seconds: Fraction
    """The period, exactly. The ticks can fall short of it by a few clock units."""
    lead: int
    """Ticks that are simulated before frame 0, so that streams are in full flow. Whole loops."""
    start: Mapping[str, Ints]
    """Properties of all the actors that are there at the start, in place of those that they draw."""


class Scene(Struct, frozen=True, eq=False, kw_only=True):
    """A scene that is ready to play."""

    name: str
    source: str
    """What errors call it."""
    spec: Spec
    files: tuple[Path, ...]
    """Every file that it came from."""
    size: tuple[int, int]
    scale: int
    fps: Fraction
    frame_count: int
    seed: int
    background: Color
    subpixels: int
    """Steps that a position can take within one unscaled pixel."""
    clock: Clock
    cells: tuple[Cell, ...]
    """Cell 0 is empty, and animation 0 shows it."""
    cell_art: tuple[str | None, ...]
    """The `[art]` table that each cell came from."""
    art_files: Mapping[str, tuple[Path, ...]]
    animations: tuple[PlayedAnimation, ...]
    layers: tuple[Layer, ...]
    templates: tuple[Template, ...]
    """The layers', then the camera's, then the sprites'."""
    following: CameraFollow | None
    camera_bounds: Rect | None
    rules: tuple[Rule, ...]
    loop: Loop | None = None
    shorter_loops: "Callable[[], Iterator[Scene]] | None" = None
    """If its loop's length was chosen for it: the scene as a few ever shorter loops that hold it too."""
    notes: tuple[str, ...] = ()
    """What the user should know, such as the changes that made it loop."""
    frame_starts: tuple[Fraction, ...] = ()
    """For an art file that is shown on its own: the second at which each of the art's own frames starts."""
    animation_names: tuple[str, ...] = ()
    """For an art file that is shown on its own: the names of its animations."""

    @property
    def seconds(self) -> Fraction:
        return self.frame_count / self.fps

    @property
    def shots(self) -> list[tuple[int, Shot]]:
        """Every shot, after the index of its layer."""
        layers = ((index, layer.content) for index, layer in enumerate(self.layers))
        return [(index, shot) for index, each in layers if isinstance(each, Shots) for shot in each.shots]

    @property
    def has_own_length(self) -> bool:
        """Its `seconds` or its shots say how long it is."""
        return self.spec.seconds is not None or bool(self.shots)

    @property
    def is_gradual(self) -> bool:
        """Whether it, or a scene in it, fades or glides by parts of a pixel."""
        effects = (effect for rule in self.rules for effect in rule.effects)
        sources = (self.cells[animation.cells[0]].source for animation in self.animations)
        return (
            self.subpixels > 1
            or any(isinstance(effect, ScreenOverlay) and effect.style != "flash" for effect in effects)
            or any(shot.is_gradual(self.clock, self.scale) for _, shot in self.shots)
            or any(isinstance(source, ClipFrame) and source.player.clip.gradual for source in sources)
        )

    def sounds_anywhere(self, animation: int) -> bool:
        """A scene that is art sounds wherever it is shown. A video sounds only as a shot."""
        played = self.animations[animation]
        return played.sound is not None and isinstance(self.cells[played.cells[0]].source, ClipFrame)

    @property
    def has_sound(self) -> bool:
        return (
            any(rule.sounds for rule in self.rules)
            or any(self.animations[shot.animation].sound for _, shot in self.shots)
            or any(map(self.sounds_anywhere, range(len(self.animations))))
        )

    def __repr__(self) -> str:
        return f"<Scene {self.name}: {self.size[0]}x{self.size[1]}, {self.frame_count} frames>"
