"""What the readers of public files share: headerless columns, and numbers."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import read_blocks
from gust_models.files.faults import Faults

# NCBI's files for all species at once unpack to about 10 GB.
MAX_STREAMED_BYTES = 1 << 36
_MISSING = ["NA", "N/A", "#N/A", "NAN", "NULL", "-", "."]


def headerless_batches(path: Path, places: Mapping[str, int], kind: str) -> Iterator[pl.DataFrame]:
    """`line` and the named fields of a tab-separated format that a program wrote."""
    width = max(places.values()) + 1
    for block in read_blocks(path, MAX_STREAMED_BYTES):
        lines = block.lines().filter(pl.col("text").str.contains(r"^[^#!\s]"))
        fields = pl.col("text").str.split_exact("\t", width - 1).struct
        rows = lines.select("line", **{name: fields[at] for name, at in places.items()})
        short = rows.filter(pl.any_horizontal(pl.all().is_null()))
        if short.height:
            raise GustError(
                f"{path}, line {short['line'][0]}: fewer than {width} tab-separated fields; "
                f"expected {kind}"
            )
        yield rows


def with_numbers(rows: pl.DataFrame, columns: Sequence[str], path: Path) -> pl.DataFrame:
    """`columns` as floats, null where missing. Any other text is a fault."""
    numbers = rows.select(pl.nth([rows.get_column_index(name) for name in columns]))
    numbers = numbers.cast(pl.Float64, strict=False)
    numbers = numbers.select(pl.when(pl.all().is_finite()).then(pl.all()))
    faults = Faults()
    for number in numbers:
        if number.count() < rows[number.name].count():
            text = rows[number.name].alias("text")
            is_wrong = number.is_null() & ~text.str.to_uppercase().is_in(_MISSING)
            wrong = pl.DataFrame([rows["line"], text]).filter(is_wrong)
            problem = "not a number; write decimals with a point, and NA where there is none"
            faults.add_lines(path, wrong, problem, "text")
    faults.raise_any()
    return rows.with_columns(numbers)
