"""A cohort as annotate leaves it: the tables for later steps, and what was found on the way."""

import hashlib
from dataclasses import dataclass

import numpy as np
import polars as pl

from gust_models.annotation.annotated import Annotated
from gust_models.cohort.checks import check_cohort
from gust_models.cohort.screening import screen
from gust_models.cohort.site_table import context_mutability, site_table
from gust_models.cohort.tables import MUTATIONS, TUMOURS
from gust_models.cohort.verdicts import Check
from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.methods import PAPER
from gust_models.vocabulary import TRINUCLEOTIDE_CLASSES


@dataclass(frozen=True)
class Cohort:
    mutations: Table
    sites: Table
    tumours: Table
    set_aside: Table
    checks: list[Check]
    notes: list[str]


def build_cohort(annotated: Annotated, method: str) -> Cohort:
    screened = screen(annotated, method)
    if screened.mutations.is_empty():
        reasons = screened.set_aside["reason"].cast(pl.String).unique().sort()
        raise GustError(f"no coding mutation is left to analyse ({'; '.join(reasons) or 'none'})")
    mutability = (
        np.ones(len(TRINUCLEOTIDE_CLASSES))
        if method == PAPER
        else context_mutability(annotated, screened.mutations)
    )
    sites = site_table(annotated, mutability)
    checks = check_cohort(annotated, screened, sites, method)
    mutations = _with_dashes(MUTATIONS.conform(screened.mutations))
    facts = {
        "method": method,
        "species": annotated.species,
        "classes": annotated.scheme,
        "site_source": annotated.site_source,
        "tumours": screened.tumours["dropped"].null_count(),
        "cohort_id": "c" + hashlib.sha256(mutations["pos"].to_numpy().tobytes()).hexdigest()[:12],
    }
    engineered = dict(annotated.genes.filter("engineered").select("gene_id", "gene").rows())
    set_aside = pl.concat([annotated.set_aside, screened.set_aside], rechunk=False)
    return Cohort(
        mutations=Table(mutations, {**facts, "engineered": engineered}),
        sites=Table(sites, facts),
        tumours=Table(TUMOURS.conform(screened.tumours), facts),
        set_aside=Table(set_aside, facts),
        checks=checks,
        notes=annotated.notes,
    )


def _with_dashes(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col("ref", "alt").replace("", "-"))
