"""Training a ranker, with all of its validation."""

from dataclasses import dataclass
from itertools import combinations
from typing import cast

import numpy as np
import polars as pl
from scipy import special

from gust_models import __version__
from gust_models.errors import GustError, UsageError
from gust_models.files.tables import Table
from gust_models.ranking import comparisons, validation
from gust_models.ranking.classifiers import Stepwise
from gust_models.ranking.design import Design, Fit, term_labels
from gust_models.ranking.genes import GeneIndex, column_name, read_gene_list
from gust_models.ranking.methods import choose_method, usable_variables
from gust_models.ranking.options import FOLDS, GORLOV, REPEATS, TrainOptions
from gust_models.ranking.ranker import KNOWN, OTHER, PUTATIVE, UNSEEN, Ranker
from gust_models.ranking.validation import Fitter, Scorer, assign_folds

MIN_GENES = 2 * FOLDS

BASELINE = "go_term_count"
_MAX_SUBGROUPS = 8
_SPLIT_METRICS = {
    "discovery": ("true", "discovery"),
    "validation": ("true", "validation"),
    "permuted": ("permuted", "validation"),
}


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


@dataclass(frozen=True)
class Training:
    """`scores` holds each compared model's held-out scores of the genes in `labels`."""

    ranker: Ranker
    tables: dict[str, pl.DataFrame]
    scores: dict[str, np.ndarray]
    labels: np.ndarray
    design: Design
    properties: pl.DataFrame
    notes: list[str]


def train_ranker(table: Table, options: TrainOptions) -> Training:
    return _Trainer(table, options).train()


