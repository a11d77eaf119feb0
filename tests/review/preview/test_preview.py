import json
import shlex
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from pictures import picture, read, save, spell
from review.projects import BLINK

import animkit

SCENE = BLINK.format("f_%d.png").replace("0.4", "0.6")


@pytest.fixture(autouse=True)
def project():
    save("f_1.png", "rg")
    save("f_2.png", "gb")
    Path("scene.toml").write_text(SCENE)


@pytest.fixture
def live(project):
    with animkit.preview("scene.toml") as running:
        yield running


def ask(live, path, method="GET", **headers):
    connection = HTTPConnection(urlsplit(live.url).netloc, timeout=30)
    connection.request(method, path, headers={"Connection": "close", **headers})
    return connection.getresponse()


def state(live, wanted=lambda state: True):
    with ask(live, "/states") as lines:
        return next(filter(wanted, (json.loads(line[5:]) for line in lines if line.startswith(b"data:"))))


def test_frames_come_right_in_any_order(live):
    loaded = state(live)["clip"]["id"]
    for number in 5, 0, 3, 2, 5:
        pixels = np.frombuffer(ask(live, f"/scene/{loaded}/{number}").read(), np.uint8).reshape(1, 2, 4)
        assert spell(pixels) == ["rg", "gb"][number % 2]
    assert ask(live, f"/scene/{loaded}/6").status == ask(live, "/scene/stale/0").status == 404


def test_it_names_the_file_that_changed():
    heard = []
    with animkit.preview("scene.toml", notify=heard.append) as live:
        first = state(live)["clip"]["id"]
        save("f_2.png", "yy")
        state(live, lambda now: now["clip"]["id"] != first)
    assert set(heard) == {"changed: f_2.png"}


def test_a_scene_that_breaks_as_it_plays_still_shows_its_other_frames():
    layer = animkit.CustomLayer(draw=lambda seconds, seed: picture("rg"[int(seconds)]))
    with animkit.preview(animkit.Spec(size=(1, 1), layer=[layer])) as live:
        loaded = state(live)["clip"]["id"]
        assert ask(live, f"/scene/{loaded}/60").status == 422
        assert "index out of range" in state(live)["error"]
        assert ask(live, f"/scene/{loaded}/30").read() == picture("g").tobytes()


def test_it_can_start_on_a_broken_scene():
    Path("scene.toml").write_text("size = [")
    heard = []
    with animkit.preview("scene.toml", report=heard.append) as live:
        assert (state(live)["clip"], state(live)["error"]) == (None, heard[0])
        Path("scene.toml").write_text(SCENE)
        assert (
            state(live, lambda state: state["clip"] and state["clip"]["timeline"]["frames"] == 6)["error"]
            is None
        )


def test_it_serves_no_files_and_only_its_own_host(live):
    assert urlsplit(live.url).hostname == "127.0.0.1"
    for path in "/scene.toml", "/f_1.png", "/../scene.toml", "/scene/../../f_1.png", "/style.css":
        assert ask(live, path).status == 404
    assert ask(live, "/", Host="localhost:9000").status == 200
    for host in "game.example", "localhost.example", "127.0.0.1.example:80", "":
        assert ask(live, "/", Host=host).status == ask(live, "/states", Host=host).status == 403
    assert ask(live, "/choices?seed=1", "PUT", Origin="https://game.example").status == 403


def test_bad_usage_starts_no_server(run, live):
    assert 'did you mean "scene.toml"' in run("preview", "scen.toml", status=2).stderr
    assert "no such file" in run("preview", "hero.png", status=2).stderr
    assert "name one scene" in run("preview", "scene.toml", "roids", status=2).stderr
    assert "pick another" in run("preview", "scene.toml", "--port", urlsplit(live.url).port, status=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_the_command_prints_its_address_and_stops_cleanly():
    command = [sys.executable, "-m", "animkit", "preview", "f_1.png", "--grid", "2x1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            with build_opener(ProxyHandler({})).open(run.stdout.readline().strip()) as response:
                assert b"<h1>f_1</h1>" in response.read()
        finally:
            run.send_signal(signal.SIGTERM)
        assert run.communicate()[1] == "watching for changes; Ctrl-C stops\n"
    assert run.returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="splits the command as a POSIX shell does")
@pytest.mark.parametrize(
    ("source", "options"),
    [
        (
            "scene.toml",
            {"size": (3, 2), "seconds": 0.3, "set": {"dot.position": [1, 1], "background": "#00f"}},
        ),
        ("-it's.png", {"scale": 2, "sheet": {"grid": (2, 1), "rows": ["a b"], "frame_time": "50ms"}}),
    ],
)
def test_the_command_renders_what_is_shown(run, source, options):
    save("-it's.png", "rg")
    with animkit.preview(source, **options) as live:
        program, *arguments = shlex.split(state(live)["command"])
    run(*arguments[:-1], "frames/")
    written = [read(path) for path in sorted(Path("frames").iterdir())]
    assert program == "animkit"
    assert np.array_equal(written, list(animkit.frames(animkit.load(source, **options))))
