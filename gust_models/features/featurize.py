"""One row of features for each mutated gene."""

import polars as pl

from gust_models.cohort.tables import same_cohort
from gust_models.conservation.rates import residue_rates
from gust_models.errors import GustError
from gust_models.features.published import published_features
from gust_models.features.table import FEATURES
from gust_models.files.tables import Table
from gust_models.methods import FEATURE_VERSIONS, METHODS, PAPER
from gust_models.selection.counts import Counts


def featurize(
    mutations: Table, sites: Table, selection: Table, conservation: Table | None = None
) -> Table:
    """The papers' features and, under the default method, the evidence against neutrality."""
    facts = same_cohort(mutations, sites, selection)
    if facts["method"] not in METHODS:
        raise GustError(f"a table's method is none of {', '.join(METHODS)}; write it again")
    facts["feature_version"] = FEATURE_VERSIONS[facts["method"]]
    rates = (
        residue_rates(mutations.rows, conservation) if conservation else pl.lit(None, pl.Float64)
    )
    rows = published_features(selection.rows, mutations.rows.with_columns(rate=rates))
    if facts["method"] != PAPER:
        # Imported here so that the published method does not wait for scipy.
        from gust_models.features.evidence import evidence_features

        counts = Counts.of(mutations.rows, sites.rows)
        evidence, facts["mutations_needed"] = evidence_features(counts, rows["gene_id"])
        rows = rows.hstack(evidence)
    # What is in memory must equal what is on disk; adding zero turns -0.0 into 0.0.
    return Table(FEATURES.conform(rows).with_columns(pl.col(pl.Float64).round(4) + 0.0), facts)
