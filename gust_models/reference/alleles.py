"""Variants beside the genes that they are near, as read on each gene's strand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from gust_models.reference.bases import (
    UNKNOWN,
    Codes,
    Ints,
    Mask,
    bounds,
    count_while,
    encode,
    expand,
)
from gust_models.reference.reference import FLANK, MAX_POSITION, SPLICE_SITE, Reference

# Each gene has a stretch of the line to itself, with room for either strand.
_STRETCH = 8 * MAX_POSITION

# Callers write longer events as structural variants; past this, an indel is slid no further.
MAX_SLIDE = 10_000
# Fewer bases than this could agree by chance.
MIN_BASES_OF_COPY = 5


class Layout:
    """A point on the line names a gene and a base. Spans are half-open: [low, high)."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        exons = reference.exons
        self.low = self.point(exons.gene, exons.start, exons.end - exons.start + 1)
        self.high = self.low + np.diff(exons.offsets)
        self._acceptor = self.low - SPLICE_SITE * exons.spliced[:-1]
        self._donor = self.high + SPLICE_SITE * exons.spliced[1:]

    def point(self, genes: Ints, pos: Ints, length: Ints) -> Ints:
        """The low end of `length` bases from the genome position `pos`."""
        return genes * _STRETCH + np.where(self.reference.is_reverse[genes], 1 - pos - length, pos)

    def touched_exons(self, low: Ints, high: Ints) -> tuple[Ints, Ints]:
        """The first and last exon (with splice sites) that a span meets; none if first > last."""
        first = np.searchsorted(self._donor, low, side="right")
        return first, np.searchsorted(self._acceptor, high) - 1

    def cds_place(self, exons: Ints, points: Ints) -> Ints:
        """The place in `reference.cds` of a point, or of the nearer end of its exon."""
        inside = np.clip(points, self.low[exons], self.high[exons])
        return self.reference.exons.offsets[exons] + inside - self.low[exons]

    def bases(self, points: Ints) -> Codes:
        """The base at each point: UNKNOWN beyond the flanks of the exons."""
        exon = np.searchsorted(self._midways, points, side="right")
        into, past = points - self.low[exon], points - self.high[exon]
        codes = self.reference.cds.take(self.reference.exons.offsets[exon] + into, mode="clip")
        outside = np.flatnonzero((into < 0) | (past >= 0))
        is_after = past[outside] >= 0
        column = np.where(is_after, past[outside], into[outside] + FLANK)
        kept = column.clip(0, FLANK - 1)
        flank = self.reference.exons.flanks[exon[outside], is_after.astype(int), kept]
        codes[outside] = np.where(column == kept, flank, UNKNOWN)
        return codes

    @cached_property
    def _midways(self) -> Ints:
        return (self.high[:-1] + self.low[1:]) // 2


@dataclass(frozen=True)
class Alleles:
    """One allele a row, with the bases of all lying end to end."""

    codes: Codes
    offset: Ints
    length: Ints

    @classmethod
    def on_strands(cls, text: pl.Series, is_reverse: Mask) -> "Alleles":
        length = text.str.len_bytes().cast(pl.Int64).to_numpy()
        # The padding gives an empty allele at either end something to point at.
        forward, edges = encode(f"N{text.str.join().item()}N".encode()), bounds(length) + 1
        codes = np.concatenate([forward, forward[::-1] ^ np.uint8(3)])
        return cls(codes, np.where(is_reverse, len(codes) - edges[1:], edges[:-1]), length)

    def take(self, rows: Ints) -> "Alleles":
        return Alleles(self.codes, self.offset[rows], self.length[rows])

    def at(self, rows: Ints, places: Ints | int) -> Codes:
        """Places wrap round, as an indel's bases do when it slides along a repeat."""
        return self.codes[self.offset[rows] + places % np.maximum(self.length[rows], 1)]


@dataclass(frozen=True)
class Slack:
    """How far each indel can slide each way on the line and still give the same sequence."""

    back: Ints
    ahead: Ints
    # The slide along the genome to the indel's one normal spelling.
    to_normal: Ints


