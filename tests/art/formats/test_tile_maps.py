import json
import re
from fractions import Fraction

import numpy as np
import pytest
from art.formats import ase_writer as ase
from art.formats.damage import fuzz
from art.formats.tmx_writer import (
    DIAGONAL,
    FLIP,
    MIRROR,
    PACKERS,
    animation,
    chunked,
    layer,
    objects,
    tag,
    tileset,
    tmx,
)
from pictures import save, spell

import animkit
from animkit import AnimkitError
from animkit.art.formats.tiled.read import read_map
from animkit.core.drawlist import Draws
from animkit.raster.rasterizer import Rasterizer

DOTS = tileset("dots.png", (1, 1))
R, G, B, Y = 1, 2, 3, 4


@pytest.fixture
def write(tmp_path):
    save(tmp_path / "dots.png", "rg by")

    def write(text, name="map.tmx", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return write


def whole(path):
    return spell(animkit.load_art(path).cells[0].pixels)


def describe(tilemap, name, *where):
    return [
        Draws(name, layer.cells, *placed, blend=layer.blend) for layer, placed in tilemap.placements(*where)
    ]


def seen(tilemap, size=None, camera=(0, 0), seconds=0, shake=(0, 0)):
    size = size or tilemap.size
    origin = shake[0] - camera[0], shake[1] - camera[1]
    return Rasterizer(size, (0, 0, 0, 0)).draw(
        describe(tilemap, "map", Fraction(seconds), origin, camera, (0, 0, *size))
    )


@pytest.mark.parametrize("form", ["xml", "csv", *PACKERS])
def test_encodings(write, form):
    assert whole(write(tmx((3, 2), (1, 1), DOTS, layer([[R, 0, G], [B, Y, 0]], form=form)))) == "r.g by."


def test_the_diagonal_flip_comes_first(write):
    flags = [0, MIRROR, FLIP, DIAGONAL, DIAGONAL | MIRROR, 1 << 28]
    path = write(tmx((6, 1), (2, 2), tileset("dots.png", (2, 2)), layer([[1 | bits for bits in flags]])))
    assert whole(path) == "rggrbyrbbrrg byybrggyygby"


def test_json_with_only_what_is_needed_and_files_as_people_save_them(write):
    write(json.dumps({"image": "..\\DOTS.png", "tilewidth": 1, "tileheight": 1}), "Sets é/a.tsj", "utf-8-sig")
    write(
        tag("template", tag("tileset", firstgid=1, source="a.tsj"), tag("object", gid=Y)),
        "Sets é/a.tx",
        "utf-16",
    )
    layers = [
        {"type": "tilelayer", "width": 3, "height": 1, "data": [11, 12, 0], "properties": [{"type": "odd"}]},
        {"type": "objectgroup", "objects": [{"template": "Sets é/a.tx", "x": 2, "y": 1}]},
    ]
    shape = {"orientation": "orthogonal", "width": 3, "height": 1, "tilewidth": 1, "tileheight": 1}
    path = write(
        json.dumps(shape | {"layers": layers, "tilesets": [{"firstgid": 11, "source": "Sets é/a.tsj"}]}),
        "map.tmj",
    )
    assert whole(path) == "rgy"
    assert {file.name.lower() for file in read_map(path).files} == {"map.tmj", "a.tsj", "a.tx", "dots.png"}


def test_json_from_before_tiled_1_2_and_with_nulls(write):
    tiles = {"firstgid": 1, "tiles": {"3": {"image": "dots.png"}}, "image": None}
    layers = [{"type": "tilelayer", "width": 1, "height": 1, "data": [4], "compression": None}]
    shape = {"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 2, "tileheight": 2}
    assert whole(write(json.dumps(shape | {"layers": layers, "tilesets": [tiles]}), "map.json")) == "rg by"


def test_choosing_layers_keeps_the_map_in_place(write):
    group = tag("group", layer([[0, G, 0]], "trees"), layer([[0, 0, B]], "secret", visible=0), name="front")
    path = write(tmx((3, 1), (1, 1), DOTS, layer([[R, 0, 0]], "ground", offsetx=-1), group))
    for names, expected in [(None, "r.g."), (["front"], "..g."), (["secret", "ground"], "r..b")]:
        assert spell(seen(read_map(path, names))) == expected
    assert read_map(path).corner == (-1, 0)
    with pytest.raises(AnimkitError, match=r'map\.tmx: layers: unknown layer "tres"; did you mean "trees"'):
        read_map(path, ["tres"])


def test_a_sprite_passes_between_the_layers_of_a_map(write, tmp_path):
    write(tmx((3, 1), (1, 1), DOTS, layer([[R, R, R]], "ground"), layer([[0, G, 0]], "trees")))
    save(tmp_path / "hero.png", "w")
    scene = """
        size = [3, 1]
        tick = "1s"
        seconds = 3
        art.hero.path = "hero.png"
        layer = [
            { type = "tilemap", path = "map.tmx", layers = ["ground"] },
            { type = "sprites", sprite = [{ art = "hero", velocity = [1, 0] }] },
            { type = "tilemap", path = "map.tmx", layers = ["trees"] },
        ]
    """
    assert [spell(frame) for frame in animkit.frames(write(scene, "scene.toml"))] == ["wgr", "rgr", "rgw"]


def test_animated_tiles(write):
    tiles = (
        animation(0, (1, 100), (2, 200)),
        animation(1, (0, 250), (3, 250)),
        animation(2, (0, 100), (3, 0), (1, 5)),
    )
    tilemap = read_map(write(tmx((4, 1), (1, 1), tileset("dots.png", (1, 1), *tiles), layer([[R, G, B, Y]]))))
    assert tilemap.cycle == Fraction(3, 2)
    times = {"0": "grry", "0.0999": "grry", "0.1": "bryy", "0.25": "byyy", "0.3": "gyyy", "1.5": "gryy"}
    assert {time: spell(seen(tilemap, seconds=time)) for time in times} == times


def test_parallax_multiplies_through_groups_from_the_views_centre(write):
    far = tag("group", layer([[0] * 10 + [R] + [0] * 29], parallaxx=0.5), parallaxx=0.5)
    tilemap = read_map(write(tmx((40, 1), (1, 1), DOTS, far, parallaxoriginx=12)))

    def place(camera, shake=0):
        return spell(seen(tilemap, (8, 1), (camera, 0), shake=(shake, 0))).index("r")

    assert place(8) == 10 - 8  # The view's centre is on the origin, so the layer is where it was painted.
    assert [place(camera) for camera in (0, 1, 2, 4, 16)] == [4, 4, 3, 3, 0]
    assert place(8, shake=3) == 5


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
def test_any_view_is_a_window_on_the_whole_and_draws_only_what_it_shows(write, tmp_path, orientation):
    chance = np.random.default_rng(2)
    save(tmp_path / "noise.png", chance.integers(0, 256, (40, 30, 3), np.uint8))
    gids = (chance.random((60, 70)) < 0.3) * (
        chance.integers(1, 5, (60, 70)) | chance.integers(0, 8, (60, 70)) << 29
    )
    things = [
        {"gid": 2, "x": x, "y": y, "rotation": x % 3 * 30} for x, y in chance.integers(0, 600, (300, 2))
    ]
    sky = tag("imagelayer", tag("image", source="noise.png"), repeatx=1, repeaty=1, offsetx=5)
    big = tileset("noise.png", (15, 20), tag("tileoffset", x=-4, y=3))
    shape = {"orientation": orientation, "renderorder": "left-up", "hexsidelength": 4}
    shape["staggeraxis"] = "x" if orientation == "hexagonal" else "y"
    path = write(tmx((70, 60), (8, 10), big, sky, layer(gids), objects(*things), **shape))
    tilemap, picture = read_map(path), animkit.load_art(path).cells[0].pixels
    for x, y, width, height in chance.integers(1, (*np.subtract(tilemap.size, 60), 60, 60), (40, 4)).tolist():
        assert np.array_equal(seen(tilemap, (width, height), (x, y)), picture[y : y + height, x : x + width])
        for draws in describe(tilemap, "map", Fraction(0), (-x, -y), (x, y), (0, 0, width, height)):
            for number, left, top in zip(draws.cell, draws.x, draws.y, strict=True):
                cell = draws.cells[number]
                assert (
                    -cell.size[0] < left - cell.anchor[0] < width
                    and -cell.size[1] < top - cell.anchor[1] < height
                )
    assert [
        draws.cell.size > 0
        for draws in describe(tilemap, "map", Fraction(0), (900, 900), (0, 0), (0, 0, 9, 9))
    ] == [True]


def test_features_of_newer_tiled(write):
    part = tag("tile", tag("image", source="dots.png", width=2, height=2), id=3, x=1, y=0, width=1, height=2)
    keys = {"firstgid": 1, "tilewidth": 2, "tileheight": 2, "tilerendersize": "grid"}
    assert whole(write(tmx((1, 1), (3, 2), tag("tileset", part, **keys), layer([[4]])))) == "ggg yyy"
    fitted = tag("tileset", part, fillmode="preserve-aspect-fit", **keys)
    assert whole(write(tmx((1, 1), (3, 2), fitted, layer([[4]])))) == ".g. .y."
    path = write(
        tmx(
            (2, 1),
            (1, 1),
            DOTS,
            layer([[R, Y]]),
            layer([[G, 0]], mode="add"),
            layer([[0, G]], mode="multiply"),
        )
    )
    assert whole(path) == spell(seen(read_map(path))) == "yg"
    path = write(tmx((1, 1), (1, 1), DOTS, objects({"gid": R, "y": 1, "opacity": 0.2})))
    assert seen(read_map(path)).tolist() == [[[255, 0, 0, 51]]]


def both_ways(path):
    """The map as art, which must equal the first frame of a render."""
    pixels = animkit.load_art(path).cells[0].pixels
    assert np.array_equal(pixels, animkit.frame(path, 0))
    return pixels


def image(source="dots.png", **keys):
    return tag("imagelayer", tag("image", source=source), **keys)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (image(offsetx=1), "yrg .by"),
        (image(offsetx=-2, offsety=-1), "rg. byy"),
        (image(x=1, y=1), "y.. .rg .by"),
        (image(offsetx=1, visible=0), "y.. ..."),
        (image(offsetx=1, offsety=1, repeatx=1), "y g y"),
        (image("gone.png", visible=0), "y"),
        (objects({"gid": G, "x": -1, "y": 1}, offsetx=1), "g"),
        (image(offsetx=1) + layer([[0]], offsetx=1), "yrg. .by."),
    ],
)
def test_the_frame_takes_in_image_layers_and_ignores_object_layers(write, other, expected):
    assert spell(both_ways(write(tmx((1, 1), (1, 1), DOTS, layer([[Y]]), other)))) == expected


