"""Finding how a sheet is laid out, as the `[art]` keys that would cut it."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from animkit.art.sheet.color_keys import MAGENTA, Key, border_of, find_key, has_transparency, is_magenta
from animkit.core.pixels import Mask, Pixels, Words, as_words, content_box
from animkit.core.units import Color, format_color
from animkit.errors import AnimkitError

from .axes import SMALLEST_TILE, Axis, Profile, fills_its_cells
from .file_name import NameHint, name_hint
from .grids import Grid, grid_by_gaps
from .islands import SHAPES, Shapes, runs_and_shapes, sprite_numbers
from .seams import grid_by_seams

_FAINT = 32
"""Glow and shadow below this alpha may cross a cut."""
_SPECK = 16
"""A shape of fewer pixels than this is no sprite by itself."""

_TOUCHING = "the tiles touch, so their size is a guess"
_PADDED = "it seems padded to a power of two, so the size of its cells is a guess"


class Layout(NamedTuple):
    """How a still image seems to be cut."""

    keys: dict[str, Any]
    """`[art]` keys. A single picture has none but its colour key or mask."""
    doubt: str = ""
    """Why the keys may be wrong, if there is reason to think so."""


def find_layout_and_key(pixels: Pixels, tolerance: int, file_stem: str = "") -> Layout:
    """The layout of a sheet that may be opaque, with its colour key if the sprites stand on one."""
    if not has_transparency(pixels):
        color = MAGENTA
        with suppress(AnimkitError):
            color = find_key(pixels, tolerance)
        keyed = Key(color, tolerance).apply(pixels)
        if as_words(keyed).any() and has_transparency(keyed):
            layout = find_layout(keyed, file_stem)
            if is_magenta(color) or _stands_on_its_key(layout, keyed, color):
                return Layout({**layout.keys, "key": format_color(color)}, layout.doubt)
    return find_layout(pixels, file_stem)


def _stands_on_its_key(layout: Layout, keyed_pixels: Pixels, key: Color) -> bool:
    """Whether the colour that was removed is a background: not a sky, flat ground, or lines between tiles."""
    keyed = as_words(keyed_pixels)
    share_of_art = np.count_nonzero(keyed) / keyed.size
    if "islands" in layout.keys:
        # With no grid to vouch for it, a key must surround the art, and be unlike the art's colours.
        surrounds = (border_of(keyed) == 0).mean() > 0.9
        art = keyed_pixels[keyed > 0][:: 1 + keyed.size // 100_000]
        contrast = np.median(np.abs(art - np.array(key)).max(axis=1))
        return bool(surrounds and share_of_art > 0.1 and contrast >= 64)
    if "grid" not in layout.keys or keyed[-1].all() or layout.doubt == _TOUCHING:
        return False
    share_in_cells = np.prod([*layout.keys["grid"], *layout.keys["cell"]]) / keyed.size
    return bool(share_of_art < share_in_cells - 0.1)


def find_layout(pixels: Pixels, file_stem: str = "") -> Layout:
    """`file_stem` is the file's name without its suffix, which may tell the size of a cell."""
    words = as_words(pixels)
    visible = words >= _FAINT << 24
    if _may_be_padded(words):
        x, y, width, height = box = content_box(pixels)
        if x == y == 0 < width * height < words.size and visible[:height, :width].all():  # Solid tiles.
            inner = find_layout(pixels[:height, :width], file_stem)
            if "grid" in inner.keys:
                return Layout({"crop": box, **inner.keys}, inner.doubt)
    hint = name_hint(file_stem)
    if (lines := _ruled_lines(words)).any():
        ruled = _arrangement(words, visible & ~lines, hint)
        if "grid" in ruled.keys and not ruled.doubt:
            return ruled
    return _arrangement(words, visible, hint)


def _may_be_padded(words: Words) -> bool:
    return all(side.bit_count() == 1 for side in words.shape)


