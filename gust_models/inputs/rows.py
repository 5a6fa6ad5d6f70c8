"""The one shape that every call file is read into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

SCHEMA = pl.Schema(
    {
        "file": pl.String,
        "line": pl.Int64,
        "sample": pl.String,
        "chrom": pl.String,
        "pos": pl.Int64,
        "ref": pl.String,
        "alt": pl.String,
        "flag": pl.String,
        "allele_fraction": pl.Float64,
        "population_frequency": pl.Float64,
        "normal_fraction": pl.Float64,
        "input_gene": pl.String,
        "gene_id": pl.String,
        "transcript": pl.String,
        "consequence": pl.String,
        "residue": pl.Int64,
        "protein_change": pl.String,
        "protein_length": pl.Int64,
        "codons": pl.String,
        "context": pl.String,
        "reason": pl.String,
    }
)

# Why a row is set aside.
FAILED_FILTER = "failed the caller's FILTER"
NOT_SOMATIC = "not marked as somatic"
IN_NORMAL = "also called in the normal"
NOT_IN_TUMOUR = "not called in the tumour"
SYMBOLIC_ALLELE = "symbolic allele"
UNKNOWN_BASES = "unknown bases in an allele"
NO_CHANGE = "no alternate allele"

# How R, pandas, spreadsheets and callers write "nothing".
BLANKS = (".", "-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "__UNKNOWN__")


@dataclass(frozen=True)
class Calls:
    """Mutation calls as read, none dropped.

    Attributes:
        rows: One for each record, ALT allele and carrying tumour, in the columns of SCHEMA.
            Alleles have no shared flanks; an insertion's `pos` is the base that follows it.
            `reason` is null, or says why the row cannot be used.
        samples: Every tumour, also one without calls.
        assembly: What the files state, if anything.
        notes: Sentences on choices made in reading, for the summary.
    """

    rows: pl.DataFrame
    samples: Sequence[str]
    assembly: str | None
    notes: Sequence[str] = ()


def joined_calls(batches: Sequence[Calls]) -> Calls:
    return Calls(
        pl.concat((batch.rows for batch in batches), rechunk=True),
        sorted({sample for batch in batches for sample in batch.samples}),
        batches[-1].assembly,
        [note for batch in batches for note in batch.notes],
    )


def conformed(rows: pl.DataFrame) -> pl.DataFrame:
    """The columns of SCHEMA; absent ones are null."""
    absent = {name: pl.lit(None, kind) for name, kind in SCHEMA.items() if name not in rows}
    return rows.with_columns(**absent).select(SCHEMA.names()).cast(SCHEMA)


def text_of(rows: pl.DataFrame, name: str) -> pl.Expr:
    """A column of text that may be absent, null where it says nothing."""
    if name not in rows:
        return pl.lit(None, pl.String)
    return pl.when(~pl.col(name).is_in(BLANKS)).then(pl.col(name))


def map_distinct(
    values: pl.Series, function: Callable[[Any], Any], kind: type[pl.DataType] = pl.String
) -> pl.Series:
    """Apply `function` once to each distinct value of a column that has few."""
    distinct = values.unique().drop_nulls()
    results = pl.Series([function(value) for value in distinct], dtype=kind)
    if len(distinct) == 0:
        return pl.Series(values.name, dtype=kind).extend_constant(None, len(values))
    return values.replace_strict(distinct, results, default=None, return_dtype=kind)
