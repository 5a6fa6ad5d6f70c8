"""The columns of the page's tables of genes, and the text in them."""

from dataclasses import dataclass

import polars as pl

from gust_models.inputs.rows import map_distinct
from gust_models.plots.effects import has_effects
from gust_models.vocabulary import OG, TRUNCATING, TSG

_INTERVAL = "seen over expected, with its 95% interval"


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
    Shown("human_orthologue", "Human", "Human orthologue", False, True),
    Shown("call", "Call", "Oncogene, tumour suppressor, passenger or undetermined", False, True),
    Shown("q", "q", "Expected share of passengers down to this gene", True, True),
    Shown("own_q", "Cohort's q", "q from this cohort alone, without the atlas", True, True),
    Shown("driver", "P(driver)", "Probability of being a driver in this cohort", True, True),
    Shown("sureness", "P(role)", "Probability of this role, if the gene is a driver", True, True),
    Shown("known_role", "Literature", "Role in the literature; no part of the call", False, True),
    Shown("confident", "Confident", "A high-confidence call", False, True),
    Shown("tumours", "Tumours", "Tumours in which the protein is altered", True, True),
    Shown("excess", "Excess", "Protein-altering mutations seen, less those expected", True, True),
    Shown("dnds_missense", "dN/dS missense", f"Missense mutations {_INTERVAL}", True),
    Shown("dnds_truncating", "dN/dS truncating", f"Truncating mutations {_INTERVAL}", True),
    Shown("dnds_inframe", "dN/dS in-frame", f"In-frame indels {_INTERVAL}", True),
    Shown("missense", "Missense", "Missense mutations", True),
    Shown("truncating", "Truncating", "Nonsense, frameshift and splice mutations", True),
    Shown("synonymous", "Silent", "Silent mutations", True),
    Shown("omega", "log ω", "Selection on missense mutations", True),
    Shown("phi", "log φ", "Selection on truncating mutations", True),
    Shown("before", "Read", "Coding calls before the screen", True),
    Shown("after", "Kept", "Coding calls after the screen", True),
    Shown("false", "P(false)", "Probability that its evidence is inherited or artefacts", True),
    Shown("listed", "Listed as", "Role in the cancer gene list; no part of the call", False, True),
    Shown("score", "Property score", "Likeness to cancer genes; no part of the call", True, True),
    Shown("top", "Commonest change", "And the tumours that have it", is_headline=True),
    Shown("reason", "Reason", "The evidence, in words", is_headline=True),
)


def gene_cells(genes: pl.DataFrame) -> pl.DataFrame:
    """Text for each column, with `gene_id`, `role_doubt` and any other `input_gene`."""
    call, driver = pl.col("call"), pl.col("p_og") + pl.col("p_tsg")
    role = pl.when(call == OG).then("p_og").when(call == TSG).then("p_tsg") / driver
    cells = genes.select(
        "gene_id",
        pl.when(pl.col("input_gene") != pl.col("gene")).then("input_gene"),
        "gene",
        "call",
        "known_role",
        "role_doubt",
        "reason",
        "tumours",
        "missense",
        "synonymous",
        pl.col("^human_orthologue$"),
        before="calls_before",
        after="calls_after",
        false=probability(pl.col("p_false")),
        truncating=pl.sum_horizontal(TRUNCATING),
        q=q_text(genes["q_value"]),
        # Without an atlas the two are the same.
        own_q=pl.when(pl.col("atlas_odds").count() > 0).then(q_text(genes["cohort_q_value"])),
        confident=pl.when("high_confidence").then(pl.lit("yes")),
        driver=probability(driver),
        sureness=probability(role),
        **_selection_cells(genes),
    )
    if "cancer_gene" in genes.columns:
        is_listed = genes["cancer_gene"].cast(str) == "true"
        listed = pl.when(is_listed).then(genes["cancer_gene_role"].fill_null("no role"))
        cells = cells.with_columns(listed=listed)
    if "property_score" in genes.columns:
        scores = genes["property_score"].cast(float, strict=False)
        cells = cells.with_columns(score=map_distinct(scores, "{:.2f}".format))
    return cells.select(pl.all().cast(str).fill_null(""))


def _selection_cells(genes: pl.DataFrame) -> dict[str, pl.Expr | pl.Series]:
    """Effect sizes against the fitted background or, without one, the published coefficients."""
    if not has_effects(genes):
        names = ("omega", "phi")
        return {name: map_distinct(genes[f"log_{name}"], "{:.2f}".format) for name in names}

    def with_interval(name: str) -> pl.Expr:
        ends = (pl.col(name + end).round_sig_figs(2) for end in ("", "_low", "_high"))
        texts = (value.cast(str).str.strip_suffix(".0") for value in ends)
        return pl.format("{} ({}\N{EN DASH}{})", *texts)

    return {
        "excess": (pl.col("excess_mutations").round(1).cast(str)).replace("-0.0", "0.0"),
        "dnds_missense": with_interval("dnds_missense"),
        "dnds_truncating": with_interval("dnds_truncating"),
        # So few are expected that, without one, the interval says nothing.
        "dnds_inframe": pl.when(pl.col("inframe") > 0).then(with_interval("dnds_inframe")),
    }


def shown_columns(cells: pl.DataFrame) -> list[Shown]:
    return [it for it in _COLUMNS if it.key in cells.columns and (cells[it.key] != "").any()]


def q_text(values: pl.Series) -> pl.Series:
    return map_distinct(values, "{:.2g}".format).cast(str).str.replace("e-0", "e-")


def probability(value: pl.Expr) -> pl.Expr:
    """Never 1.00: no call is certain."""
    text = value.clip(0, 0.99).round(2).cast(str).str.pad_end(4, "0")
    return pl.when(value > 0.995).then(pl.lit(">0.99")).otherwise(text)
