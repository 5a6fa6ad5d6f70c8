"""All that is wrong with an input, gathered so that one message can tell it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.quoting import shortened

_LINES_SHOWN = 5
_FAULTS_SHOWN = 30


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

    def add_lines(self, path: Path, rows: pl.DataFrame, problem: str, value: str) -> None:
        """As `add_rows`, for rows that are all from `path`."""
        self.add_rows(rows.with_columns(file=pl.lit(str(path))), problem, value)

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


def _describe(file: str, problem: str, count: int, examples: list[tuple[int, str | None]]) -> str:
    lines = ", ".join(f"{n} ('{shortened(value)}')" if value else str(n) for n, value in examples)
    more = f" and {count - len(examples):,} more" if count > len(examples) else ""
    return f"{file}, line{'s' if count > 1 else ''} {lines}{more}: {problem}"
