"""Known variants and regions to exclude or keep, and the genes or regions of a panel."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import BLOCK_BYTES, Block
from gust_models.files.compressed import MAX_WHOLE_FILE_BYTES, open_bytes
from gust_models.files.delimited import (
    content_lines,
    find_header,
    heading_key,
    list_items,
    open_sheets,
    open_table,
    read_sheets,
)
from gust_models.files.faults import Faults
from gust_models.inputs.call_table import with_table_sites
from gust_models.inputs.rows import SCHEMA, map_distinct
from gust_models.inputs.sites import MAX_POSITION, plain_chromosome, whole_numbers, with_sites
from gust_models.inputs.table_columns import SITE_COLUMNS
from gust_models.inputs.vcf_file import VcfFile, open_vcf
from gust_models.inputs.vcf_records import one_row_an_allele

VARIANTS = pl.Schema(
    {name: SCHEMA[name] for name in ("file", "line", "chrom", "pos", "ref", "alt")}
)
REGIONS = pl.Schema({"chrom": pl.String, "start": pl.Int64, "end": pl.Int64})

_INTERVAL = r'^\s*"?([^\s,;"]+)"?[\s,;]+"?([^\s,;"]+)"?[\s,;]+"?([^\s,;"]+)'
_NOT_INTERVAL = r'(?i)^(?:track\b|browser\b|@|"?chr\w*"?[\s,;]+"?\w*start)'
_GENE_HEADINGS = re.compile("genes?(id|name|symbol)?|(hugo|hgnc|mgi)?symbol")


@dataclass(frozen=True)
class Exclusions:
    """A VCF's variants, spelt as in Calls, or a BED's regions (1-based, ends included)."""

    variants: pl.DataFrame
    regions: pl.DataFrame
    assembly: str | None = None


@dataclass(frozen=True)
class Panel:
    """A list's gene symbols or ids, or a BED's regions (1-based, ends included)."""

    genes: list[str]
    regions: pl.DataFrame


def read_exclusions(
    path: Path, reduce: Callable[[pl.DataFrame], pl.DataFrame] = lambda variants: variants
) -> Exclusions:
    """Read a VCF or BCF, whatever its genotypes and filters; a table of variants; or a BED.

    A strain catalogue holds tens of millions of variants: `reduce` is given each batch,
    and returns what is to be kept of it.
    """
    with open_bytes(path) as stream:
        start = stream.read(BLOCK_BYTES)
        if vcf := open_vcf(path, start, stream):
            return Exclusions(_variants(vcf, reduce), REGIONS.to_frame(), vcf.header.assembly)
        sheets = read_sheets(path, start, stream, MAX_WHOLE_FILE_BYTES)
        blocks = next(iter(sheets.values()))
        header = find_header(first := next(blocks), SITE_COLUMNS)
        blocks = chain([first], blocks)
        if header and len(header.places) == len(SITE_COLUMNS):
            table, faults = open_table(path, {"": blocks}, SITE_COLUMNS, lambda _: ()), Faults()
            batches = (
                with_table_sites(_unjudged(rows, path), faults) for rows in table.batches(faults)
            )
            variants = pl.concat([reduce(_usable(rows)) for rows in batches])
            faults.raise_any()
            return Exclusions(variants, REGIONS.to_frame())
        if len(lines := _intervals(first)) and lines.drop_nulls().is_empty():
            raise GustError(
                f"{path} is not a VCF, a BED file, or a table headed chrom, pos, ref and alt"
            )
        return Exclusions(reduce(VARIANTS.to_frame()), _regions(path, blocks))


def read_panel(path: Path) -> Panel:
    """Read a list of genes, one a line, or a BED."""
    with open_sheets(path) as sheets:
        blocks = next(iter(sheets.values()))
        first = next(blocks)
        if _intervals(first).head(1).drop_nulls().height:
            return Panel([], _regions(path, chain([first], blocks)))
        names = list_items(path, chain([first], blocks))
    genes = [
        name for name in dict.fromkeys(names) if not _GENE_HEADINGS.fullmatch(heading_key(name))
    ]
    if not genes:
        raise GustError(f"{path} names no gene")
    return Panel(genes, REGIONS.to_frame())


def _variants(vcf: VcfFile, reduce: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
    faults, batches = Faults(), []
    for records in vcf.records(faults, with_samples=False):
        rows = _unjudged(one_row_an_allele(records), vcf.path)
        batches.append(reduce(_usable(with_sites(rows, faults))))
    faults.raise_any()
    return pl.concat(batches)


def _unjudged(rows: pl.DataFrame, path: Path) -> pl.DataFrame:
    return rows.with_columns(file=pl.lit(str(path)), reason=pl.lit(None, pl.String))


def _usable(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(pl.col("reason").is_null()).select(VARIANTS.names())


def _regions(path: Path, blocks: Iterable[Block]) -> pl.DataFrame:
    faults, batches, offset = Faults(), [], 1
    for block in blocks:
        if block.data.startswith((b"@HD", b"@SQ")):
            offset = 0  # Picard's interval lists count from 1, and BED from 0
        rows = _intervals(block)
        is_sound = pl.col("start").is_between(0, "end") & (pl.col("end") <= MAX_POSITION)
        faults.add_lines(
            path,
            rows.filter(~is_sound.fill_null(False)),
            "a BED line needs a chromosome, a start and an end that is not before it",
            "text",
        )
        chrom = map_distinct(rows["chrom"], plain_chromosome)
        batches.append(rows.select(chrom, pl.col("start") + offset, "end"))
    faults.raise_any()
    # Many people write a single base as start = end.
    regions = pl.concat(batches).with_columns(start=pl.min_horizontal("start", "end"))
    if regions.is_empty():
        raise GustError(f"{path} holds no region")
    return regions


def _intervals(block: Block) -> pl.DataFrame:
    lines = content_lines(block).filter(~pl.col("text").str.contains(_NOT_INTERVAL))
    chrom, start, end = lines["text"].str.extract_groups(_INTERVAL).struct.unnest()
    return lines.with_columns(chrom=chrom, start=whole_numbers(start), end=whole_numbers(end))
