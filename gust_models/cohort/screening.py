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
from gust_models.cohort.linkage import LINKED, is_linked_copy
from gust_models.cohort.outliers import (
    HYPERMUTATED,
    OUTLIER,
    hypermutation_floor,
    hypermutators,
    published_outliers,
)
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
    tumours = _with_count(
        annotated.samples.select("sample", "individual", "calls"),
        rows.filter(pl.col("consequence").is_in(KINDS)),
        "coding_mutations",
    )
    silent_sites = annotated.sites.totals()[:, SITE_CONSEQUENCES.index(SYNONYMOUS)].sum()
    if method == PAPER:
        tumours, unscreened = _as_published(tumours, rows, sieve)
    else:
        floor = hypermutation_floor(annotated.is_panel, silent_sites)
        tumours, unscreened = _one_copy_of_each(tumours, rows, sieve, floor)
    contaminated = contaminated_individuals(unscreened, silent_sites)
    if method == PAPER:
        rows = sieve.remove(unscreened, ~_has_published_class(), UNCOUNTED)
    else:
        is_shared = is_inherited_or_artefact(unscreened, contaminated, silent_sites)
        rows = sieve.remove(unscreened, is_shared, SHARED)
        rows = sieve.remove(rows, is_linked_copy(rows), LINKED)
        rows = sieve.remove_with_reasons(rows, pl.lit(dependent_calls(rows)))
    tumours = _with_count(tumours, rows, "used").with_columns(
        contaminated=pl.col("individual").is_in(contaminated.implode())
    )
    return Screened(rows, unscreened, tumours, sieve.rows())


def _as_published(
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
