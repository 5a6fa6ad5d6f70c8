"""Users' names for the genes of a cohort."""

import polars as pl

from gust_models.genes.names import BARE_NAME, resolve_names


def find_genes(names: pl.Series, genes: pl.DataFrame, species: str) -> pl.DataFrame:
    """`name` and `gene_id` for the names found: among `genes`, else through the bundled table."""
    asked = names.unique().to_frame("name")
    own = pl.concat(genes.select("gene_id", name=column) for column in ("gene_id", "gene"))
    found = asked.join(own.unique(), left_on=BARE_NAME, right_on="name").select("name", "gene_id")
    others = resolve_names(asked.join(found, on="name", how="anti")["name"], species)
    return pl.concat([found, others.select("name", "gene_id").drop_nulls()])
