"""The manual is followed literally: what can run here is run, and the rest must parse."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from gust_models import api
from gust_models.vocabulary import TRUNCATING
from gust_tools.cli import COMMANDS, tool_parser
from recipes import format_docs
from tests.commands.builders import read
from tests.default_method.builders import drivers

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = ROOT / "docs" / "tutorial.md"


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S)
    return [code for language, code in found if language in languages]


def follow(page, folder, then=""):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, shell in (("sh", ["bash", "-e", "-c"]), ("python", [sys.executable, "-c"])):
        code = "\n".join(blocks(ROOT / "docs" / page, language))
        code += then if language == "python" else ""
        subprocess.run([*shell, code], cwd=folder, env={**os.environ, "PATH": path}, check=True)


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    follow("tutorial.md", folder)
    return folder


def test_the_tutorial_finds_planted_drivers_and_only_those(tutorial):
    truth = (tutorial / "practice/truth.tsv").read_text()
    found = drivers(tutorial / "results")
    assert len(found) >= 3
    assert all(f"{gene}\t{role}\t" in truth for gene, role in found.items())
    assert (tutorial / "results/report.html").exists()
    assert (tutorial / "comparison/drivers.tsv").exists()


def test_the_tutorials_answers_are_as_it_says(tutorial):
    def table(name):
        return read(tutorial / f"{name}.tsv")

    found, scored = drivers(tutorial / "results"), table("results/driver_mutations")
    for gene, role in found.items():
        kind = "missense" if role == "OG" else "truncating"
        assert table("results/genes").filter(gene=gene)[f"dnds_{kind}_low"].item() > 5
        is_loss = pl.col("consequence").is_in(TRUNCATING)
        telling = scored.filter(pl.col("cohort_tumours") > 3 if role == "OG" else is_loss)
        assert telling.filter(gene=gene)["p_driver"].min() > 0.9
    assert 0.5 < (table("results/tumour_drivers")["drivers"] > 0).mean() < 1
    assert set(table("results/associations")["gene"]) == set(found)
    assert table("results/associations")["q_value"].min() > 0.1
    assert table("results/pairs")["q_value"].min() > 0.1
    assert set(table("groups/combined")["group"]) == {"(all)", "drug", "vehicle"}


@pytest.mark.parametrize("page", re.findall(r"`(\S+\.html)`", TUTORIAL.read_text()))
def test_the_tutorial_writes_each_page_that_it_names(tutorial, page):
    assert "<html" in (tutorial / page).read_text()


def test_the_python_page_gives_from_the_maf_what_the_tutorial_gave_from_vcfs(tutorial):
    (tutorial / "from_python").mkdir()
    follow(
        "python.md", tutorial, 'gust.GENES.write(result.findings.genes, "from_python/genes.tsv")'
    )
    assert drivers(tutorial / "from_python") == drivers(tutorial / "results")
    assert api.load_model(tutorial / "density.skops").own_features == ("density",)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples_use_only_the_api(page):
    code = "\n".join(blocks(page, "python"))
    assert "gust_models" not in code.replace("from gust_models import api as gust", "")
    assert set(re.findall(r"\bgust\.(\w+)", code)) <= set(api.__all__)


def test_the_training_page_trains_scores_and_chooses_a_version(tmp_path, monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    follow("training.md", tmp_path)
    assert drivers(tmp_path / "chosen")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    code = "\n".join(blocks(page, "sh", "console", "")).replace("\\\n", " ")
    for command, rest in re.findall(r"^(?:\$ |\.venv/bin/|\s*)gust[ -]([\w-]+)(.*)", code, re.M):
        if command in COMMANDS and "--help" not in rest and "$" not in rest:
            tool_parser(command).parse_intermixed_args(shlex.split(rest, comments=True))
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    assert all(f"docs/{page.name}" in PAGES[0].read_text() for page in PAGES[1:])


def test_the_formats_page_is_current():
    assert format_docs.PAGE.read_text() == format_docs.page()
