"""A cohort as annotate leaves it: its screened calls, each gene's sites, and its checks."""

import hashlib
from dataclasses import dataclass

import numpy as np
import polars as pl

from gust_models.annotation.annotated import Annotated
from gust_models.atlas.atlas import NO_ATLAS
from gust_models.errors import GustError
from gust_models.files.quoting import first_few
from gust_models.files.tables import Table
from gust_models.methods import Method, one_method
from gust_models.screening.checks import Check, check_cohort
from gust_models.screening.screen import Screened, screen
from gust_models.screening.tables import MUTATIONS, RECURRENT, SITES, TUMOURS
from gust_models.vocabulary import (
    MISSENSE,
    SEVEN_CLASSES,
    SEVEN_OF_TRINUCLEOTIDE,
    SITE_CONSEQUENCES,
    SIX_CLASSES,
    SYNONYMOUS,
    TRINUCLEOTIDE_CLASSES,
)

CLASSES = {"seven": SEVEN_CLASSES, "six": SIX_CLASSES}
# Mutations' worth of belief that the contexts of one class are equally mutable.
_PRIOR_MUTATIONS = 30
# Of a real tumour's silent and missense calls; and the log odds that tell filtering from chance.
_LOWEST_SILENT_SHARE, _FILTERED_ODDS = 0.17, 12
_WORTH_A_SIGN, _TUMOURS_NAMED = 0.1, 5


def site_table(annotated: Annotated, mutability: np.ndarray) -> pl.DataFrame:
    """A row for each gene, along the genome, and class. A site counts as its `mutability`."""
    classes = CLASSES[annotated.scheme]
    sites = annotated.sites.summed(_membership(annotated.scheme) * mutability[:, None])
    order = annotated.genes.select(pl.arg_sort_by("chrom", "start", "gene_id")).to_series()
    gene, kind = np.divmod(np.arange(len(order) * len(classes)), len(classes))
    counts = sites[order].reshape(-1, len(SITE_CONSEQUENCES)).round(2).T
    return pl.DataFrame(
        {
            "gene_id": annotated.genes["gene_id"][order][gene],
            "class": pl.Series(classes)[kind],
            **dict(zip(SITE_CONSEQUENCES, counts, strict=True)),
            "place": gene + 1,
        }
    )


def context_mutability(annotated: Annotated, mutations: pl.DataFrame) -> np.ndarray:
    """Each trinucleotide context's rate against its class's, from distinct substitutions."""
    contexts = mutations.unique(["chrom", "pos", "alt"])["context"].drop_nulls()
    codes = contexts.cast(pl.Enum(TRINUCLEOTIDE_CLASSES)).to_physical().to_numpy()
    seen = np.bincount(codes, minlength=len(TRINUCLEOTIDE_CLASSES))
    sites = annotated.sites.totals().sum(axis=1) + 1e-9
    membership = _membership(annotated.scheme)
    share_of_sites = sites / (membership @ (sites @ membership))
    in_class = membership @ (seen @ membership)
    return (seen / share_of_sites + _PRIOR_MUTATIONS) / (in_class + _PRIOR_MUTATIONS)


def _membership(scheme: str) -> np.ndarray:
    """[trinucleotide class, class of the scheme]"""
    count = len(CLASSES[scheme])
    return np.eye(count)[np.minimum(SEVEN_OF_TRINUCLEOTIDE, count - 1)]


@dataclass(frozen=True)
class Cohort:
    mutations: Table
    sites: Table
    tumours: Table
    set_aside: Table
    recurrent: Table
    checks: list[Check]
    notes: list[str]
    mismatched_genes: dict[str, int]


def build_cohort(
    annotated: Annotated, method: Method | str | None = None, screened: Screened | None = None
) -> Cohort:
    """`method`, if given, must be the one that the calls were annotated by.

    For one group of a larger input, `screened` is the screen of the whole.
    """
    method = one_method(annotated.method, method)
    screened = screened.subset(annotated.samples["sample"]) if screened else screen(annotated)
    if screened.mutations.is_empty():
        reasons = screened.set_aside["reason"].cast(pl.String).unique().sort()
        raise GustError(f"no coding mutation is left to analyse ({'; '.join(reasons) or 'none'})")
    mutability = (
        context_mutability(annotated, screened.mutations)
        if method.weighs_contexts
        else np.ones(len(TRINUCLEOTIDE_CLASSES))
    )
    sites = site_table(annotated, mutability)
    sites, notes = _with_silent_share(sites, screened.mutations) if method.screens else (sites, [])
    recurrent = _recurrent(screened)
    checks = check_cohort(annotated, screened, sites, recurrent)
    is_screened = method.screens and annotated.screening.screen
    sites = _with_screened_genes(sites, annotated, screened) if is_screened else sites
    mutations = _with_dashes(MUTATIONS.conform(screened.mutations))
    facts = {
        "method": method.name,
        "species": annotated.species,
        "classes": annotated.scheme,
        "site_source": annotated.site_source,
        "tumours": screened.tumours["dropped"].null_count(),
        "cohort_id": "c" + hashlib.sha256(mutations["pos"].to_numpy().tobytes()).hexdigest()[:12],
    }
    engineered = dict(annotated.genes.filter("engineered").select("gene_id", "gene").rows())
    set_aside = pl.concat([annotated.set_aside, screened.set_aside], rechunk=False)
    return Cohort(
        mutations=Table(mutations, {**facts, "engineered": engineered, **_atlas_facts(annotated)}),
        sites=Table(SITES.conform(sites), facts | ({"screened": True} if is_screened else {})),
        tumours=Table(_with_sheet(TUMOURS.conform(screened.tumours), annotated.samples), facts),
        set_aside=Table(set_aside, facts),
        recurrent=Table(recurrent, facts),
        checks=checks,
        notes=[*annotated.notes, *notes],
        mismatched_genes=annotated.mismatched_genes,
    )


