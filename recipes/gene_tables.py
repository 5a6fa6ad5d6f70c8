"""Compute the bundled gene tables and site averages: python -m recipes.gene_tables DATA_DIR"""

import argparse
import json
from pathlib import Path

import polars as pl

from gust_models.genes.intervals import merge_intervals
from gust_models.genes.table import AVERAGES_FILE, BUNDLED, CURRENT, name_pairs, table_path
from recipes.gene_models import read_gene_models
from recipes.gene_names import human_genes, mouse_genes
from recipes.site_averages import site_averages

# Between GRCm38 and GRCm39, or GRCh37 and GRCh38, nearly every gene moved by less than this.
MAX_SHIFT = 12_000_000
MIN_SPAN_AGREEMENT = 0.4


def build_human(data: Path) -> dict[str, pl.DataFrame]:
    genes = human_genes(data)
    known = genes.select("gene_id", transcript="main_transcript").drop_nulls()
    new = read_gene_models(data / "reference/hg38.gencodeBasicV28.genePred.txt.gz", "GRCh38")
    new = assign_genes(new, genes, known)
    known = pl.concat([known, new.select(known.columns)]).unique("transcript", keep="first")
    old = read_gene_models(data / "reference/hg19.gencodeBasicV19.genePred.txt.gz", "GRCh37")
    return tabulate(genes, pl.concat([new, assign_genes(old, genes, known)]), "GRCh38")


def build_mouse(data: Path, human: pl.DataFrame) -> dict[str, pl.DataFrame]:
    genes = mouse_genes(data, human)
    models = read_gene_models(data / "reference/mm10.gencodeBasicVM18.genePred.txt.gz", "GRCm38")
    known = pl.DataFrame(schema={"gene_id": pl.String, "transcript": pl.String})
    return tabulate(genes, assign_genes(models, genes, known), "GRCm39")


