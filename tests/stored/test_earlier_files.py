"""Files that GUST 0.1.0 made from a simulated cohort must keep opening."""

from pathlib import Path

import polars as pl

from gust_models.calling.tables import GENES

EARLIER = Path(__file__).parent / "0.1.0"


def test_an_earlier_model_gives_the_same_calls_on_its_features(gust):
    model = ("--model", EARLIER / "model.skops")
    gust("predict", "--features", EARLIER / "features.tsv", *model, "--out", "genes.tsv")
    now, then = (GENES.read(path) for path in (Path("genes.tsv"), EARLIER / "genes.tsv"))
    assert {"OG", "TSG"} <= set(then.rows["call"])
    assert now.rows.equals(then.rows)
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
