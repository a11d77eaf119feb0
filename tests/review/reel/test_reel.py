import json
import os
import shutil
import sys
import time
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from pictures import read, save, spell
from PIL import Image, ImageSequence
from review.projects import BLINK, save_buzz, stored_frames

import animkit
from animkit.review.scene_search import find_scenes


@pytest.fixture(autouse=True)
def project():
    """Two scenes: `blink` plays numbered frames, and `still` shows one picture."""
    Path("scenes").mkdir()
    for name, pixels in {"f_1": "rg", "f_2": "gb", "still": "yy"}.items():
        save(f"scenes/{name}.png", pixels)
    Path("scenes/blink.toml").write_text(BLINK.format("f_%d.png"))
    Path("scenes/still.toml").write_text(BLINK.format("still.png"))


def reel(sources="scenes", output="out", **options):
    return animkit.reel(sources, output, **{"video": False, "jobs": 1, **options})


def clip_file(name, file, site="out"):
    scenes = json.loads(Path(site, "reel.json").read_text())["scenes"]
    return Path(site, "clips", next(s["media"]["folder"] for s in scenes if s["name"] == name), file)


def played(name, site="out"):
    """The player's frames, side by side."""
    scenes = json.loads(Path(site, "reel.json").read_text())["scenes"]
    (clip,) = next(scene["media"]["clips"] for scene in scenes if scene["name"] == name)
    return spell(np.hstack(stored_frames(clip_file(name, "", site), clip["strips"])))


def tree(folder):
    return {
        path.relative_to(folder): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")
    }


def test_each_scene_gets_exact_frames_a_loop_and_a_poster():
    made = reel(scale=3)
    assert (made.rendered, made.reused, made.broken, made.video) == (["blink", "still"], [], {}, None)
    assert played("blink") == "rggbrggb"
    assert spell(read(clip_file("blink", "poster.png"))) == "rrrggg rrrggg rrrggg"
    with Image.open(clip_file("blink", "loop.apng")) as loop:
        assert loop.info["loop"] == 0
        assert [spell(np.array(f.convert("RGBA"))) for f in ImageSequence.Iterator(loop)] == ["rg", "gb"] * 2
    assert "| blink | rendered | 6×3 | 4 | 10 | 0.40 |" in made.summary.read_text(encoding="utf-8")


def test_the_video_joins_scenes_of_any_size_behind_title_cards():
    Path("scenes/still.toml").write_text('size = [1500, 20]\nfps = 1\nseconds = 2\nbackground = "#ff0"')
    made = reel(output="it's 100% #1", video=True)
    frames = imageio_ffmpeg.read_frames(str(made.video), input_params=["-xerror"])
    facts = next(frames)
    assert (facts["size"], facts["fps"]) == ((1280, 720), 30)
    letters = ""
    for data in frames:
        frame = np.frombuffer(data, np.uint8).reshape(720, 1280, 3)
        is_card = frame[280:340].max() > 200
        letters += "T" if is_card else spell(np.append((frame[360, 632] > 127) * 255, 255)[None, None])
    assert letters == "T" * 36 + "rrrggg" * 10 + "T" * 36 + "y" * 60


def test_an_unchanged_reel_is_left_alone_and_a_dropped_scene_is_removed():
    video = reel(video=True).video
    before = video.stat()
    os.utime("scenes/f_1.png", (1, 1))
    assert reel(video=True).reused == ["blink", "still"]
    assert video.stat().st_mtime_ns == before.st_mtime_ns
    Path("out/notes.txt").write_text("mine")
    assert reel("scenes/blink.toml", video=True).reused == ["blink"]
    assert video.stat().st_size < before.st_size
    assert len(list(Path("out/clips").iterdir())) == 1
    reel("scenes/blink.toml")
    assert not video.exists() and Path("out/notes.txt").exists()


