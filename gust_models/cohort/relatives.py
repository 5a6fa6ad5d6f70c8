"""Tumours of one animal or patient, found by the rare variants that they alone share."""

import polars as pl

VARIANT = ("chrom", "pos", "ref", "alt")
SAME_INDIVIDUAL = "already counted in another tumour of the same individual"

# A larger group is a strain or a batch, which the test for contamination deals with.
_MAX_TUMOURS = 6
_MIN_GENES = 3
_MIN_SHARE = 0.25


def individuals(mutations: pl.DataFrame, samples: pl.DataFrame) -> pl.DataFrame:
    """`samples`, each with an `individual`. Those that the sheet does not place are inferred."""
    unplaced = samples.filter(pl.col("individual").is_null())["sample"]
    families = {name: frozenset([name]) for name in unplaced}
    for group in _groups_with_a_trunk(mutations):
        family = frozenset().union(*(families.get(name, ()) for name in group))
        families.update(dict.fromkeys(family, family))
    names = {name: " + ".join(sorted(family)) for name, family in families.items()}
    return samples.with_columns(pl.col("individual").fill_null(pl.col("sample").replace(names)))


def is_repeat() -> pl.Expr:
    """Marks all but one copy of a variant within an individual: the one with the most reads."""
    fraction = pl.col("allele_fraction").fill_null(0)
    return fraction.rank("ordinal", descending=True).over("individual", "variant") > 1


def _groups_with_a_trunk(mutations: pl.DataFrame) -> list[list[str]]:
    """Sets of tumours in which many variants have exactly those carriers.

    Strain variants and artefacts scatter over ever different sets, so they chain nobody. Genes are
    counted rather than variants, since one misplaced read makes many variants in one gene.
    """
    rare = mutations.filter(pl.len().over("variant") <= _MAX_TUMOURS)
    genes = rare.group_by("sample").agg(genes=pl.col("gene_id").n_unique())
    shared = (
        rare.filter(pl.col("variant").is_duplicated())
        .join(genes, on="sample")
        .group_by("variant")
        .agg(pl.col("sample").sort(), pl.col("gene_id").first(), pl.col("genes").min())
        .group_by("sample")
        .agg(trunk=pl.col("gene_id").n_unique(), genes=pl.col("genes").first())
    )
    trunk, fewest = pl.col("trunk"), pl.col("genes")
    is_large = (trunk >= _MIN_GENES) & (trunk >= _MIN_SHARE * fewest)
    return shared.filter(is_large | ((trunk == fewest) & (trunk > 1)))["sample"].to_list()
