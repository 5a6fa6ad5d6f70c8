"""FILTER values in curated tables: some doubt a call, others only name its batch."""

import polars as pl

FLAGGED = "flagged in the FILTER column"

# MC3's names for how a sample was prepared.
_BATCHES = ("wga", "native_wga_mix", "gapfiller")
# A caller's filter may fail most of a tumour's calls, but not all of them.
_BATCH_SHARE = 0.999


def is_doubted(mutations: pl.DataFrame) -> pl.Expr:
    """Marks flagged calls, unless the flag names a batch or is on every call of its tumours."""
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
        .filter(pl.col("share") < _BATCH_SHARE, ~pl.col("word").is_in(_BATCHES))
    )
    doubted = flags.join(doubting, on="word")["flag"].unique()
    return pl.col("flag").is_in(doubted.implode()).fill_null(False)
