"""Whether a cohort's mutations are spread as over an exome, or confined as to a panel."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from gust_models.annotation.annotated import Annotated
from gust_models.cohort.screening import Screened
from gust_models.cohort.verdicts import NOTE, OK, Check, ratio
from gust_models.errors import GustError
from gust_models.methods import PAPER
from gust_models.vocabulary import TRINUCLEOTIDE_CLASSES

# Against an exome's expectation, a panel has few genes hit, and many that are hit twice.
_PANEL_REACH, _EXOME_REACH, _PANEL_REPEATS = 0.5, 0.8, 4
_MAX_DRIVERS = 10


@dataclass(frozen=True)
class _Spread:
    # For each gene that was hit, how often.
    hits: np.ndarray
    # The genes that an exome would have hit at all, and twice.
    genes_due: float
    repeats_due: float

    @classmethod
    def of(cls, events: pl.DataFrame, sizes: np.ndarray) -> Self:
        due = len(events) * sizes / sizes.sum()
        repeats = 1 - np.exp(-due) * (1 + due)
        return cls(
            events["gene_id"].unique_counts().to_numpy(), -np.expm1(-due).sum(), repeats.sum()
        )

    def __str__(self) -> str:
        return f"{self.hits.sum():,} distinct mutations lie in only {len(self.hits):,} genes"

    @property
    def is_confined(self) -> bool:
        return len(self.hits) + _MAX_DRIVERS < _PANEL_REACH * self.genes_due

    @property
    def is_repetitive(self) -> bool:
        many = (self.hits > 1).sum() > _PANEL_REPEATS * self.repeats_due + _MAX_DRIVERS
        return many and len(self.hits) < _EXOME_REACH * self.genes_due


def check_panel(annotated: Annotated, screened: Screened, method: str) -> Check:
    """Raises GustError for an undeclared panel, except under the published method."""
    if annotated.is_panel:
        return Check("panel", NOTE, None, f"Analysed as a panel of {len(annotated.genes):,} genes.")
    sizes = annotated.sites.summed(np.ones((len(TRINUCLEOTIDE_CLASSES), 1))).sum(axis=(1, 2))
    events = screened.mutations.unique("variant", keep="first").unique(["individual", "gene_id"])
    tumours = screened.tumours.filter(pl.col("used") > 0)
    quiet = tumours.filter(pl.col("used") <= pl.col("used").median())["sample"]
    whole = _Spread.of(events, sizes)
    quieter = _Spread.of(events.filter(pl.col("sample").is_in(quiet.implode())), sizes)
    reach = ratio(len(whole.hits), whole.genes_due)
    # Artefacts return to the same few genes too, but leave most hits in genes of their own.
    is_artefact = tumours["contaminated"].any() and (whole.hits == 1).sum() >= len(events) / 4
    if whole.is_confined or (whole.is_repetitive and not is_artefact):
        finding = f"this looks like a gene panel, not an exome: {whole}"
    elif quieter.is_confined:
        finding = f"many tumours look like a gene panel's: in the quieter half, {quieter}"
    else:
        return Check("panel", OK, reach, "The mutations are spread as over an exome or genome.")
    if method == PAPER:
        return Check("panel", NOTE, reach, f"{finding.capitalize()}.")
    raise GustError(
        f"{finding}. Against an exome's background they would all seem drivers; say what was "
        "sequenced in every tumour with --genes (a gene list or a BED file)"
    )
