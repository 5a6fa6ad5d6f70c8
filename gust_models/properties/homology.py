"""Furney's conservation and paralogue scores, and Gorlov's count of orthologues."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.delimited import headings, read_user_table
from gust_models.properties.columns import CONSERVATION_PREFIX, PARALOGUE_SCORE
from gust_models.properties.index import (
    NAME_COLUMNS,
    GeneIndex,
    column_name,
    matched,
    name_key,
    of_species,
)
from gust_models.properties.text import headerless_batches, with_numbers

MAX_E_VALUE = 1e-10
SELF = "self"
_OWN_PROTEOME = (SELF, "paralogue", "paralog")
_HIT_COLUMNS = {
    "protein": ["qseqid", "qaccver"],
    "subject": ["sseqid", "saccver"],
    "evalue": ["evalue"],
    "score": ["score", "bitscore"],
    "target": ["target", "species"],
}
_OUTFMT_6 = {"protein": 0, "subject": 1, "evalue": 10, "score": 11}
_FAMILY_COLUMNS = {**NAME_COLUMNS, "family": ["HID", "HomoloGene ID"], "taxon": ["tax_id"]}
_HOMOLOGENE_DATA = {"family": 0, "taxon": 1, "id": 2, "symbol": 3}


def read_hits(path: Path, target: str | None) -> pl.DataFrame:
    """The significant hits: protein, subject, score, and the `target` proteome."""
    if headings(path, _HIT_COLUMNS):
        rows = read_user_table(path, _HIT_COLUMNS, ["protein", "subject", "evalue", "score"])
    else:
        rows = pl.concat(headerless_batches(path, _OUTFMT_6, "BLAST or DIAMOND's --outfmt 6"))
    if target:
        rows = rows.with_columns(target=pl.lit(target))
    if "target" not in rows.columns or rows["target"].has_nulls():
        raise UsageError(f"{path} does not say what was searched; give it as --hits SPECIES=FILE")
    rows = with_numbers(rows, ["evalue", "score"], path)
    significant = rows.filter((pl.col("evalue") <= MAX_E_VALUE) & (pl.col("score") > 0))
    names = {name: column_name(name) for name in rows["target"].unique()}
    return significant.select("protein", "subject", "score", pl.col("target").replace(names))


def conservation_scores(
    hits: pl.DataFrame, targets: Sequence[str], index: GeneIndex
) -> pl.DataFrame:
    """The closest homologue's score over the protein's score against itself; 0 without one.

    A gene is judged by its longest protein, and its other isoforms are no paralogues.
    """
    own_names = (*_OWN_PROTEOME, column_name(index.species))
    hits = hits.with_columns(name_key(pl.col("protein")), name_key(pl.col("subject")))
    hits = hits.with_columns(row=index.find(hits["protein"]), other=index.find(hits["subject"]))
    is_own = pl.col("target").is_in(own_names)
    is_self = pl.col("protein") == pl.col("subject")
    selves = hits.filter(is_own & is_self).drop_nulls("row").sort("score", "protein")
    selves = selves.unique("row", keep="last").select("row", "protein", self_score="score")
    if selves.is_empty():
        raise GustError(
            "the hits hold no known protein's hit on itself, which the scores are divided by; add "
            "--hits self=FILE, and --proteome or --genes to tie protein ids to genes"
        )
    scored = hits.join(selves, on=["row", "protein"]).with_columns(
        share=(pl.col("score") / pl.col("self_score")).clip(upper_bound=1).round(4)
    )
    if strange := set(hits["target"]).difference(scored["target"]):
        raise GustError(
            f"no query among the hits in {min(strange)} has a hit on itself; "
            "search every proteome with the same proteins, under the same ids"
        )
    columns = {
        CONSERVATION_PREFIX + target: pl.col("target") == target
        for target in sorted(set(targets).difference(own_names))
    } | {PARALOGUE_SCORE: is_own & pl.col("other").ne_missing(pl.col("row"))}
    best = {name: pl.col("share").filter(of).max().fill_null(0) for name, of in columns.items()}
    return index.spread(scored.group_by("row").agg(**best))


def orthologue_counts(path: Path, index: GeneIndex) -> pl.DataFrame:
    """How many other species have a gene in each gene's HomoloGene family."""
    if headings(path, _FAMILY_COLUMNS):
        rows = read_user_table(path, _FAMILY_COLUMNS, ["family", "taxon"])
    else:
        rows = pl.concat(headerless_batches(path, _HOMOLOGENE_DATA, "NCBI's homologene.data"))
    rows = rows.with_columns(orthologue_count=pl.col("taxon").n_unique().over("family") - 1)
    found = of_species(matched(index.locate(rows), path), index.species, path)
    return index.spread(found.group_by("row").agg(pl.col("orthologue_count").max()))
