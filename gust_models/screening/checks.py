"""Plain verdicts on a cohort, and the stops where no call could be trusted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from gust_models.annotation.annotated import Annotated
from gust_models.errors import GustError
from gust_models.files.quoting import first_few
from gust_models.screening.screen import DAMAGED, SURELY_FALSE, Screened
from gust_models.vocabulary import MISSENSE, NONSENSE, SYNONYMOUS, TRINUCLEOTIDE_CLASSES

OK, NOTE, WARNING = "ok", "note", "warning"

# The silent share of substitutions: a low one for real tumours, and what filtering leaves.
_SILENT_IF_KEPT, _SILENT_IF_FILTERED = 0.2, 0.01
_DECISIVE_ODDS = 1000
_ONLY_RECURRENT = 0.7
_USUAL_DNDS = (0.8, 1.4)
_MIN_FOR_DNDS = 200
# Drivers draw no extra silent calls, so no gene may weigh more than this many mutations.
_GENE_WEIGHT = 2
_NEARLY_ALL, _ENOUGH_TUMOURS = 0.9, 8
_VARIANTS_NAMED = 5
_MANY_TUMOURS = 0.1
# Of a row of recurrent.tsv.
IS_KNOWN_HOTSPOT = (pl.col("atlas_tumours") >= 5) & (pl.col("consequence") != SYNONYMOUS)

# Against an exome's expectation, a panel has few genes hit, and many that are hit twice.
_PANEL_REACH, _EXOME_REACH, _PANEL_REPEATS = 0.5, 0.8, 4
# A panel's tumours have under this share of an exome's calls, drivers and all.
_PANEL_BURDEN = 0.2
_MAX_DRIVERS = 10


@dataclass(frozen=True)
class Check:
    """`level` is ok, note, or warning for what should stop the reader."""

    name: str
    level: str
    value: float | None
    verdict: str


def ratio(above: float, below: float) -> float | None:
    return round(float(above / below), 3) if below else None


def check_cohort(
    annotated: Annotated, screened: Screened, sites: pl.DataFrame, recurrent: pl.DataFrame
) -> list[Check]:
    """Raises GustError for calls that were filtered by effect or recurrence, or are a panel's."""
    distinct = screened.unscreened.unique("variant").filter(
        pl.col("consequence").is_in([SYNONYMOUS, MISSENSE, NONSENSE])
    )
    return [
        _silent_share(distinct),
        _sharing(screened, recurrent, annotated.method.screens and annotated.screening.screen),
        _dnds(distinct, sites),
        _relatives(screened.tumours),
        _dropped(screened.tumours),
        _mismatches(annotated),
        _universal(screened, recurrent),
        _damage(screened),
        _panel(annotated, screened),
    ]


def _silent_share(distinct: pl.DataFrame) -> Check:
    silent, total = len(distinct.filter(consequence=SYNONYMOUS)), len(distinct)
    odds = (
        pl.when(consequence=SYNONYMOUS)
        .then(_SILENT_IF_FILTERED / _SILENT_IF_KEPT)
        .otherwise((1 - _SILENT_IF_FILTERED) / (1 - _SILENT_IF_KEPT))
    )
    weight = (_GENE_WEIGHT / pl.len().over("gene_id")).clip(upper_bound=1)
    odds_of_filtering = distinct.select((weight * odds.log()).sum()).item()
    seen = f"{silent:,} of {total:,} distinct coding substitutions are silent"
    if odds_of_filtering > np.log(_DECISIVE_ODDS):
        raise GustError(
            f"silent mutations seem to have been filtered out: {seen}, where about a quarter "
            "should be. Selection is measured against them; give the unfiltered calls"
        )
    return Check("silent_share", OK, ratio(silent, total), f"{seen}.")


