"""Simulated cohorts on a made-up genome whose genes bear human names, and an atlas of them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from gust_models import api
from gust_models.files.tables import write_rows
from gust_models.genes.table import gene_table
from gust_models.simulation.mutagen import made_up_reference
from tests.commands.builders import QUICK, succeed

SAMPLE = "Tumor_Sample_Barcode"
GENES = 600


@dataclass(frozen=True)
class World:
    """`first` and `second` are in atlas.zip. `small` has the same drivers, and other tumours."""

    folder: Path
    reference: object
    truth: dict

    @property
    def atlas(self):
        return self.folder / "atlas.zip"

    def inputs(self, name="small"):
        return self.folder / f"{name}.maf", "--reference", self.folder / "human.ref"


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    reference = made_up_reference(GENES, np.random.default_rng(0))
    known = api.load_atlas().genes
    names = gene_table("human").join(known, on="gene_id", how="anti").sort("gene_id").head(GENES)
    genes = reference.genes.with_columns(names["gene_id"], names["gene"])
    reference = replace(reference, species="human", genes=genes)
    api.save_reference(reference, folder / "human.ref")
    made = api.simulate(api.Scenario(tumours=325, burden=20, hypermutators=0), reference)
    world = World(folder, reference, dict(made.truth["gene", "role"].rows()))
    number = pl.col(SAMPLE).rank("dense")
    for name, span in {"first": (1, 150), "second": (151, 300), "small": (301, 325)}.items():
        write_rows(made.calls.filter(number.is_between(*span)), folder / f"{name}.maf")
        succeed("run", *world.inputs(name), *QUICK, "--out", folder / name)
    succeed(
        "build-atlas", folder / "first", folder / "second", "--no-tracking", "--out", world.atlas
    )
    return world


def called(analysis):
    return dict(analysis.drivers["gene", "call"].rows())
