"""Link a job's call files into calls/ under their Galaxy names, and write samples.csv for them.

Usage: stage_calls.py CALL_FILES [SAMPLE_SHEET], where CALL_FILES is a CSV of file and sample.
"""

import csv
import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.inputs.names import find_sources, without_suffixes
from gust_models.inputs.sample_sheet import SampleSheet, read_sample_sheet

_FOLDER = Path("calls")
_MAX_NAME_BYTES = 200


def link_calls(listing: Path) -> dict[Path, str]:
    """Each link, and its element's name. Messages then speak of files that users know."""
    _FOLDER.mkdir()
    with listing.open(encoding="utf-8", newline="") as text:
        rows = list(csv.DictReader(text))
    names = [row["sample"].strip() for row in rows]
    if twins := _repeated(names):
        raise GustError(f"two datasets are named '{twins[0]}'; give each tumour its own name")
    links = {}
    for number, (row, name) in enumerate(zip(rows, names, strict=True), 1):
        link = _FOLDER / _file_name(name)
        while link.is_symlink():
            link = link.with_name(f"{number} {link.name}")
        link.symlink_to(row["file"])
        links[link] = name
    return links


def _repeated(names: Iterable[str]) -> list[str]:
    return sorted(name for name, count in Counter(names).items() if count > 1)


def _file_name(name: str) -> str:
    safe = re.sub(r"[/\\]|^\.|^$", "_", name)
    return safe.encode()[:_MAX_NAME_BYTES].decode(errors="ignore").rstrip()


def tumour_names(links: dict[Path, str], sheet: SampleSheet | None) -> dict[Path, str]:
    """By the sheet's file column, else by the element. T1.snvs and T1.indels are both T1."""
    # A sheet may name a file with its folder on the user's computer, which Galaxy does not keep.
    renamed = {Path(file).name: name for file, name in sheet.file_samples.items()} if sheet else {}
    listed = set(sheet.rows["sample"]) if sheet else set()
    sources = find_sources(list(links), renamed)
    counts = Counter(source.path_name for source in sources)
    names = {}
    for source in sources:
        element, stem = links[source.path], source.path_name
        is_part = counts[stem] > 1 and stem in element and element not in listed
        names[source.path] = source.given_name or (stem if is_part else element)
    return names


def merged_sheet(names: dict[Path, str], sheet: SampleSheet | None) -> pl.DataFrame:
    files = pl.DataFrame({"file": map(str, names), "sample": list(names.values())})
    if sheet is None:
        return files
    listed = sheet.rows["sample"].to_list()
    spelling = {without_suffixes(name): name for name in listed} | {name: name for name in listed}
    spelt = [spelling.get(n) or spelling.get(without_suffixes(n), n) for n in names.values()]
    # A file that a full sheet lacks keeps the name inside it, for GUST to match or to refuse.
    is_full = any(column.count() for column in sheet.rows.drop("sample"))
    return (
        files.with_columns(sample=pl.Series(spelt))
        .join(
            sheet.rows,
            "sample",
            "right" if is_full else "full",
            coalesce=True,
            maintain_order="right",
        )
        .select("file", *sheet.rows.columns)
    )


def main(listing: str, sheet_path: str | None = None) -> None:
    sheet = read_sample_sheet(Path(sheet_path)) if sheet_path else None
    names = tumour_names(link_calls(Path(listing)), sheet)
    merged_sheet(names, sheet).write_csv("samples.csv", quote_style="non_numeric")
    if joined := _repeated(names.values()):
        print(f"Tumours with several files: {len(joined):,}, such as '{joined[0]}'.")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except GustError as error:
        sys.exit(f"gust: error: {error}")
