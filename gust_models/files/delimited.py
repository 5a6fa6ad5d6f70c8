"""Users' own tables and lists, as people really save them: TSV, CSV or xlsx."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, Protocol, runtime_checkable

import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.blocks import (
    BLOCK_BYTES,
    MAX_WORKBOOK_BYTES,
    ZIP,
    Block,
    split_blocks,
    workbook_sheets,
)
from gust_models.files.compressed import MAX_WHOLE_FILE_BYTES, open_bytes
from gust_models.files.faults import Faults
from gust_models.files.quoting import listed, shortened

_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_MAX_LINES_IN_CELL = 50
_SPARE_CELLS = 1 << 22

Columns = Mapping[str, Sequence[str]]

_SEPARATORS = "\t,;| "
_CONTENT_LINE = re.compile(rb"(?m)^(?!#)[\t,;| ]*[^\t,;| \n].*\n")
_MAX_TITLE_LINES = 30
_MAX_HEADER_BYTES = 1 << 18

Sheets = dict[str, Iterator[Block]]

MAX_LIST_BYTES = 1 << 25
_BATCH_ROWS = 300_000
# "#7" may be a mouse, and "#N/A" is what a spreadsheet writes for a failed look-up.
_COMMENT = r"^#(?:[^0-9N]|N[^/A]|$)|^```"
# What messages call a table that is no file.
FRAME = Path("the data frame")
_NOT_UTF8 = "not UTF-8 text; save the file as UTF-8"
_PADDING = " \t\xa0\u200b\ufeff"


def split_line(line: str, separator: str) -> list[str]:
    """The cells of one line. A quote counts only where a pair encloses a whole cell."""
    if separator == " ":
        line = re.sub(" +", " ", line.strip())
    if '"' not in line:
        return line.split(separator)
    mark = re.escape(separator)
    cells = re.findall(f"(?: *({_QUOTED}) *|([^{mark}]*)){mark}", line + separator)
    return [quoted[1:-1].replace('""', '"') if quoted else bare for quoted, bare in cells]


def read_cells(
    path: Path, block: Block, separator: str, width: int, wanted: Sequence[int]
) -> pl.DataFrame:
    """As `cut_cells`, for a table that may have quotes, or runs of spaces between its cells."""
    if separator == " ":
        text = block.lines()["text"].str.strip_chars().str.replace_all(" +", " ")
        block = replace(block, data=_joined(text))
    is_quoted = b'"' in block.data
    if is_quoted:
        block = replace(block, data=_with_sound_quotes(block, separator, width))
    return cut_cells(path, block, separator, width, wanted, is_quoted)


def cut_cells(
    path: Path,
    block: Block,
    separator: str,
    width: int,
    wanted: Sequence[int],
    is_quoted: bool = False,
) -> pl.DataFrame:
    """A row for each line: `line`, and the `wanted` cells under their indices as names.

    The cell at index `width` is the first that a line should not have.
    """
    numbers, data = pl.int_range(pl.len(), dtype=pl.Int64) + block.first_line, block.data
    if _is_sparse(block, wanted):
        lines = block.lines().filter(pl.col("text") != "")
        numbers, data = pl.lit(lines["line"]), _joined(lines["text"])
        if _is_sparse(replace(block, data=data), wanted):
            raise GustError(
                f"{path}, from line {block.first_line}: most lines have far fewer cells "
                f"than the header's {width}"
            )
    header = separator.join(map(str, range(width + 1))).encode()
    cells = pl.read_csv(
        b"%b\n%b" % (header, data),
        columns=sorted(set(wanted)),
        separator=separator,
        quote_char='"' if is_quoted else None,
        infer_schema=False,
        truncate_ragged_lines=True,
        encoding="utf8-lossy",
    )
    return cells.with_columns(line=numbers)


def _is_sparse(block: Block, wanted: Sequence[int]) -> bool:
    """A sound line has a byte for each cell. Lines far shorter would fill memory with nulls."""
    return block.line_count * len(wanted) > len(block.data) + _SPARE_CELLS


def _with_sound_quotes(block: Block, separator: str, width: int) -> bytes:
    """The same lines, rewritten so that no quote is left open at the end of one."""
    mark = re.escape(separator) if separator == "|" else separator
    cell = f'(?:{_QUOTED}|[^"{mark}]*)'
    sound = f"^{cell}(?:{mark}{cell})*$"
    text = block.lines()["text"]
    unsound = text.str.contains(sound).not_().arg_true().to_list()
    if not unsound:
        return block.data
    lines = text.to_list()
    for start, end in zip(unsound, [*unsound[1:], None], strict=True):
        if end and _is_one_row(lines, start, end, separator, width):
            lines[start : end + 1] = [" ".join(lines[start : end + 1])] + [""] * (end - start)
        cells = (cell.replace('"', '""') for cell in split_line(lines[start], separator))
        lines[start] = separator.join(f'"{cell}"' for cell in cells)
    return _joined(pl.Series(lines))


def _is_one_row(lines: list[str], start: int, end: int, separator: str, width: int) -> bool:
    """Whether these lines are one row with line breaks in a cell, not rows with stray quotes."""
    if end - start > _MAX_LINES_IN_CELL:
        return False
    parts = lines[start : end + 1]
    whole_rows = sum(len(split_line(part, separator)) >= width for part in parts)
    return whole_rows < 2 and len(split_line(" ".join(parts), separator)) == width


def _joined(lines: pl.Series) -> bytes:
    return f"{lines.str.join(chr(10)).item()}\n".encode() if len(lines) else b""


@dataclass(frozen=True)
class Header:
    """`places` gives, for each of our columns that is present, the cells with its heading."""

    cells: list[str]
    separator: str
    places: dict[str, list[int]]
    end: int

    def missing(self, columns: Columns, required: Sequence[str]) -> list[str]:
        """A phrase for each required column that is absent, with the nearest one present."""
        taken = {index for indices in self.places.values() for index in indices}
        spare = {heading_key(cell): cell for i, cell in enumerate(self.cells) if i not in taken}
        return [_absence(columns[name], spare) for name in required if name not in self.places]


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """What is left of a heading without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", heading).casefold()


