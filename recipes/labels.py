"""Training labels, and the roles shown beside calls, combined by rule from public driver lists."""

from pathlib import Path

import polars as pl

from gust_models.genes.names import resolve_names
from gust_models.training.labels import UNKNOWN
from gust_models.vocabulary import OG, TSG
from recipes.cohorts import CANCER_TYPES

# How much each source's word on a role counts: curation most, inference least.
_VOGELSTEIN, _NCG, _CANCERMINE, _INTOGEN = 4, 2, 1.5, 1
_CLEAR_VOTE, _KNOWN_VOTE = 0.25, 0.4


def _lean(column: str, oncogene: str, suppressor: str) -> pl.Expr:
    return pl.col(column).replace_strict({oncogene: 1.0, suppressor: -1.0}, default=0.0)


_citations = pl.col("citation_count").cast(int)
_cited = (_lean("role", "Oncogene", "Tumor_Suppressor") * _citations).sum()
_CITED = _CANCERMINE * _cited / (_citations.filter(pl.col("role") != "Driver").sum() + 5)
_INFERRED = _INTOGEN * _lean("ROLE", "Act", "LoF").mean()


def cohort_labels(data: Path, cohorts: list[str]) -> pl.DataFrame:
    """gene, role and cohort, as `gust train-human --labels` reads them.

    A gene is a driver in a cohort if Bailey or IntOGen names it for that cancer type. Any other
    listed cancer gene is unknown there, and so is a driver on whose role the sources disagree.
    """
    intogen = _read(data, "intogen_2023-05-31_compendium", "SYMBOL")
    bailey = _read(data, "bailey2018_S1", "Gene")
    vogelstein = _read(data, "vogelstein2013", "gene")
    ncg = _read(data, "ncg", "symbol").filter(type="Canonical Cancer Driver")
    cancermine = _read(data, "cancermine_v47_collated", "gene_normalized")
    named = pl.concat(
        listed.select("gene", cohort=pl.lit(cohort))
        for cohort in cohorts
        for _, in_intogen, in_bailey in [CANCER_TYPES[cohort]]
        for listed in (
            intogen.filter(pl.col("CANCER_TYPE").is_in(in_intogen.split())),
            bailey.filter(Cancer=in_bailey),
        )
    )
    drivers = named.join(_roles(vogelstein, ncg, cancermine, intogen), on="gene", how="left")
    drivers = drivers.with_columns(pl.col("role").fill_null(UNKNOWN))
    known = pl.concat(source.select("gene") for source in (intogen, bailey, vogelstein, ncg))
    labels = pl.concat([drivers, known.with_columns(role=pl.lit(UNKNOWN))], how="diagonal")
    return labels.select("gene", "role", "cohort").unique().sort("gene", "cohort")


def literature_roles(data: Path) -> pl.DataFrame:
    """As `known_roles`, from the CC0 tables alone. Genes with two roles are left out."""
    cancermine = _read(data, "cancermine_v47_collated", "gene_normalized")
    intogen = _read(data, "intogen_2023-05-31_compendium", "SYMBOL")
    roles = _voted([(cancermine, _CITED), (intogen, _INFERRED)], _KNOWN_VOTE)
    ids = resolve_names(roles["gene"], "human")["gene_id"]
    return roles.select(human_gene_id=ids, known_role="role").drop_nulls().sort(pl.all())


def _roles(
    vogelstein: pl.DataFrame, ncg: pl.DataFrame, cancermine: pl.DataFrame, intogen: pl.DataFrame
) -> pl.DataFrame:
    curated = (pl.col("NCG_oncogene") == "1").cast(float) - (pl.col("NCG_tsg") == "1").cast(float)
    votes = [
        (vogelstein, _VOGELSTEIN * _lean("role", OG, TSG).mean()),
        (ncg, _NCG * curated.mean()),
        (cancermine, _CITED),
        (intogen, _INFERRED),
    ]
    return _voted(votes, _CLEAR_VOTE)


def _voted(votes: list[tuple[pl.DataFrame, pl.Expr]], margin: float) -> pl.DataFrame:
    vote = pl.col("vote").round(6)
    return (
        pl.concat(source.group_by("gene").agg(vote=weighted) for source, weighted in votes)
        .group_by("gene")
        .agg(pl.col("vote").sum())
        .filter(vote.abs() >= margin)
        .select("gene", role=pl.when(vote > 0).then(pl.lit(OG)).otherwise(pl.lit(TSG)))
    )


def _read(data: Path, name: str, symbol: str) -> pl.DataFrame:
    rows = pl.read_csv(data / "labels" / f"{name}.tsv.gz", separator="\t", infer_schema=False)
    return rows.with_columns(gene=resolve_names(rows[symbol], "human")["gene"]).drop_nulls("gene")
