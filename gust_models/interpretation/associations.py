"""Whether a driver goes with a column of the sample sheet, or with another driver.

A tumour with many mutations has more of every kind, so tumours are compared only with those of
about their burden: each test is conditional on strata of it.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import polars as pl
from scipy.special import gammaincc, gammaln

from gust_models.comparison.differences import false_discovery_rate
from gust_models.inputs.rows import BLANKS
from gust_models.interpretation.tables import ASSOCIATIONS, PAIRS

FDR = 0.1
MOST_PAIRED = 30
_STRATUM_SIZE, _MOST_STRATA = 6, 15
_MOST_GROUPS = 50
# Numbers with more distinct values are tested as a trend.
_MOST_CODES = 5
# The shuffles of a column, and the tumours that they move in all.
_MOST_SHUFFLES, _MOST_MOVES = 10_000, 1_000_000


@dataclass(frozen=True)
class Carriers:
    """One tumour of each individual, in order of burden."""

    tumours: pl.DataFrame
    genes: pl.DataFrame
    # [tumour, gene]
    matrix: np.ndarray

    @classmethod
    def of(cls, tumours: pl.DataFrame, genes: pl.DataFrame, hits: pl.DataFrame) -> Self:
        """`hits` are the driver mutations of `genes`, which do not count as burden."""
        own = pl.col("sample").replace_strict(dict(hits["sample"].value_counts().rows()), default=0)
        burden = pl.col("coding_mutations").cast(int) - own
        # Ties in order of name would sort the tumours by group.
        tumours = tumours.filter(pl.col("dropped").is_null()).sample(
            fraction=1, shuffle=True, seed=0
        )
        tumours = tumours.sort(burden, maintain_order=True)
        rows = hits.join(tumours.select("sample").with_row_index("row"), on="sample")
        rows = rows.join(genes.select("gene_id").with_row_index("place"), on="gene_id")
        matrix = np.zeros((len(tumours), len(genes)), np.float32)
        matrix[rows["row"], rows["place"]] = 1
        return cls(tumours, genes.select("gene", "gene_id"), matrix)

    def independent(self, is_known: pl.Series | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The rows to compare, and their strata."""
        rows = self.tumours.select("individual").with_row_index()
        rows = rows if is_known is None else rows.filter(is_known)
        chosen = rows.filter(pl.col("individual").is_first_distinct())["index"].to_numpy()
        strata = np.clip(len(chosen) // _STRATUM_SIZE, 1, _MOST_STRATA)
        return chosen, np.arange(len(chosen)) * strata // max(len(chosen), 1)


def associations(carriers: Carriers, columns: list[str]) -> pl.DataFrame:
    """A row for each driver and each column that has groups or numbers."""
    parts = [_association(carriers, name) for name in columns] if len(carriers.genes) else []
    rows = pl.concat([ASSOCIATIONS.schema.to_frame(), *map(ASSOCIATIONS.conform, parts)])
    return _with_q_values(rows, "column").sort("p_value", "column", "gene")


def _association(carriers: Carriers, name: str) -> pl.DataFrame:
    typed = pl.col(name).cast(pl.String).replace(BLANKS, None)
    values = carriers.tumours.select(typed.min().over(typed.str.to_lowercase())).to_series()
    chosen, strata = carriers.independent(values.is_not_null())
    values, matrix = values.gather(chosen), carriers.matrix[chosen]
    numbers, groups = values.cast(pl.Float64, strict=False), values.unique().sort()
    is_trend = len(groups) > _MOST_CODES and not numbers.has_nulls()
    if len(groups) < 2 or (len(groups) > min(_MOST_GROUPS, len(values) / 2) and not is_trend):
        return ASSOCIATIONS.schema.to_frame()
    if is_trend:
        design = numbers.rank().to_numpy()[:, None].astype(np.float32)
    else:
        design = (values.to_numpy()[:, None] == groups.to_numpy()).astype(np.float32)
    p_values, scores = _shuffled(design, matrix, strata)
    if is_trend:
        highest = np.where(scores[0] > 0, "high values", "low values")
        described = [f"{count:.0f}/{len(values)}" for count in matrix.sum(axis=0)]
    else:
        highest, sizes = groups.to_numpy()[scores.argmax(axis=0)].astype(str), design.sum(axis=0)
        described = [
            "; ".join(
                f"{g} {n:.0f}/{size:.0f}" for g, n, size in zip(groups, row, sizes, strict=True)
            )
            for row in matrix.T @ design
        ]
    return carriers.genes.with_columns(
        column=pl.lit(name), p_value=p_values, highest=highest, carriers=pl.Series(described)
    )


def _shuffled(
    design: np.ndarray, matrix: np.ndarray, strata: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's p-value, by shuffling within strata; and its z-scores as [group, gene]."""
    members = (strata[:, None] == np.unique(strata)).astype(np.float32)
    sizes = members.sum(axis=0)[:, None]
    design, matrix = (part - members @ (members.T @ part / sizes) for part in (design, matrix))
    variance = (members.T @ design**2).T @ (members.T @ matrix**2 / (sizes - 1).clip(1))
    spread = np.sqrt(variance) + 1e-4
    scores, rng = design.T @ matrix / spread, np.random.default_rng(0)
    count = int(np.clip(_MOST_MOVES // len(strata), 500, _MOST_SHUFFLES))
    orders = np.argsort(strata + rng.random((count, len(strata))), axis=1)
    null = sum(
        (group[orders] @ matrix / own) ** 2 for group, own in zip(design.T, spread, strict=True)
    )
    seen, mean, scatter = (
        (scores**2).sum(axis=0),
        np.mean(null, axis=0),
        np.var(null, axis=0) + 1e-12,
    )
    beyond = np.sum(null >= seen - 1e-3, axis=0)
    counted = (beyond + 1) / (count + 1)
    fitted = gammaincc(mean**2 / scatter + 1e-12, seen * mean / scatter)
    # The fitted tail only refines what too few shuffles have shown.
    return np.where(beyond > 0, counted, np.minimum(counted, fitted)).astype(float), scores


def pairs(carriers: Carriers) -> pl.DataFrame:
    """Exact tests of the commonest drivers: the overlap is a sum of hypergeometric counts."""
    chosen, strata = carriers.independent()
    matrix = carriers.matrix[chosen].astype(int)
    totals, sizes = matrix.sum(axis=0), np.bincount(strata)
    tested = np.sort(
        [gene for gene in np.argsort(-totals, kind="stable")[:MOST_PAIRED] if totals[gene] > 1]
    )
    if len(tested) < 2:
        return PAIRS.schema.to_frame()
    first, second = np.array(list(combinations(tested, 2))).T
    counts = np.add.reduceat(matrix, np.cumsum(sizes) - sizes)
    ours, theirs = counts[:, first], counts[:, second]
    overlaps = np.arange(np.minimum(ours, theirs).sum(axis=0).max() + 1)
    chances = np.zeros((len(first), len(overlaps)))
    chances[:, 0] = 1
    for size, one, other in zip(sizes, ours, theirs, strict=True):
        before, chances = chances, np.zeros(chances.shape)
        for both in range(np.minimum(one, other).max() + 1):
            ways = (
                _log_ways(one, both) + _log_ways(size - one, other - both) - _log_ways(size, other)
            )
            chances[:, both:] += np.exp(ways)[:, None] * before[:, : len(overlaps) - both]
    seen, expected = (matrix[:, first] * matrix[:, second]).sum(axis=0), chances @ overlaps
    tails = [
        (chances * side(overlaps, seen[:, None])).sum(axis=1)
        for side in (np.less_equal, np.greater_equal)
    ]
    names = carriers.genes["gene"]
    rows = pl.DataFrame(
        {
            "gene_a": names[first],
            "gene_b": names[second],
            "carriers_a": totals[first],
            "carriers_b": totals[second],
            "both": seen,
            "expected": expected.round(2),
            "p_value": (2 * np.minimum(*tails)).clip(max=1),
        }
    )
    kind = (
        pl.when(pl.col("both") < pl.col("expected"))
        .then(pl.lit("exclusive"))
        .otherwise(pl.lit("co-occurring"))
    )
    rows = _with_q_values(rows).with_columns(pattern=pl.when(pl.col("q_value") <= FDR).then(kind))
    return PAIRS.conform(rows).sort("p_value", "gene_a", "gene_b")


def _log_ways(whole: np.ndarray, part: np.ndarray | int) -> np.ndarray:
    """Minus infinity where there is no way."""
    return (
        gammaln(whole + 1)
        - gammaln(np.maximum(part + 1, 0))
        - gammaln(np.maximum(whole - part + 1, 0))
    )


def _with_q_values(rows: pl.DataFrame, within: str | None = None) -> pl.DataFrame:
    if rows.is_empty():
        return rows
    q = false_discovery_rate(pl.col("p_value"))
    rows = rows.with_columns(q_value=q.over(within) if within else q)
    return rows.with_columns(pl.col("p_value", "q_value").round_sig_figs(3))