def assign_genes(models: pl.DataFrame, genes: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Give each locus of a genePred file its gene: by transcript, else name, else place."""
    loci = models.group_by("locus").agg(
        pl.col("name", "chrom", "strand").first(),
        locus_start=pl.col("start").min(),
        locus_end=pl.col("end").max(),
    )
    by_transcript = models.join(known, on="transcript").select("locus", "gene_id", rank=-1)
    by_name = loci.join(name_pairs(genes), on="name").select(
        "locus", "gene_id", rank=pl.col("rank") - CURRENT
    )
    candidates = (
        pl.concat([by_transcript, by_name], how="vertical_relaxed")
        .group_by("locus", "gene_id")
        .agg(pl.col("rank").min(), named=(pl.col("rank") >= 0).any(), votes=pl.len())
        .join(loci, on="locus")
        .join(genes, on=["gene_id", "chrom"], suffix="_now")
        .with_columns(shift=pl.col("start") - pl.col("locus_start"))
    )
    is_near = (pl.col("shift").abs() < MAX_SHIFT) & (pl.col("strand") == pl.col("strand_now"))
    matched = (
        candidates.filter((pl.col("rank") <= 0) | is_near)
        .sort(
            "rank", ~pl.col("named"), -pl.col("votes").cast(int), pl.col("shift").abs(), "gene_id"
        )
        .unique("locus", keep="first")
        # A name that several loci bear, or an alias, must not add a second locus to a gene.
        .sort("rank", ~pl.col("named"), pl.col("shift").abs(), "locus")
        .filter(pl.col("gene_id").is_first_distinct() | (pl.col("rank") < 0))
    )
    placed = _match_by_place(loci, genes, matched)
    return models.join(pl.concat([matched.select(placed.columns), placed]), on="locus")


def _match_by_place(loci: pl.DataFrame, genes: pl.DataFrame, matched: pl.DataFrame) -> pl.DataFrame:
    """Pair the loci and genes left over, moving each locus as far as its neighbours moved."""
    shifts = matched.drop_nulls("shift").sort("locus_start", "locus")
    shifts = shifts.select(
        "chrom",
        "locus_start",
        pl.col("shift").rolling_median(7, center=True, min_samples=1).over("chrom"),
    )
    start, end = pl.col("locus_start") + pl.col("shift"), pl.col("locus_end") + pl.col("shift")
    shared = pl.min_horizontal(end, "end") - pl.max_horizontal(start, "start")
    return (
        loci.join(matched, on="locus", how="anti")
        .sort("locus_start")
        .join_asof(shifts, on="locus_start", by="chrom", strategy="nearest", check_sortedness=False)
        .join(
            genes.join(matched, on="gene_id", how="anti").drop_nulls("start"),
            on=["chrom", "strand"],
        )
        .with_columns(
            agreement=shared / pl.max_horizontal(end - start, pl.col("end") - pl.col("start"))
        )
        .filter(pl.col("agreement") > MIN_SPAN_AGREEMENT)
        .sort(-pl.col("agreement"), "locus", "gene_id")
        .filter(pl.col("locus").is_first_distinct() & pl.col("gene_id").is_first_distinct())
        .select("locus", "gene_id")
    )


def tabulate(genes: pl.DataFrame, models: pl.DataFrame, newest: str) -> dict[str, pl.DataFrame]:
    """The three tables of a species. `genes` holds each gene's span on the `newest` assembly."""
    transcripts = _transcripts(genes, models)
    main = transcripts.filter("main").sort("assembly").unique("gene_id", keep="last")
    model_names = models.group_by("gene_id").agg(model_names=pl.col("name").unique())
    previous = pl.concat_list("previous", pl.col("model_names").fill_null([]))
    gene_rows = (
        genes.join(main, on="gene_id", how="left")
        .join(model_names, on="gene_id", how="left")
        .select(
            "gene_id",
            "gene",
            previous=previous.list.set_difference(pl.concat_list("gene")).list.sort(),
            aliases=pl.col("aliases").list.set_difference(previous).list.sort(),
            chrom="chrom",
            protein_length=pl.coalesce(
                "protein_length", "curated_length", "orthologue_length"
            ).cast(pl.Int32),
            coding_exons="coding_exons",
        )
    )
    return {
        "genes": gene_rows.sort("gene_id"),
        "transcripts": transcripts.drop("main").sort("assembly", "gene_id", "transcript"),
        "regions": _regions(genes, models, newest),
    }


def _transcripts(genes: pl.DataFrame, models: pl.DataFrame) -> pl.DataFrame:
    """A gene's main transcript is MANE's, else the length of Swiss-Prot's, else the longest."""
    preference = (
        pl.col("transcript").ne_missing(pl.col("main_transcript")),
        pl.col("protein_length").ne_missing(pl.col("curated_length")),
        -pl.col("protein_length"),
        "transcript",
    )
    return (
        models.join(genes.select("gene_id", "main_transcript", "curated_length"), on="gene_id")
        .sort(preference)
        .select(
            "assembly",
            "gene_id",
            "transcript",
            pl.col("protein_length").cast(pl.Int32),
            coding_exons=pl.col("exon_starts").list.len().cast(pl.Int16),
            main=pl.struct("assembly", "gene_id").is_first_distinct(),
        )
    )


def _regions(genes: pl.DataFrame, models: pl.DataFrame, newest: str) -> pl.DataFrame:
    """Coding exons where a gene has a model, else its span; as gaps and widths, which pack well."""
    exons = models.select("assembly", "gene_id", "chrom", start="exon_starts", end="exon_ends")
    exons = merge_intervals(exons.explode("start", "end"), "assembly", "gene_id")
    spans = genes.drop_nulls("start").with_columns(assembly=pl.lit(newest)).select(exons.columns)
    spans = spans.join(exons, on=["assembly", "gene_id"], how="anti")
    return (
        pl.concat([exons, spans])
        .sort("assembly", "gene_id", "start")
        .group_by("assembly", "gene_id", maintain_order=True)
        .agg(
            pl.col("start").min().cast(pl.Int32),
            pl.col("end").max().cast(pl.Int32),
            offsets=(pl.col("start") - pl.col("start").shift()).fill_null(0).cast(pl.Int32),
            widths=(pl.col("end") - pl.col("start") + 1).cast(pl.Int32),
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    data = parser.parse_args().data
    human = build_human(data)
    for species, tables in {"human": human, "mouse": build_mouse(data, human["genes"])}.items():
        for part, rows in tables.items():
            rows.rechunk().write_parquet(table_path(species, part), compression_level=19)
            print(f"{species} {part}: {len(rows):,} rows")
    (BUNDLED / AVERAGES_FILE).write_text(json.dumps(site_averages(data)) + "\n")


if __name__ == "__main__":
    main()
