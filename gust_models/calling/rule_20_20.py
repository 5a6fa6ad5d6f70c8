"""Vogelstein's 20/20 rule, beside the forest's calls."""

import polars as pl

from gust_models.calling.tables import AGREEMENT_20_20, RULE_20_20
from gust_models.files.tables import Table
from gust_models.screening.tables import same_cohort
from gust_models.vocabulary import KINDS, MISSENSE, OG, PG, ROLES, TSG, UNDETERMINED

BOTH = "both"
_SHARE = 0.2


def compare_20_20(genes: Table, mutations: Table) -> tuple[Table, Table]:
    """The rule's answer for each gene that has a call, and the table of agreement."""
    facts = same_cohort(genes, mutations)
    recurrent = (
        mutations.rows.filter(pl.col("consequence") == MISSENSE, pl.col("residue").is_not_null())
        .filter(pl.len().over("gene_id", "residue") > 1)
        .group_by("gene_id")
        .len("recurrent")
    )
    is_og, is_tsg = pl.col("r_recurrent_missense") > _SHARE, pl.col("r_truncating") > _SHARE
    call, rule = pl.col("call"), pl.col("rule")
    rows = (
        genes.rows.filter(call != UNDETERMINED)
        .join(recurrent, on="gene_id", how="left", maintain_order="left")
        .with_columns(mutations=pl.sum_horizontal(KINDS))
        .with_columns(
            r_recurrent_missense=(pl.col("recurrent") / pl.col("mutations")).fill_null(0).round(4)
        )
        .with_columns(
            rule=pl.coalesce(
                pl.when(is_og & is_tsg).then(pl.lit(BOTH)),
                pl.when(is_og).then(pl.lit(OG)),
                pl.when(is_tsg).then(pl.lit(TSG)),
                pl.lit(PG),
            )
        )
        .with_columns(agrees=(rule == call) | ((rule == BOTH) & (call != PG)))
    )
    answers = [(rule == answer).sum().alias(f"rule_{answer.lower()}") for answer in (*ROLES, BOTH)]
    agreement = pl.concat(
        rows.filter(call == role).select(*answers, call=pl.lit(role)) for role in ROLES
    )
    return Table(RULE_20_20.conform(rows), facts), Table(AGREEMENT_20_20.conform(agreement), facts)
