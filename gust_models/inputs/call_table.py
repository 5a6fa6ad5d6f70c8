"""Call tables: MAFs of every dialect, ANNOVAR, ICGC and plain five-column tables."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import Block
from gust_models.files.cells import split_line
from gust_models.files.delimited import Sheets, UserTable, open_table
from gust_models.files.quoting import listed
from gust_models.inputs.assemblies import HUMAN_ASSEMBLIES, assembly_name
from gust_models.inputs.callers import (
    failed_filters,
    filter_reason,
    refuse_unfiltered,
)
from gust_models.inputs.effects import TERM_COLUMNS, with_effects
from gust_models.inputs.ledger import Ledger
from gust_models.inputs.names import Source, is_placeholder
from gust_models.inputs.options import ReadOptions
from gust_models.inputs.rows import NOT_SOMATIC, text_of
from gust_models.inputs.sites import lettered_chromosomes
from gust_models.inputs.table_columns import CALL_COLUMNS, SITE_COLUMNS
from gust_models.inputs.table_sites import with_table_sites
from gust_models.inputs.vcf_header import header_values

_MAX_OTHER_INFO = 100
_NOT_SOMATIC = ("germline", "loh", "wildtype")


def read_call_table(
    source: Source, sheets: Sheets, options: ReadOptions, ledger: Ledger
) -> Iterator[pl.DataFrame]:
    """The table's calls, a block of lines at a time."""
    table = open_table(source.path, sheets, CALL_COLUMNS, lambda found: _required(source, found))
    table = replace(table, blocks=_uncut(table))
    if table.header.cells[-1] == "Otherinfo":
        table = _with_other_info(table)
    if not options.allow_unfiltered:
        refuse_unfiltered(source.path, table.preamble)
    unknown_terms: set[str] = set()
    for cells in _named_batches(source, table, ledger):
        rows = with_effects(_parsed(source, cells, ledger), options.as_published)
        terms = pl.coalesce(text_of(rows, name) for name in TERM_COLUMNS)
        unread = rows.filter(pl.col("effect").is_null()).with_columns(terms=terms)
        unknown_terms.update(unread["terms"].drop_nulls().unique())
        yield rows
    if unknown_terms:
        terms_seen = listed(sorted(unknown_terms))
        ledger.add_note(f"{source.path} has consequences that GUST does not know: {terms_seen}.")


def _required(source: Source, found: Collection[str]) -> list[str]:
    """ANNOVAR writes a file for each tumour. Any other table must say whose calls it holds."""
    is_one_tumour = source.given_name or "region" in found
    return [*SITE_COLUMNS] if is_one_tumour else ["sample", *SITE_COLUMNS]


def _uncut(table: UserTable) -> Iterator[Block]:
    """The table's blocks, unless the file stops in the middle of a row."""
    for block in table.blocks:
        if block.is_unended and block.data:
            last = block.data[block.data.rfind(b"\n", 0, -1) + 1 :].decode(errors="replace")
            cells = split_line(last.rstrip("\n"), table.header.separator)
            if 1 < len(cells) < sum(map(bool, table.header.cells)):
                line = block.first_line + block.line_count - 1
                raise GustError(f"{table.path}, line {line}: the file stops in the middle of a row")
        yield block


def _with_other_info(table: UserTable) -> UserTable:
    """Older ANNOVAR gives one heading to all the columns that it carries along."""
    header, first = table.header, len(table.header.cells) - 1
    places = {**header.places, "caller_filter": [first + 9], "caller_format": [first + 11]}
    cells = header.cells + [""] * _MAX_OTHER_INFO
    return replace(table, header=replace(header, cells=cells, places=places))


