"""What a variant does to a transcript: nothing, a broken splice site, or an edit of its CDS."""

from dataclasses import dataclass

import numpy as np

from gust_models.reference.alleles import Slack
from gust_models.reference.bases import Ints, Mask, first_that_holds
from gust_models.reference.layout import Layout
from gust_models.vocabulary import CONSEQUENCES, NONCODING, SPLICE, START_LOSS, STOP_LOSS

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
