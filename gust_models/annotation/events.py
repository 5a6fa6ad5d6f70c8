"""One row for each event: a call given twice counts once, and adjacent SNVs are one change."""

from collections.abc import Callable

import numpy as np
import polars as pl

from gust_models.annotation.classes import IS_SNV
from gust_models.annotation.codons import SEVERITY
from gust_models.annotation.set_aside import DUPLICATE, MERGED, Sieve
from gust_models.reference.bases import COMPLEMENT

CALL = ("sample", "chrom", "pos", "ref", "alt")
# Takes the joined calls, and their parts with the same `run`; returns the calls annotated.
Reannotate = Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame]


def single_events(rows: pl.DataFrame, sieve: Sieve, reannotate: Reannotate) -> pl.DataFrame:
    """The calls, in any order, with repeats set aside and adjacent SNVs joined."""
    crowded = _has_neighbour(rows)
    if not crowded.any():
        return rows
    usage = _transcript_usage(rows, rows["gene_id"].filter(crowded))
    events = _drop_duplicates(rows.filter(crowded), usage, sieve)
    # One caller's joined SNVs can repeat another's multi-base call.
    events = _drop_duplicates(_join_adjacent(events, sieve, reannotate), usage, sieve)
    return pl.concat([rows.filter(~crowded), events])


def _has_neighbour(rows: pl.DataFrame) -> pl.Series:
    """Marks every call within a codon of another in its tumour, and by chance a few more."""
    origin = (pl.col("sample").hash(0) ^ pl.col("chrom").hash(1)) // 4
    places = rows.select(origin.cast(pl.Int64) + pl.col("pos")).to_series().to_numpy()
    order = np.argsort(places)
    is_close = np.pad(np.diff(places[order]) <= 2, 1)
    crowded = np.empty(len(rows), bool)
    crowded[order] = is_close[:-1] | is_close[1:]
    return pl.Series(crowded)


def _transcript_usage(rows: pl.DataFrame, gene_ids: pl.Series) -> pl.DataFrame:
    return (
        rows.select(*CALL, "gene_id", "transcript", "protein_length")
        .filter(pl.col("transcript").is_not_null(), pl.col("gene_id").is_in(gene_ids.implode()))
        .unique()
        .group_by("gene_id", "transcript")
        .agg(uses=pl.len().cast(pl.Int64), longest=pl.col("protein_length").max())
    )


def _drop_duplicates(rows: pl.DataFrame, usage: pl.DataFrame, sieve: Sieve) -> pl.DataFrame:
    """Keep one row of each call: on its gene's most used transcript, so that residues compare."""
    severity = pl.col("consequence").cast(pl.Enum(SEVERITY))
    preference = (
        *(-pl.col("uses"), -pl.col("longest"), "transcript", severity, "protein_change"),
        *(pl.col("flag").fill_null(""), -pl.col("allele_fraction"), "input_gene", "file", "line"),
    )
    ranked = rows.join(usage, on=["gene_id", "transcript"], how="left")
    rows = ranked.sort(preference, nulls_last=True).select(rows.columns)
    rows = sieve.remove(rows, ~pl.struct(*CALL, "gene_id").is_first_distinct(), DUPLICATE)
    rows = rows.sort(*CALL, severity, "gene_id")
    return sieve.remove(rows, ~pl.struct(CALL).is_first_distinct(), DUPLICATE)


def _join_adjacent(rows: pl.DataFrame, sieve: Sieve, reannotate: Reannotate) -> pl.DataFrame:
    """Join a tumour's SNVs that touch, or that are the first and last base of one codon.

    `rows` are sorted by CALL.
    """
    runs = _runs(rows)
    if runs.is_null().all():
        return rows
    parts = rows.with_columns(run=runs).drop_nulls("run")
    is_first = pl.col("run").is_first_distinct()
    between = pl.when(~is_first & (pl.col("pos").diff() == 2)).then(_base_before()).fill_null("")
    alleles = (
        parts.with_columns(ref=between + pl.col("ref"), alt=between + pl.col("alt"))
        .group_by("run", maintain_order=True)
        .agg(
            pl.col("ref", "alt").str.join(),
            pl.col("allele_fraction").mean(),
            pl.col("flag").min(),
        )
    )
    joined = sieve.remove(parts, ~is_first, MERGED).with_columns(alleles)
    joined = reannotate(joined, parts).select(rows.columns)
    return pl.concat([rows.filter(runs.is_null()), joined.cast(rows.schema)])


def _runs(rows: pl.DataFrame) -> pl.Series:
    """A number for each group of SNVs to join, and null for other rows."""

    def as_before(*names: str) -> pl.Expr:
        return pl.all_horizontal(pl.col(name) == pl.col(name).shift() for name in names)

    # Two alleles at one base lie in different cells, so neither is joined to a neighbour.
    same_base = as_before("sample", "chrom", "pos").fill_null(False)
    snvs = (
        rows.with_row_index("row")
        .filter(IS_SNV)
        .filter(~(same_base | same_base.shift(-1, fill_value=False)))
    )
    step = pl.col("pos").diff()
    in_codon = (step == 2) & as_before("residue") & _base_before().is_not_null()
    continues = (as_before("sample", "chrom", "gene_id") & ((step == 1) | in_codon)).fill_null(
        False
    )
    members = snvs.select(
        "row", run=(~continues).cum_sum(), joined=continues | continues.shift(-1, fill_value=False)
    ).filter("joined")
    runs = pl.repeat(None, len(rows), dtype=pl.UInt32, eager=True)
    return runs.scatter(members["row"], members["run"])


def _base_before() -> pl.Expr:
    """The base before an SNV: from its context, or from the codon of which it is an end."""
    codon = pl.col("codons").str.to_uppercase()
    middle, changed = codon.str.slice(1, 1), pl.col("codons").str.extract("([ACGT])")
    on_other_strand = middle.replace(COMPLEMENT)
    from_codon = pl.when(changed == pl.col("ref")).then(middle).otherwise(on_other_strand)
    return pl.coalesce(pl.col("context").str.head(1), from_codon)
