"""A method developer's own column, from training to calls."""

from pathlib import Path

import polars as pl
import pytest

from gust_models import api
from tests.commands.builders import read, saved

SMALL = ("--trees", 20, "--folds", 2, "--no-tracking")
TRAIN = ("train-human", "A.tsv", "B.tsv", "--labels", "labels.tsv", *SMALL, "--out", "model")
MODEL = ("--model", "model/model.skops")


@pytest.fixture(scope="module")
def results():
    found = {}
    for seed, name in enumerate("ABC"):
        made = api.simulate(api.Scenario(genes=1500, oncogenes=8, suppressors=8, seed=seed))
        found[name] = api.analyse(made.calls, reference=made.reference, method="paper")
    return found


@pytest.fixture(scope="module")
def labels(results):
    """Roles by lot, which no feature but a copy of them can tell."""
    genes = pl.concat(result.genes["gene"] for result in results.values()).unique().sort()
    return pl.DataFrame({"gene": genes[::4]}).with_columns(
        role=pl.when(pl.row_index() % 2 == 0).then(pl.lit("OG")).otherwise(pl.lit("TSG"))
    )


@pytest.fixture(scope="module")
def tables(results, labels):
    def with_leak(result):
        own = result.features.rows.select("gene").join(labels, "gene", "left")
        leak = pl.col("role").replace_strict({"OG": 1, "TSG": 2}, default=0)
        # Filtering leaves pandas an index that is no column of the user's.
        frame = own.select("gene", leak=leak).to_pandas().sample(frac=1, random_state=0)
        return result.features_with(frame)

    return {name: with_leak(result) for name, result in results.items()}


@pytest.fixture
def files(gust, tables, labels):
    saved(labels, "labels.tsv")
    for name, table in tables.items():
        api.FEATURES.write(table, f"{name}.tsv")


def share_right(genes, labels):
    scored = genes.drop_nulls("p_pg").join(labels, "gene", "left")
    return (scored["call"] == scored["role"].fill_null("PG")).mean()


def test_the_commands_use_a_copy_of_the_label_and_warn_of_it(gust, files, labels):
    assert "'leak' alone tells every driver" in gust(*TRAIN, "--feature", "leak").out
    assert read("model/importance.tsv")["feature"][0] == "leak"
    scoring = ("--labels", "labels.tsv", *MODEL, "--name", "x", "--no-tracking", "--out", "scores")
    assert "training included A " in gust("evaluate", "A.tsv", "C.tsv", *scoring).out
    assert "Warning" not in gust("evaluate", "C.tsv", *scoring).out
    assert dict(read("scores/metrics.tsv").rows())["accuracy"] > 0.98
    gust("predict", "--features", "C.tsv", *MODEL, "--out", "genes.tsv")
    assert share_right(read("genes.tsv"), labels) > 0.98 and "leak" in read("genes.tsv").columns
    gust("transfer-mouse", "C.tsv", *MODEL, "--no-tracking", "--out", "mouse")
    assert api.load_model("mouse/model.skops").own_features == ("leak",)
    gust("predict", "--features", "C.tsv", "--model", "mouse/model.skops", "--out", "mouse.tsv")


def test_a_column_that_was_not_asked_for_is_noted_and_unused(gust, files):
    assert "The column 'leak' was not used" in gust(*TRAIN).out
    assert dict(read("model/metrics.tsv").rows())["auc"] < 0.6


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (pl.exclude("leak"), "has no column 'leak'"),
        ([pl.exclude("leak"), pl.col("leak").shift()], "is ''; give every gene a number"),
        ([pl.exclude("leak"), pl.lit("high").alias("leak")], "is 'high'; give every gene"),
    ],
)
def test_a_feature_that_is_not_all_numbers_is_refused(gust, files, tables, spoil, message):
    gust(*TRAIN, "--feature", "leak")
    api.FEATURES.write(api.Table(tables["A"].rows.select(spoil), tables["A"].facts), "A.tsv")
    for argv in (
        (*TRAIN[:-2], "--feature", "leak"),
        ("evaluate", "A.tsv", "--labels", "labels.tsv", "--name", "x", *MODEL),
        ("predict", "--features", "A.tsv", *MODEL),
        ("transfer-mouse", "A.tsv", *MODEL),
    ):
        (line,) = gust(*argv, "--out", "out", status=1).err.splitlines()
        assert message in line and not Path("out").exists()


def test_the_api_trains_scores_and_calls_with_it(tables, labels):
    assert set(tables["A"].rows.columns) - set(api.FEATURES.schema) == {"leak"}
    with pytest.warns(UserWarning, match="'leak' alone tells every driver"):
        model = api.train({n: tables[n] for n in "AB"}, labels, ["leak"], trees=20, folds=2)
    assert api.evaluate(model, {"C": tables["C"]}, labels.to_pandas())["accuracy"] > 0.98
    assert share_right(api.predict(tables["C"], model).rows, labels) > 0.98
    with pytest.warns(UserWarning, match="training included renamed"):
        api.evaluate(model, {"renamed": tables["A"]}, labels)


def test_features_join_by_a_named_index_and_once_for_each_gene(results):
    result = results["A"]
    own = result.genes.select("gene", size="protein_length")
    rows = result.features_with(own.to_pandas().set_index("gene")).rows
    assert rows["size"].equals(rows["protein_length"])
    for wrong in (own.drop("gene"), pl.concat([own, own]), own.rename({"size": "log_phi"})):
        with pytest.raises(api.GustError, match="a row for each"):
            result.features_with(wrong)
