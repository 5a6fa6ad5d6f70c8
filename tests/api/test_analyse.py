"""The API as a notebook uses it."""

from pathlib import Path

import pandas as pd
import polars as pl
import pytest

from gust_models import api
from tests.commands.builders import read


def with_gaps(maf):
    """A blank row, as a spreadsheet leaves one, makes pandas hold the positions as floats."""
    calls = pd.read_csv(maf, sep="\t", comment="#")
    calls = calls.reindex(range(len(calls) + 1))
    assert calls["Start_Position"].dtype == float
    return calls


SOURCES = {
    "text": str,
    "list": lambda maf: [maf],
    "pandas": lambda maf: pd.read_csv(maf, sep="\t", comment="#"),
    "gaps": with_gaps,
    "index": lambda maf: pd.read_csv(maf, sep="\t", comment="#", index_col="Tumor_Sample_Barcode"),
    "polars": read,
}


@pytest.fixture
def maf(cohort):
    return cohort.folder / "simulated.maf"


@pytest.fixture
def reference(cohort):
    return cohort.folder / "simulated.ref"


@pytest.mark.parametrize("kind", SOURCES)
def test_any_source_gives_the_genes_of_gust_run_and_no_file(gust, cohort, maf, reference, kind):
    before = set(cohort.folder.rglob("*"))
    result = api.analyse(SOURCES[kind](maf), reference=reference)
    assert result.genes.equals(api.GENES.read(cohort.table("genes")).rows)
    assert not list(Path().iterdir()) and set(cohort.folder.rglob("*")) == before


def test_the_tables_convert_to_pandas(cohort, maf, reference):
    result = api.analyse(maf, reference=reference, method="paper")
    for name in ("genes", "mutations", "tumours"):
        written = pd.read_csv(cohort.table(name, "paper"), sep="\t", comment="#")
        ours = getattr(result, name).to_pandas()
        assert ours.shape == written.shape and list(ours.iloc[:, 0]) == list(written.iloc[:, 0])
    assert list(result.checks.to_pandas()) == ["name", "level", "value", "verdict"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (42, "not int"),
        (None, "not NoneType"),
        ({"chrom": ["1"]}, "not dict"),
        ([pd.DataFrame()], "not DataFrame"),
        (pl.LazyFrame({"chrom": ["1"]}), "not LazyFrame"),
        ([], "no call file"),
        ("absent.maf", "absent.maf"),
        (pd.DataFrame({"height": [1]}), "the data frame"),
        (pl.DataFrame(), "the data frame"),
    ],
)
def test_a_source_of_no_calls_is_refused_in_words(source, message):
    with pytest.raises(api.GustError, match=message):
        api.analyse(source, "human")


def test_an_unknown_keyword_is_told_the_known_ones(maf):
    with pytest.raises(api.GustError, match=r"no option 'refrence'.* reference"):
        api.analyse(maf, refrence="mm10")


def test_methods_cannot_be_mixed(maf, reference):
    inputs = api.InputOptions(reference=reference)
    published = api.annotate_inputs([maf], inputs, as_published=True)
    assert api.build_cohort(published).mutations.facts["method"] == "paper"
    with pytest.raises(api.GustError, match="cannot be mixed"):
        api.build_cohort(published, "default")
    with pytest.raises(api.GustError, match="cannot be mixed"):
        api.annotate_inputs([maf], inputs, "default", as_published=True)


def test_calls_that_the_manual_once_showed_still_work(cohort, maf, reference, tmp_path):
    inputs = api.InputOptions(reference=str(reference))
    results = api.run([maf], tmp_path, api.RunOptions(inputs, report=False))
    built = api.build_cohort(api.annotate_inputs([maf], inputs, as_published=False), "default")
    selection = api.estimate_selection(built.mutations, built.sites)
    features = api.featurize(built.mutations, built.sites, selection)
    model = api.load_model(api.bundled_model("gust-human", "default"))
    called = api.predict(features, model, api.CallOptions(fdr=0.1))
    assert called.rows.equals(results.cohorts[""].genes.rows)
    assert called.rows.equals(api.GENES.read(cohort.table("genes")).rows)
