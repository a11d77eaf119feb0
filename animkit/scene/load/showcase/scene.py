"""The scene of a showcase."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

from msgspec import structs

from animkit.art.spec import AnimationSpec, ArtSpec
from animkit.errors import AnimkitError, at
from animkit.limits import Limit
from animkit.scene.load.art_options import ArtOptions, seconds_of
from animkit.scene.load.art_tables import ArtTable
from animkit.system.paths import find

from .exhibits import Exhibit, list_exhibits
from .page import Page
from .theme import Theme, choose_theme
from .timing import Loop, common_loop

CARDS = Limit(500, "cards in a showcase", "show fewer files or palettes, or one --animation")


def showcase_scene(
    tables: Sequence[ArtTable], options: ArtOptions, given: Mapping[str, Any], untimed_frame: Fraction
) -> tuple[dict[str, Any], list[str]]:
    """What a scene file would hold, and notes for the user.

    The scene is laid out in output pixels and enlarges the art itself, so that labels need not grow with it.
    """
    palettes, scale = _palette_files(options.swap_palettes), given.get("scale", 1)
    exhibits = list_exhibits(tables, untimed_frame, options, scale)
    CARDS.check(len(exhibits) * max(len(palettes), 1))
    seconds = seconds_of(given["seconds"]) if "seconds" in given else None
    loop = common_loop([exhibit.animation for exhibit in exhibits], seconds)
    page = Page(exhibits, max(len(palettes), 1), scale)
    theme = choose_theme([exhibit.first_cell for exhibit in exhibits], given.get("background"))
    size = [scale * side for side in given["size"]] if "size" in given else page.size
    data = {
        "size": size,
        "background": theme.background,
        "seconds": f"{loop.seconds}s",
        "fps": str(loop.fps),
        "camera": {"position": [(own - view) // 4 * 2 for own, view in zip(page.size, size, strict=True)]},
        "art": _art_specs(tables, exhibits, loop, palettes),
        "layer": _layers(exhibits, palettes, page, theme),
    }
    notes = loop.notes()
    if size[0] < page.size[0] or size[1] < page.size[1]:
        notes.append("--size crops the {}×{} showcase; --fit shrinks it instead".format(*page.size))
    return data, notes


def _palette_files(names: Sequence[str]) -> list[str]:
    with at("swap_palettes"):
        if len(names) == 1:
            raise AnimkitError("name the art's own palette, then each one to swap to")
        return [str(find(name)) for name in names]


def _art_name(table: int, palette: int) -> str:
    return f"art {table} in palette {palette}"


def _animation_name(card: int) -> str:
    return f"card {card}"


def _art_specs(
    tables: Sequence[ArtTable], exhibits: Sequence[Exhibit], loop: Loop, palettes: Sequence[str]
) -> dict[str, ArtSpec]:
    """Each table in each palette, with its animations as they are timed in the loop."""
    animations: list[dict[str, AnimationSpec]] = [{} for _ in tables]
    for card, (exhibit, animation) in enumerate(zip(exhibits, loop.animations, strict=True)):
        frames, times = list(animation.frames), [f"{time}s" for time in animation.times or ()]
        animations[exhibit.table][_animation_name(card)] = AnimationSpec(frames=frames, frame_time=times)
    specs = {}
    for index, table in enumerate(tables):
        own = specs[_art_name(index, 0)] = structs.replace(table.spec, animations=animations[index])
        for number, palette in enumerate(palettes[1:], 1):
            specs[_art_name(index, number)] = structs.replace(own, recolor=(palettes[0], palette))
    return specs


def _layers(
    exhibits: Sequence[Exhibit], palettes: Sequence[str], page: Page, theme: Theme
) -> list[dict[str, Any]]:
    """One layer of cards and art, and one for each label and heading."""
    sprites, texts = [], []
    for palette, (number, exhibit) in product(range(max(len(palettes), 1)), enumerate(exhibits)):
        card = page.card(palette, number)
        sprites.append(
            {"size": page.card_size, "position": card, "tint": "white", "opacity": theme.card_opacity}
        )
        sprites.append(
            {
                "art": _art_name(exhibit.table, palette),
                "animation": _animation_name(number),
                "position": page.anchor(card, exhibit),
                "scale": exhibit.zoom,
            }
        )
        label = page.fitted(exhibit.label, page.card_size[0] - page.gap)
        texts.append(_text(label, page.label(card), "center", page, theme))
    for palette, file in enumerate(palettes):
        heading = page.fitted(Path(file).stem, page.size[0] - 3 * page.gap)
        texts.append(_text(heading, page.heading(palette), "left", page, theme))
    return [{"type": "sprites", "sprite": sprites}, *texts]


def _text(text: str, position: tuple[int, int], align: str, page: Page, theme: Theme) -> dict[str, Any]:
    style = {"align": align, "scale": page.text_scale, "color": theme.text, "outline": theme.outline}
    return {"type": "text", "text": text, "position": position, **style}
