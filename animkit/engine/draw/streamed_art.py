"""Art whose pixels are made as it plays: video, and other scenes.

What must be done in order, which is decoding and simulating, is done here. The drawing is left pending.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from animkit.core.cell import Cell
from animkit.core.clip import PendingFrame, already_drawn
from animkit.core.clip_frames import ClipFrame, ClipPlayer
from animkit.core.pixels import Ints
from animkit.engine.actor_state import ActorState
from animkit.engine.animation import progress
from animkit.scene.model import PlayedAnimation, Scene

_IDLE_SECONDS = 2
"""A scene that has not been shown for this long is forgotten, and plays from its start if it comes back."""


class Playhead(NamedTuple):
    """Where an animation has got to."""

    cell: int
    time: Fraction | None = None
    """For a frame of another scene: the very second of it, which may lie between two of its frames."""


class Streams:
    """One world's streamed art."""

    def __init__(self, scene: Scene) -> None:
        self._cells, self._animations, self._second = scene.cells, scene.animations, scene.clock.second
        self._streamed = np.array([cell.streamed for cell in scene.cells])
        self._any_streamed = bool(self._streamed.any())
        self._players: dict[ClipPlayer, tuple[ClipPlayer, int]] = {}
        """By the art's own player, which others may be moving: this world's, and when it was last used."""

    def stand_ins(self, state: ActorState, rows: Ints) -> NDArray[np.object_] | None:
        """`Draws.stand_ins` for some actors."""
        if not self._any_streamed or not len(places := np.flatnonzero(self._streamed[state.cell[rows]])):
            return None
        keys, cells = progress(state.actors, rows[places], state.now), np.full(len(rows), None)
        playheads = {key: self.playhead(*key) for key in set(keys)}
        made = {each: self._stand_in(each, state.now) for each in sorted(set(playheads.values()))}
        cells[places] = cell_array(made[playheads[key]] for key in keys)
        return cells

    def _stand_in(self, playhead: Playhead, now: int) -> Cell:
        name = "" if playhead.time is None else str(playhead.time)
        return self._cells[playhead.cell]._replace(source=self.prepare(playhead, now), name=name)

    def playhead(self, index: int, played: int, beat: int) -> Playhead:
        """Where one of the scene's animations is, when it has played for some time at a beat."""
        animation = self._animations[index]
        frame, share = animation.frame_at(played, beat)
        cell, offset = animation.shows(frame)
        if not isinstance(source := self._cells[cell].source, ClipFrame):
            return Playhead(cell)
        number = max(source.number + offset + share * _direction(animation, frame), Fraction(0))
        return Playhead(cell, number / source.player.clip.fps)

    def prepare(self, playhead: Playhead, now: int, *, any_size: bool = False) -> PendingFrame:
        """The picture at a playhead. With `any_size`, a scene need not be enlarged by its scale."""
        cell = self._cells[playhead.cell]
        if playhead.time is None or not isinstance(source := cell.source, ClipFrame):
            return already_drawn(cell.pixels)
        draw = self._player(source.player, now).prepare(playhead.time)
        return draw if any_size and not source.changes else lambda: source.finish(draw())

    def _player(self, shared: ClipPlayer, now: int) -> ClipPlayer:
        if shared in self._players:
            player, _ = self._players[shared]
        else:
            player, oldest = ClipPlayer(shared.clip), now - _IDLE_SECONDS * self._second
            self._players = {key: each for key, each in self._players.items() if each[1] >= oldest}
        self._players[shared] = player, now
        return player


def cell_array(cells: Iterable[Cell | None]) -> NDArray[np.object_]:
    """`np.array` would take each cell for a row."""
    return np.fromiter(cells, object)


def _direction(animation: PlayedAnimation, frame: int) -> int:
    """1 or -1 while an animation runs forwards or back through its art, and 0 if it holds or jumps."""
    shown = animation.scene_frames or animation.cells
    if frame == len(shown) - 1:
        if not animation.loop or not frame:
            return 0
        frame -= 1
    gap = shown[frame + 1] - shown[frame]
    return gap if abs(gap) == 1 else 0
