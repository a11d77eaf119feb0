import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import xxhash
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pictures import picture, read, save
from PIL import Image
from review.projects import HERO, RETOUCHED, SCENE, edit, make_game, write, write_map

import animkit
from animkit.raster.rasterizer import Rasterizer
from animkit.testing import assert_unchanged

LOCK = Path("walk.toml.lock")


@pytest.fixture(autouse=True)
def recorded(run, monkeypatch):
    monkeypatch.delenv("ANIMKIT_UPDATE", raising=False)
    make_game()
    run("check", "walk.toml", "--update")


def checked(source="walk.toml"):
    (result,) = animkit.check(source)
    return result


def test_a_missing_lock_fails_and_says_how_to_record_one(run):
    LOCK.unlink()
    assert "animkit check walk.toml --update" in run("check", "walk.toml", status=1).stdout
    assert not LOCK.exists()
    assert "recorded 10 frames" in run("check", ".", "--update").stdout
    assert run("check", ".").stdout == "walk.toml: same, 10 frames\n"


def test_the_lock_is_toml_with_the_xxh3_of_each_frame():
    lock = tomllib.loads(LOCK.read_text())
    first = xxhash.xxh3_64_hexdigest(picture("kkkkkkkk krrkkkkk krrkkkkk wcmwcmwc").tobytes())
    rows = [line.split() for line in lock["frames"]["hashes"].splitlines()]
    assert (lock["version"], lock["layers"]) == (1, ["floor", "cast"])
    assert [row[0] for row in rows] == ["0-1", "2-3", "4-5", "6-7", "8-9"]
    assert rows[0][1] == first[:12]


def test_300_frames_take_about_10_kb():
    animkit.check("roids", update=True, lock="roids.lock")
    assert 5_000 < Path("roids.lock").stat().st_size < 11_000


def test_one_pixel_names_the_file_the_layer_and_the_frame(run):
    save("art/hero.png", RETOUCHED)
    before = LOCK.read_bytes()
    assert run("check", "walk.toml", status=1).stdout.splitlines() == [
        "walk.toml: 2 of 10 frames changed, first at frame 4 (0.40 s)",
        '  layer "cast", from frame 4: art/hero.png changed',
    ]
    assert LOCK.read_bytes() == before
    run("check", "walk.toml", "--update")
    run("check", "walk.toml")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 5), st.integers(0, 1), st.integers(0, 3))
def test_the_smallest_change_to_any_pixel_is_found(x, y, channel):
    pixels = picture(HERO)
    pixels[y, x, channel] ^= 1
    save("art/hero.png", pixels)
    result = checked()
    assert result.frames == tuple(frame for frame in range(10) if frame // 2 % 3 == x // 2)
    assert (result.layers, result.files) == (("cast",), (Path("art/hero.png"),))


def test_only_pixels_decide():
    Image.open("art/hero.png").convert("RGB").save("art/hero.png", compress_level=0)
    edit("walk.toml", 'name = "cast"', 'name = "players"  # renamed')
    edit("walk.toml", "[art.ground]", '[art.unused]\npath = "art/hero.png"\n[art.ground]')
    assert checked().status == "same"


def test_a_neutral_pose_or_other_cell_numbers_accuse_no_layer():
    edit("walk.toml", 'art = "hero"', 'art = "hero"\nscale = 1\nrotation = 0\ntint = "#ffffff"')
    save("art/ground.png", "wcy")
    edit("walk.toml", 'path = "art/ground.png"', 'path = ["art/ground.png", "art/ground.png"]')
    assert checked().layers == ("floor",)


def test_a_file_that_was_only_saved_again_is_not_blamed():
    Image.open("art/ground.png").convert("RGB").save("art/ground.png")
    save("art/hero.png", RETOUCHED)
    assert checked().files == (Path("art/hero.png"),)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("position = [1, 1]", "position = [2, 1]", 'layer "cast", from frame 0: it is drawn differently'),
        ("seconds = 1", "seconds = 1\n[camera]\nvelocity = [1, 0]", "the camera, from frame 1"),
        ("seconds = 1", "seconds = 1.2", "the length went from 10 frames to 12 frames"),
        ("seconds = 1", "seconds = 0.5", "the length went from 10 frames to 5 frames"),
        ("seconds = 1", "seconds = 1\nscale = 2", "the scale went from 1 to 2"),
        ("seconds = 1", "seconds = 1\nfps = 20", "the fps went from 10 to 20"),
        ("[8, 4]", "[9, 4]", "the size went from 8x4 to 9x4"),
        ("seconds = 1", 'seconds = 1\nbackground = "#000001"', "the scene's own keys changed"),
        ('"2 ticks"', '"2 ticks"\n[[layer]]\nname = "sky"\ntype = "stars"', 'layer "sky" was added'),
    ],
)
def test_an_edit_to_the_scene_is_told_from_one_to_the_art(old, new, cause):
    edit("walk.toml", old, new)
    result = checked()
    assert result.status == "changed"
    assert result.causes[0].startswith(cause)
    assert result.causes[-1] == "the scene's own keys changed"
    assert not result.files


