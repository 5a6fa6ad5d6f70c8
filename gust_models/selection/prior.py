"""What the atlas adds to a cohort's own evidence.

If a gene drives, a share of the tumours get one more mutation, which falls where the atlas's extra
mutations fell. Its other mutations follow the cohort's neutral model. The atlas's cohorts tell how
likely each share is, and those that this cohort resembles tell most.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.special import log_softmax, logsumexp, softmax

from gust_models.atlas.atlas import EXPECTED_INFRAME, Atlas
from gust_models.atlas.matching import overlapping_cohorts, with_human_residues
from gust_models.files.tables import Table
from gust_models.genes.orthologues import human_orthologues
from gust_models.genes.table import ASSEMBLIES
from gust_models.selection.neutral import tail
from gust_models.vocabulary import INFRAME, MISSENSE, TRUNCATING

KINDS = (MISSENSE, INFRAME, "truncating")
_SHARES = np.geomspace(0.005, 0.9, 10)
# Most drivers are rare ones.
_USUAL_SHARES = softmax(-0.4 * np.log(_SHARES))
# The standard deviation of a driver's log share between studies of one cancer type.
_SHARE_SPREAD = 0.5
# A cohort finds about two in three of the drivers that it has in this many tumours.
_FOUND_AT = 8
# Extra mutations of each kind that any driver is granted, before the atlas has shown its own.
_PRIOR_KINDS = np.array([1.0, 0.15, 1.0])
# Residues that recur are partly just mutable, like CpG sites.
_HOTSPOT_MUTABILITY = 4.0
_RESIDUE_SHAPE = 0.25
_REACH = 8
# A passenger's true rate against its expectation: points of a log-normal, and their weights.
_RATES = np.exp(0.45 * np.arange(-2, 4))
_RATE_WEIGHTS = np.log([0.06, 0.24, 0.39, 0.23, 0.06, 0.02])
# A cohort is of a kind that the atlas lacks, and has this many times the usual drivers;
_RICHNESS = np.array([0.003, 0.1, 0.35, 1, 2])
# or this much of its prior is one cancer type's own.
_LIKENESS = np.array([0.5, 0.85])
_UNLIKE_ANY = 0.5
_RESEMBLANCES_SHOWN = 4
_MAX_ODDS, _MAX_ROLE_ODDS = 50, 5
_SURE_HOTSPOT = 0.9
_EXOME_GENES = 10_000

_kind = pl.col("consequence").replace_strict(
    {MISSENSE: 0, INFRAME: 1, **dict.fromkeys(TRUNCATING, 2)}, default=None
)


@dataclass(frozen=True)
class Profiles:
    """Where each atlas gene's driver mutations fall. Arrays are over the atlas's genes."""

    # [gene, KINDS], summing to one.
    kinds: np.ndarray
    # Of missense mutations, the share that lies outside hotspots.
    diffuse: np.ndarray
    lengths: np.ndarray
    # row, residue, tumours, cancer_types, hot (the chance that it is a hotspot), peak (its share of
    # the gene's missense drivers) and weight (its drivers of both kinds).
    residues: pl.DataFrame
    # Extra mutations, in the cohorts that it drives: missense or in-frame, and scattered stops.
    gain: np.ndarray
    loss: np.ndarray
    # The mean log odds of an oncogene in those cohorts, and how many they are.
    role: np.ndarray
    driven: np.ndarray

    @classmethod
    def of(cls, atlas: Atlas) -> Self:
        count, drivers = len(atlas.genes), _with_rows(atlas.drivers, atlas)
        p = pl.col("p_og") + pl.col("p_tsg")

        def total(values: pl.Expr) -> np.ndarray:
            return np.bincount(
                drivers["row"], drivers.select(values.cast(float)).to_series(), count
            )

        def extra(seen: str, kind: str) -> np.ndarray:
            return total(p * (pl.col(seen) - pl.col(f"expected_{kind}"))).clip(0)

        lengths = atlas.genes["protein_length"].to_numpy().astype(float)
        is_missense = pl.col("consequence") == MISSENSE
        residues = (
            _with_rows(atlas.changes, atlas)
            .filter(_kind < 2)
            .drop_nulls("residue")
            .join(atlas.cohorts.select("cohort", "cancer_type"), on="cohort")
            .join(drivers.select("cohort", "row", p=p), on=["cohort", "row"])
            .group_by("row", "residue")
            .agg(
                pl.col("tumours").sum(),
                missense=pl.col("tumours").filter(is_missense).sum(),
                cancer_types=pl.col("cancer_type").n_unique(),
                weight=(pl.col("tumours") * pl.col("p")).sum(),
            )
            .sort("row", "residue")
        )
        row, seen = residues["row"].to_numpy(), residues["missense"].to_numpy()
        neutral = (total(pl.col("expected_missense")) / lengths)[row]
        hot = (seen > 1) / (1 + lengths[row] * tail(seen, neutral, _RESIDUE_SHAPE))
        peak = hot * (seen - neutral).clip(0)
        peaks = np.bincount(row, peak, count)
        kinds = np.column_stack([extra(kind, kind) for kind in KINDS])
        gain = kinds[:, :2].sum(axis=1)
        kinds[:, 0] = np.maximum(kinds[:, 0], peaks)
        kinds += _PRIOR_KINDS
        role = ((pl.col("p_og") + 1e-3) / (pl.col("p_tsg") + 1e-3)).log()
        role = role.clip(-_MAX_ROLE_ODDS, _MAX_ROLE_ODDS)
        return cls(
            kinds=kinds / kinds.sum(axis=1, keepdims=True),
            diffuse=np.maximum(1 - peaks / kinds[:, 0], 0.02),
            lengths=lengths,
            residues=residues.with_columns(hot=hot, peak=peak / kinds[row, 0]),
            gain=gain,
            role=total(p * role) / (total(p) + 0.3),
            driven=total(p >= 0.5).astype(int),
            loss=extra("scattered", "truncating"),
        )

    def enrichment(self, calls: pl.DataFrame) -> np.ndarray:
        """How many times likelier each call's residue is for a driver than for a passenger."""
        row, length = calls["row"].to_numpy(), self.lengths[calls["row"]]
        places = (self.residues["row"].to_numpy() << 32) + self.residues["residue"].to_numpy()
        asked = (row << 32) + calls["human_residue"].fill_null(0).to_numpy()
        # Hotspots count for less than their size, since they say little of their surroundings.
        summed = np.r_[0, np.cumsum(np.sqrt(self.residues["weight"].to_numpy()))]

        def between(first: np.ndarray, last: np.ndarray) -> np.ndarray:
            return (
                summed[np.searchsorted(places, last, "right")]
                - summed[np.searchsorted(places, first)]
            )

        whole, near = between(row << 32, (row + 1) << 32), between(asked - _REACH, asked + _REACH)
        even = 5 + 0.25 * whole
        region = (even + near * length / (2 * _REACH + 1)) / (even + whole)
        peak = calls["peak"].fill_null(0).to_numpy()
        missense = self.diffuse[row] * region + peak * length / _HOTSPOT_MUTABILITY
        located = np.select([calls["kind"] == 0, calls["kind"] == 1], [missense, region], 1)
        return np.where(calls["human_residue"].is_null(), 1, located)


