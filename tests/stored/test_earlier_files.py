"""Files that GUST 0.1.0 made from a simulated cohort must keep opening."""

from pathlib import Path

import polars as pl

from gust_models.atlas.atlas import load_atlas
from gust_models.calling.tables import GENES, RULE_20_20
from gust_models.files.tables import Table, write_rows
from gust_models.forest.model import HUMAN_MODEL, bundled_model
from gust_models.screening.tables import MUTATIONS, SET_ASIDE, TUMOURS
from gust_models.selection.tables import EFFECT_COLUMNS
from tests.commands.builders import read
from tests.faults.builders import refusal

EARLIER = Path(__file__).parent / "0.1.0"


def test_an_earlier_model_gives_the_same_calls_on_its_features(gust):
    model = ("--model", EARLIER / "model.skops")
    gust("predict", "--features", EARLIER / "features.tsv", *model, "--out", "genes.tsv")
    now, then = (GENES.read(path) for path in (Path("genes.tsv"), EARLIER / "genes.tsv"))
    assert {"OG", "TSG"} <= set(then.rows["call"])
    later = [column.name for column in GENES.columns if column.added_later]
    # high_confidence has become stricter, and a reason now tells of an unclear role.
    rows = now.rows.with_columns(pl.col("reason").str.strip_suffix("; role unclear"))
    assert rows.drop(*later, "high_confidence").equals(then.rows.drop(*later, "high_confidence"))
    assert now.facts == then.facts


def test_later_columns_are_empty_also_in_a_table_that_r_has_saved(tmp_path):
    text = (EARLIER / "genes.tsv").read_text()
    (tmp_path / "genes.tsv").write_text(text.replace("\t\t", "\tNA\t"))
    rows = GENES.read(tmp_path / "genes.tsv").rows
    assert rows["p_pg"].equals(GENES.read(EARLIER / "genes.tsv").rows["p_pg"])
    assert rows.select(pl.col("cohort_standouts").is_null().all()).item()


def test_earlier_features_are_refused_by_todays_model_with_the_remedy(gust):
    outcome = gust("predict", "--features", EARLIER / "features.tsv", "--out", "a.tsv", status=1)
    assert "gust featurize" in outcome.err


def test_evaluate_holds_features_to_the_models_version_and_training_to_todays(gust):
    labels = GENES.read(EARLIER / "genes.tsv").rows.filter(pl.col("call").is_in(["OG", "TSG"]))
    labels.select("gene", "call").write_csv("labels.csv")
    given = (EARLIER / "features.tsv", "--labels", "labels.csv", "--no-tracking", "--out", "out")
    gust("evaluate", *given, "--name", "own", "--model", EARLIER / "model.skops")
    assert dict(pl.read_csv("out/metrics.tsv", separator="\t").rows())["errors"] == 0
    todays = ("--name", "own", "--model", bundled_model(HUMAN_MODEL, "default"))
    assert "table has version 1" in gust("evaluate", *given, *todays, status=1).err
    assert "gust featurize" in gust("train-human", *given, status=1).err


def test_tables_from_before_the_atlas_go_through_every_later_step(gust):
    old = EARLIER.parent / "d6b0adc"
    assert not RULE_20_20.read(old / "rule_20_20.tsv").rows["role_doubt"].count()
    tables = [f"--{name}={old / name}.tsv" for name in ("mutations", "sites", "selection")]
    gust("featurize", *tables, "--out", "features.tsv")
    for features, out in ((old / "features.tsv", "then"), ("features.tsv", "now")):
        gust("predict", "--features", features, "--out", f"{out}/genes.tsv")
    then, now = (GENES.read(f"{out}/genes.tsv").rows for out in ("then", "now"))
    effects = [column.name for column in EFFECT_COLUMNS]
    assert then.drop(effects).equals(now.drop(effects))
    assert then[effects].count().sum_horizontal().item() == 0 < now["dnds_missense"].count()
    gust("compare-20-20", "--genes", old / "genes.tsv", tables[0], "--out", "rule")
    gust("compare-cohorts", old, "now", "--out", "both")
    gust("report", old, "--out", "page")


def test_interpret_takes_earlier_mutations_and_asks_for_new_features(gust):
    old = EARLIER.parent / "d6b0adc"
    mutations = MUTATIONS.read(old / "mutations.tsv")
    tumours = mutations.rows.group_by("sample", "individual").agg(coding_mutations=pl.len())
    # As then: without `hypermutation`.
    facts = {"format": "gust-tumours 1", **mutations.facts}
    write_rows(TUMOURS.conform(tumours).drop("hypermutation"), Path("tumours.tsv"), facts)
    SET_ASIDE.write(Table(SET_ASIDE.schema.to_frame(), mutations.facts), "set_aside.tsv")
    tables = [f"--{name}={old / name}.tsv" for name in ("mutations", "sites", "selection")]
    step = ("interpret", tables[0], "--tumours=tumours.tsv", "--set-aside=set_aside.tsv")
    gust("predict", "--features", old / "features.tsv", "--out", "genes.tsv")
    for genes in (old / "genes.tsv", "genes.tsv"):
        assert "gust featurize" in refusal(gust, *step, "--genes", genes, "--out", "out")
    gust("featurize", *tables, "--out", "features.tsv")
    gust("predict", "--features", "features.tsv", "--fdr", 1, "--out", "genes.tsv")
    gust(*step, "--genes", "genes.tsv", "--out", "out")
    scored = read("out/driver_mutations.tsv")["p_driver"]
    assert len(scored) == scored.count() > 0
    assert len(read("out/tumour_drivers.tsv")) == len(tumours)


def test_an_atlas_of_the_first_format_opens():
    atlas = load_atlas(EARLIER.parent / "atlas-1.zip")
    assert atlas.cohorts.rows() == [("first", "first", 150), ("second", "second", 150)]
    assert len(atlas.changes) and len(atlas.troubled) and atlas.weights["new"] < 0
