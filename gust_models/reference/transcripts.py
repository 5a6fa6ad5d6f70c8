"""The protein-coding transcripts of a GTF or GFF3 file, each gene's best first."""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import read_blocks
from gust_models.inputs.sites import plain_chromosome
from gust_models.reference.reference import MAX_POSITION
from gust_models.threads import thread_count

MAX_FILE_BYTES = 8 << 30
_HEADER_BYTES = 1 << 16
CODING = ("CDS", "stop_codon")
# Blank lines, comments, and the commonest rows that tell nothing about coding sequence.
_IGNORED_LINE = r'^(\s*$|"?#|track |browser |([^\t]*\t){2}(exon|start_codon|\w*(UTR|utr))\t)'
_MAX_THREADS = 4
_FIELDS = ("chrom", "source", "type", "start", "end", "score", "strand", "phase", "attributes")
# A transcript's rank is the first of these that it is tagged with. Untagged ones have rank 0.
_TAG_RANKS = {
    "MANE[_ ]Select": -4,
    "Ensembl_canonical|RefSeq Select": -3,
    "appris_principal": -2,
    "CCDS": -1,
    'cds_(start|end)_NF|partial[= ]"?true': 1,
}
_ASSEMBLY = re.compile(
    rb"^#+(?:!genome-build (?:\S+ )?(\S+?)(?:\.p\d+)?\s*$|description:.*\b(GRC[a-z]\d+))", re.M
)

_CODING_BIOTYPES = ("protein_coding", "mRNA")
_VERSION = r"^(ENS[A-Z]*\d+|[NXY][MP]_\d+)\..*"
_HUMAN = (*range(1, 23), "X", "Y")
_MOUSE = (*range(1, 20), "X", "Y")
# RefSeq's GTF files, unlike its GFF3 files, do not say which chromosome an accession is.
_ACCESSIONS = {
    **{f"NC_{number:06}": str(name) for number, name in enumerate(_HUMAN, 1)},
    **{f"NC_{number:06}": str(name) for number, name in enumerate(_MOUSE, 67)},
    **dict.fromkeys(("NC_012920", "NC_005089"), "MT"),
}


