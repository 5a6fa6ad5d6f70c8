"""The bundled protein-coding genes of human and mouse. `recipes/gene_tables.py` makes them."""

from functools import cache
from pathlib import Path

import polars as pl

BUNDLED = Path(__file__).parents[1] / "bundled"
AVERAGES_FILE = "site_averages.json"
# The species that have a table, and the assemblies on which it places their genes.
ASSEMBLIES = {"human": ("GRCh38", "GRCh37"), "mouse": ("GRCm39", "GRCm38")}
NCBI_TAXA = {"human": "9606", "mouse": "10090"}
# How a name belongs to a gene, best first.
ID, CURRENT, PREVIOUS, ALIAS = range(4)


def table_path(species: str, part: str) -> Path:
    return BUNDLED / f"{species}_{part}.parquet"


def gene_table(species: str) -> pl.DataFrame:
    """gene_id, gene, previous, aliases, chrom, protein_length and coding_exons."""
    return _read(species, "genes")


def transcript_table(species: str) -> pl.DataFrame:
    """assembly, gene_id, transcript, protein_length and coding_exons."""
    return _read(species, "transcripts")


def known_roles() -> pl.DataFrame:
    """human_gene_id and known_role: what the literature says. It decides no call."""
    return _read("human", "roles")


@cache
def gene_spans(species: str, assembly: str | None) -> pl.DataFrame:
    """gene_id, chrom, start and end, row for row with `gene_table`; null where there is no span.

    A span runs from the first coding base to the last where exons are known, else over the gene.
    """
    regions = _read(species, "regions", "assembly", "gene_id", "start", "end")
    regions = regions.filter(pl.col("assembly") == (assembly or "")).drop("assembly")
    genes = gene_table(species).select("gene_id", "chrom")
    spans = genes.join(regions, on="gene_id", how="left", maintain_order="left")
    return spans.with_columns(pl.col("start", "end").cast(pl.Int64))


def coding_regions(species: str, assembly: str, gene_ids: pl.Series) -> pl.DataFrame:
    """As `gene_spans`, with a row for each coding exon of any transcript where those are known."""
    starts = pl.col("start").cast(pl.Int64) + pl.col("offsets")
    return (
        _read(species, "regions")
        .filter(pl.col("assembly") == assembly, pl.col("gene_id").is_in(gene_ids.implode()))
        .join(gene_table(species).select("gene_id", "chrom"), on="gene_id", maintain_order="left")
        .with_columns(pl.col("offsets").list.eval(pl.element().cum_sum()))
        .explode("offsets", "widths")
        .select("gene_id", "chrom", start=starts, end=starts + pl.col("widths") - 1)
    )


def name_pairs(genes: pl.DataFrame) -> pl.DataFrame:
    """name, gene_id, rank and the gene's `place` in `genes`, for every name that it has borne."""
    columns = {ID: "gene_id", CURRENT: "gene", PREVIOUS: "previous", ALIAS: "aliases"}
    genes = genes.with_row_index("place")
    parts = (
        genes.select("place", "gene_id", name=name, rank=rank) for rank, name in columns.items()
    )
    return pl.concat(
        part.explode("name").drop_nulls() if part["name"].dtype == pl.List else part
        for part in parts
    )


@cache
def _read(species: str, part: str, *columns: str) -> pl.DataFrame:
    return pl.read_parquet(table_path(species, part), columns=list(columns) or None, glob=False)
