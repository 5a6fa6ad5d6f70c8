from dataclasses import replace

import polars as pl
import pytest

from gust_models.atlas.atlas import load_atlas, save_atlas
from gust_tools.cli import main
from tests.atlas.builders import world  # noqa: F401
from tests.report.builders import HOSTILE
from tests.report.test_browser import browser  # noqa: F401


@pytest.fixture(scope="session")
def atlas_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atlas")
    assert main(["atlas", "--out", str(folder)]) == 0
    return folder / "atlas.html"


@pytest.fixture(scope="session")
def hostile_atlas(tmp_path_factory):
    """The bundled atlas, with markup for a cancer type, a gene and a domain."""
    atlas, path = load_atlas(), tmp_path_factory.mktemp("hostile") / "atlas.zip"
    renamed = replace(
        atlas,
        cohorts=atlas.cohorts.with_columns(
            pl.col("cancer_type").replace("glioblastoma", HOSTILE[0] + "\x1b[2J")
        ),
        genes=atlas.genes.with_columns(pl.col("gene").replace("EGFR", HOSTILE[4])),
        domains=atlas.domains.with_columns(pl.col("domain").replace("Furin-like", HOSTILE[4])),
    )
    save_atlas(renamed, path)
    return path


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a page, which must raise no error or alert, and ask for nothing else."""
    troubles = []

    def visit(path, width=1280):
        page = browser.new_page(viewport={"width": width, "height": 800})
        for event in ("pageerror", "console"):
            page.on(event, lambda trouble: troubles.append(str(trouble)))
        page.on("dialog", lambda alert: (troubles.append(alert.message), alert.dismiss()))
        page.on("request", lambda it: it.url.startswith("http") and troubles.append(it.url))
        page.goto(path.absolute().as_uri())
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert troubles == []
