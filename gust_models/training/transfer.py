"""Adapting a model to cohorts that have no labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.tables import Table
from gust_models.forest.decisions import decide, is_scorable
from gust_models.forest.forest import QUANTILE_LEVELS, Forest, is_candidate
from gust_models.forest.model import ACCURACY_UNKNOWN, MOUSE_MODEL, Model, Provenance
from gust_models.forest.trees import LEAF, Trees
from gust_models.methods import ATLAS, DEFAULT_FDR, LIKELIEST, MAJORITY, MIN_TARGET_GENES, Method
from gust_models.selection.tables import with_own_features
from gust_models.training.adaptation import (
    PEERS,
    even_sample,
    pairwise_distances,
    prune,
    safe_rescaling,
    search_ranges,
    shift,
)

_TARGET_SHARE = 0.2


@dataclass(frozen=True)
class Transferred:
    model: Model
    # For the plainest forest: a row for each feature, and the target's [level, feature].
    comparison: pl.DataFrame
    target_quantiles: np.ndarray


def transfer(
    source: Model,
    targets: Sequence[Table],
    kind: str | None = None,
    inputs: dict[str, str] | None = None,
) -> Transferred:
    """`kind` is one of TRANSFER_KINDS: by default the method's own."""
    for target in targets:
        source.require_match(target.facts)
    method = source.method
    atlases = {target.facts["atlas"] for target in targets if "atlas_weights" in target.facts}
    has_atlas = all("atlas_weights" in target.facts for target in targets)
    if kind == ATLAS and not has_atlas:
        raise UsageError("--kind atlas needs default-method feature tables with the atlas's genes")
    # Where the atlas knows none of the genes, only the features are left to adapt.
    kind = kind or ("safe" if method.uses_atlas and not has_atlas else method.transfer_kind)
    tables = [with_own_features(t, source.own_features, "a feature table").rows for t in targets]
    _require_genes(source.forests[-1], tables, method, kind)
    # A forest that reads conservation is kept only if enough target genes have that.
    pairs = [
        (forest, adapt(forest, tables, method, kind))
        for forest in source.forests
        if kind == ATLAS or _count_genes(forest, tables, method, kind) >= MIN_TARGET_GENES
    ]
    rule = MAJORITY if source.provenance.rule == LIKELIEST else source.provenance.rule
    provenance = Provenance(
        name=MOUSE_MODEL,
        method=method.name,
        rule=rule,
        feature_version=source.provenance.feature_version,
        accuracy=f"{ACCURACY_UNKNOWN} in mouse; in human, {source.provenance.accuracy}",
        params={
            "method": method.name,
            "kind": kind,
            "cohorts": len(targets),
            "targets": " ".join(target.facts["cohort_id"] for target in targets),
            "own_features": list(source.own_features),
            **({"atlas": " ".join(sorted(atlases))} if kind == ATLAS else {}),
            **_caveat(source, kind),
        },
        cohorts=source.provenance.cohorts,
        inputs=inputs or {},
        source_id=source.id,
    )
    model = Model(tuple(adapted for _, (adapted, _) in pairs), provenance)
    forest, (adapted, changes) = pairs[-1]
    rows = target_rows(forest, tables, method)
    rows = rows if len(rows) else np.concatenate([forest.matrix(table) for table in tables])
    comparison = _compare(forest, adapted, rows)
    metrics = {
        "target_genes": _count_genes(forest, tables, method, kind),
        "atlas_genes": sum(table["atlas_odds"].count() for table in tables),
        **changes,
        "calls_changed": sum(_calls_changed(source, model, table) for table in tables),
        **{f"ks_{name}": ks for name, ks in comparison.select("feature", "ks").rows()},
    }
    model = replace(model, provenance=replace(provenance, metrics=metrics))
    return Transferred(model, comparison, np.quantile(rows, QUANTILE_LEVELS, axis=0))


