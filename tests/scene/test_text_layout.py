"""Wrapping, revealing and boxing text."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import save, spell
from PIL import ImageFont

import animkit
from animkit import AnimkitError, Spec, TextBox, TextLayer

# Characters are one pixel, and so are the gap after each and a space.
DOTS = ["r", "g", "b"]
FRAME = "rgyb wkkm wkkm cggr"


def text(size, keys, top=""):
    layer = f'[[layer]]\ntype = "text"\nfont = "f"\ncharacters = "rgb"\n{keys}'
    return f'size = {size}\ntick = "100ms"\nbackground = "transparent"\n{top}\n{layer}\n'


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('text = "rg b rr"\nwidth = 6', "r.g..b. r.r.... ......."),
        ('text = "rg b rr"\nwidth = 5', "r.g.... b...... r.r...."),
        ('text = "r    gg  "\nwidth = 3', "r...... g.g.... ......."),
        ('text = "b rgbrg"\nwidth = 5', "b...... r.g.b.. r.g...."),
        ('text = "r\\n\\n g"\nwidth = 5', "r...... ....... .g....."),
        ('text = "r g\\u00a0b"\nwidth = 4', "r...... g..b... ......."),
        ('text = "rgb r"\nwidth = 5\nalign = "center"\nposition = [3, 0]', ".r.g.b. ...r... ......."),
        ('text = "rgb r"\nwidth = 5\nalign = "right"\nposition = [7, 0]', "..r.g.b ......r ......."),
    ],
)
def test_lines_wrap_at_spaces(film, keys, expected):
    assert film(1, text([7, 3], keys), f=DOTS) == [expected]


def test_characters_come_one_after_another_from_show_and_never_move(film):
    keys = 'text = "rg br"\nwidth = 3\nalign = "right"\nposition = [3, 0]\nreveal = "100ms"\nshow = "100ms"'
    expected = ["... ...", "r.. ...", "r.g ...", "r.g ...", "r.g b..", "r.g b.r", "r.g b.r"]
    assert film(7, text([3, 2], keys), f=DOTS) == expected


def test_a_revealed_text_is_flipped_scaled_and_moved_as_one_picture(film):
    keys = 'text = "rg"\nreveal = "100ms"\nflip = "x"\nscale = [2, 1]\nkeyframes = [{ at = "100ms", offset = [1, 0] }]'
    assert film(2, text([7, 1], keys), f=DOTS) == ["....rr.", ".gg..rr"]


def test_reveal_may_be_a_range_and_be_set(scene):
    loaded = scene(
        text([5, 1], 'name = "t"\ntext = "rgb"\nreveal = { min = "100ms", max = "900ms" }'), f=DOTS
    )
    assert len({spell(animkit.frame(animkit.load(loaded, seed=seed), 5)) for seed in range(20)}) == 3
    assert spell(animkit.frame(animkit.load(loaded, set={"t.reveal": "4 ticks"}), 5)) == "r.g.."


def test_a_seamless_clip_types_the_text_in_each_loop_and_leaves_time_to_read_it(scene):
    loaded = scene(text([5, 1], 'text = "rgb"\nreveal = "1s"', "seamless = true"), f=DOTS)
    assert list(map(spell, animkit.frames(loaded))) == ["r...."] * 10 + ["r.g.."] * 10 + ["r.g.b"] * 20


@pytest.fixture(scope="module")
def truetype(tmp_path_factory):
    path = tmp_path_factory.mktemp("font") / "font.ttf"
    path.write_bytes(ImageFont.load_default(20).font_bytes)
    return str(path)


@given(words=st.text("(gjW. \n", min_size=1, max_size=9), data=st.data())
def test_a_partly_revealed_text_is_the_text_cut_there(truetype, words, data):
    count = data.draw(st.integers(1, len(words)))
    keys = data.draw(st.sampled_from([{}, {"font": truetype, "font_size": 9}]))
    keys = {"outline": "#ff000080", "shadow": "blue", "position": (4, 4), **keys}
    typed, cut = TextLayer(text=words, reveal="1 tick", **keys), TextLayer(text=words[:count], **keys)
    one, other = (Spec(size=(99, 120), background="transparent", layer=[each]) for each in (typed, cut))
    assert np.array_equal(animkit.frame(one, count - 1), animkit.frame(other, 0))


def test_translucent_letters_have_an_even_outline():
    text = TextLayer(text="Hey", position=(3, 3), color="#ff000080", outline="blue")
    frame = animkit.frame(Spec(size=(40, 20), background="transparent", layer=[text]), 0)
    assert {*map(tuple, frame.reshape(-1, 4).tolist())} == {(0, 0, 0, 0), (0, 0, 255, 255), (255, 0, 0, 128)}


def test_memory_for_a_reveal_is_a_few_pictures_however_many_characters():
    layer = TextLayer(text="dig deeper " * 100, width=200, reveal="1 tick")
    animkit.frame(Spec(size=(8, 8), layer=[layer]), 0)  # Imports.
    tracemalloc.start()
    loaded = animkit.load(Spec(size=(8, 8), layer=[layer]))
    loading = tracemalloc.get_traced_memory()[1]
    frames = animkit.frames(loaded, range(150), jobs=2)
    next(frames)
    tracemalloc.reset_peak()  # Starting the threads reserves a fixed block.
    list(frames)
    drawing = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert max(loading, drawing) < 12 * (200 * 400 * 4)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('box = { color = "white", padding = [1, 0] }', "wrwgw.. ....... ....... ......."),
        ('box = { color = "white", padding = 1 }\nreveal = "1s"', "wwwww.. wrwww.. wwwww.. ......."),
        (
            'box = { color = "white", padding = 1 }\nanchor = "bottom"\nposition = [3, 4]',
            "....... .wwwww. .wrwgw. .wwwww.",
        ),
        (
            'box = { color = "white", padding = [1, 0] }\nalign = "right"\nposition = [7, 1]',
            "....... ..wrwgw ....... .......",
        ),
        ('box = { art = "frame", padding = [1, 0] }', "rgygygb wkrkgkm cgggggr ......."),
        ('box = { art = "frame", padding = [1, 0], stretch = true }', "rggyyyb wkrkgkm cgggggr ......."),
        ('box = { art = "frame", padding = 0, border = [2, 1, 1, 0] }', "rgyyyb. wkrkgm. ....... ......."),
        ('box = { art = "frame", padding = 0, color = "lime" }', "kgggk.. grkgk.. ggggk.. ......."),
    ],
)
def test_a_box_sizes_itself(film, keys, expected):
    assert film(1, text([7, 4], f'text = "rg"\n{keys}'), f=DOTS, frame=FRAME) == [expected]


def test_a_box_is_named_by_its_colour_or_its_art_which_may_be_cut_in_nine(scene):
    save("nine.png", "rgb wkw bgr")
    nine = '[art.nine]\npath = "nine.png"\ngrid = [3, 3]'
    framed = animkit.frame(scene(text([9, 9], f'text = "r"\nbox = "nine"\n{nine}'), f=DOTS), 0)
    assert spell(framed[::4, ::4]) == "rgb wrw bgr"
    plain = animkit.frame(scene(text([8, 8], 'text = "r"\nbox = "#0000ff80"'), f=DOTS), 0)
    assert plain[[6, 3, 7], [6, 3, 7]].tolist() == [[0, 0, 255, 128], [255, 0, 0, 255], [0, 0, 0, 0]]


def test_a_box_is_as_tall_for_any_letters(truetype):
    def height(words):
        layer = TextLayer(text=words, font=truetype, box=TextBox(color="red"))
        return animkit.frame(Spec(size=(9, 40), layer=[layer]), 0)[:, 0, 0].tolist().count(255)

    assert height("a") == height("g(") > 16


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('box = "fram"', 'box: "fram" is neither a colour nor an .art. table; .*frame'),
        ("box = { padding = 1 }", "box: needs a `color`"),
        ('box = { color = "red", border = 1 }', "has no `art`"),
        ('box = { color = "red", padding = -1 }', "padding: -1 is too low"),
        ('box = { color = "red", padding = 99999 }', "over the limit"),
        ('box = { art = "frame", border = 2 }', "border: leaves no middle in art of 4x4"),
        ('box = "f"', "has 3 cells"),
        ('reveal = "0s"', "reveal: must be longer than 0"),
    ],
)
def test_bad_keys_are_refused(scene, keys, message):
    with pytest.raises(AnimkitError, match=message):
        scene(text([7, 4], f'text = "rg"\n{keys}'), f=DOTS, frame=FRAME)


@pytest.mark.parametrize(
    ("height", "advance", "lines", "message"),
    [
        (9999999, 1, 2, "lineHeight=9999999 is over the limit of 4,096 pixels"),
        (1, 99999999999, 2, "xadvance=99999999999 is over the limit"),
        (1, 4096, 999, "pixels of text is over the limit"),
    ],
)
def test_a_bmfont_with_huge_metrics_is_refused_before_anything_is_drawn(
    scene, monkeypatch, height, advance, lines, message
):
    save("page.png", "r")
    glyph = f"char id=65 x=0 y=0 width=1 height=1 xoffset=0 yoffset=99 xadvance={advance}"
    Path("a.fnt").write_text(f'common lineHeight={height}\npage id=0 file="page.png"\n{glyph}\n')
    monkeypatch.delattr("animkit.art.fonts.draw_over")
    words = "AAAA\\n" * lines
    with pytest.raises(AnimkitError, match=message):
        scene(f'layer = [{{ type = "text", font = "a.fnt", text = "{words}" }}]')
