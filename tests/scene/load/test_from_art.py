import json
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from pictures import read
from PIL import Image

import animkit

LOCKED = Path(__file__).parent / "locked_by_0_1_0"


def squares(path, rows, side=16, background=(0, 0, 0, 0)):
    """A sheet with a square in each cell that is not 0. The number is how red the square is."""
    image = Image.new("RGBA", (side * len(rows[0]), side * len(rows)), background)
    for y, row in enumerate(rows):
        for x, red in enumerate(row):
            left, top = x * side + 3 + x % 2, y * side + 4
            if red:
                image.paste((red, 90, 40, 255), (left, top, left + side // 2, top + side // 2))
    image.save(path)
    return path


def reds(scene):
    return [int(frame[..., 0].max()) for frame in animkit.frames(scene)]


def test_a_sheet_plays_and_says_what_was_found(run):
    squares("a.png", [[10, 20, 30, 40, 50, 60]], background="magenta")
    assert (
        'a.png: found --grid 6x1 --cell 16x16 --key "#ff00ff"' in run("render", "a.png", "-o", "x.gif").stderr
    )
    with Image.open("x.gif") as gif:
        assert (gif.n_frames, gif.size) == (6, (16, 16))
    assert reds("a.png") == [10, 20, 30, 40, 50, 60]


def test_a_sheet_can_be_shown_whole(run):
    squares("a.png", [[10, 20, 30, 40]], background="magenta")
    assert "found" not in run("render", "a.png", "--whole", "-o", "x.apng").stderr
    assert np.array_equal(read("x.apng"), read("a.png"))


def test_empty_cells_are_skipped_and_info_and_slice_agree(tmp_path):
    path = squares(tmp_path / "a.png", [[10, 20, 30, 0], [40, 50, 60, 70], [80, 90, 0, 0]])
    assert reds(path) == reds(animkit.load(path, sheet={"grid": (4, 3)})) == list(range(10, 100, 10))
    assert reds(animkit.load(path, keep_empty=True)) == [10, 20, 30, 0, 40, 50, 60, 70, 80, 90, 0, 0]
    assert animkit.info(path)["frames"] == animkit.slice_sheet(path).frames == 9


def test_rows_are_named_with_no_grid_given(tmp_path):
    path = squares(tmp_path / "a.png", [[10, 20, 30, 40], [50, 60, 70, 80]])
    scene = animkit.load(path, sheet={"rows": ["idle", "walk"]}, animation="walk")
    assert (reds(scene), scene.size, scene.animation_names) == ([50, 60, 70, 80], (16, 16), ("idle", "walk"))


def irregular(path):
    image = Image.new("RGBA", (101, 37), "#008080")
    for box in (2, 9, 12, 22), (17, 1, 54, 24), (59, 6, 70, 35), (74, 3, 97, 19):
        image.paste("red", box)
    image.save(path)


def test_an_unsure_guess_is_only_suggested(run):
    irregular("a.png")
    assert "--islands 0" in run("render", "a.png", "-o", "x.apng").stderr
    assert np.array_equal(read("x.apng"), read("a.png"))
    assert "--islands 0" in run("render", "a.png", "--rows", "a,b", "-o", "x.gif", status=2).stderr


def test_an_unsure_guess_never_changes_an_atlas(run):
    irregular("a.png")
    assert "unsure" in run("pack", "a.png", "--find-layout", "-o", "found/a.json").stderr
    run("pack", "a.png", "-o", "plain/a.json")
    for name in "a.json", "a.png":
        assert Path("found", name).read_bytes() == Path("plain", name).read_bytes()


def test_several_sheets_are_each_cut_for_themselves(tmp_path):
    paths = squares(tmp_path / "idle.png", [[10, 20, 30]]), squares(tmp_path / "run.png", [[40] * 4], 24)
    scene = animkit.load(paths)
    assert (reds(scene), scene.size) == ([10, 20, 30, 40, 40, 40, 40], (24, 24))


def test_numbered_files_are_frames_and_never_sheets(tmp_path):
    scene = animkit.load([squares(tmp_path / f"walk_{n}.png", [[n] * 4]) for n in (1, 2)])
    assert (reds(scene), scene.size) == ([1, 2], (64, 16))


def test_art_in_a_scene_is_never_guessed_at(run):
    squares("a.png", [[10, 20, 30, 40]], background="magenta")
    Path("a.toml").write_text(
        'size = [64, 16]\n[art.a]\npath = "a.png"\n[[layer]]\ntype = "image"\nart = "a"'
    )
    assert np.array_equal(animkit.frame("a.toml", 5), read("a.png"))


def test_a_reel_plays_each_sheet(run):
    squares("a.png", [[10, 20, 30]])
    squares("b.png", [[10, 20, 30, 40, 50]], 24)
    run("reel", "a.png", "b.png", "--no-video", "-o", "reel")
    scenes = json.loads(next(Path("reel").glob("*.json")).read_text())["scenes"]
    assert [(scene["media"]["frames"], scene["media"]["width"]) for scene in scenes] == [(3, 16), (5, 24)]


def test_a_lock_that_0_1_0_made_of_a_sheet_passes(run, tmp_path):
    shutil.copytree(LOCKED, tmp_path, dirs_exist_ok=True)
    assert animkit.load("strip.png").frame_count == 6
    assert "same, 1 frame" in run("check", "strip.png").stdout


@pytest.fixture
def uneven_gif(tmp_path):
    first, *rest = (Image.new("RGB", (4, 4), (red, 0, 0)) for red in (10, 20, 30, 40))
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=[100, 130, 70, 500], loop=0)
    return tmp_path / "a.gif"


def test_a_scene_knows_the_frames_of_its_art(uneven_gif):
    scene = animkit.load(uneven_gif)
    assert [start * 1000 for start in scene.frame_starts] == [0, 100, 230, 300]
    assert (scene.frame_count, scene.seconds) == (80, Fraction(4, 5))
    assert [start * 1000 for start in animkit.load(uneven_gif, seconds=1).frame_starts][4:] == [800, 900]
    assert animkit.load(uneven_gif, fps=10).frame_starts == animkit.load("roids").frame_starts == ()


def test_a_contact_sheet_shows_the_frames_of_the_art(uneven_gif):
    [written] = animkit.render(uneven_gif, uneven_gif.with_name("a.contact.png"))
    shown = [
        np.count_nonzero((read(written.path) == (red, 0, 0, 255)).all(axis=2)) for red in (10, 20, 30, 40)
    ]
    assert (written.frames, shown) == (4, [16] * 4)


def test_a_size_that_crops_the_art_says_so(uneven_gif):
    assert "crops the 4×4 art" in animkit.load(uneven_gif, size=(8, 2)).notes[0]
    assert "--size crops the" in animkit.load(uneven_gif, size=(8, 2), showcase=True).notes[-1]
    assert not animkit.load(uneven_gif, size=(8, 4)).notes


def test_the_slices_of_a_still_play_as_in_a_scene():
    path = Path(__file__).with_name("slices.aseprite")
    assert animkit.load(path).animation_names == ("heart", "leaf")
    assert animkit.load(path, animation="leaf").size == (8, 8)
