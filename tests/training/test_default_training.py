from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.calling.predict import predict
from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.forest.decisions import q_values
from gust_models.forest.model import save_model
from gust_models.methods import CallOptions, TrainOptions
from gust_models.selection.tables import FEATURES
from gust_models.training.labels import label_features, read_labels
from gust_models.training.train import evaluate, train
from gust_models.training.transfer import transfer
from gust_models.workflow.training import LabelledFiles
from gust_models.workflow.transfer import describe_transfer


def unseen(lab):
    return LabelledFiles(lab.tables[-1:], lab.labels).read()


def test_a_labs_own_labels_give_a_model_that_finds_new_drivers(lab, trained):
    metrics = evaluate(trained.model, unseen(lab))
    assert metrics["driver_ppv"] >= 0.8
    assert metrics["driver_tpr"] >= 0.6
    assert metrics["wrong_role"] == 0
    assert trained.model.provenance.params["held_out"] == "genes"


def test_held_out_probabilities_are_calibrated(trained):
    validation = trained.validation
    p_driver, is_driver = 1 - validation.probabilities[:, 2], validation.roles < 2
    assert p_driver.sum() == pytest.approx(is_driver.sum(), rel=0.1)
    assert is_driver[p_driver > 0.9].mean() > 0.9


def test_a_gene_that_is_known_only_by_itself_is_not_recognised(lab):
    """Random labels, each repeated with its gene's features: only a leak could predict them."""
    rows = unseen(lab).rows.filter(pl.col("altering") > 1).head(300)
    roles = np.random.default_rng(0).choice(["OG", "TSG", "PG"], len(rows))
    rows = rows.with_columns(role=roles, evidence_strongest=pl.lit(5.0))
    repeated = pl.concat(rows.with_columns(table=copy) for copy in range(12))
    metrics = train(replace(unseen(lab), rows=repeated), TrainOptions(20, 3)).validation.metrics
    assert metrics["auc"] == pytest.approx(0.5, abs=0.08)


def test_no_genes_name_changes_its_call(lab, trained):
    features = FEATURES.read(lab.tables[-1])
    names = features.rows.with_columns(pl.col("gene", "gene_id", "input_gene").reverse())
    calls = [
        predict(table, trained.model).rows for table in (features, Table(names, features.facts))
    ]
    assert calls[0]["p_pg"].to_list() == calls[1]["p_pg"].to_list()


def test_calls_follow_the_q_value_and_little_evidence_is_no_passenger(lab, trained):
    features = FEATURES.read(lab.tables[-1])
    for fdr in (0.01, 0.1, 0.5):
        genes = predict(features, trained.model, CallOptions(fdr)).rows
        is_called = genes["call"].is_in(["OG", "TSG"])
        assert is_called.equals(((genes["q_value"] <= fdr) & (genes["p_pg"] < 1)).fill_null(False))
    total = pl.sum_horizontal("synonymous", "missense", "nonsense", "frameshift", "inframe")
    assert set(genes.filter(total == 1)["call"]) == {"undetermined"}
    assert genes.filter(call="PG").select(total.min()).item() == 5


def test_a_reason_gives_the_counts_behind_the_call(lab, trained):
    features = FEATURES.read(lab.tables[-1])
    top = predict(features, trained.model).rows.filter(call="OG").row(0, named=True)
    residue = features.rows.filter(gene=top["gene"])["hotspot_residue"].item()
    assert top["reason"].startswith(
        f"{top['hotspot_count']} of {top['missense']} missense at residue {residue}; "
    )


@given(st.lists(st.floats(0, 1), min_size=1, max_size=60))
def test_q_values_bound_the_expected_share_of_passengers(chances):
    chances = np.array(chances)
    q = q_values(chances)
    assert all(chances[q <= level].mean() <= level + 1e-9 for level in q)
    assert (np.diff(q[np.argsort(chances)]) >= -1e-9).all()


def test_certain_drivers_carry_no_unlikely_gene_in_with_them():
    assert (q_values(np.array([0.0] * 30 + [0.9])) <= 0.1).sum() == 30


def test_unmatched_and_conflicting_labels_are_reported_and_left_out(lab, tmp_path):
    table = FEATURES.read(lab.tables[0])
    first, second, third, fourth = table.rows["gene"][:4]
    (tmp_path / "labels.csv").write_text(
        f"Gene;Role;Cohort\n{first};Oncogene;c0\n{second};OG;\n{second};tumour suppressor;\n"
        f"Nope;TSG;\n{third};TSG;elsewhere\n{fourth};Tumor suppressor gene;\n"
    )
    labelled = label_features([("C0", table)], read_labels(tmp_path / "labels.csv"))
    assert labelled.rows["role"][:5].to_list() == ["OG", None, None, "TSG", "PG"]
    assert labelled.problems.select("line", "problem").rows() == [
        (3, "conflicting roles"),
        (4, "conflicting roles"),
        (5, "no such gene"),
        (6, "no feature table is of this cohort"),
    ]


def test_a_role_that_is_not_one_is_refused(tmp_path):
    (tmp_path / "labels.csv").write_text("gene,role\nTP53,TSG\nKRAS,fusion\n")
    with pytest.raises(GustError, match="line 3: the role 'fusion'"):
        read_labels(tmp_path / "labels.csv")


def test_too_few_labelled_drivers_are_refused(lab):
    with pytest.raises(GustError, match="needs 5 genes of each role"):
        train(unseen(lab), TrainOptions())


def test_the_safe_transfer_leaves_an_unshifted_target_alone(lab, trained):
    metrics = transfer(trained.model, [FEATURES.read(lab.tables[5])]).model.provenance.metrics
    assert (metrics["thresholds_moved"], metrics["calls_changed"]) == (0, 0)


def test_the_safe_transfer_undoes_a_shift_in_just_the_shifted_features(lab, trained):
    features = FEATURES.read(lab.tables[5])
    shifted = features.rows.with_columns(pl.col("evidence_burden", "evidence_strongest") * 2)
    comparison = transfer(trained.model, [Table(shifted, features.facts)]).comparison
    scales = dict(comparison.filter(pl.col("scale") != 1).select("feature", "scale").rows())
    assert scales == pytest.approx({"evidence_burden": 0.5, "evidence_strongest": 0.5}, rel=0.15)


def test_evaluate_scores_a_saved_model_on_a_named_set(gust, lab, trained, tmp_path):
    save_model(trained.model, tmp_path / "model.skops")
    options = ("--labels", lab.labels, "--model", "model.skops", "--name", "new", "--no-tracking")
    gust("evaluate", lab.tables[-1], *options, "--out", "scores")
    written = dict(pl.read_csv(tmp_path / "scores/metrics.tsv", separator="\t").rows())
    assert written == evaluate(trained.model, unseen(lab)) | {"seen_in_training": 0}


@pytest.mark.parametrize("text", ["gene,role\n", "gene,role\nTP53,1\n", "gene,role\nTTN,PG\n"])
def test_a_table_that_labels_no_driver_is_refused(tmp_path, text):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(GustError, match=r"labels\.csv"):
        read_labels(tmp_path / "labels.csv")


def test_the_safe_transfer_says_when_its_source_saw_too_few_cohorts(lab):
    source = train(LabelledFiles(lab.tables[:4], lab.labels).read(), TrainOptions(10, 2)).model
    adapted = transfer(source, [FEATURES.read(lab.tables[5])]).model
    assert adapted.id == source.id
    assert "too few to tell a shift" in describe_transfer(adapted)
