"""Why a variant recurs: by chance, under selection, or falsely, being inherited or an artefact.

Each cause has a rate, which is how many variants with so many carriers it would give this gene,
and a likelihood for who the carriers are and what their allele fractions. The false variants' rate
and habits are learnt from the cohort itself, by expectation-maximisation. Silent variants anchor
them, since selection makes none.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import logsumexp, softmax

from gust_models.atlas.atlas import Atlas
from gust_models.screening.variants import (
    BOTH,
    DRIVER_GENES,
    DRIVES,
    IS_INDEL,
    NOISY,
    STATES,
    TROUBLED,
    company,
    distinct_variants,
    log_priors,
    troubled_genes,
)

_ROUNDS = 6
# Mutational processes favour few contexts: as if only this share of sites could mutate.
_MUTABLE_SITES = 0.03
# Rates are for each e-fold of carriers. A driver gene has this many hotspots, and a clean pipeline
# this many artefacts in all, which are rare: they thin out by this power of the share unaffected.
_HOTSPOTS, _USUAL_ARTEFACTS, _RARITY = 0.5, 0.1, 6
# As many again are in nearly every tumour, where the reference is not the animals' own genome.
_UNIVERSALITY = 24
# Variants of one cause tell about those whose log count of carriers is this near.
_CARRIER_SPREAD = 0.5
# Of false substitutions; and the false indels that come with each.
_SILENT_SHARE, _INDELS_EACH = 0.3, 0.1
# False variants in a troubled gene.
_IN_TROUBLED_GENE = 2
# The share of its carriers that a linked variant takes from those that it is linked with.
_LINKAGE = (0.5, 0.9)
# Bounds the cost, which then grows no faster than the calls.
_MAX_PARTNERS = 1000
# Habits, as shares of true mutations and of false ones before the cohort has shown its own.
# Carriers: unrelated, those with many false variants, or those of one. Drivers keep to subtypes.
_CARRIER_HABITS = (0.998, 0.001, 0.001), (0.4, 0.3, 0.3)
# The share of carriers with a second recurrent variant in the gene: few, two hits, or a haplotype.
_TOGETHER = 0.05, 0.4, 0.9
_HAPLOTYPE_HABITS = (0.85, 0.148, 0.002), (0.6, 0.2, 0.2)
# Allele fractions: like the tumour's others, clonal, near a half or one, or far down.
_FRACTION_HABITS = (0.45, 0.5, 0.03, 0.02), (0.3, 0.1, 0.3, 0.3)


def false_recurrence(
    calls: pl.DataFrame, sites: pl.DataFrame, atlas: Atlas | None, assembly: str | None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The recurrent variants, with `p_false` and its chief `sign`; and genes, with `p_troubled`.

    `calls` has each individual's variants once, by position, and `sites` each gene's number.
    """
    calls = calls.with_columns(
        carriers=pl.len().over("variant").cast(int), person=pl.col("individual").rank("dense") - 1
    )
    distinct = distinct_variants(calls, sites, atlas, assembly)
    variants, fits = company(distinct)
    selected, false, signs = _fitted(variants, fits, calls) if len(variants) else np.zeros((3, 0))
    variants = variants.select("variant", "gene_id", "atlas_tumours").with_columns(
        selected=pl.Series(selected, dtype=pl.Float64),
        p_false=pl.Series(false, dtype=pl.Float64).round(3),
        sign=pl.Series(signs).cast(pl.String),
    )
    # False variants are a sign of trouble, and one selected variant makes a driver.
    is_false = pl.col("variant").is_in(
        variants.filter(pl.col("p_false") > 0.5)["variant"].implode()
    )
    genes = troubled_genes(
        distinct.with_columns(kind=pl.when(is_false).then(NOISY).otherwise("kind"))
    )
    genes = genes.join(
        variants.group_by("gene_id").agg(pl.col("selected").max()), "gene_id", "left"
    )
    p_troubled = (pl.col("p_troubled") * (1 - pl.col("selected").fill_null(0))).round(3)
    genes = genes.select("gene_id", p_troubled).filter(pl.col("p_troubled") > 0.01)
    return variants.drop("gene_id", "selected"), genes


