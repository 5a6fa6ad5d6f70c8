"""Reading tumour and normal expression studies onto one scale: log2, a row for each gene."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from gust_models.errors import GustError
from gust_models.files.delimited import read_user_table
from gust_models.files.faults import Faults
from gust_models.files.quoting import shortened
from gust_models.properties.index import NAME_COLUMNS, GeneIndex, matched
from gust_models.properties.text import with_numbers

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
