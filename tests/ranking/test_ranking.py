import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from gust_models.errors import GustError
from gust_models.files.estimators import save_estimator
from gust_models.files.tables import Table
from gust_models.ranking.options import METHODS, TrainOptions
from gust_models.ranking.rank import contributions, rank_genes
from gust_models.ranking.ranker import load_ranker
from gust_models.ranking.tables import PROPERTIES, RANKING
from gust_models.ranking.train import train_ranker
from tests.ranking.builders import genome, save_genome, table, write

GENES, LABELS = genome()


def train(folder, genes=GENES, labels=LABELS, **options):
    _, known = save_genome(folder, genes, labels)
    return train_ranker(genes, TrainOptions(known, repeats=2, **options))


@pytest.fixture(scope="module")
def rankers(tmp_path_factory):
    return {name: train(tmp_path_factory.mktemp(name), method=name).ranker for name in METHODS}


@pytest.mark.parametrize("method", METHODS)
def test_the_scores_shown_are_the_held_out_ones(rankers, method):
    ranker = rankers[method]
    assert ranker.metrics["auc"] > 0.7
    assert roc_auc_score(LABELS, ranker.predict(GENES.rows)) == pytest.approx(ranker.metrics["auc"])
    assert ranker.metrics.keys() == rankers["default"].metrics.keys()
    assert np.array_equal(ranker.folds, rankers["default"].folds)


@pytest.mark.parametrize("method", METHODS)
def test_many_noise_variables_give_chance(tmp_path, method):
    """Selection outside the folds would find a signal among these."""
    random = np.random.default_rng(1)
    labels = np.arange(400) < 60
    terms = ["|".join(f"GO:{t:07}" for t in random.choice(150, 30, replace=False)) for _ in labels]
    noise = {f"x{i}": random.normal(size=400) for i in range(60)}
    rows = PROPERTIES.conform(GENES.rows.head(400)).with_columns(go_terms=pl.Series(terms), **noise)
    metrics = train(tmp_path, Table(rows, GENES.facts), labels, method=method).ranker.metrics
    assert metrics["discovery_auc"] > 0.65
    assert metrics["auc"] < 0.6
    assert metrics["permuted_auc"] == pytest.approx(0.5, abs=0.1)


def test_no_variable_that_restates_the_label_is_used(tmp_path):
    leaky = GENES.rows.with_columns(
        pubmed_count=np.where(LABELS, 900, 3),
        keywords=pl.Series(np.where(LABELS, "Tumor suppressor", "kinase")).replace("kinase", None),
        my_list=(LABELS & (np.arange(len(LABELS)) % 3 == 0)).astype(float),
        my_score=LABELS + np.linspace(0, 1.2, len(LABELS)),
        in_cancer_panel=np.arange(len(LABELS)) % 2.0,
        harmless=np.arange(len(LABELS)) % 7.0,
    )
    training = train(tmp_path, Table(leaky, GENES.facts))
    assert "label away: my_list, my_score, in_cancer_panel." in training.notes[-1]
    encoding = training.ranker.encoding
    assert set(encoding.variables) == {*GENES.rows.columns[len(PROPERTIES.columns) :], "harmless"}
    assert all(term.startswith("GO:") for term in encoding.terms)


def test_a_genes_shares_add_up_to_its_log_odds(rankers):
    ranker = rankers["default"]
    design, folds = ranker.encoding.design(GENES.rows), np.full(len(LABELS), -1)
    scores = ranker.log_odds(design, folds)
    assert sum(contributions(ranker, design, folds).values()) == pytest.approx(
        scores - scores.mean()
    )


def test_the_planted_variables_drive_the_best_genes(rankers):
    best = rank_genes(GENES, rankers["default"]).rows.head(10)["driving_variables"]
    assert best.str.contains(r"GO terms \+\d\.\d\d \(cell cycle").sum() >= 8
    assert best.str.contains(r"tissue_enrichment \+").sum() >= 8


@pytest.mark.parametrize("method", METHODS)
def test_a_score_depends_on_neither_the_other_rows_nor_their_order(rankers, method):
    some = GENES.rows.sample(7, shuffle=True, seed=0)
    whole, part = (
        rank_genes(Table(r, GENES.facts), rankers[method]).rows for r in (GENES.rows, some)
    )
    assert (
        whole.filter(pl.col("gene").is_in(some["gene"].implode()))
        .drop("rank")
        .equals(part.drop("rank"))
    )


