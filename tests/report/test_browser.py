import os
import shutil

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from gust_models.calling.tables import GENES
from gust_models.genes.table import gene_table
from gust_models.report.findings import read_findings
from gust_models.screening.tables import MUTATIONS
from tests.report.builders import HOSTILE

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        if os.environ.get("CI"):
            pytest.fail("chromium is missing, and CI must run the browser tests")
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Opens a report, which must raise no error or alert, and ask for nothing else."""
    troubles = []

    def visit(folder, width=1280, scripts=True):
        page = browser.new_page(
            viewport={"width": width, "height": 800}, java_script_enabled=scripts
        )
        address = (folder / "report.html").as_uri()
        for event in ("pageerror", "console"):
            page.on(event, lambda trouble: troubles.append(str(trouble)))
        page.on("dialog", lambda alert: (troubles.append(alert.message), alert.dismiss()))
        page.on("request", lambda it: it.url.startswith("http") and troubles.append(it.url))
        page.goto(address)
        if scripts:
            page.wait_for_selector("body.live")
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert troubles == []


@pytest.fixture
def genes(results):
    return GENES.read(results / "genes.tsv").rows


def column(page, key):
    return page.locator(f"#all td.{key}").all_inner_texts()


def test_search_finds_genes_by_symbol_or_id(visit, results, genes):
    page, last = visit(results), genes.row(-1, named=True)
    for words in (last["gene"].lower(), last["gene_id"]):
        page.fill("#search", words)
        assert column(page, "gene") == [last["gene"]]
    page.fill("#search", f"{last['gene']}, {genes['gene'][0]}")
    assert column(page, "gene") == [genes["gene"][0], last["gene"]]
    page.fill("#search", "no-such-gene")
    expect(page.locator("#count")).to_have_text("No mutated gene matches")
    page.fill("#search", "")
    page.select_option("#call", "TSG")
    assert column(page, "gene") == genes.filter(call="TSG")["gene"].to_list()


def test_sorting_and_paging_cover_all_genes(visit, results, genes):
    page = visit(results)
    page.click("#next")
    assert column(page, "gene") == genes["gene"][25:50].to_list()
    for descending in (True, False):
        page.click("#all th.missense button")
        expected = genes["missense"].sort(descending=descending)[:25]
        assert column(page, "missense") == expected.cast(str).to_list()
    page.click("#all th.gene button")
    assert column(page, "gene") == genes["gene"].sort()[:25].to_list()
    page.click("#all th.q button")
    page.click("#all th.q button")
    assert float(column(page, "q")[0]) == pytest.approx(genes["q_value"].max(), abs=0.005)


def test_a_gene_opens_with_each_of_its_mutated_residues(visit, results, genes):
    page, gene = visit(results), genes.filter(call="PG").row(0, named=True)
    page.fill("#search", gene["gene"])
    page.press("#all [data-gene]", "Enter")
    expect(page.locator("dialog h2")).to_have_text(gene["gene"])
    expect(page.locator("dialog dl")).to_contain_text(gene["reason"])
    missense = MUTATIONS.read(results / "mutations.tsv").rows.filter(
        gene=gene["gene"], consequence="missense"
    )
    hints = page.locator("dialog svg title").all_text_contents()
    assert len(missense)
    assert {hint for hint in hints if "missense" in hint} == {
        f"{count} missense at residue {at}"
        for at, count in missense["residue"].value_counts().rows()
    }
    page.click("dialog button")
    expect(page.locator("dialog")).to_be_hidden()


def test_hostile_names_stay_text(visit, hostile):
    page = visit(hostile)
    assert column(page, "gene")[: len(HOSTILE)] == HOSTILE
    assert page.locator(".headline td.gene").first.inner_text() == HOSTILE[0]
    for name in reversed(HOSTILE):
        page.keyboard.press("Escape")
        page.fill("#search", name.split()[0])
        page.click("#all [data-gene]")
        expect(page.locator("dialog h2")).to_have_text(name)
    carriers = " ".join(page.locator("dialog .carriers").all_inner_texts())
    assert any(name in carriers for name in HOSTILE)
    assert page.locator("#tumours th").last.text_content() == HOSTILE[-1]
    assert page.locator("#associations td:nth-child(2)").first.text_content() == HOSTILE[-1]
    assert HOSTILE[0] in page.locator("#mutations td.gene").all_text_contents()
    assert page.locator("script").count() == 2
    assert page.locator("img:not([src^='data:'])").count() == 0


def test_the_page_is_readable_without_scripts(visit, results, genes):
    page = visit(results, scripts=False)
    drivers = genes.filter(pl.col("call").is_in(["OG", "TSG"]))
    assert page.locator("div.headline td.reason").all_inner_texts() == drivers["reason"].to_list()
    assert page.locator(".proteins img:visible").count() == min(len(drivers), 6)
    expect(page.locator("#search")).to_be_hidden()


def test_nothing_overflows_a_phone(visit, hostile):
    page = visit(hostile, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.click(".proteins img")
    assert page.evaluate("gene.scrollWidth <= gene.clientWidth")


def test_search_knows_old_and_common_names(visit, breast):
    page = visit(breast)
    for name, gene in {"MLL3": "KMT2C", "her2": "ERBB2", "p53": "TP53"}.items():
        page.fill("#search", name)
        assert column(page, "gene") == [gene]
        expect(page.locator("#meant")).to_contain_text(f"is {gene}.")


def test_an_unmutated_gene_is_not_shown_as_its_look_alike(visit, breast):
    mutated = set(GENES.read(breast / "genes.tsv").rows["gene"])
    findings, page = read_findings(breast), visit(breast)
    tested = gene_table("human").join(findings.sites.rows, on="gene_id", how="semi")["gene"]
    name = min(gene for gene in tested if gene not in mutated and f"{gene}1" in mutated)
    page.fill("#search", name)
    assert column(page, "gene") == []
    expect(page.locator("#meant")).to_have_text(f"{name}: no mutations.")


def test_a_change_leads_to_its_tumours_and_its_domain(visit, breast):
    rows = read_findings(breast).interpretation.mutations.rows
    carriers = rows.filter(gene="AKT1", protein_change="p.E17K")
    page = visit(breast)
    page.fill("#tumours input", "AKT1 p.E17K")
    expect(page.locator("#tumours .count")).to_have_text(f"1 to 10 of {len(carriers)}")
    page.click("#tumours button:text('Next')")
    shown = page.locator("#tumours td.sample").all_inner_texts()
    assert shown == carriers["sample"].sort()[10:20].to_list()
    page.fill("#mutations input", "akt1 e17k")
    expect(page.locator("#mutations td.tumours")).to_have_text(str(len(carriers)))
    page.click("#mutations [data-gene]")
    expect(page.locator("dialog tbody tr").first).to_contain_text(carriers["domain"][0])
    assert carriers["domain"][0] in page.locator("dialog svg title").all_text_contents()
    expect(page.locator("dialog dl")).to_contain_text("dN/dS, missense")


@pytest.mark.parametrize("scripts", [True, False])
def test_print_keeps_every_driver_and_column(visit, breast, scripts):
    page = visit(breast, width=700, scripts=scripts)  # A4, less its margins
    page.emulate_media(media="print")
    if scripts:
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
    shown = "cells => cells.filter(it => it.checkVisibility()).map(it => it.textContent)"
    printed = page.locator("div.headline td.gene").evaluate_all(shown)
    assert printed == read_findings(breast).drivers["gene"].to_list()
    assert len(printed) > 25
    cut = "all => all.filter(it => it.getBoundingClientRect().right > 701).map(it => it.className)"
    assert page.locator("main :is(th, td, img)").evaluate_all(cut) == []


def test_figures_can_be_read_on_a_phone(visit, breast):
    page = visit(breast, width=360)
    # At 200 dots an inch, 8 points are 22 dots.
    letters = "all => all.map(it => 8 / 72 * 200 * it.clientWidth / it.naturalWidth)"
    sizes = page.locator("img:visible").evaluate_all(letters)
    assert len(sizes) > 5 and min(sizes) >= 8
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    beyond = "all => all.filter(it => it.getBoundingClientRect().right > 360).length"
    assert page.locator(":is(.headline, .listing) td").evaluate_all(beyond) == 0
