"""The rows of a GTF or GFF3 file, with the few attributes that matter."""

import re
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import Block, read_blocks

from .reference import MAX_POSITION

MAX_FILE_BYTES = 8 << 30
_HEADER_BYTES = 1 << 16
CODING = ("CDS", "stop_codon")
_IGNORED = ("exon", "start_codon", "UTR", "five_prime_utr", "three_prime_utr", "intron")
_FIELDS = ("chrom", "source", "type", "start", "end", "score", "strand", "phase", "attributes")
# Tags of a gene's representative transcript, the most trusted first.
_PREFERRED_TAGS = ("MANE[_ ]Select", "Ensembl_canonical|RefSeq Select", "appris_principal")
_ASSEMBLY = re.compile(
    rb"^#+(?:!genome-build (?:\S+ )?(\S+?)(?:\.p\d+)?\s*$|description:.*\b(GRC[a-z]\d+))", re.M
)


def read_features(path: Path) -> tuple[pl.DataFrame, pl.DataFrame, str | None]:
    """The coding segments, a description of each feature, and the assembly in the header."""
    segments, descriptions, assembly = [], [], None
    for block in read_blocks(path, MAX_FILE_BYTES):
        if block.first_line == 1 and (stated := _ASSEMBLY.search(block.data[:_HEADER_BYTES])):
            assembly = (stated[1] or stated[2]).decode(errors="replace")
        text, sequences_follow, _ = block.data.partition(b"\n##FASTA")
        rows = _split_rows(Block(block.first_line, text), path)
        segments.append(_coding_segments(rows, path))
        descriptions.append(_describe(rows))
        if sequences_follow:
            break
    if not any(map(len, segments)):
        raise GustError(f"{path} has no CDS rows; give a GTF or GFF3 file of protein-coding genes")
    return pl.concat(segments), pl.concat(descriptions), assembly


def _split_rows(block: Block, path: Path) -> pl.DataFrame:
    text = pl.col("text")
    rows = (
        block.lines()
        .filter(~text.str.contains(r'^\s*$|^"?#|^(track|browser) '))
        .select("line", text.str.split_exact("\t", len(_FIELDS) - 1).struct.rename_fields(_FIELDS))
        .unnest("text")
    )
    if len(short := rows.filter(pl.col("attributes").is_null())):
        raise GustError(
            f"{path}, line {short['line'][0]}: expected the nine tab-separated columns of a "
            "GTF or GFF3 file; check that this is the right file, and that it is whole"
        )
    is_gff3 = pl.col("attributes").str.contains(r"^\s*[\w.-]+=")
    is_coding = pl.col("type").is_in(CODING)
    transcript = _attribute("transcript_id")
    return rows.filter(~pl.col("type").is_in(_IGNORED)).with_columns(
        is_coding=is_coding,
        # A coding row speaks for its transcript, and any other row for itself.
        key=pl.when(is_gff3 & is_coding)
        .then(_attribute("Parent"))
        .when(is_gff3)
        .then(_attribute("ID"))
        .otherwise(transcript),
    )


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
            tag_rank=pl.coalesce(
                *(pl.when(tagged(tag)).then(rank) for rank, tag in enumerate(_PREFERRED_TAGS)),
                len(_PREFERRED_TAGS),
            ),
            # RefSeq names a chromosome by its accession, and gives the usual name in a region row.
            chromosome=pl.when(
                (pl.col("type") == "region") & tagged("genome=(chromosome|mito)")
            ).then(_attribute("Name")),
        )
        .explode("key")
    )


def _attribute(names: str) -> pl.Expr:
    """The value in GTF's `name "value";` or GFF3's `name=value;`."""
    # Matching and then trimming is faster than capturing a group.
    text = pl.col("attributes")
    return (
        text.str.extract(rf'(?:^|; ?)(?:{names})[= ]"?[^";]*', 0)
        .str.replace(r'^[; ]*\w+[= ]"?', "")
        .str.strip_chars()
        .replace("", None)
    )
