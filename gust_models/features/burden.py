"""One-sided evidence that a gene has more mutations than the neutral model expects."""

import numpy as np

from gust_models.features.neutral import NeutralModel
from gust_models.features.tails import evidence, tail
from gust_models.vocabulary import FRAMESHIFT, INFRAME, MISSENSE, NONSENSE, SPLICE, SYNONYMOUS

_TYPICAL_CODONS = 500


def burden_features(
    neutral: NeutralModel, truncating_sites: np.ndarray, scattered_sites: np.ndarray
) -> dict[str, np.ndarray]:
    """Truncations count by distinct site, which tells a suppressor from a slippery repeat."""
    seen, due = neutral.observed, neutral.expected
    rate, shape = neutral.given(SYNONYMOUS)
    # A gene with many missense calls too may simply mutate fast.
    rate_by_missense, shape_by_missense = neutral.given(SYNONYMOUS, MISSENSE)
    stops, due_stops = seen[NONSENSE] + seen[SPLICE], due[NONSENSE] + due[SPLICE]
    due_missense, due_truncating = rate * due[MISSENSE], rate * due_stops + due[FRAMESHIFT]
    altering = seen[MISSENSE] + stops + seen[FRAMESHIFT] + seen[INFRAME]
    due_altering = due_missense + due_truncating + due[INFRAME]
    chances = {
        "burden": tail(altering, due_altering, shape),
        "missense": tail(seen[MISSENSE], due_missense, shape),
        "nonsense": tail(stops, rate * due_stops, shape),
        "frameshift": tail(seen[FRAMESHIFT], due[FRAMESHIFT], neutral.indel_shape),
        "inframe": tail(seen[INFRAME], due[INFRAME], neutral.indel_shape),
        "truncating": tail(truncating_sites, due_truncating, shape),
        "scattered": tail(scattered_sites, due_truncating, shape),
        "truncating_share": tail(
            truncating_sites, rate_by_missense * due_stops + due[FRAMESHIFT], shape_by_missense
        ),
    }
    density = due[MISSENSE] / neutral.codons
    spare_missense = np.maximum(seen[MISSENSE] + seen[INFRAME] - due_missense, 0)
    spare_truncating = np.maximum(scattered_sites - due_truncating, 0)
    return {
        **{f"evidence_{name}": evidence(chance) for name, chance in chances.items()},
        "altering": altering,
        "truncating_sites": truncating_sites,
        "expected_altering": due_altering,
        "expected_missense": due_missense,
        "expected_truncating": due_truncating,
        "excess_altering": _log_ratio(altering, due_altering),
        "excess_missense": _log_ratio(seen[MISSENSE], due_missense),
        "excess_truncating": _log_ratio(truncating_sites, due_truncating),
        "excess_silent": np.log(rate),
        "loss_against_gain": _log_ratio(spare_truncating, spare_missense),
        "r_scattered": scattered_sites / np.maximum(altering, 1),
        "r_inframe": seen[INFRAME] / np.maximum(altering, 1),
        "local_rate": np.log(density / np.median(density)),
        "cohort_density": np.full(len(rate), np.median(density) * _TYPICAL_CODONS),
        "cohort_shape": np.full(len(rate), neutral.shape),
    }


def _log_ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.log((above + 0.4) / (below + 0.4))
