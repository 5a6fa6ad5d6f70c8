import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from gust_tools.cli import main

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data, which is no part of the project."""
    if not (SHARED / "data").is_dir():
        if os.environ.get("CI"):
            pytest.fail("../shared/data is missing, and CI must run the real-data tests")
        pytest.skip("needs the real data in ../shared")
    return SHARED / "data"


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def gust(capsys, tmp_path, monkeypatch):
    """Run a command in this process, in a scratch folder, and insist on its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)

    def run(*argv, status=0):
        try:
            code = main([str(word) for word in argv])
        except SystemExit as stop:
            code = stop.code
        outcome = Outcome(code, *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return run
