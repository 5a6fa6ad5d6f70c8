"""Where a table's row puts its mutation: each dialect has its own way to write an indel."""

import re

import polars as pl

from gust_models.files.faults import Faults
from gust_models.inputs.effects import TERM_COLUMNS
from gust_models.inputs.sites import with_sites

# A word processor turns the hyphen of an empty allele into one of the dashes.
_EMPTY_ALLELES = ("-", "--", "'-", "\u2013", "\u2014", "\u2212")
_MISSING_ALLELES = (".", "NA", None)
_CODING_INDEL = re.compile(r"c\.(\d{1,9})(?:_(\d{1,9}))?(del|dup|)[ACGT]*(?:ins([ACGT]+))?$")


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
    rows = rows.with_columns(ref=ref.replace(spellings), alt=alt.replace(spellings))
    # MAF and ANNOVAR give the base before an insertion, ICGC the base after it.
    rows = rows.with_columns(offset=((ref == "") & ("icgc_id" not in rows)).cast(pl.Int8))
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
