"""Each mutation's probability of being a driver, and what the atlas knows of its residue.

In a gene that drives, a mutation is extra in either of two ways: its residue is a hotspot, or
mutations of its kind are in excess anywhere in the gene.
"""

import numpy as np
import polars as pl
from scipy.special import expit, logsumexp

from gust_models.atlas.atlas import Atlas
from gust_models.vocabulary import DRIVER_ROLES, INFRAME, MISSENSE, SYNONYMOUS, TRUNCATING

LIKELY = 0.5
_KINDS = (MISSENSE, INFRAME, "truncating")
# How often each of those is in excess, away from hotspots, in an oncogene and in a suppressor.
_IN_EXCESS = np.array([[0.3, 0.3, 0.05], [0.7, 0.3, 0.97]])
# How many extra mutations there may be; and a passenger's rate against its expectation.
_EXTRA = np.geomspace(0.7, 700, 13)
_RATES, _RATE_WEIGHTS = np.array([0.6, 1, 1.7]), np.log([0.25, 0.5, 0.25])
# Single residues differ far more in how readily they mutate.
_RESIDUE_RATES, _RESIDUE_WEIGHTS = np.array([0.5, 3, 15]), np.log([0.85, 0.13, 0.02])
_HOTSPOTS_A_GENE = 2


def driver_mutations(
    mutations: pl.DataFrame, genes: pl.DataFrame, atlas: Atlas | None
) -> pl.DataFrame:
    """The protein-altering `mutations` of drivers and of the atlas's genes, with `p_driver`."""
    known = genes.filter(pl.col("call").is_in(DRIVER_ROLES) | pl.col("atlas_odds").is_not_null())
    expected = pl.concat_list(f"expected_{kind}" for kind in _KINDS)
    known = known.select(
        "gene_id", "call", "p_og", "p_tsg", "atlas_odds", "atlas_role", expected=expected
    )
    kinds = {MISSENSE: 0, INFRAME: 1, **dict.fromkeys(TRUNCATING, 2)}
    site = pl.coalesce("residue", -pl.col("pos"))
    rows = (
        mutations.filter(pl.col("consequence") != SYNONYMOUS)
        .join(known, on="gene_id", maintain_order="left")
        .with_columns(kind=pl.col("consequence").replace_strict(kinds, default=0), site=site)
        .with_columns(cohort_tumours=pl.col("individual").n_unique().over("gene_id", "site"))
    )
    rows = _with_atlas(rows, atlas)
    # The published method has no neutral model, and so no share of extra mutations.
    if rows.is_empty() or rows["expected"].list.first().has_nulls():
        return rows.with_columns(p_driver=pl.lit(None, pl.Float64))
    rows = rows.with_columns(extra=_extra(rows))
    # A gene's probability is that one of its mutations drives. One that was too rarely mutated
    # to be scored is no likelier a driver than not.
    unscored = pl.lit(pl.Series(expit(rows["atlas_odds"].to_numpy()))).clip(upper_bound=LIKELY)
    drives = pl.coalesce(pl.col("p_og") + pl.col("p_tsg"), unscored)
    any_extra = 1 - (1 - pl.col("extra")).product().over("gene_id")
    return rows.with_columns(p_driver=(drives * pl.col("extra") / any_extra).clip(0, 1).round(3))


def _extra(rows: pl.DataFrame) -> np.ndarray:
    """For each mutation, the chance that it is one of its gene's extra ones."""
    kind, expected = rows["kind"].to_numpy(), np.array(rows["expected"].to_list()) + 1e-3
    length, driving = rows["protein_length"].fill_null(500).to_numpy(), rows["driving"].to_numpy()
    is_hot = (_HOTSPOTS_A_GENE / length + (driving - 1).clip(0) / (driving + 2)).clip(max=0.99)
    at_site = expected.sum(axis=1) / length
    at_hotspot = _share_extra(
        rows["cohort_tumours"].to_numpy(), at_site, is_hot, _RESIDUE_RATES, _RESIDUE_WEIGHTS
    )
    oncogene = pl.col("p_og") / (pl.col("p_og") + pl.col("p_tsg"))
    role = rows.select(oncogene.fill_nan(None).fill_null(pl.col("atlas_role") > 0)).to_series()
    is_og = role.fill_null(0.5).to_numpy()
    in_excess = is_og * _IN_EXCESS[0, kind] + (1 - is_og) * _IN_EXCESS[1, kind]
    # The gene's other mutations of this kind, as far as no hotspot explains them; and this one.
    others = pl.col("share").sum().over("gene_id", "kind") - pl.col("share")
    seen = rows.with_columns(share=1 - at_hotspot).select(others + 1).to_series().to_numpy()
    anywhere = _share_extra(
        seen, expected[np.arange(len(kind)), kind], in_excess, _RATES, _RATE_WEIGHTS
    )
    return (1 - (1 - at_hotspot) * (1 - anywhere)).clip(1e-6, 1)


def _share_extra(
    seen: np.ndarray,
    expected: np.ndarray,
    prior: np.ndarray,
    rates: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """The posterior mean share of `seen` that is extra, when any is with the chance `prior`."""
    extra, neutral = np.r_[0, _EXTRA][:, None, None], rates[:, None] * expected
    priors = np.log([1 - prior, *[prior / len(_EXTRA)] * len(_EXTRA)])[:, None] + weights[:, None]
    fits = seen * np.log(extra + neutral) - extra - neutral + priors
    fits = fits.reshape(-1, len(seen))
    shares = (extra / (extra + neutral)).reshape(fits.shape)
    return (np.exp(fits - logsumexp(fits, axis=0)) * shares).sum(axis=0)


def _with_atlas(rows: pl.DataFrame, atlas: Atlas | None) -> pl.DataFrame:
    if atlas is None:
        return rows.with_columns(driving=0.0)
    keys = {"gene_id": "human_gene_id", "residue": "human_residue"}
    p = (pl.col("p_og") + pl.col("p_tsg")) * pl.col("consequence").is_in([MISSENSE, INFRAME])
    seen = (
        atlas.changes.filter(pl.col("gene_id").is_in(rows["human_gene_id"].implode()))
        .join(atlas.drivers, on=["cohort", "gene_id"])
        .group_by(*keys)
        .agg(atlas_tumours=pl.col("tumours").sum(), driving=(pl.col("tumours") * p).sum().round(3))
        .rename(keys)
    )
    residue = pl.col("human_residue")
    domains = (
        rows.select(keys.values())
        .unique()
        .join(atlas.domains, left_on="human_gene_id", right_on="gene_id")
        .filter(residue.is_between("start", "end"))
    )
    for known in (
        seen,
        domains[*keys.values(), "domain"],
        atlas.genes.select("protein", human_gene_id="gene_id"),
    ):
        on = [name for name in keys.values() if name in known.columns]
        rows = rows.join(known, on=on, how="left", maintain_order="left")
    # What follows the residue's number carries over, unless it names a second residue.
    change = (
        pl.col("protein_change").str.extract(r"^p\.[A-Z*]\d+([^_]*)$").str.replace(r"fs.*", "fs")
    )
    change = change.fill_null(
        pl.when(consequence=MISSENSE)
        .then(pl.lit("?"))
        .otherwise(pl.lit(" ") + pl.col("consequence"))
    )
    return rows.with_columns(
        pl.col("driving").fill_null(0),
        atlas_tumours=pl.when(residue.is_not_null()).then(pl.col("atlas_tumours").fill_null(0)),
        human_change=pl.format(
            "p.{}{}{}", pl.col("protein").str.slice(residue - 1, 1), residue, change
        ),
    ).drop("protein")
