"""The page's columns. Cells become text here, for the static tables and the script alike."""

from dataclasses import dataclass

import polars as pl

from gust_models.inputs.rows import map_distinct
from gust_models.vocabulary import OG, TRUNCATING, TSG


@dataclass(frozen=True)
class Shown:
    key: str
    title: str
    meaning: str
    is_number: bool = False
    # Whether the table of drivers has it, as well as the table of all genes.
    is_headline: bool = False


_COLUMNS = (
    Shown("gene", "Gene", "Symbol", is_headline=True),
    Shown("call", "Call", "Oncogene, tumour suppressor, passenger or undetermined", False, True),
    Shown("q", "q", "Expected share of passengers down to this gene", True, True),
    Shown("driver", "P(driver)", "Probability of being a driver in this cohort", True, True),
    Shown("sureness", "P(role)", "Probability of this role, if the gene is a driver", True, True),
    Shown("tumours", "Tumours", "Tumours in which the protein is altered", True, True),
    Shown("missense", "Missense", "Missense mutations", True),
    Shown("truncating", "Truncating", "Nonsense, frameshift and splice mutations", True),
    Shown("synonymous", "Silent", "Silent mutations", True),
    Shown("omega", "log ω", "Selection on missense mutations", True),
    Shown("phi", "log φ", "Selection on truncating mutations", True),
    Shown("human_orthologue", "Human", "Human orthologue", False, True),
    Shown("listed", "Listed as", "Role in the cancer gene list; no part of the call", False, True),
    Shown("score", "Property score", "Likeness to cancer genes; no part of the call", True, True),
    Shown("reason", "Reason", "The evidence, in words", is_headline=True),
)


def gene_cells(genes: pl.DataFrame) -> pl.DataFrame:
    """Text for each column, with `gene_id` and any other `input_gene`."""
    call, driver = pl.col("call"), pl.col("p_og") + pl.col("p_tsg")
    role = pl.when(call == OG).then("p_og").when(call == TSG).then("p_tsg") / driver
    cells = genes.select(
        "gene_id",
        pl.when(pl.col("input_gene") != pl.col("gene")).then("input_gene"),
        "gene",
        "call",
        "reason",
        "tumours",
        "missense",
        "synonymous",
        pl.col("^human_orthologue$"),
        truncating=pl.sum_horizontal(TRUNCATING),
        q=map_distinct(genes["q_value"], "{:.2g}".format).str.replace("e-0", "e-"),
        driver=_probability(driver),
        sureness=_probability(role),
        omega=map_distinct(genes["log_omega"], "{:.2f}".format),
        phi=map_distinct(genes["log_phi"], "{:.2f}".format),
    )
    if "cancer_gene" in genes.columns:
        is_listed = genes["cancer_gene"].cast(str) == "true"
        listed = pl.when(is_listed).then(genes["cancer_gene_role"].fill_null("no role"))
        cells = cells.with_columns(listed=listed)
    if "property_score" in genes.columns:
        scores = genes["property_score"].cast(float, strict=False)
        cells = cells.with_columns(score=map_distinct(scores, "{:.2f}".format))
    return cells.select(pl.all().cast(str).fill_null(""))


def shown_columns(cells: pl.DataFrame) -> list[Shown]:
    return [it for it in _COLUMNS if it.key in cells.columns and (cells[it.key] != "").any()]


def _probability(value: pl.Expr) -> pl.Expr:
    """Never 1.00: no call is certain."""
    text = value.clip(0, 0.99).round(2).cast(str).str.pad_end(4, "0")
    return pl.when(value > 0.995).then(pl.lit(">0.99")).otherwise(text)
