"""Ranking the genes of a gene-properties table, or their orthologues."""

import numpy as np
import polars as pl
from scipy import special

from gust_models.errors import GustError, UsageError
from gust_models.files.tables import Table
from gust_models.properties.index import GeneIndex
from gust_models.ranking.explain import driving_variables
from gust_models.ranking.ranker import NOVEL, OTHER, Ranker
from gust_models.ranking.table import RANKING


def rank_genes(table: Table, ranker: Ranker, orthologues: pl.DataFrame | None = None) -> Table:
    """A `RANKING` table, best gene first. `orthologues` come from `read_orthologues`."""
    _require_fit(table, ranker)
    design = ranker.encoding.design(table.rows)
    folds, statuses = ranker.recall(table.rows)
    scores = ranker.log_odds(design, folds)
    is_above = scores > ranker.threshold
    rows = table.rows.select("gene", "gene_id").with_columns(
        score=scores,
        probability=special.expit(scores).round(6),
        status=np.where(is_above & (statuses == OTHER), NOVEL, statuses),
        above_threshold=is_above,
        driving_variables=driving_variables(ranker, design, folds),
    )
    if orthologues is not None:
        rows = _through_orthologues(rows, table, orthologues)
    rows = rows.with_columns(rank=pl.col("score").rank("min", descending=True))
    facts = {
        **{key: ranker.about.get(key) for key in ("method", "known", "tissue", "specificity")},
        "threshold": round(float(special.expit(ranker.threshold)), 6),
        **{
            k: round(v, 3)
            for k, v in ranker.metrics.items()
            if k in ("auc", "matched_auc", "sensitivity")
        },
    }
    return Table(RANKING.conform(rows.sort("rank", "gene", "gene_id")), facts)


def _through_orthologues(rows: pl.DataFrame, table: Table, pairs: pl.DataFrame) -> pl.DataFrame:
    """A gene with several human orthologues takes the best one's score."""
    if table.facts.get("species") != "human":
        raise UsageError(
            "--orthologues carries scores from human genes, and the table is not human"
        )
    human = pairs.select(ensembl="human_gene_id", symbol="human_gene")
    pairs = pairs.with_columns(GeneIndex(table.rows, "human").locate(human)["row"])
    scored = rows.rename({"gene": "orthologue"}).drop("gene_id").with_row_index("row")
    scored = pairs.join(scored, on="row").with_columns(gene=pl.coalesce("gene", "gene_id"))
    if scored.is_empty():
        raise GustError("none of the orthologues' human genes is in the table")
    best_first = scored.sort("score", "orthologue", descending=[True, False])
    return best_first.unique(["gene", "gene_id"], keep="first")


def _require_fit(table: Table, ranker: Ranker) -> None:
    for fact in ("species", "tissue"):
        trained, given = ranker.about[fact], table.facts.get(fact)
        if trained and str(trained).casefold() != str(given).casefold():
            remedy = "; or rank the human table with --orthologues" if fact == "species" else ""
            raise GustError(
                f"the ranker's {fact} is {trained} and the table's is {given or 'not set'}; "
                f"use the table that it was trained on{remedy}"
            )
    is_go = ranker.encoding.is_go
    needed = ranker.encoding.variables.tolist()
    if is_go.any():
        needed.append("go_terms")
    if not is_go.all():
        needed.append("keywords")
    lacking = [
        name for name in needed if name not in table.rows.columns or not table.rows[name].count()
    ]
    if lacking:
        raise GustError(
            f"the table lacks {', '.join(lacking)}, which the ranker reads; "
            "make it from the same sources as the table that the ranker was trained on"
        )
