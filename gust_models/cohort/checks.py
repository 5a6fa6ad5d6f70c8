"""Plain verdicts on a cohort, and the stops where no call could be trusted."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from gust_models.annotation.annotated import Annotated
from gust_models.cohort.contamination import SHARED
from gust_models.cohort.screening import Screened
from gust_models.errors import GustError
from gust_models.methods import PAPER
from gust_models.vocabulary import MISSENSE, NONSENSE, SYNONYMOUS

OK, NOTE, WARNING = "ok", "note", "warning"

# The silent share of substitutions: a low one for real tumours, and what filtering leaves.
_SILENT_IF_KEPT, _SILENT_IF_FILTERED = 0.2, 0.01
_DECISIVE_ODDS = 1000
_ONLY_RECURRENT = 0.7
_USUAL_DNDS = (0.8, 1.4)
_MIN_FOR_DNDS = 200
# Against an exome's expectation, a panel has few genes hit, and many that are hit twice.
_PANEL_REACH, _EXOME_REACH, _PANEL_REPEATS = 0.5, 0.8, 4
_MAX_DRIVERS = 10


@dataclass(frozen=True)
class Check:
    """`level` is ok, note, or warning for what should stop the reader."""

    name: str
    level: str
    value: float | None
    verdict: str


def check_cohort(
    annotated: Annotated, screened: Screened, sites: pl.DataFrame, method: str
) -> list[Check]:
    """Raises GustError for calls that were filtered by effect or recurrence, or are a panel's."""
    distinct = screened.unscreened.unique("variant").filter(
        pl.col("consequence").is_in([SYNONYMOUS, MISSENSE, NONSENSE])
    )
    return [
        _silent_share(distinct),
        _sharing(screened, method),
        _dnds(distinct, sites),
        _relatives(screened.tumours),
        _dropped(screened.tumours),
        _mismatches(annotated),
        _panel(annotated, screened, method),
    ]


def _silent_share(distinct: pl.DataFrame) -> Check:
    silent, total = len(distinct.filter(consequence=SYNONYMOUS)), len(distinct)
    odds_of_filtering = silent * np.log(_SILENT_IF_FILTERED / _SILENT_IF_KEPT) + (
        total - silent
    ) * np.log((1 - _SILENT_IF_FILTERED) / (1 - _SILENT_IF_KEPT))
    seen = f"{silent:,} of {total:,} distinct coding substitutions are silent"
    if odds_of_filtering > np.log(_DECISIVE_ODDS):
        raise GustError(
            f"silent mutations seem to have been filtered out: {seen}, where about a quarter "
            "should be. Selection is measured against them; give the unfiltered calls"
        )
    return Check("silent_share", OK, _ratio(silent, total), f"{seen}.")


def _sharing(screened: Screened, method: str) -> Check:
    silent = screened.unscreened.filter(consequence=SYNONYMOUS)["variant"]
    share = _ratio(int(silent.is_duplicated().sum()), len(silent))
    seen = f"{share or 0:.0%} of silent mutations are shared between individuals"
    tumours = screened.tumours
    if len(silent) >= 10 and (share or 0) > _ONLY_RECURRENT and tumours["private"].median() == 0:
        raise GustError(
            f"the input seems to hold only recurrent mutations: {seen}, and most tumours have "
            "none of their own. Every gene would look like a hotspot; give the unfiltered calls"
        )
    if not (contaminated := tumours["contaminated"].sum()):
        return Check("sharing", OK, share, f"{seen}: no sign of inherited variants or artefacts.")
    removed = (screened.set_aside["reason"] == SHARED).sum()
    outcome = (
        "The published method takes them for selection: do not trust its calls here."
        if method == PAPER
        else f"{removed:,} calls were set aside, and a driver among them would be missed. "
        "Matched normals or --exclude would help."
    )
    return Check(
        "sharing",
        WARNING,
        share,
        f"Contamination: {contaminated} of {len(tumours)} tumours carry inherited variants or "
        f"recurrent artefacts ({seen}; clean cohorts show about 1%). {outcome}",
    )


