"""Stepping a world tick by tick, and playing a scene at any times."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

from animkit.core.fixed import ONE
from animkit.errors import at
from animkit.scene.model import Scene

from .actor_state import ActorState
from .collisions import Collider
from .events import EventRunner
from .motion.planning import Jump, plan_move
from .world import World


class Simulation:
    """Each tick: the actors move, events run in order, the dead go, and the next move is planned.

    Planning ahead lets a frame between two ticks show part of the move.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        collider = Collider(world.scene)
        self._events = [EventRunner(rule, world, collider) for rule in world.scene.rules]
        self._jumps: list[Jump] = []
        self._tick()

    def seek(self, time: int) -> ActorState:
        """Step to the last tick at or before `time`, and look at that time. There is no going back."""
        world, tick = self.world, self.world.scene.clock.tick
        while world.now + tick <= time:
            self._move()
            self._tick()
        if time == world.now:
            return world.state
        return ActorState(world.arrays, world.actors, world.overrides, time, (time - world.now) * ONE // tick)

    def _move(self) -> None:
        world, actors = self.world, self.world.actors
        world.now += world.scene.clock.tick
        position = actors.position
        position += actors.step
        for rows, jump in self._jumps:
            position[:, rows] += jump
        if "spin" in world.arrays.uses:
            actors.rotation += actors.spin
        world.overrides = [override for override in world.overrides if world.now < override.until]
        world.screen.forget(world.now)
        world.changed()

    def _tick(self) -> None:
        for event in self._events:
            with at(event.rule.name):
                event.run()
        self.world.remove_dead()
        self.world.respawn()
        self._jumps = plan_move(self.world)


def play(scene: Scene, times: Iterable[Fraction]) -> Iterator[tuple[World, ActorState]]:
    """The world at each time, in seconds. Each is good until the next. Going back starts again."""
    simulation = None
    for seconds in times:
        time = _clock_time(scene, seconds)
        with at(scene.source):
            if simulation is None or time < simulation.world.now:
                simulation = Simulation(World(scene))
            state = simulation.seek(time)
        yield simulation.world, state
        simulation.world.fired.clear()


def _clock_time(scene: Scene, seconds: Fraction) -> int:
    """In a seamless clip, every lap's frames fall at the same times within the loop."""
    ticks = 0
    if scene.loop:
        laps, seconds = divmod(seconds, scene.loop.seconds)
        ticks = scene.loop.lead + laps * scene.loop.ticks
    return ticks * scene.clock.tick + seconds.numerator * scene.clock.second // seconds.denominator
