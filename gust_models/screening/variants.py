"""What is known of each distinct variant: from the file, from the atlas, and from its gene.

A gene may drive, be troubled, or both. A driver has extra variants that alter the protein, often
close together. Misplaced reads and hypermutation bring extra variants too, but many are noisy:
silent, or slipped in a repeat. They often lie within a read of another in their tumour, which shows
trouble but not whether the gene also drives.
"""

import numpy as np
import polars as pl
from scipy.special import logsumexp, softmax

from gust_models.atlas.atlas import Atlas
from gust_models.vocabulary import DELETION, INSERTION, MISSENSE, SYNONYMOUS, TRUNCATING

# A cohort's drivers, among an exome's genes. A clean cohort has a tenth as many troubled genes.
DRIVER_GENES, _TROUBLED_GENES = (20, 20_000), 2
# The share of drivers that the atlas does not know. It knows a few hundred genes and a few thousand
# sites, so knowing one raises the odds about this much, for drivers and artefacts alike.
_UNKNOWN_DRIVERS, _KNOWN_GENE, _KNOWN_SITE = 0.2, 20, 1000
# Somatic hotspots reach population tables too, through the blood of the old, but stay this rare.
_RAREST_SNP, _IN_NORMAL = 2e-4, 0.05
# Bases on either side: a codon, a short repeat, about an active site, and a read.
_CODON, _REPEAT, _NEARBY, _READ = 2, 20, 45, 150
# Shares of (missense and in-frame, truncating, noisy) variants, by what caused them.
_NEUTRAL, _TROUBLED = np.array([0.62, 0.1, 0.28]), np.array([0.59, 0.08, 0.33])
_OG, _TSG = np.array([0.88, 0.07, 0.05]), np.array([0.4, 0.55, 0.05])
NOISY = 2
# The share of variants within a read of another: in any gene, and in some troubled ones.
_ACCOMPANIED = np.array([0.03, 0.15, 0.5])
# A gene's rate against the cohort's, with weights; and how many variants a cause may add.
_RATES, _RATE_WEIGHTS = np.array([0.5, 1, 2, 5]), np.log([0.3, 0.45, 0.2, 0.05])
_EXTRA = np.array([1.5, 5, 15, 50])
# Where an oncogene's, a suppressor's and a troubled gene's lie, seen from one of them: at its
# codon, nearby, or elsewhere in the gene.
_PLACES = np.array([(0.45, 0.3, 0.25), (0.03, 0.17, 0.8), (0.08, 0.37, 0.55)])
# The share of drivers that have nothing but one hotspot.
_LONE = 0.05
STATES = PLAIN, DRIVES, TROUBLED, BOTH = range(4)
IS_INDEL = pl.col("class").is_in([INSERTION, DELETION])


def distinct_variants(
    calls: pl.DataFrame, sites: pl.DataFrame, atlas: Atlas | None, assembly: str | None
) -> pl.DataFrame:
    """A row for each, with factors on three rates: `known_gene`, `known_site`, `known_false`.

    Its gene has a `share` of all sites, and so many `expected` neutral variants.
    """
    own = (
        calls.with_columns(accompanied=_is_accompanied(calls))
        .group_by("variant", maintain_order=True)
        .agg(
            pl.col(
                "gene_id", "pos", "alt", "carriers", "class", "consequence", "^human_.*$"
            ).first(),
            pl.col("trusted", "population_frequency").max(),
            pl.col("accompanied").mean(),
            in_normals=(pl.col("normal_fraction") > _IN_NORMAL).mean(),
        )
        .join(sites, on="gene_id", maintain_order="left")
    )
    share = pl.col("sites") / sites["sites"].sum()
    snp = (pl.col("population_frequency").fill_null(0) / _RAREST_SNP) ** 3
    rows = own.with_columns(
        silent=pl.col("consequence") == SYNONYMOUS,
        missense=pl.col("consequence") == MISSENSE,
        indel=IS_INDEL,
        accompanied=pl.col("accompanied") > 0.5,
        kind=pl.when(consequence=SYNONYMOUS)
        .then(NOISY)
        .otherwise(pl.col("consequence").is_in(TRUNCATING).cast(int)),
        share=share,
        expected=share * pl.len(),
        known_false=1 + snp + _KNOWN_SITE * pl.col("in_normals").fill_null(0) ** 2,
    )
    if atlas and rows["human_gene_id"].count():
        rows = _with_atlas(rows, atlas, assembly)
    else:
        rows = rows.with_columns(atlas_tumours=0, known_gene=1.0, known_site=1.0, known_trouble=1.0)
    return rows.with_columns(kind=pl.when(_has_slipped(rows)).then(NOISY).otherwise("kind"))


