"""A scene as art."""

import json
import pickle
import threading
import tracemalloc
from collections import deque
from pathlib import Path

import numpy as np
import pytest
from pictures import save, spell

import animkit
from animkit import AnimkitError, limits
from animkit.engine.playback import Simulation
from animkit.raster.rasterizer import Rasterizer

DOT = """size = [8, 1]
tick = "2hz"
seconds = 2
background = "transparent"
[[layer]]
type = "sprites"
sprite = [{ name = "dot", size = 1, tint = "red", velocity = [2, 0] }]
"""
"""Four frames of a dot that is at x = 4 × the second."""


@pytest.fixture(autouse=True)
def dot():
    Path("dot.toml").write_text(DOT)


def outer(layer="", art="", top='size = [8, 1]\ntick = "4hz"\nseconds = 3', path="dot.toml"):
    return f'{top}\n[art.a]\npath = "{path}"\n{art}\n[[layer]]\ntype = "image"\nart = "a"\n{layer}'


def places(frames, row=0):
    return [spell(frame).split()[row].index("r") for frame in frames]


def test_it_is_drawn_between_its_own_frames_over_what_is_behind_and_then_starts_again(film):
    frames = film(10, outer())
    assert frames[:3] == ["rkkkkkkk", "krkkkkkk", "kkrkkkkk"]
    assert [frame.index("r") for frame in frames] == [0, 1, 2, 3, 4, 5, 6, 7, 0, 1]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('mode = "once"', [0, 1, 2, 3, 4, 5, 6, 6, 6, 6, 6, 6]),
        ('mode = "reverse"', [6, 5, 4, 3, 2, 1, 0, 0, 6, 5, 4, 3]),
        ('mode = "ping-pong"', [0, 1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]),
        ("start_frame = 2", [4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7]),
        ('frame_time = "250ms"', [0, 2, 4, 6] * 3),
    ],
)
def test_it_plays_as_any_animation_does(scene, keys, expected):
    assert places(animkit.frames(scene(outer(keys)))) == expected


def test_its_size_is_times_its_scale_and_its_table_crops_and_recolours_it(film):
    art = 'set = { scale = 2 }\ncrop = [1, 0, 6, 2]\nrecolor = { "#ff0000" = "#00ff00" }'
    assert film(2, outer(art=art, top='size = [6, 3]\ntick = "4hz"')) == [
        "gkkkkk gkkkkk kkkkkk",
        "kggkkk kggkkk kkkkkk",
    ]


@pytest.mark.parametrize("changes", ['{ "dot.tint" = "blue" }', '{ dot.tint = "blue" }'])
def test_set_replaces_its_keys(film, changes):
    assert film(1, outer(art=f"set = {changes}")) == ["bkkkkkkk"]


def test_a_preset_by_name_with_a_seed_is_that_preset_rendered_alone(scene):
    alone = animkit.load("roids", seed=5, seconds=1)
    top = f"size = {[side * alone.scale for side in alone.size]}\nfps = {alone.fps}"
    nested = scene(outer(art="seed = 5\nset = { seconds = 1 }", top=top, path="roids"))
    assert np.array_equal(animkit.frame(nested, 7), animkit.frame(alone, 7))
    assert not np.array_equal(animkit.frame(nested, 7), animkit.frame("roids", 7))


def test_a_folder_of_images_comes_before_a_preset_of_its_name(film):
    Path("roids").mkdir()
    save("roids/0.png", "g")
    assert film(1, outer(path="roids")) == ["gkkkkkkk"]


def test_a_scene_in_a_scene_in_a_scene_finds_its_files_from_its_own_folder(scene):
    Path("levels").mkdir()
    Path("levels/middle.toml").write_text(outer("position = [1, 0]", path="../dot.toml"))
    nested = scene(outer("position = [1, 0]", path="levels/middle.toml"))
    assert places(animkit.frames(nested, range(4))) == [2, 3, 4, 5]
    assert [file.name for file in nested.files] == ["scene.toml", "middle.toml", "dot.toml"]


