"""The consequence of each variant for the genes of a reference."""

from itertools import product

import numpy as np
import polars as pl

from gust_models import vocabulary as words
from gust_models.reference.alleles import (
    Alleles,
    Layout,
    compare_with_reference,
    measure_slack,
    pair_with_genes,
)
from gust_models.reference.bases import BASES, Ints, Mask
from gust_models.reference.reference import Reference
from gust_models.reference.translation import EDITED, Placement, number, place, translate_edits
from gust_models.threads import in_threads

_SEVERITY = np.array([words.SEVERITY.index(name) for name in words.CONSEQUENCES])
# Symbols that stand in for a name: ids, clone names and predicted genes.
_PLACEHOLDER = r"^(ENS[A-Z]*\d+|Gm\d+|LOC\d+|[A-Z]+\d*-?[\dA-Z]+\.\d+)$"
_TRIPLETS = pl.Series(["".join(bases) for bases in product(BASES, repeat=3)])
# Rows at a time, which bounds the working memory.
_BATCH = 1 << 16


def annotate_variants(variants: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """The same rows, with indels normalised and with each one's gene and consequence.

    `variants` has chrom, pos, ref and alt, with shared bases trimmed and "" for an empty allele.
    An insertion's `pos` is the base that follows it. Gene columns are null for NONCODING, and the
    consequence is null where ALT equals REF, has other letters than ACGT, or a field is missing.
    """
    alt = pl.col("alt")
    is_readable = pl.all_horizontal(pl.col("chrom", "pos").is_not_null()) & (
        (alt != pl.col("ref")) & ~alt.str.contains("[^ACGT]")
    ).fill_null(False)
    readable = variants.select(
        pl.col("chrom", "ref", "alt").cast(pl.String), pl.col("pos").cast(pl.Int64)
    ).with_row_index("row")
    readable = readable.filter(is_readable)
    effects = _effects(readable, reference)
    best = _choose_genes(effects, reference, len(variants))
    kind = np.full(len(variants), np.nan)
    kind[readable["row"].to_numpy()] = number(words.NONCODING)
    return _attach(variants, effects.gather(best), pl.Series(kind, nan_to_null=True), reference)


def _effects(variants: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """A row for each variant and each gene that it is near."""
    rows, genes = pair_with_genes(variants, reference)
    layout = Layout(reference)

    def annotate(batch: slice) -> pl.DataFrame:
        return _annotate_pairs(variants.gather(rows[batch]), genes[batch], layout)

    batches = [slice(first, first + _BATCH) for first in range(0, len(rows) + 1, _BATCH)]
    return pl.concat(in_threads(annotate, batches))


def _annotate_pairs(variants: pl.DataFrame, genes: Ints, layout: Layout) -> pl.DataFrame:
    is_reverse = layout.reference.is_reverse[genes]
    ref, alt = (Alleles.on_strands(variants[name], is_reverse) for name in ("ref", "alt"))
    low = layout.point(genes, variants["pos"].to_numpy(), ref.length)
    judged, differs = compare_with_reference(layout, low, ref)
    slack = measure_slack(layout, low, ref, alt, ~differs, is_reverse)
    at = place(layout, low, ref.length, alt.length, slack)
    is_snv = (ref.length == 1) & (alt.length == 1)
    return _protein_effects(layout.reference, genes, at, alt).with_columns(
        row=variants["row"],
        gene_row=genes,
        slide=slack.to_normal,
        context=_contexts(layout, low, ref, is_reverse).set(pl.Series(~is_snv), None),
        ref_matches=pl.when(pl.Series(judged > 0)).then(pl.Series(~differs)),
    )


def _protein_effects(
    reference: Reference, genes: Ints, at: Placement, alt: Alleles
) -> pl.DataFrame:
    rows = np.flatnonzero(at.kind == EDITED)
    edits = translate_edits(reference, genes[rows], at.take(rows), alt.take(rows))
    others = np.flatnonzero(at.kind != EDITED)
    kind, residue = pl.col("kind"), pl.col("residue")
    codon = (at.first - reference.cds_offsets[genes]) // 3 + 1
    stop = np.diff(reference.cds_offsets)[genes] // 3
    residues = np.where(at.kind == number(words.STOP_LOSS), stop, codon)
    untranslated = pl.DataFrame(
        {"kind": at.kind[others], "residue": residues[others]}
    ).with_columns(
        protein_change=pl.when(kind == number(words.START_LOSS))
        .then(pl.lit("p.M1?"))
        .when(kind == number(words.STOP_LOSS))
        .then(pl.format("p.*{}ext", residue))
        .otherwise(pl.format("p.X{}_splice", residue))
    )
    order = np.argsort(np.concatenate([rows, others]), kind="stable")
    return pl.concat([edits, untranslated]).gather(order)


def _contexts(layout: Layout, low: Ints, ref: Alleles, is_reverse: Mask) -> pl.Series:
    before, after = layout.bases(low - 1) & 3, layout.bases(low + 1) & 3
    base = ref.at(np.arange(len(low)), 0)
    forward = np.where(is_reverse, (after << 4 | before) ^ 63, before << 4 | after) & 0b11_00_11
    return _TRIPLETS.gather(forward | ((base ^ 3 * is_reverse) & 3) << 2)


def _choose_genes(effects: pl.DataFrame, reference: Reference, count: int) -> pl.Series:
    """Each variant's row of `effects`, or null.

    A gene whose bases match comes first, then the more severe consequence, then a gene with a
    real name, and then the shorter gene, since a read-through spans the genes that it joins.
    """
    by_rank = reference.genes.select(
        pl.arg_sort_by(
            pl.col("gene").str.contains(_PLACEHOLDER), pl.col("end") - pl.col("start"), "gene_id"
        )
    ).to_series()
    severity = _SEVERITY[effects["kind"].to_numpy()]
    is_noncoding = severity == _SEVERITY.max()
    differs = ~effects["ref_matches"].fill_null(True).to_numpy()
    tier = (2 * is_noncoding + differs) * len(_SEVERITY) + severity
    score = tier * len(by_rank) + np.argsort(by_rank.to_numpy())[effects["gene_row"].to_numpy()]
    rows = effects["row"].to_numpy()
    lowest, best = np.full(count, np.iinfo(np.int64).max), np.full(count, -1)
    np.minimum.at(lowest, rows, score)
    winners = np.flatnonzero(score == lowest[rows])
    best[rows[winners]] = winners
    return pl.Series(best).replace(-1, None)


def _attach(
    variants: pl.DataFrame, effects: pl.DataFrame, kind: pl.Series, reference: Reference
) -> pl.DataFrame:
    kinds = effects["kind"].fill_null(kind.cast(pl.Int64))
    coding = effects.select(
        pl.when(pl.col("kind") != number(words.NONCODING)).then(pl.col(name))
        for name in ("gene_row", "residue", "protein_change")
    )
    genes = reference.genes["gene_id", "gene", "transcript", "protein_length"]
    genes = genes.gather(coding["gene_row"])
    return _slide(variants, effects["slide"].fill_null(0)).with_columns(
        *genes["gene_id", "gene", "transcript"],
        pl.Series("consequence", words.CONSEQUENCES).gather(kinds),
        *coding["residue", "protein_change"],
        genes["protein_length"],
        *effects["context", "ref_matches"],
    )


def _slide(variants: pl.DataFrame, by: pl.Series) -> pl.DataFrame:
    """Move indels along the genome, turning their bases round to match."""
    moves = by != 0
    alleles = variants.select(pl.col("ref", "alt").cast(pl.String), by=by).filter(moves)
    turned = alleles.select(_turned("ref"), _turned("alt"))
    turned = turned.gather(pl.select(pl.when(moves).then(moves.cum_sum() - 1)).to_series())
    return variants.with_columns(
        pl.col("pos") + by, *(pl.coalesce(turned[name], name) for name in ("ref", "alt"))
    )


def _turned(allele: str) -> pl.Expr:
    bases = pl.col(allele)
    turn = pl.col("by") % bases.str.len_chars().cast(pl.Int64).clip(1)
    return bases.str.slice(turn) + bases.str.head(turn)
