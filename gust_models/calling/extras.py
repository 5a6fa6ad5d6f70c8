"""Columns for the gene table from users' files. They are added after the calls are made."""

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.delimited import headings, read_user_list, read_user_table
from gust_models.files.tables import Column, Table
from gust_models.genes.names import resolve_names
from gust_models.genes.orthologues import human_orthologues, read_orthologues
from gust_models.genes.table import ASSEMBLIES
from gust_models.ranking.tables import RANKING
from gust_models.vocabulary import OG, TSG

EXTRA_COLUMNS = (
    Column("human_orthologue", str, "with --orthologues: the human genes, separated by commas"),
    Column("cancer_gene", bool, "with --cancer-genes: the gene, or its orthologue, is listed"),
    Column("cancer_gene_role", str, "its role there: OG, TSG, both, or empty if none is given"),
    Column("property_score", float, "with --ranking: how much it resembles known cancer genes"),
    Column("property_rank", int, "its rank by that score"),
)

_LIST_COLUMNS = {
    "name": [
        *("Gene Symbol", "Hugo Symbol", "symbol", "gene", "Gene name", "gene_normalized"),
        *("gene_id", "Gene stable ID", "genes"),
    ],
    "role": [
        *("Role in Cancer", "role", "Gene Type", "call", "label", "class"),
        "Tumor suppressor or oncogene prediction (by 20/20+)",
    ],
    OG: ["Is Oncogene", "NCG_oncogene", "oncogene"],
    TSG: ["Is Tumor Suppressor Gene", "NCG_tsg", "tsg"],
}
_ROLE_WORDS = {
    OG: r"\b(og|onc|oncogenes?|oncogenic|act|activating|gof|both)\b",
    TSG: r"\b(ts|tsgs?|lof|both)\b|suppressor",
}
_PASSENGER, _YES = ["pg", "passenger"], ["yes", "y", "true", "1", "1.0", "x"]


def read_cancer_genes(path: Path) -> pl.DataFrame:
    """`name`, and whether the list makes it an `OG` and a `TSG`. A name may have several rows."""
    if headings(path, _LIST_COLUMNS) - {OG, TSG}:
        rows = read_user_table(path, _LIST_COLUMNS, ["name"])
    else:
        rows = pl.DataFrame({"name": read_user_list(path)}, {"name": pl.String})
        rows = rows.with_columns(pl.lit(None, pl.String).alias(n) for n in ("role", OG, TSG))
    role = pl.col("role").fill_null("").str.to_lowercase().str.replace_all("_", " ")
    listed = rows.filter(pl.col("name").is_not_null(), ~role.is_in(_PASSENGER)).select(
        "name",
        *(
            pl.col(name).fill_null("").str.to_lowercase().is_in(_YES) | role.str.contains(words)
            for name, words in _ROLE_WORDS.items()
        ),
    )
    if listed.is_empty():
        raise GustError(f"{path} lists no cancer gene; give a table with a 'gene' column")
    return listed.unique()


@dataclass(frozen=True)
class Extras:
    """The files' contents: read once, and before the analysis, so that a bad file fails early."""

    orthologues: pl.DataFrame | None = None
    cancer_genes: pl.DataFrame | None = None
    ranking: pl.DataFrame | None = None

    @classmethod
    def read(
        cls,
        orthologues: Path | None = None,
        cancer_genes: Path | None = None,
        ranking: Path | None = None,
    ) -> "Extras":
        return cls(
            read_orthologues(orthologues) if orthologues else None,
            read_cancer_genes(cancer_genes) if cancer_genes else None,
            RANKING.read(ranking).rows if ranking else None,
        )

    def added_to(self, genes: Table) -> Table:
        """The same rows in the same order, with those of EXTRA_COLUMNS that the files give."""
        rows, species, pairs = genes.rows, genes.facts["species"], None
        if self.orthologues is not None:
            pairs = _matched(self.orthologues, genes, "--orthologues")
            human = pl.coalesce("human_gene", "human_gene_id").unique().sort().str.join(", ")
            rows = _with(rows, pairs.group_by("gene_id").agg(human_orthologue=human))
        if self.cancer_genes is not None:
            rows = _with(rows, _listed(self.cancer_genes, rows, species, pairs))
            rows = rows.with_columns(pl.col("cancer_gene").fill_null(False))
        if self.ranking is not None:
            scores = _matched(self.ranking, genes, "--ranking").group_by("gene_id")
            best = scores.agg(
                property_score=pl.col("probability").max(), property_rank=pl.col("rank").min()
            )
            rows = _with(rows, best)
        return replace(genes, rows=rows)


def _with(genes: pl.DataFrame, columns: pl.DataFrame) -> pl.DataFrame:
    kept = genes.drop(columns.drop("gene_id").columns, strict=False)
    return kept.join(columns, on="gene_id", how="left", maintain_order="left")


def _matched(theirs: pl.DataFrame, genes: Table, option: str) -> pl.DataFrame:
    """Their rows under our `gene_id`: by id or, where either side has none, by symbol."""
    ours = genes.rows.select("gene_id", "gene")
    by_id = theirs.join(ours, on="gene_id", how="semi")
    by_symbol = (
        theirs.rename({"gene_id": "their_id"})
        .join(ours.join(by_id, on="gene_id", how="anti"), on="gene")
        .filter(pl.col("their_id").is_null() | (pl.col("gene_id") == pl.col("gene")))
    )
    matched = pl.concat([by_id, by_symbol.select(by_id.columns)])
    if matched.is_empty():
        raise GustError(
            f"the {option} file has no gene of this {genes.facts['species']} cohort; "
            "give one for this species"
        )
    return matched


def _listed(
    listed: pl.DataFrame, genes: pl.DataFrame, species: str, pairs: pl.DataFrame | None
) -> pl.DataFrame:
    human = listed.with_columns(human_id=resolve_names(listed["name"], "human")["gene_id"])
    is_human = human["human_id"].is_not_null()
    if pairs is None and species != "human":
        pairs = human_orthologues(genes, species).with_columns(human_gene=pl.lit(None, pl.String))
    # A mouse gene that is spelt like a human one need not be its orthologue.
    own = listed.filter(~is_human) if species == "mouse" else listed
    own = own.with_columns(id=resolve_names(own["name"], species)["gene_id"])
    if species in ASSEMBLIES and not (own["id"].count() or is_human.any()):
        raise GustError(
            f"--cancer-genes names no {species} gene; give a table with a 'gene' column"
        )
    routes = [
        own.join(genes.select("gene_id", key=ours), left_on=theirs, right_on="key")
        for theirs, ours in (("id", "gene_id"), ("name", "gene_id"), ("name", "gene"))
    ]
    if pairs is not None:
        current = resolve_names(pairs["human_gene"], "human")["gene_id"]
        ids = pairs.select("gene_id", human_id=pl.coalesce("human_gene_id", current))
        routes.append(human.join(ids, on="human_id"))
    is_og, is_tsg = pl.col(OG).any(), pl.col(TSG).any()
    role = pl.when(is_og & is_tsg).then(pl.lit("both")).when(is_og).then(pl.lit(OG))
    return (
        pl.concat(route.select("gene_id", OG, TSG) for route in routes)
        .group_by("gene_id")
        .agg(cancer_gene=pl.len() > 0, cancer_gene_role=role.when(is_tsg).then(pl.lit(TSG)))
    )
