"""Outline, shadow, blur and bloom, from the scene language to pixels."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from pictures import spell

import animkit

CLEAR = 'background = "transparent"\n'


def image(size, position, effects, top="", more=""):
    layer = f'[[layer]]\ntype = "image"\nart = "a"\nposition = {list(position)}\neffects = [{effects}]\n'
    return f"size = {list(size)}\n{top}\n{layer}{more}\n"


@pytest.fixture
def first(scene):
    return lambda text, **arts: animkit.frame(scene(text, **arts), 0)


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        ('{ type = "outline" }', "..... .kkk. .krk. .kkk. ....."),
        ('{ type = "outline", width = 2, color = "white" }', "wwwww wwwww wwrww wwwww wwwww"),
        ('{ type = "outline" }, { type = "outline", color = "white" }', "wwwww wkkkw wkrkw wkkkw wwwww"),
        ('{ type = "shadow", offset = [-2, 1], color = "#0000ff" }', "..... ..... ..r.. b.... ....."),
        (
            '{ type = "shadow", offset = [1, 0], color = "white" }, { type = "outline" }',
            "..... .kkkk .krwk .kkkk .....",
        ),
        ('{ type = "blur", radius = 0 }, { type = "bloom", strength = 0 }', "..... ..... ..r.. ..... ....."),
    ],
)
def test_effects_apply_in_order(film, effects, expected):
    assert film(1, image((5, 5), (2, 2), effects, CLEAR), a="r") == [expected]


def test_a_wide_outline_has_its_corners_cut(film):
    [frame] = film(1, image((7, 7), (3, 3), '{ type = "outline", width = 3 }', CLEAR), a="r")
    assert frame == "..kkk.. .kkkkk. kkkkkkk kkkrkkk kkkkkkk .kkkkk. ..kkk.."


@pytest.mark.parametrize("top", ["scale = 2\nsubpixel = true", "camera.zoom = 2"])
def test_an_outline_keeps_to_the_pixels_of_enlarged_art(first, top):
    outline = '{ type = "outline", width = 3 }'
    plain = first(image((8, 8), (3, 3), outline, CLEAR), a="r").repeat(2, 0).repeat(2, 1)
    enlarged = first(image((8, 8), (3, 3), outline, CLEAR + top), a="r")
    assert spell(enlarged) == spell(plain[4:12, 4:12] if "zoom" in top else plain)


def test_an_effect_reaches_in_from_off_the_screen(film):
    shadow = '{ type = "shadow", offset = [3, 0], color = "white" }'
    assert film(1, image((2, 1), (-2, 0), shadow), a="r") == ["kw"]
    assert film(1, image((2, 1), (0, 0), shadow, more='repeat = "x"'), a="...r..") == ["wk"]


@pytest.mark.parametrize(
    ("blend", "background", "expected"), [("multiply", "yellow", "rgry"), ("add", "#00ff00", "wcwg")]
)
def test_a_layer_with_effects_keeps_its_blend(film, blend, background, expected):
    outline, top = '{ type = "outline", color = "magenta" }', f'background = "{background}"'
    assert film(1, image((4, 1), (1, 0), outline, top, f'blend = "{blend}"'), a="c") == [expected]


@pytest.mark.parametrize(
    ("life", "keyframes"),
    [
        ('life = "2 ticks", ', ""),
        ("", 'keyframes = [{ at = "2 ticks", effects = [{ type = "outline", width = 0 }] }]'),
    ],
)
def test_mixed_blends_do_not_change_as_a_sprite_or_an_effect_goes(film, life, keyframes):
    """The red sprite adds only to the others of its layer, so it hides the blue."""
    text = f"""size = [5, 1]
        background = "blue"
        [[layer]]
        type = "sprites"
        effects = [{{ type = "outline" }}]
        sprite = [{{ size = 1, tint = "red", blend = "add" }}, {{ {life}size = 1, position = [4, 0] }}]
        {keyframes}"""
    assert [frame[0] for frame in film(4, text)] == ["r"] * 4


def test_a_mask_that_multiplies_and_has_effects_still_masks(film):
    text = """size = [4, 1]
        [[layer]]
        type = "fill"
        color = "red"
        mask = "m"
        [[layer]]
        type = "sprites"
        name = "m"
        blend = "multiply"
        effects = [{ type = "outline" }]
        sprite = [{ size = 1, position = [1, 0] }]"""
    assert film(1, text) == ["rrrk"]


def test_a_layer_fades_with_its_effects_as_one_picture(first):
    frame = first(
        image((3, 1), (0, 0), '{ type = "shadow", offset = [1, 0] }', CLEAR, "opacity = 0.5"), a="rr"
    )
    assert frame.tolist() == [[[255, 0, 0, 128], [255, 0, 0, 128], [0, 0, 0, 64]]]


@pytest.mark.parametrize("radius", [0.5, 1, 2.5, 7, 30])
def test_a_blurs_radius_is_its_standard_deviation(first, radius):
    frame = first(image((300, 1), (150, 0), f'{{ type = "blur", radius = {radius} }}', CLEAR), a="y" * 150)
    assert set(map(tuple, frame[frame[..., 3] > 0][:, :3].tolist())) == {(255, 255, 0)}
    # The slope of a blurred edge is the blur's own curve.
    slope, places = np.diff(frame[0, :, 3].astype(int)) / 255, np.arange(299) - 149
    assert slope.sum() == pytest.approx(1)
    assert slope @ places == pytest.approx(0, abs=0.02)
    assert np.sqrt(slope @ places**2) == pytest.approx(radius, rel=0.025)


@pytest.mark.parametrize("top", ["", "camera.zoom = 1.5", 'camera.effects = [{ type = "blur" }]'])
def test_a_blurred_backdrop_stays_solid_to_the_edges(film, top):
    assert film(1, image((3, 2), (0, 0), '{ type = "blur", radius = 9 }', top), a="ggg ggg") == ["ggg ggg"]


def test_a_blurred_gradient_does_not_wrap_round(first):
    fill = '[[layer]]\ntype = "fill"\ncolor = ["black", "white"]\neffects = [{ type = "blur", radius = 2 }]'
    assert (np.diff(first(f"size = [1, 30]\n{fill}")[:, 0, 0].astype(int)) > 0).all()


def test_bloom_adds_the_light_above_its_threshold(first):
    fill = 'size = [2, 2]\n[[layer]]\ntype = "fill"\ncolor = "%s"\n[camera]\n'
    fill += 'effects = [{ type = "bloom", threshold = 0.2, strength = 0.5 }]'
    # 153 is half way from the threshold of 51 to 255, so the light is 255 × 0.5 × 0.5, in the same hue.
    assert first(fill % "#993300")[0, 0] == pytest.approx([153 + 64, 51 + 21, 0, 255], abs=0.5)
    assert first(fill % "#333300")[0, 0].tolist() == [51, 51, 0, 255]


@pytest.mark.parametrize("on", ["layer", "camera"])
def test_a_baked_glow_looks_on_black_as_it_does_when_drawn_there(first, on):
    bloom = '{ type = "bloom", radius = 2, strength = 3 }'
    effects, top = (bloom, "") if on == "layer" else ("", f"camera.effects = [{bloom}]\n")
    baked, on_black = (
        first(image((15, 15), (6, 6), effects, top + back), a="rrr ryr rrr") for back in (CLEAR, "")
    )
    assert baked[..., :3] / 255 * baked[..., 3:] == pytest.approx(on_black[..., :3], abs=1)
    assert 0 < baked[7, 3, 3] < 255
    assert baked[7, 3, 0] == 255
    assert not baked[0, 0].any()


def test_the_cameras_effects_take_in_pinned_layers(film):
    top = CLEAR + 'camera.effects = [{ type = "outline", color = "white" }]'
    assert film(1, image((4, 1), (1, 0), "", top, "pinned = true"), a="r") == ["wrw."]


WIDENING = 'keyframes = [{ at = "2 ticks", effects = [{ type = "outline", width = 2 }] }]\n'


def test_an_effects_numbers_are_keyframed(film):
    text = image((5, 1), (2, 0), '{ type = "outline", width = 0, color = "white" }', more=WIDENING)
    assert film(4, text, a="r") == ["kkrkk", "kwrwk", "wwrww", "wwrww"]
    assert film(4, text + "loop = true", a="r") == ["kkrkk", "kwrwk"] * 2


def test_each_layer_and_the_camera_keyframes_its_own_effects(film):
    shadow = '{ type = "shadow", offset = [1, 0], color = "#0000ff" }'
    keys = 'keyframes = [{ at = "1 tick", effects = [{ type = "shadow", %s }] }]\n'
    camera = f"[camera]\neffects = [{shadow}]\n" + keys % "offset = [3, 0]"
    text = image((5, 1), (0, 0), shadow, CLEAR, keys % 'color = "#00ff00"') + camera
    assert film(2, text, a="r") == ["rbb..", "rg.bb"]


def test_a_range_is_drawn_from_the_seed_and_set_replaces_a_number(scene):
    scene(image((9, 1), (0, 0), '{ type = "outline", width = { min = 1, max = 8 } }', CLEAR), a="r")
    widths = {spell(animkit.frame(animkit.load("scene.toml", seed=seed), 0)).count("k") for seed in range(12)}
    assert len(widths) > 3
    assert widths <= set(range(1, 9))
    for key in "a.effects.0.width", "a.effects.outline.width":
        assert spell(animkit.frame(animkit.load("scene.toml", set={key: 2}), 0)) == "rkk......"


def test_a_seamless_clip_fits_or_refuses_an_effects_keyframes(scene):
    text = image(
        (5, 1), (2, 0), '{ type = "outline", width = 0 }', CLEAR + "seamless = true\nseconds = 1", WIDENING
    )
    with pytest.raises(animkit.AnimkitError, match="change its outline width for good"):
        scene(text, a="r")
    looped = scene(text.replace("2 ticks", "0.9s") + "loop = true", a="r")
    assert [spell(animkit.frame(looped, n)) for n in (0, 15, 29)] == ["..r..", ".krk.", "kkrkk"]


def test_a_backdrops_blur_needs_no_more_memory_at_any_radius(scene):
    peaks = []
    for radius in 1, 1, 256:
        loaded = scene(
            f'[[layer]]\ntype = "fill"\ncolor = "red"\neffects = [{{ type = "blur", radius = {radius} }}]'
        )
        tracemalloc.start()
        animkit.frame(loaded, 0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.1 * peaks[1]


def test_effects_that_need_too_large_a_picture_are_refused_by_layer(first):
    with pytest.raises(
        animkit.AnimkitError, match=r'layer "a": [\d,]+ pixels in its picture is over the limit'
    ):
        first(image((9, 9), (4, 4), '{ type = "blur", radius = 256 }, ' * 16), a="r")


def test_python_structs_take_effects():
    dot = animkit.Sprite(size=1, position=(1, 0))
    layer = animkit.SpritesLayer(sprite=[dot], effects=[animkit.Outline(color="#ff0000")])
    assert spell(animkit.frame(animkit.Spec(size=(4, 1), layer=[layer]), 0)) == "rwrk"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("width = 1", "width = 2", 'layer "a"'),
        ("opacity = 0.5", "opacity = 0.6", 'layer "a"'),
        ("rotation = 10", "rotation = 30", 'layer "dots"'),
        ("[0.1, 0]", "[0.2, 0]", 'layer "m"'),
        ("radius = 1", "radius = 2", "the camera"),
    ],
)
def test_check_names_the_layer_that_changed(scene, old, new, cause):
    more = 'opacity = 0.5\nmask = "m"\n[[layer]]\ntype = "image"\nart = "m"\nposition = [0.1, 0]\n'
    more += '[[layer]]\ntype = "sprites"\nname = "dots"\nrotation = 10\nsprite = [{ size = 1, position = [5, 0] }]\n'
    more += '[camera]\neffects = [{ type = "blur", radius = 1 }]\n[art.m]\nsmooth = true'
    scene(
        image(
            (8, 4), (0, 0), '{ type = "outline", width = 1 }', "seconds = 0.1\nbackground = '#4080c0'", more
        ),
        a="r",
        m="wwww wwww",
    )
    animkit.check("scene.toml", update=True)
    Path("scene.toml").write_text(Path("scene.toml").read_text().replace(old, new))
    [checked] = animkit.check("scene.toml")
    assert [each.split(",")[0] for each in checked.causes] == [cause, "the scene's own keys changed"]


@pytest.mark.parametrize(
    ("effects", "more", "message"),
    [
        (
            '{ type = "blur", radius = 257 }',
            "",
            r"effects\[0\].* radius: 257 is out of range; keep it from 0 to 256",
        ),
        ('{ type = "blur" }, ' * 17, "", "17 effects is over the limit of 16"),
        ('{ type = "blurr" }', "", "blur"),
        ('{ type = "blur" }', WIDENING, "there is no outline to change"),
        (
            "",
            '[[layer]]\ntype = "sprites"\n[[layer.sprite]]\n' + WIDENING,
            "effects: a sprite does not have it",
        ),
        ("", '[[layer]]\ntype = "sprites"\nsprite = [{ shape = "soft" }]', "shape: needs a `size`"),
    ],
)
def test_a_bad_effect_is_refused_with_its_place(scene, effects, more, message):
    with pytest.raises(animkit.AnimkitError, match=message):
        scene(image((1, 1), (0, 0), effects, more=more), a="r")


@pytest.mark.parametrize("last", ["blur", "bloom", "shadow"])
@pytest.mark.parametrize("radius", [2.9, 9, 20.5])
@pytest.mark.parametrize("place", [(-4, 3), (14, -25)])
def test_a_blur_that_overflows_the_screen_is_the_middle_of_one_that_fits(scene, last, radius, place):
    def drawn(border):
        position = [at + border for at in place]
        text = f"""size = [{12 + 2 * border}, {8 + 2 * border}]\nbackground = "transparent"
            [[layer]]\ntype = "sprites"\nsprite = [{{ size = [9, 22], position = {position} }}]
            effects = [{{ type = "blur", radius = 1 }}, {{ type = "{last}", radius = {radius} }}]"""
        return animkit.frame(scene(text), 0)[border : border + 8, border : border + 12]

    assert np.array_equal(drawn(0), drawn(100))


def test_a_wide_blur_works_on_a_margin_of_one_radius_and_not_three(scene, monkeypatch):
    shapes = []
    monkeypatch.setattr("animkit.kernels.effects.blur", lambda words, *_: shapes.append(words.shape))
    layer = 'type = "sprites"\nsprite = [{ size = 8 }]\neffects = [{ type = "blur", radius = 200 }]'
    animkit.frame(scene(f"size = [32, 20]\n[[layer]]\n{layer}"), 0)
    assert shapes == [(20 + 2 * 202, 32 + 2 * 202)]
