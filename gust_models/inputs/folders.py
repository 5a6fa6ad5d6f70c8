"""The call files that a user's paths stand for."""

import re
from collections.abc import Iterable
from pathlib import Path

from gust_models.errors import GustError
from gust_models.files.blocks import BLOCK_BYTES
from gust_models.files.compressed import open_bytes
from gust_models.files.delimited import read_sheets
from gust_models.files.headers import find_header
from gust_models.files.names import TABLE_MARK
from gust_models.inputs.table_columns import SITE_COLUMNS
from gust_models.inputs.vcf_file import MAX_CALL_FILE_BYTES

_CALL_FILE = re.compile(r"(?i)\.(vcf|bcf|maf)(\.(gz|bgz|xz))?$")
_TABLE = re.compile(r"(?i)\.(tsv|csv|txt|tab|xlsx)(\.(gz|bgz|xz))?$")
_HIDDEN = (".", "~$")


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
