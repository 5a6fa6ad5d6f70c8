"""All of a gene's evidence against the neutral model, and how much a cohort can show."""

import numpy as np
import polars as pl
from scipy.special import gammaincc, ndtri

from gust_models.selection.estimate import Counts
from gust_models.selection.hotspots import Recurrence, hotspot_features, truncating_sites
from gust_models.selection.neutral import STOPS, NeutralModel, evidence, expect, tail
from gust_models.selection.residues import DISTANCES, NEW_RESIDUE, OLD_RESIDUE
from gust_models.vocabulary import FRAMESHIFT, INFRAME, MISSENSE, NONSENSE, SPLICE, SYNONYMOUS

# Nearly independent under the neutral model, so that Fisher's method applies.
_COMBINED = ("evidence_missense", "evidence_truncating", "evidence_residue_share")
_STRONGEST = ("evidence_burden", "evidence_truncating", "evidence_residue", "evidence_window")
# Chance gives an exome no gene with this much evidence.
_STANDS_OUT = 6
_EXOME_GENES = 20_000

_TYPICAL_CODONS = 500
# Drivers tend to be long, but a giant is no likelier to be one than a gene that expects this many.
_LARGE = 10

# A driver's extra mutations, in all; and how far they ignore a tumour's burden.
_EXTRA_MUTATIONS = (1, 3, 10, 30, 100)
_EVENNESS = 0.7

# The evidence from which most genes are called: about Bonferroni's level for an exome.
_CHANCE = 3e-6
_COUNTS = np.arange(2, 2000)


def evidence_features(counts: Counts, gene_ids: pl.Series) -> tuple[pl.DataFrame, dict[str, int]]:
    """A row for each of `gene_ids`, and the mutations that this cohort needs to show a gene."""
    mutations, neutral = counts.mutations, NeutralModel.fit(counts)
    recurrence = Recurrence.fit(mutations, neutral.codons)
    features = burden_features(neutral, *truncating_sites(mutations, len(neutral.codons)))
    features |= hotspot_features(mutations, neutral, recurrence)
    features |= character_features(mutations, features["expected_altering"])
    summed = np.log(10) * sum(features[name] for name in _COMBINED)
    features["evidence_combined"] = evidence(gammaincc(len(_COMBINED), summed))
    strongest = np.max([features[name] for name in _STRONGEST], axis=0)
    features["evidence_strongest"] = strongest
    # Where many genes are plainly selected, a faint signal is likelier to be selection too.
    standouts = _EXOME_GENES * (strongest > _STANDS_OUT).mean()
    features["cohort_standouts"] = np.full(len(strongest), standouts)
    rows = counts.rows_of(gene_ids)
    table = pl.DataFrame({name: values[rows] for name, values in features.items()})
    return table, mutations_needed(neutral, recurrence)


def burden_features(
    neutral: NeutralModel, truncating_sites: np.ndarray, scattered_sites: np.ndarray
) -> dict[str, np.ndarray]:
    """Truncations count by distinct site, which tells a suppressor from a slippery repeat."""
    seen, (seen_stops, _) = neutral.observed, neutral.totals(*STOPS)
    missense, stops, frameshift, inframe = (
        expect(neutral, kinds, given=(SYNONYMOUS,))
        for kinds in ((MISSENSE,), STOPS, (FRAMESHIFT,), (INFRAME,))
    )
    # A gene with many missense calls too may simply mutate fast.
    stops_by_missense, frameshift_by_missense = (
        expect(neutral, kinds, given=(SYNONYMOUS, MISSENSE)) for kinds in (STOPS, (FRAMESHIFT,))
    )
    truncating = stops + frameshift
    altering = missense + truncating + inframe
    seen_altering = seen[MISSENSE] + seen_stops + seen[FRAMESHIFT] + seen[INFRAME]
    chances = {
        "burden": altering.chance_of(seen_altering),
        "missense": missense.chance_of(seen[MISSENSE]),
        "nonsense": stops.chance_of(seen_stops),
        "frameshift": frameshift.chance_of(seen[FRAMESHIFT]),
        "inframe": inframe.chance_of(seen[INFRAME]),
        "truncating": truncating.chance_of(truncating_sites),
        "scattered": truncating.chance_of(scattered_sites),
        "truncating_share": (stops_by_missense + frameshift_by_missense).chance_of(
            truncating_sites
        ),
    }
    density = neutral.expected[MISSENSE] / neutral.codons
    spare_missense = np.maximum(seen[MISSENSE] + seen[INFRAME] - missense.mean, 0)
    spare_truncating = np.maximum(scattered_sites - truncating.mean, 0)
    effects = {
        MISSENSE: (missense, seen[MISSENSE]),
        "truncating": (truncating, seen_stops + seen[FRAMESHIFT]),
        INFRAME: (inframe, seen[INFRAME]),
    }
    return {
        **{f"evidence_{name}": evidence(chance) for name, chance in chances.items()},
        **{
            f"dnds_{kind}{end}": values
            for kind, (expectation, count) in effects.items()
            for end, values in zip(("", "_low", "_high"), expectation.dnds(count), strict=True)
        },
        "excess_mutations": seen_altering - altering.mean,
        "expected_inframe": inframe.mean,
        "altering": seen_altering,
        "truncating_sites": truncating_sites,
        "expected_altering": altering.mean,
        "expected_missense": missense.mean,
        "expected_truncating": truncating.mean,
        "expected_capped": np.minimum(altering.mean, _LARGE),
        "excess_altering": _log_ratio(seen_altering, altering.mean),
        "excess_missense": _log_ratio(seen[MISSENSE], missense.mean),
        "excess_truncating": _log_ratio(truncating_sites, truncating.mean),
        "excess_silent": np.log(neutral.given(SYNONYMOUS)[0]),
        "loss_against_gain": _log_ratio(spare_truncating, spare_missense),
        "r_scattered": scattered_sites / np.maximum(seen_altering, 1),
        "r_inframe": seen[INFRAME] / np.maximum(seen_altering, 1),
        "local_rate": np.log(density / np.median(density)),
        "cohort_density": np.full(len(density), np.median(density) * _TYPICAL_CODONS),
        "cohort_shape": np.full(len(density), neutral.shape),
    }


