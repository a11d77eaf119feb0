import wave
from pathlib import Path

import numpy as np
import pytest

import animkit
import animkit.assets
from animkit import AnimkitError
from animkit.clips.scene_frames import clip
from animkit.core.sound import Cue, Mix
from animkit.output.sound.soundtrack import soundtrack
from animkit.system import ffmpeg

SECOND = 48_000
TOP = 'size = [16, 16]\ntick = "10hz"\nseconds = 1\n'
BALL = """[[layer]]
type = "sprites"
sprite = [
  { name = "ball", size = 2, count = 5, velocity = [2, 0] },
  { name = "wall", size = 2, position = [7, 0] },
]
"""
RAMP = np.arange(1, 4801)
"""A tenth of a second in which each sample tells its place."""


@pytest.fixture(autouse=True)
def ramp():
    record("ramp.wav", RAMP)


def record(name, samples, rate=SECOND):
    samples = np.asarray(samples, np.int16)
    with wave.open(name, "wb") as writer:
        writer.setparams((samples.ndim, 2, rate, len(samples), "NONE", ""))
        writer.writeframes(samples.tobytes())


def event(trigger, sound='"ramp.wav"'):
    return f"[[event]]\n{trigger}\nsound = {sound}\n"


def heard_in(video):
    return np.frombuffer(ffmpeg.capture(["-i", video, "-f", "s16le", "-"]).stdout, "<i2")


def mixed(played, *audio):
    with soundtrack(played, audio) as path, wave.open(str(path)) as reader:
        samples = np.frombuffer(reader.readframes(reader.getnframes()), np.int16)
        return samples.reshape(-1, reader.getnchannels()).squeeze()


def placed(*sounds, length=SECOND):
    total = np.zeros(length)
    for start, samples in sounds:
        total[start : start + len(samples)] += samples[: length - start]
    return np.rint(total)


def test_a_hit_starts_at_the_sample_of_its_tick_and_sounds_once_for_five_balls(scene):
    """The balls' right sides are at 2 + 2 × tick, so they are first inside the wall at tick 3."""
    animkit.render(scene(f"fps = 25\n{TOP}{BALL}" + event('collision = ["ball", "wall"]')), "a.mov")
    assert np.array_equal(heard_in("a.mov"), placed((14_400, RAMP)))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("volume = 0.5", RAMP / 2),
        ('start = "25ms", duration = "50ms"', RAMP[1200:3600]),
        ("loop = true", np.tile(RAMP, 8)),
        ('loop = true, start = "150ms", duration = "2 ticks"', np.tile(RAMP, 3)[2400:12000]),
        ('fade_in = "50ms"', RAMP * np.minimum(np.arange(4800) / 2400, 1)),
        ('fade_out = "100ms"', RAMP * np.arange(4800, 0, -1) / 4800),
        ('loop = true, fade_out = "0.4s"', np.tile(RAMP, 8) * np.minimum(np.arange(38400, 0, -1) / 19200, 1)),
    ],
)
def test_volume_trimming_looping_and_fades(scene, keys, expected):
    samples = mixed(clip(scene(TOP + event('at = "150ms"', f'{{ path = "ramp.wav", {keys} }}'))))
    assert abs(samples - placed((9600, expected))).max() <= ("fade" in keys)


def test_a_long_loop_is_unbroken_from_block_to_block(scene):
    record("odd.wav", RAMP[:997])
    loaded = scene(TOP.replace("= 1\n", "= 9\n") + event('at = "0s"', '{ path = "odd.wav", loop = true }'))
    assert np.array_equal(mixed(clip(loaded)), np.arange(9 * SECOND) % 997 + 1)


def test_mono_stereo_and_other_rates_mix(scene):
    record("left.wav", np.tile([1000, 0], (12_000, 1)), rate=24_000)
    samples = mixed(clip(scene(TOP + event('at = "0.1s"', '["ramp.wav", "left.wav"]'))))
    assert samples[[4799, 6000, 28_000, 29_000]].tolist() == [[0, 0], [2201, 1201], [1000, 0], [0, 0]]


