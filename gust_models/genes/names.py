"""From the names that people and call files use for genes to the genes themselves."""

from collections.abc import Iterable
from functools import cache

import polars as pl

from gust_models.genes.table import (
    ALIAS,
    ASSEMBLIES,
    CURRENT,
    ID,
    PREVIOUS,
    coding_regions,
    gene_spans,
    gene_table,
    name_pairs,
)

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

# Releases differ in where a gene's coding sequence starts and ends.
_SPAN_MARGIN = 1000
_SPLICE_REACH = 2
_BIN = 1 << 18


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


class NamedCalls:
    """Calls (gene_id, input_gene, chrom, pos), with the genes that their names may mean."""

    def __init__(self, calls: pl.DataFrame, species: str) -> None:
        self._species = species
        self._calls = calls.select("gene_id", "input_gene", "chrom", "pos").with_row_index("row")
        names = pl.concat(
            self._calls.select("row", "chrom", "pos", name=column).drop_nulls("name")
            for column in ("gene_id", "input_gene")
        )
        self._candidates = names.join(name_candidates(names["name"], species), on="name")

    def fit(self, assembly: str) -> pl.Series:
        """Whether each call lies in a gene of its name; null where no such gene has a span."""
        placed = self._placed(assembly).drop_nulls("inside")
        return self._by_row(placed.group_by("row").agg(pl.col("inside").any()))

    def places(self, assembly: str | None) -> pl.DataFrame:
        """Each call's `place` in the gene table, or null, and whether it was found `by_name`."""
        placed = self._placed(assembly)
        rank, on_chromosome = pl.col("rank"), pl.col("on_chromosome")
        if assembly is None:
            places = self._best(placed.with_columns(rank=rank + (ALIAS + 1) * ~on_chromosome))
            return pl.DataFrame({"place": places, "by_name": places.is_not_null()})
        unplaced = pl.col("inside").is_null() & on_chromosome & (rank == CURRENT)
        places = self._best(placed.filter((rank == ID) | pl.col("inside") | unplaced))
        by_name = places.is_not_null()
        if places.has_nulls():
            # A call with an id that we lack is in another gene, even where it overlaps ours.
            left = self._calls.filter(places.is_null(), pl.col("gene_id").is_null())
            places = places.fill_null(self._best(self._in_exons(left, assembly)))
            places = places.fill_null(self._best(placed.filter(on_chromosome, rank <= PREVIOUS)))
        return pl.DataFrame({"place": places, "by_name": by_name})

    def _placed(self, assembly: str | None) -> pl.DataFrame:
        spans = gene_spans(self._species, assembly)[self._candidates["place"]]
        on_chromosome = pl.col("chrom").eq_missing(spans["chrom"])
        within = pl.col("pos").is_between(
            spans["start"] - _SPAN_MARGIN, spans["end"] + _SPAN_MARGIN
        )
        inside = pl.when(spans["start"].is_not_null()).then(on_chromosome & within)
        return self._candidates.select(
            "row", "place", "rank", on_chromosome=on_chromosome, inside=inside
        )

    def _in_exons(self, calls: pl.DataFrame, assembly: str) -> pl.DataFrame:
        bins = pl.int_ranges(
            (pl.col("start") - _SPLICE_REACH) // _BIN, (pl.col("end") + _SPLICE_REACH) // _BIN + 1
        )
        within = pl.col("pos").is_between(
            pl.col("start") - _SPLICE_REACH, pl.col("end") + _SPLICE_REACH
        )
        spans = gene_spans(self._species, assembly).with_row_index("place").drop_nulls()
        near = (
            calls.select("row", "chrom", "pos", bin=pl.col("pos") // _BIN)
            .join(spans.with_columns(bin=bins).explode("bin"), on=["chrom", "bin"])
            .filter(within)
            .select("row", "pos", "place", "gene_id")
        )
        exons = coding_regions(self._species, assembly, near["gene_id"].unique())
        return near.join(exons, on="gene_id").filter(within).select("row", "place", rank=0)

    def _best(self, candidates: pl.DataFrame) -> pl.Series:
        """Each row's best gene, unless two are level."""
        best = (
            candidates.filter(pl.col("rank") == pl.col("rank").min().over("row"))
            .group_by("row")
            .agg(low=pl.col("place").min(), high=pl.col("place").max())
        )
        return self._by_row(best.filter(pl.col("low") == pl.col("high")).select("row", "low"))

    def _by_row(self, values: pl.DataFrame) -> pl.Series:
        rows = self._calls.select("row")
        return rows.join(values, on="row", how="left", maintain_order="left").to_series(1)
