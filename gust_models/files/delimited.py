"""Users' own tables and lists, as people really save them: TSV, CSV or xlsx."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import (
    BLOCK_BYTES,
    MAX_WORKBOOK_BYTES,
    ZIP,
    Block,
    split_blocks,
    workbook_sheets,
)
from gust_models.files.cells import read_cells, split_line
from gust_models.files.compressed import MAX_WHOLE_FILE_BYTES, open_bytes
from gust_models.files.faults import Faults
from gust_models.files.headers import Columns, Header, find_header
from gust_models.files.quoting import listed, shortened

Sheets = dict[str, Iterator[Block]]

MAX_LIST_BYTES = 1 << 25
_BATCH_ROWS = 300_000
# "#7" may be a mouse, and "#N/A" is what a spreadsheet writes for a failed look-up.
_COMMENT = r"^#(?:[^0-9N]|N[^/A]|$)|^```"
_NOT_UTF8 = "not UTF-8 text; save the file as UTF-8"
_PADDING = " \t\xa0\u200b\ufeff"


@dataclass(frozen=True)
class UserTable:
    """A table whose header has been found, and whose rows are still to be read."""

    path: Path
    preamble: str
    header: Header
    blocks: Iterator[Block]

    def batches(self, faults: Faults, keep_others: bool = False) -> Iterator[pl.DataFrame]:
        """`line` and the columns that are present, as stripped text; null where empty."""
        places = {**self.header.places, **(self._other_places() if keep_others else {})}
        width = len(self.header.cells)
        used = sorted({index for indices in places.values() for index in indices})
        for block in self.blocks:
            all_cells = read_cells(
                self.path, block, self.header.separator, width, [0, *used, width]
            )
            is_ascii = block.data.isascii()
            is_bare = is_ascii and self.header.separator == "\t" and not _has_padding(block.data)
            for start in range(0, max(len(all_cells), 1), _BATCH_ROWS):
                cells = all_cells.slice(start, _BATCH_ROWS)
                cells = self._data_rows(cells if is_bare else _stripped(cells), used)
                self._check(cells, places, faults, is_ascii)
                yield cells.select("line", **{name: str(at[0]) for name, at in places.items()})

    def _other_places(self) -> dict[str, list[int]]:
        taken = {index for indices in self.header.places.values() for index in indices}
        others: dict[str, list[int]] = {}
        for index, cell in enumerate(self.header.cells):
            if cell and index not in taken:
                name = f"{cell}_" if cell == "line" or cell in self.header.places else cell
                others.setdefault(name, []).append(index)
        return others

    def _data_rows(self, cells: pl.DataFrame, used: list[int]) -> pl.DataFrame:
        """Without empty rows, comments, and the headers that joining files leaves behind."""
        is_header = pl.all_horizontal(
            pl.col(str(index)).eq_missing(self.header.cells[index]) for index in used
        )
        is_empty = pl.all_horizontal(pl.col(str(index)).is_null() for index in used)
        is_comment = pl.col("0").str.contains(_COMMENT).fill_null(False)
        return cells.filter(~(is_header | is_empty | is_comment))

    def _check(
        self, cells: pl.DataFrame, places: dict[str, list[int]], faults: Faults, is_ascii: bool
    ) -> None:
        def check(is_wrong: pl.Expr, problem: str, index: int) -> None:
            if cells.select(is_wrong.any()).item():
                faults.add_lines(self.path, cells.filter(is_wrong), problem, str(index))

        width = len(self.header.cells)
        check(
            pl.col(str(width)).is_not_null(),
            f"more cells than the header's {width}; name every column, and put quotes around "
            "a cell that holds the separator",
            width,
        )
        for first, *repeats in places.values():
            column, heading = pl.col(str(first)), shortened(self.header.cells[first])
            if not is_ascii:
                check(column.str.contains("\ufffd"), _NOT_UTF8, first)
            for repeat in repeats:
                problem = f"two columns named '{heading}' differ; remove or rename one"
                check(column.ne_missing(pl.col(str(repeat))), problem, first)


def read_user_table(
    path: Path, columns: Columns, required: Sequence[str] = (), keep_others: bool = False
) -> pl.DataFrame:
    """Read a table, given the accepted headings of each of our columns, best first.

    Returns stripped text, null where a cell is empty or a column absent, and the integer `line`.
    With `keep_others`, the remaining columns follow under their own headings.
    """
    rows = pl.concat(read_user_batches(path, columns, required, keep_others))
    absent = {name: pl.lit(None, pl.String) for name in columns if name not in rows.columns}
    return rows.with_columns(**absent).select(*columns, pl.exclude(*columns))


def read_user_batches(
    path: Path,
    columns: Columns,
    required: Sequence[str],
    keep_others: bool = False,
    limit: int = MAX_WHOLE_FILE_BYTES,
) -> Iterator[pl.DataFrame]:
    """As `read_user_table`, without the absent columns. Faults are raised after the last batch."""
    faults = Faults()
    with open_sheets(path, limit) as sheets:
        table = open_table(path, sheets, columns, lambda _: required)
        yield from table.batches(faults, keep_others)
    faults.raise_any()


def headings(path: Path, columns: Columns) -> set[str]:
    """Those of `columns` that the file's header has; none if it has no header."""
    with open_sheets(path) as sheets:
        headers = [find_header(next(blocks), columns) for blocks in sheets.values()]
    return {name for header in headers if header for name in header.places}


