"""Tumours of one animal or patient, found by the rare variants that they alone share."""

import polars as pl

from gust_models.vocabulary import SYNONYMOUS

VARIANT = ("chrom", "pos", "ref", "alt")
SAME_INDIVIDUAL = "already counted in another tumour of the same individual"

# A larger group is a strain or a batch, which the test for contamination deals with.
_MAX_TUMOURS = 6
_MIN_GENES = 3
_MIN_SHARE, _MIN_INHERITED_SHARE = 0.25, 0.6
_INHERITED_SILENT, _ENOUGH_TO_TELL = 0.4, 30
# Against the median tumour's calls.
_QUIET_SHARE = 0.2


def individuals(mutations: pl.DataFrame, samples: pl.DataFrame) -> pl.DataFrame:
    """`samples`, each with an `individual`. Those that the sheet does not place are inferred."""
    unplaced = samples.filter(pl.col("individual").is_null())["sample"]
    families = {name: frozenset([name]) for name in unplaced}
    copies = _copies(mutations)
    # Beside its copy, a tumour would seem to have nothing of its own.
    originals = mutations.filter(~pl.col("sample").is_in([n for _, *rest in copies for n in rest]))
    for group in (*copies, *_groups_with_a_trunk(originals)):
        family = frozenset().union(*(families.get(name, ()) for name in group))
        families.update(dict.fromkeys(family, family))
    names = {name: " + ".join(sorted(family)) for name, family in families.items()}
    return samples.with_columns(pl.col("individual").fill_null(pl.col("sample").replace(names)))


def is_repeat(mutations: pl.DataFrame) -> pl.Series:
    """Marks all but one copy of a variant in an individual and group: the most clonal stays."""
    copies = (
        mutations.with_row_index()
        .filter(pl.col("variant").is_duplicated())
        .sort("allele_fraction", descending=True, nulls_last=True, maintain_order=True)
    )
    repeats = copies.filter(~pl.struct("group", "individual", "variant").is_first_distinct())[
        "index"
    ]
    return pl.repeat(False, len(mutations), eager=True).scatter(repeats, True)


def _copies(mutations: pl.DataFrame) -> list[list[str]]:
    """Sets of tumours that are alike in every call and allele fraction, a rare variant included.

    One or two calls are enough only in a tumour that is far quieter than most. On a panel, such
    tumours may simply share a hotspot.
    """
    size = pl.col("size")
    return (
        mutations.with_columns(
            call=pl.struct("variant", "allele_fraction").hash(), carriers=pl.len().over("variant")
        )
        .group_by("sample")
        .agg(pl.col("carriers").min(), checksum=pl.col("call").bitwise_xor(), size=pl.len())
        .filter((size >= _MIN_GENES) | (size <= _QUIET_SHARE * size.median()))
        .filter(pl.col("carriers") <= _MAX_TUMOURS, pl.col("checksum").is_duplicated())
        .group_by("checksum")
        .agg(pl.col("sample").sort())["sample"]
        .to_list()
    )


def _groups_with_a_trunk(mutations: pl.DataFrame) -> list[list[str]]:
    """Sets of tumours in which many variants have exactly those carriers.

    Strain variants and artefacts scatter over ever different sets, so they chain nobody. Genes are
    counted rather than variants, since one misplaced read makes many variants in one gene.
    """
    rare = mutations.filter(pl.len().over("variant") <= _MAX_TUMOURS)
    rare = rare.with_columns(shared=pl.col("variant").is_duplicated())
    genes = rare.group_by("sample").agg(
        genes=pl.col("gene_id").n_unique(), own=(~pl.col("shared")).sum()
    )
    shared = (
        rare.filter("shared")
        .join(genes, on="sample")
        .group_by("variant")
        .agg(pl.col("sample").sort(), pl.col("gene_id", "consequence", "genes", "own").min())
        .group_by("sample")
        .agg(
            pl.col("genes", "own").first(),
            trunk=pl.col("gene_id").n_unique(),
            silent=(pl.col("consequence") == SYNONYMOUS).mean(),
        )
    )
    trunk, fewest = pl.col("trunk"), pl.col("genes")
    # Littermates share rare variants too, but as many of those are silent as of any inherited.
    is_inherited = (pl.col("silent") >= _INHERITED_SILENT) & (trunk >= _ENOUGH_TO_TELL)
    share = pl.when(is_inherited).then(_MIN_INHERITED_SHARE).otherwise(_MIN_SHARE)
    is_large = (trunk >= _MIN_GENES) & (trunk >= share * fewest)
    has_nothing_else = (pl.col("own") <= 0.1 * trunk) & (trunk > 1) & (trunk >= 0.15 * fewest)
    return shared.filter(is_large | has_nothing_else)["sample"].to_list()
