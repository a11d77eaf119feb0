"""Too many colours for a GIF, users' palettes, dither and mattes."""

from pathlib import Path

import numpy as np
import pytest
from pictures import picture, read, spell
from pictures import save as save_picture
from PIL import Image

import animkit
from animkit import AnimkitError


def sunset(count):
    """A still gradient of thousands of colours, and a moving one on a flat band."""
    y, x = np.mgrid[:48, :96]
    frames = np.array([np.dstack([x * 2.6, y * 5, 255 - x - y * 2, x * 0 + 255])] * count, np.uint8)
    frames[:, 32:, :, :3] = (13, 17, 40)
    for number, frame in enumerate(frames):
        frame[36:44, number * 8 : number * 8 + 8, :3] = frames[0, 8:16, 80:88, 2::-1] + number
    return frames


def error(shown, frames):
    return np.mean((shown[..., :3].astype(float) - frames[..., :3]) ** 2)


def test_many_colours_share_one_palette_that_never_flickers(save, play):
    frames = sunset(8)
    assert "255 colours" in save(frames, "a.gif").notes[0]
    shown = play("a.gif").frames
    pairs = np.unique(np.concatenate([frames, shown], axis=-1).view(np.uint64))
    assert len(pairs) == len(np.unique(frames.view(np.uint32)))
    assert len(np.unique(shown.view(np.uint32))) <= 255
    assert (shown[:, 47] == (13, 17, 40, 255)).all()


def test_the_palette_is_as_faithful_as_ffmpegs(save, play, ffmpeg):
    frames = sunset(8)
    save(frames, "a.gif")
    save(frames, "f%d.png")
    ffmpeg("-i", "f%d.png", "-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none", "theirs.gif")
    assert error(play("a.gif").frames, frames) <= error(play("theirs.gif").frames, frames)


def test_each_entry_of_the_palette_is_the_mean_of_the_pixels_that_take_it(save, play):
    frames = np.random.default_rng(0).normal(128, 20, (1, 128, 128, 4)).clip(0, 255).astype(np.uint8)
    frames[..., 3] = 255
    save(frames, "a.gif")
    shown = play("a.gif").frames
    entries = np.unique(shown.view("u4"), return_inverse=True)[1].ravel()
    errors = (frames.astype(int) - shown).reshape(-1, 4)
    drift = [np.abs(errors[entries == entry, :3].mean(axis=0)).max() for entry in range(entries.max() + 1)]
    assert np.median(drift) < 0.7  # Rounding to whole levels alone gives 0.4.


def test_a_colour_of_one_late_frame_is_kept(save, play):
    frames = sunset(8)
    frames[6, :8, :8] = (0, 255, 0, 255)
    save(frames, "a.gif")
    assert spell(play("a.gif").frames[6, :1, :1]) == "g"