def _fitted(
    variants: pl.DataFrame, fits: np.ndarray, calls: pl.DataFrame
) -> tuple[np.ndarray, ...]:
    """Each variant's probabilities of being selected and false, and its chief sign of that."""
    shared = calls.filter(pl.col("carriers") > 1)
    shared = shared.with_columns(row=pl.col("variant").rank("dense") - 1)
    sharing, fractions = _Sharing(shared, calls, variants), _fractions(shared, calls)
    haplotypes = _haplotypes(shared)
    rates = _Rates(variants, len(sharing.chances), calls.select(IS_INDEL.mean()).item())
    gene, known = variants["gene"].to_numpy(), np.log(variants["known_false"].to_numpy())
    genes = variants.unique("gene", keep="first").sort("gene")
    # [state, 1], for whether the gene drives and whether it is troubled.
    drives, troubles = (np.isin(STATES, [state, BOTH])[:, None] for state in (DRIVES, TROUBLED))
    is_false, troubled = np.zeros(len(variants)), 0.0
    for _ in range(_ROUNDS):
        support = {"known from elsewhere": known, haplotypes.name: haplotypes.log_ratio(is_false)}
        for signal in (fractions, sharing.signal(is_false)):
            # A driver's variants all keep to its subtype, so that says one thing, not several.
            ratio = signal.log_ratio(is_false)
            support[signal.name] = np.minimum(ratio, ratio / rates.altering)
        scattered, in_gene = rates.false(is_false)
        evidence = np.exp(sum(support.values())) * ~variants["trusted"].to_numpy()
        # Where a gene also drives, that accounts for its many variants.
        selected, false = drives * rates.selected, troubles * in_gene * rates.amount**~drives
        false = (scattered + false) * evidence
        total = rates.chance + selected + false
        own = [np.bincount(gene, np.log(part)) for part in total]
        states = softmax(fits + log_priors(genes, troubled) + own, axis=0)
        is_selected, is_false = ((states[:, gene] * r / total).sum(0) for r in (selected, false))
        is_troubled = (states * troubles).sum(axis=0)
        troubled = is_troubled.sum()
    support["like other false variants here"] = np.ones(len(gene))
    support["in a troubled gene"] = np.log1p(is_troubled[gene] * in_gene / scattered)
    return is_selected, is_false, np.array(list(support))[np.argmax(list(support.values()), axis=0)]