def _with_silent_share(
    sites: pl.DataFrame, mutations: pl.DataFrame
) -> tuple[pl.DataFrame, list[str]]:
    """Where some tumours come without their silent calls, silent sites count only for the rest."""
    substitutions = mutations.filter(pl.col("consequence").is_in([SYNONYMOUS, MISSENSE]))
    tumours = (
        substitutions.group_by("sample")
        .agg(silent=(pl.col("consequence") == SYNONYMOUS).sum(), calls=pl.len())
        .sort("sample")
    )
    silent, calls = tumours.select("silent", "calls").to_numpy().T.astype(float)
    by_chance = (1 - _LOWEST_SILENT_SHARE) ** calls
    shares = np.linspace(0, 0.95, 20)[:, None]
    fits = np.log(shares * (silent == 0) / by_chance.clip(1e-4) + 1 - shares).sum(axis=1)
    if fits.max() < _FILTERED_ODDS or not silent.any():
        return sites, []
    share = shares[fits.argmax(), 0]
    is_filtered = (silent == 0) * share / (share + (1 - share) * by_chance)
    kept = 1 - is_filtered @ calls / (calls - silent).sum()
    named = first_few(tumours["sample"].filter(is_filtered > 0.5).to_list(), _TUMOURS_NAMED)
    note = (
        f"About {is_filtered.sum():.0f} tumours seem to come without their silent calls ({named}). "
        "Selection is measured against those of the others."
    )
    return sites.with_columns((pl.col(SYNONYMOUS) * kept).round(2)), [note]


def _recurrent(screened: Screened) -> pl.DataFrame:
    """The likeliest false first. Positions are a MAF's, so that rows can be given to --keep."""
    kept = screened.mutations["variant"].implode()
    rows = (
        screened.unscreened.drop_nulls("p_false")
        .group_by("variant")
        .agg(pl.col(RECURRENT.schema.names()[:8]).min(), carriers=pl.col("individual").n_unique())
        .join(screened.variants, on="variant")
        .with_columns(
            pl.col("pos") - (pl.col("ref") == ""),
            pl.when(pl.col("p_false") > _WORTH_A_SIGN).then("sign"),
            set_aside=~pl.col("variant").is_in(kept),
        )
        .sort("p_false", "carriers", "variant", descending=[True, True, False])
    )
    return _with_dashes(RECURRENT.conform(rows))


def _with_screened_genes(
    sites: pl.DataFrame, annotated: Annotated, screened: Screened
) -> pl.DataFrame:
    before, after = (
        rows.group_by("gene_id").len() for rows in (annotated.mutations, screened.mutations)
    )
    lost = before.join(after, on="gene_id", how="left").select(
        "gene_id", set_aside=pl.col("len") - pl.col("len_right").fill_null(0)
    )
    lost = lost.filter(pl.col("set_aside") > 0).join(
        annotated.genes["gene_id", "gene", "protein_length"], on="gene_id"
    )
    genes = lost.join(screened.genes, on="gene_id", how="full", coalesce=True)
    genes = genes.with_columns(pl.lit(sites["class"][0]).alias("class"))
    return sites.join(genes, on=["gene_id", "class"], how="left", maintain_order="left")


def _with_sheet(tumours: pl.DataFrame, samples: pl.DataFrame) -> pl.DataFrame:
    """The sample sheet's own columns follow ours, and give way to them in name."""
    own = [
        name
        for name in samples.columns
        if name not in ("sample", "individual", "calls", "engineered")
    ]
    rows = tumours.select("sample").join(samples, on="sample", maintain_order="left")
    return tumours.hstack(
        [rows[name].alias(f"{name}_" if name in tumours.columns else name) for name in own]
    )


def _atlas_facts(annotated: Annotated) -> dict[str, object]:
    """What later steps need to follow the choice of atlas, or to apply another."""
    if not annotated.method.uses_atlas:
        return {}
    if not (atlas := annotated.atlas):
        return {"assembly": annotated.assembly, "atlas": NO_ATLAS}
    return {"assembly": annotated.assembly, "atlas": atlas.id, "atlas_is_bundled": atlas.is_bundled}


def _with_dashes(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col("ref", "alt").replace("", "-"))
