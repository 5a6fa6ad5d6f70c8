"""What a variant does to a transcript: nothing, a broken splice site, or an edit of its CDS."""

from dataclasses import dataclass

import numpy as np

from gust_models.vocabulary import CONSEQUENCES, NONCODING, SPLICE, START_LOSS, STOP_LOSS

from .alleles import Slack
from .bases import Ints
from .layout import Layout

# In place of a consequence: translation will tell.
EDITED = -1
# A deletion that takes a splice site and this much of an exon is read as the loss of that exon.
MIN_BASES_TO_SKIP_EXON = 3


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
    """Of an indel's equal spellings, take the one that spares the most."""
    earliest, latest = low - slack.back, low + slack.ahead
    first, last = layout.touched_exons(earliest, earliest + removed)
    is_outside = first > last
    start = np.clip(layout.low.take(first, mode="clip"), earliest, latest)
    sliding = np.flatnonzero(latest > earliest)
    is_outside[sliding] |= np.greater(
        *layout.touched_exons(latest[sliding], (latest + removed)[sliding])
    )
    stop = start + removed
    first[sliding], last[sliding] = layout.touched_exons(start[sliding], stop[sliding])
    is_outside |= first > last
    first[is_outside] = last[is_outside] = 0

    exons = layout.reference.exons
    cds_first, cds_end = layout.cds_place(first, start), layout.cds_place(last, stop)
    starts_inside = (layout.low[first] <= start) & (start <= layout.high[first])
    stops_inside = (layout.low[last] <= stop) & (stop <= layout.high[last])
    is_edit = starts_inside & stops_inside
    first_exons, gene = layout.reference.first_exons, exons.gene[first]
    opens_gene, closes_gene = first == first_exons[gene], last + 1 == first_exons[gene + 1]
    whole_first, whole_end = exons.offsets[first], exons.offsets[last + 1]
    takes_all = (cds_first == whole_first) & (cds_end == whole_end)
    takes_part = (cds_end - cds_first >= MIN_BASES_TO_SKIP_EXON) & (removed > added)
    skips_exons = (takes_all | (takes_part & ((whole_end - whole_first) % 3 == 0))) & ~(
        is_edit | opens_gene | closes_gene
    )
    kind = np.select(
        [
            is_outside,
            is_edit | skips_exons,
            opens_gene & (start < layout.low[first]),
            closes_gene & (stop > layout.high[last]) & starts_inside & (first == last),
        ],
        [number(NONCODING), EDITED, number(START_LOSS), number(STOP_LOSS)],
        number(SPLICE),
    )
    nearest = np.where(is_edit, cds_first, np.minimum(cds_first, whole_end - 1))
    nearest -= ~is_edit & (first < last) & (start >= layout.high[first])
    return Placement(
        kind=kind,
        first=np.where(skips_exons, whole_first, nearest),
        end=np.where(skips_exons, whole_end, cds_end),
        inserted=np.where(skips_exons, 0, added),
        slide=start - low,
    )
