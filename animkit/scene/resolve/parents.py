"""The `parent` keys of a scene, as links between templates."""

from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from animkit import limits
from animkit.errors import AnimkitError, at
from animkit.scene.model import Layer, Parent, Role, Template
from animkit.scene.spec.actors import Sprite, Trait, Visible
from animkit.scene.spec.layers import TextLayer

from .names import NameIndex


def with_parents(
    templates: Sequence[Template], layers: Sequence[Layer], name_index: NameIndex
) -> tuple[Template, ...]:
    linker = _Linker(list(templates), layers, name_index)
    for index, entry in enumerate(name_index.entries):
        table = entry.table
        if isinstance(table, Visible) and (table.parent is not None or table.inherit is not None):
            with at(entry.place):
                linker.add(index, table)
    for index in linker.links:
        linker.settle(index, [])
    return tuple(linker.templates)


class _Linker:
    def __init__(self, templates: list[Template], layers: Sequence[Layer], name_index: NameIndex) -> None:
        self.templates, self._layers, self._name_index = templates, layers, name_index
        self.links: dict[int, tuple[tuple[int, ...], frozenset[Trait]]] = {}
        """For each child, its parent's templates and what it inherits."""
        self._pair_count = 0

    def add(self, index: int, table: Visible) -> None:
        if table.parent is None:
            raise AnimkitError("inherit: needs a `parent`; add one")
        inherit = _inherited(table)
        if isinstance(table, Sprite):
            _check_sprite(table, inherit)
        with at("parent"):
            parents = self._name_index.find(table.parent)
            self._pair_count += len(parents)
            limits.PARENT_LINKS.check(self._pair_count)
            for parent in parents:
                self._check_pair(self.templates[index], self.templates[parent])
        self.links[index] = parents, inherit

    def _check_pair(self, child: Template, parent: Template) -> None:
        if parent.role == Role.CAMERA:
            raise AnimkitError("cannot be the camera; set `pinned = true` on the layer")
        if child.role == Role.SPRITE and parent.role == Role.LAYER and child.layer == parent.layer:
            raise AnimkitError(f'"{parent.name}" is its own layer, which it follows already; leave it out')
        own, other = self._layers[child.layer], self._layers[parent.layer]
        if (own.parallax, own.pinned) != (other.parallax, other.pinned):
            raise AnimkitError(
                f'the camera moves layer "{own.name}" and layer "{other.name}" differently; '
                "give them the same `parallax` and `pinned` (a fill with no `size` is always pinned)"
            )

    def settle(self, index: int, descendants: list[int]) -> int:
        """Give a template its `Parent`, after all that carries it has one. Returns its depth."""
        template = self.templates[index]
        if template.parent:
            return template.parent.depth
        place = f"{self._name_index.entries[index].place}: parent"
        with at(place):
            self._check_chain(index, descendants)
        chain = [*descendants, index]
        depth = self.settle(template.layer, chain) if template.role == Role.SPRITE else 0
        if index not in self.links:
            return depth
        parents, inherit = self.links[index]
        depth = 1 + max(depth, *(self.settle(parent, chain) for parent in parents))
        with at(place):
            limits.PARENTS.check(depth)
        permanent = any(self.templates[parent].permanent for parent in parents)
        self.templates[index] = replace(template, parent=Parent(parents, inherit, depth, permanent))
        return depth

    def _check_chain(self, index: int, descendants: list[int]) -> None:
        if index in descendants:
            circle = [*descendants[descendants.index(index) :], index]
            names = " follows ".join(f'"{self.templates[each].name}"' for each in circle)
            raise AnimkitError(f"{names}, which is a circle; remove a `parent`")
        limits.PARENTS.check(sum(each in self.links for each in descendants))


def _inherited(table: Visible) -> frozenset[Trait]:
    if table.inherit is not None:
        return frozenset(table.inherit)
    # Words stay readable when their speaker turns round.
    return frozenset(
        trait for trait in get_args(Trait) if trait != "flip" or not isinstance(table, TextLayer)
    )


def _check_sprite(table: Sprite, inherit: frozenset[Trait]) -> None:
    """These keys work in the world, where the parent decides a child's place and pose."""
    if table.edge != "none":
        raise AnimkitError("edge: does not go with `parent`; give the parent the edge")
    if table.chase:
        raise AnimkitError("chase: does not go with `parent`; leave one out")
    for facing, trait in ("flip", "flip"), ("rotate", "rotation"):
        if table.facing == facing and trait in inherit:
            raise AnimkitError(
                f'facing: would {facing} it a second time; leave it out, or `inherit` without "{trait}"'
            )
