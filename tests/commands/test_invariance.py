"""The order of rows, samples and files, and the names of samples, never change a call."""

import numpy as np
import polars as pl
import pytest

from tests.commands.builders import QUICK, read, saved

SAMPLE = "Tumor_Sample_Barcode"
NAMES = ("T{}", "{}", "mouse [{}] o'k", "größe-{}", "=x{}")


def entangled(calls):
    """With what makes ties: relatives, recurrent artefacts, clusters and repeated rows."""
    samples = calls[SAMPLE].unique().sort()
    first = calls.filter(pl.col(SAMPLE).is_in(samples[:3].implode()))
    relatives = first.with_columns(pl.col(SAMPLE).replace(samples[:3], samples[3:6]))
    artefacts = calls[::150].drop(SAMPLE).join(samples[::8].to_frame(), how="cross")
    crowded = calls.filter(pl.col("Gene").is_in(calls["Gene"][::200].implode()))
    crowded = crowded.with_columns(pl.lit(samples[9]).alias(SAMPLE))
    return pl.concat([calls, relatives, artefacts, crowded, calls[::50]], how="diagonal")


def rearranged(calls, seed):
    rng = np.random.default_rng(seed)
    samples = calls[SAMPLE].unique().sort()
    names = [NAMES[n % len(NAMES)].format(n) for n in rng.permutation(len(samples))]
    calls = calls.with_columns(pl.col(SAMPLE).replace(samples, names))[rng.permutation(len(calls))]
    parts = calls.with_columns(part=pl.col(SAMPLE).rank("dense") % 4).partition_by("part")
    return [saved(part.drop("part"), f"{seed}.{n}.maf") for n, part in enumerate(parts)]


@pytest.mark.parametrize("has_reference", [True, False])
@pytest.mark.parametrize(
    "method", [("default",), ("default", "--transfer"), ("paper", "--transfer")], ids=" ".join
)
def test_order_and_names_change_nothing(gust, cohort, method, has_reference):
    def genes(*files):
        source = cohort.reference if has_reference else ("--species", "simulated")
        gust("run", *files, *source, "--method", *method, *QUICK, "--out", "out")
        return read("out/genes.tsv")

    calls = entangled(cohort.calls)
    expected = genes(saved(calls, "calls.maf"))
    assert {"OG", "TSG", "PG"} <= set(expected["call"])
    for seed in range(2):
        assert genes(*rearranged(calls, seed)).equals(expected)
