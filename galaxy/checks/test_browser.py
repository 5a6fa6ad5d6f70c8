"""Galaxy's own pages in Chromium, used as a biologist would use them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from configuration import ADMIN, EXAMPLES, GALAXY
from playwright.sync_api import expect, sync_playwright
from serve import add_workflows
from uploads import upload

MMBRCA = GALAXY.parents[1] / "shared" / "data" / "cohorts" / "mouse" / "mmBRCA.maf.gz"
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PATIENCE_MS = 180_000


@pytest.fixture
def page(galaxy, history, tmp_path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(base_url=galaxy.url, viewport={"width": 1400, "height": 1200})
        page.set_default_timeout(PATIENCE_MS)
        page.goto("/login/start")
        page.fill("input[name=login]", ADMIN)
        page.fill("input[name=password]", galaxy.password)
        page.click("button[name=login]")
        page.wait_for_selector("#current-history-panel")
        page.request.get(f"/history/set_as_current?id={history}")
        yield page
        page.screenshot(path=tmp_path / "last.png")


def upload_as_list(page, path):
    page.locator("#center [data-description=upload]").first.click()
    page.click("[data-description='collection create tab upload']")
    with page.expect_file_chooser() as chooser:
        page.click("#btn-local:visible")
    chooser.value.set_files(path)
    page.click("#btn-start:visible")
    page.wait_for_selector("#current-history-panel [data-state=ok]")
    page.click("#btn-emit:visible")
    page.fill("input.collection-name", "cohort")
    page.click("button.create-collection")


def run_and_wait(galaxy, page):
    """Each of the workflow's outputs, as its dataset's id."""
    with page.expect_response(lambda r: r.url.endswith("/invocations")) as started:
        page.click("#run-workflow:not(.g-disabled)")
    invocation = started.value.json()[0]["id"]
    galaxy.api.invocations.wait_for_invocation(invocation, maxwait=600)
    outputs = galaxy.api.invocations.show_invocation(invocation)["outputs"]
    galaxy.api.datasets.wait_for_dataset(outputs["Report"]["id"], maxwait=900)
    return {label: output["id"] for label, output in outputs.items()}


@pytest.mark.skipif(not MMBRCA.exists(), reason="needs the real data in ../shared")
def test_the_workflow_gives_the_command_lines_gene_table(galaxy, page, tmp_path):
    add_workflows(galaxy)
    workflow = galaxy.api.workflows.get_workflows(name="GUST: calls to drivers")[0]["id"]
    page.goto(f"/workflows/run?id={workflow}")
    upload_as_list(page, MMBRCA)
    outputs = run_and_wait(galaxy, page)

    gust = Path(os.environ["GUST_BIN"], "gust")
    subprocess.run([gust, "run", MMBRCA, "--no-report", "--out", tmp_path], check=True)
    download = page.request.get(f"/api/datasets/{outputs['Genes']}/display?to_ext=tabular")
    assert download.body() == (tmp_path / "genes.tsv").read_bytes()

    page.goto(f"/datasets/{outputs['Report']}/preview")
    heading = page.frame_locator("iframe#frame").locator("h1")
    expect(heading).to_be_visible(timeout=PATIENCE_MS)


def test_a_bad_file_shows_gusts_own_message(galaxy, page, history):
    upload(galaxy, history, EXAMPLES / "no_position.tsv", "tabular", "my calls.tsv")
    page.goto("/?tool_id=gust_run")
    page.locator("#center").get_by_text("my calls.tsv").first.wait_for()
    page.locator("#execute").first.click()
    failed = page.wait_for_selector("#current-history-panel [data-state=error]")
    page.goto(f"/datasets/{failed.get_attribute('id').removeprefix('dataset-')}/error")
    message = "my calls.tsv: the column 'Start_Position' or 'pos' is missing"
    expect(page.locator("#center")).to_contain_text(message, timeout=PATIENCE_MS)
