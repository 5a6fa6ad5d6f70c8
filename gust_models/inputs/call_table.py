"""Call tables: MAFs of every dialect, ANNOVAR, ICGC and plain five-column tables."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import Block
from gust_models.files.delimited import Sheets, UserTable, open_table, split_line
from gust_models.files.faults import Faults
from gust_models.files.quoting import listed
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
from gust_models.inputs.sites import (
    HUMAN_ASSEMBLIES,
    assembly_name,
    lettered_chromosomes,
    with_sites,
)
from gust_models.inputs.table_columns import CALL_COLUMNS, SITE_COLUMNS
from gust_models.inputs.vcf_file import header_values
from gust_models.methods import Method

_MAX_OTHER_INFO = 100
_NOT_SOMATIC = ("germline", "loh", "wildtype")

# A word processor turns the hyphen of an empty allele into one of the dashes.
_EMPTY_ALLELES = ("-", "'-", "\u2013", "\u2014", "\u2212")
_MISSING_ALLELES = (".", "NA", None)
_CODING_INDEL = re.compile(r"c\.(\d{1,9})(?:_(\d{1,9}))?(del|dup|)[ACGT]*(?:ins([ACGT]+))?$")


def read_call_table(
    source: Source, sheets: Sheets, options: ReadOptions, method: Method, ledger: Ledger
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
        rows = with_effects(_parsed(source, cells, ledger), method)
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
    rows = rows.with_columns(reason=_reason(rows, ledger), **_fractions(rows))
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


def _fractions(rows: pl.DataFrame) -> dict[str, pl.Expr]:
    def number(name: str) -> pl.Expr:
        text = pl.col(name) if name in rows else pl.lit(None, pl.String)
        if name in ("fraction", "population"):
            text = text.str.replace(",", ".", literal=True).str.strip_suffix("%")
        return text.cast(pl.Float64, strict=False)

    def counted(sample: str) -> pl.Expr:
        reads = number(f"{sample}alt_reads")
        return reads / pl.coalesce(reads + number(f"{sample}ref_reads"), number(f"{sample}depth"))

    stated = number("fraction")
    stated /= pl.when(stated.max() > 1).then(100).otherwise(1)
    fractions = {
        "allele_fraction": pl.coalesce(counted(""), stated),
        "normal_fraction": counted("normal_"),
        "population_frequency": number("population"),
    }
    return {name: pl.when(value.is_between(0, 1)).then(value) for name, value in fractions.items()}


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


def with_table_sites(rows: pl.DataFrame, faults: Faults) -> pl.DataFrame:
    """Parse the chrom, pos, ref and alt of a table's rows, as `with_sites` does."""
    ref, alt = pl.col("ref"), pl.col("alt")
    if "other_alt" in rows:
        # Older MAFs may put the mutant allele first.
        is_first = (alt.is_null() | (alt == ref)) & pl.col("other_alt").is_not_null()
        alt = pl.when(is_first).then("other_alt").otherwise(alt)
    # A curated table has the odd row without an allele. In a plain one it may mean a deletion.
    missing = "." if set(TERM_COLUMNS).intersection(rows.columns) else None
    spellings = dict.fromkeys(_EMPTY_ALLELES, "") | dict.fromkeys(_MISSING_ALLELES, missing)
    # Some studies write a dash for each base of the other allele.
    ref, alt = (allele.str.replace("^--+$", "-").replace(spellings) for allele in (ref, alt))
    rows = rows.with_columns(ref=ref, alt=alt)
    # MAF and ANNOVAR give the base before an insertion, ICGC the base after it.
    rows = rows.with_columns(offset=((pl.col("ref") == "") & ("icgc_id" not in rows)).cast(pl.Int8))
    if "coding_change" in rows:
        rows = _with_lost_anchors(rows)
    return with_sites(rows, faults).with_columns(pl.col("pos") + pl.col("offset"))


def _with_lost_anchors(rows: pl.DataFrame) -> pl.DataFrame:
    """Mend indels that pair a VCF's REF with VEP's allele and position, which skip its first base.

    The mouse paper's table does. HGVSc tells the true length.
    """
    ref, alt = pl.col("ref"), pl.col("alt")
    indels = (
        rows.select("coding_change", "ref", "alt")
        .with_row_index()
        .filter(pl.col("coding_change").str.contains("del|ins|dup"), ref != "", alt != ".")
        .with_columns(mended=ref.str.head(1) + alt)
    )
    lost = indels.filter(
        pl.Series(
            [
                _growth(change) == len(mended) - len(bases)
                for change, bases, mended in indels.select("coding_change", "ref", "mended").rows()
            ],
            dtype=pl.Boolean,
        )
    )
    return rows.with_columns(
        rows["alt"].clone().scatter(lost["index"], lost["mended"]),
        rows["offset"].clone().scatter(lost["index"], -1),
    )


def _growth(coding_change: str) -> int | None:
    """The bases that an indel within the CDS adds."""
    match = _CODING_INDEL.search(coding_change)
    if not match:
        return None
    first, last, kind, inserted = match.groups()
    span = int(last or first) - int(first) + 1
    return {"del": -span, "dup": span, "": 0}[kind] + len(inserted or "") or None
