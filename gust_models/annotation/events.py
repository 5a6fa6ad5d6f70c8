"""One row for each event, with its class: a repeated call counts once, and adjacent SNVs join."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
import polars as pl

from gust_models.annotation.annotated import DUPLICATE, MERGED, Sieve
from gust_models.reference.bases import BASES, COMPLEMENT, reverse_complement, translate
from gust_models.vocabulary import (
    DELETION,
    INSERTION,
    MISSENSE,
    NONSENSE,
    SEVEN_CLASSES,
    SEVEN_OF_TRINUCLEOTIDE,
    SEVERITY,
    SYNONYMOUS,
    TRINUCLEOTIDE_CLASSES,
)

# The share of substitutions that must have a context for the cohort to use contexts.
MIN_WITH_CONTEXT = 0.95
REF_LENGTH, ALT_LENGTH = pl.col("ref").str.len_bytes(), pl.col("alt").str.len_bytes()
IS_SNV = (REF_LENGTH == 1) & (ALT_LENGTH == 1)

CALL = ("sample", "chrom", "pos", "ref", "alt")
# Takes the joined calls, and their parts with the same `run`; returns the calls annotated.
Reannotate = Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame]

_SUBSTITUTION = re.compile(r"p\.([A-Z*])\d+([A-Z*=])")
_CODE = {
    codon: translate(codon.encode()).decode() for codon in map("".join, product(BASES, repeat=3))
}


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


def single_events(rows: pl.DataFrame, sieve: Sieve, reannotate: Reannotate) -> pl.DataFrame:
    """The calls, in any order, with repeats set aside and adjacent SNVs joined."""
    crowded = _has_neighbour(rows)
    if not crowded.any():
        return rows
    usage = _transcript_usage(rows, rows["gene_id"].filter(crowded))
    events = _drop_duplicates(rows.filter(crowded), usage, sieve)
    # One caller's joined SNVs can repeat another's multi-base call.
    events = _drop_duplicates(_join_adjacent(events, sieve, reannotate), usage, sieve)
    return pl.concat([rows.filter(~crowded), events])


def _has_neighbour(rows: pl.DataFrame) -> pl.Series:
    """Marks every call within a codon of another in its tumour, and by chance a few more."""
    origin = (pl.col("sample").hash(0) ^ pl.col("chrom").hash(1)) // 4
    places = rows.select(origin.cast(pl.Int64) + pl.col("pos")).to_series().to_numpy()
    order = np.argsort(places)
    is_close = np.pad(np.diff(places[order]) <= 2, 1)
    crowded = np.empty(len(rows), bool)
    crowded[order] = is_close[:-1] | is_close[1:]
    return pl.Series(crowded)


def _transcript_usage(rows: pl.DataFrame, gene_ids: pl.Series) -> pl.DataFrame:
    return (
        rows.select(*CALL, "gene_id", "transcript", "protein_length")
        .filter(pl.col("transcript").is_not_null(), pl.col("gene_id").is_in(gene_ids.implode()))
        .unique()
        .group_by("gene_id", "transcript")
        .agg(uses=pl.len().cast(pl.Int64), longest=pl.col("protein_length").max())
    )


def _drop_duplicates(rows: pl.DataFrame, usage: pl.DataFrame, sieve: Sieve) -> pl.DataFrame:
    """Keep one row of each call: on its gene's most used transcript, so that residues compare."""
    severity = pl.col("consequence").cast(pl.Enum(SEVERITY))
    preference = (
        *(-pl.col("uses"), -pl.col("longest"), "transcript", severity, "protein_change"),
        *(pl.col("flag").fill_null(""), -pl.col("allele_fraction"), "input_gene", "file", "line"),
    )
    ranked = rows.join(usage, on=["gene_id", "transcript"], how="left")
    rows = ranked.sort(preference, nulls_last=True).select(rows.columns)
    rows = sieve.remove(rows, ~pl.struct(*CALL, "gene_id").is_first_distinct(), DUPLICATE)
    rows = rows.sort(*CALL, severity, "gene_id")
    return sieve.remove(rows, ~pl.struct(CALL).is_first_distinct(), DUPLICATE)


def _join_adjacent(rows: pl.DataFrame, sieve: Sieve, reannotate: Reannotate) -> pl.DataFrame:
    """Join a tumour's SNVs that touch, or that are the first and last base of one codon.

    `rows` are sorted by CALL.
    """
    runs = _runs(rows)
    if runs.is_null().all():
        return rows
    parts = rows.with_columns(run=runs).drop_nulls("run")
    is_first = pl.col("run").is_first_distinct()
    between = pl.when(~is_first & (pl.col("pos").diff() == 2)).then(_base_before()).fill_null("")
    alleles = (
        parts.with_columns(ref=between + pl.col("ref"), alt=between + pl.col("alt"))
        .group_by("run", maintain_order=True)
        .agg(
            pl.col("ref", "alt").str.join(),
            pl.col("allele_fraction").mean(),
            pl.col("flag").min(),
        )
    )
    joined = sieve.remove(parts, ~is_first, MERGED).with_columns(alleles)
    joined = reannotate(joined, parts).select(rows.columns)
    return pl.concat([rows.filter(runs.is_null()), joined.cast(rows.schema)])


