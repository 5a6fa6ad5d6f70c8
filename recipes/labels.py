"""Training labels for TCGA cohorts, combined by rule from public driver lists."""

from pathlib import Path

import polars as pl

from gust_models.genes.names import resolve_names
from gust_models.training.labels import UNKNOWN
from gust_models.vocabulary import OG, TSG

# Where IntOGen's and Bailey's names for a cancer type differ from TCGA's.
_INTOGEN_TYPES = {
    "COAD": "COADREAD",
    "DLBC": "DLBCLNOS",
    "KICH": "CHRCC",
    "KIRP": "PRCC",
    "KIRC": "CCRCC",
    "LGG": "LGGNOS",
    "LAML": "AML",
    "LIHC": "HCC",
    "MESO": "PLMESO",
    "OV": "OVT",
    "PCPG": "PGNG",
    "READ": "COADREAD",
    "SARC": "SOFT_TISSUE",
    "TGCT": "MGCT",
    "THCA": "WDTC",
    "UVM": "UM",
}
_BAILEY_TYPES = {"COAD": "COADREAD", "READ": "COADREAD"}
# How much each source's word on a role counts: curation most, inference least.
_VOGELSTEIN, _NCG, _CANCERMINE, _INTOGEN = 4, 2, 1.5, 1
_CLEAR_VOTE = 0.25


def tcga_labels(data: Path, cohorts: list[str]) -> pl.DataFrame:
    """gene, role and cohort, as `gust train-human --labels` reads them.

    A gene is a driver in a cohort if Bailey or IntOGen names it for that cancer type. Any other
    listed cancer gene is unknown there, and so is a driver on whose role the sources disagree.
    """
    intogen = _read(data, "intogen_2023-05-31_compendium", "SYMBOL")
    bailey = _read(data, "bailey2018_S1", "Gene")
    vogelstein = _read(data, "vogelstein2013", "gene")
    ncg = _read(data, "ncg", "symbol").filter(type="Canonical Cancer Driver")
    cancermine = _read(data, "cancermine_v47_collated", "gene_normalized")
    drivers = pl.concat(
        listed.select("gene", cohort=pl.lit(cohort))
        for cohort in cohorts
        for listed in (
            intogen.filter(CANCER_TYPE=_INTOGEN_TYPES.get(cohort, cohort)),
            bailey.filter(Cancer=_BAILEY_TYPES.get(cohort, cohort)),
        )
    ).join(_roles(vogelstein, ncg, cancermine, intogen), on="gene")
    known = pl.concat(source.select("gene") for source in (intogen, bailey, vogelstein, ncg))
    labels = pl.concat([drivers, known.with_columns(role=pl.lit(UNKNOWN))], how="diagonal")
    return labels.select("gene", "role", "cohort").unique().sort("gene", "cohort")


def _roles(
    vogelstein: pl.DataFrame, ncg: pl.DataFrame, cancermine: pl.DataFrame, intogen: pl.DataFrame
) -> pl.DataFrame:
    def lean(column: str, oncogene: str, suppressor: str) -> pl.Expr:
        return pl.col(column).replace_strict({oncogene: 1.0, suppressor: -1.0}, default=0.0)

    citations = pl.col("citation_count").cast(int)
    cited = (lean("role", "Oncogene", "Tumor_Suppressor") * citations).sum()
    curated = (pl.col("NCG_oncogene") == "1").cast(float) - (pl.col("NCG_tsg") == "1").cast(float)
    votes = (
        (vogelstein, _VOGELSTEIN * lean("role", OG, TSG).mean()),
        (ncg, _NCG * curated.mean()),
        (
            cancermine,
            _CANCERMINE * cited / (citations.filter(pl.col("role") != "Driver").sum() + 5),
        ),
        (intogen, _INTOGEN * lean("ROLE", "Act", "LoF").mean()),
    )
    vote = pl.col("vote").round(6)
    return (
        pl.concat(source.group_by("gene").agg(vote=weighted) for source, weighted in votes)
        .group_by("gene")
        .agg(pl.col("vote").sum())
        .filter(vote.abs() >= _CLEAR_VOTE)
        .select("gene", role=pl.when(vote > 0).then(pl.lit(OG)).otherwise(pl.lit(TSG)))
    )


def _read(data: Path, name: str, symbol: str) -> pl.DataFrame:
    rows = pl.read_csv(data / "labels" / f"{name}.tsv.gz", separator="\t", infer_schema=False)
    return rows.with_columns(gene=resolve_names(rows[symbol], "human")["gene"]).drop_nulls("gene")
