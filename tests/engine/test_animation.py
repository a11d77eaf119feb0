import pytest
from pictures import save

RGB = ["r", "g", "b"]
ONE_PIXEL = 'size = [1, 1]\n{top}\n[[layer]]\ntype = "image"\nart = "a"\n'


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", "rrrgggbbbr"),
        ('frame_time = "1 tick"', "rgbrgbrgbr"),
        ('frame_time = "2 ticks"\nmode = "once"', "rrggbbbbbb"),
        ('frame_time = "1 tick"\nmode = "reverse"', "bgrbgrbgrb"),
        ('frame_time = "1 tick"\nmode = "ping-pong"', "rgbgrgbgrg"),
        ('frame_time = "1 tick"\nstart_frame = 2', "brgbrgbrgb"),
        ('animation = "slow"', "bbbrbbbrbb"),
        ('show = "2 ticks"\nhide = "5 ticks"', "kkrrrkkkkk"),
    ],
)
def test_order_and_timing(film, keys, expected):
    art = '\n[art.a]\nanimations.slow = { frames = [2, 0], frame_time = ["100ms", "1 tick"] }'
    assert "".join(film(10, ONE_PIXEL.format(top="") + keys + art, a=RGB)) == expected


@pytest.mark.parametrize(
    ("keys", "notes"),
    [
        ("", ("art.a: ends in empty cells; set `count` to 3, or to 5 to keep them",)),
        ("count = 3", ()),
        ("count = 5", ()),
    ],
)
def test_a_sheet_that_would_blink_is_noted(scene, tmp_path, keys, notes):
    save(tmp_path / "sheet.png", "r.b..")
    art = f'[art.a]\npath = "sheet.png"\ngrid = [5, 1]\n{keys}'
    assert scene(ONE_PIXEL.format(top="") + art).notes == notes


@pytest.mark.parametrize(("tick", "fps"), [("30hz", 30), ("70ms", 50), ("29.97hz", 100)])
def test_durations_never_drift(film, tick, fps):
    text = ONE_PIXEL.format(top=f'tick = "{tick}"\nfps = {fps}\nseconds = 60') + 'frame_time = "120ms"'
    assert film(1500, text, a=RGB) == ["rgb"[n * 1000 // (120 * fps) % 3] for n in range(1500)]


def test_facing_picks_and_restarts_animations_and_lets_a_played_one_finish(sprites):
    text = """
[[sprite]]
art = "a"
frame_time = "1 tick"
keys = { speed = 1, held = [["right", "3 ticks"], ["up", "2 ticks"]] }
facing = { right = "r", up = "u", still = "s" }
[[event]]
at = "6 ticks"
play = { sprite = "a", animation = "wave" }
[art.a]
animations = { r.frames = [0, 1], u.frames = [1, 2], s.frames = [0], wave.frames = [2, 1] }
"""
    seen = [f"{actors[0].animation}{actors[0].frame}" for actors in sprites(9, text, a=RGB)]
    assert seen == ["r0", "r1", "r0", "u0", "u1", "s0", "wave0", "wave1", "s0"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('position = [1, 1]\nflip = "x"', "kkkk kgrk kybk kkkk"),
        ('position = [1, 1]\nflip = "y"', "kkkk kbyk krgk kkkk"),
        ('position = [2, 2]\nanchor = "center"\nrotation = 90', "kkkk kbrk kygk kkkk"),
        ('position = [2, 2]\nanchor = "center"\nrotation = -90', "kkkk kgyk krbk kkkk"),
        ("position = [2, 2]\nrotation = 180", "ybkk grkk kkkk kkkk"),
        ('position = [2, 2]\nanchor = "center"\nscale = 2', "rrgg rrgg bbyy bbyy"),
        ("scale = [2, 1]", "rrgg bbyy kkkk kkkk"),
        ("scale = 0", "kkkk kkkk kkkk kkkk"),
        ('position = [1, 1]\nvelocity = [-0.1, 0]\nfacing = "flip"', "kkkk kgrk kybk kkkk"),
        ('position = [2, 2]\nanchor = "center"\nvelocity = [0, 1]\nfacing = "rotate"', "kkkk kbrk kygk kkkk"),
        ('tint = "#00ffff"', "kgkk bgkk kkkk kkkk"),
        ('glow = "#0000ff"', "mckk bwkk kkkk kkkk"),
    ],
)
def test_poses_and_colours(film, keys, expected):
    text = 'size = [4, 4]\n[[layer]]\ntype = "sprites"\n[[layer.sprite]]\nart = "a"\n'
    assert film(1, text + keys, a="rg by") == [expected]


def test_a_flipped_sprite_keeps_its_anchor_pixel_in_place(film):
    text = 'size = [7, 1]\n[[layer]]\ntype = "image"\nart = "a"\nposition = [3, 0]\nanchor = [1, 0]\nflip = '
    assert film(1, text + '"none"', a="rwbbb") == ["kkrwbbb"]
    assert film(1, text + '"x"', a="rwbbb") == ["bbbwrkk"]


def test_sorting_by_y_is_stable_and_done_every_frame(film):
    text = """
size = [1, 1]
[[layer]]
type = "sprites"
sort = "y"
sprite = [
  { art = "a", anchor = [0, 2], velocity = [0, -1], position = [0, 2] },
  { art = "b", anchor = [0, 2], position = [0, 1] },
]
"""
    assert film(3, text, a="r r r", b="g g g") == ["r", "g", "g"]
