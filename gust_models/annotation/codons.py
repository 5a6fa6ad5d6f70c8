"""What adjacent SNVs do together, when only the file's own annotation of each is known."""

import re
from collections import Counter
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

import polars as pl

from gust_models.annotation.classes import STRANDS
from gust_models.reference.bases import BASES, translate
from gust_models.vocabulary import (
    FRAMESHIFT,
    INFRAME,
    MISSENSE,
    NONSENSE,
    SPLICE,
    START_LOSS,
    STOP_LOSS,
    SYNONYMOUS,
)

SEVERITY = (FRAMESHIFT, NONSENSE, SPLICE, START_LOSS, STOP_LOSS, INFRAME, MISSENSE, SYNONYMOUS)
_SUBSTITUTION = re.compile(r"p\.([A-Z*])\d+([A-Z*=])")
_CODE = {
    codon: translate(codon.encode()).decode() for codon in map("".join, product(BASES, repeat=3))
}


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
