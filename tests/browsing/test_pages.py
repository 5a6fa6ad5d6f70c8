import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gust_models.comparison.compare import compare_cohorts
from gust_models.comparison.results import read_results
from gust_models.comparison.summary import gene_groups
from gust_models.plots.comparison import selection_figure
from tests.comparison.builders import saved, stated
from tests.report.builders import HOSTILE

PHONE = 375
FITS = "it => it.scrollWidth <= it.clientWidth"


def live(page):
    page.wait_for_selector("body.live")
    return page


def listed(page):
    return page.locator("#genes td.gene").all_inner_texts()


def test_the_atlas_opens_in_under_two_seconds(visit, atlas_page):
    # The best of three, since other jobs may hold the cores.
    times = [live(visit(atlas_page)).evaluate("performance.now()") for _ in range(3)]
    print("milliseconds to open:", times)
    assert min(times) < 2000


def test_search_knows_other_names_and_passes_no_gene_for_another(visit, atlas_page):
    page = live(visit(atlas_page))
    assert listed(page)[0] == "TP53"
    for name, gene in {"MLL3": "KMT2C", "her2": "ERBB2", "Trp53": "TP53", "MET": "MET"}.items():
        page.fill("#search", name)
        assert listed(page) == [gene]
    page.fill("#search", "TP53I3")
    assert listed(page) == []
    expect(page.locator("#count")).to_contain_text("No gene named")


def test_a_cancer_type_and_a_bar_list_their_drivers(visit, atlas_page):
    page = live(visit(atlas_page))
    option = page.locator("#type option", has_text="thyroid").get_attribute("value")
    page.select_option("#type", option)
    assert (drivers := listed(page))[0] == "BRAF"
    page.check("#weak")
    assert listed(page)[: len(drivers)] == drivers and len(listed(page)) > len(drivers)
    bar = page.locator(".breadth").first
    bar.click()
    page.click("#more")
    assert len(listed(page)) == int(bar.locator("b").inner_text())


@pytest.mark.parametrize("width", [PHONE, 1280])
def test_a_gene_is_drawn_in_each_type_with_its_domains(visit, atlas_page, width):
    page = live(visit(atlas_page, width))
    assert page.locator("html").evaluate(FITS)
    page.fill("#search", "EGFR")
    page.click("#genes button")
    lung = page.locator(".track", has_text="lung adenocarcinoma")
    # A phone has room for only one of its two hotspots.
    expect(lung).to_contain_text("L858" if width > 400 else re.compile("L858|E746"))
    expect(page.locator(".track", has_text="glioblastoma")).to_contain_text("A289")
    expect(page.locator("#about tr", has_text="A289")).to_contain_text("Furin-like")
    assert page.locator("#gene").evaluate(FITS)


def test_names_in_an_atlas_stay_text(gust, visit, hostile_atlas):
    gust("atlas", "--atlas", hostile_atlas, "--out", "out")
    page = live(visit(Path("out/atlas.html")))
    page.fill("#search", "EGFR")
    page.click("#genes button")
    expect(page.locator("#name")).to_have_text(HOSTILE[4])
    expect(page.locator("#about")).to_contain_text(HOSTILE[0])
    assert page.locator("img").count() == 0


def test_a_comparison_says_what_the_terminal_says_and_names_unmatched_drivers(gust, visit):
    mouse = {("Trp53", "ENSMUSG00000059552"): "TSG", ("H2-K1", "ENSMUSG00000061232"): "TSG"}
    human = {("TP53", "ENSG00000141510"): "TSG", ("HLA-A", "ENSG00000206503"): "TSG"}
    saved(stated("", mouse, "mouse"), Path("a"))
    saved(stated("", human | {HOSTILE[0]: "OG"}), Path("b"))
    Path("names").write_text(f"{HOSTILE[4]}\nhuman\n")
    said = gust("compare-cohorts", "a", "b", "--names", "names", "--out", "out").out
    page = visit(Path("out/comparison.html"), PHONE)
    notes = page.locator(".notice p").all_inner_texts()
    assert notes == re.findall("^Note: (.*)", said, re.MULTILINE) and len(notes) == 2
    assert f"H2-K1 ({HOSTILE[4]}), HLA-A (human)" in notes[1]
    titles, genes = (page.locator(f".summary {tag}").all_inner_texts() for tag in ("dt", "dd"))
    assert titles == ["Shared (1)", "Called in one cohort, without an orthologue (3)"]
    assert all(f"{title}: {names}\n" in said for title, names in zip(titles, genes, strict=True))
    assert page.locator("img").evaluate_all("all => all.map(it => it.naturalWidth > 0)") == 5 * [1]
    assert page.locator("html").evaluate(FITS)


def test_the_selection_figure_fills_the_genes_that_the_summary_names(gust, shared):
    for name in ("LIHC", "GBM"):
        calls = shared / f"cohorts/human/{name}.maf.gz"
        gust("run", calls, "--species", "human", "--no-report", "--out", name)
    comparison = compare_cohorts(read_results(["LIHC", "GBM"]))
    axes = selection_figure(comparison).axes[0]
    filled = next(line for line in axes.lines if line.get_marker() == "o")
    labels = [label.get_text() for label in axes.get_yticklabels()]
    named = gene_groups(comparison)["Selection differs"]
    assert [labels[place] for place in filled.get_ydata()] == named
    assert len(named) < len(labels)
