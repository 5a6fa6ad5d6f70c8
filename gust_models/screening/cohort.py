"""A cohort as annotate leaves it: its screened calls, each gene's sites, and its checks."""

import hashlib
from dataclasses import dataclass

import numpy as np
import polars as pl

from gust_models.annotation.annotated import Annotated
from gust_models.atlas.atlas import NO_ATLAS
from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.methods import Method, one_method
from gust_models.screening.checks import Check, check_cohort
from gust_models.screening.screen import screen
from gust_models.screening.tables import MUTATIONS, TUMOURS
from gust_models.vocabulary import (
    SEVEN_CLASSES,
    SEVEN_OF_TRINUCLEOTIDE,
    SITE_CONSEQUENCES,
    SIX_CLASSES,
    TRINUCLEOTIDE_CLASSES,
)

CLASSES = {"seven": SEVEN_CLASSES, "six": SIX_CLASSES}
# Mutations' worth of belief that the contexts of one class are equally mutable.
_PRIOR_MUTATIONS = 30


def site_table(annotated: Annotated, mutability: np.ndarray) -> pl.DataFrame:
    """A row for each gene, along the genome, and class. A site counts as its `mutability`."""
    classes = CLASSES[annotated.scheme]
    sites = annotated.sites.summed(_membership(annotated.scheme) * mutability[:, None])
    order = annotated.genes.select(pl.arg_sort_by("chrom", "start", "gene_id")).to_series()
    gene, kind = np.divmod(np.arange(len(order) * len(classes)), len(classes))
    counts = sites[order].reshape(-1, len(SITE_CONSEQUENCES)).round(2).T
    return pl.DataFrame(
        {
            "gene_id": annotated.genes["gene_id"][order][gene],
            "class": pl.Series(classes)[kind],
            **dict(zip(SITE_CONSEQUENCES, counts, strict=True)),
            "place": gene + 1,
        }
    )


def context_mutability(annotated: Annotated, mutations: pl.DataFrame) -> np.ndarray:
    """Each trinucleotide context's rate against its class's, from distinct substitutions."""
    contexts = mutations.unique(["chrom", "pos", "alt"])["context"].drop_nulls()
    codes = contexts.cast(pl.Enum(TRINUCLEOTIDE_CLASSES)).to_physical().to_numpy()
    seen = np.bincount(codes, minlength=len(TRINUCLEOTIDE_CLASSES))
    sites = annotated.sites.totals().sum(axis=1) + 1e-9
    membership = _membership(annotated.scheme)
    share_of_sites = sites / (membership @ (sites @ membership))
    in_class = membership @ (seen @ membership)
    return (seen / share_of_sites + _PRIOR_MUTATIONS) / (in_class + _PRIOR_MUTATIONS)


def _membership(scheme: str) -> np.ndarray:
    """[trinucleotide class, class of the scheme]"""
    count = len(CLASSES[scheme])
    return np.eye(count)[np.minimum(SEVEN_OF_TRINUCLEOTIDE, count - 1)]


@dataclass(frozen=True)
class Cohort:
    mutations: Table
    sites: Table
    tumours: Table
    set_aside: Table
    checks: list[Check]
    notes: list[str]


def build_cohort(annotated: Annotated, method: Method | str | None = None) -> Cohort:
    """`method`, if given, must be the one that the calls were annotated by."""
    method = one_method(annotated.method, method)
    screened = screen(annotated)
    if screened.mutations.is_empty():
        reasons = screened.set_aside["reason"].cast(pl.String).unique().sort()
        raise GustError(f"no coding mutation is left to analyse ({'; '.join(reasons) or 'none'})")
    mutability = (
        context_mutability(annotated, screened.mutations)
        if method.weighs_contexts
        else np.ones(len(TRINUCLEOTIDE_CLASSES))
    )
    sites = site_table(annotated, mutability)
    checks = check_cohort(annotated, screened, sites)
    mutations = _with_dashes(MUTATIONS.conform(screened.mutations))
    facts = {
        "method": method.name,
        "species": annotated.species,
        "classes": annotated.scheme,
        "site_source": annotated.site_source,
        "tumours": screened.tumours["dropped"].null_count(),
        "cohort_id": "c" + hashlib.sha256(mutations["pos"].to_numpy().tobytes()).hexdigest()[:12],
    }
    engineered = dict(annotated.genes.filter("engineered").select("gene_id", "gene").rows())
    set_aside = pl.concat([annotated.set_aside, screened.set_aside], rechunk=False)
    return Cohort(
        mutations=Table(mutations, {**facts, "engineered": engineered, **_atlas_facts(annotated)}),
        sites=Table(sites, facts),
        tumours=Table(TUMOURS.conform(screened.tumours), facts),
        set_aside=Table(set_aside, facts),
        checks=checks,
        notes=annotated.notes,
    )


def _atlas_facts(annotated: Annotated) -> dict[str, object]:
    """What later steps need to follow the choice of atlas, or to apply another."""
    if not annotated.method.uses_atlas:
        return {}
    if not (atlas := annotated.atlas):
        return {"assembly": annotated.assembly, "atlas": NO_ATLAS}
    return {"assembly": annotated.assembly, "atlas": atlas.id, "atlas_is_bundled": atlas.is_bundled}


def _with_dashes(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col("ref", "alt").replace("", "-"))
