"""Run one tool, and read what it made."""

import csv
from dataclasses import dataclass

from server import Galaxy


@dataclass
class Job:
    galaxy: Galaxy
    details: dict

    def output(self, name):
        return dataset(self.details["outputs"][name]["id"])

    def text(self, name):
        return self.galaxy.api.datasets.download_dataset(self.output(name)["id"]).decode()

    def column(self, name, heading):
        lines = (line for line in self.text(name).splitlines() if not line.startswith("# "))
        return [row[heading] for row in csv.DictReader(lines, delimiter="\t")]


def dataset(identifier):
    return {"src": "hda", "id": identifier}


def run_tool(galaxy, history, tool, inputs, state="ok"):
    job = galaxy.api.tools.run_tool(history, tool, inputs)["jobs"][0]["id"]
    galaxy.api.jobs.wait_for_job(job, interval=0.5, maxwait=600, check=False)
    details = galaxy.api.jobs.show_job(job, full_details=True)
    assert details["state"] == state, details["stderr"]
    return Job(galaxy, details)
