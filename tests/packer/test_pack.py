"""`pack`: its inputs, its layout, and its care for other files."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from packer.unpackers import unpack
from pictures import picture, read, save, spell
from PIL import Image

import animkit
from animkit.packer import earlier_output
from animkit.packer.pack import atlas_of
from animkit.packer.write import stage_atlases
from animkit.system.staging import Staging


def draw(files):
    for name, pixels in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        save(name, pixels)


def frames(path="out.json"):
    return {name: spell(pixels) for name, pixels in unpack(Path(path)).items()}


def document(path="out.json"):
    return json.loads(Path(path).read_text())


def listing(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


@given(
    sizes=st.lists(st.tuples(st.integers(1, 30), st.integers(1, 30)), min_size=1, max_size=40),
    padding=st.integers(0, 3),
    max_size=st.integers(32, 100),
    rotate=st.booleans(),
    power_of_two=st.booleans(),
)
def test_frames_keep_their_distance_and_stay_on_the_page(tmp_path_factory, sizes, **options):
    cells = tuple(animkit.Cell.of(np.full((h, w, 4), 255, np.uint8)) for w, h in sizes)
    art = animkit.Art(cells, animkit.Animation(tuple(range(len(cells)))), {}, ())
    with Staging() as staging:
        atlas = atlas_of(art, tmp_path_factory.mktemp("a") / "a.json", merge=False, **options)
        [packed] = stage_atlases([atlas], staging)
    gap, count = options["padding"], 0
    for page, (width, height) in packed.pages.items():
        assert max(width, height) <= options["max_size"]
        assert not options["power_of_two"] or width.bit_count() == height.bit_count() == 1
        covered = np.zeros((height + gap, width + gap), int)
        for frame in document(page.with_suffix(".json"))["frames"].values():
            x, y, w, h = frame["frame"].values()
            w, h = (h, w) if frame["rotated"] else (w, h)
            assert x + w <= width and y + h <= height and frame["rotated"] <= options["rotate"]
            covered[y : y + h + gap, x : x + w + gap] += 1
            count += 1
        assert covered.max() == 1
    assert count == len(sizes)


def test_mixed_sizes_pack_densely(tmp_path):
    sizes = np.random.default_rng(1).integers(4, 48, (600, 2))
    cells = tuple(animkit.Cell.of(np.full((*size, 4), 255, np.uint8)) for size in sizes)
    with Staging() as staging:
        art = animkit.Art(cells, animkit.Animation((0,)), {}, ())
        stage_atlases([atlas_of(art, tmp_path / "a.json", merge=False, padding=0)], staging)
    assert (read(tmp_path / "a.png")[..., 3] > 0).mean() > 0.96


def test_real_sprites_fill_a_compact_page(samples, tmp_path):
    packed = animkit.pack(samples / "loose", tmp_path / "a.json", padding=0)
    [size] = packed.pages.values()
    boxes = {tuple(frame["frame"].values()) for frame in document(packed.path)["frames"].values()}
    assert packed.frames == 201 and max(size) <= 2 * min(size)
    assert sum(w * h for _, _, w, h in boxes) >= 0.96 * size[0] * size[1]


def test_the_order_of_the_inputs_changes_nothing(run):
    draw({"a.png": "rr r.", "b.png": "g g", "c.png": "bb"})
    run("pack", "a.png", "b.png", "c.png", "-o", "one/out.json")
    run("pack", "c.png", "a.png", "b.png", "a.png", "-o", "two/out.json")
    for name in "out.json", "out.png":
        assert Path("one", name).read_bytes() == Path("two", name).read_bytes()


def test_duplicates_merge_after_trimming_and_a_blank_keeps_a_pixel(run):
    draw({"in/a.png": ".rg", "in/b.png": ".. rg", "in/c.png": "r g", "in/none.png": ".. .."})
    assert "4 frames (3 distinct)" in run("pack", "in", "-o", "out.json").stdout
    boxes = {name: frame["frame"] for name, frame in document()["frames"].items()}
    assert boxes["a"] == boxes["b"] != boxes["c"] and (boxes["none"]["w"], boxes["none"]["h"]) == (1, 1)
    assert frames() == {"a": ".rg", "b": ".. rg", "c": "r g", "none": ".. .."}


def test_extrusion_repeats_the_trimmed_edge_and_its_corners(run):
    run("pack", save("a.png", "... .rg .by"), "-o", "out.json", "--extrude", 1)
    assert spell(read("out.png")) == "rrgg rrgg bbyy bbyy"


def test_bleed_colours_only_what_is_transparent(run):
    run("pack", save("a.png", "r....b"), "-o", "out.json", "--bleed")
    red, blue = [255, 0, 0], [0, 0, 255]
    assert read("out.png").tolist() == [[[*red, 255], *[[*red, 0]] * 2, *[[*blue, 0]] * 2, [*blue, 255]]]


def test_numbered_names_become_animations_in_natural_order(run):
    draw({f"in/{name}.png": "r" for name in ["run_10", "run_2", "run_1", "fx/0", "fx/1", "level3", "tree"]})
    run("pack", "in", "-o", "out.json", "--frame-time", "50ms")
    assert document()["animations"] == {"fx": ["fx/0", "fx/1"], "run": ["run_1", "run_2", "run_10"]}
    assert document()["frames"]["run_2"]["duration"] == 50


def test_each_animation_stays_on_one_page(run):
    names = [f"{kind}{number}" for kind in "abc" for number in range(3)]
    draw({f"in/{name}.png": np.full((4, 4, 4), 200 + n, np.uint8) for n, name in enumerate(names)})
    run("pack", "in", "-o", "out.json", "--max-size", 8, "--padding", 0)
    for page in map(document, ["out.json", "out-1.json", "out-2.json"]):
        assert list(page["animations"].values()) == [list(page["frames"])]
    assert "spans pages" in run("pack", "in", "-o", "out.json", "--max-size", 4).stderr


def test_a_shared_picture_does_not_split_animations(run):
    draw({"in/a0.png": "rr rr", "in/a1.png": ".", "in/b0.png": "gg gg", "in/b1.png": "."})
    assert run("pack", "in", "-o", "out.json", "--max-size", 3, "--padding", 0).stderr == ""
    assert document()["animations"] | document("out-1.json")["animations"] == {
        "a": ["a0", "a1"],
        "b": ["b0", "b1"],
    }
    assert frames() == {"a0": "rr rr", "a1": ".", "b0": "gg gg", "b1": "."}


def test_files_that_share_a_name_are_told_apart(run):
    draw({"a/x.png": "r", "a/x.bmp": "g", "a/y.png": "b", "b/y.png": "w"})
    run("pack", "a/x.png", "a/x.bmp", "a/y.png", "b/y.png", "-o", "out.json")
    assert frames() == {"x.png": "r", "x.bmp": "g", "a/y": "b", "b/y": "w"}


def test_sheets_take_the_options_of_slice(run):
    save("hero.png", "rmgmmm bmwmym")
    run("pack", "hero.png", "--grid", "3x2", "--key", "magenta", "--rows", "walk,run", "-o", "out.json")
    assert frames() == {"hero_0": "r.", "hero_1": "g.", "hero_3": "b.", "hero_4": "w.", "hero_5": "y."}
    assert document()["animations"] == {"walk": ["hero_0", "hero_1"], "run": ["hero_3", "hero_4", "hero_5"]}


def test_layouts_are_found_on_request(run):
    sprite = np.pad(picture("rrrr rggr rggr rrrr"), [(2, 2), (2, 2), (0, 0)])
    save("strip.png", np.hstack([sprite] * 4))
    assert "found --grid 4x1" in run("pack", "strip.png", "--find-layout", "-o", "out.json").stderr
    assert list(frames().values()) == [spell(sprite)] * 4


def test_masks_pair_with_their_pictures_and_are_not_packed(run):
    draw({"in/a.png": "rr", "in/a_mask.png": "kw", "in/b.png": "gg", "in/b_mask.png": "wk"})
    run("pack", "in", "--mask", "in/*_mask.png", "-o", "out.json")
    assert frames() == {"a": "r.", "b": ".g"}


def test_a_whole_scene_file_gives_its_art(run):
    draw({"game/a.png": "rg"})
    art = '[art.coin]\npath = "a.png"\ngrid = [2, 1]\nframe_time = "2 ticks"\n[art.sky]\npath = "a.png"'
    Path("game/scene.toml").write_text(f'size = [8, 8]\ntick = "20ms"\n{art}\n[[layer]]\ntype = "stars"')
    run("pack", "game/scene.toml", "-o", "out.json")
    assert frames() == {"coin_0": "r", "coin_1": "g", "sky": "rg"}
    assert document()["meta"]["timing"]["coin"]["durations"] == [40, 40]
    assert (
        "grid: is for files"
        in run("pack", "game/scene.toml", "--grid", "2x1", "-o", "o.json", status=2).stderr
    )


def test_every_bad_input_is_named_and_the_earlier_atlas_stays(run):
    draw({"in/good.png": "r", "in/bad.png": "g"})
    Path("in/notes.txt").write_text("")
    assert "notes.txt" in run("pack", "in", "-o", "out.json").stderr
    Path("in/bad.png").write_text("not an image")
    Path("art.toml").write_text("[art.hero")
    errors = run("pack", "in", "art.toml", "lost.png", "-o", "out.json", status=2).stderr
    assert "bad.png: is not an image" in errors and "art.toml" in errors and "lost.png: no such" in errors
    assert frames() == {"bad": "g", "good": "r"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-size", 1], '"a" needs 2×1'),
        (["--padding", -1], "padding: -1 is too low"),
        (["--max-size", 10**6], "over the limit"),
    ],
)
def test_bad_options_are_explained(run, options, message):
    assert message in run("pack", save("a.png", "rg"), "-o", "out.json", *options, status=2).stderr


def test_an_input_is_never_overwritten(run):
    save("a.png", "rg")
    refusal = run("pack", "a.png", "-o", "a.json", "--force", status=2).stderr
    assert "a.png: is one of the inputs, and the atlas's page too; write a_atlas.json" in refusal
    assert listing() == ["a.png"] and spell(read("a.png")) == "rg"


def test_someone_elses_page_needs_force(run):
    draw({"a.png": "r", "out.png": "gg"})
    assert "--force" in run("pack", "a.png", "-o", "out.json", status=2).stderr
    assert listing() == ["a.png", "out.png"] and spell(read("out.png")) == "gg"
    run("pack", "a.png", "-o", "out.json", "--force")
    assert frames() == {"a": "r"}


@pytest.mark.parametrize("suffix", [".json", ".atlas", ".xml", ".tres", ".css"])
def test_a_rerun_leaves_its_own_output_out_and_removes_stale_pages(run, suffix):
    draw({"in/a.png": "r", "in/b.png": "g", "in/c.png": "b"})
    run("pack", "in", "-o", f"in/out{suffix}", "--max-size", 1)
    Image.fromarray(picture("w")).save("in/out-2.png")  # Painted over, and so no longer ours.
    assert "removed out-1." in run("pack", "in", "-o", f"in/out{suffix}").stderr
    assert frames(f"in/out{suffix}") == {"a": "r", "b": "g", "c": "b", "out-2": "w"}
    assert set(listing("in")) == {"a.png", "b.png", "c.png", f"out{suffix}", "out.png", "out-2.png"}
    assert animkit.pack("in", "other.json").frames == 4


def test_a_damaged_count_of_pages_is_not_believed(run, monkeypatch):
    run("pack", save("a.png", "r"), "-o", "out.json")
    Path("out.json").write_text(Path("out.json").read_text().replace("1 page", "999999 pages"))
    looked_at, job_of = [], earlier_output.job_of
    monkeypatch.setattr(
        earlier_output, "job_of", lambda path, **how: looked_at.append(1) or job_of(path, **how)
    )
    run("pack", "a.png", "-o", "out.json", "--force")
    assert len(looked_at) < 10


def test_our_own_image_is_not_taken_for_a_stale_page_by_its_name(run):
    run("pack", save("a.png", "r"), "-o", "out.json")
    shutil.copy("out.png", "out-1.png")
    run("pack", "a.png", "-o", "out.json")
    assert "out-1.png" in listing()


def test_a_magenta_background_that_is_kept_gets_a_note(run):
    draw({"in/a.png": "rm", "in/b.png": "gm", "in/c.png": "bb"})
    assert "a.png and 1 more: the magenta" in run("pack", "in", "-o", "out.json").stderr
    assert not run("pack", "in", "--key", "none", "-o", "out.json").stderr


def test_a_scene_is_read_as_render_reads_it(run):
    run("new", "roids", "r")
    run("pack", "r/roids.toml", "-o", "out.json")
    assert {name.split("_")[0].split("/")[0] for name in frames()} == {
        name.split("_")[0] for name in animkit.read_spec("roids").art
    }


def test_each_output_is_written_and_a_format_goes_with_its_suffix(run):
    draw({"in/a.png": "r", "in/b.png": "gg"})
    printed = run("pack", "in", "--format", "phaser", "-o", "out.json", "-o", "b.xml").stdout
    assert len(printed.splitlines()) == 2
    assert frames("out.json") == frames("b.xml") == {"a": "r", "b": "gg"}
    assert "textures" in document()


def test_two_atlases_share_a_page_only_if_it_suits_both(run):
    draw({"in/a.png": "rrrg", "in/b.png": "g g g b"})
    for _ in range(2):
        run("pack", "in", "-o", "out.json", "-o", "out.atlas")
    assert frames("out.json") == frames("out.atlas") == {"a": "rrrg", "b": "g g g b"}
    turned = run("pack", "in", "--rotate", "-o", "c.json", "-o", "c.atlas", status=2)
    assert "c.png: two of the atlases need it to differ" in turned.stderr
    assert not list(Path().glob("c.*"))