def test_a_moved_camera_accuses_no_layer_but_hides_no_art():
    edit("walk.toml", "seconds = 1", "seconds = 1\n[camera]\nposition = [1, 0]")
    assert checked().layers == ()
    save("art/hero.png", RETOUCHED)
    assert (checked().layers, checked().files) == (("cast",), (Path("art/hero.png"),))


def test_a_change_in_animkit_itself_is_told_apart(monkeypatch):
    edit(LOCK, f'animkit = "{tomllib.loads(LOCK.read_text())["animkit"]}"', 'animkit = "0.0.1"')
    draw = Rasterizer.draw
    monkeypatch.setattr(Rasterizer, "draw", lambda *arguments: draw(*arguments) | np.uint8(1))
    culprit, upgrade = checked().causes
    assert culprit.endswith("animkit itself paints them differently")
    assert upgrade.startswith("animkit went from 0.0.1 to ")


def test_a_new_release_alone_rewrites_no_lock(run):
    edit(LOCK, 'animkit = "', 'animkit = "old ')
    before = LOCK.read_bytes()
    run("check", "walk.toml", "--update")
    assert LOCK.read_bytes() == before


def test_one_of_many_numbered_files_is_named(run):
    for number, pixels in enumerate(["r", "g", "b"]):
        save(f"art/run_{number}.png", pixels)
    run("check", "art/run_%d.png", "--update")
    save("art/run_1.png", "y")
    result = checked("art/run_%d.png")
    assert (result.frames, result.causes) == ((1,), ("art/run_1.png changed",))


def test_new_timing_in_an_art_file_is_a_change(run):
    def animate(milliseconds):
        first, second = (Image.fromarray(picture(letter)) for letter in "rg")
        first.save("blink.gif", save_all=True, append_images=[second], duration=milliseconds)

    animate(100)
    run("check", "blink.gif", "--update")
    animate(200)
    assert "blink.gif changed" in run("check", "blink.gif", status=1).stdout


def test_a_crlf_checkout_passes_and_still_names_a_tileset(run):
    write_map()
    run("check", "level.toml", "--update")
    for path in map(Path, ("level.toml", "level.toml.lock", "maps/level.tmx")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    Path("level.toml.lock").write_bytes(b"\xef\xbb\xbf" + Path("level.toml.lock").read_bytes())
    run("check", "level.toml")
    save("tiles & trees/sheet.png", "rb")
    assert checked("level.toml").causes == ('layer "land", from frame 0: tiles & trees/sheet.png changed',)


def test_a_lock_is_the_same_from_any_folder(run, monkeypatch):
    before = LOCK.read_bytes()
    LOCK.unlink()
    monkeypatch.chdir("art")
    run("check", "../walk.toml", "--update")
    assert (".." / LOCK).read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[frames]", "<<<<<<< HEAD\n[frames]", "merge conflict"),
        ("2-3", "3-3", "damaged"),
        ("8-9", "8-9999999", "damaged"),
        ('fps = "10"', 'fps = "1/0"', "damaged"),
        ('"floor", ', "", "damaged"),
        ("hashes = '''", "hashes = 3\nother = '''", "damaged"),
    ],
)
def test_an_unreadable_lock_is_explained_and_can_be_recorded_again(run, old, new, message):
    edit(LOCK, old, new)
    assert message in run("check", "walk.toml", status=2).stderr
    run("check", "walk.toml", "--update")
    run("check", "walk.toml")


def test_somebody_elses_file_is_not_replaced(run):
    write(LOCK, "mine")
    assert "--force" in run("check", "walk.toml", "--update", status=2).stderr
    assert "one of the inputs" in run("check", "walk.toml", "--junit", "walk.toml", status=2).stderr
    assert "one of the inputs" in run("check", "walk.toml", "--junit", "art/hero.png", status=2).stderr
    assert (LOCK.read_text(), read("art/hero.png").shape) == ("mine", (2, 6, 4))