def _has_slipped(rows: pl.DataFrame) -> pl.Expr:
    """Marks indels beside one another, in a gene that is likelier a repeat than a driver.

    No silent variant can show that a repeat slips, but a cohort has only so many drivers.
    """
    indels = rows.filter("indel")
    is_beside = pl.col("pos").diff().over("gene_id") <= _REPEAT
    beside = indels.filter(is_beside | is_beside.shift(-1))
    drivers = DRIVER_GENES[0]
    is_repeat = beside["gene_id"].n_unique() - drivers > drivers * pl.col("known_gene")
    return pl.col("variant").is_in(beside["variant"].implode()) & is_repeat


def _is_accompanied(calls: pl.DataFrame) -> pl.Series:
    """Marks the second and later calls of a cluster in one individual."""
    places = calls.select(pl.col("person").cast(int) * (1 << 40) + pl.col("pos"), "gene_id")
    places = places.with_row_index().sort("person", maintain_order=True)
    is_near = (pl.col("person").diff() <= _READ) & (pl.col("gene_id") == pl.col("gene_id").shift())
    return pl.repeat(False, len(calls), eager=True).scatter(places.filter(is_near)["index"], True)


def _with_atlas(rows: pl.DataFrame, atlas: Atlas, assembly: str | None) -> pl.DataFrame:
    p, cohorts = pl.col("p_og") + pl.col("p_tsg"), pl.col("cohort").n_unique()
    drivers = atlas.drivers.select(
        "cohort",
        human_gene_id="gene_id",
        p=p,
        mutations=p * (pl.col("missense") + pl.col("truncating")),
    )
    recurrent = rows.filter(pl.col("carriers") > 1)["human_gene_id"].implode()
    hotspots = (
        atlas.changes.filter(
            pl.col("gene_id").is_in(recurrent), pl.col("consequence") != SYNONYMOUS
        )
        .rename({"gene_id": "human_gene_id", "residue": "human_residue"})
        .join(drivers, on=["cohort", "human_gene_id"])
        .group_by("human_gene_id", "human_residue", missense=pl.col("consequence") == MISSENSE)
        .agg(atlas_tumours=pl.col("tumours").sum(), driving=(pl.col("tumours") * pl.col("p")).sum())
    )
    false = atlas.troubled.filter(assembly=assembly or "")
    for known in (
        hotspots,
        drivers.group_by("human_gene_id").agg(pl.col("mutations").sum(), driven=pl.col("p").sum()),
        false.group_by("gene_id", "pos", "alt").agg(at_site=cohorts),
        atlas.troubled.group_by("gene_id").agg(in_gene=cohorts),
    ):
        keys = [name for name in known.columns if name in rows.columns]
        rows = rows.join(known, on=keys, how="left", maintain_order="left")
        rows = rows.with_columns(pl.col(known.drop(keys).columns).fill_null(0).cast(float))
    # One other study's fault may be its own; so may one other tumour's mutation.
    trouble = 1 + _KNOWN_GENE * (pl.col("in_gene") - 1).clip(0)
    # Had a residue so large a share of a known gene's mutations, the atlas would have seen it.
    share = pl.col("carriers") / pl.col("carriers").sum().over("gene_id")
    unseen = pl.when(pl.col("human_residue").is_not_null(), pl.col("driving") < 1).then(
        share * pl.col("mutations")
    )
    return rows.with_columns(
        known_gene=_UNKNOWN_DRIVERS + _KNOWN_GENE * pl.col("driven"),
        known_site=(1 + _KNOWN_GENE * (pl.col("driving") - 1).clip(0)) / (1 + unseen.fill_null(0)),
        known_trouble=trouble,
        known_false=pl.col("known_false") * (trouble.sqrt() + _KNOWN_SITE * pl.col("at_site")),
    )


def troubled_genes(distinct: pl.DataFrame) -> pl.DataFrame:
    """For genes with extra variants: `p_troubled`, that trouble explains them all."""
    kinds = [(pl.col("kind") == kind).sum().alias(f"{kind}") for kind in range(NOISY + 1)]
    genes = distinct.group_by("gene_id").agg(
        *kinds, pl.col("expected", "known_gene", "known_trouble").first(), seen=pl.len()
    )
    genes = genes.filter(pl.col("seen") > pl.col("expected") + 2).sort("gene_id")
    seen, expected = genes.select(r"^\d$").to_numpy(), genes["expected"].to_numpy()
    fits = _fits(seen[:, None], expected[:, None], np.ones((len(_PLACES), 1)))
    fits[[TROUBLED, BOTH]] += _clustering(genes, distinct)
    states = np.zeros(fits.shape)
    for _ in range(4):
        states = softmax(fits + log_priors(genes, states[TROUBLED].sum()), axis=0)
    return genes.select("gene_id", p_troubled=states[TROUBLED])


