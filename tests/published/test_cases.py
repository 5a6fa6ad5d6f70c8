"""The likelihood and the hotspot features against what the authors' code made of the same genes."""

import numpy as np
import polars as pl

from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import published_features
from gust_models.vocabulary import DELETION, INSERTION, KINDS
from tests.commands.builders import read
from tests.selection.builders import log_likelihood, step_tables

SUBSTITUTIONS = ("synonymous", "missense", "nonsense")
SITES = [f"sites_{kind}" for kind in SUBSTITUTIONS]


def our_selection(cases):
    counted = cases.unpivot(KINDS, index=["gene_id", "class"], variable_name="consequence")
    mutations = counted[np.repeat(np.arange(len(counted)), counted["value"])]
    # The cases list only the classes in which a gene is mutated.
    classes = cases.filter(~pl.col("is_indel")).select("class").unique()
    grid = cases.select("gene_id").unique().join(classes, how="cross")
    sites = grid.join(cases, on=["gene_id", "class"], how="left").select(
        "gene_id", "class", **{kind: pl.col(f"sites_{kind}").fill_null(0) for kind in SUBSTITUTIONS}
    )
    return estimate_selection(*step_tables(mutations, sites)).rows


def test_the_likelihood_cases(shared, record_property):
    cases = read(shared / "published/likelihood_cases.tsv.gz").with_columns(
        pl.col("class").replace({"insertion": INSERTION, "deletion": DELETION}),
        pl.col(SITES).fill_null(0),
        gene_id="gene",
        is_indel=pl.col("class").is_in(["insertion", "deletion"]),
    )
    ours = our_selection(cases).select("gene_id", "log_omega", "log_phi")
    assert len(ours) == 1385
    gaps, shortfalls = [], []
    for gene_id, *fitted in ours.rows():
        gene = cases.filter(gene_id=gene_id)
        theirs = gene["log_omega", "log_phi"].row(0)
        if all(gene[SUBSTITUTIONS].sum().row(0)):
            gaps.append(np.abs(np.subtract(fitted, theirs)).max())
            continue
        observed = gene.select(
            pl.col("synonymous") + pl.col("inframe"),
            "missense",
            pl.col("nonsense") + pl.col("frameshift"),
        ).to_numpy()
        sites = np.where(gene[["is_indel"]], [1, 0, 2], np.maximum(gene[SITES].to_numpy(), 1))
        heights = [log_likelihood(observed, sites, *point) for point in (theirs, fitted)]
        shortfalls.append(heights[0] - heights[1])
    record_property("measured", f"{len(gaps)} within {max(gaps):.3f}; {max(shortfalls):.4f} short")
    assert max(gaps) < 0.05
    # Our table rounds to two decimals.
    assert max(shortfalls) < 0.005


def test_the_hotspot_cases(shared, record_property):
    cases = read(shared / "published/hotspot_cases.tsv.gz").with_row_index("gene_id")
    residues = [
        (gene_id, int(residue))
        for gene_id, places in cases["gene_id", "missense_positions"].rows()
        for residue, _, times in (place.partition("x") for place in places.split(","))
        for _ in range(int(times or 1))
    ]
    schema = {"gene_id": pl.UInt32, "residue": pl.Int64}
    mutations = pl.DataFrame(residues, schema, orient="row").with_columns(
        consequence=pl.lit("missense"), rate=0.0, protein_length=10**5
    )
    counts = mutations.group_by("gene_id", maintain_order=True).len("missense")
    counts = counts.with_columns(**{kind: 0 for kind in KINDS if kind != "missense"})
    ours = published_features(counts, mutations)
    summits = (ours["c_summit"] == cases["c_summit"]).mean()
    peaks = ((ours["r_peak"] - cases["r_peak"]).abs() < 1e-4).mean()
    record_property("measured", f"c_summit {summits:.3f}, r_peak {peaks:.3f}")
    assert round(summits, 2) >= 0.98 and round(peaks, 2) >= 0.93
