"""Lines of delimited text to cells, with quoting as spreadsheets write it and stray quotes kept."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import Block

_QUOTED = r'"[^"]*(?:""[^"]*)*"'
_MAX_LINES_IN_CELL = 50
_SPARE_CELLS = 1 << 22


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
