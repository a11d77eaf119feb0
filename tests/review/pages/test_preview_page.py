import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from pictures import picture, save
from review.browsers import until
from review.projects import BLINK, save_buzz

import animkit

SCENE = BLINK.format("f_%d.png").replace("0.4", "0.6")
STARS = "size = [8, 8]\nseconds = 2\nseed = 4\n[[layer]]\ntype = 'stars'\ncount = 9\n"


@pytest.fixture(autouse=True)
def project():
    save("f_1.png", "rg")
    save("f_2.png", "gb")
    Path("scene.toml").write_text(SCENE)
    Path("stars.toml").write_text(STARS)


def expect(page, pixels):
    pixels = picture(pixels) if isinstance(pixels, str) else pixels
    until(lambda: np.array_equal(page.pictures(), [pixels]))


def stars(frame, **options):
    return animkit.frame(animkit.load("stars.toml", **options), frame)


def test_saves_reload_at_the_same_frame_and_place_and_errors_show_as_text(page):
    with animkit.preview("scene.toml") as live:
        page.open(f"{live.url}#scene?frame=3")
        expect(page, "gb")
        save("f_2.png", "yy")
        expect(page, "yy")
        save("f_3.png", "ww")
        expect(page, "rg")
        page.point((600, 300), (610, 300))
        place = page.place_of(0, 0)
        Path("draft").write_text(SCENE.replace("[2, 1]", "[3, 1]"))
        Path("draft").replace("scene.toml")
        expect(page, "rgk")
        assert page.text("#position").startswith("3 / 5") and page.place_of(0, 0) == place
        Path("scene.toml").write_text(SCENE.replace("f_%d", "<b>new"))
        page.wait_for("#error", "scene.toml:4: art.dot: <b>new.png: no such file")
        Path("scene.toml").write_text(SCENE.replace("f_%d", "later"))
        page.wait_for("#error", "later.png")
        save("later.png", "cm")
        expect(page, "cm")
        assert (page.text("#error"), page.text("#status")) == ("", "live")
    page.wait_for("#status", "disconnected")


def test_a_seed_is_shown_printed_and_kept_over_a_restart(page):
    printed = []
    with animkit.preview("stars.toml", notify=printed.append) as live:
        page.open(f"{live.url}#stars?frame=30", (390, 700))
        expect(page, stars(30))
        assert not page.text("#overridden")
        page.type("#seed", [*"7.0", "ENTER"])
        assert "whole number" in page.text("#seed-fault")
        page.type("#seed", ["7", "ENTER"])
        expect(page, stars(30, seed=7))
        assert page.text("#overridden") and not page.text("#seed-fault")
        assert page.text("#command") == "animkit render stars.toml --seed 7 -o preview.apng"
        assert printed == [f"now showing: {page.text('#command')}"]
        page.click("#shuffle")
        page.wait_for("#earlier-seed", "Back to 7")
        assert page.value("document.documentElement.scrollWidth") <= 390
        page.click("#earlier-seed")
        page.wait_for("#earlier-seed", "Back to 4")
        assert page.value("location.hash") == "#stars?frame=30&seed=7"
    port = urlsplit(live.url).port
    with animkit.preview("stars.toml", port=port, fps=10):
        page.wait_for("#position", "10 / 19 · 1.00 s")
        expect(page, stars(10, seed=7, fps=10))
        page.click("#reset")
        expect(page, stars(10, fps=10))
        page.click("#shuffle")
        page.wait_for("#overridden")
    with animkit.preview("scene.toml", port=port):
        page.wait_for("h1", "scene")
        assert page.driver.title.startswith("scene") and not page.text("#overridden")


def test_animations_marks_and_sound_come_from_the_server(page):
    with animkit.preview(save("hero.png", "rg by"), sheet={"grid": (2, 2), "rows": ["idle", "walk"]}) as live:
        page.open(f"{live.url}#hero?frame=0")
        expect(page, "r")
        page.choose("#animation", "walk")
        expect(page, "b")
        assert "--animation walk" in page.text("#command")
        page.choose("#animation", "All at once")
        page.wait_for("#command", "--showcase")
        assert page.value("all('#animation option').length") == 4
    save_buzz("theme.wav", 1)
    Path("stars.toml").write_text(f"{STARS}[[event]]\nat = '1s'\nsound = 'theme.wav'")
    with animkit.preview("stars.toml") as live:
        page.open(live.url)
        until(lambda: page.value("all('.mark').map(e => e.title)") == ["event[0]: frame 30"])
        page.watch_sound()
        page.click("#mute")
        until(lambda: page.value("window.soundStarts.length && Math.round(one('#sound').duration) === 2"))


def test_each_shot_is_marked_and_a_click_goes_to_it(page):
    Path("cut.toml").write_text("""size = [2, 1]
        art = { one.path = "f_1.png", two.path = "f_2.png" }
        [[layer]]
        type = "shots"
        shot = [{ art = "one", duration = "1s" }, { art = "two", duration = "1s" }]""")
    with animkit.preview("cut.toml") as live:
        page.open(f"{live.url}#cut?frame=0")
        expect(page, "rg")
        titles = ["one: frame 0 to 29", "two: frame 30 to 59"]
        until(lambda: page.value("all('.mark.shot').map(e => e.title)") == titles)
        page.click(".mark.shot:last-of-type")
        expect(page, "gb")


def test_a_slow_scene_drops_frames(page):
    drawn = []

    def slow(seconds, seed):
        drawn.append(seconds * 30)
        time.sleep(0.2)
        return picture("r")

    with animkit.preview(
        animkit.Spec(size=(1, 1), seconds=600, layer=[animkit.CustomLayer(draw=slow)])
    ) as live:
        page.open(live.url)
        until(lambda: page.frame() >= 12)
    assert min(np.diff(drawn)) >= 5


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_suspended_server_is_not_live(page):
    command = [sys.executable, "-m", "animkit", "preview", "scene.toml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            page.open(server.stdout.readline().strip())
            page.wait_for("#status", "live")
            os.kill(server.pid, signal.SIGSTOP)  # As Ctrl-Z does: the connection stays open.
            page.wait_for("#status", "disconnected")
            os.kill(server.pid, signal.SIGCONT)
            page.wait_for("#status", "live")
        finally:
            server.kill()
