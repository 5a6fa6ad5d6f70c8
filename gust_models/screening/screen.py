"""Which of the coding calls count as evidence, under each method."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from gust_models.annotation.annotated import Annotated, Sieve
from gust_models.atlas.matching import overlapping_cohorts
from gust_models.screening.relatives import SAME_INDIVIDUAL, VARIANT, individuals, is_repeat
from gust_models.vocabulary import (
    DELETION,
    FRAMESHIFT,
    INFRAME,
    INSERTION,
    KINDS,
    SEVERITY,
    SITE_CONSEQUENCES,
    SYNONYMOUS,
)

UNCOUNTED = "a kind of mutation that the published method does not count"

FLAGGED = "flagged in the FILTER column"

# MC3's names for how a sample was prepared.
_BATCHES = ("wga", "native_wga_mix", "gapfiller")
# A caller's filter may fail most of a tumour's calls, but not all of them.
_BATCH_SHARE = 0.999

OUTLIER = "tumour with an outlying number of mutations"
HYPERMUTATED = "hypermutated tumour"

_EXOME_FLOOR, _PANEL_FLOOR = 500, 20
_EXOME_SILENT_SITES = 2e7
_HYPERMUTATION_FOLD = 6

CLUSTERED = "within 10 bases of another call in the same tumour"
CROWDED = "more than three calls in this gene and tumour"

_NEAR = 10
_MAX_IN_A_GENE = 3

FALSE_RECURRENCE = "recurs like an inherited variant or an artefact"
DAMAGED = "in a burst of one substitution at low allele fractions"
# A variant that is less surely false stays, and its doubt lowers its gene's probability.
SURELY_FALSE = 0.8
# A tumour is contaminated when false variants are this many of its calls, and this share.
_CONTAMINATING, _CONTAMINATING_SHARE = 3, 0.1
# Oxidation and formalin leave their changes in few reads.
_DAMAGE, _LOW_FRACTION, _BURST_ODDS = ("C>A", "C>T"), 0.1, 15


@dataclass(frozen=True)
class Screened:
    """The frames of calls have a `variant` number, an `individual` and a `class`."""

    mutations: pl.DataFrame
    # The calls as they stood before false variants were taken out: what the checks describe.
    unscreened: pl.DataFrame
    tumours: pl.DataFrame
    set_aside: pl.DataFrame
    # As `false_recurrence` gives them, over the whole input.
    variants: pl.DataFrame
    genes: pl.DataFrame

    def subset(self, samples: pl.Series) -> "Screened":
        chosen = pl.col("sample").cast(pl.String).is_in(samples.implode())
        parts = ("mutations", "unscreened", "tumours", "set_aside")
        return replace(self, **{name: getattr(self, name).filter(chosen) for name in parts})


def screen(annotated: Annotated, groups: Mapping[str, str] | None = None) -> Screened:
    """False variants show best in the whole input; all else is judged within each of `groups`."""
    sieve, options = Sieve(), annotated.screening
    screens = annotated.method.screens and options.screen
    rows = _numbered(annotated.mutations.rename({"change": "class"}))
    tumours = annotated.samples.select("sample", "individual", "calls").with_columns(
        group=pl.col("sample").replace_strict(groups or {}, default="")
    )
    tumours = _with_count(
        tumours, rows.filter(pl.col("consequence").is_in(KINDS)), "coding_mutations"
    )
    if screens:
        rows = sieve.remove(rows, is_doubted(rows) & ~pl.col("trusted"), FLAGGED)
        tumours = individuals(rows, tumours)
    tumours = tumours.with_columns(pl.col("individual").fill_null(pl.col("sample")))
    rows = _with_own(_with_own(rows, tumours, "individual"), tumours, "group")
    if screens:
        rows = sieve.remove(rows, _is_damage(rows), DAMAGED)
    # Strain variants make no hypermutator.
    tumours = _with_private_count(tumours, rows)
    tumours = tumours.with_columns(dropped=_why_dropped(annotated))
    tumours = tumours.join(
        _hypermutation(rows, annotated), on="sample", how="left", maintain_order="left"
    )
    rows = sieve.remove_with_reasons(_with_own(rows, tumours, "dropped"), pl.col("dropped"))
    if screens:
        rows = sieve.remove(rows, is_repeat(rows), SAME_INDIVIDUAL)
    variants, genes = _judged(rows, annotated)
    unscreened = rows = rows.join(
        variants["variant", "p_false"], on="variant", how="left", maintain_order="left"
    )
    is_false = pl.col("p_false") >= SURELY_FALSE
    tumours = _with_count(tumours, rows.filter(is_false), "false_calls")
    if screens:
        rows = sieve.remove(rows, is_false, FALSE_RECURRENCE)
        rows = sieve.remove_with_reasons(rows, pl.lit(dependent_calls(rows)))
    else:
        rows, genes = rows.drop("p_false"), genes.clear()
    if not annotated.method.screens:
        rows = sieve.remove(rows, ~_has_published_class(), UNCOUNTED)
    least = pl.max_horizontal(_CONTAMINATING, _CONTAMINATING_SHARE * pl.col("coding_mutations"))
    tumours = _with_count(tumours, rows, "used").with_columns(
        contaminated=pl.col("false_calls") >= least
    )
    return Screened(rows, unscreened, tumours, sieve.rows(), variants, genes)


def _why_dropped(annotated: Annotated) -> pl.Expr:
    if not annotated.method.screens:
        is_outlier = pl.col("coding_mutations").map_batches(
            lambda counts: pl.Series(published_outliers(counts.to_numpy())), pl.Boolean
        )
        return pl.when(is_outlier.over("group")).then(pl.lit(OUTLIER))
    if annotated.screening.keep_hypermutators or not annotated.screening.screen:
        return pl.lit(None, pl.String)
    # Far above both the group and the floor. Quiet tumours are the most telling.
    private = pl.col("private")
    typical = private.filter(private > 0).median().over("group")
    most = pl.max_horizontal(_floor(annotated), _HYPERMUTATION_FOLD * typical)
    return pl.when(private > most).then(pl.lit(HYPERMUTATED))


def _floor(annotated: Annotated) -> float:
    """The most calls that an ordinary tumour has in what was sequenced."""
    if not annotated.is_panel:
        return _EXOME_FLOOR
    silent_sites = annotated.sites.totals()[:, SITE_CONSEQUENCES.index(SYNONYMOUS)].sum()
    return max(_PANEL_FLOOR, min(1, silent_sites / _EXOME_SILENT_SITES) * _EXOME_FLOOR)


def _hypermutation(rows: pl.DataFrame, annotated: Annotated) -> pl.DataFrame:
    """`sample` and `hypermutation`, for heavily mutated tumours, dropped or not.

    Without proofreading, C>A and T>G abound and C>G is nearly absent. Without mismatch repair,
    repeats slip, and transitions lead the substitutions.
    """

    def share(*classes: str) -> pl.Expr:
        return pl.col("class").is_in(classes).mean()

    indels, is_few_c_to_g = share(INSERTION, DELETION), share("C>G") < 0.01
    is_pole = (share("C>A") > 0.2) & (share("A>C") > 0.04) & is_few_c_to_g & (indels < 0.05)
    transitions = share("C>T", "CpG>T", "A>G") / (1 - indels)
    # Some pipelines call few indels in repeats, so the bar for those is low.
    is_msi = (indels > 0.025) & (transitions > 0.6) & (share("C>G") < 0.05)
    label = pl.when(is_pole).then(pl.lit("POLE-like")).when(is_msi).then(pl.lit("MSI-like"))
    heavy = rows.select("sample", "class").filter(pl.len().over("sample") > _floor(annotated) / 2)
    return heavy.group_by("sample").agg(hypermutation=label)


def _is_damage(rows: pl.DataFrame) -> pl.Series:
    """Marks a tumour's faint calls of one substitution, if that is most of them and not its habit.

    Its habit is told by its other calls or, while those are few, by the cohort's.
    """
    change, is_low = (
        pl.col("class").replace("CpG>T", "C>T"),
        pl.col("allele_fraction") < _LOW_FRACTION,
    )
    calls = rows.select("sample", change, "trusted", low=is_low.fill_null(False))
    low, high = pl.col("low"), pl.col("high")
    counts = calls.group_by("sample", "class").agg(low.sum(), high=(~low).sum())
    usual = (high.sum().over("class") + 1) / (high.sum() + 6)
    habit = (high + 10 * usual) / (high.sum().over("sample") + 10)
    share, rest = low / low.sum().over("sample"), low.sum().over("sample") - low
    odds = low * (share / habit).log() + rest * ((1 - share + 1e-9) / (1 - habit)).log()
    is_burst = (share > (1 + habit) / 2) & (odds > _BURST_ODDS) & pl.col("class").is_in(_DAMAGE)
    bursts = counts.filter(is_burst).select("sample", "class", burst=True)
    calls = calls.join(bursts, on=["sample", "class"], how="left", maintain_order="left")
    return calls.select(pl.col("burst").fill_null(False) & low & ~pl.col("trusted")).to_series()


def _judged(rows: pl.DataFrame, annotated: Annotated) -> tuple[pl.DataFrame, pl.DataFrame]:
    # Imported here so that scipy loads while `gust run` is still reading.
    from gust_models.screening.recurrence import false_recurrence

    calls = rows.filter(pl.struct("individual", "variant").is_first_distinct())
    atlas = annotated.atlas
    if atlas and annotated.species == "human":
        atlas = atlas.without(overlapping_cohorts(calls, atlas))
    sites = annotated.genes.select(
        "gene_id", sites=9.0 * pl.col("protein_length") * pl.col("covered")
    )
    return false_recurrence(calls, sites, atlas, annotated.assembly)


def _has_published_class() -> pl.Expr:
    """An indel is in frame or out of it: the likelihood has no place for one called nonsense."""
    is_indel = pl.col("class").is_in([INSERTION, DELETION])
    kind = pl.col("consequence")
    return kind.is_in(KINDS) & (is_indel == kind.is_in([FRAMESHIFT, INFRAME]))


def _numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """By position, with one number for each distinct variant."""
    # Carriers are ordered by their own calls, so that no tie is ever broken by a name.
    ordered = rows.sort(*VARIANT, pl.col("pos").sum().over("sample"), maintain_order=True)
    is_new = pl.any_horizontal(pl.col(VARIANT).ne_missing(pl.col(VARIANT).shift()))
    return ordered.with_columns(variant=is_new.cum_sum())


def _with_own(rows: pl.DataFrame, tumours: pl.DataFrame, column: str) -> pl.DataFrame:
    return rows.with_columns(
        pl.col("sample").replace_strict(tumours["sample"], tumours[column]).alias(column)
    )


def _with_private_count(tumours: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    is_mixed = (pl.col("variant").diff() == 0) & (
        pl.col("individual") != pl.col("individual").shift()
    )
    shared = rows.filter(is_mixed)["variant"]
    return _with_count(tumours, rows.filter(~pl.col("variant").is_in(shared.implode())), "private")


def _with_count(tumours: pl.DataFrame, rows: pl.DataFrame, name: str) -> pl.DataFrame:
    counts = rows.group_by("sample").len(name)
    joined = tumours.join(counts, on="sample", how="left", maintain_order="left")
    return joined.with_columns(pl.col(name).fill_null(0))


def is_doubted(mutations: pl.DataFrame) -> pl.Expr:
    """Marks flagged calls, unless the flag names a batch or is on every call of its tumours."""
    flags = (
        mutations.select("sample", "flag", calls=pl.len().over("sample"))
        .drop_nulls("flag")
        .group_by("sample", "flag", "calls")
        .len()
        .with_columns(word=pl.col("flag").str.extract_all(r"[^,;|\s]+"))
        .explode("word")
    )
    doubting = (
        flags.group_by("word", "sample", "calls")
        .agg(pl.col("len").sum())
        .group_by("word")
        .agg(share=pl.col("len").sum() / pl.col("calls").sum())
        .filter(pl.col("share") < _BATCH_SHARE, ~pl.col("word").is_in(_BATCHES))
    )
    doubted = flags.join(doubting, on="word")["flag"].unique()
    return pl.col("flag").is_in(doubted.implode()).fill_null(False)


def published_outliers(counts: np.ndarray) -> np.ndarray:
    """Whether each log count lies over 1.5 interquartile ranges outside the quartiles."""
    if not counts.any():
        return counts > 0
    logs = np.log2(np.maximum(counts, 0.5))
    first, third = np.quantile(logs[counts > 0], [0.25, 0.75])
    reach = 1.5 * (third - first)
    return (counts > 0) & ((logs < first - reach) | (logs > third + reach))


def dependent_calls(mutations: pl.DataFrame) -> pl.Series:
    """A reason for each call that should not count, and null for the others."""
    unit = ("individual", "gene_id")
    rows = (
        mutations.select("sample", *unit, "pos", "variant", "consequence")
        .with_row_index()
        .filter(pl.len().over(unit) > 1)
        .sort("sample", "gene_id", "pos", "variant")
    )
    is_apart = pl.col("pos").diff().over("sample", "gene_id").fill_null(_NEAR + 1) > _NEAR
    severity = pl.col("consequence").cast(pl.Enum(SEVERITY)).to_physical()
    rows = rows.with_columns(clustered=severity.rank("ordinal").over(is_apart.cum_sum()) > 1)
    # The last digits of the position choose among the rest, blind to consequence and place.
    lot = pl.col("pos") * 7919 % 1009
    is_surplus = lot.rank("ordinal").over("sample", "gene_id", "clustered") > _MAX_IN_A_GENE
    reasons = rows.select(
        pl.when("clustered").then(pl.lit(CLUSTERED)).when(is_surplus).then(pl.lit(CROWDED))
    ).to_series()
    return pl.repeat(None, len(mutations), dtype=pl.String, eager=True).scatter(
        rows["index"], reasons
    )
