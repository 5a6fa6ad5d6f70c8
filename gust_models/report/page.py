"""report.html: everything in one file, and readable without its script."""

import base64
import gzip
import json
import struct
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from gust_models import __version__
from gust_models.calling.reasons import describe_atlas, describe_power
from gust_models.calling.rule_20_20 import compare_20_20
from gust_models.methods import ATLAS, method_named
from gust_models.plots.effects import has_effects
from gust_models.plots.genes import NAMED_DRIVERS, QQ_CEILING
from gust_models.plots.homology import DOMAIN_COLOURS
from gust_models.plots.profiles import MARKS, protein_profiles, rate_curves
from gust_models.plots.protein import SUMMIT_COLOUR
from gust_models.plots.style import ROLE_NAMES
from gust_models.report.cells import gene_cells, probability, shown_columns
from gust_models.report.figures import ONCOPLOT_DRIVERS, Pictures
from gust_models.report.findings import Findings
from gust_models.report.listings import (
    CHANGE,
    Listing,
    commonest_changes,
    mutation_listing,
    overview,
    tumour_listing,
)
from gust_models.report.search import human_names, known_names
from gust_models.screening.checks import IS_KNOWN_HOTSPOT, WARNING, with_drivers_first
from gust_models.screening.screen import SURELY_FALSE
from gust_models.vocabulary import DRIVER_ROLES, SYNONYMOUS

_PAGE_ROWS, _LISTED_ROWS = 25, 10
_SUGGESTIVE_SHOWN = _FALSE_SHOWN = 10
# Of the screen to a dot of a PNG: with fewer pixels, its labels cannot be read.
_LEAST_SCALE, _PNG_WIDTH = 0.45, slice(16, 20)


def _false_variants(findings: Findings) -> pl.DataFrame:
    """Known hotspots first, then the commonest of those that alter a protein."""
    if findings.recurrent is None:
        return pl.DataFrame()
    return (
        findings.recurrent.rows.filter(pl.col("p_false") >= SURELY_FALSE, "set_aside")
        .with_columns(
            is_known=IS_KNOWN_HOTSPOT,
            change=CHANGE,
            false=probability(pl.col("p_false")),
        )
        .sort(
            ["is_known", pl.col("consequence") != SYNONYMOUS, "carriers"],
            descending=True,
            maintain_order=True,
        )
    )


def render_page(findings: Findings, pictures: Pictures, asked: pl.DataFrame) -> str:
    genes, facts, summary = findings.genes.rows, findings.genes.facts, findings.summary
    found, listings = findings.interpretation, _listings(findings)
    cells = _cells(findings, listings)
    columns = shown_columns(cells)
    all_columns = [column for column in columns if column.key not in ("top", "reason")]

    def rows_of(chosen: pl.DataFrame) -> list[dict[str, Any]]:
        return cells.filter(pl.col("gene_id").is_in(chosen["gene_id"].implode())).to_dicts()

    drivers, suggestive = findings.drivers, findings.suggestive
    rule, agreement = compare_20_20(findings.genes, findings.mutations)
    differing = rule.rows.filter(~pl.col("agrees"), pl.col("call").is_in(DRIVER_ROLES))
    drawn = {row["gene_id"]: row for row in rows_of(pl.concat([asked, drivers]))}
    false = _false_variants(findings)
    checks = with_drivers_first(summary, drivers["gene"].to_list())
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
        checks=checks,
        warnings=[check for check in checks if check["level"] == WARNING],
        traced=overview(found, listings["mutations"]) if found else None,
        is_outdated=findings.is_outdated,
        listings=listings,
        listed_rows=_LISTED_ROWS,
        has_effects=has_effects(genes),
        has_atlas_tracks=findings.atlas is not None,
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
            _script_data(findings, cells, pl.concat([asked, drivers, suggestive]))
            | {"listings": _listings_json(listings)},
            columns=[asdict(column) for column in all_columns],
            marks=[mark._asdict() for mark in MARKS],
            roleNames=ROLE_NAMES,
            summitColour=SUMMIT_COLOUR,
            domainColours=DOMAIN_COLOURS,
            pageRows=_PAGE_ROWS,
            listedRows=_LISTED_ROWS,
        ),
    )


def _listings(findings: Findings) -> dict[str, Listing]:
    if (found := findings.interpretation) is None:
        return {}
    mutations = mutation_listing(found)
    places = findings.genes.rows.select("gene_id").with_row_index("row")
    rows = mutations.rows.join(places, on="gene_id", maintain_order="left")
    return {
        "mutations": Listing(mutations.columns, rows),
        "tumours": tumour_listing(found, findings.tumours),
    }


def _cells(findings: Findings, listings: dict[str, Listing]) -> pl.DataFrame:
    genes, species = findings.genes.rows, findings.genes.facts["species"]
    added = [commonest_changes(listings["mutations"])] if listings else []
    if species != "human" and "human_orthologue" not in genes.columns:
        added.append(human_names(genes, species))
    cells = gene_cells(genes)
    for part in added:
        cells = cells.join(part, on="gene_id", how="left", maintain_order="left")
    return cells.fill_null("").with_row_index("row")


def _least_width(picture: Path) -> int:
    return round(_LEAST_SCALE * struct.unpack(">I", picture.read_bytes()[_PNG_WIDTH])[0])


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
        "least_width": _least_width,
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
            change=CHANGE,
        )
        .sort("residue", "change", "consequence", "sample", nulls_last=True)
        .group_by("gene_id")
        .agg(changes="change", consequences="consequence", carriers="sample")
    )
    table = cells.drop("row").hstack(protein_profiles(genes, mutations).drop("gene_id"))
    intervals = [] if has_effects(genes) else ["^log_(omega|phi)_(low|high)$"]
    table = table.join(calls, on="gene_id", how="left", maintain_order="left").hstack(
        genes.select(*intervals, "p_og", "p_tsg", "p_pg")
    )
    rates = rate_curves(mutations.join(featured, on="gene_id", how="semi"), findings.conservation)
    return {
        "genes": _by_column(table),
        "names": _by_column(known_names(findings)),
        "atlas": json.dumps(findings.atlas_tracks(featured), sort_keys=True),
        "samples": json.dumps(samples.to_list()),
        "rates": json.dumps(rates, sort_keys=True),
    }


def _listings_json(listings: dict[str, Listing]) -> str:
    return json.dumps(
        {
            name: {
                "columns": [asdict(column) for column in listing.columns],
                "rows": listing.rows.drop("^is_.*$", "^gene_id$").to_dict(as_series=False),
            }
            for name, listing in listings.items()
        }
    )


def _by_column(rows: pl.DataFrame) -> str:
    return rows.select(pl.all().implode()).write_ndjson()


def _packed(parts: dict[str, str], **settings: Any) -> str:
    """Gzip in base 64: a sixth of the size, and no name in it can end the script's element."""
    parts = parts | {key: json.dumps(value) for key, value in settings.items()}
    text = "{" + ",".join(f'"{key}":{part}' for key, part in parts.items()) + "}"
    return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()
