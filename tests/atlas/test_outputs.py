"""Every output tells of the atlas, and of a role that the literature contests."""

from pathlib import Path

import polars as pl

from gust_models.calling import predict
from tests.commands.builders import QUICK, drivers, read


def test_a_contested_role_is_said_everywhere_and_changes_no_call(gust, world, monkeypatch):
    before = read(world.folder / "first/genes.tsv")
    gene, gene_id = before.filter(call="OG")["gene", "gene_id"].row(0)
    roles = pl.DataFrame({"human_gene_id": [gene_id], "known_role": ["TSG"]})
    monkeypatch.setattr(predict, "known_roles", lambda: roles)
    out = gust("run", *world.inputs("first"), "--out", "first").out
    assert "role contested: the literature has TSG" in out
    assert drivers("first/genes.tsv") == drivers(world.folder / "first/genes.tsv")
    assert not read("first/genes.tsv").filter(gene=gene)["high_confidence"].item()
    page = Path("first/report.html").read_text()
    assert 'OG</span> <span class="doubt contested">contested</span>' in page
    out = gust("compare-cohorts", "first", world.folder / "second", "--out", "both").out
    # The second cohort's planted roles may by chance be contested too.
    line = next(line for line in out.splitlines() if line.startswith("Role contested"))
    assert gene in line and "kappa" not in out
    for table, column, value in (
        ("first/rule_20_20", "role_doubt", "contested"),
        ("both/calls", "role_doubt", "contested"),
        ("both/differences", "role_doubt_a", "contested"),
        ("both/drivers", "contested_in", "first"),
    ):
        assert read(f"{table}.tsv").filter(gene=gene)[column][0] == value


def test_the_report_describes_the_atlas_and_claims_no_adaptation(gust, world):
    given = (*world.inputs("first"), "--atlas", world.atlas, "--transfer", "--no-tracking")
    out = gust("run", *given, "--out", "run").out
    page = Path("run/report.html").read_text()
    for text in (out, page):
        assert "150 tumours in 1 cohort." in text and "cohort first was left out" in text
        assert "closest to: second (" in text and "unchanged" in text
        assert "adapted" not in text.lower()
    assert "Cohort&#39;s q" in page
    gust("run", *world.inputs(), "--atlas", world.atlas, *QUICK, "--out", "small")
    out = gust("compare-cohorts", "run", "small", "--out", "both").out
    assert "run is closest to: second (" in out