def pair_with_genes(variants: pl.DataFrame, reference: Reference) -> tuple[Ints, Ints]:
    """Row and gene of each variant that meets an exon or its flanks, by gene and position."""
    names = reference.genes["chrom"].unique(maintain_order=True)

    def origin(chrom: pl.Series) -> Ints:
        numbers = chrom.cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int64)
        return numbers.fill_null(-1).to_numpy() * (4 * MAX_POSITION)

    exons = reference.exons
    origins = origin(reference.genes["chrom"])[exons.gene]
    by_start = np.argsort(origins + exons.start)
    starts, ends = (
        (origins + exons.start - FLANK)[by_start],
        (origins + exons.end + FLANK)[by_start],
    )
    low = origin(variants["chrom"]) + variants["pos"].clip(0, 2 * MAX_POSITION).to_numpy()
    removed, added = (variants[name].str.len_bytes().to_numpy() for name in ("ref", "alt"))
    # A duplication reaches as far as it is long.
    low, high = low - added, low + removed + added
    # Searching in order keeps the exons in the processor's cache.
    order = np.argsort(low)
    low, high = low[order], high[order]
    first = np.searchsorted(np.maximum.accumulate(ends), low)
    rows, steps = expand(np.maximum(np.searchsorted(starts, high, side="right") - first, 0))
    met = first[rows] + steps
    pairs = np.sort((exons.gene[by_start][met] * len(low) + rows)[ends[met] >= low[rows]])
    genes, rows = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(len(low), 1))
    return order[rows], genes


def compare_with_reference(layout: Layout, low: Ints, alleles: Alleles) -> tuple[Ints, Mask]:
    """How many bases of each allele could be judged, and whether any of them differs."""
    rows, steps = expand(alleles.length)
    ours, theirs = layout.bases(low[rows] + steps), alleles.codes[alleles.offset[rows] + steps]
    is_known = (ours | theirs) < UNKNOWN
    differs = np.zeros(len(low), bool)
    differs[rows[is_known & (ours != theirs)]] = True
    return np.bincount(rows[is_known], minlength=len(low)), differs


def measure_slack(
    layout: Layout, low: Ints, ref: Alleles, alt: Alleles, can_slide: Mask, is_reverse: Mask
) -> Slack:
    """The normal spelling is the leftmost on the genome, or the rightmost if that is not known."""
    limits = np.where(can_slide & ((ref.length == 0) | (alt.length == 0)), MAX_SLIDE, 0)
    high = low + ref.length

    def reach(edge: Ints, way: int) -> Ints:
        """An insertion that copies the known bases beside it is taken to copy the others too."""
        long = np.flatnonzero((limits > 0) & (alt.length >= MIN_BASES_OF_COPY))
        beside = edge[long] - (way < 0) * alt.length[long]
        known, differs = compare_with_reference(layout, beside, alt.take(long))
        copied = np.zeros_like(edge)
        copied[long] = alt.length[long] * ((known >= MIN_BASES_OF_COPY) & ~differs)

        def repeats(rows: Ints, step: int) -> Mask:
            places = copied[rows] + step if way > 0 else -1 - copied[rows] - step
            own = np.where(ref.length[rows] > 0, ref.at(rows, places), alt.at(rows, places))
            return (layout.bases(edge[rows] + places) == own) & (own < UNKNOWN)

        return copied + count_while(limits, repeats)

    back, ahead = reach(low, -1), reach(high, 1)
    rows = np.flatnonzero(back + ahead)
    flipped = is_reverse[rows]
    left, right = np.where(flipped, [ahead[rows], back[rows]], [back[rows], ahead[rows]])
    obstacle = layout.bases(np.where(flipped, high[rows] + left, low[rows] - left - 1))
    to_normal = np.zeros_like(low)
    to_normal[rows] = np.where(obstacle < UNKNOWN, -left, right)
    return Slack(back, ahead, to_normal)
