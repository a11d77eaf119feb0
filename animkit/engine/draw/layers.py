"""A layer as one picture: its contents, through its pose, its effects and its opacity."""

from collections.abc import Sequence

import numpy as np

from animkit.core.affine import Affine
from animkit.core.drawlist import DrawList, Draws, Fade, Group, Node, leaves
from animkit.core.fixed import ONE, snap
from animkit.core.pixels import BLENDS, Mode
from animkit.scene import model

from .backdrops import mirror_rect
from .contents import contents
from .layer_view import LayerView, faded
from .transforms import pose_map, transformed


def layer_nodes(view: LayerView) -> DrawList:
    """Before the camera's zoom and the layer's mask. A layer that needs no surface of its own gets none."""
    opacity = view.opacity
    nodes: Sequence[Node] = contents(view) if opacity else ()
    if not nodes:
        return nodes
    if view.layer.is_mask:
        nodes = _without_multiply(nodes)
    if opacity < 255 and not view.effects and _fades_draw_by_draw(view, nodes):
        nodes, opacity = [faded(draws, opacity) for draws in leaves(nodes)], 255
    if pose := _pose(view):
        nodes = transformed(nodes, pose, view.layer.name)
    mirror = mirror_rect(view, nodes)
    # An effect that has faded to nothing still flattens a layer that blends, or its picture would jump.
    if view.effects or mirror or (view.template.effects and _blends(view, nodes) != {"normal"}):
        blends = _blends(view, nodes)
        blend = blends.pop() if len(blends) == 1 else view.blend
        children = _without_multiply(nodes) if blend == "multiply" else nodes
        if view.layer.is_mask and blend == "multiply":
            blend = "normal"
        nodes = [Group(view.layer.name, children, mirror=mirror, effects=view.effects, blend=blend)]
    return nodes if opacity == 255 else [Fade(view.layer.name, nodes, opacity)]


def _fades_draw_by_draw(view: LayerView, nodes: Sequence[Node]) -> bool:
    """Whether nothing could show through anything else. Light that adds up hides nothing."""
    draws = [node for node in nodes if isinstance(node, Draws)]
    if len(draws) < len(nodes):
        return False
    if isinstance(view.layer.content, model.Picture) or sum(len(each.cell) for each in draws) <= 1:
        return True
    return all(each.blend == "add" for each in draws)


def _blends(view: LayerView, nodes: Sequence[Node]) -> set[Mode]:
    """Of a layer of sprites, those of all its tables, so that they do not change as sprites come and go."""
    arrays = view.world.arrays
    if templates := arrays.members[view.index]:
        return {BLENDS[blend] for blend in arrays.blends.take(templates).tolist()}
    return {node.blend for node in nodes if isinstance(node, Draws | Group)}


def _without_multiply(nodes: Sequence[Node]) -> list[Node]:
    """For a transparent surface, on which multiplying would leave nothing."""
    plain: list[Node] = []
    for node in nodes:
        if isinstance(node, Group) and node.blend == "multiply":
            node = node._replace(children=_without_multiply(node.children), background=0, blend="normal")
        elif isinstance(node, Draws) and node.blend == "multiply":
            node = node._replace(blend="normal")
        plain.append(node)
    return plain


def _pose(view: LayerView) -> Affine | None:
    """How a layer of sprites is flipped, scaled and turned about its pivot, if it is."""
    content, state, rows = view.layer.content, view.state, [view.index]
    if not (view.world.arrays.posed and isinstance(content, model.Sprites)):
        return None
    flip, scale, angle = state.flip[:, rows], state.scale[:, rows], state.angle[rows] % (360 * ONE)
    if not flip.any() and not angle.any() and (scale == ONE).all():
        return None
    x, y = (snap(np.array(content.pivot) * 2 * view.subpixels) + 2 * np.array(view.place())).tolist()
    return Affine.shift(-x, -y, 2).then(pose_map(flip, scale, angle).take(0)).then(Affine.shift(x, y, 2))