def _arrangement(words: Words, visible: Mask, hint: NameHint) -> Layout:
    """Tries in turn: the file's name, tiles that touch, sprites in a grid, and sprites placed freely."""
    if not visible.any():
        return Layout({})
    grid, is_sure = grid_by_gaps(visible, hint, may_be_padded=_may_be_padded(words))
    if hint.names(grid.shape, grid.cell_size):
        return _grid_layout(grid, words, "")
    if named := _named_layout(hint, words, grid if is_sure else None):
        return named
    runs, shape_of_run = runs_and_shapes(visible)
    shapes = runs.merged(shape_of_run)
    if tiles := _touching_tiles(words, shapes, grid):
        return _grid_layout(tiles, words, _TOUCHING)
    if shapes.areas.max() < _SPECK and not (is_sure and _parts_specks(grid, visible)):
        return Layout({})  # Stars or rain.
    is_crowded = grid.cells > 1 and _is_crowded(shapes, grid)
    if grid.cells > 1 and not (is_crowded and grid.cells < (3 if grid.is_square else 5)):
        doubt = _doubt(grid, shapes, is_sure=is_sure, is_crowded=is_crowded) or _gap_doubt(grid, visible)
        return _grid_layout(grid, words, doubt)
    if _has_several_sprites(shapes):
        return Layout({"islands": 0}, "no grid fits, so sprites that touch stay together")
    return Layout({})


def _parts_specks(grid: Grid, visible: Mask) -> bool:
    """Any cut spares specks. Those of a sheet keep away from the cuts, and those of a sky lie anywhere."""
    axes = (grid.across, visible), (grid.down, visible.T)
    return grid.cells > 1 and not all(fills_its_cells(axis, Profile(mask), 0.3) for axis, mask in axes)


def _doubt(grid: Grid, shapes: Shapes, *, is_sure: bool, is_crowded: bool) -> str:
    if _has_long_cells(grid):
        return "the cells are long, and may each hold several frames"
    left, _, right, _ = shapes.boxes.T
    if grid.across.size > 64 and (right - left).max() > 2 * grid.across.pitch:
        return "the art runs across the cuts, as in a backdrop that repeats"
    if grid.cells == 2 and max(grid.cell_size) > 2 * min(grid.cell_size):
        return "two cells are little to go on"
    if is_crowded and not grid.is_square:
        return "the cells may each hold several frames"
    return "" if is_sure else "another way to cut it is almost as likely"


def _gap_doubt(grid: Grid, visible: Mask) -> str:
    """Cells of 9×16 whose last column is mostly blank may be 8×16, with a gap that a few of them cross."""
    for axis, other, mask in (grid.across, grid.down, visible), (grid.down, grid.across, visible.T):
        if axis.size % 8 == 1 and other.size % 8 == 0 and min(grid.shape) > 1 and not any(axis.gaps):
            profile = Profile(mask)
            if 0 < 2 * profile.ink_across_cells(axis, axis.size - 1) < profile.ink_across_cells(axis, 0):
                return "the last pixel of each cell may be a gap"
    return ""


def _grid_layout(grid: Grid, words: Words, doubt: str) -> Layout:
    (height, width), (across, down) = words.shape, grid
    keys: dict[str, Any] = {"grid": grid.shape, "cell": grid.cell_size}
    for name, x, y in ("margin", across.margin, down.margin), ("spacing", across.spacing, down.spacing):
        if x or y:
            keys[name] = x if x == y else (x, y)
    used = across.extent(width), down.extent(height)
    if used != (width, height):
        return Layout({"crop": (0, 0, *used), **keys}, doubt or _PADDED)
    return Layout(keys, doubt)