def read_user_list(path: Path) -> list[str]:
    """The first cell of each line, or all the cells of a lone line. Comments are left out."""
    with open_sheets(path, MAX_LIST_BYTES) as sheets:
        return list_items(path, next(iter(sheets.values())))


def list_items(path: Path, blocks: Iterable[Block]) -> list[str]:
    lines = pl.concat(content_lines(block) for block in blocks)["text"]
    separator = next((mark for mark in "\t;," if lines.str.contains(mark).any()), "\t")
    rows = [split_line(line, separator) for line in lines]
    # A workbook's list need not stand in its first column.
    first = min((next((i for i, cell in enumerate(row) if cell), 0) for row in rows), default=0)
    cells = rows[0] if len(rows) == 1 else [row[first] for row in rows]
    if any("\ufffd" in cell for cell in cells):
        raise GustError(f"{path}: {_NOT_UTF8}")
    return [name for cell in cells if (name := cell.strip(_PADDING))]


def content_lines(block: Block) -> pl.DataFrame:
    """`line` and `text`, without comments and empty rows."""
    text = pl.col("text")
    return block.lines().filter(~text.str.contains(_COMMENT) & text.str.contains(r'[^\s,;"]'))


@contextmanager
def open_sheets(path: Path, limit: int = MAX_WHOLE_FILE_BYTES) -> Iterator[Sheets]:
    with open_bytes(path) as stream:
        yield read_sheets(path, stream.read(BLOCK_BYTES), stream, limit)


def read_sheets(path: Path, start: bytes, stream: BinaryIO, limit: int) -> Sheets:
    """The sheets of a workbook, or a text file as one sheet. `start` came from `stream`."""
    if not start.startswith(ZIP):
        return {"": split_blocks(path, start, stream, limit)}
    sheets = workbook_sheets(path, start + stream.read(MAX_WORKBOOK_BYTES))
    if not sheets:
        raise GustError(f"{path} is empty")
    return {name: iter([block]) for name, block in sheets.items()}


def open_table(
    path: Path,
    sheets: Sheets,
    columns: Columns,
    required: Callable[[Collection[str]], Sequence[str]],
) -> UserTable:
    """The one sheet that has all the columns that are `required`, given those it has."""
    tables = {
        name: table
        for name, blocks in sheets.items()
        if (table := _find_table(path, blocks, columns))
    }
    if not tables:
        raise GustError(f"{path} has no header row")
    lacking = {
        name: table.header.missing(columns, required(table.header.places))
        for name, table in tables.items()
    }
    whole = [name for name in tables if tables[name].header.places and not lacking[name]]
    if len(whole) > 1:
        raise GustError(
            f"{path}: the sheets {listed(whole)} could each be the table; keep one of them"
        )
    best = max(whole or tables, key=lambda name: len(tables[name].header.places))
    table, missing = tables[best], lacking[best]
    if not table.header.places:
        missing = missing or table.header.missing(columns, list(columns)[:1])
        missing.append("the table needs a header row")
    if missing:
        raise GustError(f"{path}: {'; '.join(missing)}")
    return table


def _has_padding(data: bytes) -> bool:
    return b" " in data or b'"' in data


def _stripped(cells: pl.DataFrame) -> pl.DataFrame:
    stripped = pl.col(pl.String).str.strip_chars(_PADDING)
    return cells.with_columns(pl.when(stripped != "").then(stripped))


def _find_table(path: Path, blocks: Iterator[Block], columns: Columns) -> UserTable | None:
    first = next(blocks)
    header = find_header(first, columns)
    if header is None:
        return None
    preamble = first.data[: header.end].decode(errors="replace")
    return UserTable(path, preamble, header, chain([first.after(header.end)], blocks))
