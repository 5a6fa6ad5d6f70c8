"""Counts whose rate is itself uncertain: negative-binomial tails and fits."""

import numpy as np
from scipy.special import betainc, gammaln

# Evidence is -log10 of a tail probability. Beyond this, more makes no difference.
MAX_EVIDENCE = 40.0
_SHAPES = np.geomspace(0.3, 100, 18)
_SCATTER_FACTORS = np.geomspace(1 / 8, 8, 7)


def tail(count: np.ndarray, mean: np.ndarray, shape: np.ndarray | float) -> np.ndarray:
    """The chance of `count` or more from a Poisson whose rate is gamma with this mean and shape."""
    count, mean, shape = np.broadcast_arrays(count, mean, shape)
    chances = np.ones(count.shape)
    seen = count > 0
    chances[seen] = betainc(count[seen], shape[seen], mean[seen] / (mean[seen] + shape[seen]))
    return chances


def evidence(chance: np.ndarray) -> np.ndarray:
    return np.abs(np.log10(np.clip(chance, 10**-MAX_EVIDENCE, 1)))


def log_likelihood(counts: np.ndarray, means: np.ndarray, shape: float) -> float:
    """Of whole-number `counts`, but for a term that depends on neither the means nor the shape."""
    tally = np.bincount(counts)
    ways = tally @ (gammaln(np.arange(len(tally)) + shape) - gammaln(shape) + shape * np.log(shape))
    return float(ways + counts @ np.log(means) - (counts + shape) @ np.log(means + shape))


def fit_shape(counts: np.ndarray, means: np.ndarray, usual: float) -> float:
    """The likeliest shape, which stays near the `usual` one while the counts say little."""
    fits = np.array([log_likelihood(counts, means, shape) for shape in _SHAPES])
    return _near_the_usual(_SHAPES, fits, usual)


def fit_scatter(counts: np.ndarray, means: np.ndarray, known: np.ndarray, usual: float) -> float:
    """Likewise, the relative variance of the rates beyond what is `known` for each count."""
    scatters, seen = usual * _SCATTER_FACTORS, counts > 0
    shapes = 1 / (known + scatters[:, None])
    ways = gammaln(counts[seen] + shapes[:, seen]) - gammaln(shapes[:, seen])
    fits = shapes * np.log(shapes) - (counts + shapes) * np.log(means + shapes)
    return _near_the_usual(scatters, ways.sum(axis=1) + fits.sum(axis=1), usual)


def _near_the_usual(values: np.ndarray, fits: np.ndarray, usual: float) -> float:
    weights = np.exp(fits - fits.max() - np.log(values / usual) ** 2)
    return float(np.exp(np.average(np.log(values), weights=weights)))
