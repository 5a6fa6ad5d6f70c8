"""Remake the accuracy figures: python -m benchmarks.accuracy DATA_DIR WORK_DIR [PART...]

WORK_DIR is where `python -m recipes.models` left its training set. Prints Markdown tables.
"""

import sys
from pathlib import Path

import polars as pl

from benchmarks.accuracy import (
    both_ways,
    held_out,
    interpretation,
    liver,
    paper,
    simulations,
    transfer,
)

PARTS = {
    "held-out": held_out.measure,
    "liver": liver.measure,
    "paper": paper.measure,
    "simulations": simulations.measure,
    "interpretation": interpretation.measure,
    "transfer": transfer.measure,
    "both-ways": both_ways.measure,
}

if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:3])
    pl.Config(
        tbl_formatting="MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=200,
        fmt_str_lengths=80,
        float_precision=3,
    )
    for name in sys.argv[3:] or PARTS:
        tables = PARTS[name](data, work)
        tables = tables if isinstance(tables, list) else [tables]
        print(f"\n## {name}", *tables, sep="\n\n", flush=True)
