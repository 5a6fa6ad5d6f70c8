"""Run a Galaxy to click through, until it is interrupted."""

import json
import os
import signal
from contextlib import suppress

from configuration import ADMIN, EXAMPLES, workflows
from server import HOME, Galaxy, running_galaxy, stop_on_sigterm
from uploads import upload, upload_list

_HISTORY = "GUST examples (simulated)"
_FILES = {"strains.csv": "csv", "labels.tsv": "tabular", "simulated.ref": "npz"}
_LISTS = {
    "One cohort": {"cohort": "cohort.maf"},
    "Two cohorts": {"whole": "cohort.maf", "half": "half.maf"},
    "Feature tables": {"features.tsv": "features.tsv"},
}


def add_workflows(galaxy: Galaxy) -> None:
    present = {workflow["name"] for workflow in galaxy.api.workflows.get_workflows()}
    for path in workflows():
        if json.loads(path.read_text())["name"] not in present:
            galaxy.api.workflows.import_workflow_from_local_path(str(path))


def add_examples(galaxy: Galaxy) -> None:
    if galaxy.api.histories.get_histories(name=_HISTORY):
        return
    history = galaxy.api.histories.create_history(_HISTORY)["id"]
    for name, datatype in _FILES.items():
        upload(galaxy, history, EXAMPLES / name, datatype)
    for name, files in _LISTS.items():
        elements = {element: EXAMPLES / file for element, file in files.items()}
        upload_list(galaxy, history, name, elements, "tabular")


def main() -> None:
    port = int(os.environ.get("GUST_GALAXY_PORT", "8080"))
    print("Starting Galaxy, which takes about a minute.", flush=True)
    with running_galaxy(HOME / "server", port) as galaxy:
        add_workflows(galaxy)
        add_examples(galaxy)
        print(
            f"Open {galaxy.url} and log in as {ADMIN} with the password {galaxy.password}\n"
            f"Under Histories, switch to '{_HISTORY}'. Under Workflows, run\n"
            "'GUST: calls to drivers' on 'One cohort', with the reference 'Simulated genome'.\n"
            "Ctrl-C stops Galaxy.",
            flush=True,
        )
        signal.pause()


if __name__ == "__main__":
    stop_on_sigterm()
    with suppress(KeyboardInterrupt):
        main()