def test_multiply_also_draws_where_there_is_little_behind(write, tmp_path):
    save(tmp_path / "dots.png", np.array([[[200, 100, 50, 255], [0, 0, 200, 128]]], np.uint8))
    path = write(tmx((3, 1), (1, 1), DOTS, layer([[1, 0, 2]]), layer([[1, 1, 1]], mode="multiply")))
    assert both_ways(path).tolist() == [[[157, 39, 10, 255], [200, 100, 50, 255], [100, 50, 45, 255]]]


def test_any_art_is_a_tilesets_image(write, tmp_path):
    (tmp_path / "a.aseprite").write_bytes(ase.sprite((2, 1), [ase.layer("a"), ase.cel(0, "cm")], []))
    write(tmx((2, 1), (1, 1), DOTS, layer([[B, R]])), "inner.tmx")
    tilesets = tileset("a.aseprite", (1, 1)), tileset("inner.tmx", (2, 1), firstgid=5)
    path = write(tmx((4, 1), (1, 1), *tilesets, layer([[2, 1, 5, 0]])))
    assert whole(path) == "mcbr"
    assert {file.name for file in read_map(path).files} == {"map.tmx", "a.aseprite", "inner.tmx", "dots.png"}


def test_a_tileset_is_art(write):
    art = animkit.load_art(write(tileset("dots.png", (1, 1), animation(1, (3, 100), (0, 250))), "a.tsx"))
    assert {cell.name: spell(cell.pixels) for cell in art.cells} == {
        "a_0": "r",
        "a_1": "g",
        "a_2": "b",
        "a_3": "y",
    }
    assert art.animations == {"a_1": animkit.Animation((3, 0), (Fraction(1, 10), Fraction(1, 4)), True)}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"orientation": "isometric"}, "..rr.... bbrrgg.. bbyygg.. ..yy...."),
        ({"orientation": "staggered"}, "rr..gg.... rrbbggyy.. ..bb..yy.."),
        ({"orientation": "staggered", "staggerindex": "even"}, "..rr..gg.. bbrryygg.. bb..yy...."),
        (
            {"orientation": "hexagonal", "staggeraxis": "x", "hexsidelength": 2},
            "rr..... rr.gg.. bb.gg.. bb.yy.. ...yy..",
        ),
    ],
)
def test_orientations(write, tmp_path, keys, expected):
    save(tmp_path / "squares.png", "rrggbbyy rrggbbyy")
    path = write(tmx((2, 2), (4, 2), tileset("squares.png", (2, 2)), layer([[R, G], [B, Y]]), **keys))
    assert spell(both_ways(path)) == expected


