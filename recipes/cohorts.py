"""The real cohorts, whole and cut down, as each shows itself without an atlas."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import numpy as np

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.annotated import Annotated
from gust_models.annotation.options import InputOptions
from gust_models.files.tables import Table
from gust_models.progress import progress
from gust_models.screening.cohort import build_cohort
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import featurize
from gust_models.threads import limit_threads, thread_count

T = TypeVar("T")
R = TypeVar("R")

TCGA, OTHER = "human", "human-other"
# Each cohort's cancer type: in words, and as IntOGen and Bailey 2018 name it.
CANCER_TYPES = {
    "ACC": ("adrenocortical carcinoma", "ACC", "ACC"),
    "BLCA": ("bladder cancer", "BLCA", "BLCA"),
    "BRCA": ("breast cancer", "BRCA", "BRCA"),
    "CESC": ("cervical cancer", "CESC", "CESC"),
    "CHOL": ("cholangiocarcinoma", "CHOL", "CHOL"),
    "COAD": ("colorectal cancer", "COADREAD", "COADREAD"),
    "DLBC": ("diffuse large B-cell lymphoma", "DLBCLNOS", "DLBC"),
    "ESCA": ("oesophageal cancer", "ESCA", "ESCA"),
    "GBM": ("glioblastoma", "GBM", "GBM"),
    "HNSC": ("head and neck squamous cancer", "HNSC", "HNSC"),
    "KICH": ("chromophobe kidney cancer", "CHRCC", "KICH"),
    "KIRC": ("clear-cell kidney cancer", "CCRCC", "KIRC"),
    "KIRP": ("papillary kidney cancer", "PRCC", "KIRP"),
    "LAML": ("acute myeloid leukaemia", "AML", "LAML"),
    "LGG": ("lower-grade glioma", "LGGNOS", "LGG"),
    "LIHC": ("hepatocellular carcinoma", "HCC", "LIHC"),
    "LUAD": ("lung adenocarcinoma", "LUAD", "LUAD"),
    "LUSC": ("lung squamous cancer", "LUSC", "LUSC"),
    "MESO": ("mesothelioma", "PLMESO", "MESO"),
    "OV": ("serous ovarian cancer", "OVT", "OV"),
    "PAAD": ("pancreatic adenocarcinoma", "PAAD", "PAAD"),
    "PCPG": ("phaeochromocytoma", "PGNG", "PCPG"),
    "PRAD": ("prostate cancer", "PRAD", "PRAD"),
    "READ": ("colorectal cancer", "COADREAD", "COADREAD"),
    "SARC": ("soft-tissue sarcoma", "SOFT_TISSUE", "SARC"),
    "STAD": ("stomach cancer", "STAD", "STAD"),
    "TGCT": ("testicular germ-cell tumour", "MGCT", "TGCT"),
    "THCA": ("thyroid cancer", "WDTC", "THCA"),
    "THYM": ("thymoma", "THYM", "THYM"),
    "UCEC": ("endometrial cancer", "UCEC", "UCEC"),
    "UCS": ("uterine carcinosarcoma", "UCS", "UCS"),
    "UVM": ("uveal melanoma", "UM", "UVM"),
    "acyc_mda_2015": ("adenoid cystic carcinoma", "ACYC SACA", ""),
    "ampca_bcm_2016": ("ampullary cancer", "PAAD COADREAD SBC", ""),
    "brca_sanger_2012": ("breast cancer", "BRCA", "BRCA"),
    "burkitt_grande_2019": ("Burkitt lymphoma", "BL MLYM", ""),
    "cll_icgc_cdriver": ("chronic lymphocytic leukaemia", "CLLSLL", ""),
    "meningioma_utoronto_2021": ("meningioma", "", ""),
    "ovarian_clear_cell_cgmh_2024": ("clear-cell ovarian cancer", "OVT UCEC", ""),
    "paad_cptac_2021": ("pancreatic adenocarcinoma", "PAAD", "PAAD"),
    "panet_arcnet_2017": ("pancreatic neuroendocrine tumour", "PANET", ""),
    "pcawg_bone_osteosarc": ("osteosarcoma", "OS", ""),
    "pcawg_cns_medullo": ("medulloblastoma", "MBL", ""),
    "pcawg_cns_piloastro": ("pilocytic astrocytoma", "PAST", ""),
    "prad_mpcproject_2022": ("prostate cancer", "PRAD", "PRAD"),
    "skcm_riaz_2017": ("melanoma", "MEL", "SKCM"),
}
# Random samples of each cohort teach what drivers look like in a study of the size that labs have.
_SAMPLE_SIZES, _LARGEST_SHARE = (150, 60, 25, 12), 0.7


@dataclass(frozen=True)
class Sample:
    """Some or all of a cohort's tumours."""

    mutations: Table
    features: Table
    recurrent: Table

    @classmethod
    def of(cls, annotated: Annotated) -> "Sample":
        cohort = build_cohort(annotated)
        selection = estimate_selection(cohort.mutations, cohort.sites)
        atlas = annotated.atlas or False
        features = featurize(cohort.mutations, cohort.sites, selection, None, atlas)
        return cls(cohort.mutations, features, cohort.recurrent)


def features_of(annotated: Annotated) -> Table:
    return Sample.of(annotated).features


def human_cohorts(data: Path, *folders: str) -> dict[str, Path]:
    found = (
        sorted((data / "cohorts" / name).glob("*.maf.gz")) for name in folders or (TCGA, OTHER)
    )
    return {path.name.partition(".")[0]: path for paths in found for path in paths}


def training_samples(data: Path) -> dict[str, list[Sample]]:
    """For each cohort: all its tumours, then ever smaller samples of them."""
    paths = human_cohorts(data)
    samples = in_processes(_samples, list(paths.values()), "Cohorts")
    return dict(zip(paths, samples, strict=True))


def _samples(path: Path) -> list[Sample]:
    annotated = annotate_inputs(path, InputOptions("human", atlas=None))
    rng, names = np.random.default_rng(0), annotated.samples["sample"].to_numpy()
    sizes = [size for size in _SAMPLE_SIZES if size <= _LARGEST_SHARE * len(names)]
    parts = [annotated.subset(rng.choice(names, size, replace=False)) for size in sizes]
    return [Sample.of(part) for part in (annotated, *parts)]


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
