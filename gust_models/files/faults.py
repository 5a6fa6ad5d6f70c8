"""All that is wrong with an input, gathered so that one message can tell it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

import polars as pl

from gust_models.errors import GustError

_LINES_SHOWN = 5
_FAULTS_SHOWN = 30
_NAMES_SHOWN = 10
_VALUE_LENGTH = 60


class Faults:
    def __init__(self) -> None:
        self._messages: list[str] = []
        self._rows: dict[tuple[str, str], tuple[int, list[tuple[int, str | None]]]] = {}

    def __bool__(self) -> bool:
        return bool(self._messages or self._rows)

    def add(self, message: str) -> None:
        self._messages.append(message)

    def add_rows(self, rows: pl.DataFrame, problem: str, value: str | None = None) -> None:
        """Record `rows` (file, line) as having a problem, which the column `value` shows."""
        shown = pl.col(value).cast(pl.String) if value else pl.lit(None)
        for (file,), part in rows.group_by("file", maintain_order=True):
            part = part.unique("line", keep="first", maintain_order=True)
            count, examples = self._rows.get((file, problem), (0, []))
            examples += part.head(_LINES_SHOWN).select("line", shown.alias("shown")).rows()
            self._rows[file, problem] = (count + part.height, examples[:_LINES_SHOWN])

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Record a GustError from the block and carry on."""
        try:
            yield
        except GustError as error:
            self.add(str(error))

    def raise_any(self) -> None:
        messages = self._messages + [_describe(*key, *seen) for key, seen in self._rows.items()]
        if len(messages) == 1:
            raise GustError(messages[0])
        if messages:
            listed = messages[:_FAULTS_SHOWN]
            if len(messages) > len(listed):
                listed.append(f"and {len(messages) - len(listed)} more")
            raise GustError("\n  ".join([f"{len(messages)} faults in the input:", *listed]))


def shortened(text: str) -> str:
    """A user's text, fit to be quoted in a message."""
    text = text if len(text) <= _VALUE_LENGTH else text[:_VALUE_LENGTH] + "..."
    return "".join(char if char.isprintable() else "?" for char in text)


def listed(names: Sequence[str]) -> str:
    """The first few of a user's names, each in quotes."""
    shown = ", ".join(f"'{shortened(name)}'" for name in names[:_LINES_SHOWN])
    return f"{shown}, ..." if len(names) > _LINES_SHOWN else shown


def with_nearest(wanted: Sequence[str], present: Iterable[str]) -> str:
    """Names that were not found, each with the most similar one that was."""
    by_lower = {name.lower(): name for name in sorted(present)}
    phrases = []
    for name in wanted[:_NAMES_SHOWN]:
        near = get_close_matches(name.lower(), by_lower, n=1, cutoff=0)
        phrases.append(f"'{shortened(name)}' (the nearest is '{shortened(by_lower[near[0]])}')")
    rest = len(wanted) - len(phrases)
    return ", ".join(phrases) + (f" and {rest:,} more" if rest else "")


def _describe(file: str, problem: str, count: int, examples: list[tuple[int, str | None]]) -> str:
    lines = ", ".join(f"{n} ('{shortened(value)}')" if value else str(n) for n, value in examples)
    more = f" and {count - len(examples):,} more" if count > len(examples) else ""
    return f"{file}, line{'s' if count > 1 else ''} {lines}{more}: {problem}"
