"""Which of the coding calls count as evidence, under each method."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from gust_models.annotation.annotated import Annotated, Sieve
from gust_models.screening.contamination import (
    SHARED,
    contaminated_individuals,
    is_inherited_or_artefact,
)
from gust_models.screening.linkage import LINKED, is_linked_copy
from gust_models.screening.relatives import SAME_INDIVIDUAL, VARIANT, individuals, is_repeat
from gust_models.vocabulary import (
    DELETION,
    FRAMESHIFT,
    INFRAME,
    INSERTION,
    KINDS,
    SEVERITY,
    SITE_CONSEQUENCES,
    SYNONYMOUS,
)

UNCOUNTED = "a kind of mutation that the published method does not count"

FLAGGED = "flagged in the FILTER column"

# MC3's names for how a sample was prepared.
_BATCHES = ("wga", "native_wga_mix", "gapfiller")
# A caller's filter may fail most of a tumour's calls, but not all of them.
_BATCH_SHARE = 0.999

OUTLIER = "tumour with an outlying number of mutations"
HYPERMUTATED = "hypermutated tumour"

_EXOME_FLOOR, _PANEL_FLOOR = 500, 20
_EXOME_SILENT_SITES = 2e7
_HYPERMUTATION_FOLD = 6

CLUSTERED = "within 10 bases of another call in the same tumour"
CROWDED = "more than three calls in this gene and tumour"

_NEAR = 10
_MAX_IN_A_GENE = 3


@dataclass(frozen=True)
class Screened:
    """Both frames of calls have a `variant` number, an `individual` and a `class`."""

    mutations: pl.DataFrame
    # The calls as they stood before shared variants were taken out: what the checks describe.
    unscreened: pl.DataFrame
    tumours: pl.DataFrame
    set_aside: pl.DataFrame


def screen(annotated: Annotated) -> Screened:
    sieve = Sieve()
    rows = _numbered(annotated.mutations.rename({"change": "class"}))
    tumours = _with_count(
        annotated.samples.select("sample", "individual", "calls"),
        rows.filter(pl.col("consequence").is_in(KINDS)),
        "coding_mutations",
    )
    silent_sites = annotated.sites.totals()[:, SITE_CONSEQUENCES.index(SYNONYMOUS)].sum()
    if annotated.method.screens:
        floor = hypermutation_floor(annotated.is_panel, silent_sites)
        tumours, unscreened = _one_copy_of_each(tumours, rows, sieve, floor)
        contaminated = contaminated_individuals(unscreened, silent_sites)
        is_shared = is_inherited_or_artefact(unscreened, contaminated, silent_sites)
        rows = sieve.remove(unscreened, is_shared, SHARED)
        rows = sieve.remove(rows, is_linked_copy(rows), LINKED)
        rows = sieve.remove_with_reasons(rows, pl.lit(dependent_calls(rows)))
    else:
        tumours, unscreened = _without_outliers(tumours, rows, sieve)
        contaminated = contaminated_individuals(unscreened, silent_sites)
        rows = sieve.remove(unscreened, ~_has_published_class(), UNCOUNTED)
    tumours = _with_count(tumours, rows, "used").with_columns(
        contaminated=pl.col("individual").is_in(contaminated.implode())
    )
    return Screened(rows, unscreened, tumours, sieve.rows())


def _without_outliers(
    tumours: pl.DataFrame, rows: pl.DataFrame, sieve: Sieve
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tumours, and the calls of those that are no outliers."""
    is_outlier = pl.Series(published_outliers(tumours["coding_mutations"].to_numpy()))
    tumours = tumours.with_columns(
        pl.col("individual").fill_null(pl.col("sample")),
        dropped=pl.when(is_outlier).then(pl.lit(OUTLIER)),
    )
    rows = _with_own(rows, tumours, "individual")
    tumours = _with_private_count(tumours, rows)
    return tumours, sieve.remove_with_reasons(
        _with_own(rows, tumours, "dropped"), pl.col("dropped")
    )


