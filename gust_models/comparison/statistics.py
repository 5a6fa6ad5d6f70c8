"""Tests of two counts, for many pairs at once. Each doubles the smaller of its two tails."""

import numpy as np
import polars as pl
from scipy.special import betainc, betaln, expit, gammaln, log_expit, polygamma

_SEARCH = np.linspace(0, 1, 16)
_DEVIATIONS = np.linspace(-6, 6, 64)


def exact_test(
    hits: np.ndarray, totals: np.ndarray, odds_ratio: np.ndarray | float = 1.0
) -> np.ndarray:
    """Fisher's test that the first's odds are `odds_ratio` times the second's. [pair, 2] arrays."""
    if not len(hits):
        return np.zeros(0)
    drawn = hits.sum(axis=1)
    least = np.maximum(0, drawn - totals[:, 1])
    sizes = np.minimum(drawn, totals[:, 0]) - least + 1
    starts = np.cumsum(sizes) - sizes
    pair = np.repeat(np.arange(len(hits)), sizes)
    first = np.arange(len(pair)) - starts[pair] + least[pair]
    second = drawn[pair] - first
    cells = (first, second, totals[pair, 0] - first, totals[pair, 1] - second)
    log_odds = np.broadcast_to(np.log(odds_ratio), len(hits))
    logs = first * log_odds[pair] - np.sum([gammaln(cell + 1) for cell in cells], axis=0)
    weights = np.exp(logs - np.maximum.reduceat(logs, starts)[pair])
    below = np.add.reduceat(weights * (first <= hits[pair, 0]), starts)
    above = np.add.reduceat(weights * (first >= hits[pair, 0]), starts)
    return np.minimum(1, 2 * np.minimum(below, above) / np.add.reduceat(weights, starts))


def excess_test(counts: np.ndarray, expected: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """That two counts are one multiple of their expectations. [pair, 2] arrays.

    Given their sum, the counts are binomial. Each expectation is uncertain, as a gamma with its
    shape, so the binomial tail is averaged over the logarithm of the ratio of the two gammas.
    """
    order = np.argsort(-counts / expected, axis=1, kind="stable")
    (more, fewer), (due, other_due), (shape, other_shape) = (
        np.take_along_axis(values, order, axis=1).T[..., None]
        for values in (counts, expected, shapes)
    )
    offset = np.log(due / shape) - np.log(other_due / other_shape)

    def integrand(ratio: np.ndarray) -> np.ndarray:
        log_density = shape * log_expit(ratio) + other_shape * log_expit(-ratio)
        tails = betainc(np.maximum(more, 1), fewer + 1, expit(ratio + offset))
        return tails * np.exp(log_density - betaln(shape, other_shape))

    # The integrand peaks between the likeliest ratio and the one that would explain the counts.
    likeliest = np.log(shape / other_shape)
    gap = np.maximum(np.log((more + 0.5) / (fewer + 0.5)) - offset - likeliest, 0)
    peak = likeliest + gap * _SEARCH[integrand(likeliest + gap * _SEARCH).argmax(axis=1), None]
    spread = np.sqrt(polygamma(1, shape) + polygamma(1, other_shape))
    points = peak + spread * _DEVIATIONS
    tail = np.trapezoid(integrand(points), points)
    return np.where(more[:, 0] > 0, np.minimum(1, 2 * tail), 1)


def false_discovery_rate(p: pl.Expr) -> pl.Expr:
    """Benjamini and Hochberg's, over the rows that have a value."""
    scaled = p * p.count() / p.rank("max")
    descending = p.arg_sort(descending=True, nulls_last=True)
    return scaled.gather(descending).cum_min().gather(descending.arg_sort())
