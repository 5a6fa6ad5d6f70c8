"""What is drawn along a protein, for all genes at once. The figures and the page both draw this."""

from typing import NamedTuple

import numpy as np
import polars as pl

from gust_models.conservation.rates import residue_rates
from gust_models.files.tables import Table
from gust_models.plots.style import BLUE, GREEN, PURPLE, VERMILION
from gust_models.vocabulary import FRAMESHIFT, MISSENSE, NONSENSE, SPLICE, SYNONYMOUS


class Mark(NamedTuple):
    """A type of mutation has a shape too, so that colour is never the only cue."""

    name: str
    colour: str
    marker: str


MARKS = (
    Mark("missense", BLUE, "o"),
    Mark("truncating", VERMILION, "v"),
    Mark("in-frame", PURPLE, "D"),
    Mark("silent", GREEN, "s"),
)
_INFRAME, SILENT = 2, 3
# A mutation's place in MARKS. A lost start or stop codon changes the length and keeps the frame.
MARK = pl.col("consequence").replace_strict(
    {MISSENSE: 0, NONSENSE: 1, FRAMESHIFT: 1, SPLICE: 1, SYNONYMOUS: SILENT}, default=_INFRAME
)

# Curves have this many points, and the density's kernel is this share of the protein wide.
_POINTS, _BANDWIDTH = 120, 0.02
_MIN_FOR_DENSITY, _FEW_MUTATIONS = 5, 10
_MAX_LABELS, _LABEL_CHARACTERS = 3, 7
# A letter's width, and how far a label may stand out beyond an end, as shares of the protein.
_LETTER, _OVERHANG = 0.022, 0.06
# Hotspots within this share of the protein cannot be told apart, and have one label.
_TOGETHER = 0.025
_TICK_STEPS = np.outer(10 ** np.arange(10), [1, 2, 5]).ravel()
_MAX_TICKS = 5


def protein_profiles(genes: pl.DataFrame, mutations: pl.DataFrame) -> pl.DataFrame:
    """A row for each of `genes`, in order.

    `stems` lists [residue, mark, count], lowest first; `totals` has the mutations of each mark,
    and `unplaced` counts those without a residue. `density` runs along the protein, in percent
    of its peak. `labels` names the hotspots. `step` is the distance between ticks.
    """
    rows = mutations.select("gene_id", "residue", "protein_change", mark=MARK).join(
        genes.select("gene_id", "protein_length"), on="gene_id"
    )
    is_placed = (pl.col("residue") > 0).fill_null(False)
    length = pl.max_horizontal("protein_length", pl.col("residue").max().over("gene_id"), 1)
    rows = rows.with_columns(length=length)
    totals = rows.group_by("gene_id").agg(
        pl.col("length").first(),
        *((pl.col("mark") == mark).sum().alias(str(mark)) for mark in range(len(MARKS))),
        unplaced=(~is_placed).sum(),
    )
    placed = rows.filter(is_placed)
    altering = placed.filter(pl.col("mark") != SILENT)
    profiles = genes.select("gene_id", "protein_length", "summit_start", "summit_end")
    for part in (totals, _stems(placed), _densities(altering), _labels(altering)):
        profiles = profiles.join(part, on="gene_id", how="left", maintain_order="left")
    lengths = profiles.select(pl.coalesce("length", "protein_length", 1)).to_series()
    # The summit counts only missense, and would point away from a cluster of in-frame indels.
    has_summit = pl.col("0") >= pl.col(str(_INFRAME))
    return profiles.select(
        "gene_id",
        pl.when(has_summit).then(pl.col("summit_start", "summit_end")),
        pl.col("stems", "density", "labels").fill_null([]),
        pl.col("unplaced").fill_null(0),
        totals=pl.concat_list(pl.col(str(mark)).fill_null(0) for mark in range(len(MARKS))),
        length=lengths,
        step=_TICK_STEPS[np.searchsorted(_TICK_STEPS[:-1], lengths.to_numpy() / _MAX_TICKS)],
    )


def _stems(placed: pl.DataFrame) -> pl.DataFrame:
    counts = placed.group_by("gene_id", "residue", "mark").len("count")
    return (
        counts.sort("count", -pl.col("mark"), "residue")
        .select("gene_id", stems=pl.concat_list("residue", "mark", "count"))
        .group_by("gene_id")
        .agg("stems")
    )