def test_background_and_shapes(write):
    path = write(
        tmx(
            (2, 1),
            (1, 1),
            DOTS,
            layer([[R, 0]]),
            objects({"x": 0, "width": 2, "height": 1}),
            backgroundcolor="#ff0000ff",
        )
    )
    tilemap = read_map(path)
    assert (whole(path), tilemap.background, tilemap.cycle) == ("rb", (0, 0, 255, 255), None)
    assert ".tmx: objects that are shapes are not drawn" in tilemap.notes[0]


def one(*children, **keys):
    return tmx((1, 1), (1, 1), DOTS, *children, **keys)


FAULTS = {
    "spiral maps cannot be drawn": one(orientation="spiral"),
    'layer "signs": object 3: text cannot be drawn': one(
        tag("objectgroup", tag("object", tag("text", "Hi"), id=3), name="signs")
    ),
    "blend mode overlay cannot be drawn": one(layer([[R]], mode="overlay")),
    "has an image embedded": one(tag("imagelayer", tag("image", tag("data")))),
    'tileset "dots.png" has no tile 8': one(layer([[9]])),
    "tile 1 is in no tileset": tmx((1, 1), (1, 1), layer([[1]])),
    'dotz.png: no such file; did you mean "dots.png"': one(
        tag("imagelayer", tag("image", source="dotz.png"))
    ),
    "its data is not 1×1 tiles": one(layer([[R] * 999], form="zlib").replace('width="999"', 'width="1"')),
    "its data is missing": one(tag("layer", width=1, height=1)),
    'unknown compression "lzma"': one(layer([[R]], form="zlib").replace("zlib", "lzma")),
    "10,000,000,000 map cells is over the limit": tmx((100_000, 100_000), (1, 1)),
    "map cells is over the limit": one(chunked({(0, 0): [[R]], (10**6, 10**6): [[R]]}), infinite=1),
    "pixels a side is over the limit": one(objects({"gid": R, "width": 1e6, "height": 1e6})),
    "$.layers[0].opacity": one(layer([[R]], opacity="nan")),
    "missing required field `tilewidth`": tag("map", orientation="orthogonal", width=1, height=1),
    "cannot be read as a Tiled map": one(layer([[R]]))[:-20],
    'holds a "map"': one(tag("tileset", firstgid=5, source="map.tmx")),
    "cannot be used as an image here": one(tileset("map.tmx", (1, 1), firstgid=5), layer([[5]])),
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults_are_named(write, message):
    with pytest.raises(AnimkitError, match=rf"map\.tmx: .*{re.escape(message)}"):
        animkit.load_art(write(FAULTS[message]))


def test_an_attribute_that_is_named_like_a_list_of_elements_is_ignored(write):
    assert animkit.load_art(write(one(layer([[R]]), layers="2"))).cells[0].size == (1, 1)


def test_damaged_xml_never_gives_a_traceback(write):
    def damage(text, chance):
        match = chance.choice(list(re.finditer(r' (\w+)="[^"]*"', text)))
        value = chance.choice(
            ["", "0", "1", "-1", "3", "0.5", "x", "1e-300", "99999999", "1e30", "4294967295"]
        )
        return (
            text[: match.start()] + chance.choice(["", *[f' {match[1]}="{value}"'] * 5]) + text[match.end() :]
        ).encode()

    tiles = tileset(
        "dots.png",
        (1, 1),
        animation(0, (1, 5), (2, 5)),
        tag("tileoffset", x=1, y=1),
        margin=0,
        spacing=0,
        trans="ff0000",
    )
    things = objects({"gid": R, "x": 1, "y": 2, "width": 2, "height": 3, "rotation": 20})
    image = tag("imagelayer", tag("image", source="dots.png"), repeatx=1, offsetx=1)
    group = tag(
        "group",
        chunked({(0, 0): [[R, G]]}, form="zstd"),
        things,
        image,
        opacity=0.5,
        parallaxx=2,
        tintcolor="#808080",
    )
    fuzz(write(""), tmx((2, 1), (1, 1), tiles, group, layer([[R, B]], form="xml"), infinite=1), damage)


def test_damaged_json_never_gives_a_traceback(write):
    def places(node):
        for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
            yield node, key
            yield from places(node[key])

    def damage(text, chance):
        node, key = chance.choice(list(places(root := json.loads(text))))
        node[key] = chance.choice([None, 0, -1, 2.5, True, "", "x", "\0", [], [[]], {}, {"a": 1}, 10**30])
        return json.dumps(root).encode()

    tile = {"id": 0, "image": "dots.png", "x": 0, "width": 1, "animation": [{"tileid": 0, "duration": 9}]}
    layers = [
        {"type": "tilelayer", "width": 1, "height": 1, "data": [1]},
        {
            "type": "tilelayer",
            "encoding": "base64",
            "chunks": [{"x": 0, "width": 1, "height": 1, "data": "AQAAAA=="}],
        },
        {"type": "group", "layers": [{"type": "objectgroup", "objects": [{"gid": 1, "x": 0, "y": 1}]}]},
    ]
    tiles = {"firstgid": 1, "tilewidth": 2, "tileheight": 2, "tiles": [tile], "tileoffset": {"x": 0, "y": 0}}
    root = {"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 2, "tileheight": 2}
    fuzz(write("", "map.tmj"), json.dumps(root | {"layers": layers, "tilesets": [tiles]}), damage)


def test_a_map_as_art_takes_layers_and_keeps_its_notes(write, run):
    shapes = objects({"x": 0, "y": 0, "width": 1, "height": 1})
    path = write(tmx((1, 1), (1, 1), DOTS, layer([[R]], "low"), layer([[G]], "high"), shapes))
    assert spell(animkit.load_art(animkit.ArtSpec(path=str(path), layers=["low"])).cells[0].pixels)[0] == "r"
    for command in ["info"], ["slice"], ["pack", "-o", "out.json"]:
        assert "shapes are not drawn" in run(*command, path).output
