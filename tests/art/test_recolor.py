import json
from pathlib import Path

import numpy as np
import pytest
from pictures import picture, save, spell
from PIL import Image

import animkit
from animkit import AnimkitError, ArtSpec


@pytest.fixture(autouse=True)
def hero():
    save("hero.png", "rgb. kwrr")


def recolored(recolor, **keys):
    return animkit.load_art(ArtSpec(**{"path": "hero.png", **keys}, recolor=recolor))


def spelled(recolor, **keys):
    return [spell(cell.pixels) for cell in recolored(recolor, **keys).cells]


def test_colours_are_replaced_all_at_once():
    assert spelled({"red": "#00f", "blue": "#ff0000", "black": "yellow"}) == ["bgr. ywbb"]


def test_alpha_is_kept_and_a_new_colours_alpha_multiplies_it():
    save(
        "hero.png",
        np.array([[[255, 0, 0, 100], [0, 0, 255, 100], [0, 255, 0, 255], [254, 0, 0, 255]]], np.uint8),
    )
    (cell,) = recolored({"red": "#102030", "blue": "#01020380", "lime": "transparent"}).cells
    assert cell.pixels.tolist() == [[[16, 32, 48, 100], [1, 2, 3, 50], [0, 0, 0, 0], [254, 0, 0, 255]]]


def test_the_key_applies_first_and_every_animation_is_recoloured():
    save("jump.png", "gb")
    jump = {"jump": animkit.AnimationSpec(path="jump.png")}
    art = recolored({"lime": "red", "blue": "white"}, key="red", animations=jump)
    assert [spell(cell.pixels) for cell in art.cells] == [".rw. kw..", "rw"]


def test_another_table_of_the_same_file_keeps_its_colours(scene):
    tables = '[art.a]\npath = "hero.png"\nrecolor = { red = "blue" }\n[art.b]\npath = "hero.png"\n'
    layers = 'layer = [{ type = "image", art = "a" }, { type = "image", art = "b", position = [0, 2] }]'
    loaded = scene(f'size = [4, 4]\nbackground = "transparent"\n{layers}\n{tables}')
    assert spell(animkit.frame(loaded, 0)) == "bgb. kwbb rgb. kwrr"


def test_two_palette_files_pair_up_in_their_order():
    Path("from.hex").write_bytes(b"\xef\xbb\xbfff0000\r\n000000\r\n00ff00\r\n")
    Path("to.gpl").write_text("GIMP Palette\nName: x\n#\n0 255 255 a\n255 0 255 b\n0 255 255 c\n")
    art = recolored(("from.hex", "to.gpl"))
    assert spell(art.cells[0].pixels) == "ccb. mwcc"
    assert [file.name for file in art.files] == ["hero.png", "from.hex", "to.gpl"]


@pytest.mark.parametrize(("old", "new"), [("wr", "yb"), ("wwrr wwrr", "yb"), ("w.r rrw", "y.b bby")])
def test_pictures_are_palettes(old, new):
    save("from.png", old)
    save("to.png", new)
    assert spelled(("from.png", "to.png")) == ["bgb. kybb"]


def test_a_colour_that_the_art_lacks_gets_a_note_with_the_nearest():
    assert recolored({"red": "blue"}).notes == ()
    assert recolored({"#f00010": "blue"}).notes == (
        "recolor: hero.png has no #f00010; the nearest is #ff0000",
    )
    notes = recolored({f"#00000{n}": "red" for n in range(1, 9)}).notes
    assert notes[2:] == (
        "recolor: hero.png has no #000003; the nearest is #000000",
        "recolor: hero.png lacks 5 more of the colours",
    )


@pytest.mark.parametrize(
    ("recolor", "message"),
    [
        ({"red": "bluish"}, 'recolor: red: "bluish" is not a colour'),
        ({"#ff000080": "blue"}, "is not opaque"),
        ({"red": "blue", "#f00": "lime"}, "#ff0000 becomes both #0000ff and #00ff00"),
        (
            ("two.hex", "hero.png"),
            r"two.hex has 2 colours and .*hero.png has 5; give two palettes of one length",
        ),
        (("two.hex", "gone.hex"), "gone.hex"),
    ],
)
def test_bad_tables_are_refused(recolor, message):
    Path("two.hex").write_text("ff0000\n00ff00\n")
    with pytest.raises(AnimkitError, match=message):
        recolored(recolor)


def test_pack_recolours_the_art_tables_of_a_file(run):
    Path("art.toml").write_text('[art.a]\npath = "hero.png"\nrecolor = { red = "cyan", "#010101" = "red" }\n')
    assert "the nearest is #000000" in run("pack", "art.toml", "-o", "atlas.json").stderr
    ((_, frame),) = json.loads(Path("atlas.json").read_text())["frames"].items()
    x, y, width, height = frame["frame"].values()
    page = np.array(Image.open("atlas.png").convert("RGBA"))
    assert np.array_equal(page[y : y + height, x : x + width], picture("cgb. kwcc"))


def test_check_names_a_palette_that_changed(run):
    Path("from.hex").write_text("ff0000")
    Path("to.hex").write_text("0000ff")
    Path("s.toml").write_text(
        'size = [4, 2]\nseconds = 0.1\nlayer = [{ type = "image", art = "a" }]\n'
        '[art.a]\npath = "hero.png"\nrecolor = ["from.hex", "to.hex"]\n'
    )
    run("check", "s.toml", "--update")
    Path("to.hex").write_text("00ff00")
    assert "to.hex" in run("check", "s.toml", status=1).output
