"""The rows of a GTF or GFF3 file, with the few attributes that matter."""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import read_blocks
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
