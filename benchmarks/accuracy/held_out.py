"""Real human cohorts, whole and in draws of 25 tumours, each left out of what scores it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.accuracy.common import cohort_folds, without
from benchmarks.accuracy.dirty import measure_hosts
from benchmarks.accuracy.scoring import Truth
from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.options import InputOptions
from gust_models.atlas.atlas import Atlas
from gust_models.calling.predict import predict
from gust_models.calling.tables import GENES
from gust_models.files.tables import Table
from gust_models.forest.decisions import is_scorable
from gust_models.forest.model import Model
from gust_models.genes.table import gene_table
from gust_models.methods import DEFAULT, TrainOptions
from gust_models.progress import progress
from gust_models.selection.prior import with_atlas
from gust_models.threads import in_threads
from gust_models.training.labels import label_features, read_labels
from gust_models.training.train import train
from gust_models.vocabulary import DRIVER_ROLES
from recipes.atlas import calibrated_atlas, swiss_prot
from recipes.cohorts import TCGA, Sample, human_cohorts, in_processes, training_samples
from recipes.labels import cohort_labels
from recipes.models import training_tables

FOLDS, DRAWS, DRAW_SIZE = 4, 2, 25
# Each model calibrates itself on folds of its own training rows.
_OPTIONS = TrainOptions(trees=100, folds=3)
_BINS = [0.1, 0.3, 0.5, 0.7, 0.9, 0.97]
_is_call = pl.col("call").is_in(DRIVER_ROLES)


@dataclass(frozen=True)
class HeldOut:
    """A cohort, with a forest and an atlas that owe it nothing."""

    name: str
    path: Path
    model: Model
    atlas: Atlas


def held_out_cohorts(data: Path) -> list[HeldOut]:
    samples, proteins, paths = training_samples(data), swiss_prot(data), human_cohorts(data)
    labels = cohort_labels(data, list(samples))
    tables = [(name, table) for name, parts in training_tables(samples).items() for table in parts]
    labelled = label_features(tables, read_labels(labels))
    folds = cohort_folds(labelled, FOLDS)

    def hold_out(fold: int) -> list[HeldOut]:
        names = [name for name, its in folds.items() if its == fold]
        is_held = pl.col("cohort").is_in(names)
        trained = train(without(labelled, is_held), _OPTIONS)
        model, unseen = trained.model, labelled.rows.filter(is_held, is_scorable(DEFAULT))
        og, tsg, _ = model.score(unseen)[0].T
        unseen = unseen.select("table", "cohort", "gene_id", p_og=og, p_tsg=tsg)
        scores = pl.concat([trained.validation.held_out, unseen], how="diagonal")
        atlas = calibrated_atlas(samples, scores, labels, proteins)
        return [HeldOut(name, paths[name], model, atlas.without([name])) for name in names]

    parts = progress(in_threads(hold_out, range(FOLDS)), "Training", FOLDS)
    return sorted((cohort for part in parts for cohort in part), key=lambda cohort: cohort.name)


def measure(data: Path, work: Path) -> list[pl.DataFrame]:
    cohorts = held_out_cohorts(data)
    hosts = [(cohort.name, cohort.model, cohort.atlas) for cohort in cohorts]
    return [*measure_cohorts(cohorts, data, work), measure_hosts(hosts, data, work)]


def measure_cohorts(cohorts: list[HeldOut], data: Path, work: Path) -> list[pl.DataFrame]:
    """Each set's gene tables stay in WORK/held_out."""
    truth, tcga = Truth(data / "scoring"), human_cohorts(data, TCGA)
    sets: dict[str, dict[str, pl.DataFrame]] = {"tcga": {}, "other": {}, "draws": {}}
    decoys = []
    for cohort, results in zip(cohorts, in_processes(_score, cohorts, "Scoring"), strict=True):
        for number, (genes, decoy_calls) in enumerate(results):
            part = "draws" if number else "tcga" if cohort.name in tcga else "other"
            name = f"{cohort.name}.{number}" if number else cohort.name
            (out := work / "held_out" / part / name).mkdir(parents=True, exist_ok=True)
            GENES.write(genes, out / "genes.tsv")
            sets[part][name] = genes.rows.filter(pl.col("p_pg") < 1)
            decoys.append({"set": part, **decoy_calls})
    views = {"all": _is_call, "high confidence": pl.col("high_confidence")}
    scores = [
        {"set": part, "calls are": view, **truth.scores(_filtered(results, is_kept))}
        for view, is_kept in views.items()
        for part, results in sets.items()
    ]
    scores += [
        {"set": part, "calls are": "cohort alone", **truth.scores(_alone(results))}
        for part, results in sets.items()
    ]
    judged = truth.judged({name: rows for part in sets.values() for name, rows in part.items()})
    decoys_called = pl.DataFrame(decoys).group_by("set", maintain_order=True).sum()
    return [pl.DataFrame(scores), _calibration(judged), decoys_called]