def _named_layout(hint: NameHint, words: Words, sure_grid: Grid | None) -> Layout | None:
    """The grid in the file's name, if it divides the picture, although the gaps do not show it."""
    height, width = words.shape
    if hint.strip_frames:
        cell_width, cell_height = max(width // hint.strip_frames, 1), height
    elif hint.pair and min(hint.pair) >= SMALLEST_TILE:
        cell_width, cell_height = hint.pair
    else:
        return None
    if width % cell_width or height % cell_height:
        return None
    grid = Grid(Axis(width // cell_width, cell_width), Axis(height // cell_height, cell_height))
    is_contradicted = sure_grid is not None and sure_grid.cells > 1
    if grid.cells == 1:  # The name gives the size of the whole file, which may be a sheet or a sprite.
        return None if is_contradicted else Layout({})
    if hint.strip_frames or (1 in grid.shape and grid.cells > 2 and not is_contradicted):
        return _grid_layout(grid, words, "")
    # The name may give only the tile size of the game, as in a large tree or a tall hero for 16x16 tiles.
    if grid_by_seams(words) == grid:
        return _grid_layout(grid, words, "")
    return None if is_contradicted else _grid_layout(grid, words, "only its name gives the size of the cells")


def _has_long_cells(grid: Grid) -> bool:
    across, down = grid
    return (across.cells == 1 and across.size >= 4 * down.size) or (
        down.cells == 1 and down.size >= 4 * across.size
    )


def _touching_tiles(words: Words, shapes: Shapes, by_gaps: Grid) -> Grid | None:
    """The grid of a tileset, in which the gaps part only blocks of tiles, or nothing at all."""
    block_tile = _tile_of_blocks(shapes, words)
    is_mostly_one_shape = shapes.areas.max() > 0.5 * shapes.areas.sum()
    is_undivided = by_gaps.cells == 1 or _has_long_cells(by_gaps)
    if not (block_tile or is_mostly_one_shape or is_undivided):
        return None
    tiles = grid_by_seams(words)
    if tiles and block_tile and min(tiles.cell_size) < 16:  # More likely a pattern within the tiles.
        tiles = None
    if tiles and (is_undivided or tiles.cells >= 6 * by_gaps.cells):
        return tiles
    if block_tile:
        return Grid(*(Axis(length // block_tile, block_tile) for length in words.shape[::-1]))
    return None


def _tile_of_blocks(shapes: Shapes, words: Words) -> int | None:
    """The size of a tile, if most of the art is solid blocks whose edges all lie between such tiles."""
    sizes = shapes.boxes[:, 2:] - shapes.boxes[:, :2]
    is_solid = shapes.areas >= 0.8 * sizes.prod(axis=1)
    for tile in 64, 48, 32, 24, 16:
        is_block = is_solid & (shapes.boxes % tile == 0).all(axis=1) & (sizes >= 2 * tile).all(axis=1)
        divides = not any(length % tile for length in words.shape)
        if divides and is_block.sum() > 1 and shapes.areas[is_block].sum() > 0.6 * shapes.areas.sum():
            return tile
    return None


def _ruled_lines(words: Words) -> Mask:
    """Thin lines of one opaque colour that run right across the sheet, between its cells."""
    columns, rows = _flat_colors(words, axis=0), _flat_colors(words, axis=1)
    colors = np.concatenate([columns[columns > 0], rows[rows > 0]])
    if len(colors):
        color = np.sort(colors)[len(colors) // 2]
        is_ruled_column, is_ruled_row = columns == color, rows == color
        if max(is_ruled_column.mean(), is_ruled_row.mean()) < 0.3:
            lines: Mask = is_ruled_column | is_ruled_row[:, None]
            return lines
    return np.zeros((), bool)


def _flat_colors(words: Words, axis: int) -> Words:
    """The colour of each column (axis 0) or row (axis 1) that has only one, and 0 for the others."""
    highest = words.max(axis)
    return np.where(words.min(axis) == highest, highest, 0)


def _is_crowded(shapes: Shapes, grid: Grid) -> bool:
    """Whether the cells hold several shapes each, as when a chance gap runs across an irregular sheet."""
    (left, top, right, bottom), (across, down) = shapes.boxes.T, grid
    column = ((left + right) // 2 - across.margin) // across.pitch
    row = ((top + bottom) // 2 - down.margin) // down.pitch
    cell = column + (across.cells + 1) * row
    largest = np.zeros(cell.max() + 1, np.int64)
    np.maximum.at(largest, cell, shapes.areas)
    cells_with_several = (np.bincount(cell[shapes.areas * 4 >= largest[cell]]) > 1).sum()
    # A few big cells full of small things are crowded too, even beside one large shape.
    is_swarming = np.bincount(cell[shapes.areas >= 48]).max(initial=0) > 12
    return bool(cells_with_several > 0.6 * np.count_nonzero(largest) or is_swarming)


def _has_several_sprites(shapes: Shapes) -> bool:
    """Specks beside one large shape are no sprites."""
    large_shapes = np.count_nonzero(shapes.areas * 20 >= shapes.areas.max())
    if large_shapes < 2 or len(shapes.areas) > SHAPES.most:
        return False
    return bool(sprite_numbers(shapes).any())
