"""Annotation without a reference: the file's own consequences, and sites from coding lengths."""

import polars as pl

from gust_models.annotation.annotated import (
    NO_CONSEQUENCE,
    NO_LENGTH,
    NOT_CODING,
    UNKNOWN_GENE,
    Sieve,
    Sites,
    average_sites,
)
from gust_models.annotation.assemblies import SpeciesClaims, check_gene_positions, fitting_assembly
from gust_models.annotation.events import combine_annotations
from gust_models.errors import GustError, UsageError
from gust_models.genes.intervals import covered_bases
from gust_models.genes.names import NamedCalls
from gust_models.genes.orthologues import human_orthologues
from gust_models.genes.table import (
    ASSEMBLIES,
    coding_regions,
    gene_spans,
    gene_table,
    transcript_table,
)
from gust_models.inputs.sites import lettered_chromosomes
from gust_models.methods import Method
from gust_models.vocabulary import NONCODING, SYNONYMOUS

_ASK_FOR_REFERENCE = (
    "give --reference (a name such as mm10 or hg38, or a file from `gust build-reference`)"
)
# Antibody and T-cell receptor segments mutate and rearrange in normal lymphocytes.
_RECEPTOR_SEGMENT = r"(?i)^(IG[HKL]|TR[ABGD][VDJC])"
# Without a table, the share of coding calls whose genes must have a length.
_MIN_MEASURED = 0.8
_MAX_RECURRENT = 0.9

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


