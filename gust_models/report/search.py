"""The names by which the page finds a gene, mutated or not."""

import polars as pl

from gust_models.genes.orthologues import human_orthologues, mouse_orthologues
from gust_models.genes.table import ASSEMBLIES, gene_table
from gust_models.report.findings import Findings

_OTHER_NAMES = pl.concat_list("previous", "aliases").list.join(" ")
# In place of a row of the gene table.
_UNMUTATED, _UNTESTED = -1, -2


def human_names(genes: pl.DataFrame, species: str) -> pl.DataFrame:
    """`gene_id` and `human_orthologue`, for the genes of another species that have one."""
    symbols = gene_table("human").select(human_gene_id="gene_id", human_orthologue="gene")
    pairs = human_orthologues(genes.select("gene_id", "gene"), species)
    named = pairs.join(symbols, on="human_gene_id").group_by("gene_id")
    return named.agg(pl.col("human_orthologue").min())


def known_names(findings: Findings) -> pl.DataFrame:
    """Each gene of the species: `gene`, its `others` and `human` names, and its `row` if mutated.

    A species without a bundled table has none.
    """
    species = findings.genes.facts["species"]
    if species not in ASSEMBLIES:
        return pl.DataFrame(schema=["gene", "others", "human", "row"])
    names = gene_table(species).select("gene_id", "gene", others=_OTHER_NAMES)
    if species == "mouse":
        human = gene_table("human").select(
            human_gene_id="gene_id", human=pl.concat_str("gene", _OTHER_NAMES, separator=" ")
        )
        human = mouse_orthologues().join(human, on="human_gene_id").drop("human_gene_id")
        names = names.join(human, on="gene_id", how="left", maintain_order="left")
    rows = findings.genes.rows.select("gene_id", row=pl.row_index().cast(int))
    tested = (findings.sites.rows if findings.sites else names)["gene_id"].unique()
    absent = pl.when(pl.col("gene_id").is_in(tested.implode())).then(_UNMUTATED)
    names = names.join(rows, on="gene_id", how="left", maintain_order="left")
    return names.with_columns(row=pl.coalesce("row", absent, _UNTESTED)).drop("gene_id")
