"""The atlas's mutations and domains, carried onto a cohort's own proteins."""

from collections.abc import Collection
from typing import TypedDict

import numpy as np
import polars as pl

from gust_models.atlas.atlas import Atlas

# Pale, for the names on them.
DOMAIN_COLOURS = ("#A9D3EE", "#F3CF8B", "#A5DCC6", "#E6BDD6", "#EFEAA0", "#C9C2E8")
# The fullest residue is named if it has this many mutations, and this share of the gene's.
_LEAST_NAMED, _SHARE_NAMED = 5, 0.03
# Of the protein: its name stands clear of tall stems this near.
_CLUSTER = 0.04


class Track(TypedDict):
    """In the residues of the cohort's protein."""

    # Residue and mutations.
    stems: list[tuple[int, int]]
    # Start, end, name and a place in DOMAIN_COLOURS.
    domains: list[tuple[int, int, str, int]]
    # The edge of the fullest residue's cluster that faces the middle, and its human name.
    top: tuple[int, str] | None


def atlas_tracks(
    genes: pl.DataFrame, mutations: pl.DataFrame, atlas: Atlas, left_out: Collection[str] = ()
) -> dict[str, Track]:
    """By id, for those of `genes` with a mutation that was placed in the atlas's protein.

    Such mutations tie the two proteins together exactly; between them, residues are spread evenly.
    """
    anchors = (
        mutations.filter(pl.col("human_residue") > 0, pl.col("residue") > 0)
        .join(genes.select("gene_id", length="protein_length").unique("gene_id"), on="gene_id")
        .group_by("gene_id", "human_gene_id", "length", "human_residue")
        .agg(pl.col("residue").median())
        .sort("human_residue")
        .group_by("gene_id", "human_gene_id", "length")
        .agg("human_residue", "residue")
    )
    is_drawn = pl.col("gene_id").is_in(anchors["human_gene_id"].implode())
    changes = (
        atlas.changes.filter(is_drawn, pl.col("residue") > 0)
        .filter(~pl.col("cohort").is_in(list(left_out)))
        .group_by("gene_id", "residue")
        .agg(pl.col("tumours").sum())
        .sort("residue")
        .group_by("gene_id")
        .agg(places="residue", counts="tumours")
    )
    domains = atlas.domains.filter(is_drawn).sort("start").group_by("gene_id")
    known = (
        atlas.genes.select("gene_id", "protein", "protein_length")
        .join(changes, on="gene_id")
        .join(domains.agg("start", "end", "domain"), on="gene_id", how="left")
        .rename({"gene_id": "human_gene_id"})
    )
    rows = anchors.join(known, on="human_gene_id").drop_nulls(["length", "protein_length"])
    return {gene["gene_id"]: _track(gene) for gene in rows.to_dicts()}


def _track(gene: dict) -> Track:
    theirs = np.maximum.accumulate([0, *gene["human_residue"], gene["protein_length"] + 1])
    ours = np.maximum.accumulate([0, *gene["residue"], gene["length"] + 1])

    def carried(residues: list[int] | None) -> list[int]:
        places = np.interp(residues or [], theirs, ours).round()
        return places.clip(1, gene["length"]).astype(int).tolist()

    places, counts, names = carried(gene["places"]), gene["counts"], gene["domain"] or []
    colours = [list(dict.fromkeys(names)).index(name) % len(DOMAIN_COLOURS) for name in names]
    fullest = int(np.argmax(counts))
    residue = gene["places"][fullest]
    name = f"human {(gene['protein'] or '')[residue - 1 : residue]}{residue}"
    is_named = counts[fullest] >= max(_LEAST_NAMED, _SHARE_NAMED * sum(counts))
    tall = [
        place
        for place, count in zip(places, counts, strict=True)
        if 3 * count > 2 * counts[fullest]
        and abs(place - places[fullest]) < _CLUSTER * gene["length"]
    ]
    edge = max(tall) if 2 * places[fullest] < gene["length"] else min(tall)
    starts, ends = carried(gene["start"]), carried(gene["end"])
    return {
        "stems": list(zip(places, counts, strict=True)),
        "domains": list(zip(starts, ends, names, colours, strict=True)),
        "top": (edge, name) if is_named else None,
    }