def _sharing(screened: Screened, recurrent: pl.DataFrame, is_screened: bool) -> Check:
    silent = screened.unscreened.filter(consequence=SYNONYMOUS)["variant"]
    share = ratio(int(silent.is_duplicated().sum()), len(silent))
    seen = f"{share or 0:.0%} of silent mutations are shared between individuals"
    tumours = screened.tumours
    if len(silent) >= 10 and (share or 0) > _ONLY_RECURRENT and tumours["private"].median() == 0:
        raise GustError(
            f"the input seems to hold only recurrent mutations: {seen}, and most tumours have "
            "none of their own. Every gene would look like a hotspot; give the unfiltered calls"
        )
    false = recurrent.filter(pl.col("p_false") >= SURELY_FALSE)
    if false.is_empty():
        return Check("sharing", OK, share, f"{seen}, and no variant recurs like an artefact.")
    contaminated = tumours["contaminated"].sum()
    is_common = contaminated >= _MANY_TUMOURS * len(tumours)
    known = false.filter(IS_KNOWN_HOTSPOT)
    altering = false.filter(pl.col("consequence") != SYNONYMOUS).sort(
        "carriers", descending=True, maintain_order=True
    )
    variants = "1 variant recurs" if len(false) == 1 else f"{len(false):,} variants recur"
    sentences = [
        f"Known hotspots are in doubt: {_named(known)}." if len(known) else "",
        f"Contamination in {contaminated} of {len(tumours)} tumours." if is_common else "",
        f"{variants} like inherited ones or artefacts, in {false['carriers'].sum():,} calls",
    ]
    sentences[-1] += f"; the commonest: {_named(altering)}." if len(altering) else "."
    sentences.append(
        "They were set aside. See recurrent.tsv, and give any that you trust to --keep. "
        "Matched normals, or known variants in --exclude, would settle the rest."
        if is_screened
        else "They count as selection here: do not trust calls in their genes (see recurrent.tsv)."
    )
    level = WARNING if is_common or len(known) else NOTE
    return Check("sharing", level, share, " ".join(filter(None, sentences)))


def _named(variants: pl.DataFrame) -> str:
    change = pl.coalesce("protein_change", pl.format("{}:{}", "chrom", "pos"))
    rows = variants.head(_VARIANTS_NAMED).select("gene", change, "carriers").rows()
    return ", ".join(f"{gene} {change} ({count})" for gene, change, count in rows)


def _damage(screened: Screened) -> Check:
    damaged = screened.set_aside.filter(reason=DAMAGED)["sample"].cast(pl.String)
    if damaged.is_empty():
        return Check(
            "damage", OK, 0, "No tumour has a burst of one change at low allele fractions."
        )
    names = damaged.unique().sort().to_list()
    verdict = (
        f"Set aside {len(damaged):,} C>A or C>T calls at low allele fractions, as oxidation or "
        f"formalin leaves them, in {first_few(names, _VARIANTS_NAMED)}."
    )
    return Check("damage", NOTE, len(names), verdict)


def _universal(screened: Screened, recurrent: pl.DataFrame) -> Check:
    count = screened.mutations["individual"].n_unique()
    named = _named(
        recurrent.filter(
            ~pl.col("set_aside"), pl.col("carriers") >= max(_ENOUGH_TUMOURS, _NEARLY_ALL * count)
        )
    )
    if not named:
        return Check("universal", OK, None, "No variant is in nearly every tumour.")
    verdict = (
        f"In nearly every tumour: {named}. If the model carries that by design or by descent, "
        "it is no evidence; give it with --engineered or --exclude."
    )
    return Check("universal", WARNING, None, verdict)


def _dnds(distinct: pl.DataFrame, sites: pl.DataFrame) -> Check:
    """Mantel and Haenszel's ratio over the classes of substitution."""
    kinds = (SYNONYMOUS, MISSENSE)
    seen = distinct.group_by("class").agg(
        (pl.col("consequence") == kind).sum().alias(f"seen_{kind}") for kind in kinds
    )
    both = sites.group_by("class").agg(pl.col(kinds).sum()).join(seen, on="class").sort("class")
    silent_sites, missense_sites, silent, missense = both.drop("class").to_numpy().T
    weights = 1 / np.maximum(silent_sites + missense_sites, 1)
    dnds = ratio((missense * silent_sites) @ weights, (silent * missense_sites) @ weights)
    if dnds is None or len(distinct) < _MIN_FOR_DNDS:
        return Check("dnds", OK, dnds, "Too few mutations to judge the cohort-wide dN/dS.")
    seen_text = f"Cohort-wide missense dN/dS is {dnds:.2f}"
    if dnds < _USUAL_DNDS[0]:
        return Check("dnds", WARNING, dnds, f"{seen_text}: as low as inherited variation's.")
    if dnds > _USUAL_DNDS[1]:
        return Check("dnds", NOTE, dnds, f"{seen_text}: many drivers, or lost silent calls.")
    return Check("dnds", OK, dnds, f"{seen_text}, as in most tumours.")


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
    verdict = _describe_mismatches(count, annotated.mismatched_genes)
    return Check("reference", NOTE if count else OK, count, verdict)


def _describe_mismatches(count: int, genes: Mapping[str, int], drivers: Sequence[str] = ()) -> str:
    def named(chosen: list[str], most: int) -> str:
        return first_few([f"{gene} ({genes[gene]:,})" for gene in chosen], most)

    text = f"{count:,} calls disagree with the reference's bases and were set aside."
    if called := [gene for gene in genes if gene in drivers]:
        text += f" In called drivers: {named(called, len(called))}."
    if others := [gene for gene in genes if gene not in drivers]:
        text += f" In {'other ' if called else ''}genes: {named(others, _VARIANTS_NAMED)}"
        text += "" if text.endswith(".") else "."
    return text


