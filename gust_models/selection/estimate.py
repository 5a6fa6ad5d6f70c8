"""Each mutated gene's counts and selection coefficients."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.methods import method_named
from gust_models.screening.tables import same_cohort
from gust_models.selection.likelihood import fit_selection
from gust_models.selection.tables import SCREEN_COLUMNS, SELECTION
from gust_models.vocabulary import (
    CONSEQUENCES,
    DELETION,
    FRAMESHIFT,
    INFRAME,
    INSERTION,
    KINDS,
    MISSENSE,
    NONSENSE,
    SITE_CONSEQUENCES,
    SPLICE,
    SYNONYMOUS,
)

# What a cohort with few indels falls back on: the usual odds, with the weight of seven indels.
_PRIOR_FRAMESHIFTS, _PRIOR_INFRAME = 6, 1
# The likelihood's three outcomes: neutral, missense and truncating.
_OUTCOMES = np.array(
    [
        [kind in (SYNONYMOUS, INFRAME), kind == MISSENSE, kind in (NONSENSE, FRAMESHIFT)]
        for kind in CONSEQUENCES
    ],
    dtype=float,
)


@dataclass(frozen=True)
class Counts:
    """Every gene of a site table, mutated or not, in the order of the genome."""

    gene_ids: pl.Series
    # The classes of substitution, then insertion and deletion.
    classes: tuple[str, ...]
    # [gene, class of substitution, SITE_CONSEQUENCES]
    sites: np.ndarray
    # The mutations, with their `gene_row`, `class_row` and `kind_row` (in CONSEQUENCES).
    mutations: pl.DataFrame

    @classmethod
    def of(cls, mutations: pl.DataFrame, sites: pl.DataFrame) -> Self:
        _, first, gene_rows = np.unique(sites["place"], return_index=True, return_inverse=True)
        gene_ids = sites["gene_id"][first]
        if not gene_ids[gene_rows].equals(sites["gene_id"]) or gene_ids.is_duplicated().any():
            raise GustError("in the site table, each gene must have one place of its own")
        substitutions = tuple(sites["class"].unique().sort())
        classes = (*substitutions, INSERTION, DELETION)
        counts = np.zeros((len(gene_ids), len(substitutions), len(SITE_CONSEQUENCES)))
        cells = gene_rows, _rows(sites["class"], pl.Series(classes))
        counts[cells] = sites.select(SITE_CONSEQUENCES).to_numpy()
        if not (counts >= 0).all() or not np.isfinite(counts).all():
            raise GustError("the site table has empty or negative counts")
        placed = mutations.with_columns(
            gene_row=_rows(mutations["gene_id"], gene_ids),
            class_row=_rows(mutations["class"], pl.Series(classes)),
            kind_row=_rows(mutations["consequence"], pl.Series(CONSEQUENCES)),
        )
        return cls(gene_ids, classes, counts, placed)

    def observed(self, mutations: pl.DataFrame) -> np.ndarray:
        """Some of `self.mutations`, counted as [gene, class, CONSEQUENCES]."""
        shape = len(self.gene_ids), len(self.classes), len(CONSEQUENCES)
        places = mutations.select("gene_row", "class_row", "kind_row").to_numpy().T
        cells = np.ravel_multi_index(tuple(places), shape)
        return np.bincount(cells, minlength=np.prod(shape)).reshape(shape)

    def rows_of(self, gene_ids: pl.Series) -> np.ndarray:
        return _rows(gene_ids, self.gene_ids)


def _rows(values: pl.Series, known: pl.Series) -> np.ndarray:
    rows = values.replace_strict(known, pl.int_range(len(known), eager=True), default=None)
    if rows.has_nulls():
        stranger = values.filter(rows.is_null())[0]
        raise GustError(
            f"the {values.name} '{stranger}' is not in the site table; "
            "give tables that one run of `gust annotate` wrote"
        )
    return rows.to_numpy().astype(np.int64)


def estimate_selection(mutations: Table, sites: Table) -> Table:
    """Log omega and log phi, with intervals, for every gene that has a mutation."""
    facts = same_cohort(mutations, sites)
    counts = Counts.of(mutations.rows, sites.rows)
    genes = _with_screen(_gene_counts(mutations.rows), sites.rows)
    genes = _with_engineered(genes, mutations.facts.get("engineered", {}))
    # Unscreened and earlier tables cannot say that nothing was in doubt.
    if not (sites.facts.get("screened") or mutations.rows["p_false"].count()):
        genes = genes.drop(column.name for column in SCREEN_COLUMNS)
    rows = counts.rows_of(genes["gene_id"])
    observed = counts.observed(counts.mutations)[rows]
    fixed = method_named(facts["method"]).frameshift_odds
    odds = np.full(2, fixed) if fixed else _frameshift_odds(observed)
    omega, phi = fit_selection(observed @ _OUTCOMES, _nine_classes(counts.sites[rows], odds))
    for name, estimate in (("log_omega", omega), ("log_phi", phi)):
        columns = {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
        # Adding zero turns -0.0 into 0.0.
        genes = genes.with_columns(**{key: value.round(2) + 0 for key, value in columns.items()})
    return Table(SELECTION.conform(genes), facts)


def _gene_counts(mutations: pl.DataFrame) -> pl.DataFrame:
    consequence = pl.col("consequence")
    return mutations.group_by("gene_id").agg(
        *((consequence == kind).sum().alias(kind) for kind in (*KINDS, SPLICE)),
        pl.col("gene", "input_gene").min(),
        pl.col("protein_length").max(),
        tumours=pl.col("sample").filter(consequence != SYNONYMOUS).n_unique(),
        calls_after=pl.len(),
        doubtful=pl.col("p_false").filter(consequence != SYNONYMOUS).sum(),
        altering=(consequence != SYNONYMOUS).sum(),
    )


def _with_screen(genes: pl.DataFrame, sites: pl.DataFrame) -> pl.DataFrame:
    """A gene whose calls were all set aside keeps a row, and doubts add up to one for the gene."""
    touched = sites.filter(pl.col("set_aside").is_not_null() | pl.col("p_troubled").is_not_null())
    touched = touched.select(
        "gene_id", "set_aside", "p_troubled", symbol="gene", length="protein_length"
    )
    genes = genes.join(touched, on="gene_id", how="full", coalesce=True)
    after, doubtful = (
        pl.col("calls_after").fill_null(0),
        pl.col("doubtful") / pl.col("altering").clip(1),
    )
    sound = (1 - doubtful.fill_null(0)) * (1 - pl.col("p_troubled").fill_null(0))
    return genes.with_columns(
        gene=pl.coalesce("gene", "symbol"),
        protein_length=pl.coalesce("protein_length", "length"),
        calls_before=after + pl.col("set_aside").fill_null(0),
        calls_after=after,
        p_false=(1 - sound).round(3),
    ).drop_nulls("gene")


def _with_engineered(genes: pl.DataFrame, symbols: dict[str, str]) -> pl.DataFrame:
    """Engineered genes are marked, and have a row even when none of their calls is left."""
    absent = pl.DataFrame(
        list(symbols.items()), {"gene_id": pl.String, "gene": pl.String}, orient="row"
    ).join(genes, on="gene_id", how="anti")
    return (
        pl.concat([genes, absent], how="diagonal")
        .with_columns(
            pl.col(*KINDS, SPLICE, "tumours", "^calls_.*$").fill_null(0),
            engineered=pl.col("gene_id").is_in(list(symbols)),
        )
        .sort("gene_id")
    )


def _frameshift_odds(observed: np.ndarray) -> np.ndarray:
    """For insertions and for deletions. A gene counts once, so that drivers do not set them."""
    genes_with = (observed[:, -2:] > 0).sum(axis=0)
    frameshift, inframe = (genes_with[:, CONSEQUENCES.index(k)] for k in (FRAMESHIFT, INFRAME))
    return (frameshift + _PRIOR_FRAMESHIFTS) / (inframe + _PRIOR_INFRAME)


def _nine_classes(sites: np.ndarray, frameshift_odds: np.ndarray) -> np.ndarray:
    substitutions = np.where(sites[:, :, :3] == 0, 1, sites[:, :, :3])
    indels = np.column_stack([np.ones(2), np.zeros(2), frameshift_odds])
    return np.concatenate([substitutions, np.broadcast_to(indels, (len(sites), 2, 3))], axis=1)
