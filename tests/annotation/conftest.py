import pytest

from tests.annotation.builders import write_reference, write_table


@pytest.fixture
def table(tmp_path):
    return lambda rows, name="calls.tsv": write_table(tmp_path / name, rows)


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    return write_reference(tmp_path_factory.mktemp("reference") / "vole.ref")
