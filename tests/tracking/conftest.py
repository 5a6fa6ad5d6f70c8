from tests.atlas.builders import world  # noqa: F401
from tests.commands.builders import cohort  # noqa: F401
