"""Feature tables of the real cohorts, whole and cut down."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import numpy as np

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.annotated import Annotated
from gust_models.annotation.options import InputOptions
from gust_models.files.tables import Table
from gust_models.methods import DEFAULT, Method
from gust_models.progress import progress
from gust_models.screening.cohort import build_cohort
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import featurize
from gust_models.threads import limit_threads, thread_count

T = TypeVar("T")
R = TypeVar("R")

TCGA, OTHER = "human", "human-other"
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


def human_cohorts(data: Path, folder: str) -> dict[str, Path]:
    paths = sorted((data / "cohorts" / folder).glob("*.maf.gz"))
    return {path.name.partition(".")[0]: path for path in paths}


def training_tables(annotated: Annotated) -> Iterator[Table]:
    """The whole cohort's features, then those of ever smaller random samples of its tumours."""
    yield features_of(annotated)
    rng, samples = np.random.default_rng(0), annotated.samples["sample"].to_numpy()
    for share in _SAMPLE_SHARES:
        if (size := int(share * len(samples))) >= _MIN_TUMOURS:
            yield features_of(annotated.subset(rng.choice(samples, size, replace=False)))


def in_processes(work: Callable[[T], R], items: Sequence[T], title: str) -> list[R]:
    """One thread in each process keeps the cores busier than polars' own threads do."""
    workers, environment = thread_count(), dict(os.environ)
    limit_threads(1)
    try:
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            return list(progress(pool.map(work, items), title, len(items)))
    finally:
        os.environ.clear()
        os.environ.update(environment)