def find_header(block: Block, columns: Columns) -> Header | None:
    """The early line that names most of `columns`; titles and comments may stand above it."""
    keys = {name: [heading_key(s) for s in spellings] for name, spellings in columns.items()}
    best, best_rank = None, None
    for line, end in _early_lines(block):
        for separator in _SEPARATORS:
            if separator != "\t" and (separator not in line or (separator == " " and "\t" in line)):
                continue
            cells = [cell.strip() for cell in split_line(line, separator)]
            places = _places(cells, keys)
            if separator == " " and 2 * len(places) <= len(cells):
                continue  # a sentence that happens to hold a heading
            filled = sum(map(bool, cells))
            rank = (len(places), not line.startswith("#") and filled > 1, min(filled, 2))
            if best_rank is None or rank > best_rank:
                best, best_rank = Header(cells, separator, places, end), rank
        if best and best.end == end and len(best.places) > 2 and not line.startswith("#"):
            break
    return best


def _early_lines(block: Block) -> Iterator[tuple[str, int]]:
    """Each line that may be the header, and where it ends. Of leading comments, only the last."""
    data = block.data
    spans = [match.span() for match in islice(_CONTENT_LINE.finditer(data), _MAX_TITLE_LINES + 1)]
    comment = data.rfind(b"\n#", 0, spans[0][0] if spans else len(data)) + 1
    if data.startswith(b"#", comment):
        spans.insert(0, (comment, data.index(b"\n", comment) + 1))
    for start, end in spans:
        yield data[start : min(end - 1, start + _MAX_HEADER_BYTES)].decode(errors="replace"), end


def _places(cells: list[str], keys: Mapping[str, list[str]]) -> dict[str, list[int]]:
    indices: dict[str, list[int]] = {}
    for index, cell in enumerate(cells):
        indices.setdefault(heading_key(cell), []).append(index)
    found = {name: [indices[k] for k in spelt if k in indices] for name, spelt in keys.items()}
    return {name: places[0] for name, places in found.items() if places}


def _absence(spellings: Sequence[str], present: Mapping[str, str]) -> str:
    names = " or ".join(f"'{spelling}'" for spelling in spellings[:2])
    for cutoff in (0.8, 0.5):
        for spelling in spellings:
            if near := get_close_matches(heading_key(spelling), present, n=1, cutoff=cutoff):
                nearest = shortened(present[near[0]])
                return f"the column {names} is missing (the nearest is '{nearest}')"
    return f"the column {names} is missing"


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
    path: "Path | Frame", columns: Columns, required: Sequence[str] = (), keep_others: bool = False
) -> pl.DataFrame:
    """Read a table, given the accepted headings of each of our columns, best first.

    Returns stripped text, null where a cell is empty or a column absent, and the integer `line`.
    With `keep_others`, the remaining columns follow under their own headings.
    """
    rows = pl.concat(read_user_batches(path, columns, required, keep_others))
    absent = {name: pl.lit(None, pl.String) for name in columns if name not in rows.columns}
    return rows.with_columns(**absent).select(*columns, pl.exclude(*columns))


def read_user_batches(
    path: "Path | Frame",
    columns: Columns,
    required: Sequence[str],
    keep_others: bool = False,
    limit: int = MAX_WHOLE_FILE_BYTES,
) -> Iterator[pl.DataFrame]:
    """As `read_user_table`, without the absent columns. Faults are raised after the last batch."""
    faults = Faults()
    with open_sheets(path, limit) as sheets:
        table = open_table(name_of(path), sheets, columns, lambda _: required)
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


@runtime_checkable
class Frame(Protocol):
    """A pandas or polars DataFrame."""

    @property
    def columns(self) -> Any: ...


def frame_text(frame: Any) -> BytesIO:
    """As a file of it would read, so that frames and files pass the same checks."""
    if isinstance(frame, pl.DataFrame):
        return BytesIO(frame.select(~pl.selectors.nested()).write_csv(separator="\t").encode())
    if not hasattr(frame, "convert_dtypes"):
        raise UsageError(f"expected a pandas or polars DataFrame, not {type(frame).__name__}")
    # pandas keeps whole numbers as floats in a column that has gaps.
    text = frame.convert_dtypes().to_csv(sep="\t", index=any(frame.index.names))
    return BytesIO(text.encode())


@contextmanager
def open_sheets(source: Path | Frame, limit: int = MAX_WHOLE_FILE_BYTES) -> Iterator[Sheets]:
    with open_bytes(source) if isinstance(source, Path) else frame_text(source) as stream:
        yield read_sheets(name_of(source), stream.read(BLOCK_BYTES), stream, limit)


def name_of(source: Path | Frame) -> Path:
    return source if isinstance(source, Path) else FRAME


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
