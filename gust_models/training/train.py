"""Training a model and scoring one, always on genes that it did not see."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

import numpy as np
import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.forest.decisions import is_scorable
from gust_models.forest.forest import QUANTILE_LEVELS, Forest, is_candidate, no_rescaling
from gust_models.forest.model import HUMAN_MODEL, Model, Provenance
from gust_models.methods import (
    CONSERVATION_FEATURES,
    PAPER_FEATURES,
    Method,
    TrainOptions,
)
from gust_models.progress import progress
from gust_models.selection.tables import EVIDENCE_COLUMNS
from gust_models.training.adaptation import cohort_bulks
from gust_models.training.fitting import Platt, fit, shows_role
from gust_models.training.labels import Labelled
from gust_models.training.metrics import (
    calls_by_table,
    distance_against_impurity,
    distance_metrics,
    roc_counts,
    role_numbers,
    table_one,
)
from gust_models.vocabulary import PG, ROLES, SYNONYMOUS

# The logistic models would extrapolate these until titin was a driver by its size alone.
_GROW_WITH_SIZE = ("expected_altering", "truncating_sites")
DEFAULT_FEATURES = (
    *PAPER_FEATURES,
    *(column.name for column in EVIDENCE_COLUMNS if column.name not in _GROW_WITH_SIZE),
)
MIN_GENES_OF_A_ROLE = 5


@dataclass(frozen=True)
class Validation:
    """Of one forest: the labelled genes' held-out probabilities, and what follows from them."""

    probabilities: np.ndarray
    roles: np.ndarray
    metrics: dict[str, float]
    importances: dict[str, float]
    splits: pl.DataFrame
    # Every gene that reached the forest, labelled or not, as a fit without that gene scored it.
    held_out: pl.DataFrame


@dataclass(frozen=True)
class Trained:
    model: Model
    # Of the model's first forest.
    validation: Validation


def train(
    labelled: Labelled, options: TrainOptions, inputs: dict[str, str] | None = None
) -> Trained:
    """With conservation, a second forest does without it, for the genes that have none."""
    if labelled.feature_version != labelled.method.feature_version:
        raise GustError("the feature tables are of another version; run `gust featurize` again")
    if absent := set(options.features).difference(labelled.rows.columns):
        raise UsageError(f"--feature {min(absent)} needs feature tables that have it, and --labels")
    results = [
        _train_forest(labelled, tuple(dict.fromkeys((*names, *options.features))), options)
        for names in _feature_sets(labelled)
    ]
    validation, plainest = results[0][1], results[-1][1]
    metrics = {
        **validation.metrics,
        **{f"{name}_without_conservation": plainest.metrics[name] for name in ("accuracy", "auc")},
    }
    unit = "rows" if labelled.rows["gene_id"].has_nulls() else "genes"
    params = {
        **asdict(options),
        "method": labelled.method.name,
        "own_features": list(options.features),
        "held_out": unit,
        "features": len(results[0][0].features),
        "rows": len(validation.roles),
        "cohorts": labelled.rows.filter(pl.col("role") != PG)["cohort"].n_unique(),
    }
    accuracy = _describe_accuracy(labelled.method, metrics, params)
    provenance = Provenance(
        name=HUMAN_MODEL,
        method=labelled.method.name,
        rule=labelled.method.rule,
        feature_version=labelled.feature_version,
        accuracy=accuracy,
        params=params,
        metrics=metrics,
        inputs=inputs or {},
        cohorts=labelled.cohorts,
    )
    return Trained(Model(tuple(forest for forest, _ in results), provenance), validation)


def scorable_rows(labelled: Labelled) -> pl.DataFrame:
    """The authors' rows come without counts, and were chosen as scorable."""
    rows = labelled.rows
    return rows.filter(is_scorable(labelled.method)) if SYNONYMOUS in rows.columns else rows


def _feature_sets(labelled: Labelled) -> list[tuple[str, ...]]:
    if labelled.method.has_evidence:
        return [DEFAULT_FEATURES]
    conserved = scorable_rows(labelled).drop_nulls(CONSERVATION_FEATURES)
    if min(_genes_by_role(conserved).values()) < MIN_GENES_OF_A_ROLE:
        return [PAPER_FEATURES]
    return [(*PAPER_FEATURES, *CONSERVATION_FEATURES), PAPER_FEATURES]


def _train_forest(
    labelled: Labelled, features: tuple[str, ...], options: TrainOptions
) -> tuple[Forest, Validation]:
    genes = scorable_rows(labelled).drop_nulls(features)
    genes = genes.filter(is_candidate(features, _matrix(genes, features)))
    _require_each_role(genes)
    rows, roles = _matrix(genes, features), role_numbers(genes["role"])
    known = roles >= 0
    final = fit(features, rows[known], roles[known], labelled.method, options)
    scores, folds = _held_out_scores(genes, features, labelled.method, options)
    weights, bulks, sizes = final.weights, None, None
    if weights is not None:
        telling = known & shows_role(features, rows, np.where(known, roles, len(ROLES) - 1))
        weights = Platt.fit(scores[known], roles[known], telling[known]).folded_into(weights)
        scores = _calibrated_within_folds(scores, roles, telling, folds)
        bulks, sizes = cohort_bulks(labelled.rows.partition_by("table"), features)
    calls = calls_by_table(scores, genes["table"].to_numpy(), labelled.method.rule)[known]
    held_out = genes.select("table", "cohort", "gene_id", "role").hstack(
        pl.DataFrame(scores.round(4), ["p_og", "p_tsg", "p_pg"], orient="row")
    )
    rows, roles, scores = rows[known], roles[known], scores[known]
    forest = Forest(
        features=features,
        trees=final.trees,
        quantiles=np.quantile(rows, QUANTILE_LEVELS, axis=0),
        roc_counts=roc_counts(scores, roles),
        rescaling=no_rescaling(len(features)),
        weights=weights,
        cohort_bulks=bulks,
        cohort_sizes=sizes,
    )
    splits = distance_against_impurity(final.trees, rows, roles)
    importances = dict(zip(features, final.importances.round(4).tolist(), strict=True))
    metrics = table_one(scores, calls, roles) | distance_metrics(splits)
    return forest, Validation(scores, roles, metrics, importances, splits, held_out)


