"""Inherited variants and artefacts, planted in clean cohorts: drivers made, and drivers lost.

The kinds in UNSEEN and the seeds in SEEDS played no part in choosing the screen's constants.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.accuracy.common import stand_in_reference
from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.annotated import Annotated
from gust_models.annotation.options import InputOptions
from gust_models.atlas.atlas import Atlas, load_atlas
from gust_models.calling.predict import predict
from gust_models.errors import GustError
from gust_models.forest.model import HUMAN_MODEL, Model, bundled_model, load_model
from gust_models.methods import DEFAULT
from gust_models.reference.named import open_reference
from gust_models.simulation.cohort import simulate
from gust_models.simulation.options import Scenario
from gust_models.vocabulary import DRIVER_ROLES, FRAMESHIFT, MISSENSE, SYNONYMOUS
from recipes.cohorts import features_of, human_cohorts, in_processes

HUMAN_HOSTS = ("THCA", "UVM", "ACC", "THYM", "KIRP", "MESO", "cll_icgc_cdriver")
SEEDS = (101, 102)
_MOST_TUMOURS = 250
_STRONG = 0.01


@dataclass(frozen=True)
class Host:
    """A clean cohort, and another's calls to plant in it."""

    name: str
    annotated: Annotated
    donor: pl.DataFrame
    model: Model


