"""Each wrapper's own tests, by Galaxy's test runner."""

import json

import pytest
from configuration import tool_ids


@pytest.mark.parametrize("tool", tool_ids())
def test_tool(galaxy, run_program, tmp_path, tool):
    server = ["-u", galaxy.url, "-k", galaxy.key, "-a", galaxy.key]
    run_program("galaxy-tool-test", *server, "-t", tool, "--with-reference-data", "-j", "out.json")
    tests = json.loads((tmp_path / "out.json").read_text())["tests"]
    assert {test["data"]["status"] for test in tests} == {"success"}