CROWD = """size = [8, 3]
tick = "4hz"
seconds = 6
[art.a]
path = "dot.toml"
[[layer]]
type = "sprites"
sprite = [
  { art = "a", start_frame = 3 },
  { art = "a", position = [0, 1] },
  { art = "a", position = [0, 2], start_frame = 1 },
  { size = 1, tint = "blue", position = [7, 2], hide = "1 tick" },
]
"""


def test_sprites_show_one_scene_at_different_times_whatever_the_jobs_or_the_range(scene):
    crowd = scene(CROWD)
    frames = list(animkit.frames(crowd, jobs=1))
    assert spell(frames[0]) == "kkkkkkrk rkkkkkkk kkrkkkkb"
    for row, first in enumerate((6, 0, 2)):
        assert places(frames, row) == [(first + number) % 8 for number in range(24)]
    assert np.array_equal(list(animkit.frames(crowd, jobs=3)), frames)
    assert np.array_equal(list(animkit.frames(crowd, range(13, 17))), frames[13:17])
    assert np.array_equal(list(animkit.frames(animkit.load(crowd, fps=12)))[::3], frames)


def test_sprites_out_of_step_do_not_simulate_it_afresh_for_each_frame(scene, monkeypatch):
    moves, move = [], Simulation._move
    monkeypatch.setattr(Simulation, "_move", lambda self: (moves.append(1), move(self)))
    Path("dot.toml").write_text(DOT.replace("seconds = 2", "seconds = 500"))
    text = CROWD.replace("seconds = 6", "seconds = 50").replace("start_frame = 3", "start_frame = 300")
    deque(animkit.frames(scene(text.replace("start_frame = 1", "start_frame = 150"))), 0)
    assert len(moves) < 200 + 3 * (300 + 100)


def test_it_is_simulated_on_the_main_thread_and_drawn_in_the_pool(scene, monkeypatch):
    threads = {"seek": set(), "draw": set()}
    for owner, name in (Simulation, "seek"), (Rasterizer, "draw"):

        def spy(self, argument, name=name, real=getattr(owner, name)):  # noqa: B008
            threads[name].add(threading.current_thread())
            return real(self, argument)

        monkeypatch.setattr(owner, name, spy)
    deque(animkit.frames(scene(outer()), jobs=2), 0)
    assert threads["seek"] == {threading.main_thread()}
    assert threads["draw"]
    assert threading.main_thread() not in threads["draw"]


def test_its_frames_are_not_kept(scene):
    """All 240 would take 250 MB."""
    nested = scene(outer(art="set = { size = [512, 512], seconds = 60 }", top='tick = "4hz"\nseconds = 60'))
    tracemalloc.start()
    try:
        deque(animkit.frames(nested, jobs=2), 0)
        assert tracemalloc.get_traced_memory()[1] < 40 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("layer", "art"),
    [
        ("", ""),
        ("", "count = 90_000"),
        ('mode = "ping-pong"\nstart_frame = 9', 'crop = [0, 0, 7, 1]\nanchor = "feet"\nkey = "blue"'),
        ('frame_time = "1s"', 'recolor = { red = "blue" }\nanimations.back = { mode = "reverse" }'),
        ("", 'frame_time = "7fps"\nanimations.some = { frames = [3, 99999] }'),
    ],
)
def test_its_length_costs_no_memory(scene, layer, art):
    def peak(seconds):
        tracemalloc.start()
        try:
            nested = scene(outer(layer, f"set.seconds = {seconds}\n{art}"))
            deque(animkit.frames(nested, jobs=1), 0)
            deque(animkit.actors(nested), 0)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(50_000)  # This one pays for the imports.
    assert peak(500_000) < peak(50_000) + 100_000


def test_reverse_play_does_not_simulate_it_afresh_for_each_frame(scene, monkeypatch):
    moves, move = [], Simulation._move
    monkeypatch.setattr(Simulation, "_move", lambda self: (moves.append(1), move(self)))
    Path("dot.toml").write_text(DOT.replace("[8, 1]", "[400, 1]").replace("seconds = 2", "seconds = 100"))
    nested = scene(outer('mode = "reverse"', top='size = [400, 1]\ntick = "2hz"\nseconds = 100'))
    assert places(animkit.frames(nested)) == list(range(398, -1, -2))
    assert len(moves) < 12 * 200