def _filtered(results: Mapping[str, pl.DataFrame], is_kept: pl.Expr) -> dict[str, pl.DataFrame]:
    return {name: rows.filter(is_kept) for name, rows in results.items()}


def _alone(results: Mapping[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    role = pl.when(pl.col("cohort_p_og") >= pl.col("cohort_p_tsg")).then(pl.lit("OG"))
    called = _filtered(results, pl.col("cohort_q_value") <= 0.1)
    return {name: rows.with_columns(call=role.fill_null("TSG")) for name, rows in called.items()}


def _calibration(judged: pl.DataFrame) -> pl.DataFrame:
    """The truth lies between the shares that are named for the tissue and that are listed."""
    p = 1 - pl.col("p_pg")
    return (
        judged.filter("has_list")
        .group_by(
            pl.lit(pl.Series([0.0, *_BINS])).gather(sum(p >= edge for edge in _BINS)).alias("from")
        )
        .agg(
            pl.len().alias("genes"),
            p.mean().alias("mean probability"),
            pl.col("in_tissue", "listed").mean(),
        )
        .sort("from")
    )


def _score(cohort: HeldOut) -> list[tuple[Table, dict[str, int]]]:
    """The whole cohort's genes, then its draws'; each with its calls under an atlas of decoys."""
    annotated = annotate_inputs(cohort.path, InputOptions("human", atlas=cohort.atlas))
    rng, names = np.random.default_rng(25), annotated.samples["sample"].to_numpy()
    draws = DRAWS if len(names) > DRAW_SIZE else 0
    parts = [annotated.subset(rng.choice(names, DRAW_SIZE, replace=False)) for _ in range(draws)]
    decoys, results = decoy_atlas(cohort.atlas, rng), []
    for sample in map(Sample.of, (annotated, *parts)):
        blank = sample.features.rows.with_columns(pl.when(False).then(pl.col("^atlas_.*$")))
        features = replace(sample.features, rows=blank)
        features = with_atlas(features, sample.mutations, gene_table("human")["gene_id"], decoys)
        called = predict(features, cohort.model).rows.filter(_is_call)["gene_id"]
        tally = {
            "calls": len(called),
            "on decoys": called.is_in(decoys.genes["gene_id"].implode()).sum(),
        }
        results.append((predict(sample.features, cohort.model), tally))
    return results


def decoy_atlas(atlas: Atlas, rng: np.random.Generator) -> Atlas:
    """Each entry moved to a gene of about its length that the atlas lacks."""
    others = gene_table("human").join(atlas.genes, on="gene_id", how="anti")
    others = others.drop_nulls("protein_length").sample(
        fraction=1, shuffle=True, seed=rng.integers(99)
    )
    lengths, moves = np.log(others["protein_length"].to_numpy()), {}
    for gene_id, length in atlas.genes.select("gene_id", "protein_length").rows():
        nearest = int(np.abs(lengths - np.log(length)).round(1).argmin())
        moves[gene_id], lengths[nearest] = others["gene_id"][nearest], np.inf
    moved = pl.col("gene_id").replace_strict(moves)
    return replace(
        atlas,
        genes=atlas.genes.with_columns(moved, protein=pl.lit(None, pl.String)),
        drivers=atlas.drivers.with_columns(moved),
        changes=atlas.changes.with_columns(moved),
        positions=atlas.positions.clear(),
    )
