"""The stored ranker: plain arrays, so that it opens under any later scikit-learn."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import special

from gust_models.errors import GustError
from gust_models.files.estimators import load_estimator
from gust_models.ranking.design import PARTS, Design, Encoding, Fit

FORMAT_VERSION = 1
KNOWN, PUTATIVE, NOVEL, OTHER = "known", "putative", "novel", "other"
# The fold of a gene that no model was trained on: the last model, fitted to all folds, scores it.
UNSEEN = -1


@dataclass(eq=False)
class Ranker:
    """A model for each fold and one for all, so that no gene's own label enters its score."""

    encoding_parts: dict[str, Any]
    term_labels: np.ndarray
    weights: np.ndarray  # [model, member, column]
    intercepts: np.ndarray  # [model, member]
    centre: np.ndarray  # the average gene's columns
    threshold: float  # in log odds
    genes: np.ndarray
    gene_ids: np.ndarray
    folds: np.ndarray
    statuses: np.ndarray
    about: dict[str, Any]
    metrics: dict[str, float]
    format_version: int = FORMAT_VERSION

    @property
    def encoding(self) -> Encoding:
        return Encoding(**self.encoding_parts)

    def predict(self, rows: pl.DataFrame) -> np.ndarray:
        """The probability of each gene in a gene-properties table."""
        folds, _ = self.recall(rows)
        return special.expit(self.log_odds(self.encoding.design(rows), folds))

    def recall(self, rows: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each gene's fold and status in training, by its id or else its symbol."""
        places = (
            rows[column].replace_strict(_places(names), default=None, return_dtype=pl.Int64)
            for column, names in (("gene_id", self.gene_ids), ("gene", self.genes))
        )
        place = pl.select(pl.coalesce(*places, -1)).to_series().to_numpy()
        return np.append(self.folds, UNSEEN)[place], np.append(self.statuses, OTHER)[place]

    def log_odds(self, design: Design, folds: np.ndarray) -> np.ndarray:
        scores = np.empty(len(folds))
        for fold in np.unique(folds):
            fit = Fit(self.weights[fold], self.intercepts[fold])
            scores[folds == fold] = fit.log_odds(design[folds == fold])
        return scores


def load_ranker(path: Path) -> Ranker:
    ranker = load_estimator(path, Ranker)
    version = vars(ranker).get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise GustError(f"{path} was written by a later GUST; upgrade to use it")
    try:
        is_sound = version == FORMAT_VERSION and _is_sound(ranker)
    except (AttributeError, TypeError, ValueError, IndexError):
        is_sound = False
    if not is_sound:
        raise GustError(f"{path} is a damaged ranker; train it again")
    return ranker


def _places(names: np.ndarray) -> dict[str, int]:
    return {name: place for place, name in enumerate(names.tolist())}


def _is_sound(ranker: Ranker) -> bool:
    encoding = ranker.encoding
    variables, terms, genes = len(encoding.variables), len(encoding.terms), len(ranker.genes)
    (models, members), knots = ranker.intercepts.shape, encoding.knots.shape[1]
    columns = PARTS * variables + terms
    layout = [
        (encoding.variables, "U", (variables,)),
        (encoding.knots, "f", (variables, knots)),
        (encoding.scores, "f", (variables, knots)),
        (encoding.fill, "f", (variables,)),
        (encoding.terms, "U", (terms,)),
        (ranker.term_labels, "U", (terms,)),
        (ranker.weights, "f", (models, members, columns)),
        (ranker.intercepts, "f", (models, members)),
        (ranker.centre, "f", (columns,)),
        (ranker.genes, "U", (genes,)),
        (ranker.gene_ids, "U", (genes,)),
        (ranker.folds, "i", (genes,)),
        (ranker.statuses, "U", (genes,)),
        (np.array([ranker.threshold, encoding.term_length, *ranker.metrics.values()]), "f", None),
    ]
    return (
        all(
            array.dtype.kind == kind and shape in (None, array.shape)
            for array, kind, shape in layout
        )
        and all(np.isfinite(array).all() for array, kind, _ in layout if kind == "f")
        and min(models, members, knots, genes) > 0
        and UNSEEN <= ranker.folds.min() <= ranker.folds.max() < models
        and len(set(encoding.terms)) == terms
        and set(ranker.statuses.tolist()) <= {KNOWN, PUTATIVE, OTHER}
        and all(isinstance(value, str | int | float | None) for value in ranker.about.values())
        and {"method", "species", "tissue", "specificity"} <= ranker.about.keys()
        and {"auc", "sensitivity"} <= ranker.metrics.keys()
    )