def test_frames_drawn_early_for_reverse_play_do_not_count_towards_the_limit(scene, monkeypatch):
    monkeypatch.setattr(limits, "INNER_FRAMES", limits.INNER_FRAMES._replace(most=4))
    Path("middle.toml").write_text(outer())
    Path("back.toml").write_text(outer('mode = "reverse"', path="middle.toml"))
    assert places(animkit.frames(scene(outer(path="back.toml")))) == [3, 2, 1, 0, 7, 6, 5, 4, 3, 2, 1, 0]


def test_a_loop_is_fitted_to_frames_of_an_odd_length(scene):
    """Two seconds of the dot become two and a half, so it crosses at 3.2 pixels a second."""
    top = 'size = [8, 1]\ntick = "4hz"\nfps = 0.8\nseconds = 2.5\nseamless = true'
    looped = scene(outer(art="set = { seamless = false, fps = 13 }", top=top))
    assert places(animkit.frames(looped)) == [0, 4]


def test_its_art_compares_and_pickles_as_other_art_does():
    played = animkit.load_art("dot.toml").default
    assert played == ((0, 1, 2, 3), (0.5,) * 4, True, None) == pickle.loads(pickle.dumps(played))
    assert played == animkit.load_art("dot.toml").default
    assert "frames=(0, 1, 2, 3)" in repr(played)


def test_frames_of_an_odd_length_do_not_drift(scene):
    """A seventh of a second is no whole number of the clock's units."""
    Path("dot.toml").write_text(DOT.replace("2hz", "7hz").replace("[2, 0]", "[1, 0]").replace("= 2", "= 1"))
    nested = scene(outer(top='size = [8, 1]\ntick = "1hz"\nfps = 7\nseconds = 1'))
    assert places(animkit.frames(nested)) == list(range(7))


def test_actors_and_collisions_by_pixels_follow_its_frames(scene):
    """The dot reaches the post, at x = 4, in its third frame."""
    nested = scene("""size = [8, 1]
        tick = "2hz"
        seconds = 2
        art.a.path = "dot.toml"
        event = [{ collision = ["film", "post"], shape = "pixels", remove = "post" }]
        [[layer]]
        type = "sprites"
        sprite = [{ name = "film", art = "a" }, { name = "post", size = 1, position = [4, 0] }]""")
    listed = [[(actor.name, actor.frame) for actor in actors] for actors in animkit.actors(nested)]
    assert [actors[0] for actors in listed] == [("film", frame) for frame in range(4)]
    assert [len(actors) for actors in listed] == [2, 2, 1, 1]


def test_it_may_be_smooth_and_lie_between_pixels(scene):
    half = animkit.frame(scene(outer("position = [0.5, 0]", art="smooth = true")), 0)
    assert np.allclose(half[0, :3, 0], [127.5, 127.5, 0], atol=1)
    fine = scene(outer("position = [0.5, 0]", top="size = [3, 1]\nscale = 2\nsubpixel = true"))
    assert spell(animkit.frame(fine, 0)) == "krrkkk krrkkk"


def test_a_seamless_clip_makes_the_scene_that_it_shows_loop_too(scene):
    """The dot's lap is 8 + 1 pixels. Left alone, it would jump back after 8."""
    Path("dot.toml").write_text(DOT.replace("velocity", 'edge = "wrap", velocity'))
    looped = scene(outer(top='size = [8, 1]\nfps = 4.5\ntick = "2hz"\nseconds = 2\nseamless = true'))
    assert [spell(frame).find("r") for frame in animkit.frames(looped)] == [0, 1, 2, 3, 4, 5, 6, 7, -1]


def test_pack_takes_each_of_its_frames(run):
    Path("atlas.toml").write_text('[art.dot]\npath = "dot.toml"\nset = { dot.tint = "blue" }')
    run("pack", "atlas.toml", "-o", "out.json")
    assert len(json.loads(Path("out.json").read_text())["frames"]) == 4
    expected = ["b.......", "..b.....", "....b...", "......b."]
    assert [spell(cell.pixels) for cell in animkit.load_art("out.json").cells] == expected
    assert spell(animkit.load_art("dot.toml").cells[1].pixels) == "..r....."


