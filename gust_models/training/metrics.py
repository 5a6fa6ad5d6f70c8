"""How well calls match labels, under names that every version of a model shares."""

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score, roc_curve

from gust_models.forest.decisions import decide
from gust_models.forest.forest import ROC_THRESHOLDS
from gust_models.forest.trees import Trees
from gust_models.methods import DEFAULT_FDR
from gust_models.training.adaptation import even_sample, pairwise_distances, walk_splits
from gust_models.vocabulary import PG, ROLES

# Table 1 of the human paper: each set of roles against the rest.
CONTRASTS = {"driver": [0, 1], "og": [0], "tsg": [1]}
_TREES_CHECKED = 50
_LARGE_NODE = 0.2


def role_numbers(roles: pl.Series) -> np.ndarray:
    """Places in ROLES; -1 for a gene without a label."""
    return roles.cast(pl.Enum(ROLES)).to_physical().cast(int).fill_null(-1).to_numpy()


def calls_by_table(probabilities: np.ndarray, tables: np.ndarray, rule: str) -> np.ndarray:
    calls = np.empty(len(tables), int)
    for table in np.unique(tables):
        calls[tables == table] = decide(probabilities[tables == table], rule, DEFAULT_FDR)
    return calls


def table_one(probabilities: np.ndarray, calls: np.ndarray, roles: np.ndarray) -> dict[str, float]:
    """The paper's one-against-rest rates and AUCs, three-class accuracy and macro AUC."""
    metrics = {"accuracy": _mean(calls == roles)}
    for name, members in CONTRASTS.items():
        truth, called = np.isin(roles, members), np.isin(calls, members)
        score = probabilities[:, members].sum(axis=1)
        metrics |= {
            f"{name}_tpr": _mean(called[truth]),
            f"{name}_tnr": _mean(~called[~truth]),
            f"{name}_ppv": _mean(truth[called]),
            f"{name}_npv": _mean(~truth[~called]),
            f"{name}_acc": _mean(truth == called),
            f"{name}_auc": roc_auc_score(truth, score) if 0 < truth.sum() < len(truth) else np.nan,
        }
    found = (roles != ROLES.index(PG)) & (calls != ROLES.index(PG))
    metrics["auc"] = float(np.mean([metrics[f"{name}_auc"] for name in CONTRASTS]))
    metrics["wrong_role"] = _mean(calls[found] != roles[found])
    metrics["errors"] = int((calls != roles).sum())
    return {name: round(float(value), 4) for name, value in metrics.items() if np.isfinite(value)}


def roc_curves(
    probabilities: np.ndarray, roles: np.ndarray
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    return {
        role: roc_curve(roles == index, probabilities[:, index])[:2]
        for index, role in enumerate(ROLES)
    }


def roc_counts(probabilities: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """As `Forest.roc_counts`."""
    steps = np.searchsorted(ROC_THRESHOLDS, probabilities + 1e-9, side="right") - 1
    counts = np.zeros((len(ROLES), len(ROLES), len(ROC_THRESHOLDS)))
    np.add.at(counts, (roles[:, None], np.arange(len(ROLES)), steps), 1)
    return counts[:, :, ::-1].cumsum(axis=2)[:, :, ::-1].copy()


def distance_against_impurity(trees: Trees, rows: np.ndarray, roles: np.ndarray) -> pl.DataFrame:
    """The mouse paper's check: a row for each split, with its genes' spread and their mixing."""
    chosen = even_sample(rows)
    rows, roles = rows[chosen], roles[chosen]
    some = Trees(**{**trees.arrays(), "roots": trees.roots[:_TREES_CHECKED]})
    splits = []
    for _, group, children in walk_splits(some, rows, pairwise_distances(rows)):
        children[:] = [(node, child) for node, child in children if len(child.genes) > 1]
        if children:
            shares = np.bincount(roles[group.genes]) / len(group.genes)
            tighter = any(child.mean_distance < group.mean_distance for _, child in children)
            splits.append((len(group.genes), 1 - shares @ shares, group.mean_distance, tighter))
    schema = {"genes": int, "impurity": float, "distance": float, "child_is_tighter": bool}
    return pl.DataFrame(splits, schema, orient="row")


def distance_metrics(splits: pl.DataFrame) -> dict[str, float]:
    """As in the mouse paper, the large nodes near the roots are judged apart from the small."""
    is_large = pl.col("genes") >= _LARGE_NODE * pl.col("genes").max()

    def correlation(chosen: pl.Expr) -> pl.Expr:
        return pl.corr(pl.col("distance").filter(chosen), pl.col("impurity").filter(chosen))

    metrics = splits.select(
        distance_gini_large_nodes=correlation(is_large),
        distance_gini_small_nodes=correlation(~is_large),
        distance_falls_share=pl.col("child_is_tighter").mean(),
    )
    return metrics.select(pl.all().fill_nan(0).fill_null(0).round(4)).row(0, named=True)


def _mean(marks: np.ndarray) -> float:
    return float(marks.mean()) if len(marks) else np.nan
