"""report.html: everything in one file, and readable without its script."""

import base64
import gzip
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from gust_models import __version__
from gust_models.calling.reasons import describe_atlas, describe_power
from gust_models.calling.rule_20_20 import compare_20_20
from gust_models.inputs.rows import map_distinct
from gust_models.methods import ATLAS, method_named
from gust_models.plots.genes import NAMED_DRIVERS, QQ_CEILING
from gust_models.plots.profiles import MARKS, protein_profiles, rate_curves
from gust_models.plots.protein import SUMMIT_COLOUR
from gust_models.plots.style import ROLE_NAMES
from gust_models.report.figures import ONCOPLOT_DRIVERS, Pictures
from gust_models.report.findings import Findings
from gust_models.screening.checks import IS_KNOWN_HOTSPOT, WARNING
from gust_models.screening.screen import SURELY_FALSE
from gust_models.vocabulary import DRIVER_ROLES, OG, SYNONYMOUS, TRUNCATING, TSG

_PAGE_ROWS = 25
_SUGGESTIVE_SHOWN = _FALSE_SHOWN = 10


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
    Shown("own_q", "Cohort's q", "q from this cohort alone, without the atlas", True, True),
    Shown("driver", "P(driver)", "Probability of being a driver in this cohort", True, True),
    Shown("sureness", "P(role)", "Probability of this role, if the gene is a driver", True, True),
    Shown("known_role", "Literature", "Role in the literature; no part of the call", False, True),
    Shown("confident", "Confident", "A high-confidence call", False, True),
    Shown("tumours", "Tumours", "Tumours in which the protein is altered", True, True),
    Shown("before", "Read", "Coding calls before the screen", True),
    Shown("after", "Kept", "Coding calls after the screen", True),
    Shown("false", "P(false)", "Probability that its evidence is inherited or artefacts", True),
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
        false=_probability(pl.col("p_false")),
        truncating=pl.sum_horizontal(TRUNCATING),
        q=_q_text(genes["q_value"]),
        # Without an atlas the two are the same.
        own_q=pl.when(pl.col("atlas_odds").count() > 0).then(_q_text(genes["cohort_q_value"])),
        confident=pl.when("high_confidence").then(pl.lit("yes")),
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


def _q_text(values: pl.Series) -> pl.Series:
    return map_distinct(values, "{:.2g}".format).cast(str).str.replace("e-0", "e-")


def _probability(value: pl.Expr) -> pl.Expr:
    """Never 1.00: no call is certain."""
    text = value.clip(0, 0.99).round(2).cast(str).str.pad_end(4, "0")
    return pl.when(value > 0.995).then(pl.lit(">0.99")).otherwise(text)


def _false_variants(findings: Findings) -> pl.DataFrame:
    """Known hotspots first, then the commonest of those that alter a protein."""
    if findings.recurrent is None:
        return pl.DataFrame()
    return (
        findings.recurrent.rows.filter(pl.col("p_false") >= SURELY_FALSE, "set_aside")
        .with_columns(
            is_known=IS_KNOWN_HOTSPOT,
            change=pl.coalesce("protein_change", pl.format("{}:{}", "chrom", "pos")),
            false=_probability(pl.col("p_false")),
        )
        .sort(
            ["is_known", pl.col("consequence") != SYNONYMOUS, "carriers"],
            descending=True,
            maintain_order=True,
        )
    )