def repaint_keeping_the_date():
    before = Path("scenes/f_2.png").stat()
    save("scenes/f_2.png", "bg")
    os.utime("scenes/f_2.png", ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("change", "strip"),
    [
        (repaint_keeping_the_date, "rgbgrgbg"),
        (lambda: save("scenes/f_3.png", "ww"), "rggbwwrg"),
        (lambda: Path("scenes/f_2.png").unlink(), "rgrgrgrg"),
        (lambda: Path("scenes/blink.toml").write_text(BLINK.format("f_2.png")), "gbgbgbgb"),
        (lambda: next(clip_file("blink", "").glob("strip-*")).write_bytes(b""), "rggbrggb"),
    ],
)
def test_only_the_changed_scene_is_rendered_again(change, strip):
    reel()
    change()
    assert reel().rendered == ["blink"]
    assert played("blink") == strip
    assert len(list(Path("out/clips").iterdir())) == 2
    assert reel().rendered == []


def test_it_names_the_file_that_changed():
    assert reel().notes == []
    save("scenes/f_2.png", "yy")
    assert reel().notes[0] == "changed: scenes/f_2.png"


def test_a_frame_in_a_new_folder_is_noticed():
    Path("scenes/blink.toml").write_text(BLINK.format("*/f.png"))
    for folder, pixels in ("a", "rr"), ("b", "bb"):
        Path("scenes", folder).mkdir()
        save(f"scenes/{folder}/f.png", pixels)
        assert "blink" in reel().rendered
    assert played("blink") == "rrbbrrbb"


def test_a_file_that_appears_beside_an_atlas_is_noticed(run):
    run("pack", "scenes/f_1.png", "scenes/f_2.png", "--format", "phaser", "-o", "atlas/a.json")
    Path("atlas/a.anims.json").rename("kept")
    reel("atlas/a.json")
    Path("kept").rename("atlas/a.anims.json")
    assert reel("atlas/a.json").rendered == ["a"]


def test_a_new_scene_does_not_disturb_its_neighbours():
    reel()
    shutil.copy("scenes/still.toml", "scenes/third.toml")
    assert reel().rendered == ["third"]


def test_options_and_animkit_itself_count_as_changes(monkeypatch):
    reel()
    assert reel(title="Another").rendered == []
    for options in {"fresh": True}, {"seed": 0}, {"set": {"background": "red"}}, {}:
        assert reel(**options).rendered == ["blink", "still"]
    monkeypatch.setattr("animkit.review.reel.jobs.animkit_build", lambda: "the next release")
    assert reel().rendered == ["blink", "still"]


def test_art_saved_while_its_scene_loads_is_rendered_again(monkeypatch):
    from animkit import pipeline

    def load_and_then_save(*arguments, load=pipeline.load):
        scene = load(*arguments)
        save("scenes/still.png", "cc")
        os.utime("scenes/still.png", (now := time.time(), now))
        return scene

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "load", load_and_then_save)
        reel("scenes/still.toml")
    reel("scenes/still.toml")
    assert played("still") == "cccccccc"


def test_a_broken_scene_fails_the_run_and_the_rest_still_render(run):
    Path("scenes/bad.toml").write_text("size = [")
    Path("scenes/f_2.png").write_bytes(b"not a picture")
    result = run("reel", "scenes", "-o", "out", "--no-video", "--jobs", 1, status=1)
    assert "1 rendered, 2 broken" in result.stderr and "f_2.png" in result.stderr
    assert Path("out/summary.md").read_text(encoding="utf-8").count("| **broken** |") == 2
    assert spell(read(clip_file("still", "poster.png"))) == "yy"
    Path("scenes/bad.toml").unlink()
    save("scenes/f_2.png", "gb")
    assert "1 rendered, 1 unchanged" in run("reel", "scenes", "-o", "out", "--no-video").stderr


def test_sheet_options_cut_the_art_files_and_leave_the_scenes(run):
    run(
        "reel", "scenes/still.toml", "scenes/f_1.png", "--grid", "2x1", "-o", "out", "--no-video", "--jobs", 1
    )
    assert spell(read(clip_file("f_1", "poster.png"))) == "g"
    assert "is for art files" in run("reel", "scenes", "--grid", "2x1", "-o", "out", status=2).stderr


def test_scenes_with_one_stem_go_by_their_paths():
    assert reel(["scenes", "scenes/still.png"]).rendered == ["blink", "scenes/still.toml", "scenes/still.png"]


def test_its_own_pictures_are_not_fed_back_in():
    assert reel("**/*.png").rendered == reel("**/*.png").reused == ["f_1", "f_2", "still"]


