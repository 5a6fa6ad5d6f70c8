"""Gorlov's variables from tumour and normal samples, combined over studies."""

import warnings
from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import special

from gust_models.properties.index import GeneIndex
from gust_models.properties.studies import METASTASIS, MIN_SAMPLES, NORMAL, TUMOUR, Study

_MOMENTS = ("normal_mean", "tumour_mean", "normal_variance", "tumour_variance")
_SMALLEST_P = 1e-300
_SMALLEST_VARIANCE = 1e-3


def study_variables(studies: Sequence[Study], index: GeneIndex) -> pl.DataFrame:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # genes without data
        rows = pl.concat(_one_study(study) for study in studies)
    onset, spread = _stouffer("onset"), _stouffer("spread")
    largest = pl.col("onset").sort_by("onset_samples", maintain_order=True).drop_nulls().last()
    genes = rows.group_by("row").agg(
        pl.col(_MOMENTS).mean(),
        tumour_difference=largest,
        tumour_meta=onset,
        progression_meta=(onset.abs() + spread.abs()) / np.sqrt(2),
        tumour_direction=onset,
    )
    genes = genes.fill_nan(None).with_columns(
        _minus_log_p(genes["tumour_difference"]), _minus_log_p(genes["tumour_meta"])
    )
    return index.spread(genes)


def signed_z(study: Study, before: str, after: str) -> np.ndarray:
    """The normal deviate of a t-test: paired if the patients match one to one, else Welch's."""
    first, second = study.of(before), study.of(after)
    if min(first.shape[1], second.shape[1]) < MIN_SAMPLES:
        return np.full(len(study.rows), np.nan)
    if study.is_paired(before, after):
        change, error, freedom = _mean_and_error(second - first)
    else:
        (mean_1, error_1, df_1), (mean_2, error_2, df_2) = map(_mean_and_error, (first, second))
        change, error = mean_2 - mean_1, error_1 + error_2
        freedom = error**2 / (error_1**2 / df_1 + error_2**2 / df_2)
    t = np.where(error > 0, change / np.sqrt(error), np.nan)
    return -np.sign(t) * special.ndtri(np.maximum(special.stdtr(freedom, -abs(t)), _SMALLEST_P))


def _one_study(study: Study) -> pl.DataFrame:
    columns = {"row": study.rows}
    for group in (NORMAL, TUMOUR):
        values = study.of(group)
        variance = np.nanvar(values, axis=1, ddof=1)
        columns[f"{group}_mean"] = _standardised(np.nanmean(values, axis=1))
        columns[f"{group}_variance"] = _standardised(np.log(variance + _SMALLEST_VARIANCE))
    for step, groups in {"onset": (NORMAL, TUMOUR), "spread": (TUMOUR, METASTASIS)}.items():
        size = sum(study.of(group).shape[1] for group in groups)
        columns[step] = signed_z(study, *groups)
        columns[f"{step}_samples"] = np.full(len(study.rows), size)
    return pl.DataFrame(columns, nan_to_null=True)


def _mean_and_error(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each gene's mean, the variance of that mean, and its degrees of freedom."""
    count = (~np.isnan(values)).sum(axis=1)
    return np.nanmean(values, axis=1), np.nanvar(values, axis=1, ddof=1) / count, count - 1


def _standardised(values: np.ndarray) -> np.ndarray:
    """Platforms share no unit, so a gene is placed among the study's other genes."""
    return (values - np.nanmean(values)) / np.nanstd(values)


def _stouffer(step: str) -> pl.Expr:
    samples = pl.col(f"{step}_samples").filter(pl.col(step).is_not_null())
    return (pl.col(step).drop_nulls() * samples.sqrt()).sum() / samples.sum().sqrt()


def _minus_log_p(z: pl.Series) -> pl.Series:
    log_p = special.log_ndtr(-np.abs(z.to_numpy())) + np.log(2)
    return pl.Series(z.name, -log_p / np.log(10), nan_to_null=True)
