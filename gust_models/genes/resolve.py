"""The gene of each annotated call, from its id, its name and its position."""

import polars as pl

from gust_models.genes.names import name_candidates
from gust_models.genes.table import ALIAS, CURRENT, ID, PREVIOUS, coding_regions, gene_spans

# Releases differ in where a gene's coding sequence starts and ends.
_SPAN_MARGIN = 1000
_SPLICE_REACH = 2
_BIN = 1 << 18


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