def with_atlas(features: Table, mutations: Table, gene_ids: pl.Series, atlas: Atlas) -> Table:
    """Fill the ATLAS_COLUMNS. `gene_ids` are all the genes that were sequenced."""
    species, rows = features.facts["species"], mutations.rows
    if mutations.facts.get("atlas") != atlas.id:
        rows = with_human_residues(rows, atlas, species, mutations.facts.get("assembly"))
    overlap = overlapping_cohorts(rows, atlas) if species == "human" else {}
    facts = {**features.facts, "atlas": atlas.id, "atlas_version": atlas.version}
    facts["atlas_left_out"] = overlap
    atlas = atlas.without(overlap)
    altered = rows.filter(_kind.is_not_null())["human_gene_id"]
    if not altered.is_in(atlas.genes["gene_id"].implode()).any():
        return Table(features.rows, facts)
    is_sequenced = _are_sequenced(atlas, gene_ids, mutations.facts)
    evidence, resemblance = _evidence(atlas, rows, features.rows, is_sequenced.to_numpy())
    evidence = evidence.with_columns(pl.col(pl.Float64).round(4) + 0.0)
    facts |= {
        "atlas_cohorts": len(atlas.cohorts),
        "atlas_tumours": atlas.cohorts["tumours"].sum(),
        "atlas_coverage": round(is_sequenced.sum() / len(is_sequenced), 3),
        "atlas_weights": dict(atlas.weights),
        "resemblance": resemblance,
    }
    return Table(features.rows.update(evidence, on="gene_id"), facts)


