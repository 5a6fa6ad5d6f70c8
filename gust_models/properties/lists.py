"""Lists of genes: one name a line, or a table with a gene column."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from gust_models.files.delimited import headings, read_user_list, read_user_table
from gust_models.files.quoting import first_few, shortened
from gust_models.properties.index import NAME_COLUMNS, GeneIndex, matched

_COLUMNS = {**NAME_COLUMNS, "group": ["group", "subgroup", "Molecular Genetics", "role"]}
_NAMES_SHOWN = 5


@dataclass(frozen=True)
class GeneList:
    """Masks over the gene table: the whole list, and each of its labelled subgroups."""

    members: np.ndarray
    groups: dict[str, np.ndarray]
    unknown: list[str]

    def note(self, path: Path) -> str:
        shown = first_few([shortened(name) for name in self.unknown], _NAMES_SHOWN)
        lost = f"; {len(self.unknown):,} not in the gene table ({shown})"
        return f"{path.name}: {self.members.sum():,} genes{lost if self.unknown else ''}."


def read_gene_list(path: Path, index: GeneIndex) -> GeneList:
    if headings(path, NAME_COLUMNS):
        rows = read_user_table(path, _COLUMNS)
    else:
        rows = pl.DataFrame({"name": read_user_list(path)}, {"name": pl.String})
        rows = rows.with_columns(pl.lit(None, pl.String).alias(n) for n in _COLUMNS if n != "name")
    rows = index.locate(rows)
    found = matched(rows, path)
    names = rows.filter(pl.col("row").is_null()).select(pl.coalesce("symbol", *NAME_COLUMNS))

    def mask(part: pl.DataFrame) -> np.ndarray:
        return np.isin(np.arange(index.size), part["row"].to_numpy())

    grouped = found.with_columns(pl.col("group").str.to_lowercase()).drop_nulls("group")
    parts = grouped.sort("group").partition_by("group", as_dict=True)
    return GeneList(
        mask(found),
        {str(name): mask(part) for (name,), part in parts.items()},
        names.to_series().drop_nulls().unique(maintain_order=True).to_list(),
    )
