from pathlib import Path

import pytest
from pictures import save
from PIL import ImageFont

import animkit

FONT = {"f": [".w. .w.", "ww. ...", "... ..."]}
TEXT = 'size = [7, 4]\n[[layer]]\ntype = "text"\nfont = "f"\ncharacters = "i-x"\n'


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('text = "i-i"', "wkwwkwk wkkkkwk kkkkkkk kkkkkkk"),
        ('text = "i i"\ncolor = "red"', "rkkrkkk rkkrkkk kkkkkkk kkkkkkk"),
        ('text = "i\\r\\n--"\nalign = "right"\nposition = [7, 0]', "kkkkkkw kkkkkkw kkwwkww kkkkkkk"),
        ('text = "i\\n--"\nalign = "center"\nposition = [3, 0]', "kkkwkkk kkkwkkk kwwkwwk kkkkkkk"),
        ('text = "-"\nposition = [1, 1]\noutline = "blue"', "bbbbkkk bwwbkkk bbbbkkk kkkkkkk"),
        (
            'text = "-"\nposition = [1, 1]\noutline = "blue"\ncolor = "transparent"',
            "bbbbkkk bkkbkkk bbbbkkk kkkkkkk",
        ),
        ('text = "i"\nshadow = "red"', "wkkkkkk wrkkkkk krkkkkk kkkkkkk"),
        ('text = ""', "kkkkkkk kkkkkkk kkkkkkk kkkkkkk"),
    ],
)
def test_a_sheet_of_characters(film, keys, expected):
    assert film(1, TEXT + keys, **FONT) == [expected]


@pytest.mark.parametrize("line", ["{}\r\n", "<{}/>\n"])
def test_bmfont_in_text_and_xml(film, line):
    save("Page.png", "rg")
    glyph = 'char id={} x={} y=0 width=1 height=1 xoffset=0 yoffset={} xadvance="3" page=0'
    records = [
        "common lineHeight=2",
        'page id=0 file="page.png"',
        glyph.format(65, 0, 0),
        glyph.format(66, 1, 1),
    ]
    records.append("kerning first=65 second=66 amount=-1")
    Path("font.fnt").write_text("".join(map(line.format, records)), newline="")
    text = 'size = [6, 2]\nlayer = [{ type = "text", font = "font.fnt", text = "ABA" }]'
    assert film(1, text) == ["rkkkkr kkgkkk"]


def test_truetype_is_crisp_unless_smooth_and_reports_what_it_lacks(scene):
    Path("font.ttf").write_bytes(ImageFont.load_default(20).font_bytes)
    text = 'size = [80, 30]\n[[layer]]\ntype = "text"\nfont = "font.ttf"\nfont_size = 20\n'
    crisp, smooth = (
        animkit.frame(scene(f'{text}text = "So big"\nsmooth = {s}'), 0) for s in ("false", "true")
    )
    assert set(crisp[..., 0].ravel()) == {0, 255}
    assert len(set(smooth[..., 0].ravel())) > 20
    with pytest.raises(animkit.AnimkitError, match=r"layer\[0\]: text: the font lacks \"龍\" \(U\+9F8D\)"):
        scene(text + 'text = "a 龍"')


def test_the_bundled_font_has_latin_1_in_either_form_and_no_more(scene):
    def drawn(text):
        return animkit.frame(
            scene(f'size = [30, 12]\nlayer = [{{ type = "text", text = "{text}" }}]'), 0
        ).tolist()

    assert drawn("caf\u00e9") == drawn("cafe\u0301") != drawn("cafe")
    with pytest.raises(animkit.AnimkitError, match=r"U\+2603"):
        drawn("\u2603")
