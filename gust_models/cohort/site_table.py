"""Each gene's sites, by class of substitution."""

import numpy as np
import polars as pl

from gust_models.annotation.annotated import Annotated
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
