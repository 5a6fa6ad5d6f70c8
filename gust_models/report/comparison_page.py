"""comparison.html: a comparison's summary, caveats and figures in one file, with no script."""

import base64
import struct
from pathlib import Path

import polars as pl

from gust_models.comparison.compare import Comparison
from gust_models.comparison.options import FIGURES
from gust_models.comparison.summary import gene_groups, remarks
from gust_models.comparison.tables import NO_ORTHOLOGUE
from gust_models.report.templates import render

# A PNG has 200 dots to an inch. These are the screen's pixels to a dot: usual, and least legible.
_SCALE, _LEAST_SCALE = 0.6, 0.4
_PNG_SIZE = slice(16, 24)


def comparison_page(comparison: Comparison, folder: Path) -> str:
    """`folder` holds the figures as PNG."""
    return render(
        "comparison.html.jinja",
        cohorts=comparison.cohorts.to_dicts(),
        notes=comparison.notes,
        groups=gene_groups(comparison),
        remarks=remarks(comparison),
        drivers=_drivers(comparison).to_dicts(),
        fdr=comparison.fdr,
        pictures={name: _picture(folder / f"{name}.png") for name in FIGURES},
    )


def _drivers(comparison: Comparison) -> pl.DataFrame:
    own = pl.col("own_gene")
    others = comparison.calls.group_by("gene_id").agg(
        own_names=own.filter(own != pl.col("gene")).unique().sort().str.join(", "),
        is_unmatched=(pl.col("state") == NO_ORTHOLOGUE).any(),
    )
    return comparison.drivers.join(others, on="gene_id", maintain_order="left")


def _picture(path: Path) -> dict[str, str | int]:
    data = path.read_bytes()
    width, _ = struct.unpack(">II", data[_PNG_SIZE])
    return {
        "data": base64.b64encode(data).decode(),
        "width": round(_SCALE * width),
        "least": round(_LEAST_SCALE * width),
    }
