"""The sample sheet: names for files' tumours, individuals, engineered genes and groups."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.delimited import heading_key, read_user_table
from gust_models.files.faults import Faults
from gust_models.files.quoting import listed, shortened, with_nearest
from gust_models.inputs.names import without_suffixes
from gust_models.inputs.rows import text_of
from gust_models.inputs.table_columns import SAMPLE_HEADINGS

_COLUMNS = {
    "sample": (*SAMPLE_HEADINGS, "Tumor_Sample_Barcode"),
    "file": ("file", "file_name", "path", "vcf"),
    "individual": ("individual", "individual_id", "patient", "patient_id", "mouse_id", "animal_id"),
    "engineered": ("engineered", "engineered_genes"),
}
# Taken for a name, any of these would make one patient of many tumours.
_UNKNOWN = (
    r"(?i)^\W*(?:unk(?:nown|own|now)?|none|null|nil|nan|n\W?[ad]|missing|tb[acd]|empty|blank"
    r"|un(?:assigned|specified|defined|determined|available)"
    r"|(?:not|no)[\W_]*(?:known|available|applicable|recorded|reported|determined|data|id))?\W*$"
)
_MAX_NAME = 255  # a longer one is an error to the file system


@dataclass(frozen=True)
class SampleSheet:
    """A sheet as read.

    Attributes:
        rows: One for each sample: sample, individual, engineered and the sheet's other columns,
            as text.
        file_samples: The name of each listed file's tumour, for ReadOptions.
    """

    path: Path
    rows: pl.DataFrame
    file_samples: dict[str, str]

    def matched(self, samples: Sequence[str]) -> pl.DataFrame:
        """The sheet's row for each of the calls' samples, in their order and under their names.

        File suffixes are ignored, and so are the rows of other samples.
        """
        names = self.rows["sample"].to_list()
        exact = {name: index for index, name in enumerate(names)}
        bare = defaultdict(list)
        for name, index in exact.items():
            bare[without_suffixes(name)].append(index)
        loose = {name: indices[0] for name, indices in bare.items() if len(indices) == 1}
        indices = [exact.get(name, loose.get(without_suffixes(name))) for name in samples]
        absent = [name for name, index in zip(samples, indices, strict=True) if index is None]
        if absent and not self._only_names_files():
            unused = set(names).difference(names[index] for index in indices if index is not None)
            raise GustError(f"{self.path} has no row for {with_nearest(absent, unused or names)}")
        rows = self.rows[pl.Series(indices, dtype=pl.UInt32)]
        return rows.with_columns(sample=pl.Series(samples, dtype=pl.String))

    def column(self, heading: str) -> str:
        """The column of `rows` that a user means by `heading`, whatever its case and spacing."""
        known = {
            heading_key(s): name for name in _COLUMNS for s in _COLUMNS[name] if name != "file"
        }
        known |= {heading_key(name): name for name in self.rows.columns}
        name = heading if heading in self.rows.columns else known.get(heading_key(heading))
        if name is None:
            named = with_nearest([heading], self.rows.columns)
            raise GustError(f"{self.path} has no column {named}")
        _require_one_spelling(self.path, self.rows[name])
        return name

    def _only_names_files(self) -> bool:
        is_bare = all(column.is_null().all() for column in self.rows.drop("sample"))
        return is_bare and bool(self.file_samples)


def read_sample_sheet(path: Path) -> SampleSheet:
    """Read a sheet. A sample has several rows where it has several files."""
    rows = read_user_table(path, _COLUMNS, required=["sample"], keep_others=True)
    if rows.is_empty():
        raise GustError(f"{path}: no samples, only a header")
    facts = [name for name in rows.columns if name not in ("sample", "file", "line")]
    optional = ("file", "individual", "engineered")
    rows = rows.with_columns(**{name: text_of(rows, name) for name in optional})
    is_unknown = pl.col("individual").str.contains(_UNKNOWN)
    rows = rows.with_columns(pl.when(~is_unknown).then("individual"))
    rows = rows.with_columns(rows[name].str.replace_all(r"\s+", " ") for name in facts)
    _check(path, rows, facts)
    by_sample = rows.select("sample", *facts).group_by("sample", maintain_order=True)
    files = rows.select("file", "sample").drop_nulls().rows()
    return SampleSheet(
        path,
        by_sample.agg(pl.all().drop_nulls().first()),
        {_located(path.parent, file): sample for file, sample in files},
    )


def _check(path: Path, rows: pl.DataFrame, facts: list[str]) -> None:
    faults = Faults()
    for name in ("individual", "engineered"):
        others = {heading_key(heading): heading for heading in facts if heading not in _COLUMNS}
        near = get_close_matches(name, others, n=1, cutoff=0.85)
        if near and rows[name].is_null().all():
            faults.add(f"{path}: rename the column '{others[near[0]]}', to '{name}' if it is that")

    def check(is_wrong: pl.Expr, problem: str) -> None:
        faults.add_lines(path, rows.filter(is_wrong), problem, "sample")

    def differs(name: str, within: str) -> pl.Expr:
        count = pl.nth(rows.columns.index(name)).drop_nulls().n_unique().over(within)
        return (count > 1) & pl.col(within).is_not_null()

    check(pl.col("sample").is_null(), "the sample is missing")
    check(differs("sample", "file"), "one file is given to several samples")
    for name in facts:
        check(differs(name, "sample"), f"the rows of one sample differ in '{shortened(name)}'")
    with faults.gathering():
        _require_one_spelling(path, rows["individual"])
    faults.raise_any()


def _require_one_spelling(path: Path, labels: pl.Series) -> None:
    """Lean and lean may be one group or two."""
    distinct = labels.drop_nulls().unique().sort()
    twins = distinct.filter(distinct.str.to_lowercase().is_duplicated())
    if len(twins):
        raise GustError(
            f"{path}: the labels {listed(twins.to_list())} in the column '{labels.name}' "
            "differ only in letter case; spell each one way"
        )


def _located(folder: Path, file: str) -> str:
    """A relative path starts at the sheet's folder, if that holds the file."""
    file = file.replace("\\", "/")
    return str(folder / file) if len(file) < _MAX_NAME and (folder / file).is_file() else file
