"""The tables that GUST writes: each is declared once, and read and written from that."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import polars as pl

from gust_models.errors import GustError

FORMAT_VERSION = 1
# Spreadsheets run a cell that starts like this, unless an apostrophe comes first.
_FORMULA = r"'*(?:[=+@\t\r]|-.)"
_MAX_HEADER_BYTES = 1 << 22
_ROWS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Column:
    name: str
    kind: type[str | int | float | bool]
    meaning: str


@dataclass(frozen=True)
class Table:
    """Rows, and the facts about them that stand in the file's leading `#` lines."""

    rows: pl.DataFrame
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class TableFormat:
    name: str
    written_by: str
    columns: tuple[Column, ...]

    @property
    def schema(self) -> pl.Schema:
        return pl.Schema({column.name: column.kind for column in self.columns})

    def conform(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The declared columns, in their order and types; absent ones are empty."""
        return rows.select(
            (pl.col(name) if name in rows.columns else pl.repeat(None, pl.len()))
            .cast(kind)
            .alias(name)
            for name, kind in self.schema.items()
        )

    def write(self, table: Table, path: Path) -> None:
        """Write the declared columns, then any others that `table` has."""
        others = [name for name in table.rows.columns if name not in self.schema]
        rows = table.rows.select(*self.schema, *others)
        write_rows(rows, path, {"format": f"gust-{self.name} {FORMAT_VERSION}", **table.facts})

    def read(self, path: Path) -> Table:
        facts, fact_lines, header = self._read_head(path)
        for name in self.schema:
            if name not in header:
                near = get_close_matches(name, set(header) - set(self.schema), n=1)
                hint = f" (the nearest is '{near[0]}')" if near else ""
                raise GustError(f"{path}: the column '{name}' is missing{hint}")
        try:
            rows = pl.read_csv(
                path.read_bytes(),
                separator="\t",
                skip_lines=fact_lines,
                infer_schema=False,
                schema_overrides=self.schema,
            )
        except pl.exceptions.PolarsError as error:
            raise GustError(f"{path} is damaged: {str(error).splitlines()[0]}") from error
        unguarded = pl.col(pl.String).str.replace(f"^'({_FORMULA})", "${1}")
        return Table(rows.with_columns(unguarded), facts)

    def _read_head(self, path: Path) -> tuple[dict[str, Any], int, list[str]]:
        with path.open(encoding="utf-8-sig", errors="replace") as text:
            lines = text.read(_MAX_HEADER_BYTES).split("\n")
        count = next((i for i, line in enumerate(lines) if not line.startswith("#")), 0)
        pairs = (line.removeprefix("# ").rstrip("\t").partition(": ") for line in lines[:count])
        facts = {key: _parse_fact(value) for key, _, value in pairs}
        name, _, version = str(facts.pop("format", "")).partition(" ")
        if name != f"gust-{self.name}":
            raise GustError(
                f"{path} is not a {self.name} table; `gust {self.written_by}` writes one"
            )
        if not version.isdigit() or int(version) > FORMAT_VERSION:
            raise GustError(f"{path} was written by a later GUST; upgrade to read it")
        return facts, count, lines[count].split("\t")


def write_rows(rows: pl.DataFrame, path: Path, facts: Mapping[str, Any] | None = None) -> None:
    """Write tab-separated text in which users' words stay words, also in a spreadsheet."""
    names = pl.select(_guarded(pl.lit(pl.Series(rows.columns)))).to_series()
    rows = rows.rename(dict(zip(rows.columns, names, strict=True)))
    with path.open("wb") as file:
        for key, value in (facts or {}).items():
            file.write(f"# {key}: {_format_fact(value)}\n".encode())
        for start in range(0, max(len(rows), 1), _ROWS_AT_ONCE):
            part = rows.slice(start, _ROWS_AT_ONCE).with_columns(
                _guarded(pl.col(pl.String, pl.Categorical).cast(pl.String))
            )
            part.write_csv(file, separator="\t", include_header=not start)


def _guarded(text: pl.Expr) -> pl.Expr:
    return text.str.replace(f"^({_FORMULA})", "'${1}")


def write_json(content: Mapping[str, Any], path: Path) -> None:
    path.write_text(json.dumps(content, indent=2, default=str) + "\n", encoding="utf-8")


def _format_fact(value: Any) -> str:
    """Plain text as it is; anything else as JSON, which also keeps it on its line."""
    is_plain = isinstance(value, str) and value.isprintable() and _parse_fact(value) == value
    return value if is_plain else json.dumps(value)


def _parse_fact(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
