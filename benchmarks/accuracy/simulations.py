"""Error rates where the truth is known: cohorts without drivers, and with planted ones."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.accuracy.common import stand_in_reference
from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.options import InputOptions
from gust_models.calling.predict import predict
from gust_models.files.tables import Table, write_rows
from gust_models.forest.model import MOUSE_MODEL, bundled_model, load_model
from gust_models.genes.names import resolve_names
from gust_models.methods import DEFAULT
from gust_models.reference.named import open_reference
from gust_models.selection.likelihood import BOUND
from gust_models.simulation.cohort import simulate
from gust_models.simulation.options import SPECTRA, Scenario
from gust_models.vocabulary import DRIVER_ROLES
from recipes.cohorts import features_of, in_processes

NEUTRAL_SEEDS, PLANTED_SEEDS, DENSE_SEEDS = range(100), range(200, 260), range(400, 420)
_PLANTED, _BATCH = 5, 5


def varied_scenario(seed: int, drivers: int, most_tumours: int = 400) -> Scenario:
    rng = np.random.default_rng(seed)
    return Scenario(
        tumours=int(np.exp(rng.uniform(np.log(20), np.log(most_tumours)))),
        burden=int(np.exp(rng.uniform(np.log(10), np.log(150)))),
        oncogenes=drivers,
        suppressors=drivers,
        spectrum=rng.choice(list(SPECTRA)),
        rate_spread=rng.uniform(0.2, 0.8),
        hypermutators=rng.uniform(0, 0.06),
        seed=seed,
    )


def dense_scenario(seed: int) -> Scenario:
    """The size of a large study of lung cancer or melanoma. Every other one has no driver."""
    rng = np.random.default_rng([seed, 2])
    tumours, burden = int(rng.integers(300, 500)), int(rng.integers(200, 700))
    return replace(varied_scenario(seed, _PLANTED * (seed % 2)), tumours=tumours, burden=burden)


def simulated_features(
    scenarios: list[Scenario], reference: str, ways: tuple[str | None, ...]
) -> Iterator[tuple[str | None, Table, pl.DataFrame]]:
    """Each cohort's features, annotated with each of `ways` as the reference, and its truth."""
    genome = open_reference(reference)
    with TemporaryDirectory() as scratch:
        for scenario in scenarios:
            simulated = simulate(scenario, genome)
            write_rows(simulated.calls, path := Path(scratch) / "simulated.maf")
            for way in ways:
                options = InputOptions(species="mouse", reference=way)
                annotated = annotate_inputs([path], options)
                yield way, features_of(annotated), with_current_ids(simulated.truth)


def measure(data: Path, work: Path) -> pl.DataFrame:
    reference = stand_in_reference(data, work)
    varied = [varied_scenario(seed, 0) for seed in NEUTRAL_SEEDS]
    varied += [varied_scenario(seed, _PLANTED) for seed in PLANTED_SEEDS]
    sets = {"varied": varied, "dense": [dense_scenario(seed) for seed in DENSE_SEEDS]}
    jobs = [
        (name, scenarios[first : first + _BATCH], reference)
        for name, scenarios in sets.items()
        for first in range(0, len(scenarios), _BATCH)
    ]
    cohorts = pl.concat(in_processes(_tallies, jobs, "Simulating"))
    cohorts.write_csv(work / "simulations.tsv", separator="\t")
    is_neutral = pl.col("planted") == 0

    def share(part: str, whole: str) -> pl.Expr:
        return pl.col(part).filter(~is_neutral).sum() / pl.col(whole).filter(~is_neutral).sum()

    false_share = pl.col("false") / pl.col("calls").clip(lower_bound=1)
    return cohorts.group_by("set", "reference", maintain_order=True).agg(
        (is_neutral & (pl.col("calls") > 0)).sum().alias("neutral cohorts with a call"),
        false_share.filter(~is_neutral).mean().alias("false discovery rate"),
        share("found", "planted").alias("planted found"),
        share("new_found", "new").alias("those outside the atlas"),
        share("wrong_role", "found").alias("wrong role"),
        share("covered", "intervals").alias("coverage, all genes"),
        share("drivers_covered", "driver_intervals").alias("coverage, drivers"),
    )


def _tallies(job: tuple[str, list[Scenario], str]) -> pl.DataFrame:
    name, scenarios, reference = job
    model = load_model(bundled_model(MOUSE_MODEL, DEFAULT))
    return pl.DataFrame(
        {"set": name, "reference": way is not None, **_tally(predict(features, model).rows, truth)}
        for way, features, truth in simulated_features(scenarios, reference, (reference, None))
    )


def with_current_ids(truth: pl.DataFrame) -> pl.DataFrame:
    """The stand-in has older symbols and no Ensembl ids, which annotate brings up to date."""
    ids = resolve_names(truth["gene"], "mouse")["gene_id"]
    return truth.with_columns(gene_id=ids.fill_null(truth["gene_id"]))


def _tally(genes: pl.DataFrame, truth: pl.DataFrame) -> dict[str, int]:
    rows = genes.join(truth, on="gene_id", how="left", suffix="_true")
    is_called, is_planted = pl.col("call").is_in(DRIVER_ROLES), pl.col("role").is_not_null()
    is_known = pl.col("atlas_odds").is_not_null()
    covered = sum(
        pl.col(f"{name}_true")
        .fill_null(0)
        .clip(-BOUND, BOUND)
        .is_between(f"{name}_low", f"{name}_high")
        .cast(int)
        for name in ("log_omega", "log_phi")
    )
    return rows.select(
        planted=len(truth),
        calls=is_called.sum(),
        false=(is_called & ~is_planted).sum(),
        found=(is_called & is_planted).sum(),
        new=len(truth) - (is_planted & is_known).sum(),
        new_found=(is_called & is_planted & ~is_known).sum(),
        wrong_role=(is_called & (pl.col("call") != pl.col("role"))).sum(),
        intervals=2 * pl.len(),
        covered=covered.sum(),
        driver_intervals=2 * is_planted.sum(),
        drivers_covered=(covered * is_planted).sum(),
    ).row(0, named=True)
