from tests.commands.builders import cohort  # noqa: F401
