import shutil
from dataclasses import replace

import polars as pl
import pytest

from gust_models.calling.tables import GENES
from gust_models.interpretation.interpret import interpret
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
def breast(shared, tmp_path_factory):
    folder, calls = tmp_path_factory.mktemp("breast"), shared / "cohorts/human/BRCA.maf.gz"
    assert main(["run", str(calls), "--species", "human", "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def hostile(results, tmp_path_factory):
    """The report of the same results, with the first genes and some tumours renamed.

    Its sample sheet has such names too.
    """
    folder = tmp_path_factory.mktemp("hostile")
    shutil.copy(results / "summary.json", folder)
    genes = GENES.read(results / "genes.tsv").rows.head(len(HOSTILE))
    mutations = MUTATIONS.read(results / "mutations.tsv").rows
    carriers = mutations.filter(gene=genes["gene"][0])["sample"].unique(maintain_order=True)
    names = dict(zip([*genes["gene"], *carriers[: len(HOSTILE)]], 2 * HOSTILE, strict=True))
    tables = []
    for form in (GENES, MUTATIONS, TUMOURS):
        table = form.read(results / f"{form.name}.tsv")
        rows = table.rows.with_columns(pl.col("^(gene|sample)$").replace(names))
        if form is TUMOURS:
            groups = [HOSTILE[row % len(HOSTILE)] for row in range(len(rows))]
            rows = rows.with_columns(pl.Series(HOSTILE[-1], groups))
        tables.append(replace(table, rows=rows))
        form.write(tables[-1], folder / f"{form.name}.tsv")
    interpret(*tables).write(folder)
    asked = [f"--gene={name}" for name in HOSTILE]
    assert main(["report", str(folder), *asked, "--out", str(folder)]) == 0
    return folder
