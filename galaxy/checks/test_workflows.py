"""Each workflow's own tests, by planemo."""

import json

import pytest
from configuration import workflows


@pytest.mark.parametrize("workflow", workflows(), ids=lambda path: path.stem)
def test_workflow(galaxy, run_program, tmp_path, workflow):
    server = ["--engine", "external_galaxy", "--galaxy_url", galaxy.url, "--no_shed_install"]
    keys = ["--galaxy_admin_key", galaxy.key, "--galaxy_user_key", galaxy.key]
    run_program("planemo", "test", *server, *keys, "--test_output_json", "out.json", workflow)
    tests = json.loads((tmp_path / "out.json").read_text())["tests"]
    assert {test["data"]["status"] for test in tests} == {"success"}


@pytest.mark.parametrize("workflow", workflows(), ids=lambda path: path.stem)
def test_form(galaxy, workflow):
    """The web page refuses to run a workflow that lacks one of its tools' fields."""
    api = galaxy.api
    imported = api.workflows.import_workflow_from_local_path(str(workflow))["id"]
    editor = api.make_get_request(f"{api.url}/workflows/{imported}/download?style=editor").json()
    assert editor["upgrade_messages"] == {}
