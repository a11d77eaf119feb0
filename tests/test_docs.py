"""The manual's examples run, its generated pages are current, and its links lead somewhere."""

import importlib.util
import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from pictures import read, save

import animkit

ROOT = Path(__file__).parent.parent
ASSETS = ROOT / "assets"
COMMANDS = "render", "preview", "info", "make-mask", "slice", "pack", "check", "diff", "reel"
GUIDE = "scenes", "motion", "events", "compositing", "text", "sound"


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)
    chosen = [block for block in found if block[0] in languages]
    assert chosen
    return chosen


@pytest.fixture
def follow(run, monkeypatch):
    """Do as a page says: save the files that it names, and run its commands."""

    def follow(page, *more):
        for language, text in blocks(page, "toml", "sh"):
            if named := language == "toml" and re.match(r"# (\S+\.toml)(, continued)?", text):
                with Path(named[1]).open("a" if named[2] else "w", encoding="utf-8") as file:
                    file.write(f"\n{text}")
            for line in text.splitlines() if language == "sh" else ():
                program, *arguments = shlex.split(line, comments=True)
                if program == "cd":
                    monkeypatch.chdir(*arguments)
                elif program == "animkit":
                    run(*arguments, *more if ".mp4" in line else ())

    return follow


def test_the_tutorial(follow):
    follow("docs/tutorial.md")
    assert animkit.info("fox.gif")["frames"] == 8
    assert animkit.info("run.gif")["size"] == [480, 270]
    assert Path("run.gif").stat().st_size <= 5_000_000


def test_the_recipes(follow):
    for folder in "scenery", "hero", "sheets":
        Path(folder).mkdir()
    backdrop, hero = read(ASSETS / "backdrop.bmp"), read(ASSETS / "hero.png")
    save("scenery/far.png", backdrop[210:370, :120])
    save("scenery/near.png", read(ASSETS / "clouds.png")[:160, :120])
    for number in range(3):
        save(f"hero/walk_{number}.png", hero[128:192, 64 * number :][:, :64])
    for name in "logo.png", "theme.wav", "hit.wav":
        shutil.copy(ASSETS / name, name)
    sheet = np.where(hero[..., 3:] > 127, hero | np.uint8([0, 0, 0, 255]), np.uint8([255, 0, 255, 255]))
    save("sheets/hero.png", sheet[:256:2, :192:2])
    save("tiles.png", backdrop[400:464, :64])
    Path("level1.tmx").write_text(
        '<map version="1.8" orientation="orthogonal" width="12" height="7" tilewidth="64" tileheight="64">'
        '<tileset firstgid="1" name="t" tilewidth="64" tileheight="64"><image source="tiles.png"/></tileset>'
        f'<layer name="g" width="12" height="7"><data encoding="csv">{"1," * 83}1</data></layer></map>'
    )
    follow("docs/recipes.md", "--frames", "250:253")
    assert {"banner.gif", "game.json", "game.png"} <= {path.name for path in Path().iterdir()}
    sizes = [animkit.info(name)["size"] for name in ("trailer.mp4", "vertical.mp4", "cover.gif", "strip.gif")]
    assert sizes == [[1920, 1080], [1080, 1920], [630, 500], [616, 260]]
    assert Path("cover.gif").stat().st_size <= 3_000_000
    assert "hero/right" in "".join(path.read_text() for path in Path().glob("game*.json"))


def test_the_page_on_trailers(follow):
    follow("docs/trailers.md", "--frames", "74:76")
    assert animkit.load("cut.toml").seconds == 8
    assert animkit.info("trailer.mp4")["size"] == [1920, 1080]


def test_the_readme(follow):
    animkit.new("roids", ".")
    follow("README.md")
    assert animkit.info("rocks.gif")["frames"] > 1


@pytest.mark.parametrize(
    "text",
    [text for page in GUIDE for _, text in blocks(f"docs/{page}.md", "toml")],
    ids=lambda text: text[:24],
)
def test_each_example_in_the_guide_draws_something(tmp_path, text):
    art = f"""
[art]
sky = {{ path = '{ASSETS}/backdrop.bmp' }}
hero = {{ path = '{ASSETS}/hero.png', cell = [64, 64], anchor = "center" }}
rock = {{ path = '{ASSETS}/asteroid.bmp', key = "auto", grid = [14, 1] }}
"""
    save(tmp_path / "logo.png", "rg by")
    for sound in "theme.ogg", "hit.wav":
        (tmp_path / sound).touch()
    (tmp_path / "a.toml").write_text(text + art, encoding="utf-8")
    assert animkit.frame(tmp_path / "a.toml", 60)[..., :3].any()


@pytest.mark.parametrize(
    "code", [code for _, code in blocks("docs/python.md", "python")], ids=["use", "build", "custom"]
)
def test_each_python_example_writes_a_file(tmp_path, code):
    exec(code, {})
    assert list(tmp_path.iterdir())


def test_every_option_and_public_name_is_in_the_manual(run):
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    helps = "".join(run(command, "--help").output for command in COMMANDS)
    options = set(re.findall(r"--[a-z][a-z-]+", helps)) - {"--output"}
    assert len(options) > 60
    # An option that is also a scene's key may be described as that key.
    missing = {
        each for each in options if each not in manual and f"`{each[2:].replace('-', '_')}`" not in manual
    }
    missing |= {name for name in animkit.__all__ if not re.search(rf"\b{name}\b", manual)}
    assert not missing


def test_generated_pages_are_current():
    spec = importlib.util.spec_from_file_location("generate", ROOT / "docs/generate.py")
    spec.loader.exec_module(generate := importlib.util.module_from_spec(spec))
    for name, text in generate.pages().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run python -m docs.generate"


def test_the_schema_takes_our_scenes_and_refuses_wrong_ones():
    jsonschema = pytest.importorskip("jsonschema", exc_type=ImportError)  # It cannot load under Wine.
    schema = jsonschema.Draft7Validator(json.loads(json.dumps(animkit.json_schema())))
    schema.check_schema(schema.schema)
    for path in [*animkit.list_presets().values(), *ROOT.glob("tests/golden/*.toml")]:
        schema.validate(tomllib.loads(path.read_text(encoding="utf-8")))
    for wrong in {"sise": [1, 1]}, {"size": [1, "a"]}, {"layer": [{"type": "stars", "art": "a"}]}:
        assert not schema.is_valid(wrong)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links(page):
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