def test_train_and_rank_through_the_registry(gust, tmp_path):
    properties, _ = save_genome(tmp_path, GENES, LABELS)
    names = GENES.rows["gene"]
    groups = [
        [gene, ("Dominant", "recessive")[i % 2]] for i, gene in enumerate(names.filter(LABELS))
    ]
    known = table("known.tsv", ["Gene Symbol", "group"], *groups, ["NOSUCH", ""])
    some = write("some.txt", "\n".join(names[:100]))
    lists = ("--known", known, "--putative", some, "--control", f"lung={some}", "--mutated", known)
    done = gust(
        "train-ranker", properties, *lists, "--method", "gorlov", "--repeats", 2, "--out", "m"
    )
    assert "1 not in the gene table (NOSUCH)" in done.out
    assert "gust-ranker version 1" in done.out
    metrics = json.loads(Path("m/metrics.json").read_text())["metrics"]
    assert metrics["other_genes"] == (~LABELS[100:]).sum()
    written = {p.stem: pl.read_csv(p, separator="\t") for p in Path("m").glob("*.tsv")}
    assert {"kinase", "tissue_enrichment"} <= set(written["coefficients"]["variable"])
    assert {"general", "tissue_specific", "lda", "svm"} <= set(written["models"]["model"])
    assert {"putative", "control_lung", "mutated"} <= set(written["gene_sets"]["genes"])
    assert written["comparisons"].filter(genes="dominant", against="recessive").height == 4

    gust("rank-genes", properties, "--model", "models:/gust-ranker@newest", "--out", "a.tsv")
    gust("rank-genes", properties, "--model", "m/ranker.skops", "--out", "b.tsv")
    assert Path("a.tsv").read_bytes() == Path("b.tsv").read_bytes()
    rows = RANKING.read(Path("a.tsv")).rows
    assert rows["probability"].is_sorted(descending=True)
    counts = dict(rows["status"].value_counts().rows())
    assert (counts["known"], counts["putative"]) == (LABELS.sum(), (~LABELS[:100]).sum())
    assert counts["novel"] == pytest.approx(0.05 * metrics["other_genes"], abs=1)


def test_a_mouse_gene_takes_its_best_orthologues_score(gust, tmp_path, rankers):
    properties, _ = save_genome(tmp_path, GENES, LABELS)
    save_estimator(rankers["default"], tmp_path / "m")
    pairs = [["Aa", "M1", "G1"], ["Bb", "M2", "G2"], ["Bb", "M2", "G3"], ["Cc", "M3", "NOSUCH"]]
    pairs = table("pairs.tsv", ["Gene name", "Gene stable ID", "Human gene name"], *pairs)
    gust("rank-genes", properties, "--model", "m", "--orthologues", pairs, "--out", "r.tsv")
    rows, human = (
        RANKING.read(Path("r.tsv")).rows.sort("gene"),
        rankers["default"].predict(GENES.rows),
    )
    assert rows.select("gene_id", "one_to_one").rows() == [("M1", True), ("M2", False)]
    assert rows["probability"].to_list() == pytest.approx([human[1], human[2:4].max()], abs=1e-6)


@pytest.mark.parametrize(
    ("genes", "message"),
    [
        (Table(GENES.rows.drop("kinase"), GENES.facts), "lacks kinase"),
        (Table(GENES.rows.with_columns(go_terms=None), GENES.facts), "lacks go_terms"),
        (Table(GENES.rows, {**GENES.facts, "tissue": "lung"}), "tissue is prostate"),
        (Table(GENES.rows, {**GENES.facts, "species": "mouse"}), "--orthologues"),
    ],
)
def test_a_table_that_does_not_fit_the_ranker_is_refused(rankers, genes, message):
    with pytest.raises(GustError, match=message):
        rank_genes(genes, rankers["default"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: replace(r, format_version=2), "later GUST"),
        (lambda r: replace(r, folds=r.folds + 5), "damaged"),
        (lambda r: replace(r, weights=r.weights[..., 1:]), "damaged"),
        (lambda r: replace(r, centre=r.centre * np.nan), "damaged"),
        (lambda r: replace(r, encoding_parts={}), "damaged"),
        (lambda r: r.metrics, "right kind"),
    ],
)
def test_a_damaged_ranker_is_refused(tmp_path, rankers, change, message):
    save_estimator(change(rankers["default"]), tmp_path / "m")
    with pytest.raises(GustError, match=message):
        load_ranker(tmp_path / "m")


def test_a_pickle_is_refused(tmp_path, rankers):
    (tmp_path / "m").write_bytes(pickle.dumps(rankers["gorlov"]))
    with pytest.raises(GustError, match="pickle"):
        load_ranker(tmp_path / "m")


def test_too_few_known_genes_leave_no_output(gust, tmp_path):
    properties, known = save_genome(tmp_path, GENES, np.arange(len(LABELS)) < 5)
    done = gust("train-ranker", properties, "--known", known, "--out", "m", status=1)
    assert "leaves 5 known genes" in done.err
    assert not Path("m").exists()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kept", ["go_terms", "protein_length", "kinase"])
def test_one_source_is_enough_or_is_said_not_to_be(gust, tmp_path, method, kept):
    rows = PROPERTIES.conform(GENES.rows.select("gene")).with_columns(GENES.rows[kept])
    properties, known = save_genome(tmp_path, Table(rows, GENES.facts), LABELS)
    is_read = method == "default" or (method == "gorlov") == (kept == "kinase")
    options = ("--known", known, "--method", method, "--repeats", 1, "--no-tracking")
    done = gust("train-ranker", properties, *options, "--out", "m", status=0 if is_read else 1)
    if is_read:
        assert (
            "Ranked 900"
            in gust("rank-genes", properties, "--model", "m/ranker.skops", "--out", "r").out
        )
    else:
        assert "none of the variables" in done.err
