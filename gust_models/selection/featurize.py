"""One row of features for each mutated gene."""

from pathlib import Path

import polars as pl

from gust_models.atlas.atlas import Atlas, atlas_for
from gust_models.conservation.rates import residue_rates
from gust_models.files.tables import Table
from gust_models.methods import method_named
from gust_models.screening.tables import same_cohort
from gust_models.selection.estimate import Counts
from gust_models.selection.residues import with_peaks
from gust_models.selection.tables import FEATURES
from gust_models.vocabulary import FRAMESHIFT, KINDS, MISSENSE, NONSENSE


def featurize(
    mutations: Table,
    sites: Table,
    selection: Table,
    conservation: Table | None = None,
    atlas: Atlas | str | Path | bool = True,
) -> Table:
    """The papers' features and, under the default method, the evidence against neutrality.

    `atlas` is one to use, False for none, or True to follow annotate.
    """
    facts = same_cohort(mutations, sites, selection)
    method = method_named(facts["method"])
    facts["feature_version"] = method.feature_version
    rates = (
        residue_rates(mutations.rows, conservation) if conservation else pl.lit(None, pl.Float64)
    )
    rows = published_features(selection.rows, mutations.rows.with_columns(rate=rates))
    if method.has_evidence:
        # Imported here so that the published method does not wait for scipy.
        from gust_models.selection.evidence import evidence_features

        counts = Counts.of(mutations.rows, sites.rows)
        evidence, facts["mutations_needed"] = evidence_features(counts, rows["gene_id"])
        rows = rows.hstack(evidence)
    # What is in memory must equal what is on disk; adding zero turns -0.0 into 0.0.
    rows = rows.with_columns(pl.col("^dnds_.*$").round_sig_figs(3))
    features = Table(FEATURES.conform(rows).with_columns(pl.col(pl.Float64).round(4) + 0.0), facts)
    if method.uses_atlas and (chosen := atlas_for(atlas, mutations.facts)):
        from gust_models.selection.prior import with_atlas

        return with_atlas(features, mutations, counts.gene_ids, chosen)
    return features


def published_features(counts: pl.DataFrame, mutations: pl.DataFrame) -> pl.DataFrame:
    """`counts`, a row for each gene, with the features of `mutations`, which have a `rate`."""
    total = pl.sum_horizontal(KINDS)
    summit = pl.col("summit").fill_null(0)
    return (
        counts.join(_hotspots(mutations), on="gene_id", how="left", maintain_order="left")
        .join(_truncations(mutations), on="gene_id", how="left", maintain_order="left")
        .with_columns(
            r_missense=_share(pl.col(MISSENSE), total),
            r_truncating=_share(pl.col(NONSENSE) + pl.col(FRAMESHIFT), total),
            r_peak=_share(pl.col("peaks").fill_null(0), pl.col(MISSENSE)),
            r_summit=_share(summit.clip(lower_bound=1), pl.col(MISSENSE)),
            c_summit=pl.when(summit > 1).then(summit).otherwise(0),
            r_length=pl.col("r_length").fill_null(0),
            e_summit=pl.when(summit > 1).then("e_summit").otherwise("e_gene"),
            summit_start=pl.when(summit > 1).then("summit_start"),
            summit_end=pl.when(summit > 1).then("summit_end"),
        )
        .drop("summit", "peaks")
    )


def _hotspots(mutations: pl.DataFrame) -> pl.DataFrame:
    missense = mutations.filter(pl.col("consequence") == MISSENSE)
    in_summit = pl.when("in_summit")
    return (
        with_peaks(missense.select("gene_id", "residue", "rate"))
        .group_by("gene_id")
        .agg(
            summit=pl.col("in_summit").sum(),
            peaks=pl.col("in_peak").sum(),
            summit_start=in_summit.then("residue").min(),
            summit_end=in_summit.then("residue").max(),
            e_gene=pl.col("rate").mean(),
            e_summit=in_summit.then("rate").mean(),
        )
    )


def _truncations(mutations: pl.DataFrame) -> pl.DataFrame:
    along = (pl.col("residue") / pl.col("protein_length")).clip(0, 1)
    truncating = mutations.filter(pl.col("consequence").is_in([NONSENSE, FRAMESHIFT]))
    return truncating.group_by("gene_id").agg(r_length=along.mean())


def _share(part: pl.Expr, whole: pl.Expr) -> pl.Expr:
    return pl.when(whole > 0).then(part / whole).otherwise(0.0)