def test_junit_holds_every_outcome_and_a_broken_scene_stops_no_other(run):
    write("a & b's é.toml", SCENE)
    write("broken.toml", SCENE.replace("art/hero.png", "art/\\u0001<b>.png"))
    write("moved.toml", SCENE)
    run("check", "moved.toml", "--update")
    edit("moved.toml", "[1, 1]", "[2, 1]")
    run("check", ".", "--junit", "out/results.xml", status=2)
    suite = ElementTree.parse("out/results.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["4", "2", "1"]
    assert {case.get("name"): [child.tag for child in case] for case in suite} == {
        "a & b's é.toml": ["failure"],
        "broken.toml": ["error"],
        "moved.toml": ["failure"],
        "walk.toml": [],
    }


def test_a_shell_pattern_may_name_the_locks_too(run):
    assert run("check", "walk.toml", LOCK).stdout == "walk.toml: same, 10 frames\n"


def test_an_installed_preset_is_never_recorded():
    package, ignored = Path("site/animkit"), shutil.ignore_patterns("__pycache__", "*.lock")
    shutil.copytree(Path(animkit.__file__).parent, package, ignore=ignored)
    for name in "cli", "presets", "assets":
        source = Path(__import__(f"animkit.{name}", fromlist=["_"]).__file__).parent
        shutil.copytree(source, package / name, ignore=ignored, dirs_exist_ok=True)
    command = [sys.executable, "-m", "animkit", "check", "roids", "--update"]
    done = subprocess.run(command, env={**os.environ, "PYTHONPATH": "site"}, capture_output=True, text=True)
    assert (done.returncode, [*package.rglob("*.lock")]) == (2, [])
    assert "animkit new roids" in done.stderr


def test_the_pytest_helper(monkeypatch):
    assert_unchanged("walk.toml")
    assert_unchanged(animkit.load("walk.toml"))
    save("art/hero.png", RETOUCHED)
    with pytest.raises(AssertionError, match=r'layer "cast", from frame 4: art/hero\.png changed'):
        assert_unchanged("walk.toml")
    monkeypatch.setenv("ANIMKIT_UPDATE", "1")
    with pytest.raises(AssertionError, match="recorded 10 frames"):
        assert_unchanged("walk.toml")
    assert_unchanged("walk.toml")


def test_a_scene_from_python_has_a_lock_of_its_own():
    def scene(color):
        layer = animkit.CustomLayer(name="own", draw=lambda seconds, seed: picture(color))
        return animkit.Spec(size=(2, 2), seconds=0.1, layer=[layer])

    for unlocked in scene("r"), animkit.load("walk.toml", seed=3):
        with pytest.raises(animkit.AnimkitError, match="lock of its own"):
            assert_unchanged(unlocked)
    animkit.check(scene("r"), lock="locks/own.lock", update=True)
    assert_unchanged(scene("r"), lock="locks/own.lock")
    with pytest.raises(AssertionError, match=r'(?s)layer "own".*custom layer'):
        assert_unchanged(scene("g"), lock="locks/own.lock", output="report")
    assert "made in Python" in Path("report/summary.md").read_text()


def test_the_hints_of_a_recorded_lock_keep_their_meaning():
    """Users hold locks. If these values must change, so must the lock's version."""
    lock = tomllib.loads(LOCK.read_text())
    assert (lock["scene"], lock["art"]["hero"]) == ("e4359392b5d1", "2c7ce310251d")
    assert lock["frames"]["hashes"].splitlines()[0] == "0-1 1a049599866a 8e5 55a 990"


def test_an_emptied_scene_does_not_drop_out_of_its_folder():
    write_map()
    write("walk.toml", "")
    write("other.toml", "")
    write("other.toml.lock", "another program's")
    assert {each.name: each.passed for each in animkit.check(".")} == {
        "level.toml": False,
        "walk.toml": False,
    }


def test_the_command_that_records_is_quoted_for_a_shell():
    write("walk(1).toml", SCENE)
    assert 'animkit check "walk(1).toml" --update' in checked("walk(1).toml").summary


def test_a_newer_lock_is_replaced_only_by_force(run):
    edit(LOCK, "version = 1", "version = 2")
    for options in [], ["--update"]:
        assert "upgrade animkit" in run("check", "walk.toml", *options, status=2).stderr
    assert "version = 2" in LOCK.read_text()
    run("check", "walk.toml", "--update", "--force")
    run("check", "walk.toml")


def test_a_folder_takes_in_the_art_that_has_a_lock(run):
    save("coin.png", "rg")
    run("check", "coin.png", "--update")
    save("coin.png", "rb")
    assert "coin.png: " in run("check", ".", status=1).stdout


def test_a_missing_scene_is_not_taken_for_its_lock(run):
    Path("walk.toml").unlink()
    assert "walk.toml.lock" not in run("render", "walk.toml", "-o", "a.gif", status=2).stderr


@pytest.mark.parametrize("sources", [["."], ["*.toml"], ["walk.toml"], ["other.toml", "walk.toml.lock"]])
def test_a_lock_whose_scene_is_gone_is_reported(run, sources):
    Path("walk.toml").rename("other.toml")
    run("check", "other.toml", "--update")
    shutil.copy(LOCK, "made.in-python.lock")
    for update in [], ["--update"]:
        errors = run("check", *sources, *update, status=2).stderr
        assert "walk.toml: is gone, but its lock is here; restore it, or delete walk.toml.lock" in errors
        assert errors.count("error:") == 1
    assert animkit.reel(".", "out", video=False).broken == {}


def test_junit_replaces_only_a_junit_report(run):
    write("pom.xml", "<project/>")
    assert "not a JUnit report" in run("check", ".", "--junit", "pom.xml", status=2).stderr
    run("check", ".", "--junit", "pom.xml", "--force")
    run("check", ".", "--junit", "pom.xml")


def test_a_sequence_that_lost_a_frame_is_not_said_to_have_changed_keys(run):
    for number, color in enumerate("rgb"):
        save(f"run_{number}.png", color)
    run("check", "run_%d.png", "--update")
    Path("run_2.png").unlink()
    [result] = animkit.check("run_%d.png")
    assert "it no longer uses run_2.png" in result.causes
    assert not any("keys" in cause for cause in result.causes)