def _densities(altering: pl.DataFrame) -> pl.DataFrame:
    rows = altering.filter(pl.len().over("gene_id") >= _MIN_FOR_DENSITY)
    ids = rows["gene_id"].unique().sort()
    points = (rows["residue"] / rows["length"] * (_POINTS - 1)).round().cast(int).to_numpy()
    counts = np.zeros((len(ids), _POINTS))
    np.add.at(counts, (ids.search_sorted(rows["gene_id"]).to_numpy(), points), 1)
    along = np.linspace(0, 1, _POINTS)
    kernel = np.exp(-0.5 * ((along[:, None] - along) / _BANDWIDTH) ** 2)
    curves = counts @ kernel
    percent = np.rint(100 * curves / curves.max(axis=1, keepdims=True)).astype(np.int16)
    return pl.DataFrame([ids, pl.Series("density", percent).cast(pl.List(pl.Int16))])


def _labels(altering: pl.DataFrame) -> pl.DataFrame:
    """The most mutated residues, as `H1047R` or, with several changes, `H1047`.

    Each type counts apart, as its stem does.
    """
    change, count = pl.col("change"), pl.col("count")
    is_one_change = (pl.col("changes") == 1) & (change.str.len_chars() <= _LABEL_CHARACTERS)
    # Among many mutations, two at one residue are no hotspot.
    enough = pl.when(pl.len().over("gene_id") > _FEW_MUTATIONS).then(3).otherwise(2)
    sites = (
        altering.filter(pl.len().over("gene_id", "residue", "mark") >= enough)
        .group_by("gene_id", "residue", "length", "mark")
        .agg(
            change=pl.col("protein_change").min(),
            changes=pl.col("protein_change").n_unique(),
            count=pl.len().cast(int),
        )
        .filter(3 * count >= count.max().over("gene_id"))
        .with_columns(change.str.strip_prefix("p."))
        .with_columns(
            place=change.str.extract(r"^([A-Z*])[A-Z]*\d").fill_null("")
            + pl.col("residue").cast(str)
        )
        .with_columns(text=pl.when(is_one_change).then(change).otherwise("place"))
        .sort(-count, "residue", "mark")
        .unique(["gene_id", "residue"], keep="first", maintain_order=True)
        .group_by("gene_id", "length", maintain_order=True)
        .agg(pl.struct("residue", "place", "text"))
    )
    chosen = {gene: _spaced(found, length) for gene, length, found in sites.rows()}
    label = pl.Struct({"residue": pl.Int64, "centre": pl.Float64, "text": pl.String})
    return pl.DataFrame(
        {"gene_id": list(chosen), "labels": list(chosen.values())},
        {"gene_id": pl.String, "labels": pl.List(label)},
    )


def _spaced(sites: list[dict], length: int) -> list[dict]:
    """Labels for the first `sites` that have room. Neighbours share one, as `D32-T41`."""
    labels: list[dict] = []
    spans: list[tuple[float, float]] = []
    while sites and len(labels) < _MAX_LABELS:
        top = sites[0]
        near = [it for it in sites if abs(it["residue"] - top["residue"]) <= _TOGETHER * length]
        sites = [it for it in sites if it not in near]
        first, *others = (it["place"] for it in sorted(near, key=lambda it: it["residue"]))
        joint = ", " if len(others) == 1 else "\N{EN DASH}"
        text = first + joint + others[-1] if others else top["text"]
        half = _LETTER * len(text) / 2
        centre = min(max(top["residue"] / length, half - _OVERHANG), 1 + _OVERHANG - half)
        if all(abs(centre - other) >= half + reach for other, reach in spans):
            spans.append((centre, half))
            labels.append(
                {"residue": top["residue"], "centre": round(centre * length, 2), "text": text}
            )
    return labels


def rate_curves(mutations: pl.DataFrame, rates: Table | None) -> dict[str, list[float]]:
    """The mean evolutionary rate along each mutated gene's protein, if `rates` has that protein."""
    if rates is None:
        return {}
    known = mutations.filter(residue_rates(mutations, rates).is_not_null())
    names = ("transcript", "gene_id", "gene")
    isoforms = known.select(*names, "protein_length").unique().sort(pl.all())
    proteins = rates.rows.with_columns(protein_length=pl.col("protein").str.len_bytes().cast(int))
    matches = pl.concat(
        isoforms.join(proteins, on=[name, "protein_length"], maintain_order="left_right").select(
            "gene_id", "rates"
        )
        for name in names
    ).unique("gene_id", keep="first")
    return {gene_id: _binned(text) for gene_id, text in matches.rows()}


def _binned(text: str) -> list[float]:
    """A stretch without any rate is -1."""
    rates = np.array([float(cell or "nan") for cell in text.split(",")])
    stretches = np.arange(len(rates)) * min(_POINTS, len(rates)) // len(rates)
    counts = np.bincount(stretches, np.isfinite(rates))
    means = np.bincount(stretches, np.nan_to_num(rates)) / np.maximum(counts, 1)
    return np.where(counts > 0, means.round(1), -1).tolist()