def company(distinct: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray]:
    """The recurrent variants, and what their genes' private ones say, as [state, gene].

    Each gains its `gene`'s number, and a factor `at_hotspot` for other changes of its codon.
    """
    rows = distinct.with_columns(
        place=pl.col("gene_id").rank("dense").cast(int) * (1 << 32) + pl.col("pos")
    )
    variants = rows.filter(pl.col("carriers") > 1).with_columns(
        gene=pl.col("gene_id").rank("dense").cast(int) - 1
    )
    tops = variants.sort("gene", "carriers", "pos").unique("gene", keep="last", maintain_order=True)
    expected, sites = tops.select("expected", "sites").to_numpy().T
    # Three changes at each base. A codon's share one context, and so their rate.
    near = np.outer(expected / sites, [3 * 4 * (2 * _CODON + 1), 3 * 2 * _NEARBY])
    private = _around(tops, rows.filter(carriers=1))
    fits = _fits(private, np.column_stack([near, expected]), _PLACES)
    fits[[DRIVES, BOTH]] = np.logaddexp(
        fits[[DRIVES, BOTH]], np.log(_LONE) + fits[[PLAIN, TROUBLED]]
    )
    fits[[TROUBLED, BOTH]] += _clustering(tops, distinct.filter(carriers=1))
    at_codon = _around(variants, rows)[:, 0] - np.eye(NOISY + 1)[variants["kind"]]
    beside = at_codon[:, :NOISY].sum(axis=1) / (1 + at_codon[:, NOISY] + near[variants["gene"], 0])
    at_hotspot = pl.col("known_site") * (1 + _PLACES[0, 0] / _PLACES[2, 0] * beside)
    at_hotspot *= np.where(
        (variants["kind"] == NOISY) | variants["accompanied"], _OG[NOISY] / _TROUBLED[NOISY], 1
    )
    return variants.with_columns(at_hotspot=at_hotspot), fits


def _clustering(genes: pl.DataFrame, variants: pl.DataFrame) -> np.ndarray:
    """Each gene's log likelihood ratio for trouble, by how many `variants` are accompanied."""
    counts = variants.group_by("gene_id").agg(pl.col("accompanied").sum(), pl.len())
    counts = genes.select("gene_id").join(counts, "gene_id", "left", maintain_order="left")
    close, count = counts.drop("gene_id").fill_null(0).to_numpy().T
    fits = np.outer(np.log(_ACCOMPANIED), close) + np.outer(np.log1p(-_ACCOMPANIED), count - close)
    return logsumexp(fits, axis=0) - np.log(len(fits)) - fits[0]


def _around(variants: pl.DataFrame, others: pl.DataFrame) -> np.ndarray:
    """`others` counted as [variant, (at its codon, nearby, elsewhere in its gene), kind]."""
    asked, counts = variants["place"].to_numpy(), []
    for kind in range(NOISY + 1):
        places = others.filter(kind=kind)["place"].sort().to_numpy()
        within = [
            np.searchsorted(places, asked + reach, "right") - np.searchsorted(places, asked - reach)
            for reach in (_CODON, _NEARBY, 1 << 31)
        ]
        counts.append(np.diff(within, axis=0, prepend=0))
    return np.transpose(counts)


def _fits(seen: np.ndarray, neutral: np.ndarray, places: np.ndarray) -> np.ndarray:
    """[state, row]: Poisson log likelihoods of `seen`, which is [row, place, kind]."""
    og, tsg, troubled = (
        np.outer(*pair) for pair in zip(places, (_OG, _TSG, _TROUBLED), strict=True)
    )
    drives = [count * role for count in _EXTRA for role in (og, tsg)]
    none, troubles = [0 * og], [count * troubled for count in _EXTRA[1:]]
    base = (_RATES[:, None, None, None] * neutral[:, :, None] * _NEUTRAL).astype(np.float32)
    seen, total = seen.astype(np.float32), base.sum(axis=(2, 3)) - _RATE_WEIGHTS[:, None]

    def fit(first: list[np.ndarray], second: list[np.ndarray]) -> np.ndarray:
        extras = [(one + other).astype(np.float32) for one in first for other in second]
        fits = [np.einsum("gpk,rgpk->rg", seen, np.log(base + e)) - total - e.sum() for e in extras]
        return logsumexp(np.concatenate(fits), axis=0) - np.log(len(fits))

    return np.array(
        [fit(none, none), fit(drives, none), fit(none, troubles), fit(drives, troubles)]
    )


def log_priors(rows: pl.DataFrame, troubled: float) -> np.ndarray:
    drivers, genes = DRIVER_GENES
    drives = np.log(drivers / genes * rows["known_gene"].to_numpy())
    troubles = np.log(max(troubled, _TROUBLED_GENES) / genes * rows["known_trouble"].to_numpy())
    return np.array([0 * drives, drives, troubles, drives + troubles])
