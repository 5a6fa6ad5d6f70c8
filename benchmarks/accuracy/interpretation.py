"""Where the truth is planted: is `p_driver` calibrated, do intervals cover, do tests hold level?"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.accuracy.common import stand_in_reference
from benchmarks.accuracy.simulations import varied_scenario, with_current_ids
from gust_models.files.tables import write_rows
from gust_models.interpretation.associations import Carriers, associations, pairs
from gust_models.reference.named import open_reference
from gust_models.simulation.cohort import simulate
from gust_models.workflow.run import analyse
from recipes.cohorts import in_processes

SEEDS, LEVEL_SEEDS = range(600, 640), range(40)
_PLANTED, _BATCH = 5, 10
_BINS = (0.1, 0.3, 0.5, 0.7, 0.9)
_NULL_GENES, _REPEAT = 20, 10


def measure(data: Path, work: Path) -> list[pl.DataFrame]:
    reference = stand_in_reference(data, work)
    jobs = [(SEEDS[first : first + _BATCH], reference) for first in range(0, len(SEEDS), _BATCH)]
    found = [pair for batch in in_processes(_traced, jobs, "Simulating") for pair in batch]
    mutations, intervals = map(pl.concat, zip(*found, strict=True))
    calibration = mutations.group_by(pl.col("p_driver").cut(_BINS).alias("bin")).agg(
        pl.len().alias("mutations"), pl.col("p_driver", "planted").mean()
    )
    coverage = intervals.group_by("kind", "planted").agg(pl.len(), pl.col("covered").mean())
    return [calibration.sort("p_driver"), coverage.sort("planted", "kind"), levels(LEVEL_SEEDS)]


def _traced(job: tuple[range, str]) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
    seeds, reference = job
    genome, found = open_reference(reference), []
    with TemporaryDirectory() as scratch:
        for seed in seeds:
            simulated = simulate(varied_scenario(seed, _PLANTED), genome)
            write_rows(simulated.calls, path := Path(scratch) / "simulated.maf")
            analysis = analyse(path, reference=reference)
            truth = with_current_ids(simulated.truth)
            # An indel in a repeat may be written at another place than it was planted.
            planted = simulated.planted.select("sample", pl.col("pos").cast(int), planted=True)
            mutations = (
                analysis.driver_mutations.sort("pos")
                .join_asof(
                    planted.sort("pos"),
                    on="pos",
                    by="sample",
                    strategy="nearest",
                    tolerance=_REPEAT,
                    check_sortedness=False,
                )
                .select("p_driver", pl.col("planted").fill_null(False))
            )
            found.append((mutations, pl.concat(_covered(analysis.genes, truth))))
    return found


def _covered(genes: pl.DataFrame, truth: pl.DataFrame) -> Iterator[pl.DataFrame]:
    rows = genes.join(truth, on="gene_id", how="left", suffix="_true")
    for kind, true in (("missense", "log_omega_true"), ("truncating", "log_phi_true")):
        ends = f"dnds_{kind}_low", f"dnds_{kind}_high"
        yield rows.select(
            kind=pl.lit(kind),
            planted=pl.col(true).fill_null(0) > 0,
            covered=pl.col(true).fill_null(0).exp().is_between(*ends),
        )


def levels(seeds: range) -> pl.DataFrame:
    """Shares of true nulls under 0.05 and 0.01, when one group has four times the burden."""
    rows = []
    for seed in seeds:
        rng = np.random.default_rng(seed)
        size = int(np.exp(rng.uniform(np.log(20), np.log(400))))
        group = rng.integers(2, size=size)
        burden = 30 * 4.0**group * rng.lognormal(0, 0.6, size)
        # The worst case: every hit comes with burden, as a passenger's does.
        rates = burden[:, None] / burden.mean() * rng.uniform(0.05, 0.6, _NULL_GENES)
        tumour, gene = np.nonzero(rng.poisson(rates))
        names = pl.Series(np.arange(size)).cast(pl.String)
        tumours = pl.DataFrame({"sample": names, "individual": names, "group": group}).with_columns(
            coding_mutations=rng.poisson(burden) + np.bincount(tumour, minlength=size), dropped=None
        )
        ids = pl.Series(np.arange(_NULL_GENES)).cast(pl.String)
        hits = pl.DataFrame({"sample": names[tumour], "gene_id": ids[gene]})
        carriers = Carriers.of(tumours, pl.DataFrame({"gene": ids, "gene_id": ids}), hits)
        for test, found in (
            ("groups", associations(carriers, ["group"])),
            ("pairs", pairs(carriers)),
        ):
            rows.append(found.select("p_value", test=pl.lit(test)))
    shares = ((pl.col("p_value") <= level).mean().alias(str(level)) for level in (0.05, 0.01))
    return pl.concat(rows).group_by("test").agg(pl.len(), *shares).sort("test")
