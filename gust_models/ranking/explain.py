"""Which variables raise a gene's score: their shares of its log odds, against the average gene."""

import numpy as np
import polars as pl

from gust_models.ranking.design import PARTS, Design
from gust_models.ranking.ranker import UNSEEN, Ranker

_SHOWN, _TERMS_SHOWN = 5, 3
_SMALLEST_SHOWN = 0.05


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
