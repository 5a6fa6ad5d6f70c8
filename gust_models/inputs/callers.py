"""What the callers' headers and FILTER values say about their calls."""

import re
from pathlib import Path
from unicodedata import normalize

import polars as pl

from gust_models.errors import GustError
from gust_models.inputs.ledger import Ledger
from gust_models.inputs.rows import BLANKS, FAILED_FILTER, map_distinct
from gust_models.inputs.vcf_file import header_values

# MuSE grades its calls in FILTER. As at the GDC, all but its lowest grade pass.
_PASSING = re.compile(r"(?i)pass(ed)?|keep|tier[1-4]")


def failed_filters(filters: pl.Series) -> pl.Series:
    """The FILTER text where it tells of a failure, else null."""
    return map_distinct(filters, lambda text: None if _passes(text) else text)


def filter_reason(filters: pl.Series, ledger: Ledger) -> pl.Expr:
    """The reason to set aside what a caller's FILTER rejects."""
    failed = failed_filters(filters)
    for text, count in failed.drop_nulls().value_counts(name="rows").rows():
        ledger.failed_filters.update(dict.fromkeys(text.split(";"), count))
    return pl.when(failed.is_not_null()).then(pl.lit(FAILED_FILTER))


def refuse_unfiltered(path: Path, header: str, has_verdicts: bool = True) -> None:
    """Stop at Mutect2's candidates. `has_verdicts` tells whether any FILTER is filled in."""
    status = " ".join(header_values(header, "filtering_status"))
    is_bare = not has_verdicts and "Mutect2" in header_values(header, "source")
    if ("unfiltered" in status or is_bare) and "been filtered" not in status:
        raise GustError(
            f"{path} is unfiltered Mutect2 output, most of which is usually noise; "
            "run GATK FilterMutectCalls on it, or pass --allow-unfiltered"
        )


def _passes(text: str) -> bool:
    parts = re.split("[;,]", normalize("NFKC", text))
    return all(part in BLANKS or _PASSING.fullmatch(part.strip(" .")) for part in parts)
