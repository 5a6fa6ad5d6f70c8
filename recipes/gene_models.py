"""Coding transcripts from UCSC's genePred files."""

from pathlib import Path

import polars as pl

_FIELDS = {
    1: "transcript",
    2: "chrom",
    3: "strand",
    4: "start",
    5: "end",
    6: "cds_start",
    7: "cds_end",
    9: "exon_starts",
    10: "exon_ends",
    12: "name",
}
# Transcripts of one name that lie further apart than this are copies of a gene.
_LOCUS_GAP = 100_000


def read_gene_models(path: Path, assembly: str) -> pl.DataFrame:
    """A row for each coding transcript on a whole chromosome, with its coding exons, 1-based."""
    rows = pl.read_csv(path, separator="\t", has_header=False, infer_schema=False)
    rows = rows.select(pl.nth(place).alias(name) for place, name in _FIELDS.items())
    exons = (
        rows.filter(~pl.col("chrom").str.contains("_"))
        .with_columns(
            pl.col("transcript").str.replace(r"\..*", ""),
            pl.col("chrom").str.strip_prefix("chr").replace("M", "MT"),
            pl.col("start", "end", "cds_start", "cds_end").cast(int),
            pl.col("exon_starts", "exon_ends").str.strip_suffix(",").str.split(","),
        )
        .explode("exon_starts", "exon_ends")
        .with_columns(
            exon_starts=pl.max_horizontal(pl.col("exon_starts").cast(int), "cds_start") + 1,
            exon_ends=pl.min_horizontal(pl.col("exon_ends").cast(int), "cds_end"),
        )
        .filter(pl.col("exon_starts") <= pl.col("exon_ends"))
    )
    bases = (pl.col("exon_ends") - pl.col("exon_starts") + 1).sum()
    reach = pl.col("end").cum_max().shift().over("name", "chrom") + _LOCUS_GAP
    return (
        exons.group_by("name", "chrom", "start", "end", "transcript", "strand")
        .agg("exon_starts", "exon_ends", protein_length=bases // 3 - 1)
        .filter(pl.col("protein_length") > 0)
        .sort("name", "chrom", "start", "transcript")
        .with_columns(
            assembly=pl.lit(assembly), locus=(pl.col("start") > reach).fill_null(True).cum_sum()
        )
    )
