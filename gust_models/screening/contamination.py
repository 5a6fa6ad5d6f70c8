"""Inherited variants and recurrent artefacts, found from the silent changes that tumours share."""

import numpy as np
import polars as pl

from gust_models.vocabulary import DELETION, INSERTION, MISSENSE, SYNONYMOUS

SHARED = "shared like an inherited variant or an artefact"

# The sharing that clean cohorts stay under, beyond what their density of mutations explains.
_CLEAN_SHARING = 0.05
# Mutational processes favour few contexts: as if only this share of sites could mutate.
_MUTABLE_SITES = 0.04
_LOG_LIKELIHOOD, _POOLED_LOG_LIKELIHOOD = 6.0, 3.0
# In a large cohort any excess is significant, so it must also be this many times chance.
_POOLED_FOLD = 2.5
_SPARSE_GENE = 3
# A tumour may share this many substitutions with others because they are drivers.
_MAX_HOTSPOTS = 5
_STRAIN_SHARE = 0.25
_READ_LENGTH, _REPEAT_LENGTH = 100, 20
_MAX_INDEL_HOTSPOTS = 30
_CHANGES_AT_A_HOTSPOT = 3

_is_silent = pl.col("consequence") == SYNONYMOUS
_is_indel = pl.col("class").is_in([INSERTION, DELETION])
_is_shared = pl.col("variant").is_duplicated()

MIN_DRIVER_CARRIERS = 4
_KINSHIP_MARGIN = 0.2
_MAX_MARKERS = 2000


def contaminated_individuals(mutations: pl.DataFrame, silent_sites: float) -> pl.Series:
    """Those that share more silent variants, or far more of any kind, than chance explains.

    Quiet tumours have too few calls to show it alone, so the rest are also judged together.
    """
    substitutions = mutations.filter(~_is_indel)
    density = substitutions.filter(_is_silent)["variant"].n_unique() / silent_sites
    chance = min(0.5, _CLEAN_SHARING + density / _MUTABLE_SITES)
    shared = pl.col("shared")
    # Where mutations crowd, as in a lymphoma's hypermutated genes, they coincide by chance.
    is_sparse = pl.col("variant").n_unique().over("gene_id") <= _SPARSE_GENE
    counts = (
        substitutions.with_columns(shared=_is_shared, sparse=is_sparse)
        .group_by("individual")
        .agg(
            silent=_is_silent.sum(),
            shared_silent=(shared & _is_silent).sum(),
            telling=(shared & _is_silent & pl.col("sparse")).sum(),
            total=pl.len(),
            shared=shared.sum().cast(int) - _MAX_HOTSPOTS,
        )
    )
    log_ratio = np.maximum(
        _excess(counts["shared_silent"], counts["silent"], chance),
        _excess(counts["shared"], counts["total"], chance),
    )
    telling, silent = counts.filter(log_ratio <= _LOG_LIKELIHOOD).select("telling", "silent").sum()
    is_common = telling[0] > _POOLED_FOLD * chance * silent[0]
    is_widespread = is_common and _excess(telling, silent, chance)[0] > _POOLED_LOG_LIKELIHOOD
    return counts["individual"].filter((log_ratio > _LOG_LIKELIHOOD) | is_widespread)


def is_inherited_or_artefact(
    mutations: pl.DataFrame, contaminated: pl.Series, silent_sites: float
) -> pl.Expr:
    """Marks shared variants in contaminated individuals, unless silent ones never recur so.

    The mutations must be in order of position.
    """
    in_contaminated = pl.col("individual").is_in(contaminated.implode())
    rows = mutations.with_columns(contaminated=in_contaminated)
    shared = rows.filter(_is_shared & pl.col("contaminated").any().over("variant"))
    if shared.is_empty():
        return pl.lit(False)
    suspects = _with_silent_controls(shared)
    is_suspect = pl.col("variant").is_in(suspects.implode())
    # The few other carriers of such a variant were too quiet to be found contaminated.
    rows = rows.with_columns(inherited=is_suspect & (in_contaminated.mean().over("variant") >= 0.8))
    is_inherited = pl.col("inherited")
    # Misplaced reads leave private calls beside the shared ones.
    place = pl.when(is_inherited).then("pos")
    gaps = [(pl.col("pos") - near).abs() for near in (place.forward_fill(), place.backward_fill())]
    is_beside = (pl.min_horizontal(gaps).over("chrom") <= _READ_LENGTH).fill_null(False)
    is_artefact = (is_beside & ~_is_shared) | _in_slippery_stretches(rows)
    is_artefact |= is_suspect & _in_noisy_individuals(rows, len(contaminated), silent_sites)
    is_doubtful = is_inherited | (in_contaminated & is_artefact)
    marked = rows.select(is_doubtful & ~pl.col("variant").is_in(_at_true_hotspots(rows).implode()))
    return pl.lit(marked.to_series())


def _in_noisy_individuals(rows: pl.DataFrame, contaminated: int, silent_sites: float) -> pl.Expr:
    """Marks those that are still contaminated without the variants that a whole strain has.

    The others may keep a rare hotspot that clean individuals have too.
    """
    is_common = pl.len().over("variant") >= max(MIN_DRIVER_CARRIERS, _STRAIN_SHARE * contaminated)
    noisy = contaminated_individuals(rows.filter(~(is_common & pl.col("inherited"))), silent_sites)
    return pl.col("individual").is_in(noisy.implode())


