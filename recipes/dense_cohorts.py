"""Simulated cohorts with far more mutations than most of TCGA's, as passengers to train on.

Few real cohorts are this dense, and those are rich in drivers. From them alone, the forest would
take any faint signal in a melanoma study for selection.
"""

import numpy as np
import polars as pl

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.options import InputOptions
from gust_models.files.tables import Table
from gust_models.simulation.cohort import simulate
from gust_models.simulation.options import SPECTRA, Scenario
from recipes.cohorts import features_of, in_processes

SIMULATED = "simulated"
# Apart from the benchmark's, which also draws on another genome.
_SEEDS = range(5000, 5010)
_BURDENS = np.geomspace(100, 750, len(_SEEDS))
_GENES = 20_000


def dense_passengers() -> list[Table]:
    scenarios = [_scenario(seed, int(n)) for seed, n in zip(_SEEDS, _BURDENS, strict=True)]
    return in_processes(_passengers, scenarios, "Simulating")


def _scenario(seed: int, burden: int) -> Scenario:
    rng = np.random.default_rng(seed)
    return Scenario(
        tumours=int(rng.integers(150, 600)),
        burden=burden,
        oncogenes=2 * (seed % 4),
        suppressors=3 * (seed % 4),
        spectrum=list(SPECTRA)[seed % len(SPECTRA)],
        rate_spread=rng.uniform(0.3, 0.8),
        genes=_GENES,
        seed=seed,
    )


def _passengers(scenario: Scenario) -> Table:
    """The planted drivers are left out: what a driver looks like is learnt from real ones only."""
    simulated = simulate(scenario)
    options = InputOptions(reference=simulated.reference, atlas=None)
    features, truth = features_of(annotate_inputs(simulated.calls, options)), simulated.truth
    rows = features.rows.filter(~pl.col("gene_id").is_in(truth["gene_id"].implode()))
    # The tables of one training must be of one species.
    return Table(rows, {**features.facts, "species": "human"})