def with_drivers_first(summary: Mapping[str, Any], drivers: Sequence[str]) -> list[dict[str, Any]]:
    """A summary's checks, now that it is known which of the mismatched genes are drivers."""
    genes = summary.get("mismatched_genes")
    return [
        check | {"verdict": _describe_mismatches(check["value"], genes, drivers)}
        if genes and check["name"] == "reference"
        else check
        for check in summary.get("checks", [])
    ]


@dataclass(frozen=True)
class _Spread:
    # For each gene that was hit, how often.
    hits: np.ndarray
    # The genes that an exome would have hit at all, and twice.
    expected_genes: float
    expected_repeats: float

    @classmethod
    def of(cls, events: pl.DataFrame, sizes: np.ndarray) -> Self:
        expected = len(events) * sizes / sizes.sum()
        repeats = 1 - np.exp(-expected) * (1 + expected)
        return cls(
            events["gene_id"].unique_counts().to_numpy(), -np.expm1(-expected).sum(), repeats.sum()
        )

    def __str__(self) -> str:
        return f"{self.hits.sum():,} distinct mutations lie in only {len(self.hits):,} genes"

    @property
    def is_confined(self) -> bool:
        return len(self.hits) + _MAX_DRIVERS < _PANEL_REACH * self.expected_genes

    @property
    def is_repetitive(self) -> bool:
        many = (self.hits > 1).sum() > _PANEL_REPEATS * self.expected_repeats + _MAX_DRIVERS
        return many and len(self.hits) < _EXOME_REACH * self.expected_genes


def _panel(annotated: Annotated, screened: Screened) -> Check:
    """Raises GustError for an undeclared panel, except under the published method."""
    if annotated.is_panel:
        return Check("panel", NOTE, None, f"Analysed as a panel of {len(annotated.genes):,} genes.")
    sizes = annotated.sites.summed(np.ones((len(TRINUCLEOTIDE_CLASSES), 1))).sum(axis=(1, 2))
    events = screened.mutations.unique("variant", keep="first").unique(["individual", "gene_id"])
    tumours = screened.tumours.filter(pl.col("used") > 0)
    whole = _Spread.of(events, sizes)
    reach = ratio(len(whole.hits), whole.expected_genes)
    # Artefacts return to the same few genes too, but leave most hits in genes of their own.
    is_artefact = tumours["contaminated"].any() and (whole.hits == 1).sum() >= len(events) / 4
    if whole.is_confined or (whole.is_repetitive and not is_artefact):
        finding = f"this looks like a gene panel, not an exome: {whole}"
    elif quieter := _quiet_tumours(events, tumours, sizes, _is_panel_among_exomes):
        finding = f"many tumours look like a gene panel's: {quieter}"
    elif not is_artefact and (
        quieter := _quiet_tumours(events, tumours, sizes, lambda it, _: it.is_repetitive)
    ):
        # Too weak a sign to stop on: quiet exomes with many drivers give it too.
        verdict = (
            f"Some tumours may be a gene panel's: {quieter}. If so, its genes seem drivers too "
            "easily; give --genes, or analyse those tumours apart."
        )
        return Check("panel", WARNING, reach, verdict)
    else:
        return Check("panel", OK, reach, "The mutations are spread as over an exome or genome.")
    if not annotated.method.screens:
        return Check("panel", NOTE, reach, f"{finding.capitalize()}.")
    raise GustError(
        f"{finding}. Against an exome's background they would all seem drivers; say what was "
        "sequenced in every tumour with --genes (a gene list or a BED file), or analyse those apart"
    )


def _is_panel_among_exomes(spread: _Spread, burden: float) -> bool:
    return spread.is_confined or (spread.is_repetitive and burden < _PANEL_BURDEN)


def _quiet_tumours(
    events: pl.DataFrame,
    tumours: pl.DataFrame,
    sizes: np.ndarray,
    is_panel: Callable[[_Spread, float], bool],
) -> str | None:
    """Tumours on a panel are the quietest of a mixed cohort."""
    ordered, used = tumours.sort("used", "sample").select("sample", "used")
    for part, name in ((2, "half"), (3, "third"), (5, "fifth")):
        quiet = ordered.head(len(ordered) // part)
        spread = _Spread.of(events.filter(pl.col("sample").is_in(quiet.implode())), sizes)
        burden = len(quiet) and used[len(quiet) // 2] / used[(len(used) + len(quiet)) // 2]
        if is_panel(spread, burden):
            return (
                f"in the quieter {name} ({first_few(quiet.to_list(), _VARIANTS_NAMED)}), {spread}"
            )
    return None