def _excess(count: pl.Series, total: pl.Series, chance: float) -> np.ndarray:
    """The log-likelihood ratio for a binomial share above `chance`."""
    trials = np.maximum(total.to_numpy(), 1)
    share = np.clip(count.to_numpy() / trials, chance, 1 - 1e-9)
    return trials * (
        share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance))
    )


def _in_slippery_stretches(rows: pl.DataFrame) -> pl.Expr:
    """Marks indels beside one another, if that is too common in the cohort to be selection.

    Repeats slip in ever different ways, and no silent mutation can show it.
    """
    indels = rows.filter(_is_indel, "contaminated")
    is_beside = pl.col("pos").diff().over("chrom") <= _REPEAT_LENGTH
    beside = indels.filter(is_beside | is_beside.shift(-1))
    is_common = beside["gene_id"].n_unique() > _MAX_INDEL_HOTSPOTS
    return pl.col("variant").is_in(beside["variant"].implode()) & is_common


def _at_true_hotspots(rows: pl.DataFrame) -> pl.Series:
    """Variants at a residue that is changed in several ways, each the only call in its gene.

    Neither inheritance nor a misplaced read does that. A noisy base does, silently as well, so the
    residue must have twice the carriers of any that is silently changed in two ways.
    """
    residues = (
        rows.with_columns(alone=pl.len().over("individual", "gene_id") == 1)
        .filter(pl.col("consequence").is_in([MISSENSE, SYNONYMOUS]), pl.col("residue") > 0)
        .group_by("gene_id", "residue", silent=_is_silent)
        .agg(pl.col("variant").unique(), pl.col("alone").mean(), carriers=pl.len())
        .filter(pl.col("alone") >= 0.8)
    )
    changes, carriers = pl.col("variant").list.len(), pl.col("carriers")
    noisiest = carriers.filter(pl.col("silent") & (changes > 1)).max().fill_null(0)
    hotspots = residues.filter(changes >= _CHANGES_AT_A_HOTSPOT, carriers > 2 * noisiest)
    return hotspots["variant"].explode()


def _with_silent_controls(shared: pl.DataFrame) -> pl.Series:
    """The variants for which a silent one has half as many carriers, and is as much a loner.

    Strain variants travel together, whereas a driver cuts across backgrounds. Where artefacts do
    that too, silent ones will show it.
    """
    is_silent = pl.col("consequence") == SYNONYMOUS
    variants = (
        shared.with_columns(pl.col("individual").rank("dense") - 1)
        .group_by("variant")
        .agg("individual", pl.col("gene_id").first(), silent=is_silent.all(), carriers=pl.len())
        .cast({"carriers": pl.Int64})  # polars counts without a sign, and numpy would wrap them
        .with_columns(gene=pl.col("gene_id").rank("dense"))
        .sort("carriers", "variant")
    )
    variants = variants.with_columns(kinship=_kinship(variants, shared["individual"].n_unique()))
    markers = variants.filter("silent") if variants["silent"].any() else variants
    markers = markers.reverse().gather_every(-(-len(markers) // _MAX_MARKERS))
    loneliest = np.minimum.accumulate(markers["kinship"].to_numpy())
    rivals = np.searchsorted(
        -markers["carriers"].to_numpy(), -variants["carriers"].to_numpy() / 2, "right"
    )
    # A driver's carriers are unrelated: nearer to a kinship of zero than to any rival's.
    limit = np.minimum(loneliest / 2, loneliest - _KINSHIP_MARGIN)
    has_control = (rivals > 0) & (variants["kinship"].to_numpy() >= limit[rivals - 1])
    # A few silent variants cannot show every pattern that two or three carriers can make.
    has_control |= variants["carriers"].to_numpy() < MIN_DRIVER_CARRIERS
    return variants["variant"].filter(has_control | variants["silent"].to_numpy())


def _kinship(variants: pl.DataFrame, individuals: int) -> np.ndarray:
    """For each variant, the log of how many times more others its carriers share than any pair."""
    others = variants.gather_every(-(-len(variants) // _MAX_MARKERS))
    marked = _carrier_matrix(others, individuals)
    sizes = marked.sum(axis=1)
    usual = (sizes * (sizes - 1)).sum() / max(individuals * (individuals - 1), 1)
    shared = []
    for part in variants.iter_slices(1000):
        both = _carrier_matrix(part, individuals) @ marked.T
        elsewhere = part["gene"].to_numpy()[:, None] != others["gene"].to_numpy()
        shared.append((both * (both - 1) * elsewhere).sum(axis=1))
    carriers = variants["carriers"].to_numpy().astype(float)
    return np.log(np.concatenate(shared) / (carriers * (carriers - 1)) / usual + 0.1)


def _carrier_matrix(variants: pl.DataFrame, individuals: int) -> np.ndarray:
    matrix = np.zeros((len(variants), individuals), np.float32)
    rows = np.repeat(np.arange(len(variants)), variants["carriers"])
    matrix[rows, variants["individual"].explode().to_numpy()] = 1
    return matrix
