"""Mutation calls from any mix of VCFs, BCFs, MAFs and tables, and folders of them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.blocks import BLOCK_BYTES
from gust_models.files.compressed import open_bytes
from gust_models.files.delimited import FRAME, Frame, find_header, open_sheets, read_sheets
from gust_models.files.names import TABLE_MARK
from gust_models.inputs.call_table import read_call_table
from gust_models.inputs.ledger import Ledger
from gust_models.inputs.names import Source, find_sources
from gust_models.inputs.options import ReadOptions
from gust_models.inputs.rows import SCHEMA, Calls, joined_calls
from gust_models.inputs.table_columns import SITE_COLUMNS
from gust_models.inputs.vcf_calls import VcfBatches
from gust_models.inputs.vcf_file import MAX_CALL_FILE_BYTES, open_vcf
from gust_models.methods import DEFAULT, Method
from gust_models.progress import progress

_CALL_FILE = re.compile(r"(?i)\.(vcf|bcf|maf)(\.(gz|bgz|xz))?$")
_TABLE = re.compile(r"(?i)\.(tsv|csv|txt|tab|xlsx)(\.(gz|bgz|xz))?$")
_HIDDEN = (".", "~$")

CallSource = str | Path | Iterable[str | Path] | Frame


def read_calls(source: CallSource, options: ReadOptions, method: Method = DEFAULT) -> Calls:
    """Read call files, folders of them, or a frame. One GustError tells all their faults."""
    return joined_calls(list(iter_calls(source, options, method)))


def iter_calls(
    source: CallSource, options: ReadOptions, method: Method = DEFAULT
) -> Iterator[Calls]:
    """As `read_calls`, in batches of a few hundred thousand rows, so that memory stays bounded.

    A file or a tumour may span batches, and a batch may be empty. Each lists the tumours and notes
    met since the one before, and the assembly stated so far. Faults are raised after the last
    file, and no batch follows the first fault.
    """
    ledger = Ledger()
    if isinstance(source, Frame):
        sources = [Source(FRAME, None, "tumour")]
        batches = _read_frame(source, sources[0], options, method, ledger)
    elif sources := find_sources(call_files(as_paths(source)), options.file_samples):
        batches = _read_files(sources, options, method, ledger)
    else:
        raise UsageError("no call file was given")
    for rows in batches:
        if not ledger.faults:
            yield ledger.calls(rows)
    ledger.check_files()
    ledger.check_calls_remain(
        str(sources[0].path) if len(sources) == 1 else f"{len(sources)} files"
    )
    yield ledger.calls(SCHEMA.to_frame())


def as_paths(given: str | Path | Iterable[str | Path]) -> list[Path]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    paths: list[Any] = list(given) if is_several else [given]  # type: ignore[arg-type]
    for path in paths:
        if not isinstance(path, str | PathLike):
            raise UsageError(f"expected a path or a list of paths, not {type(path).__name__}")
    return [Path(path) for path in paths]


def _read_frame(
    frame: Frame, source: Source, options: ReadOptions, method: Method, ledger: Ledger
) -> Iterator[pl.DataFrame]:
    with ledger.faults.gathering(), open_sheets(frame, MAX_CALL_FILE_BYTES) as sheets:
        yield from read_call_table(source, sheets, options, method, ledger)


def _read_files(
    sources: list[Source], options: ReadOptions, method: Method, ledger: Ledger
) -> Iterator[pl.DataFrame]:
    vcfs = VcfBatches(options, method, ledger)
    for source in progress(sources, "reading calls"):
        with ledger.faults.gathering(), open_bytes(source.path) as stream:
            start = stream.read(BLOCK_BYTES)
            if vcf := open_vcf(source.path, start, stream):
                yield from vcfs.add(source, vcf)
            else:
                yield from vcfs.flush()
                sheets = read_sheets(source.path, start, stream, MAX_CALL_FILE_BYTES)
                yield from read_call_table(source, sheets, options, method, ledger)
    yield from vcfs.flush()
    vcfs.report_columns()


def call_files(paths: Iterable[Path]) -> list[Path]:
    """Each file once. A folder stands for the call files in it, at any depth."""
    files = [file for path in paths for file in (_files_in(path) if path.is_dir() else [path])]
    return list({file.resolve(): file for file in files}.values())


def _files_in(folder: Path) -> list[Path]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if not any(part.startswith(_HIDDEN) for part in path.relative_to(folder).parts)
        and not path.is_dir()
        and (_CALL_FILE.search(path.name) or (_TABLE.search(path.name) and _holds_calls(path)))
    ]
    if not files:
        raise GustError(f"{folder} holds no VCF, BCF, MAF or table of calls")
    return files


def _holds_calls(path: Path) -> bool:
    """Unlike a sample sheet, a log or a result of ours. One misspelt column is still reported."""
    with open_bytes(path) as stream:
        start = stream.read(BLOCK_BYTES)
        if start.startswith(TABLE_MARK) or not start.strip():
            return False
        sheets = read_sheets(path, start, stream, MAX_CALL_FILE_BYTES)
        headers = [find_header(next(blocks), SITE_COLUMNS) for blocks in sheets.values()]
    return any(header and len(header.places) >= len(SITE_COLUMNS) - 1 for header in headers)
