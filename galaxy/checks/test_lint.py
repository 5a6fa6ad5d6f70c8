"""planemo's linters, with warnings as failures. They need no Galaxy and no network."""

import pytest
from configuration import DATA_MANAGER, GALAXY, TOOLS

STRICT = ("--fail_level", "warn", "--report_level", "warn")


def test_wrappers(run_program):
    run_program("planemo", "lint", *STRICT, TOOLS, DATA_MANAGER / "data_manager")


@pytest.mark.parametrize("folder", [TOOLS, DATA_MANAGER], ids=lambda path: path.name)
def test_tool_shed_repository(run_program, folder):
    # The linter that is skipped would ask the public Tool Shed for earlier versions.
    run_program("planemo", "shed_lint", *STRICT, "--skip", "version_bumped", folder)


def test_workflows(run_program):
    run_program("planemo", "workflow_lint", *STRICT, "--iwc", *GALAXY.glob("workflows/*"))
