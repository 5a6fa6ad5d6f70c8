"""In words: each call's reason, and what it would take for a gene to be called."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from gust_models.methods import Method
from gust_models.selection.residues import WINDOW
from gust_models.vocabulary import (
    DRIVER_ROLES,
    FRAMESHIFT,
    KINDS,
    MISSENSE,
    NONSENSE,
    PG,
    TRUNCATING,
    TSG,
)

# Evidence from which a finding is worth a mention beside the strongest.
_NOTABLE = 4.0
# From this chance of being a driver, a gene that is not called is no plain passenger either.
SUGGESTIVE = 0.1
CLEAR_ROLE = 0.8
_DOUBTFUL = 0.3
CONTESTED, UNCLEAR = "contested", "unclear"

_call = pl.col("call")


def reason(method: Method) -> pl.Expr:
    """For the rows of a feature table that also have a `call` and `p_pg`."""
    findings = _findings() if method.has_evidence else _published_findings()
    if method.uses_atlas:
        is_carried = (_call != pl.col("cohort_call")) & _call.is_in(DRIVER_ROLES)
        findings = pl.coalesce(
            pl.when(is_carried).then(
                pl.format("by the atlas: {}. Here {}", "atlas_reason", findings)
            ),
            pl.concat_str(findings, "atlas_reason", separator=". Atlas: ", ignore_nulls=True),
        )
    is_suggestive = (1 - pl.col("p_pg") >= SUGGESTIVE) & method.has_evidence
    text: pl.Expr = (
        pl.when(_call.is_in(DRIVER_ROLES))
        .then(findings)
        .when(_call == PG)
        .then(_no_selection() if method.has_evidence else findings)
        .when(is_suggestive)
        .then(pl.lit("suggestive only: ") + findings)
        .when((pl.col("calls_after") > 0).fill_null(True) | (pl.col("calls_before") == 0))
        .then(pl.lit("too few mutations to tell"))
    )
    doubt = (
        pl.when(role_doubt=CONTESTED)
        .then(pl.format("role contested: the literature has {}", "known_role"))
        .when(role_doubt=UNCLEAR)
        .then(pl.lit("role unclear"))
    )
    before, lost = pl.col("calls_before"), pl.col("calls_before") - pl.col("calls_after")
    set_aside = pl.when((lost > 0) & (2 * lost >= before)).then(
        pl.format("{} of {} calls set aside", lost, before)
    )
    artefact = pl.when(pl.col("p_false") >= _DOUBTFUL).then(
        pl.format("may be artefacts (p {})", pl.col("p_false").round(2))
    )
    text = pl.concat_str(text, doubt, set_aside, artefact, separator="; ", ignore_nulls=True)
    return pl.when("engineered").then(text + "; engineered allele left out").otherwise(text)


def _no_selection() -> pl.Expr:
    """Among thousands of genes, one interval in forty lies above one by chance."""
    is_raised = pl.max_horizontal("^dnds_.*_low$") > 1
    slight = pl.lit("a slight excess, as chance gives one gene in many")
    return pl.when(is_raised).then(slight).otherwise(pl.lit("no sign of selection"))


def _published_findings() -> pl.Expr:
    return pl.format(
        "of {} mutations, {} missense ({} in the summit) and {} truncating",
        pl.sum_horizontal(KINDS),
        MISSENSE,
        "c_summit",
        pl.col(NONSENSE) + pl.col(FRAMESHIFT),
    )


def _findings() -> pl.Expr:
    residue, window = pl.col("evidence_residue"), pl.col("evidence_window")
    is_one_residue = (residue >= window) | (pl.col("hotspot_count") >= 0.8 * pl.col("window_count"))
    at_residue = pl.format(
        "{} of {} missense at residue {}; {} expected",
        *("hotspot_count", MISSENSE, "hotspot_residue", _number("expected_at_residue")),
    )
    in_window = pl.format(
        "{} missense or in-frame in residues {}-{}; {} expected",
        *("window_count", "window_start", pl.col("window_start") + WINDOW),
        _number("expected_in_window"),
    )
    truncations = pl.format(
        "{} truncating at {} site{}; {} expected",
        pl.sum_horizontal(TRUNCATING),
        "truncating_sites",
        pl.when(truncating_sites=1).then(pl.lit("")).otherwise(pl.lit("s")),
        _number("expected_truncating"),
    )
    burden = pl.format("{} protein-altering; {} expected", "altering", _number("expected_altering"))
    hotspot, loss = pl.max_horizontal(residue, window), pl.col("evidence_truncating")
    notable = pl.min_horizontal(pl.col("evidence_strongest") - 1, _NOTABLE).clip(lower_bound=1)
    gain_text = pl.when(hotspot >= notable).then(
        pl.when(is_one_residue).then(at_residue).otherwise(in_window)
    )
    explains_role = (_call == TSG) & (pl.col("truncating_sites") > 0) & (hotspot >= notable)
    loss_text = pl.when((loss >= notable) | explains_role).then(truncations)
    in_order = (
        pl.when(_call == TSG)
        .then(pl.concat_str(loss_text, gain_text, separator=". ", ignore_nulls=True))
        .otherwise(pl.concat_str(gain_text, loss_text, separator=". ", ignore_nulls=True))
    )
    return pl.when(in_order != "").then(in_order).otherwise(burden)


def _number(name: str) -> pl.Expr:
    value = pl.col(name)
    return (
        pl.when(value < 0.01)
        .then(pl.lit("under 0.01"))
        .when(value < 0.95)
        .then(value.round_sig_figs(1).cast(str))
        .otherwise(value.round(1).cast(str))
    )


def describe_power(facts: Mapping[str, Any]) -> str | None:
    """From the facts of a gene table; None under the published method, which has no such test."""
    if not (needed := facts.get("mutations_needed")):
        return None
    share = needed["hotspot"] / facts["tumours"]
    how_common = f"{share:.1%} of tumours" if share <= 1 else "more than there are tumours"
    return (
        f"To be found by this cohort alone, a gene of typical size needs about {needed['hotspot']} "
        f"mutations at one residue ({how_common}), {needed['truncating']} truncating ones, "
        f"or {needed['missense']} scattered missense."
    )


def describe_atlas(facts: Mapping[str, Any]) -> list[str]:
    """From the facts of a gene table: what the atlas held, and what the cohort resembles."""
    if "atlas" not in facts:
        return []
    lines = [
        f"The atlas's cohort {cohort} was left out, since it holds {count:,} of these tumours."
        for cohort, count in facts.get("atlas_left_out", {}).items()
    ]
    if not facts.get("atlas_cohorts"):
        return [*lines, "No gene of the atlas is altered here, so the cohort was judged alone."]
    name = facts.get("atlas_version") or facts["atlas"]
    cohorts = "1 cohort" if facts["atlas_cohorts"] == 1 else f"{facts['atlas_cohorts']} cohorts"
    return [
        f"Atlas {name}: {facts['atlas_tumours']:,} tumours in {cohorts}.",
        *lines,
        f"By its drivers, this cohort is closest to: {describe_resemblance(facts)}.",
    ]


def describe_resemblance(facts: Mapping[str, Any]) -> str:
    """The atlas's cancer types, likeliest first. Empty if there was no atlas to compare with."""
    return ", ".join(
        f"{like['cancer_type'] or 'no type in the atlas'} ({min(like['probability'], 0.99):.0%})"
        for like in facts.get("resemblance", ())
    )
