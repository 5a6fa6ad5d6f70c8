"""Orthologues of human genes: the bundled ones, a BioMart export, or MGI's homology report."""

from functools import cache
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.delimited import read_user_table
from gust_models.genes.table import NCBI_TAXA, gene_table, table_path

_COLUMNS = {
    "gene_id": ["Gene stable ID", "Ensembl Gene ID", "ensembl_gene_id", "gene_id"],
    "gene": ["Gene name", "Associated Gene Name", "external_gene_name", "Symbol", "gene"],
    "human_gene_id": ["Human gene stable ID", "hsapiens_homolog_ensembl_gene", "human_gene_id"],
    "human_gene": ["Human gene name", "hsapiens_homolog_associated_gene_name", "human_gene"],
    "mouse_gene_id": ["Mouse gene stable ID", "mmusculus_homolog_ensembl_gene", "mouse_gene_id"],
    "mouse_gene": ["Mouse gene name", "mmusculus_homolog_associated_gene_name", "mouse_gene"],
    "family": ["DB Class Key", "HomoloGene ID"],
    "taxon": ["NCBI Taxon ID"],
}
_PAIR = ("gene", "gene_id", "human_gene", "human_gene_id")


def read_orthologues(path: Path) -> pl.DataFrame:
    """A row for each pair: gene, gene_id, human_gene, human_gene_id and one_to_one.

    `gene` is the other species' gene, whichever way round a BioMart export was made.
    A name or an id is null where the file has none: MGI's report has no Ensembl ids.
    """
    rows = read_user_table(path, _COLUMNS)
    pairs = _mgi_pairs(rows) if rows["family"].count() else _biomart_pairs(rows)
    own, human = pl.coalesce("gene_id", "gene"), pl.coalesce("human_gene_id", "human_gene")
    pairs = (
        pairs.select(_PAIR)
        .with_columns(pl.col("gene_id", "human_gene_id").str.replace(r"^(ENS\w+)\.\d+$", "${1}"))
        .filter(own.is_not_null() & human.is_not_null())
        .unique()
        .sort(_PAIR, nulls_last=True)
    )
    if pairs.is_empty():
        raise GustError(
            f"{path} pairs no gene with a human gene; give a BioMart export with 'Gene stable ID' "
            "and 'Human gene stable ID', or MGI's HOM_MouseHumanSequence.rpt"
        )
    return pairs.with_columns(one_to_one=own.is_unique() & human.is_unique())


def _biomart_pairs(rows: pl.DataFrame) -> pl.DataFrame:
    def side(prefix: str) -> tuple[str, str]:
        return f"{prefix}gene", f"{prefix}gene_id"

    def is_given(prefix: str) -> bool:
        return any(rows[name].count() for name in side(prefix))

    own = "mouse_" if is_given("mouse_") else ""
    human = "" if own and not is_given("human_") else "human_"
    return rows.select(**dict(zip(_PAIR, (*side(own), *side(human)), strict=True)))


def _mgi_pairs(rows: pl.DataFrame) -> pl.DataFrame:
    mouse = rows.filter(taxon=NCBI_TAXA["mouse"]).select("family", "gene", "gene_id")
    human = rows.filter(taxon=NCBI_TAXA["human"])
    return mouse.join(human.select("family", human_gene="gene", human_gene_id="gene_id"), "family")


@cache
def mouse_orthologues() -> pl.DataFrame:
    """The bundled pairs, one to one: gene_id and human_gene_id."""
    return pl.read_parquet(table_path("mouse", "orthologues"), glob=False)


def human_orthologues(genes: pl.DataFrame, species: str) -> pl.DataFrame:
    """`gene_id` and `human_gene_id` for those of `genes` (gene_id, gene) that have one.

    Outside human and mouse, nomenclature gives a gene its human or its mouse orthologue's symbol.
    """
    if species == "human":
        return genes.select("gene_id", human_gene_id="gene_id")
    if species == "mouse":
        return genes.select("gene_id").join(mouse_orthologues(), on="gene_id")
    mouse = mouse_orthologues().join(gene_table("mouse"), on="gene_id")
    symbols = pl.concat(
        table.select(name=pl.col("gene").str.to_uppercase(), human_gene_id=key)
        for table, key in ((gene_table("human"), "gene_id"), (mouse, "human_gene_id"))
    ).unique("name", keep="first")
    named = genes.select("gene_id", name=pl.col("gene").str.to_uppercase())
    former = gene_table("human").select(name="previous", human_gene_id="gene_id").explode("name")
    former = former.filter(pl.col("name").is_unique()).join(symbols, on="name", how="anti")
    return named.join(pl.concat([symbols, former]), on="name").drop("name")
