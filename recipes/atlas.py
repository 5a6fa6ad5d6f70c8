"""The atlas of the real cohorts, with the weights that calibrate it against a forest."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from gust_models.atlas.atlas import SCHEMAS, Atlas
from gust_models.atlas.build import Study, build_atlas, read_proteins
from gust_models.calling.posterior import MAX_LIFT, terms
from gust_models.genes.names import resolve_names
from gust_models.genes.table import gene_table
from gust_models.selection.prior import with_atlas
from gust_models.vocabulary import DRIVER_ROLES, OG
from recipes.cohorts import CANCER_TYPES, Sample

# The lists are incomplete, so a cancer gene that they do not name for a type may still drive it.
_UNNAMED_WEIGHT = 0.7


def swiss_prot(data: Path) -> dict[str, list[str]]:
    folder = data / "gene-properties" / "proteomes"
    return read_proteins([folder / "human.fasta.gz", folder / "mouse.fasta.gz"])


def with_domains(atlas: Atlas, data: Path) -> Atlas:
    """From the RefSeq isoform as long as the atlas's protein: another would misplace them."""
    rows = pl.read_csv(data / "genes" / "human_domains.tsv.gz", separator="\t")
    # A name that is only an accession, such as COG1100, tells a biologist least.
    is_code = pl.col("domain").str.contains(r"^[A-Z]{3,4}\d{4,5}$")
    rows = (
        rows.with_columns(resolve_names(rows["gene"], "human")["gene_id"])
        .join(atlas.genes.drop_nulls("protein"), on=["gene_id", "protein_length"], how="semi")
        .filter(pl.col("start").is_between(1, "end"), pl.col("end") <= pl.col("protein_length"))
        .drop_nulls("domain")
        .filter(pl.col("protein") == pl.col("protein").min().over("gene_id"))
        .sort(is_code, pl.col("start") - pl.col("end"), "start", "domain")
    )
    kept: list[tuple] = []
    for _, own in rows.select(*SCHEMAS["domains"]).group_by("gene_id"):
        chosen: list[tuple] = []
        for gene_id, start, end, domain in own.rows():
            if all(end < other[1] or start > other[2] for other in chosen):
                chosen.append((gene_id, start, end, domain))
        kept += chosen
    domains = pl.DataFrame(kept, SCHEMAS["domains"], orient="row")
    return replace(atlas, domains=domains.sort("gene_id", "start"))


def calibrated_atlas(
    samples: Mapping[str, list[Sample]],
    scores: pl.DataFrame,
    labels: pl.DataFrame,
    proteins: Mapping[str, list[str]],
) -> Atlas:
    """Of all the cohorts, with weights fitted to those that the forest was trained on.

    `scores` are as `Validation.held_out`, so that no gene's label reaches its entry. Their `table`
    counts through `samples`.
    """
    numbered = [(name, sample) for name, parts in samples.items() for sample in parts]
    scored: dict[str, list[Sample]] = {name: [] for name in samples}
    for number, (name, sample) in enumerate(numbered):
        own = scores.filter(table=number).select("gene_id", "p_og", "p_tsg")
        rows = sample.features.rows.join(own, on="gene_id", how="left", maintain_order="left")
        rows = rows.with_columns(pl.col("p_og", "p_tsg").fill_null(0))
        scored[name].append(replace(sample, features=replace(sample.features, rows=rows)))
    atlas = build_atlas([_study(name, parts[0]) for name, parts in scored.items()], proteins, {})
    trained_on = scores.drop_nulls("role")["cohort"].unique()
    held_out = samples.keys() - set(trained_on)
    rows = pl.concat(
        _labelled(sample, name, others, labels).with_columns(is_whole=not number)
        for name in sorted(samples.keys() - held_out)
        for others in [atlas.without([name, *held_out])]
        for number, sample in enumerate(scored[name])
    )
    return replace(atlas, weights=_weights(rows))


def _study(name: str, whole: Sample) -> Study:
    genes = whole.features.rows.with_columns(pl.col("p_og", "p_tsg") * (1 - pl.col("p_false")))
    rows, assembly = whole.mutations.rows, whole.mutations.facts["assembly"]
    tumours = rows["individual"].n_unique()
    return Study(name, CANCER_TYPES[name][0], tumours, assembly, genes, rows, whole.recurrent.rows)


def _labelled(sample: Sample, cohort: str, atlas: Atlas, labels: pl.DataFrame) -> pl.DataFrame:
    features = with_atlas(sample.features, sample.mutations, gene_table("human")["gene_id"], atlas)
    named = labels.filter(cohort=cohort).select("gene", "role")
    return (
        features.rows.filter((pl.col("tumours") > 1) | (pl.col("atlas_hotspot") > 0))
        .join(named, on="gene", how="left", maintain_order="left")
        .filter(pl.col("role").is_not_null() | pl.col("atlas_odds").is_not_null())
        .with_columns(is_listed=pl.col("gene").is_in(labels["gene"].implode()))
    )


def _weights(rows: pl.DataFrame) -> dict[str, float]:
    is_named = pl.col("role").is_not_null()
    # By Bayes' rule, a gene outside the atlas has the forest's odds times this share. The lists
    # hold only drivers that are known already, so the truth lies between that and one.
    outside = rows.filter(is_named, "is_whole")["atlas_odds"].is_null().mean()
    rows = rows.filter(pl.col("atlas_odds") > -MAX_LIFT)
    is_driver, is_oncogene = terms(
        rows, rows.select("p_og", "p_tsg", p_pg=None).cast(pl.Float64).to_numpy()
    )
    doubt = rows.select(pl.when(pl.col("is_listed") & ~is_named).then(_UNNAMED_WEIGHT).otherwise(1))
    # A driver without evidence shows nothing of its role.
    shows_role = rows["role"].is_in(DRIVER_ROLES).fill_null(False) & (rows["atlas_odds"] > 0)
    weights = {
        "new": np.log(outside) / 2,
        **_logistic(is_driver, rows["role"].is_not_null(), doubt.to_series()),
        **_logistic(is_oncogene.filter(shows_role), rows["role"].filter(shows_role) == OG),
    }
    return {name: round(float(weight), 3) for name, weight in weights.items()}


def _logistic(
    rows: pl.DataFrame, answers: pl.Series, weights: pl.Series | None = None
) -> dict[str, float]:
    line = LogisticRegression(C=10, fit_intercept=False, max_iter=1000, tol=1e-7)
    line.fit(rows.to_numpy(), answers.to_numpy(), weights)
    return dict(zip(rows.columns, line.coef_[0], strict=True))
