"""Building an atlas, and choosing one."""

import json
import zipfile
from pathlib import Path

import polars as pl
import pytest

from gust_models import api
from gust_models.atlas.atlas import SCHEMAS
from tests.atlas.builders import SAMPLE
from tests.commands.builders import QUICK, STEP_TABLES, contents, drivers, read

BUILD = ("--no-tracking", "--out", "new.zip")


def steps(gust, inputs, *choice, again=()):
    tables = ("--mutations", "steps/mutations.tsv", "--sites", "steps/sites.tsv")
    gust("annotate", *inputs, *choice, "--out", "steps")
    gust("estimate-selection", *tables, "--out", "steps/selection.tsv")
    featurize = ("featurize", *tables, "--selection", "steps/selection.tsv")
    gust(*featurize, *again, "--out", "steps/features.tsv")
    gust("predict", "--features", "steps/features.tsv", "--out", "steps/genes.tsv")
    gust("compare-20-20", "--genes", "steps/genes.tsv", *tables[:2], "--out", "steps")
    gust("run", *inputs, *choice, *QUICK, "--out", "run")
    traced = [f"--{name}=steps/{name}.tsv" for name in ("genes", "mutations", "tumours")]
    gust("interpret", *traced, "--set-aside=steps/set_aside.tsv", *again, "--out", "steps")
    assert contents(Path("steps"), STEP_TABLES) == contents(Path("run"), STEP_TABLES)
    return api.GENES.read("run/genes.tsv"), featurize


def test_the_steps_equal_one_run_with_the_bundled_atlas_and_with_none(gust, shared):
    calls = [shared / "cohorts/human/UVM.maf.gz"]
    genes, _ = steps(gust, calls)
    alone, _ = steps(gust, calls, "--no-atlas")
    assert genes.facts["atlas"] == api.load_atlas().id and genes.rows["atlas_odds"].count()
    assert "atlas" not in alone.facts and not alone.rows["atlas_odds"].count()
    # The screen draws on the atlas too.
    ours, own = (api.analyse(calls, screen=False, **how).genes for how in ({}, {"atlas": None}))
    both = ours.join(own.filter(pl.col("q_value") < 0.5), on="gene_id")
    assert len(both) and both["cohort_q_value"].equals(both["q_value_right"])


def test_the_steps_equal_one_run_with_an_atlas_of_ones_own(gust, world):
    choice = ("--atlas", world.atlas)
    genes, featurize = steps(gust, world.inputs(), *choice, again=choice)
    assert genes.facts["atlas_tumours"] == 300
    assert "give the same one" in gust(*featurize, "--out", "f.tsv", status=2).err
    found, alone = drivers("run/genes.tsv"), drivers(world.folder / "small/genes.tsv")
    assert found.items() <= world.truth.items() and len(found) > len(alone)


def test_the_published_method_never_uses_one(gust, world):
    for out, choice in {"with": ("--atlas", world.atlas), "without": ("--no-atlas",)}.items():
        gust("run", *world.inputs("first"), "--method", "paper", *choice, *QUICK, "--out", out)
    assert contents(Path("with"), STEP_TABLES) == contents(Path("without"), STEP_TABLES)
    assert "is a human result of the paper" in gust("build-atlas", "with", *BUILD, status=1).err