class _Trainer:
    def __init__(self, table: Table, options: TrainOptions) -> None:
        self.table, self.rows, self.options = table, table.rows, options
        self.task = task = read_task(table, options)
        self.notes = list(task.notes)
        used = table.rows.filter(task.used)
        self.variables, leaks = usable_variables(used, task.labels)
        if leaks:
            self.notes.append(f"Left out, because they give the label away: {', '.join(leaks)}.")
        self.method = choose_method(options.method, used, self.variables)
        self.design = self.method.encoding.design(table.rows)
        self.seen = self.design[task.used]

    def train(self) -> Training:
        name, task = self.options.method, self.task
        fits, own = task.cross_fit(self.method.fit, self.design)
        scores = {name: own, **self._variant_scores()}
        models = self._measure(scores)
        splits = self._splits()
        contrasts = self._contrasts(scores)
        tables = {
            "models": pl.DataFrame([{"model": model, **row} for model, row in models.items()]),
            "splits": splits,
            "gene_sets": self._gene_sets(scores),
            "comparisons": comparisons.compare_variables(self.rows, self.variables, contrasts),
            "go_enrichment": comparisons.compare_terms(self.table, contrasts),
        }
        if name == GORLOV:
            stepwise = Stepwise(self.seen.dense[:, 0], task.labels)
            tables["coefficients"] = stepwise.table(self.method.encoding.variables.tolist())
        ranker = self._ranker(cast(list[Fit], fits), own, self._metrics(own, models, splits))
        tables = {key: rows for key, rows in tables.items() if rows.height}
        held_out = {model: values[task.used] for model, values in scores.items()}
        properties = (
            self.rows[self.variables].filter(task.used) if self.variables else pl.DataFrame()
        )
        return Training(ranker, tables, held_out, task.labels, self.seen, properties, self.notes)

    def _variant_scores(self) -> dict[str, np.ndarray]:
        task = self.task
        scores = {
            name: task.cross_fit(fit, encoding.design(self.rows))[1]
            for name, (encoding, fit) in self.method.variants.items()
        }
        if self.options.method == GORLOV and task.putative.any():
            more = task.putative & task.annotated
            scores["putative_as_negatives"] = task.cross_fit(self.method.fit, self.design, more)[1]
        if self.rows[BASELINE].count():
            scores[BASELINE] = self.rows[BASELINE].fill_null(0).to_numpy().astype(float)
        return scores

    def _measure(self, scores: dict[str, np.ndarray]) -> dict[str, dict[str, float]]:
        used, labels = self.task.used, self.task.labels
        papers = self.rows[self._matched_on()].cast(pl.Float64).to_numpy()[used]
        return {
            name: validation.separation(values[used], labels, self.options.specificity)
            | validation.matched_auc(values[used], labels, papers)
            for name, values in scores.items()
        }

    def _matched_on(self) -> str:
        return "pubmed_count" if self.rows["pubmed_count"].count() else BASELINE

    def _splits(self) -> pl.DataFrame:
        options = self.options
        repeats = options.repeats or REPEATS[options.method]
        random = np.random.default_rng(options.seed)
        return validation.split_validation(
            self.method.fit, self.seen, self.task.labels, options.specificity, repeats, random
        )

    def _metrics(
        self, own: np.ndarray, models: dict[str, dict[str, float]], splits: pl.DataFrame
    ) -> dict[str, float]:
        labels = self.task.labels
        even_odds = self.method.even_odds(labels)
        metrics = models[self.options.method] | validation.balanced_accuracy(
            own[self.task.used] > even_odds, labels
        )
        baseline = models.get(BASELINE, {})
        metrics |= {f"baseline_{key}": baseline[key] for key in baseline if key != "matched_genes"}
        for prefix, (kind, half) in _SPLIT_METRICS.items():
            means = splits.filter(labels=kind, half=half).select(pl.col(pl.Float64).mean())
            metrics |= {f"{prefix}_{key}": mean for key, mean in means.row(0, named=True).items()}
        return metrics | {"known_genes": int(labels.sum()), "other_genes": int((~labels).sum())}

    def _threshold(self, scores: np.ndarray) -> float:
        return validation.threshold_at(self.options.specificity, scores[self.task.others])

    def _gene_sets(self, scores: dict[str, np.ndarray]) -> pl.DataFrame:
        """Every list under every model; a control also without the genes that are known here."""
        task = self.task
        sets = {KNOWN: task.known, PUTATIVE: task.putative, OTHER: task.others}
        for name, genes in task.gene_sets.items():
            sets |= {name: genes, f"{name}_not_known": genes & ~task.known}
        rows = []
        for model, values in scores.items():
            threshold = self._threshold(values)
            for name, genes in sets.items():
                if genes.any():
                    row = comparisons.score_gene_set(values, genes, task.others, threshold)
                    rows.append({"model": model, "genes": name, **row})
                    if model == self.options.method:
                        rows[-1]["mean_probability"] = special.expit(values[genes]).mean()
        return pl.DataFrame(rows)

    def _contrasts(self, scores: dict[str, np.ndarray]) -> comparisons.Contrasts:
        task = self.task
        largest = sorted(task.subgroups, key=lambda name: -task.subgroups[name].sum())
        subgroups = {name: task.subgroups[name] & task.used for name in largest[:_MAX_SUBGROUPS]}
        groups = {KNOWN: task.known & task.used, **subgroups}
        # Furney's check that GO terms alone do not find genes with a cancer gene's sequence.
        for model in (name for name in (self.options.method, "go_only") if name in scores):
            is_above = scores[model] > self._threshold(scores[model])
            groups[f"candidates of {model}"] = is_above & task.others
        contrasts = {(name, OTHER): (genes, task.others & ~genes) for name, genes in groups.items()}
        for (one, first), (other, second) in combinations(subgroups.items(), 2):
            contrasts[one, other] = first & ~second, second & ~first
        return {names: pair for names, pair in contrasts.items() if pair[0].any() and pair[1].any()}

    def _ranker(self, fits: list[Fit], own: np.ndarray, metrics: dict[str, float]) -> Ranker:
        task, options, encoding = self.task, self.options, self.method.encoding
        return Ranker(
            encoding_parts=encoding._asdict(),
            term_labels=np.array(term_labels(encoding.terms.tolist(), self.table), str),
            weights=np.array([fit.weights for fit in fits]),
            intercepts=np.array([fit.intercepts for fit in fits]),
            centre=self.seen.mean(),
            threshold=self._threshold(own),
            genes=self.rows["gene"].to_numpy().astype(str),
            gene_ids=self.rows["gene_id"].fill_null("").to_numpy().astype(str),
            folds=task.folds,
            statuses=np.select([task.known, task.putative], [KNOWN, PUTATIVE], OTHER),
            about={
                "method": options.method,
                "species": self.table.facts.get("species"),
                "tissue": self.table.facts.get("tissue"),
                "known": options.known.name,
                "specificity": options.specificity,
                "matched_on": self._matched_on(),
                "seed": options.seed,
                "gust_version": __version__,
            },
            metrics=metrics,
        )
