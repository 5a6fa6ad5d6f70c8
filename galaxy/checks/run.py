"""Run the checks that are named, each kind on a fresh Galaxy of the kind that it needs."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from configuration import tool_ids, workflows
from mirror import ensembl_mirror
from server import HOME, Galaxy, free_port, running_galaxy, stop_on_sigterm

_FIRST_WORKFLOW = "test_workflows.py::test_workflow[gust-drivers]"
_LINT, _MLFLOW, _IMAGES = "lint", "mlflow", "images"
# These share one Galaxy, and run side by side.
_TOGETHER = {
    **{path.stem: f"test_workflows.py::test_workflow[{path.stem}]" for path in workflows()},
    "forms": "test_workflows.py::test_form",
    "browser": "test_browser.py",
    "names": "test_names.py",
    **{
        tool.removeprefix("gust_").replace("_", "-"): f"test_tools.py::test_tool[{tool}]"
        for tool in tool_ids()
    },
}
_ALL = [_LINT, *_TOGETHER, _MLFLOW, _IMAGES]


def start_pytest(*arguments: str, galaxy: Galaxy | None = None) -> subprocess.Popen[bytes]:
    variables = {"GUST_GALAXY": json.dumps(asdict(galaxy))} if galaxy else {}
    command = [sys.executable, "-m", "pytest", "--quiet", *arguments]
    return subprocess.Popen(command, cwd=Path(__file__).parent, env=os.environ | variables)


def check_on_host(names: list[str]) -> list[int]:
    together = [test for name, test in _TOGETHER.items() if name in names]
    statuses = []
    folder = _emptied("test")
    with ensembl_mirror(folder / "mirror") as url:
        os.environ["GUST_ENSEMBL_URL"] = url
        with running_galaxy(folder, free_port()) as galaxy:
            if together:
                workers = f"--numprocesses={min(4, len(together))}"
                statuses.append(start_pytest(workers, *together, galaxy=galaxy).wait())
            # It changes the environment of every job, so it runs alone.
            if _MLFLOW in names:
                statuses.append(start_pytest("test_mlflow.py", galaxy=galaxy).wait())
    return statuses


def check_in_images() -> int:
    with running_galaxy(_emptied("test-images"), free_port(), os.environ["GUST_ENGINE"]) as galaxy:
        return start_pytest(_FIRST_WORKFLOW, "test_images.py", galaxy=galaxy).wait()


def _emptied(name: str) -> Path:
    shutil.rmtree(HOME / name, ignore_errors=True)
    (HOME / name).mkdir()
    return HOME / name


def main(words: list[str]) -> int:
    names = (
        [_LINT, "gust-drivers", "forms"]
        if words == ["ci"]
        else [w.replace("_", "-") for w in words]
    )
    names = names or _ALL
    if unknown := set(names).difference(_ALL):
        sys.exit(f"There is no check '{min(unknown)}'. Give ci, or any of: {' '.join(_ALL)}")
    # No test may write to the MLflow server of whoever runs it.
    for variable in [name for name in os.environ if name.startswith("MLFLOW_")]:
        del os.environ[variable]
    linting = start_pytest("test_lint.py") if _LINT in names else None
    statuses = check_on_host(names) if set(names) - {_LINT, _IMAGES} else []
    statuses += [check_in_images()] if _IMAGES in names else []
    statuses += [linting.wait()] if linting else []
    print("Some Galaxy checks FAILED." if any(statuses) else "All Galaxy checks passed.")
    return int(any(statuses))


if __name__ == "__main__":
    stop_on_sigterm()
    sys.exit(main(sys.argv[1:]))
