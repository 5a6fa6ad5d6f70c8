"""Each driver in each pair of cohorts: what differs, and what that lets one say."""

import numpy as np
import polars as pl

from gust_models.comparison.hotspots import hotspot_differences
from gust_models.comparison.statistics import exact_test, excess_test, false_discovery_rate
from gust_models.comparison.tables import (
    ENGINEERED,
    NOT_CALLED,
    PRIVATE,
    ROLE_CHANGE,
    SHARED,
    UNRESOLVED,
)
from gust_models.vocabulary import DRIVER_ROLES, OG, TSG

_TESTS = ("share", "strength", "kind", "hotspots")
# A suppressor that one tissue disables by missense is often called OG there, but not this surely.
_SURE_ROLE = 0.9


def differences(profiles: pl.DataFrame, changes: pl.DataFrame, fdr: float) -> pl.DataFrame:
    """A row for each gene and pair of cohorts of which at least one calls it a driver."""
    pairs = _pairs(profiles)
    tested = pairs.hstack(selection_tests(pairs)).hstack(hotspot_differences(pairs, changes))
    rated = tested.with_columns(
        false_discovery_rate(pl.col(f"p_{name}")).alias(f"q_{name}") for name in _TESTS
    )
    return rated.with_columns(pattern=_pattern(fdr))


def selection_tests(pairs: pl.DataFrame) -> pl.DataFrame:
    """p_share, p_strength and p_kind. An engineered gene's own mutations say nothing."""
    natural = (pairs["state_a"] != ENGINEERED) & (pairs["state_b"] != ENGINEERED)

    def both(name: str, rows: np.ndarray) -> np.ndarray:
        return pairs.select(f"{name}_a", f"{name}_b").filter(rows).to_numpy()

    def having(name: str) -> np.ndarray:
        is_known = pairs[f"{name}_a"].is_not_null() & pairs[f"{name}_b"].is_not_null()
        return (is_known & natural).to_numpy()

    share, strength, kind = np.full((3, len(pairs)), np.nan)
    rows = having("tumours")
    share[rows] = exact_test(both("tumours", rows), both("size", rows))
    rows = having("excess")
    strength[rows] = excess_test(*(both(name, rows) for name in ("altering", "expected", "shape")))
    rows = rows & (pairs["altering_a"] * pairs["altering_b"] > 0).fill_null(False).to_numpy()
    odds = both("truncation_odds", rows)
    kind[rows] = exact_test(both("truncations", rows), both("altering", rows), np.divide(*odds.T))
    columns = {"p_share": share, "p_strength": strength, "p_kind": kind}
    return pl.DataFrame(columns, nan_to_null=True)


def _pairs(profiles: pl.DataFrame) -> pl.DataFrame:
    altering = pl.col("changes") + pl.col("truncations")
    rows = profiles.with_row_index("order").with_columns(
        altering=altering, excess=altering / pl.col("expected")
    )
    own = pl.exclude("gene_id", "gene")
    first = rows.select("gene_id", "gene", own.name.suffix("_a"))
    second = rows.select("gene_id", own.name.suffix("_b"))
    a_calls, b_calls = (pl.col(f"state_{side}").is_in(DRIVER_ROLES) for side in "ab")
    joined = [
        first.filter(a_calls).join(second, on="gene_id"),
        first.filter(~a_calls).join(second.filter(b_calls), on="gene_id"),
    ]
    ordered = pl.concat(joined).filter(pl.col("order_a") < pl.col("order_b"))
    return ordered.sort("order_a", "order_b")


def _pattern(fdr: float) -> pl.Expr:
    def differs(test: str) -> pl.Expr:
        return pl.col(f"q_{test}") <= fdr

    def exceeds(name: str, this: str, other: str) -> pl.Expr:
        return pl.col(f"{name}_{this}") > pl.col(f"{name}_{other}")

    def is_private(this: str, other: str) -> pl.Expr:
        """Rarer, for the cohort's size, and less selected, for its mutation rate."""
        could_show = (pl.col(f"state_{other}") == NOT_CALLED) & ~pl.col(f"contaminated_{other}")
        is_lower = exceeds("share", this, other) & exceeds("excess", this, other)
        return could_show & is_lower & differs("share") & differs("strength")

    def changes_role(this: str, other: str) -> pl.Expr:
        """The suppressor's cohort must truncate the gene more, as the two calls imply."""
        has_roles = (pl.col(f"state_{this}") == TSG) & (pl.col(f"state_{other}") == OG)
        more, less = (
            pl.col(f"truncations_{side}")
            / pl.col(f"changes_{side}")
            / pl.col(f"truncation_odds_{side}")
            for side in (this, other)
        )
        is_sure = pl.min_horizontal("role_certainty_a", "role_certainty_b") >= _SURE_ROLE
        return has_roles & is_sure & (more > less) & differs("kind")

    return (
        pl.when(changes_role("a", "b") | changes_role("b", "a"))
        .then(pl.lit(ROLE_CHANGE))
        .when(pl.col("state_a").is_in(DRIVER_ROLES), pl.col("state_b").is_in(DRIVER_ROLES))
        .then(pl.lit(SHARED))
        .when(is_private("a", "b") | is_private("b", "a"))
        .then(pl.lit(PRIVATE))
        .otherwise(pl.lit(UNRESOLVED))
    )
