import json
from pathlib import Path

import pytest
from pictures import picture, read, save, spell
from PIL import Image

import animkit


def frames(folder="out"):
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): spell(read(path)) for path in files}


def test_empty_cells_are_skipped_and_the_rest_keep_their_numbers(run):
    run("slice", save("a.png", "rm gb"), "--cell", "1x1", "--key", "magenta", "-o", "out/")
    assert frames() == {"a_0.png": "r", "a_2.png": "g", "a_3.png": "b"}
    run("slice", "a.png", "--cell", "1x1", "--key", "magenta", "-o", "out/", "--keep-empty")
    assert frames()["a_1.png"] == "."


def test_a_given_layout_removes_no_colour_unasked(run):
    result = run("slice", save("a.png", "mmmmmm mrmmgm mmmmmm"), "--grid", "2x1", "-o", "out")
    assert frames()["a_0.png"] == "mmm mrm mmm"
    assert "--key auto" in result.stderr


def test_rows_name_the_frames_and_an_anchor_lines_them_up(run):
    save("a.png", "r.....g r...ggg ....... bb.....")
    run("slice", "a.png", "--islands", 0, "--rows", "walk,sit", "--anchor", "bottom", "-o", "out/")
    assert frames() == {"a_walk_0.png": ".r. .r.", "a_walk_1.png": "..g ggg", "a_sit_0.png": "... bb."}


def test_to_an_atlas_and_back(run):
    save("a.png", "r.gg by..")
    run("slice", "a.png", "--grid", "2x2", "--rows", "up,down", "--anchor", "1,1", "-o", "atlas.json")
    assert json.loads(Path("atlas.json").read_text())["animations"].keys() >= {"up", "down"}
    assert {cell.anchor for cell in animkit.load_art("atlas.json").cells} == {(1, 1)}
    run("slice", "atlas.json", "-o", "out/")
    assert frames() == {"a_up_0.png": "r.", "a_up_1.png": "gg", "a_down_0.png": "by"}


def test_an_animation_keeps_its_blank_frames(run):
    first, *rest = (Image.fromarray(picture(text)) for text in ("r.", "..", ".g"))
    first.save("a.png", save_all=True, append_images=rest, duration=100)
    run("slice", "a.png", "-o", "out/")
    assert list(frames().values()) == ["r.", "..", ".g"]


def test_any_frame_name_becomes_a_file_inside_the_folder(run):
    save("page.png", "rgbyc")
    names = ["../up.png", "Run", "run", "/hero/a:b.png", "nul"]
    regions = {name: {"frame": {"x": x, "y": 0, "w": 1, "h": 1}} for x, name in enumerate(names)}
    Path("a.json").write_text(json.dumps({"frames": regions, "meta": {"image": "page.png"}}))
    run("slice", "a.json", "-o", "out/")
    assert frames() == {
        "_/up.png": "r",
        "Run.png": "g",
        "run~2.png": "b",
        "hero/a_b.png": "y",
        "_nul.png": "c",
    }


def test_slicing_again_removes_only_our_own_stale_frames(run):
    run("slice", save("a.png", "rgby"), save("b.png", "cckk"), "--grid", "4x1", "-o", "out/")
    save("out/a_7.png", "w")
    run("slice", "a.png", "--grid", "2x1", "-o", "out/")
    assert "|".join(frames().values()) == "rg|by|w|c|c|k|k"


def test_a_folder_can_be_sliced_into_itself_twice(run):
    save("a.png", "rg")
    for _ in range(2):
        run("slice", ".", "--grid", "2x1", "-o", ".", "--preview")
    assert list(frames(".")) == ["a.png", "a_0.png", "a_1.png", "a_preview.png"]


def test_a_sheet_is_written_whole_or_not_at_all_and_the_rest_go_on(run):
    Path("out").mkdir()
    save("out/a_1.png", "w"), save("a.png", "rg"), save("b.png", "rgb"), save("c.png", "by")
    result = run("slice", "?.png", "--grid", "2x1", "-o", "out", status=2)
    assert "--force" in result.stderr
    assert "b.png: grid" in result.stderr
    assert frames() == {"a_1.png": "w", "c_0.png": "b", "c_1.png": "y"}


def test_the_preview_outlines_each_cell_over_the_sheet(run):
    run("slice", save("a.png", "rg"), "--grid", "2x1", "--preview-file", "cuts.png")
    assert spell(read("cuts.png")[40:41]) == "c" + "r" * 62 + "cc" + "g" * 62 + "c"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.png --grid 2x1 -o a.json", "one of the inputs"),
        ("a.png -o c.png", "name an atlas"),
        ("a.png b.png -o c.json", "animkit pack"),
        ("a.png --preview-file a.png", "one of the inputs"),
        ("a.png --grid 2", "write it like 8x1"),
        ("a.png --grid 2x1 --islands 0", "does not go with"),
        ("a.png --grid 2x1 --key red -o out/", "every cell is empty"),
    ],
)
def test_bad_usage_writes_nothing(run, arguments, message):
    save("a.png", "rr"), save("b.png", "gb")
    assert message in run("slice", *arguments.split(), status=2).stderr
    assert frames(".") == {"a.png": "rr", "b.png": "gb"}


def test_preview_takes_no_file_name(run):
    run("slice", "--preview", save("a.png", "rg"), save("b.png", "by"), "--grid", "2x1")
    assert sorted(path.stem for path in Path().iterdir()) == ["a", "a_preview", "b", "b_preview"]


def test_a_row_that_has_shrunk_leaves_no_frames_behind(run):
    for row in "rgb", "rg.":
        run("slice", save("a.png", row), "--grid", "3x1", "--rows", "run", "-o", "out")
    assert frames() == {"a_run_0.png": "r", "a_run_1.png": "g"}


@pytest.mark.parametrize(
    ("command", "output", "written"),
    [
        ("slice", "x\\y\\", "x/y/a.png"),
        ("make-mask", "x\\y\\", "x/y/a_mask.png"),
        ("pack", "x\\y.json", "x/y.png"),
    ],
)
def test_every_command_reads_an_output_name_alike(run, command, output, written):
    run(command, save("a.png", "r."), "-o", output)
    assert Path(written).is_file()
    assert "name is empty" in run(command, "a.png", "-o", "", status=2).stderr


def test_our_masks_and_previews_are_not_taken_for_art(run):
    save("a.png", "mmm mrm mmm")
    for command in ["slice", "--preview"], ["make-mask"], ["slice", "--preview"]:
        assert len(run(*command, ".").stdout.splitlines()) == 1
    assert animkit.pack(".", "out/atlas.json").frames == 1
