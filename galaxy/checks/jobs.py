"""Run one tool, and read what it made."""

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
        rows = [line.split("\t") for line in self.text(name).splitlines() if line[:2] != "# "]
        return [row[rows[0].index(heading)] for row in rows[1:]]


def dataset(identifier):
    return {"src": "hda", "id": identifier}


def run_tool(galaxy, history, tool, inputs, state="ok"):
    job = galaxy.api.tools.run_tool(history, tool, inputs)["jobs"][0]["id"]
    galaxy.api.jobs.wait_for_job(job, interval=0.5, maxwait=600, check=False)
    details = galaxy.api.jobs.show_job(job, full_details=True)
    assert details["state"] == state, details["stderr"]
    return Job(galaxy, details)