def test_names_stay_text_in_the_summary():
    shutil.copy("scenes/still.toml", "scenes/[a](b) _c_ `d` &lt;.toml")
    summary = reel(title="# <b>|\nx").summary.read_text(encoding="utf-8")
    assert r"## \# \<b\>\| x" in summary
    assert r"| \[a\](b) \_c\_ \`d\` \&lt; |" in summary


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_a_name_that_is_not_utf8():
    shutil.copy("scenes/still.toml", os.fsdecode(b"scenes/caf\xe9.toml"))
    assert len(reel().rendered) == len(reel().reused) == 3


@pytest.mark.parametrize("name", ["index.html", "summary.md", "reel.json", "reel.mp4"])
def test_somebody_elses_file_is_not_replaced(run, name):
    Path("out").mkdir()
    Path("out", name).write_text("mine")
    assert "--force" in run("reel", "scenes", "-o", "out", status=2).stderr
    assert tree("out") == {Path(name): b"mine"}
    assert reel(force=True).rendered


def test_a_manifest_cannot_have_files_outside_the_reel_deleted():
    reel()
    manifest = Path("out/reel.json")
    manifest.write_text(manifest.read_text().replace('"poster.png"', '"../../../scenes/f_1.png"'))
    assert reel("scenes/still.toml", force=True).rendered == ["still"]
    assert Path("scenes/f_1.png").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("scenes --shard 0/2", "no shard 0/2"),
        ("scenes --shard 3/2", "no shard 3/2"),
        ("scenes --shard two", "like 2/4"),
        ("scenes --jobs 0", "the least is 1"),
        ("scenes/blnk.toml", 'did you mean "blink.toml"'),
        ("scenes/*.gif", "no scene or art file fits"),
        ("--merge scenes", "has no reel.json"),
        ("--merge scenes --seed 0", "--seed does not go with --merge"),
    ],
)
def test_bad_usage_writes_nothing(run, arguments, message):
    assert message in run("reel", *arguments.split(), "-o", "out", status=2).stderr
    assert not Path("out").exists()


def test_a_folder_means_the_scenes_in_it_and_below_it():
    others = {
        "pyproject.toml": "[project]\nname = 'game'",
        "sprites.toml": "[art.hero]\npath = 'hero.png'",
        "settings.toml": "seed = 1\nvolume = 2\nlanguage = 'en'",
        ".hidden/a.toml": "size = [1, 1]",
        "venv/site-packages/a.toml": "size = [1, 1]",
    }
    scenes = {"level 2/a.TOML": "[[layer]]", "level 10/cut.toml": "size = [", "typo.toml": "size=1\nlayre=1"}
    for name, text in (others | scenes).items():
        Path("game", name).parent.mkdir(parents=True, exist_ok=True)
        Path("game", name).write_text(text)
    assert find_scenes(["game", "game/typo.toml"]) == [Path("game", name) for name in scenes]
    assert find_scenes("game\\*.toml") == [Path("game/typo.toml")]
    assert [path.name for path in find_scenes(["roids", "scenes/f_%d.png"])] == ["roids.toml", "f_%d.png"]
    Path("empty").mkdir()
    with pytest.raises(animkit.AnimkitError, match="holds no scene files"):
        find_scenes("empty")


def test_merged_shards_are_the_reel_of_one_run(run):
    shutil.copy("scenes/blink.toml", "scenes/third.toml")
    Path("scenes/wrong.toml").write_text("size = 0")
    for index in 1, 2, 5, 4, 3:
        reel(output=f"shard-{index}", shard=(index, 5), title="Game")
    assert "3 merged, 1 broken" in run("reel", "--merge", "shard-*", "-o", "merged", status=1).stderr
    reel(title="Game")
    merged, whole = tree("merged"), tree("out")
    # The first line holds the mark.
    summaries = [files.pop(Path("summary.md")).splitlines()[1:] for files in (merged, whole)]
    assert summaries[0] == [line.replace(b"rendered", b"merged") for line in summaries[1]]
    assert merged == whole
    assert reel(output="merged").rendered == []


