"""All of a gene's evidence against the neutral model."""

import numpy as np
import polars as pl
from scipy.special import gammaincc

from gust_models.features.burden import burden_features
from gust_models.features.character import character_features
from gust_models.features.hotspots import Recurrence, hotspot_features, truncating_sites
from gust_models.features.neutral import NeutralModel
from gust_models.features.power import mutations_needed
from gust_models.features.tails import evidence
from gust_models.selection.counts import Counts

# Nearly independent under the neutral model, so that Fisher's method applies.
_COMBINED = ("evidence_missense", "evidence_truncating", "evidence_residue_share")
_STRONGEST = ("evidence_burden", "evidence_truncating", "evidence_residue", "evidence_window")
# Chance gives an exome no gene with this much evidence.
_STANDS_OUT = 6
_EXOME_GENES = 20_000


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
