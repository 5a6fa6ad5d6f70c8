"""The class of each mutation: its substitution, read from the strand with A or C, or an indel."""

from collections.abc import Callable

import polars as pl

from gust_models.reference.bases import reverse_complement
from gust_models.vocabulary import (
    DELETION,
    INSERTION,
    SEVEN_CLASSES,
    SEVEN_OF_TRINUCLEOTIDE,
    TRINUCLEOTIDE_CLASSES,
)

# The share of substitutions that must have a context for the cohort to use contexts.
MIN_WITH_CONTEXT = 0.95
REF_LENGTH, ALT_LENGTH = pl.col("ref").str.len_bytes(), pl.col("alt").str.len_bytes()
IS_SNV = (REF_LENGTH == 1) & (ALT_LENGTH == 1)


def opposite(bases: str) -> str:
    """The same bases as the other strand reads them."""
    return reverse_complement(bases.encode()).decode()


# How each strand reads the bases of the forward one.
STRANDS: tuple[Callable[[str], str], ...] = (str, opposite)


def classify(mutations: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """Name each `context`, add `change`, and say which scheme of classes that is."""
    contexts, changes = {}, {}
    for name in TRINUCLEOTIDE_CLASSES:
        before, ref, alt, after = tuple(name[::2])
        for strand in STRANDS:
            contexts[strand(before + ref + after) + strand(ref) + strand(alt)] = name
            changes[strand(ref) + strand(alt)] = name[2:5]
    seven = {
        name: SEVEN_CLASSES[place]
        for name, place in zip(TRINUCLEOTIDE_CLASSES, SEVEN_OF_TRINUCLEOTIDE, strict=True)
    }
    context = pl.concat_str("context", "ref", "alt").replace_strict(contexts, default=None)
    mutations = mutations.with_columns(context=pl.when(IS_SNV).then(context))
    has_contexts = mutations["context"].count() >= MIN_WITH_CONTEXT * max(
        1, mutations.select(IS_SNV.sum()).item()
    )
    if not has_contexts:
        mutations = mutations.with_columns(context=pl.lit(None, pl.String))
    first_change = pl.concat_str(pl.col("ref", "alt").str.head(1))
    change = pl.coalesce(
        pl.when(REF_LENGTH < ALT_LENGTH).then(pl.lit(INSERTION)),
        pl.when(REF_LENGTH > ALT_LENGTH).then(pl.lit(DELETION)),
        pl.col("context").replace_strict(seven, default=None),
        first_change.replace_strict(changes, default=None),
    )
    return mutations.with_columns(change=change), "seven" if has_contexts else "six"
