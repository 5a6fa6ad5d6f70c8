import pytest

from tests.inputs.builders import write


@pytest.fixture
def file(tmp_path):
    """Write content to a scratch file, and return its path."""
    return lambda content, name="calls": write(tmp_path / name, content)