def test_check_names_the_picture_inside_it_that_changed(run):
    save("hero.png", "rg")
    Path("level.toml").write_text(outer(path="hero.png"))
    Path("film.toml").write_text(outer(path="level.toml"))
    run("check", "film.toml", "--update")
    run("check", "film.toml")
    save("hero.png", "rb")
    assert 'layer "a", from frame 0: hero.png changed' in run("check", "film.toml", status=1).output


def test_a_lock_does_not_say_where_a_preset_is_installed(run):
    Path("film.toml").write_text(outer(path="roids", top="size = [8, 8]\nseconds = 0.1"))
    run("check", "film.toml", "--update")
    lock = Path("film.toml.lock").read_text()
    assert '"animkit:presets/roids.toml"' in lock
    assert "../" not in lock


def test_a_cycle_is_refused_by_name(scene):
    Path("b.toml").write_text(outer(path="c.toml"))
    Path("c.toml").write_text(outer(path="./b.toml"))
    with pytest.raises(AnimkitError, match=r"cannot hold itself: b.toml -> c.toml -> b.toml"):
        scene(outer(path="b.toml"))
    with pytest.raises(AnimkitError, match=r"cannot hold itself: scene.toml -> scene.toml"):
        scene(outer(path="scene.toml"))


def test_the_depth_is_limited(scene):
    for depth in range(1, 9):
        Path(f"{depth}.toml").write_text(outer(path=f"{depth - 1}.toml" if depth > 1 else "dot.toml"))
    assert places(animkit.frames(scene(outer(path="7.toml")), range(3))) == [0, 1, 2]
    with pytest.raises(AnimkitError, match="9 scenes inside one another is over the limit of 8"):
        scene(outer(path="8.toml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (outer(art='set = { "dott.tint" = "red" }'), 'art.a: set: dott.tint: unknown name "dott"; did you'),
        (outer(art="set = { scale = 0 }"), r"art.a: dot.toml.*: scale: "),
        (outer(art="seed = 1", path="still.png"), "art.a: seed: is for art that is a scene"),
        (outer(art='layers = ["x"]'), "layers: dot.toml is not an Aseprite file"),
        (outer(path="roid"), 'art.a: .*did you mean "roids"'),
    ],
)
def test_mistakes(scene, text, message):
    save("still.png", "r")
    with pytest.raises(AnimkitError, match=message):
        scene(text)


def nested(depth, layer):
    """Scenes that each show the one before, down to the dot."""
    Path("level0.toml").write_text(DOT + '[[event]]\nat = "0s"\nsound = "beep.wav"')
    Path("beep.wav").write_bytes(b"")
    for level in range(1, depth + 1):
        art = f'art.inner.path = "level{level - 1}.toml"'
        Path(f"level{level}.toml").write_text(f"size = [8, 1]\nseconds = 2\n{art}\nlayer = [{layer}]")
    return f"level{depth}.toml"


def test_frames_that_multiply_at_each_level_are_refused(monkeypatch):
    monkeypatch.setattr("animkit.limits.INNER_FRAMES", limits.INNER_FRAMES._replace(most=20))
    sprite = 'art = "inner", count = 4, frame_time = { min = "400ms", max = "500ms" }'
    layer = f'{{ type = "sprites", sprite = [{{ {sprite} }}] }}'
    with pytest.raises(AnimkitError, match="21 frames of other scenes in one frame"):
        animkit.frame(nested(8, layer), 9)
    assert len(list(animkit.frames(nested(3, layer), range(9, 11)))) == 2  # 4 + 16 in each.


def test_sounds_that_multiply_at_each_level_are_refused():
    shots = ", ".join(['{ art = "inner", duration = "200ms" }'] * 10)
    with pytest.raises(AnimkitError, match=r"level5\.toml: .* sounds in the scenes that it shows is over"):
        animkit.render(nested(8, f'{{ type = "shots", shot = [{shots}] }}'), "a.mp4")


def test_the_frames_of_all_scenes_count_towards_one_limit(monkeypatch):
    monkeypatch.setattr("animkit.limits.NESTED_FRAMES", limits.NESTED_FRAMES._replace(most=123))
    with pytest.raises(AnimkitError, match="124 frames in scenes used as art"):
        animkit.load(nested(3, '{ type = "image", art = "inner" }'))
