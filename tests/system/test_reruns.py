"""A command that writes among its inputs, or beside another's output, can be run again."""

from pathlib import Path

import pytest
from pictures import save
from PIL import Image

import animkit


@pytest.fixture
def frames(run):
    for number, picture in enumerate(["r. ..", "g. ..", "b. .."]):
        save(f"walk_{number}.png", picture)


@pytest.mark.parametrize("source", [".", "*.png"])
@pytest.mark.parametrize("output", ["out.gif", "out.contact.png", "out.png"])
def test_a_render_is_no_frame_of_its_own_folder(run, frames, source, output):
    run("render", source, "-o", output)
    first = Path(output).read_bytes()
    run("render", source, "-o", output)
    assert Path(output).read_bytes() == first


def test_the_default_output_of_a_folder_has_its_name(run, frames, tmp_path):
    for _ in range(2):
        assert f"{tmp_path.name}.gif: 3 frames" in run("render", ".").stderr


def test_masks_and_default_gifs_are_not_art(run, frames):
    run("render", "walk_0.png")
    run("make-mask", ".")
    assert len(animkit.load_art(".").cells) == animkit.pack(".", "out/a.json").frames == 3
    assert len(animkit.load_art("walk_0.gif").cells) == 1


def test_pairs_and_masks_in_any_format_are_not_art(run, frames):
    Image.new("RGB", (2, 2), "magenta").save("walk_0.bmp")
    run("make-mask", ".", "--key", "magenta")
    run("make-mask", ".", "--key", "magenta", "--layout", "below")
    assert len(animkit.load_art(".").cells) == 4


def test_a_folders_own_atlas_is_not_one_of_its_frames(run, frames):
    run("pack", ".", "-o", "atlas.json")
    assert len(animkit.load_art(".").cells) == 3


def test_slicing_again_removes_frames_of_any_name_but_keeps_other_crops(run):
    def frames_after(*options):
        run("slice", save("a.png", "rg by"), "--cell", "1x1", "-o", "out/", *options)
        return sorted(path.stem for path in Path("out").iterdir())

    assert frames_after("--rows", "x,y") == ["a_x_0", "a_x_1", "a_y_0", "a_y_1"]
    assert frames_after("--rows", "w,y") == ["a_w_0", "a_w_1", "a_y_0", "a_y_1"]
    assert frames_after("--rows", "z", "--crop", "0,0,1,1") == ["a_w_0", "a_w_1", "a_y_0", "a_y_1", "a_z_0"]


def test_slicing_to_frames_keeps_the_same_sheets_atlas_and_preview(run):
    save("a.png", "rg by")
    run("slice", "a.png", "--cell", "1x1", "-o", "out/v2.json", "--preview-file", "out/cuts.png")
    run("slice", "a.png", "--cell", "2x2", "-o", "out/")
    assert sorted(path.name for path in Path("out").iterdir()) == ["a_0.png", "cuts.png", "v2.json", "v2.png"]


def test_a_page_that_another_atlas_uses_is_not_changed(run, frames):
    run("pack", "walk_*.png", "-o", "a.json", "-o", "a.tres")
    run("pack", "walk_*.png", "-o", "a.json")
    assert "a.tres too" in run("pack", "walk_*.png", "-o", "a.json", "--padding", 5, status=2).stderr
    run("pack", "walk_*.png", "-o", "a.json", "-o", "a.tres", "--padding", 5)
