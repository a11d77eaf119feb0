import wave
from fractions import Fraction
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from pictures import picture

import animkit
from animkit import AnimkitError

BARS = picture("wycgmrbk").repeat(16, 0).repeat(16, 1)
VIDEOS = ["a.mp4", "a.webm", "a.mov"]


def centres(frame):
    return frame[8, 8::16].astype(int)


@pytest.mark.parametrize("name", VIDEOS)
def test_colour_bars_are_converted_and_tagged_as_bt709(save, clip, watch, ffmpeg, name):
    save(clip([BARS] * 6, fps=Fraction(30000, 1001)), name, quality="best")
    video = watch(name)
    assert "bt709" in video.text
    assert "unknown" not in video.text
    assert "29.97 fps" in video.text
    assert (len(video.frames), video.seconds) == (6, 0.2)
    assert np.abs(centres(video.frames[-1]) - centres(BARS)).max() <= 4
    planes = ffmpeg("-i", name, "-frames:v", 1, "-f", "rawvideo", "-pix_fmt", "yuv444p", "-").stdout
    red = np.frombuffer(planes, np.uint8).reshape(3, 16, 128)[:, 8, 5 * 16 + 8]
    assert red.tolist() == pytest.approx([63, 102, 240], abs=1)


@pytest.mark.parametrize("count", [1, 120])
def test_every_frame_arrives_in_order_and_playback_can_start_at_once(save, clip, watch, count):
    frames = [np.full((18, 32, 4), (2 * number,) * 3 + (255,)) for number in range(count)]
    save(clip(frames, fps=30), "a.mp4", quality="best")
    video = watch("a.mp4")
    assert video.frames.shape == (count, 18, 32, 4)
    assert np.abs(video.frames[:, 9, 9, 1] - np.arange(count) * 2).max() <= 2
    assert "yuv420p" in video.text
    data = Path("a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize("name", [*VIDEOS, "a.gif", "a.apng", "a.webp"])
def test_a_users_program_reads_every_frame_with_imageios_defaults(save, clip, name):
    frames = [np.roll(BARS, 16 * number, axis=1) for number in range(5)]
    save(clip(frames, fps=30), name)
    read = list(iio.imiter(name))
    assert len(read) == len(frames)
    for pixels, frame in zip(read, frames, strict=True):
        assert np.abs(centres(pixels)[:, :3] - centres(frame)[:, :3]).max() <= 12


def test_a_small_change_in_a_large_still_picture_arrives(save, watch):
    frames = np.zeros((2, 400, 400, 4), np.uint8) + np.uint8([0, 0, 0, 255])
    frames[1, 320:336, 16:32] = 255
    save(frames, "a.mp4")
    assert np.array_equal(watch("a.mp4").frames > 128, frames > 128)


@pytest.mark.parametrize("scale", [1, 3])
def test_an_odd_side_is_padded_not_stretched(save, clip, watch, scale):
    written = save(clip([BARS[:15, :127]], scale=scale), "a.mp4")
    assert written.size == (127 * scale + 1, 15 * scale + 1)
    assert "padded" in written.notes[0]
    [frame] = watch("a.mp4").frames
    assert frame.shape[1::-1] == written.size
    assert np.abs(centres(frame[::scale, ::scale]) - centres(BARS)).max() <= 12


@pytest.mark.parametrize("scale", [2, 4])
def test_an_even_scale_keeps_each_pixels_colour(save, clip, watch, scale):
    checks = np.tile(picture("rb gm"), (8, 8, 1))
    save(clip([checks], scale=scale), "a.mp4", quality="best")
    assert np.abs(watch("a.mp4").frames[0, ::scale, ::scale].astype(int) - checks).mean() < 6


@pytest.mark.parametrize(("name", "scale"), [("a.webm", 1), ("a.webm", 2), ("a.mov", 1)])
def test_alpha_survives(save, clip, watch, name, scale):
    frame = BARS.copy()
    frame[:, :16], frame[:, 16:32, 3] = 0, 128
    save(clip([frame] * 2, scale=scale), name, quality="best")
    video = watch(name)
    assert np.abs(centres(video.frames[1, ::scale, ::scale]) - centres(frame)).max() <= 4
    assert name == "a.webm" or "prores (4444)" in video.text


@pytest.mark.parametrize(("matte", "color"), [(None, (0, 0, 0)), ("#2040ff", (32, 64, 255))])
def test_mp4_puts_a_transparent_scene_on_a_stated_matte(save, watch, matte, color):
    written = save([np.zeros((16, 16, 4))], "a.mp4", matte=matte)
    assert watch("a.mp4").frames[0, 8, 8, :3].tolist() == pytest.approx(color, abs=4)
    assert any("on black" in note for note in written.notes) == (matte is None)


@pytest.mark.parametrize(("name", "alphas"), [("a.mp4", (255,)), ("a.webm", (255,)), ("a.mov", (0, 99, 255))])
def test_lossless_video_is_exact(save, noise, watch, name, alphas):
    frames = noise(3, 500, alphas=alphas)
    save(frames, name, quality="lossless")
    assert np.array_equal(watch(name).frames, frames)


def test_lossless_webm_takes_art_that_only_might_have_been_transparent(save, clip, watch):
    save(clip([BARS])._replace(transparent=True), "a.webm", quality="lossless")
    assert np.array_equal(watch("a.webm").frames[0][..., :3], BARS[..., :3])


def test_lossless_webm_with_alpha_is_refused(save):
    with pytest.raises(AnimkitError, match="matte"):
        save([picture(".r")], "a.webm", quality="lossless")


@pytest.mark.parametrize("name", ["-i.mp4", "pipe;1 é%d.mp4", "concat:a.mp4"])
def test_a_file_name_stays_a_file_name(save, watch, name):
    if ":" in name and Path("c:").drive:
        pytest.skip("Windows has no colons in names")
    save([BARS], name)
    assert len(watch(name).frames) == 1


def beep(name, silence, tone):
    samples = np.append(np.zeros(int(silence * 8000)), np.sin(np.arange(int(tone * 8000)) / 3) * 20000)
    with wave.open(name, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


@pytest.mark.parametrize(
    ("name", "start", "tone", "loud"),
    [
        ("a.mp4", 0, 9, [0, 0, 1, 1]),
        ("a.webm", 0, 0.25, [0, 0, 1, 0]),
        ("a.mov", 5, 0.5, [1, 1, 0, 0]),
        ("a.mp4", 20, 0.1, [0] * 4),
    ],
)
def test_a_soundtrack_is_cut_or_padded_to_the_frames(save, clip, watch, ffmpeg, name, start, tone, loud):
    beep("-a b%d.wav", 0.5, tone)
    save(clip([BARS] * 30, numbers=range(start, start + 10)), name, audio="-a b%d.wav")
    video = watch(name)
    assert (len(video.frames), video.seconds) == (10, pytest.approx(1, abs=0.03))
    sound = np.frombuffer(ffmpeg("-i", name, "-ar", 8000, "-f", "s16le", "-").stdout, "<i2")
    assert [sound[at : at + 400].max() > 5000 for at in range(800, 8000, 2000)] == loud


def test_a_file_without_sound_is_refused(save):
    Path("song.mp3").write_text("not sound")
    with pytest.raises(AnimkitError, match=r"audio: song\.mp3: holds no sound"):
        save([BARS], "a.mp4", audio="song.mp3")


def test_a_fade_keeps_its_detail(watch, tmp_path):
    scene = animkit.load(
        "flipbook", seconds=2, fps=30, set={"event": [{"at": "0s", "fade": {"duration": "2s"}}]}
    )
    animkit.render(scene, tmp_path / "a.mp4")
    error = watch(tmp_path / "a.mp4").frames[45].astype(int) - animkit.frame(scene, 45)
    assert np.abs(error[..., :3]).mean() < 1.65  # 1.4, and 1.9 at the usual settings.
