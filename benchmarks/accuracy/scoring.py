"""Driver calls against the truth tables, which nothing is ever trained on."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from gust_models.vocabulary import DRIVER_ROLES


class Truth:
    def __init__(self, folder: Path) -> None:
        self.listed, self.consensus, self.tissue = (
            pl.read_csv(folder / f"{name}.tsv", separator="\t", infer_schema=False)
            for name in ("listed_genes", "consensus_drivers", "tissue_drivers")
        )

    def judged(self, results: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
        """The gene tables' rows, with what is true of each. GBM.2 is a sample of GBM."""
        rows = pl.concat(
            genes.with_columns(result=pl.lit(name), cohort=pl.lit(_cohort(name)))
            for name, genes in results.items()
        )
        both = ["cohort", "gene"]
        return (
            rows.join(self.listed.with_columns(listed=True), on="gene", how="left")
            .join(self.tissue.with_columns(in_tissue=True), on=both, how="left")
            .join(self.consensus.with_columns(consensus=True), on=both, how="left")
            .with_columns(
                pl.col("listed", "in_tissue", "consensus").fill_null(False),
                has_list=pl.col("cohort").is_in(self.tissue["cohort"].implode()),
            )
        )

    def scores(self, results: Mapping[str, pl.DataFrame]) -> dict[str, float]:
        calls = self.judged(results).filter(pl.col("call").is_in(DRIVER_ROLES))
        calls = calls.unique(["result", "gene"])
        drivers = sum(len(self.consensus.filter(cohort=_cohort(name))) for name in results)
        is_wrong = pl.col("call") != pl.col("role")
        return calls.select(
            pl.lit(len(results)).alias("cohorts"),
            pl.len().alias("calls"),
            pl.col("listed").mean().alias("precision"),
            pl.col("in_tissue").filter("has_list").mean().alias("in tissue"),
            (pl.col("consensus").sum() / max(drivers, 1)).alias("recall"),
            is_wrong.filter("consensus").mean().alias("wrong role"),
        ).row(0, named=True)


def _cohort(result: str) -> str:
    return result.partition(".")[0]