def test_a_loud_mix_is_turned_down_only_there_and_keeps_its_shape(scene):
    record("tone.wav", 30_000 * np.sin(np.arange(9600) * np.pi / 24))
    text = TOP + event('at = "0s"') + event('at = "0.5s"', '["tone.wav", "tone.wav", "tone.wav"]')
    samples = mixed(clip(scene(text)))
    assert np.array_equal(samples[:4800], RAMP)
    assert abs(samples[24_000:33_600] - 32_767 * np.sin(np.arange(9600) * np.pi / 24)).max() < 3


def test_a_steady_tone_is_not_taken_for_another_format(scene):
    tone = (30_000 * np.sin(np.arange(SECOND) * np.pi / 24)).astype(np.int16)
    record("tone.wav", tone)
    animkit.render(scene(TOP), "a.mov", audio=Path("tone.wav"))
    assert np.array_equal(heard_in("a.mov"), tone)


def test_some_frames_have_their_part_of_the_whole_sound(scene):
    record("noise.wav", np.random.default_rng(1).integers(-30_000, 30_000, 15_000))
    music = event('at = "0s"', '{ path = "ramp.wav", loop = true, fade_out = "0.6s" }')
    loaded = scene(f"fps = 30\n{TOP}{music}" + event('every = "0.2s"', '"noise.wav"'))
    audio = Path("noise.wav")
    assert np.array_equal(mixed(clip(loaded, range(7, 20)), audio), mixed(clip(loaded), audio)[11_200:32_000])


def test_in_a_seamless_clip_a_sound_crosses_the_seam_but_never_meets_itself(scene):
    record("tail.wav", np.full(14_400, 7))
    record("song.wav", np.full(3 * SECOND, 100))
    events = (
        event('at = "0.9s"', '"tail.wav"') + event('at = "0.5s"', '"song.wav"') + event('every = "0.45s"')
    )
    samples = mixed(clip(scene(f"seamless = true\n{TOP}{events}")))
    tails = (43_200, np.full(4800, 7)), (0, np.full(9600, 7))
    assert np.array_equal(samples, placed(*tails, (24_000, np.full(24_000, 100)), (0, RAMP), (24_000, RAMP)))


@pytest.mark.parametrize(("seconds", "starts"), [(1.25, [0.75]), (1.5, [0.45, 1.2])])
def test_a_scene_that_a_loop_retimes_sounds_in_step_with_its_picture(scene, seconds, starts):
    """The inner scene lasts a second, and sounds three fifths of the way through."""
    Path("inner.toml").write_text(TOP + event('at = "0.6s"'))
    looped = scene(f"""size = [16, 16]
        tick = "20hz"
        seconds = {seconds}
        seamless = true
        art.inner.path = "inner.toml"
        layer = [{{ type = "image", art = "inner" }}]""")
    expected = placed(*((round(start * SECOND), RAMP) for start in starts), length=int(seconds * SECOND))
    assert np.array_equal(mixed(clip(looped)), expected)


def test_retimed_shots_keep_their_place_in_a_sound_and_still_cross_fade_evenly(scene):
    """Only the fourth second of the file has sound, and both shots play a part of that."""
    record("late.wav", [0] * 3 * SECOND + [1000] * SECOND)
    Path("inner.toml").write_text(TOP.replace("= 1", "= 4") + event('at = "0s"', '"late.wav"'))
    Path("cut.toml").write_text("""size = [16, 16]
        art.a.path = "inner.toml"
        [[layer]]
        type = "shots"
        [[layer.shot]]
        art = "a"
        start = "3s"
        duration = "0.7s"
        [[layer.shot]]
        art = "a"
        start = "3s"
        duration = "0.7s"
        transition = { type = "dissolve", duration = "0.4s" }""")
    looped = scene("""size = [16, 16]
        seconds = 1.2
        seamless = true
        art.cut = { path = "cut.toml", set.seamless = false }
        layer = [{ type = "image", art = "cut" }]""")
    assert mixed(clip(looped)).tolist() == [1000] * 57_600


