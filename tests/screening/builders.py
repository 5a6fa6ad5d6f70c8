"""Small simulated cohorts, to be edited and then screened."""

from functools import cache

import numpy as np
import polars as pl

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.options import InputOptions
from gust_models.files.tables import write_rows
from gust_models.reference.storage import save_reference
from gust_models.screening.cohort import build_cohort
from gust_models.simulation.cohort import simulate
from gust_models.simulation.mutagen import made_up_reference
from gust_models.simulation.options import Scenario

SAMPLE = "Tumor_Sample_Barcode"
IS_SILENT = pl.col("Consequence") == "synonymous_variant"


@cache
def genome():
    return made_up_reference(3000, np.random.default_rng(0))


@cache
def simulated(**settings):
    """Without drivers or hypermutators, unless asked."""
    plain = {"tumours": 40, "oncogenes": 0, "suppressors": 0, "hypermutators": 0}
    return simulate(Scenario(**plain | settings), genome())


def calls(**settings):
    return simulated(**settings).calls


def foreign(count, seed=9):
    """Substitutions that are not in the cohort of seed 0."""
    substitutions = calls(seed=seed).filter(
        pl.col("Consequence").is_in(["synonymous_variant", "missense_variant"])
    )
    return substitutions.sample(count, seed=0)


def hotspot():
    return calls(seed=8).filter(Consequence="missense_variant").head(1)


def tumour(number):
    return f"simulated_{number:04}"


def given_to(rows, *numbers):
    """These calls, in each of the tumours."""
    return pl.concat(rows.with_columns(pl.lit(tumour(n)).alias(SAMPLE)) for n in numbers)


def cohort_of(folder, *parts, method="default", **options):
    write_rows(pl.concat(parts, how="diagonal"), folder / "calls.maf")
    save_reference(genome(), folder / "genome.ref")
    options = InputOptions(reference=str(folder / "genome.ref"), **options)
    annotated = annotate_inputs([folder / "calls.maf"], options, method)
    cohort = build_cohort(annotated)
    read = cohort.tumours.rows["calls"].sum()
    assert read == len(cohort.mutations.rows) + len(cohort.set_aside.rows)
    return cohort


def check(cohort, name):
    return next(check for check in cohort.checks if check.name == name)


def families(cohort):
    rows = cohort.tumours.rows.filter(pl.col("individual").is_duplicated())
    return sorted(rows.group_by("individual").agg("sample")["sample"].to_list())


def carriers(cohort, call):
    """How many copies of a one-row frame's substitution were kept."""
    site = {"chrom": call["Chromosome"][0], "pos": call["Start_Position"][0]}
    return len(cohort.mutations.rows.filter(**site, alt=call["Tumor_Seq_Allele2"][0]))