def _runs(rows: pl.DataFrame) -> pl.Series:
    """A number for each group of SNVs to join, and null for other rows."""

    def as_before(*names: str) -> pl.Expr:
        return pl.all_horizontal(pl.col(name) == pl.col(name).shift() for name in names)

    # Two alleles at one base lie in different cells, so neither is joined to a neighbour.
    same_base = as_before("sample", "chrom", "pos").fill_null(False)
    snvs = (
        rows.with_row_index("row")
        .filter(IS_SNV)
        .filter(~(same_base | same_base.shift(-1, fill_value=False)))
    )
    step = pl.col("pos").diff()
    in_codon = (step == 2) & as_before("residue") & _base_before().is_not_null()
    continues = (as_before("sample", "chrom", "gene_id") & ((step == 1) | in_codon)).fill_null(
        False
    )
    members = snvs.select(
        "row", run=(~continues).cum_sum(), joined=continues | continues.shift(-1, fill_value=False)
    ).filter("joined")
    runs = pl.repeat(None, len(rows), dtype=pl.UInt32, eager=True)
    return runs.scatter(members["row"], members["run"])


def _base_before() -> pl.Expr:
    """The base before an SNV: from its context, or from the codon of which it is an end."""
    codon = pl.col("codons").str.to_uppercase()
    middle, changed = codon.str.slice(1, 1), pl.col("codons").str.extract("([ACGT])")
    on_other_strand = middle.replace(COMPLEMENT)
    from_codon = pl.when(changed == pl.col("ref")).then(middle).otherwise(on_other_strand)
    return pl.coalesce(pl.col("context").str.head(1), from_codon)


class _Snv(NamedTuple):
    pos: int
    ref: str
    alt: str
    consequence: str
    transcript: str | None
    residue: int | None
    protein_change: str | None
    codons: str | None


class _Effect(NamedTuple):
    consequence: str
    residue: int | None
    protein_change: str | None
    transcript: str | None


def combine_annotations(joined: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
    """Annotate each joined call from its `parts`, which are in order of `run` and position."""
    rows = parts.select("run", *_Snv._fields).iter_rows()
    runs = ([_Snv(*row[1:]) for row in run] for _, run in groupby(rows, key=lambda row: row[0]))
    schema = {name: joined.schema[name] for name in _Effect._fields}
    return joined.with_columns(
        pl.DataFrame([_run_effect(run) for run in runs], schema, orient="row")
    )


def _run_effect(snvs: list[_Snv]) -> _Effect:
    codons = groupby(snvs, key=lambda snv: (snv.transcript, snv.residue))
    effects = [_codon_effect(list(members)) for _, members in codons]
    effects.sort(key=lambda effect: (SEVERITY.index(effect.consequence), effect.residue or 0))
    worst = effects[0]
    changes = [
        match
        for effect in effects
        if (effect.consequence, effect.transcript) == (MISSENSE, worst.transcript)
        and (match := _SUBSTITUTION.fullmatch(effect.protein_change or ""))
    ]
    if worst.consequence != MISSENSE or len(changes) < 2:
        return worst
    new = "".join(change[2] for change in changes)
    return worst._replace(protein_change=f"{changes[0][0][:-1]}_{changes[-1][0][2:-1]}delins{new}")


def _codon_effect(snvs: list[_Snv]) -> _Effect:
    worst = min(snvs, key=lambda snv: SEVERITY.index(snv.consequence))
    if len(snvs) > 1 and worst.consequence in (NONSENSE, MISSENSE, SYNONYMOUS):
        evidence = tuple(
            (snv.pos - snvs[0].pos, snv.ref, snv.alt, *_amino_acids(snv)) for snv in snvs
        )
        codon = next((snv.codons[:3].upper() for snv in snvs if snv.codons), None)
        if worst.residue and (change := _translate_together(evidence, codon)):
            old, new = change
            kind = SYNONYMOUS if new == old else NONSENSE if new == "*" else MISSENSE
            written = f"p.{old}{worst.residue}{'=' if new == old else new}"
            return _Effect(kind, worst.residue, written, worst.transcript)
    return _Effect(worst.consequence, worst.residue, worst.protein_change, worst.transcript)


def _amino_acids(snv: _Snv) -> tuple[str | None, str | None]:
    if snv.codons and all(codon in _CODE for codon in snv.codons.upper().split("/")):
        return _CODE[snv.codons[:3].upper()], _CODE[snv.codons[-3:].upper()]
    if match := _SUBSTITUTION.fullmatch(snv.protein_change or ""):
        return match[1], match[2].replace("=", match[1])
    return None, None


@lru_cache(maxsize=1 << 14)
def _translate_together(
    snvs: tuple[tuple[int, str, str, str | None, str | None], ...], known_codon: str | None
) -> tuple[str, str] | None:
    """The old and new amino acid that most codons give, of those that explain each SNV alone."""
    if any(old is None for *_, old, _ in snvs):
        return None
    outcomes: Counter[tuple[str, str]] = Counter()
    codons = [
        codon for codon, old in _CODE.items() if old == snvs[0][3] and known_codon in (None, codon)
    ]
    for codon, strand, first in product(codons, STRANDS, range(3 - snvs[-1][0])):
        forward = together = strand(codon)
        for offset, ref, alt, _, new in snvs:
            at = first + offset
            if forward[at] != ref or _CODE.get(strand(_replace(forward, at, alt))) != new:
                break
            together = _replace(together, at, alt)
        else:
            outcomes[_CODE[codon], _CODE[strand(together)]] += 1
    return outcomes.most_common(1)[0][0] if outcomes else None


def _replace(codon: str, at: int, base: str) -> str:
    return codon[:at] + base + codon[at + 1 :]