def test_a_video_whose_sound_ends_before_its_picture_starts_is_silent(scene):
    animkit.render(scene(TOP), "plain.mov")
    ffmpeg.run(["-itsoffset", "1", "-i", "plain.mov", "-i", "ramp.wav", "-c", "copy", "early.mkv"])
    cut = scene('art.a.path = "early.mkv"\nlayer = [{ type = "shots", shot = [{ art = "a" }] }]')
    assert not mixed(clip(cut)).any()


@pytest.mark.parametrize(("late", "start"), [("sound", 0.7), ("picture", 0.3)])
def test_a_videos_tracks_may_start_at_different_times(scene, late, start):
    animkit.render(scene(TOP + event('at = "0.5s"')), "even.mov")
    tracks = "-map 0:v -map 1:a" if late == "sound" else "-map 1:v -map 0:a"
    ffmpeg.run(f"-i even.mov -itsoffset 0.2 -i even.mov {tracks} -c copy uneven.mkv".split())
    cut = scene('art.a.path = "uneven.mkv"\nlayer = [{ type = "shots", shot = [{ art = "a" }] }]')
    assert np.array_equal(mixed(clip(cut)), placed((round(start * SECOND), RAMP)))


def test_a_start_past_the_end_of_the_file_is_refused(scene):
    with pytest.raises(AnimkitError, match=r"start: .*ramp.wav lasts only 0.1 s"):
        animkit.render(scene(TOP + event('at = "0s"', '{ path = "ramp.wav", start = "3s" }')), "a.mov")


def test_a_budget_lowers_the_sound_only_when_it_must_and_says_so(scene):
    record("noise.wav", np.random.default_rng(1).integers(-9000, 9000, (3 * SECOND, 2)))
    still = scene("size = [16, 16]\nseconds = 3")
    [plain] = animkit.render(still, "a.mp4", audio="noise.wav")
    [roomy] = animkit.render(still, "a.mp4", audio="noise.wav", max_bytes=plain.bytes)
    assert (roomy.bytes, roomy.notes) == (plain.bytes, ())
    for share in 0.95, 0.5:
        [tight] = animkit.render(still, "a.mp4", audio="noise.wav", max_bytes=int(share * plain.bytes))
        assert 0.75 * share * plain.bytes <= tight.bytes <= share * plain.bytes
        assert "the sound's from 160 to" in tight.notes[0]


def test_a_whole_mix_can_be_offset_trimmed_and_cross_faded(scene):
    record("flat.wav", np.full(SECOND, 1000))
    shot = Mix((Cue(Path("flat.wav")), Cue(Path("ramp.wav"), at=2400)), SECOND)
    shots = Cue(shot, duration=24_000, fade_out=9600), Cue(shot, at=14_400, skip=7200, fade_in=9600)
    samples = mixed(clip(scene(TOP))._replace(sound=lambda: Mix(shots, SECOND)))
    assert np.array_equal(samples, placed((0, np.full(SECOND, 1000)), (2400, RAMP)))


def test_audio_repeats_and_mixes_with_the_scenes_own(run):
    record("flat.wav", np.full(2 * SECOND, 10))
    Path("s.toml").write_text(TOP + event('at = "0.5s"'))
    run("render", "s.toml", "--audio", "ramp.wav", "--audio", "flat.wav", "--frames", "0:8", "-o", "a.mov")
    expected = placed((0, RAMP), (0, np.full(SECOND, 10)), (24_000, RAMP), length=38_400)
    assert np.array_equal(heard_in("a.mov"), expected)


