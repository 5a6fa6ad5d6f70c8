"""The table of evolutionary rates, and the rate at each mutated residue."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gust_models.errors import GustError
from gust_models.files.tables import Column, Table, TableFormat

RATES = TableFormat(
    "conservation",
    "conservation",
    (
        Column("gene_id", str, "the gene's id, where the rates were placed on a reference"),
        Column("gene", str, "the gene's symbol"),
        Column("transcript", str, "the transcript, without its version"),
        Column("protein", str, "the residues, with X where one is not known"),
        Column("rates", str, "changes per billion years at each residue, separated by commas"),
    ),
)
# Residues that must agree before another isoform's numbering is trusted. Three agree by chance
# about once in 5,000 genes.
MIN_AGREEING_RESIDUES = 3
_NAMES = ("transcript", "gene_id", "gene")
_BATCH = 500


@dataclass(frozen=True)
class ProteinRates:
    gene_id: str | None
    gene: str | None
    transcript: str
    protein: bytes
    # NaN where there is no rate.
    rates: NDArray[np.float32]


def read_rates(path: str | Path) -> Table:
    """Open a table that `gust conservation` wrote."""
    table = RATES.read(path)
    cells = pl.col("rates").fill_null("")
    is_sound = (
        cells.str.count_matches(",", literal=True) + 1 == pl.col("protein").str.len_bytes()
    ) & (cells.str.contains(r"^(\d{1,9}(\.\d+)?)?(,(\d{1,9}(\.\d+)?)?)*$"))
    if len(bad := table.rows.filter(~is_sound.fill_null(False))):
        raise GustError(
            f"{path} is damaged: the rates of {bad['transcript'][0]} do not fit its residues; "
            "run `gust conservation` again"
        )
    return table


def tabulate_rates(proteins: Iterable[ProteinRates], facts: Mapping[str, Any]) -> Table:
    rows = [
        (p.gene_id, p.gene, p.transcript, p.protein.decode(), _as_text(p.rates)) for p in proteins
    ]
    return Table(pl.DataFrame(rows, RATES.schema, orient="row"), facts)


def _as_text(rates: NDArray[np.float32]) -> str:
    cells = pl.Series(rates.astype(float).round(2), nan_to_null=True).cast(pl.String)
    return str(cells.fill_null("").str.join(",").item()).replace(".0,", ",")


def residue_rates(mutations: pl.DataFrame, rates: Table) -> pl.Series:
    """The rate at each row's residue, or null where no protein in `rates` is known to match.

    `mutations` has gene_id, gene, transcript, residue, protein_change and protein_length. A
    protein is found by transcript, gene id or symbol, and must have the mutation's own amino acid
    at its place. One of another length serves only up to the first mutation that disagrees.
    """
    keys = ["isoform", "residue", "amino_acid"]
    rows = mutations.select(
        pl.col(_NAMES).cast(pl.String),
        pl.col("residue", "protein_length").cast(pl.Int64),
        amino_acid=pl.col("protein_change").cast(pl.String).str.extract(r"^p\.([A-WY])\d"),
    ).with_columns(isoform=pl.struct(*_NAMES, "protein_length").rank("dense"))
    sites = rows.drop_nulls("amino_acid").filter(pl.col("residue") > 0).unique(keys)
    matched = _best_protein(_trusted(_compare(sites, rates.rows)))
    found = matched.select(*keys, rate=_look_up(matched, rates.rows))
    return rows.join(found, on=keys, how="left", maintain_order="left")["rate"]


def _compare(sites: pl.DataFrame, proteins: pl.DataFrame) -> pl.DataFrame:
    """Each mutated site beside each protein that shares a name with it."""
    proteins = proteins.with_row_index("entry")
    pairs = pl.concat(
        sites.join(proteins.select(name, "entry", "protein"), on=name).with_columns(by=rank)
        for rank, name in enumerate(_NAMES)
    ).unique(["isoform", "residue", "amino_acid", "entry"], keep="first", maintain_order=True)
    protein = pl.col("protein").cast(pl.Binary)
    theirs = protein.bin.slice(pl.col("residue") - 1, 1)
    return pairs.filter(theirs != b"X").with_columns(
        agrees=theirs == pl.col("amino_acid").cast(pl.Binary),
        is_as_long=protein.bin.size().eq_missing(pl.col("protein_length")),
    )


def _trusted(pairs: pl.DataFrame) -> pl.DataFrame:
    """The agreeing sites of each protein that is numbered as the mutations are."""
    each, residue, agrees = ["isoform", "entry"], pl.col("residue"), pl.col("agrees")
    first_clash = pl.when(~agrees).then(residue).min().over(each)
    pairs = pairs.with_columns(is_early=(residue < first_clash).fill_null(True))
    is_same = pl.col("is_as_long") & (agrees.mean().over(each) > 0.5)
    starts_alike = pl.col("is_early") & (
        pl.col("is_early").sum().over(each) >= MIN_AGREEING_RESIDUES
    )
    return pairs.filter(agrees & (is_same | starts_alike))


def _best_protein(pairs: pl.DataFrame) -> pl.DataFrame:
    """The protein that explains most of an isoform's sites, then the one most surely named."""
    ranked = pairs.with_columns(count=pl.len().over("isoform", "entry")).sort(
        -pl.col("count").cast(pl.Int64), ~pl.col("is_as_long"), "by", "entry"
    )
    return ranked.filter(pl.col("entry") == pl.col("entry").first().over("isoform")).sort("entry")


def _look_up(sites: pl.DataFrame, proteins: pl.DataFrame) -> pl.Series:
    """Only the mutated proteins' rates are split. `sites` is sorted by entry."""
    wanted = sites.group_by("entry", maintain_order=True).agg(place=pl.col("residue") - 1)
    wanted = wanted.with_columns(proteins["rates"].gather(wanted["entry"]).fill_null(""))
    cells = pl.col("rates").str.split(",").list.gather("place").explode()
    parts = [batch.select(cells).to_series() for batch in wanted.iter_slices(_BATCH)]
    return pl.concat([pl.Series(dtype=pl.String), *parts]).cast(pl.Float64, strict=False)