def _dnds(distinct: pl.DataFrame, sites: pl.DataFrame) -> Check:
    """Mantel and Haenszel's ratio over the classes of substitution."""
    kinds = (SYNONYMOUS, MISSENSE)
    seen = distinct.group_by("class").agg(
        (pl.col("consequence") == kind).sum().alias(f"seen_{kind}") for kind in kinds
    )
    both = sites.group_by("class").agg(pl.col(kinds).sum()).join(seen, on="class").sort("class")
    silent_sites, missense_sites, silent, missense = both.drop("class").to_numpy().T
    weights = 1 / np.maximum(silent_sites + missense_sites, 1)
    ratio = _ratio((missense * silent_sites) @ weights, (silent * missense_sites) @ weights)
    if ratio is None or len(distinct) < _MIN_FOR_DNDS:
        return Check("dnds", OK, ratio, "Too few mutations to judge the cohort-wide dN/dS.")
    seen_text = f"Cohort-wide missense dN/dS is {ratio:.2f}"
    if ratio < _USUAL_DNDS[0]:
        return Check("dnds", WARNING, ratio, f"{seen_text}: as low as inherited variation's.")
    if ratio > _USUAL_DNDS[1]:
        return Check("dnds", NOTE, ratio, f"{seen_text}: many drivers, or lost silent calls.")
    return Check("dnds", OK, ratio, f"{seen_text}, as in most tumours.")


def _relatives(tumours: pl.DataFrame) -> Check:
    families = tumours.filter(pl.col("individual").is_duplicated())["individual"].unique().sort()
    if families.is_empty():
        return Check("individuals", OK, 0, "Each tumour is taken to be from its own individual.")
    shown = "; ".join(families[:3]) + ("; and more" if len(families) > 3 else "")
    return Check(
        "individuals",
        NOTE,
        len(families),
        f"Individuals with several tumours: {len(families)} ({shown}). tumours.tsv lists each.",
    )


def _dropped(tumours: pl.DataFrame) -> Check:
    dropped = tumours["dropped"].drop_nulls()
    if dropped.is_empty():
        return Check("hypermutators", OK, 0, "No tumour was dropped for its number of mutations.")
    verdict = f"Dropped {len(dropped)} of {len(tumours)} tumours ({dropped[0]})."
    return Check("hypermutators", NOTE, len(dropped), verdict)


def _mismatches(annotated: Annotated) -> Check:
    if annotated.site_source != "reference":
        return Check("reference", OK, None, "No reference: the file's own annotation was used.")
    count = annotated.reference_mismatches
    verdict = f"{count:,} calls disagree with the reference's bases and were set aside."
    return Check("reference", NOTE if count else OK, count, verdict)


def _panel(annotated: Annotated, screened: Screened, method: str) -> Check:
    if annotated.is_panel:
        verdict = f"Analysed as a panel of {len(annotated.genes):,} genes."
        return Check("panel", NOTE, None, verdict)
    events = screened.mutations.unique("variant", keep="first").unique(["individual", "gene_id"])
    hits = events["gene_id"].value_counts()["count"].to_numpy()
    sizes = annotated.sites.summed(np.ones((96, 1))).sum(axis=(1, 2))
    due = hits.sum() * sizes / sizes.sum()
    genes_due, repeats_due = -np.expm1(-due).sum(), (1 - np.exp(-due) * (1 + due)).sum()
    reach = _ratio(len(hits), genes_due)
    is_confined = len(hits) + _MAX_DRIVERS < _PANEL_REACH * genes_due
    is_repetitive = (hits > 1).sum() > _PANEL_REPEATS * repeats_due + _MAX_DRIVERS
    is_repetitive &= len(hits) < _EXOME_REACH * genes_due
    # Artefacts return to the same few genes too, but leave most hits in genes of their own.
    if screened.tumours["contaminated"].any():
        is_repetitive &= (hits == 1).sum() < hits.sum() / 4
    if not (is_confined or is_repetitive):
        return Check("panel", OK, reach, "The mutations are spread as over an exome or genome.")
    seen = f"{hits.sum():,} distinct mutations lie in only {len(hits):,} genes"
    if method == PAPER:
        return Check("panel", NOTE, reach, f"This looks like a gene panel: {seen}.")
    raise GustError(
        f"this looks like a gene panel, not an exome: {seen}. Against an exome's background they "
        "would all seem drivers; say what was sequenced with --genes (a gene list or a BED file)"
    )


def _ratio(above: float, below: float) -> float | None:
    return round(float(above / below), 3) if below else None
