import json
from pathlib import Path

import numpy as np
from pictures import picture, save
from PIL import Image

import animkit

SHEET = " ".join(["m" * 16, *["mrrmmggmmbbmmrrm"] * 2, "m" * 16])


def test_a_sheet(run):
    facts = json.loads(run("info", save("a.png", SHEET), "--json").stdout)
    assert facts == animkit.info("a.png")
    assert (facts["size"], facts["colors"], facts["transparency"], facts["key"]) == (
        [16, 4],
        4,
        "none",
        "#ff00ff",
    )
    assert facts["layout"] == {"grid": [4, 1], "cell": [4, 4], "key": "#ff00ff"}
    assert '--grid 4x1 --cell 4x4 --key "#ff00ff"' in run("info", "a.png").stdout


def test_a_wave_tiles_and_a_ramp_does_not(tmp_path):
    y, x = np.mgrid[:40, :50]
    image = np.dstack([128 + 100 * np.sin(x * 2 * np.pi / 50), 5 * y, 0 * y, 0 * y + 200]).astype(np.uint8)
    facts = animkit.info(save(tmp_path / "a.png", image))
    assert (facts["seamless"], facts["transparency"], facts["layout"]) == (
        {"x": True, "y": False},
        "soft",
        None,
    )


def test_an_animation(run):
    first, second = (Image.fromarray(picture(text)) for text in ("rg", "gr"))
    first.save("a.gif", save_all=True, append_images=[second], duration=[100, 400], loop=0)
    facts = animkit.info("a.gif")
    assert (facts["kind"], facts["size"], facts["frames"], facts["seconds"]) == ("art", [2, 1], 2, 0.5)


def test_a_scene(run):
    save("a.png", "r")
    layer = '[[layer]]\nname = "sky"\ntype = "image"\nart = "a"'
    Path("s.toml").write_text(f'size = [8, 6]\nseconds = 2\nfps = 10\n[art.a]\npath = "a.png"\n{layer}')
    facts = json.loads(run("info", "s.toml", "--json").stdout)
    assert (facts["size"], facts["fps"], facts["frames"], facts["layers"]) == ([8, 6], 10, 20, ["sky"])
    assert {Path(file).name for file in facts["files"]} == {"s.toml", "a.png"}


def test_a_preset_by_name(run):
    assert "scene" in run("info", "roids").stdout


def test_a_bad_file_does_not_stop_the_rest(run):
    result = run("info", "gone.png", save("a.png", "r"), status=2)
    assert "gone.png: no such file" in result.stderr
    assert "1x1" in result.stdout