def _held_out_scores(
    genes: pl.DataFrame, features: tuple[str, ...], method: Method, options: TrainOptions
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's score from a fit without its gene, and its fold."""
    rows, roles = _matrix(genes, features), role_numbers(genes["role"])
    folds = _folds(genes, roles, options)
    parts = []
    for fold in progress(np.unique(folds), "Cross-validating"):
        seen = (folds != fold) & (roles >= 0)
        parts.append(
            fit(features, rows[seen], roles[seen], method, options).scores(rows[folds == fold])
        )
    return np.concatenate(parts)[np.argsort(np.argsort(folds, kind="stable"))], folds


def _folds(genes: pl.DataFrame, roles: np.ndarray, options: TrainOptions) -> np.ndarray:
    """Whole genes are dealt out in turn, role by role, so that each fold has some of each."""
    _, gene = np.unique(_gene_keys(genes).to_numpy(), return_inverse=True)
    role_of_gene = np.full(gene.max() + 1, len(ROLES))
    np.minimum.at(role_of_gene, gene[roles >= 0], roles[roles >= 0])
    lots = np.random.default_rng(options.seed).random(len(role_of_gene))
    return (np.argsort(np.lexsort((lots, role_of_gene))) % options.folds)[gene]


def _calibrated_within_folds(
    odds: np.ndarray, roles: np.ndarray, telling: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    probabilities = np.empty((len(odds), len(ROLES)))
    for fold in np.unique(folds):
        seen = (folds != fold) & (roles >= 0)
        usable = telling if len(np.unique(roles[seen & telling])) > 1 else roles < len(ROLES) - 1
        line = Platt.fit(odds[seen], roles[seen], usable[seen])
        probabilities[folds == fold] = line.probabilities(odds[folds == fold])
    return probabilities


def _gene_keys(genes: pl.DataFrame) -> pl.Series:
    """A row that names no gene stands for one of its own."""
    return genes.select(pl.col("gene_id").fill_null(pl.row_index().cast(str))).to_series()


def _genes_by_role(genes: pl.DataFrame) -> dict[str, int]:
    keys = _gene_keys(genes)
    return {role: keys.filter(genes["role"].eq_missing(role)).n_unique() for role in ROLES}


def _require_each_role(genes: pl.DataFrame) -> None:
    counts = _genes_by_role(genes)
    if min(counts.values()) < MIN_GENES_OF_A_ROLE:
        found = ", ".join(f"{count} {role}" for role, count in counts.items())
        raise GustError(
            f"training needs {MIN_GENES_OF_A_ROLE} genes of each role with enough mutations to be "
            f"scored, and has {found}"
        )


def _matrix(genes: pl.DataFrame, features: tuple[str, ...]) -> np.ndarray:
    return genes.select(pl.col(features).cast(pl.Float64)).to_numpy()


def _describe_accuracy(method: Method, metrics: dict[str, float], params: dict[str, object]) -> str:
    how = f"{params['folds']}-fold cross-validation, {params['held_out']} held out"
    if not method.has_evidence:
        figures = f"accuracy {metrics['accuracy']:.2f} and AUC {metrics['auc']:.2f}"
        return f"{figures} on {params['rows']:,} labelled rows ({how})"
    return (
        f"{metrics.get('driver_ppv', 0):.0%} of calls on labelled genes were drivers, and "
        f"{metrics.get('wrong_role', 0):.0%} of those had the wrong role, in "
        f"{params['cohorts']} cohorts ({how})"
    )


def evaluate(model: Model, labelled: Labelled) -> dict[str, float]:
    """The metrics that training reports, over every labelled gene that can be scored."""
    model.require_match(
        {"method": labelled.method.name, "feature_version": labelled.feature_version}
    )
    genes = scorable_rows(labelled)
    probabilities, forests = model.score(genes)
    genes, probabilities = genes.filter(forests >= 0), probabilities[forests >= 0]
    roles = role_numbers(genes["role"])
    known = roles >= 0
    if not known.any():
        raise GustError("none of the labelled genes has enough mutations to be scored")
    calls = calls_by_table(probabilities, genes["table"].to_numpy(), model.provenance.rule)
    return {
        "genes": int(known.sum()),
        **table_one(probabilities[known], calls[known], roles[known]),
    }


def seen_in_training(model: Model, labelled: Labelled, hashes: Mapping[str, str]) -> list[str]:
    """The cohorts and files of a test set that the model was trained on, or on their namesakes."""
    about = model.provenance
    names = {name.casefold() for name in about.cohorts.values()}
    cohorts = [
        name
        for cohort_id, name in labelled.cohorts.items()
        if cohort_id in about.cohorts or name.casefold() in names
    ]
    files = [
        name.partition(" ")[2] for name, digest in hashes.items() if digest in about.inputs.values()
    ]
    return list(dict.fromkeys(cohorts or files))