@pytest.mark.parametrize(("side", "shown_for"), [(300, 9), (17, 9), (1, 1)])
def test_a_colour_that_shows_briefly_in_a_long_large_clip_is_kept(tmp_path, side, shown_for):
    y, x = np.mgrid[:720, :1280]
    gradient = np.dstack([x * 0 + 20, 40 + y * 200 // 720, 40 + x * 200 // 1280])
    Image.fromarray(gradient.astype(np.uint8)).save(tmp_path / "sky.png")
    square = {"size": side, "tint": "#ff0000", "position": [401, 301]}
    (tmp_path / "s.toml").write_text("size = [1280, 720]\nfps = 50\ntick = '20ms'\nseconds = 2.5\n")
    layers = [
        {"type": "image", "art": "sky"},
        {"type": "sprites", "sprite": [square], "show": "1220ms", "hide": f"{1220 + 20 * shown_for}ms"},
    ]
    scene = animkit.load(tmp_path / "s.toml", set={"art": {"sky": {"path": "sky.png"}}, "layer": layers})
    animkit.render(scene, tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(1)
        assert (np.array(gif.convert("RGB")) == (255, 0, 0)).all(axis=2).sum() == side * side


def test_pixels_do_not_depend_on_jobs(save):
    for jobs in 1, 3:
        save(sunset(6), f"{jobs}.gif", jobs=jobs, dither="ordered")
    assert Path("1.gif").read_bytes() == Path("3.gif").read_bytes()


def test_holes_survive_a_reduced_palette(save, play):
    frames = sunset(2)
    frames[1, 5:9] = 0
    save(frames, "a.gif")
    assert np.array_equal(play("a.gif").frames[..., 3], frames[..., 3])


def test_a_gif_that_cannot_be_lossless_is_refused(save):
    with pytest.raises(AnimkitError, match="over 256 colours"):
        save(sunset(2), "a.gif", quality="lossless")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.hex", "\ufeffFF0000\r\n#0000ff\r\n\r\n000000"),
        (
            "p.GPL",
            "GIMP Palette\nName: Café\nColumns: 3\n# note\n255   0   0\tRed\n  0   0 255 Blue\n0 0 0\n",
        ),
        ("p.pal", "JASC-PAL\n0100\n3\n255 0 0\n0 0 255\n0 0 0\n"),
        ("p.txt", "; Paint.NET\nFFFF0000\nFF0000FF\nFF000000\n"),
        ("p.png", None),
    ],
)
def test_a_palette_gives_the_nearest_colours_and_keeps_alpha(save, name, text):
    Path(name).write_bytes(text.encode()) if text else save_picture(name, "rb k.")
    save(
        [[[(200, 30, 9, 255), (20, 90, 180, 255), (40, 40, 40, 255), (0, 0, 0, 0), (250, 0, 9, 77)]]],
        "a.png",
        palette=name,
    )
    assert spell(read("a.png")) == "rbk.?"
    assert read("a.png")[0, 4].tolist() == [255, 0, 0, 77]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("p.hex", "#00ff00ff\n#ff000000", "gg"),
        ("p.gpl", "GIMP Palette\nChannels: RGBA\n255 0 0 255 Red\n0 255 0 0 Clear", "rr"),
        ("p.pal", "JASC-PAL\n0100\n2\n255 0 0 255\n0 255 0 0", "rr"),
        ("p.gpl", "GIMP Palette\n0 255 0 0\n255 0 0 1", "rg"),
    ],
    ids=range(4),
)
def test_a_palettes_transparent_entries_are_no_colours(save, name, text, expected):
    Path(name).write_text(text)
    assert spell(read(save([picture("rg")], "a.png", palette=name).path)) == expected


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("p.hex", "ff0000\nff00zz", "line 2"),
        ("p.hex", "ff0000\n#f00", "line 2"),
        ("p.gpl", "300 0 0", "line 1"),
        ("p.hex", "", "0 colours"),
        ("p.hex", "\n".join(f"{n:06x}" for n in range(257)), "257 colours"),
        ("p.png", "junk", "cannot be read"),
    ],
    ids=range(6),
)
def test_a_bad_palette_is_named(save, name, text, fault):
    Path(name).write_text(text)
    with pytest.raises(AnimkitError, match=f"palette: {name}: .*{fault}"):
        save([picture("r")], "a.gif", palette=name)


def test_ordered_dither_keeps_the_mean_stays_still_and_spares_exact_colours(save, play):
    Path("p.hex").write_text("000000\nffffff\nff0000")
    frames = np.zeros((2, 16, 24, 4), np.uint8) + np.uint8([64, 64, 64, 255])
    frames[0, :, 16:], frames[1, :, 16:] = (255, 0, 0, 255), (255, 255, 255, 255)
    save(frames, "a.gif", palette="p.hex", dither="ordered")
    shown = play("a.gif").frames
    assert shown[0, :, :16, :3].mean(axis=(0, 1)) == pytest.approx([64] * 3, abs=2)
    assert np.array_equal(shown[0, :, :16], shown[1, :, :16])
    assert np.array_equal(shown[:, :, 16:], frames[:, :, 16:])


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.webp", "a.apng"])
def test_a_matte_goes_behind_the_scene(save, name):
    save([[[(0, 0, 0, 0), (255, 0, 0, 51), (0, 255, 0, 255)]]], name, matte="blue")
    assert read(name).tolist() == [[[0, 0, 255, 255], [51, 0, 204, 255], [0, 255, 0, 255]]]


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.apng"])
def test_a_byte_budget_keeps_to_the_users_palette(tmp_path, noise, play, name):
    art, path = tmp_path / "art.png", tmp_path / name
    [pixels] = noise(1, 200, size=(64, 64))
    Image.fromarray(np.random.default_rng(0).permutation(pixels.reshape(-1, 4)).reshape(64, 64, 4)).save(art)
    [plain] = animkit.render(art, path, palette=str(art))
    animkit.render(art, path, palette=str(art), max_bytes=plain.bytes * 3 // 4)
    assert set(play(path).frames.view("u4").flat) < set(pixels.view("u4").flat)


def test_opaque_art_of_256_colours_makes_an_exact_gif(tmp_path, noise, play):
    frames = noise(3, 256, size=(64, 64))
    for number, pixels in enumerate(frames):
        Image.fromarray(pixels).save(tmp_path / f"art{number}.png")
    animkit.render(tmp_path / "art%d.png", tmp_path / "a.gif")
    assert np.array_equal(play(tmp_path / "a.gif").frames, frames)
