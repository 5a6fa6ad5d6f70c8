"""Draws of ten mouse liver tumours, on the stand-in exome: are their hotspots' genes called OG?"""

from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.accuracy.common import stand_in_reference
from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.options import InputOptions
from gust_models.calling.predict import predict
from gust_models.forest.model import MOUSE_MODEL, bundled_model, load_model
from gust_models.methods import DEFAULT
from gust_models.progress import progress
from gust_models.vocabulary import DRIVER_ROLES, MISSENSE, OG
from recipes.cohorts import Sample

DRAWS, DRAW_SIZE = 40, 10
# Where the authors found the main oncogenes mutated (Riva 2020).
HOTSPOTS = {
    "Hras": (12, 13, 61, 117),
    "Kras": (12, 13, 61),
    "Braf": (637,),
    "Ctnnb1": (32, 33, 34, 36, 37, 41, 45),
}


def measure(data: Path, work: Path) -> pl.DataFrame:
    calls = data / "cohorts" / "mouse" / "riva_liver.mm10.tsv.gz"
    annotated = annotate_inputs(calls, InputOptions(reference=stand_in_reference(data, work)))
    model, rng = load_model(bundled_model(MOUSE_MODEL, DEFAULT)), np.random.default_rng(10)
    names, rows = annotated.samples["sample"].to_numpy(), []
    for _ in progress(range(DRAWS), "Drawing"):
        draw = annotated.subset(rng.choice(names, DRAW_SIZE, replace=False))
        genes = predict(Sample.of(draw).features, model).rows
        drivers = dict(genes.filter(pl.col("call").is_in(DRIVER_ROLES))["gene", "call"].rows())
        for gene, residues in HOTSPOTS.items():
            hits = draw.mutations.filter(
                pl.col("residue").is_in(residues), gene=gene, consequence=MISSENSE
            )
            if len(hits):
                rows.append((gene, True, len(hits) == 1, drivers.pop(gene, None) == OG))
        rows += [("any other gene", False, False, True) for _ in drivers]
    tallies = pl.DataFrame(rows, ["gene", "carried", "lone", "called"], orient="row")
    lone_called = (pl.col("lone") & pl.col("called")).alias("lone and called")
    return tallies.with_columns(lone_called).group_by("gene").sum().sort("gene")
