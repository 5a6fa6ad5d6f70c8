import polars as pl
import pytest

from gust_models.files.tables import write_rows
from gust_models.methods import TrainOptions
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import featurize
from gust_models.selection.tables import FEATURES
from gust_models.training.train import train
from gust_models.workflow.training import LabelledFiles
from tests.screening.builders import cohort_of, simulated


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """Fourteen simulated cohorts' feature tables, and a label table of their planted drivers."""
    folder, paths, labels = tmp_path_factory.mktemp("lab"), [], []
    for seed in range(14):
        truth = simulated(seed=seed, tumours=70 + 4 * seed, burden=20, oncogenes=4, suppressors=4)
        cohort = cohort_of(folder, truth.calls)
        tables = cohort.mutations, cohort.sites
        paths.append(folder / f"C{seed}.tsv")
        FEATURES.write(featurize(*tables, estimate_selection(*tables)), paths[-1])
        labels.append(truth.truth.select("gene", "role", cohort=pl.lit(f"C{seed}")))
    write_rows(pl.concat(labels), folder / "labels.tsv")
    return LabelledFiles(paths, folder / "labels.tsv")


@pytest.fixture(scope="session")
def trained(lab):
    """On all of the lab's cohorts but the last."""
    return train(LabelledFiles(lab.tables[:-1], lab.labels).read(), TrainOptions(30, 3))
