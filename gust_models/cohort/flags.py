"""FILTER values in curated tables: some doubt a call, others only name its batch."""

import polars as pl

FLAGGED = "flagged in the FILTER column"

_BATCH_SHARE = 0.9


def is_doubted(mutations: pl.DataFrame) -> pl.Expr:
    """Marks flagged calls, unless the flag is on nearly all calls of the tumours it touches."""
    flags = (
        mutations.select("sample", "flag", calls=pl.len().over("sample"))
        .drop_nulls("flag")
        .group_by("sample", "flag", "calls")
        .len()
        .with_columns(word=pl.col("flag").str.extract_all(r"[^,;|\s]+"))
        .explode("word")
    )
    doubting = (
        flags.group_by("word", "sample", "calls")
        .agg(pl.col("len").sum())
        .group_by("word")
        .agg(share=pl.col("len").sum() / pl.col("calls").sum())
        .filter(pl.col("share") < _BATCH_SHARE)
    )
    doubted = flags.join(doubting, on="word")["flag"].unique()
    return pl.col("flag").is_in(doubted.implode()).fill_null(False)
