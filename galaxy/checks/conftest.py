"""These tests need a running Galaxy, which galaxy/test.sh starts and describes in a variable."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from server import Galaxy


@pytest.fixture(scope="session")
def galaxy():
    return Galaxy(**json.loads(os.environ["GUST_GALAXY"]))


@pytest.fixture
def history(galaxy, request):
    return galaxy.api.histories.create_history(request.node.name)["id"]


@pytest.fixture
def run_program(tmp_path):
    """Run one of planemo's programs, and insist that it succeeds."""

    def run(name, *arguments):
        command = [Path(sys.executable).with_name(name), *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        if done.returncode:
            pytest.fail(f"{done.stdout[-8000:]}\n{done.stderr[-8000:]}", pytrace=False)

    return run