def test_the_output_table_may_list_audio_beside_the_scene():
    Path("sub").mkdir()
    record("sub/one.wav", [5] * 9)
    Path("sub/s.toml").write_text(f'{TOP}[output]\naudio = ["one.wav", "../ramp.wav"]')
    animkit.render("sub/s.toml", "a.mov")
    assert heard_in("a.mov")[[0, 9]].tolist() == [6, 10]


def test_a_thousand_hits_are_one_input_and_one_decoding(scene, monkeypatch):
    commands, started = [], ffmpeg.started
    monkeypatch.setattr(
        ffmpeg, "started", lambda words, **keys: commands.append(words) or started(words, **keys)
    )
    record("click.wav", [100])
    loaded = scene(
        'size = [16, 16]\ntick = "1ms"\nfps = 5\nseconds = 1\n' + event('every = "1ms"', '"click.wav"')
    )
    animkit.render(loaded, "a.mov", "a.mp4")
    assert [command.count("-i") for command in commands] == [1, 2, 2]
    assert np.flatnonzero(heard_in("a.mov")).tolist() == list(range(0, SECOND, 48))


def test_a_format_without_sound_passes_over_it(scene, monkeypatch):
    monkeypatch.delattr(ffmpeg, "started")
    (written,) = animkit.render(scene(TOP + event('at = "0s"')), "a.gif")
    assert written.notes == ()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone.wav", "gone.wav"),
        ("text.wav", "holds no sound"),
        ("zero.wav", "is silent"),
        ("none.wav", "is silent"),
    ],
)
def test_a_bad_file_is_an_error_before_anything_is_drawn(name, message):
    Path("text.wav").write_text("not sound")
    record("zero.wav", np.zeros(2 * SECOND))
    record("none.wav", [])
    layer = animkit.CustomLayer(draw=lambda *_: pytest.fail("it was drawn"))
    spec = animkit.Spec(
        seconds=1, layer=[layer], event=[animkit.Event(at="0s", sound=animkit.Sound(path=name))]
    )
    with pytest.raises(AnimkitError, match=f"sound: .*{message}"):
        animkit.render(spec, "a.gif", "a.mp4")
    assert not list(Path().glob("a.*"))


def test_a_file_that_only_starts_silent_is_no_error(scene):
    record("late.wav", [0] * 3 * SECOND + [*RAMP])
    assert not mixed(clip(scene(TOP)), Path("late.wav")).any()


def test_a_lock_covers_the_cues(run):
    def check(text, status):
        Path("s.toml").write_text(TOP + text)
        return run("check", "s.toml", "-o", "report", status=status).output

    Path("s.toml").write_text(TOP)
    run("check", "s.toml", "--update")
    assert "sound" not in Path("s.toml.lock").read_text()
    check(event('at = "5s"'), 0)
    assert "its sound changed\n  the sound ramp.wav is new" in check(event('at = "0.2s"'), 1)
    run("check", "s.toml", "--update")
    record("renamed.wav", RAMP)
    check(event('at = "2 ticks"', '{ path = "renamed.wav" }'), 0)
    assert "ramp.wav plays at other times" in check(event('at = "0.3s"'), 1)
    assert "in another way" in check(event('at = "0.2s"', '{ path = "ramp.wav", volume = 0.9 }'), 1)
    assert "ramp.wav no longer plays" in check("", 1)
    record("ramp.wav", -RAMP)
    assert "ramp.wav is not what it was" in check(event('at = "0.2s"'), 1)


def test_the_trailers_hit_starts_on_the_frame_of_its_flash():
    """Frame 360 is the flash, and a frame is 1,600 samples. The music stops there."""
    animkit.render("trailer", "a.mov", frames=range(359, 362), fit=(64, 36))
    hit = Path(animkit.assets.__file__).with_name("hit.wav")
    alone = ffmpeg.capture(["-i", hit, "-ar", "48000", "-f", "s16le", "-"]).stdout
    assert abs(heard_in("a.mov")[1600:] - np.frombuffer(alone, "<i2")[:3200]).max() <= 2
