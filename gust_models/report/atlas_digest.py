"""What an atlas says of each gene, by cancer type: the same in the terminal and on the page."""

from dataclasses import dataclass
from typing import Self

import polars as pl
from scipy.special import gammainc

from gust_models.atlas.atlas import Atlas
from gust_models.atlas.matching import align
from gust_models.calling.reasons import SUGGESTIVE
from gust_models.genes.orthologues import mouse_orthologues
from gust_models.genes.table import CURRENT, gene_table, known_roles, name_pairs
from gust_models.vocabulary import INFRAME, MISSENSE, OG, TSG

# A gene drives a cancer type if one of its cohorts, alone, gave it this probability.
DRIVES = 0.8
UNCLEAR = "unclear"
_CLEAR_ROLE = 0.8
# That evenly spread mutations fill some residue so well.
_HOTSPOT_CHANCE, _MIN_HOTSPOT = 0.01, 4


@dataclass(frozen=True)
class Digest:
    # cancer_type, tumours and cohorts.
    types: pl.DataFrame
    # The atlas's, with role, known_role, mouse_gene and the types `driven`; widest drivers first.
    genes: pl.DataFrame
    # Each gene in each type that it drives or is suggestive in: p, role, drives, share.
    findings: pl.DataFrame
    # gene_id, cancer_type, consequence, residue and mutations.
    changes: pl.DataFrame
    # gene_id, residue, label, mouse_label, domain, mutations and `types`; fullest first.
    hotspots: pl.DataFrame
    domains: pl.DataFrame

    @classmethod
    def of(cls, atlas: Atlas) -> Self:
        types = atlas.cohorts.group_by("cancer_type").agg(
            pl.col("tumours").sum(), cohorts=pl.col("cohort").sort().str.join(", ")
        )
        findings = _findings(atlas, types)
        changes = (
            atlas.changes.join(atlas.cohorts.drop("tumours"), on="cohort")
            .group_by("gene_id", "cancer_type", "consequence", "residue")
            .agg(mutations=pl.col("tumours").sum())
            .sort(pl.all())
        )
        return cls(
            types.sort(pl.col("cancer_type").str.to_lowercase(), "cancer_type"),
            _genes(atlas, findings),
            findings.filter(pl.col("p") >= SUGGESTIVE),
            changes,
            _hotspots(atlas, changes),
            atlas.domains,
        )


def meanings(preferred: str) -> pl.DataFrame:
    """The genes that each `name`, in capitals, means best: species, gene and human `gene_id`.

    A current symbol of either species goes before any other name, so none passes for another's.
    """
    parts = []
    for species in ("human", "mouse"):
        genes = gene_table(species)
        names = name_pairs(genes).join(genes.select("gene_id", "gene"), on="gene_id")
        if species == "mouse":
            names = names.join(mouse_orthologues(), on="gene_id", how="left")
            names = names.with_columns(gene_id="human_gene_id")
        rank = pl.col("rank")
        order = 100 * (rank > CURRENT).cast(int) + 10 * (species != preferred) + rank
        name = pl.col("name").str.to_uppercase()
        parts.append(names.select(name, "gene", "gene_id", species=pl.lit(species), order=order))
    best = pl.concat(parts).filter(pl.col("order") == pl.col("order").min().over("name"))
    return best.drop("order").unique().sort("name", "gene")


def _role(og: pl.Expr, tsg: pl.Expr) -> pl.Expr:
    is_clear = pl.max_horizontal(og, tsg) > _CLEAR_ROLE * (og + tsg)
    role = pl.when(og > tsg).then(pl.lit(OG)).otherwise(pl.lit(TSG))
    return pl.when(is_clear).then(role).otherwise(pl.lit(UNCLEAR))


def _findings(atlas: Atlas, types: pl.DataFrame) -> pl.DataFrame:
    p, of_gene = pl.col("p_og") + pl.col("p_tsg"), ["cohort", "gene_id"]
    return (
        atlas.drivers.join(atlas.cohorts, on="cohort")
        .join(atlas.carriers.rename({"tumours": "carriers"}), on=of_gene, how="left")
        .sort(p, "cohort")
        .group_by("gene_id", "cancer_type")
        .agg(
            pl.col("p_og", "p_tsg").last(),
            carriers=pl.col("carriers").sum(),
        )
        .join(types, on="cancer_type")
        .with_columns(
            p=p.round(3),
            drives=p.round(3) >= DRIVES,
            role=_role(pl.col("p_og"), pl.col("p_tsg")),
            share=pl.col("carriers") / pl.col("tumours"),
        )
        .sort("gene_id", ~pl.col("drives"), -pl.col("share"), "cancer_type")
    )


def _genes(atlas: Atlas, findings: pl.DataFrame) -> pl.DataFrame:
    drives = pl.col("drives")
    counts = drives | ~drives.any()
    summed = findings.group_by("gene_id").agg(
        driven=drives.sum(),
        role=_role(pl.col("p_og").filter(counts).sum(), pl.col("p_tsg").filter(counts).sum()),
        share=pl.col("share").filter(drives).sum().round(9),
        p=pl.col("p").max(),
    )
    mouse = mouse_orthologues().join(gene_table("mouse"), on="gene_id")
    return (
        atlas.genes.join(summed, on="gene_id")
        .join(known_roles().rename({"human_gene_id": "gene_id"}), on="gene_id", how="left")
        .join(mouse.select(gene_id="human_gene_id", mouse_gene="gene"), on="gene_id", how="left")
        .sort("driven", "share", "p", "gene", descending=[True, True, True, False])
    )


def _hotspots(atlas: Atlas, changes: pl.DataFrame) -> pl.DataFrame:
    count = pl.col("mutations")
    residues = (
        changes.filter(pl.col("consequence").is_in([MISSENSE, INFRAME]), pl.col("residue") > 0)
        .group_by("gene_id", "residue", "cancer_type")
        .agg(count.sum())
        .sort(-count, "cancer_type")
        .group_by("gene_id", "residue")
        .agg(count.sum(), types=pl.struct("cancer_type", "mutations"))
        .with_columns(total=count.sum().over("gene_id"))
        .filter(count >= _MIN_HOTSPOT)
        .join(atlas.genes, on="gene_id")
    )
    seen, total, length = residues.select(count, "total", "protein_length").to_numpy().T
    hot = residues.filter(length * gammainc(seen, total / length) <= _HOTSPOT_CHANCE)
    residue = pl.col("residue")
    inside = hot.join(atlas.domains, on="gene_id").filter(residue.is_between("start", "end"))
    mouse = [
        (gene_id, int(theirs), f"{own[place - 1]}{place}")
        for gene_id, own, human in hot["gene_id", "mouse_protein", "protein"].unique().rows()
        if own and human
        for place, theirs in enumerate(align(own, human))
        if theirs
    ]
    keys = ["gene_id", "residue"]
    schema = {"gene_id": pl.String, "residue": pl.Int64, "mouse_label": pl.String}
    amino_acid = pl.col("protein").str.slice(residue - 1, 1).fill_null("")
    return (
        hot.join(inside.select(*keys, "domain"), on=keys, how="left")
        .join(pl.DataFrame(mouse, schema, orient="row"), on=keys, how="left")
        .with_columns(label=amino_acid + residue.cast(str))
        .select(*keys, "label", "mouse_label", "domain", count, "types")
        .sort("gene_id", -count, residue)
    )
