"""Chromium's own decoders, through Playwright."""

import base64
import shutil
from pathlib import Path

import numpy as np
import pytest
from pictures import picture

GRAB = """const grab = (source, width, height) => {
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(source, 0, 0);
    return pen.getImageData(0, 0, width, height).data.join(" ");
};"""
ANIMATION = f"""async ([text, type]) => {{ {GRAB}
    const decoder = new ImageDecoder({{data: Uint8Array.from(atob(text), c => c.charCodeAt(0)), type}});
    await Promise.all([decoder.tracks.ready, decoder.completed]);
    const track = decoder.tracks.selectedTrack, frames = [], delays = [];
    for (let frameIndex = 0; frameIndex < track.frameCount; frameIndex++) {{
        const {{image}} = await decoder.decode({{frameIndex}});
        frames.push(grab(image, image.displayWidth, image.displayHeight));
        delays.push(image.duration / 1000);
    }}
    return [frames, delays, track.repetitionCount];
}}"""
VIDEO = f"""async (source) => {{ {GRAB}
    const video = Object.assign(document.createElement("video"), {{src: source, muted: true}});
    document.body.append(video);
    await new Promise((resolve, reject) => {{ video.onended = resolve; video.play().catch(reject); }});
    return [grab(video, video.videoWidth, video.videoHeight), video.duration];
}}"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    blank = tmp_path_factory.mktemp("browser") / "blank.html"
    blank.write_text("<body>")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.goto(blank.as_uri())  # A file counts as a secure context, which ImageDecoder needs.
        yield page


def numbers(text):
    return np.array(text.split(), int)


def encoded(name):
    return base64.b64encode(Path(name).read_bytes()).decode()


@pytest.mark.parametrize("quality", ["standard", "best"])
@pytest.mark.parametrize(("name", "kind"), [("a.gif", "gif"), ("a.apng", "png"), ("a.webp", "webp")])
def test_animations_play(save, clip, noise, page, name, kind, quality):
    frames = np.tile(noise(4, 40, size=(50, 40), alphas=(0, 255, 255), change=0.002), (1, 3, 1, 1))
    save(clip(frames, fps=50), name, plays=3, quality=quality)
    shown, delays, repeats = page.evaluate(ANIMATION, [encoded(name), f"image/{kind}"])
    assert np.array_equal(numbers(" ".join(shown)).reshape(frames.shape), frames)
    assert (delays, repeats) == ([20] * 4, 2)


@pytest.mark.parametrize(("name", "colors"), [("a.mp4", "rgbw"), ("a.webm", "rgb.")])
def test_videos_play_to_their_end_in_the_right_colours(save, clip, page, name, colors):
    last = picture(colors).repeat(16, 0).repeat(16, 1)
    save(clip([last[:, ::-1]] * 3 + [last] * 3, fps=30), name, quality="best")
    shown, seconds = page.evaluate(VIDEO, f"data:video/{name[2:]};base64,{encoded(name)}")
    assert seconds == pytest.approx(0.2)
    # Chromium's software conversion is 12 out in pure blue. The wrong matrix would be over 20 out.
    assert np.abs(numbers(shown).reshape(last.shape) - last)[8, 8::16].max() <= 14