def test_a_merge_joins_the_shards_videos():
    for index in 1, 2:
        reel(output=f"shard-{index}", shard=(index, 2), video=True)
    video = animkit.merge_reels(["shard-2", "shard-1"], "out").video
    assert imageio_ffmpeg.count_frames_and_secs(str(video))[0] == 2 * (36 + 60)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (lambda: reel(output="b", shard=(1, 2)), "is shard 1/2, and so is a"),
        (lambda: reel(output="b", shard=(2, 3)), "is one of 3 shards"),
        (lambda: reel(output="b", shard=(2, 2), seed=1), "other options"),
        (lambda: reel(["scenes", "roids"], "b", shard=(2, 2)), "other scenes"),
        (lambda: (save("scenes/f_1.png", "ww"), reel(output="b", shard=(2, 2))), "another scenes/f_1.png"),
        (lambda: (reel(output="b", shard=(2, 2)), shutil.rmtree("b/clips")), "missing or cut files"),
        (lambda: (reel(output="b", shard=(2, 2)), Path("b/reel.json").write_text("{")), "is damaged"),
    ],
)
def test_a_merge_refuses_shards_that_do_not_belong_together(run, second, message):
    Path("scenes/still.toml").write_text(BLINK.format("f_1.png"))
    reel(output="a", shard=(1, 2))
    second()
    assert message in run("reel", "--merge", "a", "b", "-o", "out", status=2).stderr
    assert not Path("out").exists()


def test_a_merge_refuses_gaps_and_writing_over_a_shard(run):
    reel(output="a", shard=(2, 3))
    assert "missing shard 1/3, 3/3;" in run("reel", "--merge", "a", "-o", "out", status=2).stderr
    reel(output="a")
    assert "is one of the shards" in run("reel", "--merge", "a", "-o", "./a", status=2).stderr


def test_a_video_that_the_user_edited_is_not_replaced(run):
    video = reel("scenes/still.toml", video=True).video
    video.write_text("with a soundtrack")
    assert "--force" in run("reel", "scenes/still.toml", "-o", "out", status=2).stderr
    assert video.read_text() == "with a soundtrack"


def test_a_sound_is_one_of_the_inputs(run):
    Path("scenes/still.toml").write_text(BLINK.format("still.png") + "[output]\naudio = 'theme.wav'")
    assert "has no sound" in run("reel", "scenes", "-o", "out", "--no-video", "--jobs", 1).stderr
    for seconds in 1, 2:
        save_buzz("scenes/theme.wav", seconds)
        assert reel().rendered == ["still"]
        assert clip_file("still", "sound.mp3").exists()


def test_a_reel_and_a_report_do_not_replace_each_other(run):
    reel()
    assert "another command" in run("check", "scenes", "-o", "out", status=2).stderr
    run("check", "scenes", "-o", "report", status=1)
    assert "another command" in run("reel", "scenes", "-o", "report", status=2).stderr


def test_a_folder_from_version_0_1_is_merged_and_updated():
    """Its manifest has no clips, its strips are PNG files, and its pages have only the signature."""
    reel("scenes/blink.toml", "old")
    manifest = json.loads(Path("old/reel.json").read_text()) | {"generator": "made by animkit"}
    media = manifest["scenes"][0]["media"]
    for name in media.pop("clips")[0]["strips"]["files"]:
        clip_file("blink", name, "old").unlink()
        del media["files"][name]
    for index, pixels in enumerate(["rggbrg", "gb"]):
        path = save(clip_file("blink", f"strip_{index}.png", "old"), pixels)
        media["files"][path.name] = path.stat().st_size
    media |= {"strip": 3, "recipe": "older"}
    media["inputs"]["neighbours"] = ""
    Path("old/reel.json").write_text(json.dumps(manifest))
    for name in "index.html", "summary.md":
        Path("old", name).write_text("<!-- made by animkit -->")
    animkit.merge_reels("old", "merged")
    assert played("blink", "merged") == "rggbrggb"
    assert reel("scenes/blink.toml", "old").rendered == ["blink"]
    assert played("blink", "old") == "rggbrggb"
    assert not list(Path("old").rglob("strip_*"))


def test_what_was_found_in_a_sheet_is_printed(run):
    save(
        "strip.png", np.tile(np.pad(np.full((10, 10, 4), 255, np.uint8), [(3, 3), (3, 3), (0, 0)]), (1, 4, 1))
    )
    assert "note: strip.png: found" in run("reel", "strip.png", "-o", "out", "--no-video").stderr
    heard = []
    animkit.preview("strip.png", notify=heard.append).close()
    assert heard[0].startswith("strip.png: found")
