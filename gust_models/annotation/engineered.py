"""The alleles that a model carries by design. Their calls are no evidence of selection."""

import re
from collections.abc import Iterable

import polars as pl

from gust_models.annotation.gene_lists import find_genes
from gust_models.errors import GustError
from gust_models.files.quoting import shortened
from gust_models.inputs.effects import short_changes

_SCHEMA = pl.Schema(dict.fromkeys(("sample", "entry", "name", "text"), pl.String))


def engineered_alleles(
    entries: Iterable[tuple[str | None, str]], genes: pl.DataFrame, species: str
) -> pl.DataFrame:
    """sample, entry, gene_id and protein_change, from pairs of a tumour (None for all) and text.

    The text is `GENE` or `GENE:CHANGE`, or several of them between commas or semicolons.
    """
    alleles = pl.DataFrame(
        [
            (sample, entry, *_parts(entry))
            for sample, text in entries
            for entry in re.findall(r"[^,;|\s]+", re.sub(r"\s*:\s*", ":", text))
        ],
        _SCHEMA,
        orient="row",
    )
    alleles = alleles.with_columns(protein_change=short_changes(alleles["text"]))
    alleles = alleles.join(find_genes(alleles["name"], genes, species), on="name", how="left")
    has_no_change = pl.col("text").is_not_null() & pl.col("protein_change").is_null()
    wrong = alleles.filter(pl.col("gene_id").is_null() | has_no_change)["entry"].unique().sort()
    if len(wrong):
        listed = ", ".join(f"'{shortened(entry)}'" for entry in wrong.head(10))
        raise GustError(
            f"the engineered alleles {listed} name no {species} gene, or no change of its protein; "
            "write them as Kras or Kras:p.G12D, and leave out foreign genes such as Cre"
        )
    return alleles.select("sample", "entry", "gene_id", "protein_change").sort(pl.all())


def engineered_calls(rows: pl.DataFrame, alleles: pl.DataFrame) -> tuple[pl.Series, list[str]]:
    """Whether each call is an engineered allele; and notes on changes that no call has."""

    def agrees(name: str) -> pl.Expr:
        wanted = pl.col(f"{name}_wanted")
        return wanted.is_null() | (wanted == pl.col(name))

    calls = rows.select("sample", "gene_id", "protein_change").with_row_index("row")
    pairs = calls.join(alleles, on="gene_id", suffix="_wanted")
    pairs = pairs.filter(agrees("sample"), agrees("protein_change"))
    unseen = sorted(set(alleles.drop_nulls("protein_change")["entry"]).difference(pairs["entry"]))
    notes = [f"No call is the engineered allele {shortened(entry)}." for entry in unseen]
    return calls["row"].is_in(pairs["row"].implode()), notes


def _parts(entry: str) -> tuple[str, str | None]:
    name, _, change = entry.partition(":")
    return name, change or None
