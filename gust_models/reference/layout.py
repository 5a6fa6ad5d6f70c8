"""Every gene laid out along one line, each read from left to right on its own strand."""

from functools import cached_property

import numpy as np

from gust_models.reference.bases import UNKNOWN, Codes, Ints
from gust_models.reference.reference import FLANK, MAX_POSITION, SPLICE_SITE, Reference

# Each gene has a stretch of the line to itself, with room for either strand.
_STRETCH = 8 * MAX_POSITION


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
