"""The failures that users can cause and mend. Each message names the cause and the remedy."""


class GustError(Exception):
    """Bad data, or a file or service that cannot be used. Commands exit with status 1."""


class UsageError(GustError):
    """Options that are wrong, or wrong together. Commands exit with status 2."""