class _Rates:
    """For each recurrent variant: how many like it each cause would give its gene."""

    def __init__(self, variants: pl.DataFrame, individuals: int, indel_share: float) -> None:
        carriers, gene = variants["carriers"].to_numpy(), variants["gene"].to_numpy()
        silent, self.indel = variants["silent"].to_numpy(), variants["indel"].to_numpy()
        counts, self.place = np.unique(carriers, return_inverse=True)
        # Stretched where variants are common, as rare ones say little about those.
        scale = np.log(counts) - _RARITY / 2 * np.log1p(-counts / (individuals + 1))
        self.kernel = np.exp(-np.abs(np.subtract.outer(scale, scale)) / _CARRIER_SPREAD)
        self.kernel /= 2 * _CARRIER_SPREAD
        self.usual = _USUAL_ARTEFACTS * (1 - carriers / (individuals + 1)) ** _RARITY
        self.usual += _USUAL_ARTEFACTS * (carriers / individuals) ** _UNIVERSALITY
        self.kind = np.where(silent, _SILENT_SHARE, 1 - _SILENT_SHARE)
        expected, share, sites = variants.select("expected", "share", "sites").to_numpy().T
        again = (expected / sites / _MUTABLE_SITES / 2).clip(max=0.5)
        # A rate for one count of carriers is that for an e-fold, over the count.
        self.chance = carriers * expected * np.where(self.indel, indel_share, self.kind)
        self.chance = self.chance * again ** (carriers - 1) + 1e-300
        # Artefacts favour long genes less than mutations do.
        self.share = np.sqrt(share / DRIVER_GENES[1])
        self.altering = np.where(silent, 1, np.bincount(gene, ~silent)[gene])
        # Either cause, once it is at work in a gene, may give it any number, mostly rare ones.
        self.amount = np.maximum(1, np.bincount(gene)[gene] / 3)
        hotspots = _HOTSPOTS + 3 * (self.amount - 1) / carriers
        self.selected = hotspots * variants["at_hotspot"].to_numpy() * ~silent

    def false(self, is_false: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """In any gene, and in a troubled one: as the cohort's other false variants have it."""
        substitutions, indels = (
            (np.bincount(self.place, part) @ self.kernel)[self.place] - part * self.kernel[0, 0]
            for part in (is_false * ~self.indel, is_false * self.indel)
        )
        others = np.where(
            self.indel, indels + _INDELS_EACH * substitutions, self.kind * substitutions
        )
        rate = others.clip(0) + self.usual
        in_gene = _IN_TROUBLED_GENE * rate / (is_false.sum() + 2 * _USUAL_ARTEFACTS)
        return rate * self.share, in_gene


@dataclass(frozen=True)
class _Signal:
    name: str
    # Log likelihoods, as [variant, habit].
    fits: np.ndarray
    true_habits: tuple[float, ...]
    false_habits: tuple[float, ...]

    def log_ratio(self, is_false: np.ndarray) -> np.ndarray:
        """For being false in the way that the cohort's false variants are, against being true."""
        usual = habits = np.array(self.false_habits)
        for _ in range(3):
            shown = is_false @ softmax(self.fits + np.log(habits), axis=1)
            habits = (shown + len(usual) * usual) / (shown.sum() + len(usual))
        return logsumexp(self.fits, 1, habits) - logsumexp(self.fits, 1, np.array(self.true_habits))


def _haplotypes(shared: pl.DataFrame) -> _Signal:
    """One hotspot in a gene is enough for a tumour, whereas an inherited allele has several."""
    together = shared.select(pl.struct("person", "gene_id").is_duplicated()).to_series().to_numpy()
    fits = [np.bincount(shared["row"], np.log(np.where(together, p, 1 - p))) for p in _TOGETHER]
    return _Signal("comes with another in its gene", np.column_stack(fits), *_HAPLOTYPE_HABITS)


def _fractions(shared: pl.DataFrame, calls: pl.DataFrame) -> _Signal:
    """Inherited alleles lie near a half or one whatever the purity, and artefacts far down."""
    fraction = pl.col("allele_fraction").clip(0.01, 1)
    levels = {"median": fraction.median(), "clonal": fraction.quantile(0.7)}
    tumours = calls.filter(carriers=1).group_by("sample").agg(**levels)
    rows = shared.join(tumours, on="sample", how="left").filter(fraction.is_not_null())
    gaps = (fraction / pl.col(name).fill_null(level) for name, level in levels.items())
    own, usual, clonal = (
        rows.select(column).to_series().to_numpy() for column in (fraction, *gaps)
    )

    def normal(values: np.ndarray, mean: float, spread: float) -> np.ndarray:
        return np.exp(-0.5 * ((values - mean) / spread) ** 2) / spread

    # Of the log fraction. One call in twenty fits nothing.
    densities = (
        normal(np.log(usual), 0, 0.5),
        normal(np.log(clonal), 0, 0.25),
        own * (0.85 * normal(own, 0.48, 0.08) + 0.3 * normal(own, 1, 0.08)),
        normal(np.log(usual), -1.1, 0.5),
    )
    count = shared["row"].n_unique()
    fits = [np.bincount(rows["row"], np.log(density + 0.05), count) for density in densities]
    return _Signal("by its allele fractions", np.column_stack(fits), *_FRACTION_HABITS)


class _Sharing:
    """Whether a variant's carriers are those of other genes' false variants: of all, or of one."""

    def __init__(self, shared: pl.DataFrame, calls: pl.DataFrame, variants: pl.DataFrame) -> None:
        self.row, self.person = shared["row"].to_numpy(), shared["person"].to_numpy()
        self.gene = variants["gene"].to_numpy()
        self.carriers = variants["carriers"].to_numpy()
        # True mutations favour the tumours with many, though drivers do so only a little.
        burdens = np.sqrt(1 + np.bincount(calls["person"], calls["carriers"] == 1))
        self.chances = burdens / burdens.sum()
        shape = len(variants), len(burdens)
        self.matrix = sparse.csr_array((np.ones(len(self.row)), (self.row, self.person)), shape)
        pairs = self.gene[self.row] * len(burdens) + self.person
        self.pair = np.unique(pairs, return_inverse=True)[1]

    def signal(self, is_false: np.ndarray) -> _Signal:
        fits = [np.zeros(len(is_false)), self._of_all(is_false), self._of_one(is_false)]
        return _Signal("shares its carriers with others", np.column_stack(fits), *_CARRIER_HABITS)

    def _of_all(self, is_false: np.ndarray) -> np.ndarray:
        weights, gene = is_false[self.row], self.gene[self.row]
        loads = np.bincount(self.person, weights)[self.person]
        loads -= np.bincount(self.pair, weights)[self.pair]
        total = weights.sum() - np.bincount(gene, weights)[gene]
        lift = (loads.clip(0) / self.chances[self.person] + 1) / (total.clip(0) + 1)
        fits = [np.bincount(self.row, np.log1p(share * (lift - 1))) for share in _LINKAGE]
        return logsumexp(fits, axis=0) - np.log(len(fits))

    def _of_one(self, is_false: np.ndarray) -> np.ndarray:
        partners = np.argsort(-is_false * np.sqrt(self.carriers), kind="stable")[:_MAX_PARTNERS]
        both = (self.matrix @ self.matrix[partners].T).tocoo()
        own, other = both.row, partners[both.col]
        weights = is_false[other] * (self.gene[own] != self.gene[other]) / len(_LINKAGE)
        reach, ratios = (self.matrix @ self.chances)[other], np.zeros(len(is_false))
        for share in _LINKAGE:
            fits = both.data * np.log1p(share / reach / (1 - share))
            fits += self.carriers[own] * np.log1p(-share)
            ratios += np.bincount(own, weights * np.exp(fits.clip(max=50)), len(ratios))
        others = np.full(len(ratios), is_false[partners].sum())
        others[partners] -= is_false[partners]
        # Half a partner that says nothing keeps this defined where there is none.
        return np.log((ratios + 0.5) / (others.clip(0) + 0.5))