def adapt(
    forest: Forest, tables: Sequence[pl.DataFrame], method: Method, kind: str
) -> tuple[Forest, dict[str, int]]:
    """The adapted forest, and how much of it changed."""
    trees = forest.trees
    if kind == ATLAS:  # it carries human evidence gene by gene, and leaves the forest as it is
        return forest, {"nodes_pruned": 0, "thresholds_moved": 0}
    if kind == "safe":
        rescaling = safe_rescaling(forest, tables)
        shifted = np.flatnonzero((rescaling != forest.rescaling).any(axis=0))
        moved = int(np.isin(trees.feature, shifted).sum())
        return replace(forest, rescaling=rescaling), {"nodes_pruned": 0, "thresholds_moved": moved}
    rows = target_rows(forest, tables, method)
    rows = rows[even_sample(rows)]
    distances = pairwise_distances(rows)
    parts, changes = [], {"nodes_pruned": 0, "thresholds_moved": 0}
    if kind in ("pruned", "combined"):
        parts.append(prune(trees, rows, distances))
        changes["nodes_pruned"] = len(trees.feature) - len(parts[-1].feature)
    if kind in ("shifted", "combined"):
        parts.append(shift(trees, rows, distances, *search_ranges(trees, forest.quantiles, rows)))
        is_moved = (parts[-1].threshold != trees.threshold) & (trees.feature != LEAF)
        changes["thresholds_moved"] = int(is_moved.sum())
    return replace(forest, trees=Trees.join(parts)), changes


def target_rows(forest: Forest, tables: Sequence[pl.DataFrame], method: Method) -> np.ndarray:
    """The paper's target: scorable genes that are not nearly all silent."""
    is_altered = pl.max_horizontal("r_missense", "r_truncating") > _TARGET_SHARE
    rows = np.concatenate(
        [forest.matrix(t.filter(is_scorable(method), is_altered)) for t in tables]
    )
    rows = rows[np.isfinite(rows).all(axis=1)]
    return rows[is_candidate(forest.features, rows)]


def _count_genes(forest: Forest, tables: Sequence[pl.DataFrame], method: Method, kind: str) -> int:
    rows = target_rows(forest, tables, method)
    return min(map(len, tables)) if kind in ("safe", ATLAS) and len(rows) else len(rows)


def _require_genes(
    forest: Forest, tables: Sequence[pl.DataFrame], method: Method, kind: str
) -> None:
    if kind == "safe" and forest.cohort_sizes is None:
        raise UsageError("the safe transfer needs a model of the default method")
    if kind != ATLAS and (count := _count_genes(forest, tables, method, kind)) < MIN_TARGET_GENES:
        raise GustError(
            f"only {count} genes have enough mutations to adapt the forest to, and transfer needs "
            f"{MIN_TARGET_GENES}. Use the bundled mouse model: leave out --transfer and --model"
        )


def _caveat(source: Model, kind: str) -> dict[str, str]:
    sizes = source.forests[-1].cohort_sizes
    if kind != "safe" or sizes is None or len(sizes) >= PEERS:
        return {}
    return {
        "caveat": f"The source saw under {PEERS} tables, too few to tell a shift: it is unchanged."
    }


def _compare(source: Forest, adapted: Forest, rows: np.ndarray) -> pl.DataFrame:
    """Medians, and Kolmogorov and Smirnov's distance between the two distributions."""
    distances = []
    for ours, theirs in zip(source.quantiles.T, np.sort(rows, axis=0).T, strict=True):
        points = np.concatenate([ours, theirs])
        below = [np.searchsorted(side, points, "right") / len(side) for side in (ours, theirs)]
        distances.append(np.abs(below[0] - below[1]).max())
    return pl.DataFrame(
        {
            "feature": source.features,
            "source_median": np.median(source.quantiles, axis=0),
            "target_median": np.median(rows, axis=0),
            "ks": distances,
            "scale": adapted.rescaling[0],
            "offset": adapted.rescaling[1],
        }
    ).with_columns(pl.col(pl.Float64).round(4))


def _calls_changed(source: Model, adapted: Model, table: pl.DataFrame) -> int:
    genes = table.filter(is_scorable(source.method))
    before, after = (
        decide(model.score(genes)[0], model.provenance.rule, DEFAULT_FDR)
        for model in (source, adapted)
    )
    return int((before != after).sum())
