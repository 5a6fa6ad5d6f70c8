"""What may be said of a driver, given what the other cohort could have shown."""

from dataclasses import replace

import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

from gust_models.comparison.compare import compare_cohorts
from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.genes.orthologues import read_orthologues
from tests.comparison.builders import split, stated, with_gene


def verdict(gene_id, *results):
    comparison = compare_cohorts(results)
    pattern = comparison.drivers.filter(gene_id=gene_id)["pattern"].item()
    return pattern, comparison.calls.filter(gene_id=gene_id)["state"][-1]


@pytest.fixture(scope="module")
def private(first, second):
    """The first cohort's commonest private oncogene that has a few mutations in the second."""
    drivers = compare_cohorts([first, second]).drivers.filter(pattern="private", og_in="first")
    return drivers.filter(pl.col("gene_id").is_in(second.genes.rows["gene_id"].implode()))[0, 1]


def test_a_small_cohort_rules_nothing_out(laboratory, first):
    calls = laboratory.simulate(tumours=3, seed=2).calls
    drivers = compare_cohorts([first, laboratory.analyse("tiny", calls)]).drivers
    assert len(drivers) > 50
    assert drivers.filter(pl.col("absent_in") == "tiny").is_empty()


@pytest.mark.parametrize(
    ("values", "state"),
    [({"engineered": True}, "engineered"), ({"call": "undetermined", "p_pg": 0.6}, "suggestive")],
)
def test_an_engineered_or_suggestive_gene_is_not_absent(first, second, private, values, state):
    assert verdict(private, first, with_gene(second, private, **values)) == ("unresolved", state)


def test_a_gene_off_the_panel_is_not_absent(first, second, private):
    tables = {
        name: Table(table.rows.filter(pl.col("gene_id") != private), table.facts)
        for name in ("genes", "mutations", "sites")
        for table in [getattr(second, name)]
    }
    assert verdict(private, first, replace(second, **tables)) == ("unresolved", "not assayed")


def test_a_contaminated_cohort_or_a_bare_gene_table_rules_nothing_out(first, second, private):
    tumours = Table(second.tumours.rows.with_columns(contaminated=True), second.tumours.facts)
    for other in (replace(second, tumours=tumours), replace(second, sites=None)):
        assert verdict(private, first, other) == ("unresolved", "not called")
        assert "second" in compare_cohorts([first, other]).notes[0]


def test_a_role_changes_only_with_sure_calls_and_other_mutations(first, second, private):
    suppressor = {"call": "TSG", "p_og": 0.01, "p_tsg": 0.99}
    truncated = {"nonsense": 40, "missense": 2}
    for values, pattern in (
        (suppressor | truncated, "role change"),
        (suppressor | {"nonsense": 0, "splice": 0, "frameshift": 0, "missense": 40}, "shared"),
        (suppressor | truncated | {"p_og": 0.4, "p_tsg": 0.6}, "shared"),
    ):
        assert verdict(private, first, with_gene(second, private, **values))[0] == pattern


def test_the_order_of_cohorts_changes_no_answer(laboratory, first, second, driven):
    third = laboratory.analyse("third", split(driven.calls, 3)[0])
    forward, backward = (compare_cohorts([first, second, third][::step]) for step in (1, -1))
    assert forward.drivers.drop("^.*_in$").equals(backward.drivers.drop("^.*_in$"))
    for test in ("p_share", "p_strength", "p_kind", "p_hotspots"):
        assert forward.differences[test].sort().equals(backward.differences[test].sort())


def test_accuracy_with_a_surrogate_truth_is_the_mouse_papers():
    """Section 3.5 of Chen 2023, with its four oncogenes confirmed."""
    cells = {("OG", "OG"): 4, ("OG", "PG"): 3, ("TSG", "TSG"): 1, ("TSG", "PG"): 1}
    cells |= {("PG", "TSG"): 2, ("PG", "PG"): 34, ("OG", "undetermined"): 2}
    mouse, human = zip(*(pair for pair, times in cells.items() for _ in range(times)), strict=True)
    results = [
        stated(name, {f"G{index}": call for index, call in enumerate(calls)})
        for name, calls in (("mouse", mouse), ("human", human))
    ]
    row = compare_cohorts(results).concordance.filter(truth="human").row(0, named=True)
    published = {"accuracy": 0.867, "ppv_og": 0.571, "ppv_tsg": 0.5, "npv": 0.944}
    published |= {"sensitivity_og": 1, "sensitivity_tsg": 0.333, "specificity": 0.895}
    published |= {"genes": 45, "drivers_left_out": 2}
    published |= {"kappa": cohen_kappa_score(mouse[:45], human[:45])}
    assert {name: row[name] for name in published} == pytest.approx(published, abs=0.001)


TRP53, HRAS = ("Trp53", "ENSMUSG00000059552"), ("Hras", "ENSMUSG00000025499")
SPECIES = [
    stated("mouse", {TRP53: "TSG", HRAS: "OG"}, "mouse"),
    stated("human", {("TP53", "ENSG00000141510"): "TSG", ("KRAS", "ENSG00000133703"): "OG"}),
]
BIOMART = "Gene stable ID,Gene name,Human gene name,Human gene stable ID\n"


@pytest.mark.parametrize(
    "table",
    [
        f"{BIOMART}{TRP53[1]},Trp53,TP53,ENSG00000141510\n"
        f"{HRAS[1]},Hras,HRAS,ENSG00000174775\n{HRAS[1]},Hras,KRAS,ENSG00000133703\n",
        "DB Class Key\tNCBI Taxon ID\tSymbol\n1\t10090\tTrp53\n1\t9606\tTP53\n",
    ],
    ids=["Ensembl", "MGI"],
)
def test_only_one_to_one_orthologues_are_matched(table, tmp_path):
    (tmp_path / "pairs").write_text(table)
    calls = compare_cohorts(SPECIES, read_orthologues(tmp_path / "pairs")).calls
    assert set(calls.select("gene", "cohort", "state").rows()) == {
        *(("TP53", "mouse", "TSG"), ("TP53", "human", "TSG")),
        *(("Hras", "mouse", "OG"), ("Hras", "human", "no orthologue")),
        *(("KRAS", "mouse", "no orthologue"), ("KRAS", "human", "OG")),
    }


def test_mouse_has_bundled_orthologues_and_another_species_table_is_refused(tmp_path):
    calls = compare_cohorts(SPECIES).calls
    assert set(calls.select("gene", "cohort", "state").rows()) == {
        *(("TP53", "mouse", "TSG"), ("TP53", "human", "TSG")),
        *(("HRAS", "mouse", "OG"), ("HRAS", "human", "not called")),
        *(("KRAS", "mouse", "not called"), ("KRAS", "human", "OG")),
    }
    (tmp_path / "dog").write_text(f"{BIOMART}ENSCAFG00000016714,TP53,TP53,ENSG00000141510\n")
    with pytest.raises(GustError, match="none of the mutated mouse genes"):
        compare_cohorts(SPECIES, read_orthologues(tmp_path / "dog"))
