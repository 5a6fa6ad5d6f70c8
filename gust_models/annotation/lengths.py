"""Coding lengths that fit what a file's own annotation covered."""

import polars as pl

from gust_models.genes.table import gene_spans, gene_table, transcript_table

# For a gene whose exons are not known: about the mean of mammals.
_CODONS_PER_EXON = 55
# A file in which more of the genes come on several transcripts picks one for each call.
_MAX_MIXED = 0.05
_GENES = pl.Schema(
    {
        **dict.fromkeys(("gene_id", "gene", "chrom"), pl.String),
        **dict.fromkeys(("start", "protein_length", "coding_exons"), pl.Int64),
    }
)


def measure_genes(
    rows: pl.DataFrame, species: str | None, assembly: str | None, guess: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Give each call a `protein_length`, and list the genes: the table's, if there is a `species`.

    A gene is as long as the longest transcript that its calls name. Where they name none, or
    the file picks a transcript for each call, it is as long as its longest known transcript.
    It is never shorter than the residues seen, which with `guess` also serve for a gene
    that has no other length.
    """
    rows = rows.with_columns(
        pl.col("protein_length").cast(pl.Int64), coding_exons=pl.lit(None, pl.Int64)
    )
    known = _GENES.to_frame()
    if species:
        transcripts = _transcripts(species, assembly)
        known = _known_genes(species, assembly, transcripts)
        rows = _with_transcript_lengths(rows, transcripts)
    genes = known.join(_seen_genes(rows), on="gene_id", how="full", coalesce=True, suffix="_seen")
    genes = genes.select(
        "gene_id",
        *(pl.coalesce(name, f"{name}_seen") for name in ("gene", "chrom", "start")),
        *_sizes(_mixes_transcripts(rows), guess),
    ).drop_nulls("protein_length")
    if genes["start"].count() > len(genes) / 2:  # a gene that the assembly lacks cannot mutate
        genes = genes.drop_nulls("start")
    lengths = rows.select("gene_id").join(genes, on="gene_id", how="left", maintain_order="left")
    length = pl.coalesce("protein_length", lengths["protein_length"])
    length = pl.when(length.is_not_null()).then(pl.max_horizontal(length, _last_residue()))
    return rows.with_columns(protein_length=length).drop("coding_exons"), genes.sort("gene_id")


def _last_residue() -> pl.Expr:
    """The least length that a call proves: a stop codon is numbered one past the protein."""
    at_stop = pl.col("protein_change").str.contains(r"^p\.[*X]").fill_null(False)
    return pl.col("residue").cast(pl.Int64) - at_stop.cast(pl.Int64)


def _transcripts(species: str, assembly: str | None) -> pl.DataFrame:
    transcripts = transcript_table(species)
    if (own := transcripts["assembly"] == (assembly or "")).any():
        transcripts = transcripts.filter(own)
    return transcripts.with_columns(pl.col("protein_length", "coding_exons").cast(pl.Int64))


def _known_genes(species: str, assembly: str | None, transcripts: pl.DataFrame) -> pl.DataFrame:
    longest = transcripts.group_by("gene_id").agg(pl.col("protein_length", "coding_exons").max())
    return (
        gene_table(species)
        .with_columns(gene_spans(species, assembly)["start"])
        .select(_GENES.names())
        .cast(_GENES)
        .update(longest, on="gene_id")
    )


def _with_transcript_lengths(rows: pl.DataFrame, transcripts: pl.DataFrame) -> pl.DataFrame:
    if rows["transcript"].is_null().all():
        return rows
    keys = ["gene_id", "transcript"]
    sizes = transcripts.group_by(keys).agg(pl.col("protein_length", "coding_exons").max())
    sizes = rows.select(keys).join(sizes, on=keys, how="left", maintain_order="left")
    return rows.with_columns(
        sizes["coding_exons"], pl.col("protein_length").fill_null(sizes["protein_length"])
    )


def _seen_genes(rows: pl.DataFrame) -> pl.DataFrame:
    return (
        rows.drop_nulls("gene_id")
        .with_columns(last_residue=_last_residue(), unmeasured=pl.col("protein_length").is_null())
        .group_by("gene_id")
        .agg(
            pl.col("gene", "chrom").min(),
            pl.col("protein_length", "coding_exons", "last_residue", "unmeasured").max(),
            start=pl.col("pos").min(),
        )
    )


def _mixes_transcripts(rows: pl.DataFrame) -> bool:
    counts = (
        rows.drop_nulls("transcript")
        .group_by("gene_id")
        .agg(n=pl.len(), kinds=pl.col("transcript").n_unique())
    )
    return bool((counts["kinds"] > 1).sum() > _MAX_MIXED * int((counts["n"] > 1).sum()))


def _sizes(mixes_transcripts: bool, guess: bool) -> tuple[pl.Expr, pl.Expr]:
    def size(name: str) -> pl.Expr:
        known, seen = pl.col(name), pl.col(f"{name}_seen")
        is_open = pl.col("unmeasured") | mixes_transcripts | seen.is_null()
        return pl.when(is_open).then(pl.max_horizontal(known, seen)).otherwise(seen)

    length = size("protein_length")
    is_guessed = pl.col("gene_seen").is_not_null() & guess
    length = pl.when(length.is_not_null() | is_guessed).then(
        pl.max_horizontal(length, "last_residue", 1)
    )
    exons = size("coding_exons").fill_null(length // _CODONS_PER_EXON + 1)
    return length.alias("protein_length"), exons.alias("coding_exons")