def _log_ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.log((above + 0.4) / (below + 0.4))


def character_features(mutations: pl.DataFrame, expected: np.ndarray) -> dict[str, np.ndarray]:
    """Passengers pile up in heavily mutated tumours. Drivers are in quiet ones too, and clonal."""
    fraction = pl.col("allele_fraction")
    distance = (OLD_RESIDUE + NEW_RESIDUE).replace_strict(DISTANCES, default=None)
    tumours = mutations["individual"].n_unique()
    rows = (
        mutations.select(
            "gene_row",
            "consequence",
            burden=pl.len().over("individual").cast(int),
            clonal=(fraction / fraction.median().over("individual")).fill_nan(None),
            severe=pl.when(pl.col("consequence") == MISSENSE).then(distance),
        )
        .with_columns(quiet=-pl.col("burden"))
        .with_columns(_percentile(name) for name in ("quiet", "clonal", "severe"))
        .filter(pl.col("consequence") != SYNONYMOUS)
    )
    genes, count = rows["gene_row"].to_numpy(), len(expected)
    # Against a passenger's, the chance that an extra mutation lies in this tumour.
    lift = 1 - _EVENNESS + _EVENNESS * len(mutations) / tumours / rows["burden"].to_numpy()
    ratios = [
        np.bincount(genes, np.log1p(extra * lift / expected[genes]), count) - extra
        for extra in _EXTRA_MUTATIONS
    ]
    return {
        **{f"z_{name}": _z_scores(rows, name, count) for name in ("quiet", "clonal", "severe")},
        "even_excess": np.max(ratios, axis=0),
        "r_tumours": np.bincount(genes, minlength=count) / tumours,
        "cohort_tumours": np.full(count, tumours),
    }


def _percentile(name: str) -> pl.Expr:
    return (pl.col(name).rank() - 0.5) / pl.col(name).count()


def _z_scores(rows: pl.DataFrame, name: str, gene_count: int) -> np.ndarray:
    """Standard normal for a gene whose mutations are like any others; 0 where nothing is known."""
    known = rows.drop_nulls(name)
    genes = known["gene_row"].to_numpy()
    sums = np.bincount(genes, ndtri(known[name].to_numpy().astype(float)), gene_count)
    return sums / np.sqrt(np.maximum(np.bincount(genes, minlength=gene_count), 1))


def mutations_needed(neutral: NeutralModel, recurrence: Recurrence) -> dict[str, int]:
    """For the median gene: mutations at one residue, truncating ones, or missense anywhere."""
    median = {kind: np.median(expected) for kind, expected in neutral.expected.items()}
    truncating = median[NONSENSE] + median[SPLICE] + median[FRAMESHIFT]
    chances = {
        "hotspot": recurrence.chance(_COUNTS, 1, median[MISSENSE], np.median(neutral.codons)),
        "truncating": tail(_COUNTS, truncating, neutral.shape),
        "missense": tail(_COUNTS, median[MISSENSE], neutral.shape),
    }
    return {name: int(_COUNTS[(chance[:-1] > _CHANCE).sum()]) for name, chance in chances.items()}
