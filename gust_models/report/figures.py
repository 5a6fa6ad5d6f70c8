"""Which figures a report has, and their files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from gust_models.interpretation.interpret import sheet_columns
from gust_models.plots.genes import qq_figure, selection_figure
from gust_models.plots.protein import protein_figures
from gust_models.plots.spectrum import spectrum_figure
from gust_models.plots.style import quiet_drawing, save_figure
from gust_models.plots.tumours import burden_figure, oncoplot_figure
from gust_models.report.findings import Findings

FIGURES_FOLDER, PDF_FILE = "figures", "figures.pdf"
# Each protein figure takes a thirtieth of a second. The page draws any other gene when asked.
ONCOPLOT_DRIVERS, DRAWN_DRIVERS = 30, 20
_MAX_NAME = 40


@dataclass(frozen=True)
class Pictures:
    """The PNG files: the cohort's by name, and the proteins' by gene id."""

    cohort: dict[str, Path]
    proteins: dict[str, Path]


def write_figures(findings: Findings, asked: pl.DataFrame, folder: Path) -> Pictures:
    """Each figure as a PNG, and all in one PDF. `asked` are genes to draw beside the drivers."""
    (folder / FIGURES_FOLDER).mkdir()
    genes = pl.concat([asked, findings.drivers.head(DRAWN_DRIVERS)]).unique(
        "gene_id", keep="first", maintain_order=True
    )
    # TrueType keeps the text editable, as journals ask. Without a date, a rerun gives equal bytes.
    with (
        rc_context({"pdf.fonttype": 42}),
        quiet_drawing(),
        PdfPages(folder / PDF_FILE, metadata={"CreationDate": None}) as pdf,
    ):

        def write(name: str, figure: Figure) -> Path:
            path = folder / FIGURES_FOLDER / f"{name}.png"
            save_figure(figure, path)
            figure.set_layout_engine("none")  # laid out once is enough
            pdf.savefig(figure)
            return path

        cohort = {name: write(name, figure) for name, figure in _cohort_figures(findings)}
        tracks = findings.atlas_tracks(genes)
        proteins = protein_figures(genes, findings.mutations.rows, findings.conservation, tracks)
        paths = map(write, _file_names(genes["gene"]), proteins)
        return Pictures(cohort, dict(zip(genes["gene_id"], paths, strict=True)))


def _cohort_figures(findings: Findings) -> Iterator[tuple[str, Figure]]:
    genes, mutations = findings.genes.rows, findings.mutations.rows
    if len(drivers := findings.drivers.head(ONCOPLOT_DRIVERS)):
        yield "oncoplot", oncoplot_figure(drivers, mutations, findings.samples, _tracks(findings))
    yield "selection", selection_figure(genes)
    if genes["evidence_combined"].count():
        yield "qq", qq_figure(genes, findings.genes_tested, findings.genes.facts.get("fdr"))
    if findings.tumours:
        yield "burden", burden_figure(findings.tumours.rows)
    yield "spectrum", spectrum_figure(mutations)


def _tracks(findings: Findings) -> pl.DataFrame | None:
    if (tumours := findings.tumours) is None:
        return None
    names = ("sample", *sheet_columns(tumours), "hypermutation")
    return pl.DataFrame([tumours.rows.get_column(name) for name in names])


def _file_names(genes: pl.Series) -> Iterator[str]:
    """Safe on any file system, and distinct even where it ignores case."""
    taken: dict[str, int] = {}
    for gene in genes:
        name = "protein_" + re.sub(r"[^A-Za-z0-9-]", "_", gene)[:_MAX_NAME]
        taken[name.lower()] = count = taken.get(name.lower(), 0) + 1
        yield name if count == 1 else f"{name}.{count}"