def _are_sequenced(atlas: Atlas, gene_ids: pl.Series, facts: Mapping[str, Any]) -> pl.Series:
    """The atlas's genes in which a lack of mutations means something: no engineered one does."""
    genes, species = pl.DataFrame({"gene_id": gene_ids, "gene": gene_ids}), facts["species"]
    engineered = pl.DataFrame(list(facts.get("engineered", {}).items()), genes.schema, orient="row")
    sequenced, designed = (
        atlas.genes["gene_id"].is_in(human_orthologues(part, species)["human_gene_id"].implode())
        for part in (genes, engineered)
    )
    # In other species, the tables name only the mutated genes.
    return (
        ~designed
        if species not in ASSEMBLIES and len(genes) > _EXOME_GENES
        else sequenced & ~designed
    )


def _evidence(
    atlas: Atlas, mutations: pl.DataFrame, features: pl.DataFrame, is_sequenced: np.ndarray
) -> tuple[pl.DataFrame, list[dict[str, Any]]]:
    """A row for each of the atlas's genes that is altered, and the cancer types resembled."""
    profiles, tumours = Profiles.of(atlas), mutations["individual"].n_unique()
    expected = features.select(
        "gene_id",
        expected=pl.concat_list("expected_missense", EXPECTED_INFRAME, "expected_truncating"),
    )
    calls = (
        _with_rows(mutations, atlas, "human_gene_id")
        .with_columns(kind=_kind)
        .drop_nulls("kind")
        .join(expected, on="gene_id", maintain_order="left")
        .join(
            profiles.residues.rename({"residue": "human_residue"}),
            on=["row", "human_residue"],
            how="left",
            maintain_order="left",
        )
    )
    row, kind = calls["row"].to_numpy(), calls["kind"].to_numpy()
    passengers = calls["expected"].list.to_array(len(KINDS)).to_numpy() + 1e-4
    ratios = profiles.kinds[row, kind] * profiles.enrichment(calls)
    ratios /= passengers[np.arange(len(row)), kind]
    totals = np.zeros(len(atlas.genes))
    totals[row] = passengers.sum(axis=1)
    extra = np.outer(is_sequenced | (totals > 0), tumours * _SHARES)
    priors, log_weights, types = _priors(atlas)
    factors = _log_bayes_factors(row, ratios, totals, extra)
    odds, components = _posterior(factors, extra, priors, log_weights)
    genes = _described(calls, atlas, profiles)
    at = genes["row"].to_numpy()
    genes = genes.drop("row").with_columns(
        atlas_odds=odds[at].clip(-_MAX_ODDS, _MAX_ODDS),
        atlas_prior=np.log(components @ priors.sum(axis=2))[at],
        atlas_role=profiles.role[at],
        atlas_gain=profiles.gain[at],
        atlas_loss=profiles.loss[at],
    )
    return genes, _resemblance(components, types)


