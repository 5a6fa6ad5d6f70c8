"""What a variant does to a transcript, and what an edit of the CDS does to its protein."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from gust_models import vocabulary as words
from gust_models.reference.alleles import Alleles, Layout, Slack
from gust_models.reference.bases import (
    AMINO_ACIDS,
    BASES,
    STOP,
    Codes,
    Ints,
    Mask,
    count_while,
    expand,
    first_that_holds,
    to_strings,
)
from gust_models.reference.reference import Reference
from gust_models.vocabulary import CONSEQUENCES, NONCODING, SPLICE, START_LOSS, STOP_LOSS

# In place of a consequence: translation will tell.
EDITED = -1
# A deletion that takes a splice site and this much of an exon is read as the loss of that exon.
MIN_BASES_TO_SKIP_EXON = 3

_METHIONINE, _SELENOCYSTEINE = b"MU"
_TGA = 0b11_10_00


@dataclass(frozen=True)
class Placement:
    # A place in CONSEQUENCES, or EDITED.
    kind: Ints
    # The span of `reference.cds` that is replaced, or else the nearest base of it.
    first: Ints
    end: Ints
    # How many bases of the ALT allele take its place, and how far the allele has slid.
    inserted: Ints
    slide: Ints

    def take(self, rows: Ints) -> "Placement":
        return Placement(*(values[rows] for values in vars(self).values()))


def number(consequence: str) -> int:
    return CONSEQUENCES.index(consequence)


def place(layout: Layout, low: Ints, removed: Ints, added: Ints, slack: Slack) -> Placement:
    """Judge each span. If any spelling of an indel spares a splice site, the site is intact."""
    earliest, latest = low - slack.back, low + slack.ahead
    first, last = layout.touched_exons(earliest, earliest + removed)
    spares_early, spares_late = first > last, first > last
    # Slide into the exon as far as it takes.
    start = np.clip(layout.low.take(first, mode="clip"), earliest, latest)
    stop = start + removed
    rows = np.flatnonzero(latest > earliest)
    spares_late[rows] = np.greater(*layout.touched_exons(latest[rows], (latest + removed)[rows]))
    first[rows], last[rows] = layout.touched_exons(start[rows], stop[rows])
    is_apart = first > last
    first[is_apart] = last[is_apart] = 0

    starts_inside = (layout.low[first] <= start) & (start <= layout.high[first])
    is_edit = starts_inside & (layout.low[last] <= stop) & (stop <= layout.high[last])
    exons, first_exons = layout.reference.exons, layout.reference.first_exons
    gene = exons.gene[first]
    opens_gene, closes_gene = first == first_exons[gene], last + 1 == first_exons[gene + 1]
    cds_first, cds_end = layout.cds_place(first, start), layout.cds_place(last, stop)
    whole_first, whole_end = exons.offsets[first], exons.offsets[last + 1]
    skips_exons = ~(is_edit | opens_gene | closes_gene) & _is_skipped(
        cds_end - cds_first, whole_end - whole_first, removed > added
    )
    kind = first_that_holds(
        {
            # A repeat of a splice site is an edit: the copy nearer the intron's middle is used.
            number(NONCODING): is_apart
            | (spares_early & (opens_gene | ~is_edit))
            | (spares_late & (closes_gene | ~is_edit)),
            EDITED: is_edit | skips_exons,
            number(START_LOSS): opens_gene & (start < layout.low[first]),
            number(STOP_LOSS): closes_gene & starts_inside & (first == last),
            number(SPLICE): ~is_edit,
        }
    )
    nearest = cds_first - (~is_edit & (start >= layout.high[first]))
    return Placement(
        kind=kind,
        first=np.where(skips_exons, whole_first, nearest),
        end=np.where(skips_exons, whole_end, cds_end),
        inserted=np.where(skips_exons, 0, added),
        slide=start - low,
    )


def _is_skipped(taken: Ints, length: Ints, is_deletion: Mask) -> Mask:
    """Whether inner exons are wholly lost, or lose a splice site and can be left out in frame."""
    can_skip = is_deletion & (taken >= MIN_BASES_TO_SKIP_EXON) & (length % 3 == 0)
    return (taken == length) | can_skip


class _Edits:
    """Reads residues before and after each edit. Codons are numbered along all of the CDS."""

    def __init__(self, reference: Reference, genes: Ints, at: Placement, alt: Alleles) -> None:
        self._cds, self._at, self._alt = reference.cds, at, alt
        self.first_codon = reference.cds_offsets[genes] // 3
        self.end_codon = reference.cds_offsets[genes + 1] // 3
        self.growth = at.inserted - (at.end - at.first)

    def old(self, rows: Ints, codons: Ints) -> Codes:
        first, second, third = self._cds.reshape(-1, 3).take(codons, axis=0, mode="clip").T
        residues = AMINO_ACIDS[first << 4 | second << 2 | third]
        residues[(residues == STOP) & (codons + 1 < self.end_codon[rows])] = _SELENOCYSTEINE
        return residues

    def new(self, rows: Ints, codons: Ints) -> Codes:
        first, inserted = self._at.first[rows], self._at.inserted[rows]
        growth, end = self.growth[rows], 3 * self.end_codon[rows]
        numbers = np.zeros(len(rows), np.uint8)
        for places in (3 * codons, 3 * codons + 1, 3 * codons + 2):
            into = places - first
            source = np.where(into < 0, places, places - growth)
            codes = self._cds.take(source, mode="clip")
            # What follows the gene is not known, and a C is in no stop codon.
            codes[source >= end] = BASES.index("C")
            own = np.flatnonzero((into >= 0) & (into < inserted))
            codes[own] = self._alt.at(rows[own], into[own] + self._at.slide[rows[own]])
            numbers = numbers * np.uint8(4) + codes
        residues = AMINO_ACIDS[numbers]
        # A TGA that stood for selenocysteine still does.
        tga = np.flatnonzero(numbers == _TGA)
        was = codons[tga] - np.where(3 * codons[tga] < first[tga], 0, growth[tga] // 3)
        residues[tga[self.old(rows[tga], was) == _SELENOCYSTEINE]] = _SELENOCYSTEINE
        return residues

    def agreeing(self, limits: Ints, old: Ints, new: Ints, way: int = 1) -> Ints:
        """How many residues agree, going one way from an old codon and a new one."""
        return count_while(
            limits,
            lambda rows, step: (
                self.old(rows, old[rows] + way * step) == self.new(rows, new[rows] + way * step)
            ),
        )


def translate_edits(reference: Reference, genes: Ints, at: Placement, alt: Alleles) -> pl.DataFrame:
    """`kind`, `residue` and `protein_change` of each edit, at the first residue that differs."""
    edits = _Edits(reference, genes, at, alt)
    rows, growth = np.arange(len(genes)), edits.growth
    shifts, gain = growth % 3 != 0, growth // 3
    touched, touched_end = at.first // 3, (at.end + 2) // 3
    last_chance = np.where(growth == 0, touched_end, edits.end_codon)
    first = touched + edits.agreeing(last_chance - touched, touched, touched)
    is_silent = first == last_chance
    first[is_silent] = touched[is_silent]

    # The old residues [first, end) become the new ones [first, end + gain).
    end = np.maximum(touched_end, first + np.maximum(-gain, 0))
    spare = np.where(shifts | is_silent | (end - first + gain == 1) & (gain == 0), 0, end - first)
    end -= edits.agreeing(spare + np.minimum(gain, 0), end - 1, end + gain - 1, way=-1)
    added = np.where(shifts | is_silent, 0, end + gain - first)
    runs, steps = expand(added)
    letters = edits.new(runs, first[runs] + steps)
    gains_stop = np.bincount(runs[letters == STOP], minlength=len(rows)) > 0

    old = edits.old(rows, first)
    is_insertion = (end == first) & ~shifts & ~is_silent
    is_at_start = first == edits.first_codon
    reaches_stop = (end >= edits.end_codon) & (edits.old(rows, edits.end_codon - 1) == STOP)
    leaves_protein = (is_silent & (growth != 0)) | (is_insertion & is_at_start)
    kind = first_that_holds(
        {
            number(words.NONCODING): leaves_protein | ((at.first == at.end) & (growth == 0)),
            number(words.SYNONYMOUS): is_silent,
            number(words.START_LOSS): is_at_start & (old == _METHIONINE),
            number(words.FRAMESHIFT): shifts,
            number(words.STOP_LOSS): reaches_stop & ~gains_stop,
            number(words.NONSENSE): gains_stop & ~reaches_stop,
            number(words.INFRAME): growth != 0,
            number(words.MISSENSE): growth == 0,
        }
    )

    left, right, is_duplication = _named_span(edits, first, end, added, is_insertion)
    loses_stop = kind == number(words.STOP_LOSS)
    left[loses_stop] = edits.end_codon[loses_stop] - 1
    parts = {
        "kind": kind,
        "residue": left - edits.first_codon + 1,
        "last_residue": right - edits.first_codon + 1,
        "old": edits.old(rows, left),
        "last_old": edits.old(rows, right),
        "new": to_strings(letters, added),
        "is_insertion": is_insertion,
        "is_duplication": is_duplication,
    }
    return _name_changes(pl.DataFrame(parts))


def _named_span(
    edits: _Edits, first: Ints, end: Ints, added: Ints, is_insertion: Mask
) -> tuple[Ints, Ints, Mask]:
    """The first and last codon in each change's name, and whether the change repeats them.

    An insertion is named by the residues that it repeats, or else by the two beside it.
    """
    has_room = is_insertion & (first - added >= edits.first_codon)
    repeated = edits.agreeing(np.where(has_room, added, 0), first - added, first)
    is_duplication = has_room & (repeated == added)
    left = np.select([is_duplication, is_insertion], [first - added, first - 1], first)
    right = np.where(is_insertion & ~is_duplication, first, end - 1)
    return left, right, is_duplication


def _name_changes(parts: pl.DataFrame) -> pl.DataFrame:
    """Short HGVS, as in a MAF: p.Q61L, p.K12fs, p.A21_S33del."""
    letters = pl.Series([chr(code) for code in range(128)])
    kind, new = pl.col("kind"), pl.col("new")
    is_single = pl.col("residue") == pl.col("last_residue")
    to = (
        pl.when(~is_single)
        .then(pl.format("_{}{}", "last_old", "last_residue"))
        .otherwise(pl.lit(""))
    )
    marks = {
        words.SYNONYMOUS: "=",
        words.START_LOSS: "?",
        words.STOP_LOSS: "ext",
        words.FRAMESHIFT: "fs",
    }
    ending = pl.coalesce(
        *(pl.when(kind == number(name)).then(pl.lit(mark)) for name, mark in marks.items()),
        pl.when(is_single & ~pl.col("is_insertion") & (new.str.len_bytes() == 1)).then(new),
        pl.when("is_duplication").then(to + "dup"),
        pl.when(new == "").then(to + "del"),
        to
        + pl.when("is_insertion").then(pl.lit("ins")).otherwise(pl.lit("delins"))
        + new.str.replace(r"\*.+", "*"),
    )
    return parts.with_columns(
        old=letters.gather(parts["old"]), last_old=letters.gather(parts["last_old"])
    ).select("kind", "residue", protein_change=pl.format("p.{}{}{}", "old", "residue", ending))