def read_features(path: Path) -> tuple[pl.DataFrame, pl.DataFrame, str | None]:
    """The coding segments, a description of each feature, and the assembly in the header."""
    parsed: list[Future[tuple[pl.DataFrame, pl.DataFrame]]] = []
    assembly, threads = None, min(thread_count(), _MAX_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        for block in read_blocks(path, MAX_FILE_BYTES):
            if not parsed and (stated := _ASSEMBLY.search(block.data[:_HEADER_BYTES])):
                assembly = (stated[1] or stated[2]).decode(errors="replace")
            lines = block.lines()
            sequences = lines.filter(pl.col("text").str.starts_with("##FASTA"))["line"]
            if len(sequences):
                lines = lines.head(sequences[0] - block.first_line)
            parsed.append(pool.submit(_parse, lines, path))
            if len(sequences):
                break
            # Reading stays only a few blocks ahead.
            if len(parsed) > threads:
                parsed[-threads - 1].result()
    segments, descriptions = zip(*(part.result() for part in parsed), strict=True)
    if not any(map(len, segments)):
        raise GustError(f"{path} has no CDS rows; give a GTF or GFF3 file of protein-coding genes")
    return pl.concat(segments), pl.concat(descriptions), assembly


def _parse(lines: pl.DataFrame, path: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    text = pl.col("text")
    rows = (
        lines.filter(~text.str.contains(_IGNORED_LINE))
        .select("line", text.str.splitn("\t", len(_FIELDS)).struct.rename_fields(_FIELDS))
        .unnest("text")
    )
    if len(short := rows.filter(pl.col("attributes").is_null())):
        raise GustError(
            f"{path}, line {short['line'][0]}: expected the nine tab-separated columns of a "
            "GTF or GFF3 file; check that this is the right file, and that it is whole"
        )
    is_coding = pl.col("type").is_in(CODING)
    # A coding row speaks for its transcript, and any other row for itself.
    if rows["attributes"].str.contains(r"^\s*[\w.-]+=").any():
        key = pl.when(is_coding).then(_attribute("Parent")).otherwise(_attribute("ID"))
    else:
        key = _attribute("transcript_id")
    rows = rows.with_columns(is_coding=is_coding, key=key)
    return _coding_segments(rows, path), _describe(rows)


def _coding_segments(rows: pl.DataFrame, path: Path) -> pl.DataFrame:
    segments = rows.filter("is_coding").select(
        "line",
        "chrom",
        "strand",
        pl.col("start", "end").str.strip_chars().cast(pl.Int64, strict=False),
        key=pl.col("key").str.split(","),
        is_shifted=pl.col("phase").is_in(["1", "2"]).fill_null(False),
    )
    start, end = pl.col("start"), pl.col("end")
    checks = {
        "start and end must be positions, with start first": (
            (start > 0) & (start <= end) & (end < MAX_POSITION)
        ),
        "the strand of a coding row must be + or -": pl.col("strand").is_in(["+", "-"]),
    }
    for fault, holds in checks.items():
        if len(bad := segments.filter(~holds.fill_null(False))):
            raise GustError(f"{path}, line {bad['line'][0]}: {fault}")
    return segments.drop("line").drop_nulls("key").explode("key")


def _describe(rows: pl.DataFrame) -> pl.DataFrame:
    tagged = pl.col("attributes").str.contains
    return (
        rows.filter(pl.struct("key", "chrom", "is_coding").is_first_distinct())
        .select(
            "chrom",
            "is_coding",
            key=pl.col("key").str.split(","),
            parent=pl.when(~pl.col("is_coding")).then(_attribute("Parent")),
            transcript=_attribute("transcript_id"),
            protein=_attribute("protein_id"),
            gene_id=_attribute("gene_id"),
            gene=_attribute("gene_name|gene"),
            name=_attribute("Name"),
            biotype=_attribute("transcript_biotype|transcript_type|biotype"),
            is_pseudogene=tagged(r'pseudo[= ]"?true'),
            is_readthrough=tagged("readthrough_transcript"),
            tag_rank=pl.coalesce(pl.when(tagged(t)).then(rank) for t, rank in _TAG_RANKS.items()),
            # RefSeq names a chromosome by its accession, and gives the usual name in a region row.
            chromosome=pl.when(
                (pl.col("type") == "region") & tagged("genome=(chromosome|mito)")
            ).then(_attribute("Name")),
        )
        .explode("key")
    )


def _attribute(names: str) -> pl.Expr:
    """The value in GTF's `name "value";` or GFF3's `name=value;`."""
    return pl.col("attributes").str.extract(rf'(?:^|;) *(?:{names})[= ] *"?([^";]*[^";\s])')


@dataclass(frozen=True, slots=True)
class Transcript:
    gene_id: str
    gene: str
    transcript: str
    protein: str | None
    chrom: str
    # The chromosome as the annotation spells it, which a genome from the same source shares.
    sequence_name: str
    strand: str
    # The coding segments from left to right, with those that touch joined.
    starts: list[int]
    ends: list[int]
    # Why the model cannot be used, whatever its bases are.
    fault: str | None


def read_transcripts(path: Path) -> tuple[list[Transcript], str | None]:
    """The transcripts, a gene's together and best first, and the assembly that the file states."""
    segments, descriptions, assembly = read_features(path)
    stated = dict(descriptions.drop_nulls("chromosome").select("chrom", "chromosome").iter_rows())
    usual = {name: usual_chromosome(stated.get(name, name)) for name in segments["chrom"].unique()}
    rows = (
        _join_segments(segments)
        .join(_identify(descriptions), on=["key", "chrom"])
        .filter(pl.col("biotype").is_in(_CODING_BIOTYPES).fill_null(True), ~pl.col("is_pseudogene"))
        .with_columns(
            sequence_name="chrom",
            chrom=pl.col("chrom").replace(usual),
        )
    )
    if rows.is_empty():
        raise GustError(
            f"{path} has no protein-coding transcript; its CDS rows need a transcript_id or Parent"
        )
    ranked = rows.with_columns(fault=_fault()).sort(
        "gene_id",
        _is_second_copy(),
        "tag_rank",
        -pl.col("length"),
        "transcript",
        "chrom",
        "key",
    )
    return [Transcript(*row) for row in ranked[Transcript.__slots__].iter_rows()], assembly


def usual_chromosome(name: str) -> str:
    """The name as calls are read: 1 for chr1 and for NC_000001.11."""
    return _ACCESSIONS.get(name.partition(".")[0]) or plain_chromosome(name)


def without_version(identifier: pl.Expr) -> pl.Expr:
    """Only Ensembl's and RefSeq's: in other ids, what follows a dot can tell transcripts apart."""
    return identifier.str.replace(_VERSION, "${1}")


def _join_segments(segments: pl.DataFrame) -> pl.DataFrame:
    """One row a transcript. A stop codon lies beside the CDS in GTF, and inside it in GFF3."""
    start, end = pl.col("start"), pl.col("end")
    rows = segments.sort("key", "chrom", "start", "end", descending=[False, False, False, True])
    rows = rows.with_columns(model=pl.struct("key", "chrom").rle_id())
    is_later = (pl.col("model") == pl.col("model").shift()).fill_null(False)
    rows = rows.filter(~(is_later & (end <= end.shift())))
    joins_previous = is_later & (start == end.shift() + 1)
    shifted = pl.col("is_shifted")
    return (
        rows.with_columns(opens=~joins_previous, overlaps=is_later & (start <= end.shift()))
        .with_columns(closes=pl.col("opens").shift(-1, fill_value=True), length=end - start + 1)
        .group_by("model")
        .agg(
            pl.col("key", "chrom", "strand").first(),
            pl.col("length").sum(),
            pl.col("overlaps").any(),
            starts=start.filter("opens"),
            ends=end.filter("closes"),
            has_both_strands=pl.col("strand").min() != pl.col("strand").max(),
            leftmost_shifted=shifted.first(),
            rightmost_shifted=shifted.last(),
        )
    )


def _identify(descriptions: pl.DataFrame) -> pl.DataFrame:
    """Each transcript's names, from its coding rows, its own row and its gene's row."""
    place = ["key", "chrom"]
    rows = descriptions.unique([*place, "is_coding"], keep="first", maintain_order=True)
    others = rows.filter(~pl.col("is_coding"))
    joined = (
        rows.filter("is_coding")
        .join(others, on=place, how="left", suffix="_own")
        .join(others, left_on=["parent_own", "chrom"], right_on=place, how="left", suffix="_gene")
    )

    def told(name: str) -> list[str]:
        return [f"{name}_own", name]

    def bare(column: str) -> pl.Expr:
        return pl.col(column).str.replace(r"^(gene|transcript|rna)[:-]", "")

    symbol = pl.coalesce(*told("gene"), "gene_gene", "name_gene")
    # RefSeq has symbols for ids, and numbers the GFF3 ID of a gene's second copy.
    gene_id = pl.coalesce(*told("gene_id"), "gene_id_gene", "gene", bare("parent_own"), bare("key"))
    return joined.select(
        *place,
        gene_id=without_version(gene_id),
        gene=pl.coalesce(symbol, without_version(gene_id)),
        transcript=without_version(pl.coalesce(*told("transcript"), bare("key"))),
        protein=without_version(pl.col("protein")),
        biotype=pl.coalesce(told("biotype")),
        is_pseudogene=pl.col("is_pseudogene"),
        is_readthrough=pl.any_horizontal(told("is_readthrough")).fill_null(False),
        tag_rank=pl.min_horizontal(told("tag_rank")).fill_null(0),
    )


def _is_second_copy() -> pl.Expr:
    """Calls are made on the chromosomes and on X, so a copy on a patch or on Y is never mutated."""
    chrom = pl.col("chrom")
    remoteness = (chrom == "Y").cast(pl.Int8) + 2 * (chrom.str.len_bytes() > 2).cast(pl.Int8)
    return remoteness > remoteness.min().over("gene")


def _fault() -> pl.Expr:
    is_forward = pl.col("strand") == "+"
    faults = {
        "mitochondrial: another genetic code": pl.col("chrom") == "MT",
        "a second copy, on a patch or on Y": _is_second_copy(),
        "reads through into another gene": pl.col("is_readthrough"),
        "exons overlap or lie on both strands": pl.col("overlaps") | pl.col("has_both_strands"),
        "begins inside a codon": (
            pl.when(is_forward).then("leftmost_shifted").otherwise("rightmost_shifted")
        ),
        "length is no multiple of three": pl.col("length") % 3 != 0,
    }
    return pl.coalesce(pl.when(holds).then(pl.lit(fault)) for fault, holds in faults.items())
