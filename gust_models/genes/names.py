"""From the names that people use for genes to the genes themselves."""

from collections.abc import Iterable
from functools import cache

import polars as pl

from gust_models.genes.table import ASSEMBLIES, gene_table, name_pairs

# The column `name` without padding, and without an Ensembl id's version.
BARE_NAME = pl.col("name").str.strip_chars().str.replace(r"^(ENS[A-Z]*G\d+)\.\d+$", "${1}")
# The symbols that spreadsheets read as dates begin like this.
_MONTH_PREFIXES = {
    "02": ["FEB"],
    "03": ["MARCH", "MARC"],
    "04": ["APR"],
    "09": ["SEPT", "SEP"],
    "10": ["OCT"],
    "11": ["NOV"],
    "12": ["DEC"],
}
_MONTH_NUMBERS = {prefixes[0][:3]: number for number, prefixes in _MONTH_PREFIXES.items()}
_DATES = (
    r"^(?<day>\d\d?)[-. ]+(?<month>[A-Z]{3})(?:-\d+)?$",
    r"^(?<month>[A-Z]{3})[-. ]+(?<day>\d\d?)$",
    r"^\d{4}-(?<month>\d\d)-(?<day>\d\d)(?:[ T]00:00:00)?$",
)
_MOUSE_STYLE = r"[A-Z].*[a-z]"


def resolve_names(names: Iterable[str | None], species: str) -> pl.DataFrame:
    """`name`, `gene_id` and `gene` for each Ensembl id or symbol, in order.

    A current symbol goes before a previous one, and that before an alias. The gene is null for
    a name that is unknown or that fits two genes equally, and for a species without a table.
    """
    asked = pl.DataFrame({"name": pl.Series(list(names), dtype=pl.String)})
    if species not in ASSEMBLIES:
        return asked.with_columns(gene_id=pl.lit(None, pl.String), gene=pl.lit(None, pl.String))
    best = (
        name_candidates(asked["name"], species)
        .filter(pl.col("rank") == pl.col("rank").min().over("name"))
        .filter(pl.col("name").is_unique())
    )
    found = gene_table(species).select("gene_id", "gene")[best["place"]].with_columns(best["name"])
    return asked.join(found, on="name", how="left", maintain_order="left")


def name_candidates(names: pl.Series, species: str) -> pl.DataFrame:
    """Every gene that each name may mean: name, the gene's `place` in the table, and rank."""
    known = _known_names(species)
    asked = names.unique().drop_nulls().to_frame("name").with_columns(spelling=BARE_NAME)
    found = asked.join(known, on="spelling")
    others = _other_spellings(asked.join(found, on="name", how="anti"), species)
    if not others.is_empty():
        folded = known.with_columns(pl.col("spelling").str.to_uppercase())
        found = pl.concat([found, others.join(folded, on="spelling")])
    return found.group_by("name", "place").agg(pl.col("rank").min())


@cache
def _known_names(species: str) -> pl.DataFrame:
    return name_pairs(gene_table(species)).select("place", "rank", spelling="name")


def _other_spellings(asked: pl.DataFrame, species: str) -> pl.DataFrame:
    """Names in capitals, and the symbols that dates once were."""
    capitals = asked.with_columns(pl.col("spelling").str.to_uppercase())
    dates = [
        capitals.select("name", pl.col("spelling").str.extract_groups(form))
        .unnest("spelling")
        .select("name", "day", month=pl.col("month").replace(_MONTH_NUMBERS))
        for form in _DATES
    ]
    prefixes = pl.DataFrame(
        {"month": list(_MONTH_PREFIXES), "prefix": list(_MONTH_PREFIXES.values())}
    )
    symbols = (
        pl.concat(dates)
        .join(prefixes.explode("prefix"), on="month")
        .select("name", spelling=pl.col("prefix") + pl.col("day").str.strip_chars_start("0"))
    )
    if species == "human":  # Kras is a mouse gene, and must not pass for KRAS
        capitals = capitals.filter(~asked["spelling"].str.contains(_MOUSE_STYLE))
    return pl.concat([capitals, symbols])