def _posterior(
    factors: np.ndarray, extra: np.ndarray, priors: np.ndarray, log_weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's log odds that a mutation seen in it drives, and each component's probability.

    A gene may drive the cancer type although none of these tumours' mutations does.
    """
    scale = np.maximum(factors.max(axis=1), 0)
    some = np.exp(factors - scale[:, None]) * -np.expm1(-extra - factors)
    with np.errstate(divide="ignore"):
        driven = np.log(np.einsum("cgk,gk->cg", priors, some).clip(0)) + scale
    idle = np.log1p(np.einsum("cgk,gk->cg", priors, np.expm1(-extra)))
    either = np.logaddexp(driven, idle)
    components = log_softmax(log_weights + either.sum(axis=1))
    odds = [logsumexp(components[:, None] + part - either, axis=0) for part in (driven, idle)]
    return odds[0] - odds[1], np.exp(components)


def _log_bayes_factors(
    row: np.ndarray, ratios: np.ndarray, expected: np.ndarray, extra: np.ndarray
) -> np.ndarray:
    """[gene, share] for two Poisson processes. `ratios` are each call's densities under them."""
    rates = np.column_stack([np.zeros(len(row)), extra[row] * ratios[:, None]])[:, :, None] + _RATES
    fits = np.zeros((len(expected), *rates.shape[1:]))
    np.add.at(fits, row, np.log(rates))
    fits = logsumexp(fits + _RATE_WEIGHTS - expected[:, None, None] * _RATES, axis=2)
    return fits[:, 1:] - fits[:, :1] - extra


def _priors(atlas: Atlas) -> tuple[np.ndarray, np.ndarray, list[str | None]]:
    """[component, gene, share], each component's log weight, and its cancer type if it has one."""
    types = atlas.cohorts["cancer_type"].unique().sort()
    cohorts = atlas.cohorts.with_row_index("place")
    drivers = _with_rows(atlas.drivers, atlas).join(cohorts, on="cohort")
    excess = pl.sum_horizontal(pl.col(kind) - pl.col(f"expected_{kind}") for kind in KINDS)
    p, extra, size = drivers.select(pl.col("p_og") + pl.col("p_tsg"), excess.clip(1), "tumours")
    gaps = np.log(_SHARES) - (extra / size).log().to_numpy()[:, None]
    shares = softmax(-(gaps**2) / (2 * (_SHARE_SPREAD**2 + 1 / extra.to_numpy()[:, None])), axis=1)
    found = np.zeros((len(cohorts), len(atlas.genes), len(_SHARES)))
    found[drivers["place"], drivers["row"]] = p.to_numpy()[:, None] * shares
    missed = np.exp(-np.outer(cohorts["tumours"], _SHARES) / _FOUND_AT)[:, None]
    # [type, cohort]: a type's larger cohorts speak for it.
    votes = (types.to_numpy()[:, None] == cohorts["cancer_type"].to_numpy()) * cohorts[
        "tumours"
    ].to_numpy()
    votes = votes / votes.sum(axis=1, keepdims=True)
    summed = np.tensordot(votes.sum(axis=0), found, 1)
    driven = summed.sum(axis=1, keepdims=True)
    usual = (summed + 2 * _USUAL_SHARES) / (driven + 2) * driven / (len(types) + 2)
    own = np.tensordot(votes, found + (1 - found.sum(axis=2, keepdims=True)) * usual * missed, 1)
    driven = usual.sum(axis=1, keepdims=True)
    unlike = [usual * richness / (1 + (richness - 1) * driven) for richness in _RICHNESS]
    like = [likeness * own + (1 - likeness) * usual for likeness in _LIKENESS]
    labels = [None] * len(unlike) + types.to_list() * len(like)
    weights = np.r_[
        np.full(len(unlike), _UNLIKE_ANY / len(unlike)),
        np.full(len(labels) - len(unlike), (1 - _UNLIKE_ANY) / (len(labels) - len(unlike))),
    ]
    return np.concatenate([unlike, *like]), np.log(weights), labels


def _resemblance(chances: np.ndarray, types: list[str | None]) -> list[dict[str, Any]]:
    rows = pl.DataFrame({"cancer_type": types, "probability": chances})
    rows = rows.group_by("cancer_type").sum().with_columns(pl.col("probability").round(3))
    rows = rows.sort("probability", "cancer_type", descending=[True, False])
    return rows.filter(pl.col("probability") >= 0.01).head(_RESEMBLANCES_SHOWN).to_dicts()


def _described(calls: pl.DataFrame, atlas: Atlas, profiles: Profiles) -> pl.DataFrame:
    """For each gene, the best known of the hotspots that it is hit at, and that in words."""
    best = (
        calls.filter(pl.col("consequence") == MISSENSE, pl.col("hot") > _SURE_HOTSPOT)
        .with_columns(hits=pl.len().over("row", "human_residue"), atlas_hotspot="tumours")
        .sort("tumours", "human_residue", "protein_change")
        .unique("row", keep="last")
        .select("row", "hits", "human_residue", "cancer_types", "protein_change", "atlas_hotspot")
    )
    genes = calls.select("gene_id", "row").unique().join(best, on="row", how="left")
    known = atlas.genes[genes["row"]].with_columns(driven=profiles.driven[genes["row"]])
    residue = pl.col("human_residue")
    human = pl.concat_str(pl.col("protein").str.slice(residue - 1, 1), residue, ignore_nulls=True)
    own = (pl.col("protein_change").str.extract(r"^p\.([A-Z]\d+)") + ", ").fill_null("")
    types, cohorts = _counted("cancer_types", "cancer type"), _counted("driven", "other cohort")
    reason = pl.coalesce(
        pl.format("{} at {}human {}: {} tumours in {}", "hits", own, human, "atlas_hotspot", types),
        pl.when(pl.col("driven") > 0).then(pl.format("human {} drives {}", "gene", cohorts)),
        pl.format("human {} is suggestive in other cohorts", "gene"),
    )
    return genes.hstack(known.select("gene", "protein", "driven")).select(
        "gene_id", "row", pl.col("atlas_hotspot").fill_null(0), atlas_reason=reason
    )


def _counted(name: str, noun: str) -> pl.Expr:
    words = pl.when(pl.col(name) == 1).then(pl.lit(noun)).otherwise(pl.lit(f"{noun}s"))
    return pl.format("{} {}", name, words)


def _with_rows(rows: pl.DataFrame, atlas: Atlas, key: str = "gene_id") -> pl.DataFrame:
    places = atlas.genes.select(pl.col("gene_id").alias(key), row=pl.row_index().cast(pl.Int64))
    return rows.join(places, on=key, maintain_order="left")