class FileAnnotator:
    site_source = "coding length"

    def __init__(self, claims: SpeciesClaims, method: Method) -> None:
        self._counts_every_gene = method.counts_every_gene
        self._claims = claims
        self._annotated: dict[str, bool] = {}
        self.species = ""
        self.assembly: str | None = None
        self.genes = pl.DataFrame()
        self.notes: list[str] = []

    def coding_calls(self, rows: pl.DataFrame, sieve: Sieve) -> pl.DataFrame:
        """The coding calls of one batch."""
        for file, count in rows.group_by("file").agg(pl.col("consequence").count()).iter_rows():
            self._annotated[file] = count > 0 or self._annotated.get(file, False)
        reason = (
            pl.when(pl.col("consequence").is_null())
            .then(pl.lit(NO_CONSEQUENCE))
            .when(pl.col("consequence") == NONCODING)
            .then(pl.lit(NOT_CODING))
        )
        return sieve.remove_with_reasons(rows, reason)

    def place_in_genes(self, rows: pl.DataFrame, stated: str | None, sieve: Sieve) -> pl.DataFrame:
        """The coding calls of all files, each with its gene and a protein length."""
        if raw := [file for file, is_annotated in self._annotated.items() if not is_annotated]:
            raise GustError(f"{_files(raw)}: the calls are not annotated; {_ASK_FOR_REFERENCE}")
        if rows.is_empty():
            return rows
        rows = self._identify(rows, stated)
        if self.species not in ASSEMBLIES and not self._counts_every_gene:
            named = rows.select(gene_id="input_gene", gene="input_gene").unique()
            pairs = human_orthologues(named, self.species).rename({"gene_id": "input_gene"})
            if rows["input_gene"].is_in(pairs["input_gene"].implode()).sum() >= len(rows) / 2:
                return self._on_human_lengths(rows, pairs, sieve)
        is_tabled = rows["known_id"].count() >= len(rows) / 2
        rows, self.genes = measure_genes(
            rows.with_columns(self._gene_keys()),
            self.species if is_tabled else None,
            self.assembly,
            guess=is_tabled and self._counts_every_gene,
        )
        if not is_tabled:
            if rows["protein_length"].count() < _MIN_MEASURED * len(rows):
                raise GustError(self._describe_missing_lengths(rows))
            self.notes.append(
                "Only mutated genes have a known length, so the background rate is too high and "
                "drivers may be missed; --reference adds the others."
            )
        rows = sieve.remove(rows, pl.col("gene_id").is_null(), UNKNOWN_GENE)
        rows = sieve.remove(rows, pl.col("protein_length").is_null(), NO_LENGTH)
        return rows.drop("known_id", "known_gene")

    def _on_human_lengths(
        self, rows: pl.DataFrame, pairs: pl.DataFrame, sieve: Sieve
    ) -> pl.DataFrame:
        """Human genes stand in for those whose length the file does not give, mutated or not."""
        rows = rows.join(pairs, on="input_gene", how="left", maintain_order="left")
        own = rows.group_by(key="human_gene_id").agg(
            own_id=pl.coalesce("gene_id", "input_gene").min(), own=pl.col("input_gene").min()
        )
        rows = rows.with_columns(known_id="human_gene_id").with_columns(self._gene_keys())
        rows, genes = measure_genes(rows.drop("human_gene_id"), "human", "GRCh38", guess=False)
        # A gene keeps the file's id and name; one without a mutation goes by its human symbol.
        is_human = pl.col("key").is_in(gene_table("human")["gene_id"].implode())
        genes = (
            genes.with_columns(key="gene_id")
            .join(own, on="key", how="left", maintain_order="left")
            .with_columns(
                gene_id=pl.coalesce("own_id", pl.when(is_human).then("gene"), "key"),
                gene=pl.coalesce("own", "gene"),
            )
            .filter(pl.col("gene_id").is_first_distinct())
        )
        self.genes = genes.drop("key", "own_id", "own")
        rows = rows.drop("gene", "known_id", "known_gene").rename({"gene_id": "key"})
        rows = rows.join(
            genes["key", "gene_id", "gene"], on="key", how="left", maintain_order="left"
        )
        self.notes.append(
            f"Without a {self.species} reference, coding lengths that the file lacks are those of "
            "the human orthologues, found by their symbols."
        )
        return sieve.remove(rows, pl.col("gene_id").is_null(), UNKNOWN_GENE).drop("key")

    def reannotate(self, joined: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
        return combine_annotations(joined, parts)

    def normalise(self, variants: pl.DataFrame) -> pl.DataFrame:
        return variants.with_columns(ref_matches=pl.lit(None, pl.Boolean))

    def covered_share(self, genes: pl.DataFrame, regions: pl.DataFrame) -> pl.Series:
        """The share of each gene's coding bases that lie in `regions`."""
        if self.assembly not in ASSEMBLIES.get(self.species, ()):
            raise GustError(
                "the genes that a BED file covers are not known on this assembly; "
                f"give --genes a list of genes, or {_ASK_FOR_REFERENCE}"
            )
        exons = coding_regions(self.species, str(self.assembly), genes["gene_id"])
        bases = exons.with_columns(bases=covered_bases(exons, regions))
        bases = bases.group_by("gene_id").agg(pl.col("bases").sum())
        share = (pl.col("bases").fill_null(0) / (3 * pl.col("protein_length"))).clip(0, 1)
        return (
            genes.join(bases, on="gene_id", how="left", maintain_order="left")
            .select(share)
            .to_series()
        )

    def sites(self, genes: pl.DataFrame) -> Sites:
        codons = genes["protein_length"] * genes["covered"]
        introns = (genes["coding_exons"] - 1) * genes["covered"]
        return average_sites(self.species, codons.to_numpy(), introns.to_numpy())

    def _gene_keys(self) -> tuple[pl.Expr, pl.Expr]:
        """A gene outside our table counts if the file gives its length. The papers count all."""
        own_id = pl.coalesce("gene_id", "input_gene")
        if self._counts_every_gene:
            gene_id = pl.coalesce("gene_id", "known_id", "input_gene")
        else:
            is_segment = pl.col("input_gene").str.contains(_RECEPTOR_SEGMENT).fill_null(False)
            counts = pl.col("protein_length").is_not_null() & ~is_segment
            gene_id = pl.coalesce("known_id", pl.when(counts).then(own_id))
        gene = pl.coalesce("known_gene", "input_gene", "gene_id")
        return gene_id.alias("gene_id"), gene.alias("gene")

    def _identify(self, rows: pl.DataFrame, stated: str | None) -> pl.DataFrame:
        """Settle species and assembly, and add each call's `known_id` and `known_gene`."""
        self.species, self.assembly = (
            self._claims.species or self._species_by_position(rows),
            stated,
        )
        if self.species not in ASSEMBLIES:
            nothing = pl.lit(None, pl.String)
            return rows.with_columns(known_id=nothing, known_gene=nothing)
        rows = lettered_chromosomes(rows, self.species)
        calls = NamedCalls(rows, self.species)
        placed = (
            stated if stated in ASSEMBLIES[self.species] else fitting_assembly(calls, self.species)
        )
        if placed:
            check_gene_positions(rows, calls, self.species, placed)
        else:
            self._species_by_position(rows)
            self.notes.append(
                "The positions fit no assembly that GUST knows, so genes were found by name alone."
            )
        self.assembly = placed or stated
        found = calls.places(placed)
        known = gene_table(self.species).select(
            pl.col("gene_id", "gene", "protein_length").gather(found["place"])
        )
        # A read-through numbers its residues on from the gene before, which says nothing of this.
        reach = pl.max_horizontal("residue", "protein_length")
        is_foreign = (reach > known["protein_length"]) & ~found["by_name"]
        return rows.with_columns(
            pl.when(~is_foreign.fill_null(False)).then(pl.col("residue", "protein_length")),
            known_id=known["gene_id"],
            known_gene=known["gene"],
        )

    def _species_by_position(self, rows: pl.DataFrame) -> str:
        for species in ASSEMBLIES:
            if fitting_assembly(NamedCalls(rows, species), species):
                self._claims.add(species, "the input's genes and positions are")
        if self._claims.species is None:
            raise UsageError("the input does not tell its species; give --species or --reference")
        return self._claims.species

    def _describe_missing_lengths(self, rows: pl.DataFrame) -> str:
        where = _files(rows.filter(pl.col("protein_length").is_null())["file"].unique().to_list())
        cause = (
            f"{rows['protein_length'].null_count():,} of {len(rows):,} coding calls are in no "
            f"{self.species} gene that GUST knows"
            if self.species in ASSEMBLIES
            else f"GUST's gene tables cover human and mouse, not {self.species}"
        )
        message = (
            f"{where}: coding lengths are missing: the input gives no protein lengths, and "
            f"{cause}; {_ASK_FOR_REFERENCE}"
        )
        if not (rows["consequence"] == SYNONYMOUS).any():
            message += ". The input also has no silent calls at all: export it again with them"
        tumours = rows.group_by("chrom", "pos", "alt").agg(pl.col("sample").n_unique())["sample"]
        if (tumours > 1).sum() > _MAX_RECURRENT * len(tumours):
            message += (
                ". Nearly every call also recurs in several tumours: if the others were filtered "
                "out, selection cannot be judged; export all calls"
            )
        return message


def _files(names: list[str]) -> str:
    return min(names) + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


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