def render_page(findings: Findings, pictures: Pictures, asked: pl.DataFrame) -> str:
    genes, facts, summary = findings.genes.rows, findings.genes.facts, findings.summary
    cells = gene_cells(genes).with_row_index("row")
    columns = shown_columns(cells)
    all_columns = [column for column in columns if column.key != "reason"]

    def rows_of(chosen: pl.DataFrame) -> list[dict[str, Any]]:
        return cells.filter(pl.col("gene_id").is_in(chosen["gene_id"].implode())).to_dicts()

    drivers, suggestive = findings.drivers, findings.suggestive
    rule, agreement = compare_20_20(findings.genes, findings.mutations)
    differing = rule.rows.filter(~pl.col("agrees"), pl.col("call").is_in(DRIVER_ROLES))
    drawn = {row["gene_id"]: row for row in rows_of(pl.concat([asked, drivers]))}
    false = _false_variants(findings)
    model = summary.get("model", {})
    # The calls may have been made again since, by another model.
    if (model.get("id"), model.get("name")) != (facts.get("model_id"), facts.get("model")):
        model = {}
    return _template().render(
        power=describe_power(findings.genes.facts),
        version=__version__,
        facts=facts,
        summary=summary,
        options=summary.get("options", {}),
        model=model,
        is_adapted=bool(model.get("source_id")) and model.get("params", {}).get("kind") != ATLAS,
        atlas=describe_atlas(facts),
        cohort=_cohort_name(findings),
        is_paper=not method_named(facts["method"]).has_evidence,
        warnings=[check for check in summary.get("checks", []) if check["level"] == WARNING],
        columns=columns,
        all_columns=all_columns,
        drivers=rows_of(drivers),
        suggestive=rows_of(suggestive.head(_SUGGESTIVE_SHOWN)),
        suggestive_count=len(suggestive),
        false_variants=false.head(_FALSE_SHOWN).to_dicts(),
        false_count=len(false),
        surely_false=SURELY_FALSE,
        has_doubts=bool(genes["p_false"].count()),
        first_genes=cells.head(_PAGE_ROWS).to_dicts(),
        gene_count=len(genes),
        genes_tested=findings.genes_tested,
        mutation_count=len(findings.mutations.rows),
        pictures=pictures.cohort,
        proteins=[(drawn[gene_id], path) for gene_id, path in pictures.proteins.items()],
        asked_count=len(asked),
        has_conservation=findings.conservation is not None,
        used_conservation=bool(genes["e_gene"].count()),
        agreement=agreement.rows.to_dicts(),
        differing=differing.to_dicts(),
        role_names=ROLE_NAMES,
        limits={"named": NAMED_DRIVERS, "qq": QQ_CEILING, "oncoplot": ONCOPLOT_DRIVERS},
        data=_packed(
            _script_data(findings, cells, pl.concat([asked, drivers, suggestive])),
            columns=[asdict(column) for column in all_columns],
            marks=[mark._asdict() for mark in MARKS],
            roleNames=ROLE_NAMES,
            summitColour=SUMMIT_COLOUR,
            pageRows=_PAGE_ROWS,
        ),
    )


def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "percent": "{:.1%}".format,
        "counted": lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
        "png": lambda path: f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}",
    }
    return environment.get_template("page.html.jinja")


def _cohort_name(findings: Findings) -> str:
    """From the files' names alone: a page is passed on, and their folders are nobody's business."""
    inputs = [Path(path).name for path in findings.summary.get("options", {}).get("inputs", [])]
    files = inputs if len(inputs) < 3 else [f"{len(inputs):,} files"]
    return ", ".join(filter(None, [*files, findings.summary.get("group")]))


def _script_data(findings: Findings, cells: pl.DataFrame, featured: pl.DataFrame) -> dict[str, str]:
    """As JSON: the genes column by column, the tumours' names, and the featured genes' rates."""
    genes, mutations = findings.genes.rows, findings.mutations.rows
    samples = mutations["sample"].unique().sort()
    calls = (
        mutations.with_columns(
            sample=samples.search_sorted(mutations["sample"]),
            change=pl.coalesce("protein_change", pl.format("{}:{}", "chrom", "pos")),
        )
        .sort("residue", "change", "consequence", "sample", nulls_last=True)
        .group_by("gene_id")
        .agg(changes="change", consequences="consequence", carriers="sample")
    )
    table = cells.drop("row").hstack(protein_profiles(genes, mutations).drop("gene_id"))
    table = table.join(calls, on="gene_id", how="left", maintain_order="left").hstack(
        genes.select("^log_(omega|phi)_(low|high)$", "p_og", "p_tsg", "p_pg")
    )
    rates = rate_curves(mutations.join(featured, on="gene_id", how="semi"), findings.conservation)
    return {
        "genes": table.select(pl.all().implode()).write_ndjson(),
        "samples": json.dumps(samples.to_list()),
        "rates": json.dumps(rates, sort_keys=True),
    }


def _packed(parts: dict[str, str], **settings: Any) -> str:
    """Gzip in base 64: a sixth of the size, and no name in it can end the script's element."""
    parts = parts | {key: json.dumps(value) for key, value in settings.items()}
    text = "{" + ",".join(f'"{key}":{part}' for key, part in parts.items()) + "}"
    return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()
