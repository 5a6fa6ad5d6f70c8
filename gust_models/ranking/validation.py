"""How well scores separate known genes from the rest, on genes that a model has not seen."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import polars as pl

from gust_models.progress import progress
from gust_models.ranking.design import Design

# A known gene is matched with the other genes whose count of papers is within a tenth of its own.
_CALIPER = 0.1


class Scorer(Protocol):
    def log_odds(self, design: Design) -> np.ndarray: ...


Fitter = Callable[[Design, np.ndarray, np.random.Generator], Scorer]


def assign_folds(labels: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """A fold for each gene, with the known genes spread evenly."""
    folds = np.empty(len(labels), np.int8)
    folds[np.lexsort((random.random(len(labels)), labels))] = np.arange(len(labels)) % count
    return folds


def sample_others(labels: np.ndarray, most: int, random: np.random.Generator) -> np.ndarray:
    """All known genes and at most so many others, beyond which they add only time."""
    others = random.permutation(np.flatnonzero(~labels))[:most]
    return np.sort(np.concatenate([np.flatnonzero(labels), others]))


def auc(known: np.ndarray, others: np.ndarray) -> float:
    """The chance that a known gene outscores another, with ties as halves."""
    ordered = np.sort(others)
    beaten = ordered.searchsorted(known, "left") + ordered.searchsorted(known, "right")
    return float(beaten.mean() / (2 * len(others)))


def matched_auc(scores: np.ndarray, labels: np.ndarray, papers: np.ndarray) -> dict[str, float]:
    """The AUC against equally studied genes, and how many known genes have any."""
    others = np.flatnonzero(~labels & ~np.isnan(papers))
    others = others[np.argsort(papers[others])]
    known = np.flatnonzero(labels & ~np.isnan(papers))
    starts = papers[others].searchsorted(papers[known] / (1 + _CALIPER), "left")
    ends = papers[others].searchsorted(papers[known] * (1 + _CALIPER), "right")
    each = [
        auc(scores[[gene]], scores[others[start:end]])
        for gene, start, end in zip(known, starts, ends, strict=True)
        if end > start
    ]
    return {"matched_auc": float(np.mean(each)), "matched_genes": len(each)} if each else {}


def threshold_at(specificity: float, others: np.ndarray) -> float:
    """The lowest score that at least this share of the other genes do not exceed."""
    return float(np.quantile(others, specificity, method="inverted_cdf"))


def separation(scores: np.ndarray, labels: np.ndarray, specificity: float) -> dict[str, float]:
    known, others = scores[labels], scores[~labels]
    threshold = threshold_at(specificity, others)
    return {"auc": auc(known, others), "sensitivity": float((known > threshold).mean())}


def balanced_accuracy(is_called: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """What a test set with as many known genes as others would give, as in Furney's paper."""
    found, cleared = float(is_called[labels].mean()), float((~is_called[~labels]).mean())
    return {
        "accuracy": (found + cleared) / 2,
        "balanced_sensitivity": found,
        "balanced_specificity": cleared,
    }


def split_validation(
    fit: Fitter,
    design: Design,
    labels: np.ndarray,
    specificity: float,
    repeats: int,
    random: np.random.Generator,
) -> pl.DataFrame:
    """Fit on a random half and test on the other, with the true labels and with permuted ones."""
    rows = []
    for repeat in progress(range(1, repeats + 1), "Splits and permutations"):
        for kind, given in {"true": labels, "permuted": random.permutation(labels)}.items():
            is_held = assign_folds(given, 2, random) == 1
            scores = fit(design[~is_held], given[~is_held], random).log_odds(design)
            threshold = threshold_at(specificity, scores[~is_held & ~given])
            rows += [
                {
                    "labels": kind,
                    "repeat": repeat,
                    "half": half,
                    "auc": auc(scores[genes & given], scores[genes & ~given]),
                    "sensitivity": (scores[genes & given] > threshold).mean(),
                    "specificity": (scores[genes & ~given] <= threshold).mean(),
                }
                for half, genes in {"discovery": ~is_held, "validation": is_held}.items()
            ]
    return pl.DataFrame(rows)
