"""Expression in normal tissues, and Gorlov's variables from tumour and normal studies."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import polars as pl
from scipy import special

from gust_models.errors import GustError, UsageError
from gust_models.files.delimited import headings, read_user_table
from gust_models.files.faults import Faults
from gust_models.files.quoting import shortened
from gust_models.ranking.genes import NAME_COLUMNS, GeneIndex, column_name, matched, with_numbers

NORMAL, TUMOUR, METASTASIS = "normal", "tumour", "metastasis"
MIN_SAMPLES = 3
_GROUPS = {
    **dict.fromkeys([NORMAL, "adjacent", "benign", "control"], NORMAL),
    **dict.fromkeys([TUMOUR, "tumor", "primary", "cancer"], TUMOUR),
    **dict.fromkeys([METASTASIS, "metastatic"], METASTASIS),
}
_SHEET = {
    "sample": ["sample", "sample_id", "geo_accession"],
    "group": ["group", "condition"],
    "patient": ["patient", "individual"],
}
_PROBE = {"probe": ["probe", "ID_REF", "Probe Set ID", "probe_id", "ID"]}
# No platform's log2 values reach this, and every platform's linear values pass it.
_LARGEST_LOG = 30

_MOMENTS = ("normal_mean", "tumour_mean", "normal_variance", "tumour_variance")
_SMALLEST_P = 1e-300
_SMALLEST_VARIANCE = 1e-3

_LONG = {**NAME_COLUMNS, "tissue": ["Tissue", "Sample"], "value": ["nTPM", "TPM", "Value"]}
_WIDE = {**NAME_COLUMNS, "ensembl": [*NAME_COLUMNS["ensembl"], "Name"], "note": ["Description"]}


@dataclass(frozen=True)
class Study:
    rows: np.ndarray
    values: np.ndarray  # [gene, sample], NaN where missing
    samples: pl.DataFrame
    scale: str
    unlisted: int

    def of(self, group: str) -> np.ndarray:
        return self.values[:, (self.samples["group"] == group).to_numpy()]

    def is_paired(self, *groups: str) -> bool:
        """Whether each patient has one sample in both groups. Samples are sorted by patient."""
        first, second = (self.samples.filter(group=g)["patient"].to_list() for g in groups)
        return first == second and len(set(first) - {None}) == len(first)

    def note(self, path: Path) -> str:
        counts = self.samples["group"].value_counts().sort("group").rows()
        facts = [f"{count} {group}" for group, count in counts]
        facts.append("paired" if self.is_paired(NORMAL, TUMOUR) else "unpaired")
        if self.unlisted:
            facts.append(f"{self.unlisted} columns not in the sheet")
        return f"{path.name}: {len(self.rows):,} genes, read as {self.scale}; {', '.join(facts)}."


def read_samples(path: Path) -> pl.DataFrame:
    rows = read_user_table(path, _SHEET, ["sample", "group"]).with_columns(
        given="group",
        group=pl.col("group").str.to_lowercase().replace_strict(_GROUPS, default=None),
    )
    rows = rows.drop_nulls("sample").unique(list(_SHEET), keep="first", maintain_order=True)
    faults = Faults()
    problem = "the group must be normal, tumour or metastasis"
    faults.add_lines(path, rows.filter(pl.col("group").is_null()), problem, "given")
    problem = "the sample is listed twice, differently; give each sample one row"
    faults.add_lines(
        path, rows.filter(pl.col("sample").str.to_lowercase().is_duplicated()), problem, "sample"
    )
    faults.raise_any()
    return rows.select(*_SHEET)


def read_probes(paths: list[Path], index: GeneIndex) -> pl.DataFrame:
    """The columns `probe` and `row`, for the probes that measure one known gene."""
    pairs = [pl.DataFrame(schema={"probe": pl.String, "row": pl.UInt32})]
    for path in paths:
        rows = index.locate(read_user_table(path, {**NAME_COLUMNS, **_PROBE}, ["probe"]))
        pairs.append(matched(rows, path).select("probe", "row"))
    return pl.concat(pairs).unique().unique("probe", keep="none")


def read_study(path: Path, sheet: pl.DataFrame, probes: pl.DataFrame, index: GeneIndex) -> Study:
    """The sheet's samples in a matrix of genes or probes. A gene's probes are averaged."""
    names = {**NAME_COLUMNS, **_PROBE}
    table = read_user_table(path, names, keep_others=True)
    others = [name for name in table.columns if name not in (*names, "line")]
    spellings = {name.lower(): name for name in others}
    sample = pl.col("sample").str.to_lowercase()
    samples = sheet.with_columns(
        sample.replace_strict(spellings, default=None, return_dtype=pl.String)
    )
    samples = samples.drop_nulls("sample").sort("patient", "sample")
    _require_groups(samples, others, path)
    columns = samples["sample"].to_list()
    values, scale = _to_log2(with_numbers(table, columns, path)[columns].to_numpy())
    genes = index.locate(table.select(*names).with_columns(name=pl.coalesce("name", "probe")))
    genes = genes.join(probes, on="probe", how="left", maintain_order="left", suffix="_of_probe")
    genes = genes.with_columns(row=pl.coalesce("row_of_probe", "row"))
    logs = pl.DataFrame(values, [f"_{i}" for i in range(len(columns))], nan_to_null=True)
    found = matched(genes.hstack(logs), path)
    means = found.group_by("row").agg(pl.col(logs.columns).mean()).sort("row")
    unlisted = len(others) - len(columns)
    return Study(means["row"].to_numpy(), means.drop("row").to_numpy(), samples, scale, unlisted)


def _require_groups(samples: pl.DataFrame, columns: list[str], path: Path) -> None:
    for group in (NORMAL, TUMOUR):
        if (count := (samples["group"] == group).sum()) < MIN_SAMPLES:
            unlisted = sorted(set(columns).difference(samples["sample"]))
            hint = f" ('{shortened(unlisted[0])}' is not in the sheet)" if unlisted else ""
            raise GustError(
                f"{path} has {count} columns that --samples lists as {group}{hint}; "
                f"a study needs {MIN_SAMPLES} normal samples and {MIN_SAMPLES} tumours"
            )


def _to_log2(values: np.ndarray) -> tuple[np.ndarray, str]:
    known = values[~np.isnan(values)]
    if known.max(initial=0) < _LARGEST_LOG:
        return values, "log values"
    if known.min() >= 0 and np.array_equal(known, known.round()):
        totals = np.maximum(np.nansum(values, axis=0), 1)
        return np.log2(values / totals * 1e6 + 1), "counts"
    return _quantile_normalised(np.log2(np.maximum(values, 0) + 1)), "linear values"


def _quantile_normalised(values: np.ndarray) -> np.ndarray:
    table = pl.DataFrame(values, nan_to_null=True)
    places = table.select((pl.all().rank() - 1) / (pl.all().count() - 1)).to_numpy()
    levels = np.linspace(0, 1, 1001)
    return np.interp(places, levels, np.nanmean(np.nanquantile(values, levels, axis=0), axis=1))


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


def atlas_variables(path: Path, tissue: str | None, index: GeneIndex) -> pl.DataFrame:
    """Level and breadth over all tissues, and level and enrichment in one, from TPM."""
    table = _read_long(path, index) if "value" in headings(path, _LONG) else _read_wide(path, index)
    table = table.filter(pl.any_horizontal(pl.exclude("row").is_not_null()))
    tissues = table.drop("row").columns
    tpm = np.ma.masked_invalid(table.drop("row").to_numpy())
    if len(tissues) < 2 or table.is_empty() or tpm.min() < 0:
        raise GustError(f"{path} must give TPM, not logarithms, for two tissues or more")
    logs = np.ma.log2(tpm + 1)
    mean, peak = logs.mean(axis=1), logs.max(axis=1)
    variables = {
        "expression_mean": mean,
        "expression_peak": peak,
        "expression_breadth": mean / peak,
    }
    if tissue:
        is_own = np.arange(len(tissues)) == _find_tissue(tissue, tissues, path)
        level = logs[:, is_own].ravel()
        elsewhere = np.ma.log2(tpm[:, ~is_own].mean(axis=1) + 1)
        variables |= {"tissue_level": level, "tissue_enrichment": level - elsewhere}
    columns = {name: values.filled(np.nan) for name, values in variables.items()}
    return index.spread(pl.DataFrame({"row": table["row"], **columns}, nan_to_null=True))


def _read_long(path: Path, index: GeneIndex) -> pl.DataFrame:
    rows = with_numbers(read_user_table(path, _LONG, ["tissue", "value"]), ["value"], path)
    rows = matched(index.locate(rows), path).drop_nulls("tissue")
    rows = rows.with_columns(pl.col("tissue").str.to_titlecase())
    return rows.pivot("tissue", index="row", values="value", aggregate_function="max")


def _read_wide(path: Path, index: GeneIndex) -> pl.DataFrame:
    rows = read_user_table(path, _WIDE, keep_others=True)
    tissues = [name for name in rows.columns if name not in (*_WIDE, "line")]
    rows = matched(index.locate(with_numbers(rows, tissues, path)), path)
    return rows[["row", *tissues]].group_by("row").max()


def _find_tissue(tissue: str, tissues: list[str], path: Path) -> int:
    keys = [column_name(name) for name in tissues]
    if column_name(tissue) not in keys:
        near = get_close_matches(column_name(tissue), keys, n=3, cutoff=0)
        names = ", ".join(f"'{shortened(tissues[keys.index(key)])}'" for key in near)
        raise UsageError(f"{path} has no tissue '{tissue}'; the nearest are {names}")
    return keys.index(column_name(tissue))
