"""What a stranger's machine gets: the pins, the package and the demo."""

import re
import sys
import tomllib
from importlib.metadata import version

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.commands.builders import ROOT, execute

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_the_lock_satisfies_every_dependency():
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)", (ROOT / "requirements.lock").read_text()))
    wanted = PROJECT["project"]["dependencies"] + PROJECT["project"]["optional-dependencies"]["dev"]
    for needed in map(Requirement, wanted):
        name = canonicalize_name(needed.name)
        assert name in pins and pins[name] in needed.specifier, f"run `make lock` for {needed}"
        assert version(name) in needed.specifier


def test_the_wheel_leaves_out_no_package_and_no_data():
    settings = PROJECT["tool"]["setuptools"]
    for path in (ROOT / "gust_models").rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            assert ".".join(path.parent.relative_to(ROOT).parts) in settings["packages"]
            assert any(map(path.match, ["*.py", *settings["package-data"]["*"]])), path


def test_the_demo_finds_drivers_and_fills_a_registry_of_its_own(tmp_path):
    from mlflow import MlflowClient

    elsewhere = {"MLFLOW_TRACKING_URI": f"sqlite:///{tmp_path / 'lab.db'}"}
    out, err = execute(
        sys.executable, ROOT / "examples/demo.py", "demo", cwd=tmp_path, env=elsewhere
    )
    assert "SIMULATED" in out and not err and not (tmp_path / "lab.db").exists()
    found, others = map(int, re.search(r"Found (\d+) of 10 .* called (\d+) other", out).groups())
    assert found >= 7 and others <= 2
    store = re.search(r"--backend-store-uri (\S+)", out)[1]
    versions = MlflowClient(store).search_model_versions()
    assert {(v.name, int(v.version), v.tags.get("source_version")) for v in versions} == {
        *(("gust-human", n, None) for n in (1, 2)),
        *(("gust-mouse", n, f"models:/gust-human/{n}") for n in (1, 2)),
    }