def _one_copy_of_each(
    tumours: pl.DataFrame, rows: pl.DataFrame, sieve: Sieve, floor: float
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The tumours, and each individual's variants once, without those of hypermutators."""
    rows = sieve.remove(rows, is_doubted(rows), FLAGGED)
    tumours = individuals(rows, tumours)
    rows = _with_own(rows, tumours, "individual")
    # Strain variants make no hypermutator.
    tumours = _with_private_count(tumours, rows)
    is_hypermutated = pl.Series(hypermutators(tumours["private"].to_numpy(), floor))
    tumours = tumours.with_columns(dropped=pl.when(is_hypermutated).then(pl.lit(HYPERMUTATED)))
    rows = sieve.remove_with_reasons(_with_own(rows, tumours, "dropped"), pl.col("dropped"))
    return tumours, sieve.remove(rows, is_repeat(rows), SAME_INDIVIDUAL)


def _has_published_class() -> pl.Expr:
    """An indel is in frame or out of it: the likelihood has no place for one called nonsense."""
    is_indel = pl.col("class").is_in([INSERTION, DELETION])
    kind = pl.col("consequence")
    return kind.is_in(KINDS) & (is_indel == kind.is_in([FRAMESHIFT, INFRAME]))


def _numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """By position, with one number for each distinct variant."""
    # Carriers are ordered by their own calls, so that no tie is ever broken by a name.
    ordered = rows.sort(*VARIANT, pl.col("pos").sum().over("sample"), maintain_order=True)
    is_new = pl.any_horizontal(pl.col(VARIANT).ne_missing(pl.col(VARIANT).shift()))
    return ordered.with_columns(variant=is_new.cum_sum())


def _with_own(rows: pl.DataFrame, tumours: pl.DataFrame, column: str) -> pl.DataFrame:
    return rows.with_columns(
        pl.col("sample").replace_strict(tumours["sample"], tumours[column]).alias(column)
    )


def _with_private_count(tumours: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    is_mixed = (pl.col("variant").diff() == 0) & (
        pl.col("individual") != pl.col("individual").shift()
    )
    shared = rows.filter(is_mixed)["variant"]
    return _with_count(tumours, rows.filter(~pl.col("variant").is_in(shared.implode())), "private")


def _with_count(tumours: pl.DataFrame, rows: pl.DataFrame, name: str) -> pl.DataFrame:
    counts = rows.group_by("sample").len(name)
    joined = tumours.join(counts, on="sample", how="left", maintain_order="left")
    return joined.with_columns(pl.col(name).fill_null(0))


def is_doubted(mutations: pl.DataFrame) -> pl.Expr:
    """Marks flagged calls, unless the flag names a batch or is on every call of its tumours."""
    flags = (
        mutations.select("sample", "flag", calls=pl.len().over("sample"))
        .drop_nulls("flag")
        .group_by("sample", "flag", "calls")
        .len()
        .with_columns(word=pl.col("flag").str.extract_all(r"[^,;|\s]+"))
        .explode("word")
    )
    doubting = (
        flags.group_by("word", "sample", "calls")
        .agg(pl.col("len").sum())
        .group_by("word")
        .agg(share=pl.col("len").sum() / pl.col("calls").sum())
        .filter(pl.col("share") < _BATCH_SHARE, ~pl.col("word").is_in(_BATCHES))
    )
    doubted = flags.join(doubting, on="word")["flag"].unique()
    return pl.col("flag").is_in(doubted.implode()).fill_null(False)


def published_outliers(counts: np.ndarray) -> np.ndarray:
    """Whether each log count lies over 1.5 interquartile ranges outside the quartiles."""
    if not counts.any():
        return counts > 0
    logs = np.log2(np.maximum(counts, 0.5))
    first, third = np.quantile(logs[counts > 0], [0.25, 0.75])
    reach = 1.5 * (third - first)
    return (counts > 0) & ((logs < first - reach) | (logs > third + reach))


def hypermutation_floor(is_panel: bool, silent_sites: float) -> float:
    """The most calls that an ordinary tumour has in what was sequenced."""
    share = min(1, silent_sites / _EXOME_SILENT_SITES) if is_panel else 1
    return max(_PANEL_FLOOR, share * _EXOME_FLOOR)


def hypermutators(counts: np.ndarray, floor: float) -> np.ndarray:
    """Far above both the cohort and the floor. Quiet tumours are the most telling."""
    typical = np.median(counts[counts > 0]) if counts.any() else 0
    return counts > max(floor, _HYPERMUTATION_FOLD * typical)


def dependent_calls(mutations: pl.DataFrame) -> pl.Series:
    """A reason for each call that should not count, and null for the others."""
    unit = ("individual", "gene_id")
    rows = (
        mutations.select("sample", *unit, "pos", "variant", "consequence")
        .with_row_index()
        .filter(pl.len().over(unit) > 1)
        .sort("sample", "gene_id", "pos", "variant")
    )
    is_apart = pl.col("pos").diff().over("sample", "gene_id").fill_null(_NEAR + 1) > _NEAR
    severity = pl.col("consequence").cast(pl.Enum(SEVERITY)).to_physical()
    rows = rows.with_columns(clustered=severity.rank("ordinal").over(is_apart.cum_sum()) > 1)
    # The last digits of the position choose among the rest, blind to consequence and place.
    lot = pl.col("pos") * 7919 % 1009
    is_surplus = lot.rank("ordinal").over("sample", "gene_id", "clustered") > _MAX_IN_A_GENE
    reasons = rows.select(
        pl.when("clustered").then(pl.lit(CLUSTERED)).when(is_surplus).then(pl.lit(CROWDED))
    ).to_series()
    return pl.repeat(None, len(mutations), dtype=pl.String, eager=True).scatter(
        rows["index"], reasons
    )
