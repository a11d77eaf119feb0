"""A clip written as a sheet and its atlas."""

import json
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from packer.unpackers import unpack
from pictures import picture, save, spell

import animkit
from animkit.art.formats.atlas.formats import FORMATS, SUFFIXES
from animkit.core.clip import Clip
from animkit.output.write import write
from animkit.packer import baked_sheet as sheet
from animkit.packer.baked_formats import baked_formats


def write_sheet(path, size, count, scale, frame):
    clip = Clip(
        "clip",
        size,
        scale,
        Fraction(30),
        range(count),
        True,
        lambda times: (partial(frame, int(t * 30)) for t in times),
    )
    return write(clip, [path], animkit.Output(), formats=baked_formats(animkit.load(animkit.Spec())))[0]


def test_a_clip_becomes_one_timed_animation(tmp_path):
    frames = ["r.", ".g", "..", "r."]
    written = write_sheet(tmp_path / "boom.json", (2, 1), 4, 2, lambda n: picture(frames[n]))
    unpacked, atlas = unpack(written.path), json.loads(written.path.read_text())
    played = [spell(unpacked[name]) for name in atlas["animations"]["boom"]]
    assert played == ["rr.. rr..", "..gg ..gg", ".... ....", "rr.. rr.."]
    assert [frame["duration"] for frame in atlas["frames"].values()] == pytest.approx([1000 / 30] * 4)
    assert animkit.load_art(written.path).animations["boom"].times == (Fraction(1, 30),) * 4
    assert written.bytes == sum(file.stat().st_size for file in tmp_path.iterdir())


@pytest.mark.parametrize(
    ("count", "most_drawn", "message"), [(1000, 3, "over the limit"), (2, 2, "do not fit")]
)
def test_what_overflows_a_page_is_refused_at_once(tmp_path, monkeypatch, count, most_drawn, message):
    monkeypatch.setattr(sheet, "SIDE", 16)
    drawn = []

    def frame(number):
        drawn.append(number)
        return np.full((10, 10, 4), 1 + number, np.uint8)

    with pytest.raises(animkit.AnimkitError, match=f"{message}.*shorten the clip"):
        write_sheet(tmp_path / "boom.json", (10, 10), count, 1, frame)
    assert len(drawn) == most_drawn and not list(tmp_path.iterdir())


DOT = """
size = [4, 2]
seconds = 0.4
tick = "100ms"
background = "transparent"
[[layer]]
type = "sprites"
[[layer.sprite]]
art = "dot"
position = [0, 0]
velocity = [1, 0]
edge = "wrap"
"""


def test_every_suffix_of_pack_is_a_suffix_of_render(scene):
    assert set(baked_formats(scene(DOT, dot="r"))) == set(SUFFIXES)


@pytest.mark.parametrize("name", FORMATS)
def test_a_sheet_is_baked_in_every_format(run, scene, name):
    drawn, output = list(animkit.frames(scene(DOT, dot="r"))), f"boom{FORMATS[name].suffix}"
    run("render", "scene.toml", "--format", name, "-o", output)
    if name in ("godot", "css"):  # animkit does not read these.
        text = Path(output).read_text()
        assert (
            '"loop": false' in text and "Vector2(2, 1)" in text if name == "godot" else "infinite" not in text
        )
        return
    art = animkit.load_art(output)
    played = [art.cells[frame] for frame in art.animations["boom"].frames]
    assert [spell(cell.pixels) for cell in played] == list(map(spell, drawn))
    assert {cell.anchor for cell in played} == {(2, 1)}
    assert art.animations["boom"].loop != FORMATS[name].timed


@pytest.mark.parametrize(
    ("options", "pivot", "loops", "frames"),
    [
        (["--scale", 3], (6, 3), False, 4),
        (["--seamless", "--pivot", "bottom"], (2, 2), True, 4),
        (["--seamless", "--frames", "0:2", "--pivot", "0,0"], (0, 0), False, 2),
        (["--plays", 0, "--pivot", "1,2", "--scale", 2], (2, 4), True, 4),
        (["--seamless", "--plays", 2, "--pivot", "0,0"], (0, 0), False, 8),
        (["--fit", "8x8", "--pivot", "1,2"], (2, 6), False, 4),
        (["--cover", "4x4", "--pivot", "1,2"], (0, 4), False, 4),
    ],
)
def test_a_scenes_pivot_and_looping(run, scene, options, pivot, loops, frames):
    scene(DOT, dot="r")
    run("render", "scene.toml", "-o", "boom.json", *options)
    art = animkit.load_art("boom.json")
    assert (art.cells[0].anchor, art.default.loop and art.animations["boom"].loop) == (pivot, loops)
    assert len(art.animations["boom"].frames) == frames


@pytest.mark.parametrize("loops", [True, False])
def test_art_keeps_its_own_anchor_and_looping(run, loops):
    table = f'path = "{save("a.png", "r.g. .r.g")}"\ngrid = [2, 1]\nanchor = [1, 2]'
    played = "frames = [0, 1]" if loops else 'frames = [0, 1]\nmode = "once"'
    Path("art.toml").write_text(f"[art.hero]\n{table}\n[art.hero.animations.hit]\n{played}")
    run("pack", "art.toml", "-o", "hero.json")
    run("render", "hero.json", "--animation", "hero/hit", "--scale", 2, "-o", "hit.json")
    art = animkit.load_art("hit.json")
    assert (art.cells[0].anchor, art.animations["hit"].loop) == ((2, 4), loops)
