"""OG, TSG or PG for each gene, with how far to trust it."""

import numpy as np
import polars as pl

from gust_models.calling.reasons import SUGGESTIVE, reason
from gust_models.calling.tables import GENES
from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.forest.decisions import decide, is_scorable, q_values
from gust_models.forest.forest import ROC_THRESHOLDS
from gust_models.forest.model import Model
from gust_models.methods import PAPER, Q_VALUE, CallOptions, Method
from gust_models.screening.tables import same_cohort
from gust_models.selection.tables import with_own_features
from gust_models.vocabulary import DRIVER_ROLES, KINDS, PG, ROLES, SYNONYMOUS, UNDETERMINED

_HIGH_CONFIDENCE = 0.99
_PG = ROLES.index(PG)


def predict(features: Table, model: Model, options: CallOptions | None = None) -> Table:
    """A row for each mutated gene, strongest evidence first."""
    options = options or CallOptions()
    model.require_match(features.facts)
    facts, about = same_cohort(features), model.provenance
    features = with_own_features(features, model.own_features, "the feature table")
    scored = _score(features.rows.filter(_passes(facts, model.method, options)), model, options.fdr)
    rows = features.rows.join(scored, on="gene_id", how="left").with_columns(
        pl.col("call").fill_null(UNDETERMINED), pl.col("high_confidence").fill_null(False)
    )
    if about.rule == Q_VALUE:
        rows = _with_undetermined(rows)
    rows = rows.with_columns(reason=reason(model.method)).sort(
        ~pl.col("call").is_in(DRIVER_ROLES),
        "p_pg",
        -pl.col("evidence_strongest"),
        -pl.col("tumours").cast(int),
        "gene_id",
        nulls_last=True,
    )
    header = {"model": about.name, "model_id": model.id, "accuracy": about.accuracy, **facts}
    if model.version:
        header["model_version"] = model.version
    if about.rule == Q_VALUE:
        header |= {"fdr": options.fdr, "mutations_needed": features.facts.get("mutations_needed")}
    return Table(
        _rounded(GENES.conform(rows)).with_columns(map(rows.get_column, model.own_features)), header
    )


def _passes(facts: dict, method: Method, options: CallOptions) -> pl.Expr:
    altering = pl.sum_horizontal(kind for kind in KINDS if kind != SYNONYMOUS)
    passes = is_scorable(method) & (altering >= options.min_altering)
    return passes & (pl.col("tumours") >= options.min_tumour_share * facts["tumours"])


def _score(genes: pl.DataFrame, model: Model, fdr: float) -> pl.DataFrame:
    probabilities, forests = model.score(genes)
    if len(unscored := genes["gene"].filter(forests < 0)):
        raise GustError(f"a feature of {unscored[0]} is empty; run `gust featurize` again")
    calls = decide(probabilities, model.provenance.rule, fdr)
    has_q = model.provenance.rule == Q_VALUE
    return pl.DataFrame(
        {
            "gene_id": genes["gene_id"],
            "call": pl.Series(ROLES)[calls],
            **dict(zip(("p_og", "p_tsg", "p_pg"), probabilities.T, strict=True)),
            "q_value": q_values(probabilities[:, _PG]) if has_q else np.full(len(calls), np.nan),
            **_read_roc(model, forests, probabilities, calls),
        },
        nan_to_null=True,
    )


def _read_roc(
    model: Model, forests: np.ndarray, probabilities: np.ndarray, calls: np.ndarray
) -> dict[str, np.ndarray]:
    """Each call's place on the cross-validated curve of its role against the rest."""
    counts = np.array([forest.roc_counts for forest in model.forests])
    steps = np.searchsorted(ROC_THRESHOLDS, probabilities + 1e-9, side="right") - 1
    genes = np.arange(len(calls))
    reached, everyone = counts[forests, :, calls, steps[genes, calls]], counts[forests, :, calls, 0]
    true, role_total = reached[genes, calls], everyone[genes, calls]
    false = reached.sum(axis=1) - true
    specificity = 1 - false / (everyone.sum(axis=1) - role_total)
    pg_sensitivity = counts[forests, _PG, _PG, steps[:, _PG]] / counts[forests, _PG, _PG, 0]
    is_driver = calls != _PG
    return {
        "sensitivity": true / role_total,
        "specificity": specificity,
        "fdr": np.where(is_driver, false / np.maximum(true + false, 1), np.nan),
        "high_confidence": is_driver
        & (np.minimum(specificity, pg_sensitivity) >= _HIGH_CONFIDENCE),
    }


def _with_undetermined(rows: pl.DataFrame) -> pl.DataFrame:
    """A passenger is a gene with enough mutations to judge, and no hint of selection."""
    is_few = pl.sum_horizontal(KINDS) < PAPER.min_mutations
    is_open = (pl.col("call") == PG) & (is_few | (1 - pl.col("p_pg") >= SUGGESTIVE))
    return rows.with_columns(
        pl.when(~is_open).then(pl.col("sensitivity", "specificity")),
        call=pl.when(is_open).then(pl.lit(UNDETERMINED)).otherwise("call"),
    )


def _rounded(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        pl.col("p_og", "p_tsg", "p_pg", "sensitivity", "specificity", "fdr").round(4),
        pl.col("q_value").round_sig_figs(3),
    )
