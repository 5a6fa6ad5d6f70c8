"""The genes to learn from: which are known, which are left out, and their folds."""

from dataclasses import dataclass

import numpy as np

from gust_models.errors import GustError, UsageError
from gust_models.files.tables import Table
from gust_models.properties.index import GeneIndex, column_name
from gust_models.properties.lists import read_gene_list
from gust_models.ranking.design import Design
from gust_models.ranking.options import FOLDS, TrainOptions
from gust_models.ranking.ranker import UNSEEN
from gust_models.ranking.validation import Fitter, Scorer, assign_folds

MIN_GENES = 2 * FOLDS


@dataclass(frozen=True)
class Task:
    """Masks over the table. All methods get the same folds from the same lists and seed."""

    known: np.ndarray
    putative: np.ndarray
    annotated: np.ndarray
    folds: np.ndarray
    subgroups: dict[str, np.ndarray]
    gene_sets: dict[str, np.ndarray]
    seed: int
    notes: list[str]

    @property
    def used(self) -> np.ndarray:
        return self.folds != UNSEEN

    @property
    def labels(self) -> np.ndarray:
        return self.known[self.used]

    @property
    def others(self) -> np.ndarray:
        return self.used & ~self.known

    def cross_fit(
        self, fit: Fitter, design: Design, more: np.ndarray | None = None
    ) -> tuple[list[Scorer], np.ndarray]:
        """A model without each fold, then one with all; and every gene's held-out score.

        `more` marks genes outside the folds that every model takes for negatives.
        """
        models, scores = [], np.empty(len(self.folds))
        for fold in (*range(FOLDS), UNSEEN):
            held = self.folds == fold
            seen = self.used & ~held if more is None else self.used & ~held | more
            random = np.random.default_rng([self.seed, fold + 2])
            models.append(fit(design[seen], self.known[seen], random))
            if held.any():
                scores[held] = models[-1].log_odds(design[held])
        return models, scores


def read_task(table: Table, options: TrainOptions) -> Task:
    if len({column_name(name) for name, _ in options.controls}) < len(options.controls):
        raise UsageError("two --control lists have the same name")
    rows = table.rows
    index = GeneIndex(rows, str(table.facts.get("species")))
    lists = {path: read_gene_list(path, index) for path in options.paths()}
    notes = [genes.note(path) for path, genes in lists.items()]
    known = lists[options.known].members
    putative = (lists[options.putative].members if options.putative else known) & ~known
    named = {f"control_{column_name(name)}": path for name, path in options.controls}
    named |= {"mutated": options.mutated} if options.mutated else {}
    gene_sets = {name: lists[path].members for name, path in named.items()}
    # Genes that nobody has annotated would be easy negatives, and flatter every measure.
    has_terms = rows["go_terms"].is_not_null().to_numpy()
    annotated = has_terms | ~has_terms.any()
    used = annotated & ~putative
    _require_enough(known[used], options)
    folds = np.full(rows.height, UNSEEN, np.int8)
    folds[used] = assign_folds(known[used], FOLDS, np.random.default_rng([options.seed, 0]))
    subgroups = lists[options.known].groups
    return Task(known, putative, annotated, folds, subgroups, gene_sets, options.seed, notes)


def _require_enough(labels: np.ndarray, options: TrainOptions) -> None:
    known, others = labels.sum(), (~labels).sum()
    if known < MIN_GENES or others < known:
        raise GustError(
            f"{options.known} leaves {known:,} known genes and {others:,} others to learn from; "
            f"training needs {MIN_GENES} known genes that are in the table and have a GO term, "
            "and at least as many others"
        )
