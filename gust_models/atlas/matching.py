"""A cohort's genes, residues and tumours, matched to the atlas's."""

import re
import zlib
from typing import Protocol

import edlib
import numpy as np
import polars as pl

from gust_models.atlas.atlas import Atlas
from gust_models.conservation.estimate import similar_proteins
from gust_models.genes.orthologues import human_orthologues
from gust_models.genes.table import ASSEMBLIES
from gust_models.vocabulary import MISSENSE, SYNONYMOUS

# Shorter or less alike stretches between gaps are what unrelated sequence aligns to by chance.
_MIN_IDENTICAL, _MIN_IDENTITY = 4, 0.5
# Each tumour leaves this many hashes. Another pipeline's calls of it keep about three in four.
_HASHES, _MIN_MATCHES = 8, 3


class OwnProteins(Protocol):
    """A reference's genes (gene_id and gene), and their proteins."""

    @property
    def genes(self) -> pl.DataFrame: ...

    def protein(self, gene_id: str) -> str: ...


def align(protein: str, human: str) -> np.ndarray:
    """For each residue of `protein`, counted from 1, the human residue or 0."""
    residues = np.zeros(len(protein) + 1, int)
    if protein == human:
        return np.arange(len(residues))
    ours = theirs = 1
    path = edlib.align(protein, human, task="path")["cigar"] or ""
    for stretch, gap, side in re.findall(r"((?:\d+[=X])*)(?:(\d+)([ID]))?", path):
        length = sum(map(int, re.findall(r"\d+", stretch)))
        identical = sum(map(int, re.findall(r"(\d+)=", stretch)))
        if identical >= max(_MIN_IDENTICAL, _MIN_IDENTITY * length):
            residues[ours : ours + length] = np.arange(theirs, theirs + length)
        ours += length + (int(gap) if side == "I" else 0)
        theirs += length + (int(gap) if side == "D" else 0)
    # Between two stretches with no net gap, the residues pair off however unlike they are.
    anchors = np.r_[0, np.flatnonzero(residues), len(residues)]
    shifts = np.r_[residues, len(human) + 1][anchors] - anchors
    places = np.arange(len(residues))
    before = np.searchsorted(anchors, places, side="right") - 1
    is_paired = (shifts[before] == shifts[before + 1]) & (len(anchors) > 2)
    return np.where(is_paired, places + shifts[before], residues)


def with_human_residues(
    mutations: pl.DataFrame,
    atlas: Atlas,
    species: str,
    assembly: str | None,
    reference: OwnProteins | None = None,
) -> pl.DataFrame:
    """Add `human_gene_id` in the atlas's genes, and `human_residue` where that is sure."""
    pairs = human_orthologues(mutations.select("gene_id", "gene").unique(), species)
    if reference and species not in ASSEMBLIES:
        pairs = pl.concat([pairs, _unnamed_orthologues(atlas, reference, species)])
    pairs = pairs.join(atlas.genes.rename({"gene_id": "human_gene_id"}), on="human_gene_id")
    pairs = pairs.sort("gene_id", "human_gene_id").filter(
        pl.col("gene_id").is_first_distinct(), pl.col("human_gene_id").is_first_distinct()
    )
    # Without a reference, a mouse file is numbered along its own protein, and any other like ours.
    own = "mouse_protein" if species == "mouse" else "protein"
    rows = (
        mutations.select(
            "gene_id", "pos", "residue", "consequence", "protein_length", "protein_change"
        )
        .with_row_index()
        .join(pairs.select("gene_id", "human_gene_id", "protein", own=own), on="gene_id")
    )
    if not reference:
        rows = rows.with_columns(residue=renumbered(rows, pl.col("own")))
    found = np.zeros(len(mutations), int)
    if species == "human":  # an atlas that lacks the protein takes the files' numbers on trust
        as_given = rows.filter(pl.col("protein").is_null() | (not reference))
        found[as_given["index"]] = as_given["residue"].fill_null(0)
    if reference or species != "human":
        for (gene_id,), calls in rows.drop_nulls(["residue", "protein"]).group_by("gene_id"):
            protein = reference.protein(gene_id) if reference else calls["own"][0]
            aligned = align(protein or "", calls["protein"][0])
            found[calls["index"]] = np.append(aligned, 0).take(calls["residue"], mode="clip")
    if species == "human":
        known = _residues_by_position(atlas.positions.filter(assembly=assembly or ""))
        placed = rows.join(known, on=["gene_id", "pos"], suffix="_known")
        found[placed["index"]] = placed["residue_known"]
    ids = pl.repeat(None, len(mutations), dtype=pl.String, eager=True)
    return mutations.with_columns(
        human_gene_id=ids.scatter(rows["index"], rows["human_gene_id"]),
        human_residue=pl.Series(found).replace(0, None),
    )