def _named_batches(source: Source, table: UserTable, ledger: Ledger) -> Iterator[pl.DataFrame]:
    """The table's rows, with `file`, and with a tumour's true name in place of a stand-in."""
    batches = (
        batch.with_columns(file=pl.lit(str(source.path))) for batch in table.batches(ledger.faults)
    )
    # Only a table of one tumour is renamed, so hold rows back while that may be so.
    held, names = [], set[str | None]()
    for batch in batches:
        held.append(batch)
        names.update(batch["sample"].unique() if "sample" in batch else [None])
        is_named = not source.given_name and not all(map(is_placeholder, names))
        if len(names) > 1 or is_named:
            if len(names) == 1:
                ledger.name_tumour(source, names.pop())
            yield from (_with_stated_samples(rows, ledger) for rows in chain(held, batches))
            return
    stated = [*header_values(table.preamble, "tumor_sample"), None]
    if not (names or stated[0] or source.given_name):
        raise GustError(f"{source.path}: no calls, only a header")
    if "sample" in held[0] and names == {None} and not (stated[0] or source.given_name):
        raise GustError(f"{source.path}: the sample column is empty; name each call's tumour")
    name = ledger.name_tumour(source, stated[0])
    yield from (batch.with_columns(sample=pl.lit(name)) for batch in held)


def _with_stated_samples(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    names = rows.select(text_of(rows, "sample").unique()).to_series()
    if names.has_nulls():
        unnamed = rows.filter(text_of(rows, "sample").is_null())
        ledger.faults.add_rows(unnamed, "the sample is missing", "sample")
    ledger.add_samples(names.drop_nulls())
    return rows


def _parsed(source: Source, rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    assemblies = []
    if "assembly" in rows:
        stated = rows.select(text_of(rows, "assembly").unique().drop_nulls()).to_series()
        assemblies = [assembly_name(text) for text in stated]
    for assembly in assemblies:
        ledger.add_assembly(source.path, assembly)
    rows = rows.with_columns(reason=_reason(rows, ledger), allele_fraction=_fraction(rows))
    rows = with_table_sites(rows, ledger.faults)
    if set(assemblies).intersection(HUMAN_ASSEMBLIES):
        rows = lettered_chromosomes(rows, "human")
    if "flag" in rows:
        rows = rows.with_columns(failed_filters(rows["flag"]))
    return _with_annovar_transcript(rows) if "region" in rows else rows


def _reason(rows: pl.DataFrame, ledger: Ledger) -> pl.Expr:
    reasons = [pl.lit(None, pl.String)]
    # ANNOVAR carries a VCF's own columns along, and then the twelfth is FORMAT.
    is_from_vcf = text_of(rows, "caller_format").str.contains("^(?:GT|DP)(?::|$)").any()
    if "caller_filter" in rows and rows.select(is_from_vcf).item():
        reasons.append(filter_reason(rows["caller_filter"], ledger))
    if "status" in rows:
        is_inherited = pl.col("status").str.to_lowercase().is_in(_NOT_SOMATIC)
        reasons.append(pl.when(is_inherited).then(pl.lit(NOT_SOMATIC)))
    return pl.coalesce(reasons)


def _fraction(rows: pl.DataFrame) -> pl.Expr:
    def number(name: str) -> pl.Expr:
        text = pl.col(name) if name in rows else pl.lit(None, pl.String)
        if name == "fraction":
            text = text.str.replace(",", ".", literal=True).str.strip_suffix("%")
        return text.cast(pl.Float64, strict=False)

    stated, reads = number("fraction"), number("alt_reads")
    counted = reads / pl.coalesce(reads + number("ref_reads"), number("depth"))
    fraction = pl.coalesce(counted, stated / pl.when(stated.max() > 1).then(100).otherwise(1))
    return pl.when(fraction.is_between(0, 1)).then(fraction)


def _with_annovar_transcript(rows: pl.DataFrame) -> pl.DataFrame:
    """Take the transcript with the earliest accession, so that a gene keeps one numbering."""
    entry = pl.element()
    accession = entry.str.extract("^[^:]*:([^:.]*)")
    chosen = (
        text_of(rows, "annovar_changes")
        .str.extract_all("[^,;]+:[^,;]+")
        .list.eval(entry.sort_by(accession.str.len_bytes(), accession, entry))
        .list.first()
    )
    return rows.with_columns(
        gene=pl.coalesce(chosen, text_of(rows, "gene")).str.extract("^([^:;,]+)"),
        transcript=chosen.str.extract("^[^:]*:([^:]+)"),
        protein_change=chosen.str.extract(r":(p\.[^:]+)"),
    )
