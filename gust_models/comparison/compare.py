"""Two or more cohorts side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from gust_models.calling.reasons import CONTESTED, describe_resemblance
from gust_models.comparison.differences import differences, placed_changes
from gust_models.comparison.options import DIFFERENCE_FDR
from gust_models.comparison.profiles import GeneMatching, called_drivers, profile
from gust_models.comparison.results import CohortResult
from gust_models.comparison.tables import (
    CALLS,
    COHORTS,
    CONCORDANCE,
    DIFFERENCES,
    DRIVERS,
    NO_ORTHOLOGUE,
    PATTERNS,
    PRIVATE,
    ROLE_CHANGE,
    SHARED,
    UNRESOLVED,
)
from gust_models.errors import UsageError
from gust_models.files.tables import TableFormat
from gust_models.screening.tables import MUTATIONS
from gust_models.vocabulary import DRIVER_ROLES, OG, ROLES, TSG, UNDETERMINED

_state = pl.col("state")

CALL_ORDER = (*ROLES, UNDETERMINED)


@dataclass(frozen=True)
class Comparison:
    """The five tables, and what the figures and the summary need beside them."""

    cohorts: pl.DataFrame
    drivers: pl.DataFrame
    calls: pl.DataFrame
    differences: pl.DataFrame
    concordance: pl.DataFrame
    # Genes as [cohort, other cohort, call, other's call], in CALL_ORDER.
    crossed: np.ndarray
    # The drivers' missense and in-frame mutations: gene_id, cohort, residue and protein_length.
    changes: pl.DataFrame
    fdr: float
    notes: list[str]


def compare_cohorts(
    results: Sequence[CohortResult],
    orthologues: pl.DataFrame | None = None,
    fdr: float = DIFFERENCE_FDR,
) -> Comparison:
    """`orthologues`, from `read_orthologues`, take the place of the bundled ones."""
    names = [result.name for result in results]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise UsageError(f"two cohorts are named '{repeated[0]}'; give each a name of its own")
    matching = GeneMatching.of(results, orthologues)
    genes = called_drivers(results, matching)
    profiles = pl.concat(profile(result, genes, matching) for result in results)
    changes = pl.concat(_changes(result, genes, matching) for result in results)
    pairs = differences(profiles, changes, fdr)
    calls = _with_absences(profiles, pairs)
    drivers = _drivers(calls, pairs)
    crossed = cross_tabulate([matching.keyed(r.genes.rows, r.species) for r in results])
    return Comparison(
        cohorts=_cohorts(results, calls, drivers),
        drivers=drivers,
        calls=_in_order(CALLS, calls, drivers),
        differences=_in_order(DIFFERENCES, _with_doubts(pairs, calls), drivers),
        concordance=concordance(crossed, names),
        crossed=crossed,
        changes=changes,
        fdr=fdr,
        notes=[*_notes(results), *_unmatched(calls)],
    )


def _changes(result: CohortResult, genes: pl.DataFrame, matching: GeneMatching) -> pl.DataFrame:
    mutations = result.mutations.rows if result.mutations else pl.DataFrame(schema=MUTATIONS.schema)
    in_drivers = matching.keyed(mutations, result.species).join(
        genes, on="gene_id", how="semi", maintain_order="left"
    )
    return placed_changes(in_drivers).with_columns(cohort=pl.lit(result.name))


def _with_absences(profiles: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """A gene is absent from a cohort when every cohort that calls it holds it privately."""
    lacking = pl.when(pl.col("state_a").is_in(DRIVER_ROLES)).then("cohort_b").otherwise("cohort_a")
    absences = pairs.group_by("gene_id", cohort=lacking).agg(
        absent=(pl.col("pattern") == PRIVATE).all()
    )
    joined = profiles.join(absences, on=["gene_id", "cohort"], how="left", maintain_order="left")
    return joined.with_columns(pl.col("absent").fill_null(False))


def _with_doubts(pairs: pl.DataFrame, calls: pl.DataFrame) -> pl.DataFrame:
    for side in "ab":
        doubts = calls.select("gene_id", pl.col("cohort", "role_doubt").name.suffix(f"_{side}"))
        pairs = pairs.join(doubts, ["gene_id", f"cohort_{side}"], "left", maintain_order="left")
    return pairs


def _drivers(calls: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    def listed(condition: pl.Expr) -> pl.Expr:
        return pl.col("cohort").filter(condition).str.join("; ").replace("", None)

    is_driver = _state.is_in(DRIVER_ROLES)
    changed = pairs.filter(pattern=ROLE_CHANGE)["gene_id"].implode()
    og_lead = (_state == OG).sum().cast(int) - (_state == TSG).sum()
    genes = calls.group_by("gene_id", "gene").agg(
        role=og_lead.sign().replace_strict({1: OG, -1: TSG, 0: "both"}, return_dtype=pl.String),
        cohorts=is_driver.sum(),
        confident_cohorts=pl.col("high_confidence").sum(),
        absent_cohorts=pl.col("absent").sum(),
        og_in=listed(_state == OG),
        tsg_in=listed(_state == TSG),
        absent_in=listed(pl.col("absent")),
        known_role=pl.col("known_role").max(),
        contested_in=listed(pl.col("role_doubt") == CONTESTED),
        is_settled=(is_driver | pl.col("absent")).all(),
        share=pl.col("share").filter(is_driver).sum().round(9),
    )
    pattern = (
        pl.when(pl.col("gene_id").is_in(changed))
        .then(pl.lit(ROLE_CHANGE))
        .when(pl.col("cohorts") > 1)
        .then(pl.lit(SHARED))
        .when("is_settled")
        .then(pl.lit(PRIVATE))
        .otherwise(pl.lit(UNRESOLVED))
    )
    ordered = genes.with_columns(pattern=pattern).sort(
        -pl.col("cohorts").cast(int),
        pl.col("pattern").cast(pl.Enum(PATTERNS)),
        -pl.col("share"),
        "gene_id",
    )
    return DRIVERS.conform(ordered)


def _cohorts(
    results: Sequence[CohortResult], calls: pl.DataFrame, drivers: pl.DataFrame
) -> pl.DataFrame:
    pattern, is_driver = pl.col("pattern"), _state.is_in(DRIVER_ROLES)
    counts = (
        calls.join(drivers.select("gene_id", "pattern"), on="gene_id")
        .filter(is_driver)
        .group_by("cohort")
        .agg(
            oncogenes=(_state == OG).sum(),
            suppressors=(_state == TSG).sum(),
            shared=pattern.is_in([SHARED, ROLE_CHANGE]).sum(),
            private=(pattern == PRIVATE).sum(),
            unresolved=(pattern == UNRESOLVED).sum(),
        )
    )
    facts = pl.DataFrame(
        {"cohort": result.name, "resembles": describe_resemblance(result.genes.facts)}
        | {key: result.genes.facts[key] for key in ("species", "method", "tumours")}
        for result in results
    )
    joined = facts.join(counts, on="cohort", how="left", maintain_order="left")
    return COHORTS.conform(joined.fill_null(0).with_columns(pl.col("resembles").replace("", None)))


def _in_order(table: TableFormat, rows: pl.DataFrame, drivers: pl.DataFrame) -> pl.DataFrame:
    ordered = drivers.select("gene_id").join(rows, on="gene_id", maintain_order="left_right")
    # Through text, since arithmetic would leave 8.919999999999999e-35.
    rounded = pl.col(pl.Float64).map_elements(lambda value: float(f"{value:.3g}"), pl.Float64)
    return table.conform(ordered).with_columns(rounded)


def _notes(results: Sequence[CohortResult]) -> list[str]:
    notes = []
    if bare := [result.name for result in results if not (result.mutations and result.sites)]:
        notes.append(
            f"Without mutations.tsv and sites.tsv, selection is not tested in {', '.join(bare)}, "
            "and no driver is private to it or absent from it."
        )
    if contaminated := [result.name for result in results if result.is_contaminated]:
        notes.append(
            f"Inherited variants or artefacts contaminate {', '.join(contaminated)}: differences "
            "may be theirs, and no driver is taken to be absent there."
        )
    if len({result.genes.facts["method"] for result in results}) > 1:
        notes.append("The calls come from different methods, which alone can make them differ.")
    return notes


def _unmatched(calls: pl.DataFrame) -> list[str]:
    """All are named: a gene that both species call would otherwise pass for two."""
    lacking = calls.filter(state=NO_ORTHOLOGUE)["gene_id"].implode()
    called = calls.filter(_state.is_in(DRIVER_ROLES), pl.col("gene_id").is_in(lacking))
    if called.is_empty():
        return []
    named = called.group_by("gene_id", maintain_order=True).agg(
        text=pl.format(
            "{} ({})", pl.coalesce("gene", "gene_id").first(), pl.col("cohort").str.join("; ")
        )
    )
    return [
        "These drivers have no one-to-one orthologue, so are not compared across species, and a "
        f"counterpart would be listed apart: {', '.join(named['text'])}."
    ]


def cross_tabulate(genes: Sequence[pl.DataFrame]) -> np.ndarray:
    """Genes as [cohort, other cohort, call, other's call]. An unmutated gene is undetermined."""
    calls = pl.concat(
        rows.select("gene_id", "call", cohort=pl.lit(index)) for index, rows in enumerate(genes)
    ).select(
        pl.col("gene_id").rank("dense") - 1,
        "cohort",
        pl.col("call").replace_strict(ROLES, range(len(ROLES)), default=len(ROLES)),
    )
    gene, cohort, call = calls.to_numpy().T
    grid = np.full((gene.max(initial=0) + 1, len(genes)), len(ROLES))
    grid[gene, cohort] = call
    marks = np.eye(len(CALL_ORDER), dtype=np.float32)[grid]
    return np.tensordot(marks, marks, (0, 0)).transpose(0, 2, 1, 3).astype(int)


def concordance(crossed: np.ndarray, names: Sequence[str]) -> pl.DataFrame:
    cohort, truth = np.nonzero(~np.eye(len(names), dtype=bool))
    counts = crossed[cohort, truth]
    judged = counts[:, :-1, :-1]
    same, called, true = judged.diagonal(axis1=1, axis2=2), judged.sum(axis=2), judged.sum(axis=1)
    genes, concordant = called.sum(axis=1), same.sum(axis=1)
    with np.errstate(invalid="ignore"):
        by_chance = (called * true).sum(axis=1) / genes
        shares = {
            "accuracy": concordant / genes,
            "kappa": (concordant - by_chance) / (genes - by_chance),
            **dict(zip(("ppv_og", "ppv_tsg", "npv"), (same / called).T, strict=True)),
            **dict(
                zip(
                    ("sensitivity_og", "sensitivity_tsg", "specificity"),
                    (same / true).T,
                    strict=True,
                )
            ),
        }
    columns = {
        "cohort": pl.Series(names)[cohort],
        "truth": pl.Series(names)[truth],
        "genes": genes,
        "drivers_left_out": counts[:, :2, -1].sum(axis=1) + counts[:, -1, :2].sum(axis=1),
        "concordant": concordant,
        "shared_drivers": counts[:, :2, :2].sum(axis=(1, 2)),
        **{name: values.round(4) for name, values in shares.items()},
    }
    return CONCORDANCE.conform(pl.DataFrame(columns, nan_to_null=True))
