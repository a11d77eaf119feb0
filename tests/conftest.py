import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from animkit.cli import cli

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def samples():
    """Other people's art, which is kept outside the repository."""
    if not os.environ.get("ANIMKIT_SAMPLES"):
        pytest.skip("ANIMKIT_SAMPLES is not set")
    return SAMPLES


SAMPLES = Path(os.environ.get("ANIMKIT_SAMPLES", "")).resolve()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command line in an empty folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
