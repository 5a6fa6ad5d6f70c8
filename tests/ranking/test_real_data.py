"""The figures that the docs promise, on the public files."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm

from benchmarks.ranking import source_options, task_options
from gust_models.ranking import validation
from gust_models.ranking.classifiers import Stepwise
from gust_models.ranking.design import read_properties, variable_names
from gust_models.ranking.genes import GeneIndex
from gust_models.ranking.methods import choose_method
from gust_models.ranking.options import METHODS, TrainOptions
from gust_models.ranking.tables import RANKING
from gust_models.ranking.train import read_task
from gust_tools.cli import main


@pytest.fixture(scope="module")
def folder(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    task_options(shared, folder)
    assert main(["gene-properties", *map(str, source_options(shared)), "--out", f"{folder}/p"]) == 0
    return folder


@pytest.fixture(scope="module")
def genes(folder):
    return read_properties(Path(folder, "p"))


def test_conservation_agrees_with_the_precomputed_scores(shared, genes):
    path = shared / "gene-properties/conservation/conservation_scores.tsv.gz"
    theirs = pl.read_csv(path, separator="\t")
    theirs = theirs.with_columns(row=GeneIndex(genes.rows, "human").find(theirs["UniProt"]))
    theirs = theirs.filter(pl.col("row").is_unique())
    ours = genes.rows[theirs["row"]]
    assert theirs.height > 17000
    for own, other in {"conservation_fly": "cs_fly", "paralogue_score": "cs_paralogue"}.items():
        assert ((ours[own] - theirs[other]).abs() < 2e-4).mean() > 0.995


def test_prostate_markers_stand_out(genes):
    by_gene = genes.rows.rows_by_key("gene", named=True, unique=True)
    assert by_gene["KLK3"]["tissue_enrichment"] > 8
    assert min(by_gene[gene]["tumour_direction"] for gene in ("AMACR", "HPN")) > 5
    assert by_gene["GSTP1"]["tumour_direction"] < -5
    assert "suppressor" not in by_gene["TP53"]["keywords"]


def measure(genes, options):
    task, results = read_task(genes, options), {}
    papers = genes.rows["pubmed_count"].to_numpy().astype(float)[task.used]
    for name in METHODS:
        method = choose_method(name, genes.rows.filter(task.used), variable_names(genes.rows))
        scores = task.cross_fit(method.fit, method.encoding.design(genes.rows))[1][task.used]
        results[name] = (
            validation.separation(scores, task.labels, 0.95)
            | validation.matched_auc(scores, task.labels, papers)
            | validation.balanced_accuracy(scores > method.even_odds(task.labels), task.labels)
        )
    assert max(results, key=lambda name: results[name]["matched_auc"]) == "default"
    return results


def test_canonical_drivers(genes, folder):
    results = measure(genes, TrainOptions(folder / "ncg.tsv"))
    assert results["furney"]["accuracy"] >= 0.75 and results["furney"]["auc"] >= 0.82
    assert results["default"]["accuracy"] >= 0.80 and results["default"]["auc"] >= 0.88


def test_prostate_genes(genes, folder):
    results = measure(genes, TrainOptions(folder / "prostate.tsv", folder / "prostate_all.tsv"))
    assert results["gorlov"]["auc"] >= 0.84 and results["gorlov"]["sensitivity"] >= 0.45
    assert results["default"]["sensitivity"] >= 0.55


def test_prostate_coefficients_agree_with_statsmodels(genes, folder):
    task = read_task(genes, TrainOptions(folder / "prostate.tsv", folder / "prostate_all.tsv"))
    rows = genes.rows.filter(task.used)
    encoding = choose_method("gorlov", rows, variable_names(rows)).encoding
    ours = Stepwise(encoding.design(rows).dense[:, 0], task.labels).table(
        encoding.variables.tolist()
    )
    values = rows.select(pl.col(n).fill_null(pl.col(n).median()) for n in ours["variable"][:-1])
    theirs = sm.Logit(task.labels, np.c_[values.to_numpy(), np.ones(rows.height)]).fit(disp=0)
    assert ours["coefficient"].to_numpy() == pytest.approx(theirs.params, abs=1e-4)
    assert ours["standard_error"].to_numpy() == pytest.approx(theirs.bse, abs=1e-4)


def test_the_docs_explain_every_column(genes):
    docs = (Path(__file__).parents[2] / "docs/ranking.md").read_text()
    names = [n for n in variable_names(genes.rows) if not n.startswith("conservation_")]
    assert [name for name in (*names, *RANKING.schema) if f"`{name}`" not in docs] == []
