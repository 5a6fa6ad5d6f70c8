"""Which of the coding calls count as evidence, under each method."""

from dataclasses import dataclass

import polars as pl

from gust_models.annotation.annotated import Annotated
from gust_models.annotation.set_aside import Sieve
from gust_models.cohort.clusters import dependent_calls
from gust_models.cohort.contamination import (
    SHARED,
    contaminated_individuals,
    is_inherited_or_artefact,
)
from gust_models.cohort.flags import FLAGGED, is_doubted
from gust_models.cohort.outliers import HYPERMUTATED, OUTLIER, hypermutators, published_outliers
from gust_models.cohort.relatives import SAME_INDIVIDUAL, VARIANT, individuals, is_repeat
from gust_models.methods import PAPER
from gust_models.vocabulary import (
    DELETION,
    FRAMESHIFT,
    INFRAME,
    INSERTION,
    KINDS,
    SITE_CONSEQUENCES,
    SYNONYMOUS,
)

UNCOUNTED = "a kind of mutation that the published method does not count"


@dataclass(frozen=True)
class Screened:
    """Both frames of calls have a `variant` number, an `individual` and a `class`."""

    mutations: pl.DataFrame
    # The calls as they stood before shared variants were taken out: what the checks describe.
    unscreened: pl.DataFrame
    tumours: pl.DataFrame
    set_aside: pl.DataFrame


def screen(annotated: Annotated, method: str) -> Screened:
    sieve = Sieve()
    rows = _numbered(annotated.mutations.rename({"change": "class"}))
    tumours = _tumours(annotated.samples, rows, method)
    if method == PAPER:
        tumours = tumours.with_columns(pl.col("individual").fill_null(pl.col("sample")))
    else:
        rows = sieve.remove(rows, is_doubted(rows), FLAGGED)
        tumours = individuals(rows, tumours)
    rows = rows.join(
        tumours.select("sample", "individual", "dropped"), on="sample", maintain_order="left"
    )
    rows = sieve.remove_with_reasons(rows, pl.col("dropped"))
    if method != PAPER:
        rows = sieve.remove(rows, is_repeat(), SAME_INDIVIDUAL)
    unscreened = rows
    silent_sites = annotated.sites.totals()[:, SITE_CONSEQUENCES.index(SYNONYMOUS)].sum()
    contaminated = contaminated_individuals(rows, silent_sites)
    if method == PAPER:
        rows = sieve.remove(rows, ~_has_published_class(), UNCOUNTED)
    else:
        rows = sieve.remove(rows, is_inherited_or_artefact(rows, contaminated), SHARED)
        rows = sieve.remove_with_reasons(rows, pl.lit(dependent_calls(rows)))
    tumours = _with_count(tumours, rows, "used").with_columns(
        contaminated=pl.col("individual").is_in(contaminated.implode())
    )
    return Screened(rows, unscreened, tumours, sieve.rows())


def _has_published_class() -> pl.Expr:
    """An indel is in frame or out of it: the likelihood has no place for one called nonsense."""
    is_indel = pl.col("class").is_in([INSERTION, DELETION])
    kind = pl.col("consequence")
    return kind.is_in(KINDS) & (is_indel == kind.is_in([FRAMESHIFT, INFRAME]))


def _numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """By position, with one number for each distinct variant."""
    ordered = rows.sort(VARIANT, maintain_order=True)
    is_new = pl.any_horizontal(pl.col(VARIANT).ne_missing(pl.col(VARIANT).shift()))
    return ordered.with_columns(variant=is_new.cum_sum())


def _tumours(samples: pl.DataFrame, rows: pl.DataFrame, method: str) -> pl.DataFrame:
    tumours = _with_count(
        samples.select("sample", "individual", "calls"),
        rows.filter(pl.col("consequence").is_in(KINDS)),
        "coding_mutations",
    )
    rule, reason = (
        (published_outliers, OUTLIER) if method == PAPER else (hypermutators, HYPERMUTATED)
    )
    counts = tumours["coding_mutations"].to_numpy()
    is_dropped = pl.Series(rule(counts) if counts.any() else counts > 0)
    return tumours.with_columns(dropped=pl.when(is_dropped).then(pl.lit(reason)))


def _with_count(tumours: pl.DataFrame, rows: pl.DataFrame, name: str) -> pl.DataFrame:
    counts = rows.group_by("sample").len(name)
    joined = tumours.join(counts, on="sample", how="left", maintain_order="left")
    return joined.with_columns(pl.col(name).fill_null(0))
