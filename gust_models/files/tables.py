"""The tables that GUST writes: each is declared once, and read and written from that."""

import json
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl

from gust_models.errors import GustError

FORMAT_VERSION = 1
# Spreadsheets run a cell that starts like this, unless an apostrophe comes first.
_FORMULA = r"'*(?:[=+@\t\r]|-.)"
_MAX_HEADER_BYTES = 1 << 22
_ROWS_AT_ONCE = 200_000
_LINE = "__line"
_KINDS = {int: "a whole number", float: "a number with a decimal point", bool: "true or false"}


@dataclass(frozen=True)
class Column:
    name: str
    kind: type[str | int | float | bool]
    meaning: str
    # Tables from before it was added are read with it empty.
    added_later: bool = False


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
    # What later steps rely on: rows, a value in each of these columns, and no `key` twice.
    filled: tuple[str, ...] = ()
    key: str | None = None

    @cached_property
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

    def write(self, table: Table, path: str | Path) -> None:
        """Write the declared columns, then any others that `table` has."""
        others = [name for name in table.rows.columns if name not in self.schema]
        rows = table.rows.select(*self.schema, *others)
        facts = {"format": f"gust-{self.name} {FORMAT_VERSION}", **table.facts}
        write_rows(rows, Path(path), facts)

    def read(self, path: str | Path) -> Table:
        """Read what `write` wrote, also after a spreadsheet has saved it again."""
        path = Path(path)
        content = path.read_bytes()
        head = self._read_head(content, path)
        self._require_columns(head.names, path)
        try:
            rows = head.parse(content, self.schema)
        except pl.exceptions.PolarsError:
            rows = self._cast_cells(head, content, path)
        absent = (column for column in self.columns if column.name not in rows.columns)
        rows = rows.with_columns(pl.lit(None).cast(c.kind).alias(c.name) for c in absent)
        rows = rows.with_row_index(_LINE, head.lines + 2)
        is_blank = pl.all_horizontal(pl.exclude(_LINE).is_null())
        if rows.select(is_blank.any()).item():
            rows = rows.filter(~is_blank)
        self._require_values(rows, path)
        unguarded = pl.col(pl.String).str.replace(f"^'({_FORMULA})", "${1}")
        return Table(rows.drop(_LINE).with_columns(unguarded), head.facts)

    def _read_head(self, content: bytes, path: Path) -> "_Head":
        if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise GustError(f"{path} was saved as UTF-16; save it as UTF-8, with tabs")
        head = _Head.of(content)
        name, _, version = str(head.facts.pop("format", "")).partition(" ")
        if name != f"gust-{self.name}":
            raise GustError(
                f"{path} is not a {self.name} table, or has lost its leading # lines; "
                f"`gust {self.written_by}` writes one"
            )
        if not version.isdigit() or int(version) > FORMAT_VERSION:
            raise GustError(f"{path} was written by a later GUST; upgrade to read it")
        return head

    def _require_columns(self, header: list[str], path: Path) -> None:
        for column in self.columns:
            name = column.name
            if name not in header and not column.added_later:
                near = get_close_matches(name, set(header) - set(self.schema), n=1)
                hint = f" (the nearest is '{near[0]}')" if near else ""
                raise GustError(f"{path}: the column '{name}' is missing{hint}")
            if header.count(name) > 1:
                raise GustError(f"{path} has two columns called '{name}'")

    def _cast_cells(self, head: "_Head", content: bytes, path: Path) -> pl.DataFrame:
        """The slower way, which reads R's NA and can name the cell that is wrong."""
        try:
            cells = head.parse(content, {})
        except pl.exceptions.PolarsError as error:
            raise GustError(f"{path} is damaged: {str(error).splitlines()[0]}") from error
        for column in self.columns:
            if column.kind is not str and column.name in cells.columns:
                text = cells[column.name].str.strip_chars().replace(["NA", ""], None)
                values = _cast(text, column.kind)
                if len(wrong := (text.is_not_null() & values.is_null()).arg_true()):
                    raise GustError(
                        f"{path}, line {head.lines + 2 + wrong[0]}: {column.name} must be "
                        f"{_KINDS[column.kind]}, not '{text[wrong[0]][:40]}'"
                    )
                cells = cells.with_columns(values)
        return cells

    def _require_values(self, rows: pl.DataFrame, path: Path) -> None:
        if self.filled and rows.is_empty():
            raise GustError(f"{path} has no rows; write it again with `gust {self.written_by}`")
        faults = {f"{name} is empty": pl.col(name).is_null() for name in self.filled}
        for name in self.filled:
            if self.schema[name] == pl.Float64:
                faults[f"{name} is no finite number"] = ~pl.col(name).is_finite()
        if self.key:
            faults[f"the {self.key} is repeated"] = ~pl.col(self.key).is_first_distinct()
        for found in rows.select(**faults):
            if found.any():
                raise GustError(f"{path}, line {rows[_LINE].filter(found)[0]}: {found.name}")


@dataclass(frozen=True)
class _Head:
    """A table's leading `#` lines and its column names."""

    facts: dict[str, Any]
    lines: int
    names: list[str]
    separator: str

    @classmethod
    def of(cls, content: bytes) -> "_Head":
        lines = content[:_MAX_HEADER_BYTES].decode("utf-8-sig", "replace").split("\n")
        count = next((i for i, line in enumerate(lines) if not line.startswith(("#", '"#'))), 0)
        separator = max("\t,;", key=lines[count].count)
        pairs = (_fact_text(line, separator).partition(": ") for line in lines[:count])
        names = [name.strip('"\r') for name in lines[count].split(separator)]
        return cls({key: _parse_fact(value) for key, _, value in pairs}, count, names, separator)

    def parse(self, content: bytes, types: Mapping[str, Any]) -> pl.DataFrame:
        return pl.read_csv(
            content,
            separator=self.separator,
            skip_lines=self.lines,
            infer_schema=False,
            schema_overrides=types,
            null_values="",
        )


def _fact_text(line: str, separator: str) -> str:
    """A spreadsheet pads the line with empty cells, and may put it in quotes."""
    if quoted := re.match(r'"((?:[^"]|"")*)"', line):
        line = quoted[1].replace('""', '"')
    return line.rstrip(f"\r{separator}").removeprefix("# ")


def _cast(text: pl.Series, kind: type) -> pl.Series:
    """Null where the text is not of the kind."""
    if kind is bool:
        return text.str.to_lowercase().replace_strict({"true": True, "false": False}, default=None)
    # pandas writes 7.0 in a column of whole numbers that has gaps.
    return (text.str.strip_suffix(".0") if kind is int else text).cast(kind, strict=False)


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
            # Through Python's file, whose errors tell a full disk from other failures.
            part.write_csv(text := BytesIO(), separator="\t", include_header=not start)
            file.write(text.getbuffer())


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
