import shutil
from dataclasses import replace

import polars as pl
import pytest

from gust_models.calling.tables import GENES
from gust_models.screening.tables import MUTATIONS, TUMOURS
from gust_tools.cli import main
from tests.report.builders import HOSTILE


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    size = "--tumours 150 --genes 2000 --burden 15 --oncogenes 3 --suppressors 2"
    assert main(["simulate", *size.split(), "--out", str(folder)]) == 0
    return [str(folder / "simulated.maf"), "--reference", str(folder / "simulated.ref")]


@pytest.fixture(scope="session")
def results(simulated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    assert main(["run", *simulated, "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def hostile(results, tmp_path_factory):
    """The report of the same results, with the first genes and some tumours renamed."""
    folder = tmp_path_factory.mktemp("hostile")
    shutil.copy(results / "summary.json", folder)
    genes = GENES.read(results / "genes.tsv").rows.head(len(HOSTILE))
    mutations = MUTATIONS.read(results / "mutations.tsv").rows
    carriers = mutations.filter(gene=genes["gene"][0])["sample"].unique(maintain_order=True)
    names = dict(zip([*genes["gene"], *carriers[: len(HOSTILE)]], 2 * HOSTILE, strict=True))
    for form in (GENES, MUTATIONS, TUMOURS):
        table = form.read(results / f"{form.name}.tsv")
        rows = table.rows.with_columns(pl.col("^(gene|sample)$").replace(names))
        form.write(replace(table, rows=rows), folder / f"{form.name}.tsv")
    asked = [f"--gene={name}" for name in HOSTILE]
    assert main(["report", str(folder), *asked, "--out", str(folder)]) == 0
    return folder
