"""UniProt keywords: a row for each gene and keyword, or UniProt's own table."""

from pathlib import Path

import polars as pl

from gust_models.files.delimited import read_user_table
from gust_models.properties.giveaways import BARRED_KEYWORDS
from gust_models.properties.index import NAME_COLUMNS, GeneIndex, matched


def read_keywords(path: Path, index: GeneIndex) -> pl.DataFrame:
    """The columns `row` and `term`, in lower case and without the keywords about disease."""
    rows = read_user_table(path, {**NAME_COLUMNS, "term": ["Keywords", "keyword"]}, ["term"])
    terms = pl.col("term").str.to_lowercase().str.replace_all("|", ";", literal=True).str.split(";")
    pairs = matched(index.locate(rows), path).select("row", terms).explode("term")
    pairs = pairs.with_columns(pl.col("term").str.strip_chars(" ."))
    return pairs.filter((pl.col("term") != "") & ~pl.col("term").str.contains(BARRED_KEYWORDS))
