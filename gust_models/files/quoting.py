"""Users' text inside messages and figures. Importing this module loads nothing heavy."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_NAMES_LISTED = 5
_NAMES_MATCHED = 10
_VALUE_LENGTH = 60


def printable(text: str) -> str:
    """On one line, and without characters that could steer a terminal."""
    return "".join(char if char.isprintable() else "?" for char in text)


def shortened(text: str) -> str:
    """A user's text, fit to be quoted in a message."""
    return printable(text if len(text) <= _VALUE_LENGTH else text[:_VALUE_LENGTH] + "...")


def first_few(names: Sequence[str], most: int) -> str:
    """At most so many names between commas, and dots if there are more."""
    return ", ".join(names[:most]) + (", ..." if len(names) > most else "")


def listed(names: Sequence[str]) -> str:
    """The first few of a user's names, each in quotes."""
    return first_few([f"'{shortened(name)}'" for name in names], _NAMES_LISTED)


def with_nearest(wanted: Sequence[str], present: Iterable[str]) -> str:
    """Names that were not found, each with the most similar one that was."""
    by_lower = {name.lower(): name for name in sorted(present)}
    phrases = []
    for name in wanted[:_NAMES_MATCHED]:
        near = get_close_matches(name.lower(), by_lower, n=1, cutoff=0)
        phrases.append(f"'{shortened(name)}' (the nearest is '{shortened(by_lower[near[0]])}')")
    rest = len(wanted) - len(phrases)
    return ", ".join(phrases) + (f" and {rest:,} more" if rest else "")
