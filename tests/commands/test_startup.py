"""A command imports only what it needs."""

import re

import pytest

from gust_models import __version__
from gust_tools.cli import COMMANDS
from tests.commands.builders import execute, run_steps

MODELLING = {"skops", "sklearn", "mlflow", "pandas", "matplotlib"}


def imported(*argv):
    out, err = execute(*argv, env={"PYTHONPROFILEIMPORTTIME": "1"})
    packages = set(re.findall(r"(?m)^import time:.*\| +(\w+)", err))
    assert "gust_tools" in packages
    return out, packages


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_loads_nothing_heavy(command):
    out, packages = imported(f"gust-{command}", "--help")
    assert f"  gust {command} " in out
    assert not packages & {*MODELLING, "numpy", "polars", "scipy", "pysam"}


@pytest.mark.parametrize("method", ["default", "paper"])
def test_steps_without_a_model_load_no_modelling_library(cohort, tmp_path, method):
    def run(command, *arguments):
        unneeded = {"mlflow", "matplotlib"} if command == "predict" else MODELLING
        if command in ("estimate-selection", "featurize", "interpret", "compare-20-20"):
            unneeded = {*unneeded, "pysam", "sqlalchemy"}  # their images lack these too
        assert not imported("gust", command, *arguments)[1] & unneeded, command

    run_steps(run, cohort.inputs, tmp_path, method)


def test_the_overview_and_wrong_usage(gust):
    assert all(command in gust("--help").out for command in COMMANDS)
    assert gust("--version").out.strip() == __version__
    for argv in ((), ("anotate",), ("predict",), ("simulate", "--out", "o", "--threads", "0")):
        assert len(gust(*argv, status=2).err.splitlines()) == 2
