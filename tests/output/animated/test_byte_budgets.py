from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import animkit
from animkit import AnimkitError
from animkit.output.settings import parse_bytes


def test_sizes_are_decimal_unless_they_say_otherwise():
    texts = ["5MB", "800 kb", "1.5MiB", "2g", "4096", "10B"]
    assert list(map(parse_bytes, texts)) == [5_000_000, 800_000, 1_572_864, 2 * 10**9, 4096, 10]


@pytest.mark.parametrize("name", ["a.gif", "a.apng", "a.webp", "a.mp4"])
def test_a_file_that_fits_gives_nothing_up(save, noise, name):
    frames = noise(4, 9, size=(32, 32))
    plain = save(frames, name)
    fitted = save(frames, name, max_bytes=plain.bytes)
    assert (fitted.bytes, fitted.notes) == (plain.bytes, ())


@pytest.fixture
def fit(save, play):
    """Write a clip in a share of its plain bytes, check the promises that always hold, and describe it."""

    def fit(source, name, share, **options):
        budget = int(save(source, name, **options).bytes * share)
        written = save(source, name, max_bytes=budget, **options)
        shown = play(name)
        assert 0.75 * budget <= written.bytes == Path(name).stat().st_size <= budget
        assert written.size == shown.frames.shape[2:0:-1]
        shown.seconds = sum(shown.delays) / 1000
        shown.size, shown.fps, shown.note = written.size, len(shown.frames) / shown.seconds, written.notes[0]
        return shown

    return fit


every_animation = pytest.mark.parametrize("name", ["a.gif", "a.apng", "a.webp"])


@every_animation
def test_a_small_overshoot_costs_only_a_few_frames_a_second(fit, clip, noise, name):
    shown = fit(clip(noise(30, 9, size=(40, 30)), fps=30, scale=2), name, 0.93)
    assert (shown.size, shown.seconds) == ((80, 60), pytest.approx(1))
    assert 25 <= round(shown.fps) <= 27
    assert shown.note.endswith(f"lowered 30 fps to {round(shown.fps)} fps")


def test_the_size_is_kept_while_the_rate_can_stay_at_15(fit, clip, noise):
    shown = fit(clip(noise(30, 9, size=(40, 30)), fps=30, scale=2), "a.gif", 0.54)
    assert (shown.size, round(shown.fps)) == ((80, 60), 15)


def test_a_lower_whole_scale_keeps_every_pixel(fit, clip, noise):
    frames = noise(30, 9, size=(40, 30))
    shown = fit(clip(frames, fps=30, scale=2), "a.gif", 0.3)
    assert shown.size == (40, 30)
    assert shown.fps >= 15
    assert np.array_equal(shown.frames[0], frames[0])


@every_animation
def test_it_shrinks_below_scale_1_in_its_own_colours_before_it_becomes_a_slideshow(fit, clip, noise, name):
    frames = noise(20, 9, size=(300, 90))
    shown = fit(clip(frames, fps=20), name, 0.06)
    assert shown.fps >= 10
    assert shown.size[0] <= 150
    assert shown.size[0] / shown.size[1] == pytest.approx(300 / 90, rel=0.02)
    assert set(shown.frames.view("u4").flat) <= set(frames[0].view("u4").flat)


def test_a_size_between_two_scales_uses_a_budget_that_the_lower_would_waste(fit, clip, noise):
    shown = fit(clip(noise(6, 9, size=(120, 40)), fps=6, scale=2), "a.gif", 0.8)
    assert 120 < shown.size[0] < 240
    assert round(shown.fps) == 6


@pytest.mark.parametrize("key", ["fit", "cover"])
def test_an_exact_size_never_changes(fit, clip, noise, key):
    shown = fit(clip(noise(30, 9, size=(100, 20)), fps=30), "a.gif", 0.2, **{key: (200, 40)})
    assert shown.size == (200, 40)


def test_many_colours_go_before_the_size_does(fit, clip, noise):
    shown = fit(clip(noise(15, 4000, size=(100, 60)), fps=15), "a.apng", 0.42)
    assert (shown.size, round(shown.fps)) == ((100, 60), 15)
    assert "lowered colours to" in shown.note


def test_a_shorter_loop_comes_before_a_smaller_picture(fit, clip, noise):
    frames = noise(60, 9, size=(40, 30))
    loops = [clip(frames[:count], fps=30, scale=2) for count in (30, 15)]
    shown = fit(clip(frames, fps=30, scale=2)._replace(shorter=lambda: iter(loops)), "a.gif", 0.4)
    assert (shown.size, shown.seconds) == ((80, 60), pytest.approx(1))
    assert "the loop from 2 s to 1 s" in shown.note


def test_a_clip_that_is_busy_only_between_the_samples_still_fits(fit, clip, noise):
    frames = noise(60, 9, size=(40, 30))
    frames[10:20], frames[40:50] = frames[10], frames[40]
    fit(clip(frames, fps=30), "a.gif", 0.7)


def test_fitting_encodes_at_most_three_renders_of_frames(save, clip, noise):
    source, drawn = clip(noise(150, 9, size=(200, 20)), fps=30), []
    counted = source.retouched(lambda pixels: drawn.append(1) or pixels)
    plain = save(source, "a.gif").bytes
    for share in 0.9, 0.2:
        drawn.clear()
        save(counted, "a.gif", max_bytes=int(plain * share))
        assert len(drawn) <= 3 * 150


@every_animation
def test_an_animation_that_cannot_fit_leaves_the_earlier_file(save, clip, noise, name):
    source = clip(noise(20, 200, size=(40, 30)), fps=Fraction(20), scale=2)
    earlier = save(source, name).path.read_bytes()
    with pytest.raises(AnimkitError, match="even with 80×60 to 40×30, 20 fps to 2 fps, colours to 16;"):
        save(source, name, max_bytes=300)
    assert Path(name).read_bytes() == earlier


def test_five_seconds_of_parallax_in_a_megabyte_still_move(tmp_path):
    [file] = animkit.render(animkit.load("parallax", seconds=5), tmp_path / "a.gif", max_bytes="1MB")
    assert 750_000 <= file.bytes <= 1_000_000
    assert file.frames >= 60


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_video_gives_up_only_bit_rate(save, noise, watch, name):
    frames = noise(10, 200, size=(64, 48), change=0.3)
    budget = save(frames, name).bytes // 2
    written = save(frames, name, max_bytes=budget)
    assert 0.75 * budget <= Path(name).stat().st_size <= budget
    assert "lowered the bit rate" in written.notes[0]
    assert watch(name).frames.shape == frames.shape


def test_a_video_that_cannot_fit_writes_nothing(save, noise):
    with pytest.raises(AnimkitError, match="does not fit in 300 bytes"):
        save(noise(3, 9), "a.mp4", max_bytes=300)
    assert not list(Path().iterdir())


def test_a_clip_that_resampling_would_enlarge_keeps_its_size(save, clip):
    """Shifted copies of one tile cost almost nothing, until they are shrunk by an odd factor."""
    tile = np.random.default_rng(1).integers(0, 2, (7, 7, 4), np.uint8) * 255 | [0, 0, 0, 255]
    frames = [np.roll(np.tile(tile.astype(np.uint8), (20, 20, 1)), n, 1) for n in range(30)]
    source = clip(frames, fps=Fraction(30))
    written = save(source, "a.webp", max_bytes=save(source, "a.webp").bytes // 4)
    assert written.size == (140, 140)
