"""Feature tables of the real cohorts, whole and cut down."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.annotated import Annotated
from gust_models.annotation.options import InputOptions
from gust_models.files.tables import Table
from gust_models.methods import DEFAULT, Method
from gust_models.screening.cohort import build_cohort
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import featurize

# Smaller samples of each cohort teach the forest what drivers look like in a small study.
_SAMPLE_SHARES = (0.5, 0.25, 0.12)
_MIN_TUMOURS = 20


def annotated_cohort(path: Path, species: str, method: Method = DEFAULT) -> Annotated:
    return annotate_inputs([path], InputOptions(species=species), method)


def features_of(annotated: Annotated) -> Table:
    cohort = build_cohort(annotated)
    return featurize(
        cohort.mutations, cohort.sites, estimate_selection(cohort.mutations, cohort.sites)
    )


def tcga_cohorts(data: Path) -> Iterator[tuple[str, Annotated]]:
    for path in sorted((data / "cohorts" / "human").glob("*.maf.gz")):
        yield path.name.partition(".")[0], annotated_cohort(path, "human")


def training_tables(annotated: Annotated) -> Iterator[Table]:
    """The whole cohort's features, then those of ever smaller random samples of its tumours."""
    yield features_of(annotated)
    rng, samples = np.random.default_rng(0), annotated.samples["sample"].to_numpy()
    for share in _SAMPLE_SHARES:
        if (size := int(share * len(samples))) >= _MIN_TUMOURS:
            yield features_of(annotated.subset(rng.choice(samples, size, replace=False)))