def renumbered(calls: pl.DataFrame, protein: pl.Expr) -> pl.Series:
    """Each call's residue in `protein`, if that has the amino acid which the call names.

    An isoform of another length is numbered like it up to where they differ, and shifted after.
    """
    # Older files write in-frame changes as p.ELREA746del and p.709_710ET>D.
    named = pl.col("protein_change").str.extract(r"^p\.(?:\d+_\d+)?([A-WY])[A-Z]*[\d>]")
    residue = pl.col("residue").cast(int)
    shifted = residue + protein.str.len_bytes().cast(int) - pl.col("protein_length")

    def fitting(place: pl.Expr) -> pl.Expr:
        fits = (place > 0) & (protein.str.slice(place - 1, 1) == named)
        return pl.when(protein.is_null() | fits).then(place)

    is_new = pl.struct("gene_id", "residue").is_first_distinct() & named.is_not_null()
    rows = calls.with_columns(
        found=pl.coalesce(fitting(residue), fitting(shifted)),
        telling=is_new & (pl.col("consequence") == MISSENSE),
    )
    # In a third isoform, one residue in ten would fit by chance.
    share = pl.col("found").is_not_null().filter("telling").mean().over("gene_id")
    return rows.select(pl.when(share.fill_null(1) >= 0.5).then("found")).to_series()


def _residues_by_position(positions: pl.DataFrame) -> pl.DataFrame:
    votes = positions.group_by("gene_id", "pos", "residue").len()
    return votes.sort("len", "residue").unique(["gene_id", "pos"], keep="last").drop("len")


def _unnamed_orthologues(atlas: Atlas, reference: OwnProteins, species: str) -> pl.DataFrame:
    """For atlas genes whose name the reference lacks, the most similar of its unnamed proteins."""
    named = human_orthologues(reference.genes, species)
    unnamed = reference.genes.join(named, on="gene_id", how="anti", maintain_order="left")
    lacking = atlas.genes.filter(~pl.col("gene_id").is_in(named["human_gene_id"].implode()))
    wanted = lacking.drop_nulls("protein")
    proteins = [reference.protein(gene_id) for gene_id in unnamed["gene_id"]]
    if not proteins or wanted.is_empty():
        return named.clear()
    hits = [
        (unnamed["gene_id"][place], human_id, alike)
        for source, candidates in similar_proteins(
            [protein.encode() for protein in wanted["protein"]], [p.encode() for p in proteins]
        )
        for human_id, human in [wanted.select("gene_id", "protein").row(source)]
        for place in candidates
        if (alike := identity(proteins[place], human)) >= _MIN_IDENTITY
    ]
    schema = {"gene_id": pl.String, "human_gene_id": pl.String, "identity": pl.Float64}
    best = pl.col("identity").max()
    # Each must be the other's best hit, or Hras could pass for KRAS.
    return (
        pl.DataFrame(hits, schema, orient="row")
        .filter(pl.col("identity") == best.over("gene_id"))
        .filter(pl.col("identity") == best.over("human_gene_id"))
        .drop("identity")
    )


def identity(protein: str, other: str) -> float:
    return 1 - edlib.align(protein, other)["editDistance"] / max(len(protein), len(other))


def fingerprints(mutations: pl.DataFrame) -> pl.DataFrame:
    """`sample` and `hash`: each tumour's smallest hashes of substitutions that are its own.

    They are made twice. Positions serve files without protein changes, and protein changes serve
    another assembly.
    """
    own = mutations.filter(
        pl.col("consequence").is_in([MISSENSE, SYNONYMOUS]), pl.struct("pos", "alt").is_unique()
    )
    keys = {
        "position": pl.format("{}:{}{}", "chrom", "pos", "alt"),
        "protein": pl.when(consequence=MISSENSE).then(pl.col("gene_id") + pl.col("protein_change")),
    }
    parts = []
    for way, key in keys.items():
        rows = own.select("sample", key=key).drop_nulls()
        hashes = np.fromiter(map(zlib.crc32, rows["key"].cast(pl.Binary)), np.uint32, len(rows))
        smallest = rows.with_columns(hash=hashes).group_by("sample")
        parts.append(
            smallest.agg(pl.col("hash").bottom_k(_HASHES), way=pl.lit(way)).explode("hash")
        )
    return pl.concat(parts)


def overlapping_cohorts(mutations: pl.DataFrame, atlas: Atlas) -> dict[str, int]:
    """The atlas's cohorts that hold some of these tumours, with the number recognised."""
    hashes = fingerprints(mutations).with_columns(size=pl.len().over("sample", "way"))
    matches = hashes.join(atlas.fingerprints, on="hash").group_by("cohort", "sample", "way", "size")
    known = matches.len().filter(
        pl.col("len") >= pl.max_horizontal(_MIN_MATCHES, pl.col("size") / 2)
    )
    return dict(known.group_by("cohort").agg(pl.col("sample").n_unique()).sort("cohort").rows())
