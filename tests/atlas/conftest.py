from tests.atlas.builders import world  # noqa: F401
