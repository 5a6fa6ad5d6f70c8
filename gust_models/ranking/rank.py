"""Ranking genes or their orthologues, and telling which variables raise each score."""

import numpy as np
import polars as pl
from scipy import special

from gust_models.errors import GustError, UsageError
from gust_models.files.tables import Table
from gust_models.ranking.design import PARTS, Design
from gust_models.ranking.genes import GeneIndex
from gust_models.ranking.ranker import NOVEL, OTHER, UNSEEN, Ranker
from gust_models.ranking.tables import RANKING

_SHOWN, _TERMS_SHOWN = 5, 3
_SMALLEST_SHOWN = 0.05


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


def contributions(ranker: Ranker, design: Design, folds: np.ndarray) -> dict[str, np.ndarray]:
    """For each variable, its share for each gene. GO terms are summed, and so are keywords."""
    weights = ranker.weights.mean(axis=1)
    width = design.flat.shape[1]
    dense = (design.flat - ranker.centre[:width]) * weights[:, :width][folds]
    dense = dense.reshape(len(folds), PARTS, -1).sum(axis=1)
    shares = dict(zip(ranker.encoding.variables.tolist(), dense.T, strict=True))
    for name, belongs in _families(ranker).items():
        own = (weights[:, width:] * belongs).T
        by_model = design.terms @ own - ranker.centre[width:] @ own
        shares[name] = by_model[np.arange(len(folds)), folds]
    return shares


def importances(ranker: Ranker, design: Design) -> dict[str, float]:
    """How far each variable moves the log odds: their standard deviation over the genes."""
    shares = contributions(ranker, design, np.full(len(design.dense), UNSEEN))
    spreads = {name: float(share.std()) for name, share in shares.items()}
    return dict(sorted(spreads.items(), key=lambda item: -item[1]))


def term_weights(ranker: Ranker) -> pl.DataFrame:
    terms = ranker.encoding.terms
    weights = ranker.weights[UNSEEN].mean(axis=0)[len(ranker.centre) - len(terms) :]
    rows = pl.DataFrame({"term": terms, "name": ranker.term_labels, "weight": weights})
    return rows.filter(pl.col("weight") != 0).sort("weight", "term", descending=[True, False])


def driving_variables(ranker: Ranker, design: Design, folds: np.ndarray) -> pl.Series:
    """Text such as "GO terms +1.92 (cell cycle, DNA binding); protein_length +0.41"."""
    shares = contributions(ranker, design, folds)
    values = np.column_stack(list(shares.values()))
    best = np.argsort(-values, axis=1, kind="stable")[:, :_SHOWN]
    details = pl.DataFrame(
        {name: _best_terms(ranker, design, folds, of) for name, of in _families(ranker).items()}
    )
    phrases = []
    for places in best.T:
        name = pl.lit(pl.Series(list(shares)).gather(places))
        value = pl.lit(pl.Series(values[np.arange(len(folds)), places]))
        detail = [pl.when(name == terms.name).then(" (" + terms + ")") for terms in details]
        number = value.clip(-1e9, 1e9).cast(pl.Decimal(scale=2))
        phrase = pl.concat_str(name, pl.lit(" +"), number, *detail, ignore_nulls=True)
        phrases.append(pl.when(value >= _SMALLEST_SHOWN).then(phrase))
    text = pl.concat_str(phrases, separator="; ", ignore_nulls=True)
    return pl.select(text.replace("", None)).to_series()


def _families(ranker: Ranker) -> dict[str, np.ndarray]:
    is_go = ranker.encoding.is_go
    return {name: of for name, of in {"GO terms": is_go, "keywords": ~is_go}.items() if of.any()}


def _best_terms(
    ranker: Ranker, design: Design, folds: np.ndarray, belongs: np.ndarray
) -> pl.Series:
    """The names of each gene's few heaviest terms."""
    weights = ranker.weights.mean(axis=1)[:, design.flat.shape[1] :][:, belongs]
    order = np.argsort(-weights, axis=1, kind="stable")
    ranks = np.where(weights > 0, np.argsort(order, axis=1), belongs.sum())
    held = design.terms[:, belongs]
    genes = np.repeat(np.arange(len(folds)), np.diff(held.indptr))
    # One sort of (gene, rank) packed into an integer puts each gene's best terms first.
    packed = np.sort(genes << 32 | ranks[folds[genes], held.indices])
    rank = packed & 0xFFFFFFFF
    shown = (np.arange(len(genes)) - held.indptr[genes] < _TERMS_SHOWN) & (rank < belongs.sum())
    labels = pl.Series(ranker.term_labels[belongs]).gather(order[folds[genes[shown]], rank[shown]])
    names = pl.DataFrame({"gene": genes[shown], "name": labels})
    names = names.group_by("gene", maintain_order=True).agg(pl.col("name").str.join(", "))
    return pl.repeat(None, len(folds), dtype=pl.String, eager=True).scatter(*names.get_columns())
