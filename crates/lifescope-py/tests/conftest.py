import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture(autouse=True)
def in_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def command():
    """Gives the JSON that the `lifescope` program prints for these arguments."""
    program = os.environ.get("LIFESCOPE")
    assert program, "set LIFESCOPE to the lifescope program, or run scripts/test-python"

    def run(*arguments):
        return json.loads(subprocess.check_output([program, *map(str, arguments), "--json"]))

    return run