def test_the_same_results_give_the_same_bytes_in_any_order(world, tmp_path):
    api.build_atlas([world.folder / "second", world.folder / "first"], tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == world.atlas.read_bytes()


def test_the_file_holds_the_drivers_and_no_tumours_name(world):
    atlas = api.load_atlas(world.atlas)
    assert atlas.cohorts.rows() == [("first", "first", 150), ("second", "second", 150)]
    assert drivers(world.folder / "first/genes.tsv").keys() <= set(atlas.genes["gene"])
    text = "".join(getattr(atlas, name).write_csv() for name in SCHEMAS)
    with zipfile.ZipFile(world.atlas) as archive:
        assert set(archive.namelist()) == {"about.json", *(f"{name}.parquet" for name in SCHEMAS)}
        text += archive.read("about.json").decode()
    assert not any(name in text for name in read(world.folder / "first.maf")[SAMPLE].unique())


def test_an_atlas_is_extended_registered_and_fetched(gust, world):
    Path("names").write_text("Our liver\n")
    Path("types.csv").write_text("Study;Cancer type\nour liver;hepatoma\n")
    named = ("--names", "names", "--cancer-types", "types.csv")
    out = gust("build-atlas", world.folder / "small", "--add-to", world.atlas, *named, "--out", "z")
    assert "gust-atlas version 1" in out.out
    assert ("Our liver", "hepatoma", 25) in api.load_atlas("z").cohorts.rows()
    gust("run", *world.inputs(), "--atlas", "models:/gust-atlas@newest", *QUICK, "--out", "run")
    facts = api.GENES.read("run/genes.tsv").facts
    assert (facts["atlas"], facts["atlas_version"]) == (
        api.load_atlas("z").id,
        "models:/gust-atlas/1",
    )
    assert (facts["atlas_left_out"], facts["atlas_tumours"]) == ({"Our liver": 25}, 300)


def test_the_bundled_atlas_is_extended_and_keeps_its_spelling_of_a_type(gust, world):
    Path("types.csv").write_text("cohort,cancer_type\nfirst,Breast\N{NO-BREAK SPACE}cancer\n")
    given = ("--add-to", "bundled:gust-atlas", "--cancer-types", "types.csv")
    gust("build-atlas", world.folder / "first", *given, *BUILD)
    new, old = api.load_atlas("new.zip"), api.load_atlas()
    assert set(new.cohorts.rows()) == {*old.cohorts.rows(), ("first", "breast cancer", 150)}
    assert set(new.changes.rows()) > set(old.changes.rows())


@pytest.mark.parametrize(
    ("types", "words"),
    [
        ("other,a", "no cancer_type for the cohort 'first'"),
        ("first,a\nFirst,b", "two cancer types"),
    ],
)
def test_each_cohort_has_one_cancer_type(gust, world, types, words):
    Path("types.csv").write_text(f"cohort,cancer_type\n{types}\n")
    given = (world.folder / "first", "--cancer-types", "types.csv")
    assert words in gust("build-atlas", *given, *BUILD, status=1).err


def test_overlapping_and_mouse_results_are_refused(gust, world):
    first = world.folder / "first"
    Path("copy").symlink_to(first)
    assert "given twice" in gust("build-atlas", first, "copy", *BUILD, status=1).err
    refused = gust("build-atlas", "copy", "--add-to", world.atlas, *BUILD, status=1)
    assert "tumours of copy are also in first" in refused.err
    Path("mice").mkdir()
    for table in first.glob("*.tsv"):
        Path("mice", table.name).write_text(table.read_text().replace(": human", ": mouse"))
    assert "mice is a mouse result" in gust("build-atlas", "mice", *BUILD, status=1).err
    assert not Path("new.zip").exists()


def rewritten(source, member, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile("bad.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))


def about(**changes):
    return "about.json", lambda text: json.dumps(json.loads(text) | changes)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (None, "is damaged"),
        (("genes.parquet", lambda table: table[:-20]), "is damaged"),
        (about(weights=[]), "is damaged"),
        (about(format_version=2), "later GUST"),
    ],
    ids=["cut", "table", "weights", "later"],
)
def test_a_damaged_or_later_file_gives_one_line(gust, world, damage, words):
    Path("bad.zip").write_bytes(world.atlas.read_bytes()[:-100])
    if damage:
        rewritten(world.atlas, *damage)
    outcome = gust("run", *world.inputs(), "--atlas", "bad.zip", "--out", "run", status=1)
    [line] = outcome.err.splitlines()
    assert "bad.zip" in line and words in line
