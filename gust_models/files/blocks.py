"""A user's text file or workbook as blocks of whole lines, so that memory stays bounded."""

import io
import os
import re
import zipfile
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

from gust_models.errors import GustError
from gust_models.files.compressed import open_bytes, too_large

BLOCK_BYTES = 1 << 24
MAX_LINE_BYTES = 1 << 24
MAX_WORKBOOK_BYTES = 1 << 29
# Real tables pack 5 to 50 times, and gzip reaches 1,000 on a line that is repeated.
MAX_PACKING = 200
MAX_SHEET_CELLS = 30_000_000
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
ZIP = b"PK\x03\x04"


@dataclass(frozen=True)
class Block:
    """Whole lines, each ended by a line feed alone. The last one's is ours if `is_unended`."""

    first_line: int
    data: bytes
    is_unended: bool = False

    @cached_property
    def line_count(self) -> int:
        return int(np.count_nonzero(np.frombuffer(self.data, np.uint8) == ord("\n")))

    def after(self, offset: int) -> "Block":
        line = self.first_line + self.data.count(b"\n", 0, offset)
        return Block(line, self.data[offset:], self.is_unended)

    def lines(self) -> pl.DataFrame:
        """The columns `line` and `text`."""
        text = self.data if self.data.isascii() else self.data.decode(errors="replace").encode()
        return pl.read_lines(text, name="text", row_index_name="line").with_columns(
            pl.col("line").cast(pl.Int64) + self.first_line
        )


def read_blocks(path: Path, limit: int) -> Iterator[Block]:
    with open_bytes(path) as stream:
        yield from split_blocks(path, stream.read(BLOCK_BYTES), stream, limit)


def split_blocks(path: Path, start: bytes, stream: BinaryIO, limit: int) -> Iterator[Block]:
    """The blocks of a file whose first bytes, `start`, were already taken from `stream`."""
    _require_text(path, start)
    line, size, data = 1, len(start), start.removeprefix(BOM_UTF8)
    while data:
        more = stream.read(BLOCK_BYTES)
        size += len(more)
        check_size(path, stream, size, limit)
        # A carriage return at the very end may be the first half of a line ending.
        end = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1 if more else len(data)
        whole = _with_line_feeds(data[:end])
        if (whole.find(b"\n") if whole else len(data)) > MAX_LINE_BYTES:
            raise GustError(
                f"{path}, line {line}: the line is longer than {MAX_LINE_BYTES >> 20} MB, "
                "the limit; check that it is the right file"
            )
        if b"\0" in whole:
            line += whole.count(b"\n", 0, whole.index(b"\0"))
            raise GustError(f"{path}, line {line}: binary data in the text; the file is damaged")
        is_unended = not data.endswith((b"\n", b"\r"), 0, end)
        block, data = Block(line, whole, is_unended), data[end:] + more
        if whole:
            yield block
            line += block.line_count


def workbook_sheets(path: Path, data: bytes) -> dict[str, Block]:
    """Each visible sheet of an xlsx file, as tab-separated text with a line for each row."""
    import fastexcel

    try:
        _check_workbook_size(path, zipfile.ZipFile(io.BytesIO(data)))
        book = fastexcel.read_excel(data)
        sheets = [
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        ]
        return {
            sheet.name: Block(1, _as_text(sheet.to_polars()))
            for sheet in sheets
            if sheet.visible == "visible" and sheet.width
        }
    except (*_ZIP_ERRORS, fastexcel.FastExcelError) as error:
        raise GustError(
            f"{path} is a damaged workbook or another kind of zip file; unpack it or save it again"
        ) from error


def _check_workbook_size(path: Path, archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise too_large(path, MAX_WORKBOOK_BYTES)
    # A sheet is held as a full grid, so one stray cell in a far corner would exhaust memory.
    for name in archive.namelist():
        with archive.open(name) as part:
            corner = _LAST_CELL.search(part.read(4096))
        if corner:
            columns = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
            if columns * int(corner[2]) > MAX_SHEET_CELLS:
                raise GustError(
                    f"{path} has a sheet that reaches cell {(corner[1] + corner[2]).decode()}, "
                    f"past the limit of {MAX_SHEET_CELLS:,} cells; save the table as text"
                )


def _as_text(cells: pl.DataFrame) -> bytes:
    one_line = cells.select(pl.all().str.replace_all(r"[\r\n]+", " "))
    return one_line.write_csv(separator="\t", include_header=False).encode()


def check_size(path: Path, stream: BinaryIO, size: int, limit: int) -> None:
    """Refuse a file that has given `size` bytes of text from what `stream` has read so far."""
    if size > limit:
        raise too_large(path, limit)
    is_judged = size > BLOCK_BYTES and path.is_file()
    if is_judged and size > MAX_PACKING * os.lseek(stream.fileno(), 0, os.SEEK_CUR):
        raise GustError(
            f"{path} unpacks to more than {MAX_PACKING} times its size, the limit; "
            "if it is the right file, unpack it first"
        )


def _require_text(path: Path, start: bytes) -> None:
    if not start.removeprefix(BOM_UTF8).strip():
        raise GustError(f"{path} is empty")
    if start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise GustError(f"{path} is UTF-16 text; save it as UTF-8 or as xlsx")
    if b"\0" in start[:4096]:
        raise GustError(f"{path} is a binary file; give text (plain, gzip or xz) or xlsx")


def _with_line_feeds(data: bytes) -> bytes:
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if not data or data.endswith(b"\n") else data + b"\n"
