import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings
from pictures import save, spell

import animkit
from animkit.cli import cli

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def samples():
    """Other people's art, which is kept outside the repository."""
    if not os.environ.get("ANIMKIT_SAMPLES"):
        pytest.skip("ANIMKIT_SAMPLES is not set")
    return SAMPLES


SAMPLES = Path(os.environ.get("ANIMKIT_SAMPLES", "")).resolve()


@pytest.fixture
def run():
    """Run the command line, and check its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def scene(tmp_path):
    """Load some TOML. Each keyword is art of that name: a picture, or a list of them that make a strip."""

    def scene(text, **arts):
        for name, frames in arts.items():
            frames = [frames] if isinstance(frames, str) else frames
            save(f"{name}.png", " ".join(map("".join, zip(*map(str.split, frames), strict=True))))
            table = f'[art.{name}]\npath = "{name}.png"\ngrid = [{len(frames)}, 1]\n'
            text = text.replace(f"[art.{name}]\n", table) if f"[art.{name}]\n" in text else f"{text}\n{table}"
        Path("scene.toml").write_text(text, encoding="utf-8")
        return animkit.load("scene.toml")

    return scene


@pytest.fixture
def film(scene):
    """The first frames of a scene, spelled as letters."""

    def film(count, text, **arts):
        return [spell(frame) for frame in animkit.frames(scene(text, **arts), range(count))]

    return film


@pytest.fixture
def sprites(scene):
    """Each frame's actors, for a 100×100 scene whose one layer holds these sprites."""

    def sprites(count, text, top="", **arts):
        text = text.replace("[[sprite]]", "[[layer.sprite]]")
        loaded = scene(f'size = [100, 100]\n{top}\n[[layer]]\ntype = "sprites"\n{text}', **arts)
        return list(animkit.actors(loaded, range(count)))

    return sprites
