"""Whole TCGA cohorts, each gene scored by a model that saw neither that gene nor that cohort."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.accuracy.common import cohort_folds, score_calls, training_set, without
from gust_models.calling.predict import predict
from gust_models.calling.tables import GENES
from gust_models.forest.model import Model
from gust_models.methods import TrainOptions
from gust_models.progress import progress
from gust_models.selection.tables import FEATURES
from gust_models.training.train import train

GENE_FOLDS, COHORT_FOLDS = 5, 7
# Each model calibrates itself on folds of its own training rows.
_OPTIONS = TrainOptions(trees=100, folds=3)
_SELECTIONS = {"all": pl.lit(True), "surest": pl.max_horizontal("p_og", "p_tsg") >= 0.8}


@dataclass(frozen=True)
class HeldOut(Model):
    """Its nth forest did not see the genes of the nth fold, and scores just those."""

    def score(self, genes: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        folds = gene_folds(genes["gene_id"])
        probabilities = np.empty((len(genes), 3))
        for fold, forest in enumerate(self.forests):
            probabilities[folds == fold] = forest.probabilities(forest.matrix(genes)[folds == fold])
        return probabilities, folds


def gene_folds(gene_ids: pl.Series) -> np.ndarray:
    return np.array([zlib.crc32(gene_id.encode()) % GENE_FOLDS for gene_id in gene_ids], int)


def measure(data: Path, work: Path) -> pl.DataFrame:
    labelled, out = training_set(work), work / "held_out"
    fold_of_cohort = cohort_folds(labelled, COHORT_FOLDS)
    fold_of_gene = pl.Series(gene_folds(labelled.rows["gene_id"]))
    for fold in progress(range(COHORT_FOLDS), "Holding out cohorts"):
        cohorts = [cohort for cohort, its in fold_of_cohort.items() if its == fold]
        models = [
            train(without(labelled, pl.col("cohort").is_in(cohorts) | is_held), _OPTIONS).model
            for is_held in (fold_of_gene == genes for genes in range(GENE_FOLDS))
        ]
        model = HeldOut(tuple(model.forests[0] for model in models), models[0].provenance)
        for cohort in cohorts:
            genes = predict(FEATURES.read(work / "tcga" / f"{cohort}.0.tsv"), model)
            for name, is_kept in _SELECTIONS.items():
                (folder := out / name / cohort).mkdir(parents=True, exist_ok=True)
                GENES.write(replace(genes, rows=genes.rows.filter(is_kept)), folder / "genes.tsv")
    return pl.DataFrame({"genes": name, **score_calls(data, out / name)} for name in _SELECTIONS)
