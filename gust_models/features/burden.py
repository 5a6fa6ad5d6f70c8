"""One-sided evidence that a gene has more mutations than the neutral model expects."""

import numpy as np

from gust_models.features.expectation import STOPS, expect
from gust_models.features.neutral import NeutralModel
from gust_models.features.tails import evidence
from gust_models.vocabulary import FRAMESHIFT, INFRAME, MISSENSE, SYNONYMOUS

_TYPICAL_CODONS = 500
# Drivers tend to be long, but a giant is no likelier to be one than a gene that expects this many.
_LARGE = 10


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
    return {
        **{f"evidence_{name}": evidence(chance) for name, chance in chances.items()},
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
