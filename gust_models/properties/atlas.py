"""Expression across normal tissues: the Human Protein Atlas, GTEx, or any such matrix."""

from difflib import get_close_matches
from pathlib import Path

import numpy as np
import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.delimited import headings, read_user_table
from gust_models.files.quoting import shortened
from gust_models.properties.index import NAME_COLUMNS, GeneIndex, column_name, matched
from gust_models.properties.text import with_numbers

_LONG = {**NAME_COLUMNS, "tissue": ["Tissue", "Sample"], "value": ["nTPM", "TPM", "Value"]}
_WIDE = {**NAME_COLUMNS, "ensembl": [*NAME_COLUMNS["ensembl"], "Name"], "note": ["Description"]}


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
