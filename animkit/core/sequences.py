"""Sequences whose length costs no memory. They list the frames of a scene that is used as art."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")


class Computed(Sequence[Item]):
    """Each item is worked out from its index when it is asked for."""

    def __init__(self, length: int, item_at: Callable[[int], Item]) -> None:
        self._indices, self._item_at = range(length), item_at

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(map(self._item_at, self._indices[index]))
        return self._item_at(self._indices[index])

    # Other art has tuples in these places, so a user's program may take this for one.

    def __eq__(self, other: object) -> bool:
        return tuple(self) == (tuple(other) if isinstance(other, Computed) else other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


class Repeated(Computed[Item]):
    """One item, many times."""

    def __init__(self, length: int, item: Item) -> None:
        super().__init__(length, lambda _: item)