class Planter:
    def __init__(self, host: Host, seed: int) -> None:
        self.calls = host.annotated.mutations
        self.donor = host.donor.join(host.annotated.genes, "gene_id", "semi", maintain_order="left")
        self.tumours = host.annotated.samples["sample"].to_numpy()
        self.rng = np.random.default_rng(seed)

    def variants(self, count: int, consequence: str) -> pl.DataFrame:
        rows = self.donor.filter(consequence=consequence)
        return rows.sample(count, seed=self.rng.integers(1 << 30))

    def some(self, share: float, among: np.ndarray | None = None) -> np.ndarray:
        among = self.tumours if among is None else among
        return self.rng.choice(among, max(1, round(share * len(among))), replace=False)

    def given(
        self, variants: pl.DataFrame, carriers: Callable[[], np.ndarray], fraction: float | None
    ) -> pl.DataFrame:
        """Without a `fraction`, the planted calls take those of the cohort's own."""
        rows = variants.with_columns(
            sample=pl.Series([list(carriers()) for _ in range(len(variants))])
        )
        rows, known = rows.explode("sample"), self.calls["allele_fraction"]
        fractions = known.sample(len(rows), with_replacement=True, seed=0)
        if fraction and known.count():
            fractions = pl.Series(self.rng.binomial(70, fraction, len(rows)).clip(1) / 70)
        return pl.concat([self.calls, rows.with_columns(allele_fraction=fractions)])

    def snps(
        self, rarest: float, commonest: float, fraction: float | None, count: int = 30
    ) -> pl.DataFrame:
        variants = pl.concat(self.variants(count // 2, kind) for kind in (SYNONYMOUS, MISSENSE))
        return self.given(
            variants, lambda: self.some(self.rng.uniform(rarest, commonest)), fraction
        )

    def batch(
        self, count: int, consequence: str, share: float = 0.1, called: float = 0.5
    ) -> pl.DataFrame:
        batch = self.some(share)
        return self.given(self.variants(count, consequence), lambda: self.some(called, batch), None)

    def strain(self, count: int, called: float) -> pl.DataFrame:
        return self.batch(count, MISSENSE, 0.3, called)

    def damage(self, change: str) -> pl.DataFrame:
        pool, parts = self.donor.filter(change=change), [self.calls]
        for tumour in self.some(0.15):
            burst = pool.sample(100, seed=self.rng.integers(1 << 30))
            fractions = self.rng.uniform(0.02, 0.08, len(burst))
            parts.append(burst.with_columns(sample=pl.lit(tumour), allele_fraction=fractions))
        return pl.concat(parts)

    def panel(self) -> pl.DataFrame:
        commonest = (
            self.calls["gene_id"].value_counts().sort("count", "gene_id").tail(50)["gene_id"]
        )
        genes = pl.concat([commonest, self.variants(350, MISSENSE)["gene_id"]])
        is_exome = ~pl.col("sample").is_in(list(self.some(1 / 3)))
        return self.calls.filter(is_exome | pl.col("gene_id").is_in(genes.implode()))

    def silent_lost(self) -> pl.DataFrame:
        is_whole = ~pl.col("sample").is_in(list(self.some(0.5)))
        return self.calls.filter(is_whole | (pl.col("consequence") != SYNONYMOUS))


KINDS: dict[str, Callable[[Planter], pl.DataFrame]] = {
    "30 SNPs in 0.5% to 5%": lambda p: p.snps(0.005, 0.05, 0.5),
    "30 SNPs in 5% to 40%": lambda p: p.snps(0.05, 0.4, 0.5),
    "the same, at somatic fractions": lambda p: p.snps(0.05, 0.4, None),
    "5 missense in half of a tenth": lambda p: p.batch(5, MISSENSE),
    "20 missense, likewise": lambda p: p.batch(20, MISSENSE),
    "10 frameshifts, likewise": lambda p: p.batch(10, FRAMESHIFT),
    "2 strain variants": lambda p: p.strain(2, 1),
    "3, each called in 80%": lambda p: p.strain(3, 0.8),
    "low-fraction C>A in 15%": lambda p: p.damage("C>A"),
    "a third on a panel": Planter.panel,
    "half without silent calls": Planter.silent_lost,
}
UNSEEN: dict[str, Callable[[Planter], pl.DataFrame]] = {
    "8 SNPs in 3% to 15%": lambda p: p.snps(0.03, 0.15, None, 8),
    "300 SNPs in 1% to 10%": lambda p: p.snps(0.01, 0.1, 0.5, 300),
    "8 missense in a third of a half": lambda p: p.batch(8, MISSENSE, 0.5, 0.3),
    "low-fraction C>T in 15%": lambda p: p.damage("C>T"),
}


def human_host(data: Path, name: str, model: Model, atlas: Atlas) -> Host:
    paths, options = human_cohorts(data), InputOptions("human", atlas=atlas)
    annotated = annotate_inputs(paths[name], options)
    annotated = annotated.subset(annotated.samples["sample"].head(_MOST_TUMOURS))
    return Host(name, annotated, _passengers(annotate_inputs(paths["LUSC"], options)), model)


def mouse_host(data: Path, work: Path, name: str) -> Host:
    reference = open_reference(stand_in_reference(data, work))
    options = InputOptions(reference=reference, atlas=load_atlas())
    calls = data / "cohorts" / "mouse" / "riva_liver.mm10.tsv.gz"
    source = calls if name == "liver" else simulate(Scenario(tumours=60, seed=77), reference).calls
    donor = annotate_inputs(simulate(Scenario(200, 100, 0, 0, seed=78), reference).calls, options)
    model = load_model(bundled_model(HUMAN_MODEL, DEFAULT))
    return Host(name, annotate_inputs(source, options), _passengers(donor), model)


def _passengers(donor: Annotated) -> pl.DataFrame:
    """No true hotspot is planted."""
    return donor.mutations.filter(
        pl.len().over("gene_id", "residue") == 1, pl.col("flag").is_null()
    )


def tallies(
    make: Callable[[], Host], seeds: Iterable[int] = SEEDS, unseen: bool = True
) -> pl.DataFrame:
    """A row for each run. A driver is false if the clean cohort gave no hint of it."""
    host, rows = make(), []

    def called(mutations: pl.DataFrame) -> pl.DataFrame:
        return predict(features_of(replace(host.annotated, mutations=mutations)), host.model).rows

    clean = called(host.annotated.mutations)
    hinted = set(clean.filter(pl.col("p_pg") < 0.7)["gene"])
    strong = clean.filter(pl.col("q_value") <= _STRONG)["gene"].to_list()
    for kind, plant in (KINDS | UNSEEN if unseen else KINDS).items():
        for seed in seeds:
            row = {"host": host.name, "kind": kind, "seed": seed}
            try:
                genes = called(plant(Planter(host, seed)))
            except GustError:
                rows.append({**row, "stopped": True, "false": [], "lost": [], "top lost": False})
                continue
            found = set(genes.filter(pl.col("call").is_in(DRIVER_ROLES))["gene"])
            lost = [gene for gene in strong if gene not in found]
            row |= {"stopped": False, "false": sorted(found - hinted), "lost": lost}
            rows.append({**row, "top lost": strong[0] in lost})
    return pl.DataFrame(rows, schema_overrides=dict.fromkeys(("false", "lost"), pl.List(pl.String)))


def measure_hosts(
    held_out: Iterable[tuple[str, Model, Atlas]], data: Path, work: Path
) -> pl.DataFrame:
    stand_in_reference(data, work)
    hosts = [partial(human_host, data, *cohort) for cohort in held_out if cohort[0] in HUMAN_HOSTS]
    hosts += [partial(mouse_host, data, work, name) for name in ("liver", "simulated")]
    runs = pl.concat(in_processes(tallies, hosts, "Planting"))
    runs.write_ndjson(work / "dirty.jsonl")
    return summarised(runs)


def summarised(runs: pl.DataFrame) -> pl.DataFrame:
    is_unseen = pl.col("kind").is_in(list(UNSEEN))
    runs = runs.with_columns(kind=pl.when(is_unseen).then(pl.col("kind") + " *").otherwise("kind"))
    both = pl.concat([runs, runs.with_columns(kind=pl.lit("all"))])
    return both.group_by("kind", maintain_order=True).agg(
        pl.len().alias("runs"),
        pl.col("stopped").sum(),
        pl.col("false").list.len().mean().alias("false drivers a run"),
        (pl.col("lost").list.len() > 0).sum().alias("runs that lose a strong driver"),
        pl.col("top lost").sum(),
    )
