"""Equation 1 as the paper writes it, and one-gene tables to estimate from."""

import numpy as np
import polars as pl

from gust_models.files.tables import Table
from gust_models.screening.tables import MUTATIONS, SITES


def log_likelihood(observed, sites, log_omega, log_phi):
    """Of one gene, whose arrays are [class, (neutral, missense, truncating)], on any grid."""
    omega, phi = np.exp(log_omega), np.exp(log_phi)
    total = 0
    for (s, m, n), (neutral, missense, truncating) in zip(observed, sites, strict=True):
        whole = neutral + omega * missense + phi * truncating
        total = total + m * log_omega + n * log_phi - (s + m + n) * np.log(whole)
    return total


def step_tables(mutations, sites, method="paper"):
    """From rows of gene_id, class and consequence; and of gene_id, class and site counts."""
    facts = {
        "method": method,
        "species": "any",
        "classes": "seven",
        "site_source": "reference",
        "tumours": 1,
        "cohort_id": "c",
    }
    mutations = mutations.with_columns(
        gene="gene_id", input_gene="gene_id", sample=pl.lit("t"), protein_length=100
    )
    sites = sites.with_columns(splice=0, place=pl.col("gene_id").rank("dense"))
    return Table(MUTATIONS.conform(mutations), facts), Table(SITES.conform(sites), facts)
