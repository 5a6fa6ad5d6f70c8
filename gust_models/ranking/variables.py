"""A gene-properties table as arrays: numbers, and the GO terms and keywords that a gene has."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.properties.columns import LENGTHS, PROPERTIES, SEPARATOR
from gust_models.properties.text import with_numbers

TERM_COLUMNS = ("go_terms", "keywords")
GO_PREFIX = "GO:"


def read_properties(path: Path) -> Table:
    """The table, with every column beyond the fixed ones as a number."""
    table = PROPERTIES.read(path)
    rows = table.rows.filter(pl.any_horizontal(pl.all().is_not_null()))
    if rows.is_empty() or rows["gene"].has_nulls() or rows["gene"].is_duplicated().any():
        raise GustError(f"{path} must have one row for each gene, with its symbol under 'gene'")
    first_line = len(table.facts) + 3
    numbered = rows.with_columns(line=pl.int_range(pl.len()) + first_line)
    return Table(with_numbers(numbered, variable_names(rows), path).drop("line"), table.facts)


def variable_names(rows: pl.DataFrame) -> list[str]:
    return [name for name in rows.columns if name not in (*PROPERTIES.schema, "line")]


def numbers(rows: pl.DataFrame, names: Sequence[str]) -> np.ndarray:
    """[gene, variable], NaN where missing. Lengths are taken as logarithms."""
    values = np.empty((rows.height, len(names)))
    for place, name in enumerate(names):
        column = rows[name].cast(pl.Float64).to_numpy()
        values[:, place] = np.log10(np.maximum(column, 1)) if name in LENGTHS else column
    return values


def term_counts(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Each `term` in those columns, and how many `genes` have it, commonest first."""
    counts = _term_lists(rows, columns).explode().drop_nulls().value_counts(name="genes")
    return counts.sort("genes", "term", descending=[True, False])


def term_matrix(rows: pl.DataFrame, terms: Sequence[str]) -> sparse.csr_array:
    """[gene, term], 1 where the gene has the term."""
    if not len(terms):
        return sparse.csr_array((rows.height, 0))
    pairs = _term_lists(rows, TERM_COLUMNS).to_frame().with_row_index("row").explode("term")
    place = pl.col("term").cast(pl.Enum(list(terms)), strict=False).to_physical()
    pairs = pairs.select("row", place).drop_nulls().cast(pl.Int32)
    at = (pairs["row"].to_numpy(), pairs["term"].to_numpy())
    return sparse.csr_array((np.ones(pairs.height), at), shape=(rows.height, len(terms)))


def term_labels(terms: Sequence[str], table: Table) -> list[str]:
    names = table.facts.get("go_names")
    return [str(names.get(term, term)) if isinstance(names, dict) else term for term in terms]


def _term_lists(rows: pl.DataFrame, columns: Sequence[str]) -> pl.Series:
    text = pl.concat_str(columns, separator=SEPARATOR, ignore_nulls=True).replace("", None)
    return rows.select(term=text.str.split(SEPARATOR)).to_series()
