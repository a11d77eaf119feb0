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


def test_slicing_again_keeps_renamed_frames_and_the_sheets_other_outputs(run):
    cut = "slice", save("a.png", "rg"), "--cell", "1x1"
    run(*cut, "-o", "out/v2.json", "--preview-file", "out/cuts1.png")
    run(*cut, "-o", "out/")
    Path("out/a_0.png").rename("out/a_idle_0.png")
    run(*cut, "-o", "out/")
    kept = ["a_0.png", "a_1.png", "a_idle_0.png", "cuts1.png", "v2.json", "v2.png"]
    assert sorted(path.name for path in Path("out").iterdir()) == kept


def test_a_page_that_another_atlas_uses_is_not_changed(run, frames):
    run("pack", "walk_*.png", "-o", "a.json", "-o", "a.tres")
    run("pack", "walk_*.png", "-o", "a.json")
    assert "a.tres too" in run("pack", "walk_*.png", "-o", "a.json", "--padding", 5, status=2).stderr
    run("pack", "walk_*.png", "-o", "a.json", "-o", "a.tres", "--padding", 5)
