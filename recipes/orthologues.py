"""Compute the bundled mouse orthologues: python -m recipes.orthologues DATA_DIR"""

import sys
from pathlib import Path

import polars as pl

from gust_models.genes.names import resolve_names
from gust_models.genes.orthologues import read_orthologues
from gust_models.genes.table import NCBI_TAXA, gene_table, table_path


def one_to_one(data: Path) -> pl.DataFrame:
    """By a shared symbol, else by Ensembl, else by HomoloGene. Each of them has gaps."""
    human, mouse = (
        gene_table(species).select("gene_id", name=pl.col("gene").str.to_uppercase())
        for species in ("human", "mouse")
    )
    ensembl = read_orthologues(data / "genes" / "orthologs.ensembl_biomart.mouse_to_human.csv.gz")
    families = pl.read_csv(
        data / "gene-properties" / "conservation" / "homologene68.tsv.gz",
        separator="\t",
        infer_schema=False,
    )

    def members(species: str) -> pl.DataFrame:
        rows = families.filter(tax_id=NCBI_TAXA[species])
        return rows.select(name="HID", gene_id=resolve_names(rows["Symbol"], species)["gene_id"])

    sources = (
        mouse.join(human.rename({"gene_id": "human_gene_id"}), on="name"),
        ensembl,
        members("mouse").join(members("human").rename({"gene_id": "human_gene_id"}), on="name"),
    )
    pairs = pl.DataFrame(schema={"gene_id": pl.String, "human_gene_id": pl.String})
    for source in sources:
        new = source.select(pairs.columns).drop_nulls().unique()
        new = new.filter(pl.all_horizontal(pl.all().is_unique()))
        for name, known in zip(pairs.columns, (mouse, human), strict=True):
            is_open = ~pl.col(name).is_in(pairs[name].implode())
            new = new.filter(is_open, pl.col(name).is_in(known["gene_id"].implode()))
        pairs = pl.concat([pairs, new])
    return pairs.sort("gene_id")


if __name__ == "__main__":
    one_to_one(Path(sys.argv[1])).write_parquet(table_path("mouse", "orthologues"))
