"""OG, TSG or PG for each gene, with how far to trust it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from gust_models.calling.posterior import with_doubt, with_prior
from gust_models.calling.reasons import CLEAR_ROLE, CONTESTED, SUGGESTIVE, UNCLEAR, reason
from gust_models.calling.tables import ATLAS_FACTS, GENES
from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.forest.decisions import decide, is_scorable, q_values
from gust_models.forest.forest import ROC_THRESHOLDS
from gust_models.forest.model import Model
from gust_models.genes.orthologues import human_orthologues
from gust_models.genes.table import known_roles
from gust_models.methods import PAPER, Q_VALUE, CallOptions
from gust_models.screening.tables import same_cohort
from gust_models.selection.tables import with_own_features
from gust_models.vocabulary import DRIVER_ROLES, KINDS, PG, ROLES, SYNONYMOUS, UNDETERMINED

_HIGH_CONFIDENCE = 0.99
_SURE_DRIVER, _SURE_ROLE = 0.95, 0.9
_role_probability = pl.max_horizontal("p_og", "p_tsg") / (pl.col("p_og") + pl.col("p_tsg"))
_PG = ROLES.index(PG)


def predict(features: Table, model: Model, options: CallOptions | None = None) -> Table:
    """A row for each mutated gene, strongest evidence first."""
    options = options or CallOptions()
    model.require_match(features.facts)
    facts, about = same_cohort(features), model.provenance
    features = with_own_features(features, model.own_features, "the feature table")
    is_enough = is_scorable(model.method) | (pl.col("atlas_hotspot") > 0)
    asked = features.rows.filter(is_enough & _passes(facts, options))
    scored = _score(asked, features.facts, model, options.fdr)
    rows = features.rows.join(scored, on="gene_id", how="left").with_columns(
        pl.col("call").fill_null(UNDETERMINED), pl.col("high_confidence").fill_null(False)
    )
    rows = _with_roles_in_doubt(rows, facts["species"])
    if about.rule == Q_VALUE:
        rows = _with_undetermined(rows).with_columns(high_confidence=_is_sure())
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
        header |= {key: features.facts[key] for key in ATLAS_FACTS if features.facts.get(key)}
    own = map(rows.get_column, model.own_features)
    return Table(_rounded(GENES.conform(rows)).with_columns(own), header)


def _passes(facts: dict, options: CallOptions) -> pl.Expr:
    altering = pl.sum_horizontal(kind for kind in KINDS if kind != SYNONYMOUS)
    is_common = pl.col("tumours") >= options.min_tumour_share * facts["tumours"]
    return is_common & (altering >= options.min_altering)


def _own_probabilities(genes: pl.DataFrame, model: Model) -> tuple[np.ndarray, np.ndarray]:
    """As `Model.score`. A gene with too few mutations is a passenger for all the forest knows."""
    probabilities, forests = model.score(genes)
    if len(unscored := genes["gene"].filter(forests < 0)):
        raise GustError(f"a feature of {unscored[0]} is empty; run `gust featurize` again")
    is_few = genes.select(~is_scorable(model.method)).to_series().to_numpy()
    probabilities[is_few] = np.equal(ROLES, PG)
    return probabilities, forests


def _score(genes: pl.DataFrame, facts: Mapping[str, Any], model: Model, fdr: float) -> pl.DataFrame:
    (own, forests), rule = _own_probabilities(genes, model), model.provenance.rule
    probabilities = own
    if (weights := facts.get("atlas_weights")) and len(genes):
        probabilities = with_prior(genes, own, weights, facts["atlas_coverage"])
    if rule == Q_VALUE:
        own, probabilities = (with_doubt(part, genes["p_false"]) for part in (own, probabilities))
    calls, own_calls = decide(probabilities, rule, fdr), decide(own, rule, fdr)
    columns = {
        "gene_id": genes["gene_id"],
        "call": pl.Series(ROLES)[calls],
        "cohort_call": pl.Series(ROLES)[own_calls],
        **dict(zip(("p_og", "p_tsg", "p_pg"), probabilities.T, strict=True)),
        **_read_roc(model, forests, own, own_calls),
    }
    if rule == Q_VALUE:
        columns["q_value"] = q_values(probabilities[:, _PG])
        columns["cohort_q_value"] = q_values(own[:, _PG])
        columns["cohort_p_og"], columns["cohort_p_tsg"], _ = own.T
    # The curves describe the forest's own calls.
    is_own = pl.when(pl.col("call") == pl.col("cohort_call"))
    rows = pl.DataFrame(columns, nan_to_null=True)
    return rows.with_columns(is_own.then(pl.col("sensitivity", "specificity", "fdr")))


def _with_roles_in_doubt(rows: pl.DataFrame, species: str) -> pl.DataFrame:
    """The literature's role is set beside a call that is already made."""
    pairs = human_orthologues(rows.select("gene_id", "gene"), species)
    known = pairs.join(known_roles(), on="human_gene_id").drop("human_gene_id")
    is_driver = pl.col("call").is_in(DRIVER_ROLES)
    doubt = (
        pl.when(is_driver & (pl.col("known_role") != pl.col("call")))
        .then(pl.lit(CONTESTED))
        .when(is_driver & (_role_probability < CLEAR_ROLE))
        .then(pl.lit(UNCLEAR))
    )
    return rows.join(known, on="gene_id", how="left").with_columns(role_doubt=doubt)


def _is_sure() -> pl.Expr:
    is_sure = (1 - pl.col("p_pg") >= _SURE_DRIVER) & (_role_probability >= _SURE_ROLE)
    return pl.col("call").is_in(DRIVER_ROLES) & is_sure & pl.col("role_doubt").is_null()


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
        pl.col("^(cohort_)?p_(og|tsg|pg)$", "sensitivity", "specificity", "fdr").round(4),
        pl.col("q_value", "cohort_q_value").round_sig_figs(3),
    )
