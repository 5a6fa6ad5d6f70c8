"""From calls to results, in one process: in memory, or into a folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import polars as pl

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.annotated import Annotated
from gust_models.annotation.options import InputOptions
from gust_models.calling.extras import Extras
from gust_models.calling.predict import predict
from gust_models.calling.tables import GENES
from gust_models.conservation.rates import read_rates
from gust_models.errors import UsageError
from gust_models.files import names
from gust_models.files.delimited import Frame
from gust_models.files.estimators import importing_skops
from gust_models.files.outputs import staged_folder
from gust_models.files.tables import Table, write_json
from gust_models.forest.model import (
    BUNDLED_PREFIX,
    HUMAN_MODEL,
    Model,
    load_model,
    model_for_species,
)
from gust_models.inputs.calls import CallSource, as_paths
from gust_models.interpretation.interpret import (
    POOLED,
    Interpretation,
    combined,
    group_associations,
    interpret,
)
from gust_models.interpretation.tables import ASSOCIATIONS, COMBINED
from gust_models.methods import DEFAULT, DEFAULT_FDR, CallOptions
from gust_models.progress import progress
from gust_models.report.findings import Findings
from gust_models.screening.checks import with_drivers_first
from gust_models.screening.cohort import Cohort, build_cohort
from gust_models.screening.screen import Screened, screen
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import featurize
from gust_models.selection.tables import FEATURES, SELECTION
from gust_models.threads import in_threads
from gust_models.tracking import Run, record
from gust_models.training.transfer import Transferred, transfer
from gust_models.workflow.options import RunOptions, flat_options
from gust_models.workflow.records import artifacts, model_run
from gust_models.workflow.steps import naming_group, split_groups, write_20_20, write_cohort
from gust_models.workflow.summary import Summary, calls_summary, cohort_summary
from gust_models.workflow.transfer import write_transfer

# Groups smaller than this may show together a driver that none shows alone.
_POOLED_UNDER = 100


@dataclass(frozen=True, repr=False)
class Analysis:
    """One cohort, analysed. Its tables are polars frames, with the columns of the files."""

    cohort: Cohort
    selection: Table
    features: Table
    findings: Findings
    interpretation: Interpretation
    model: Model
    transferred: Transferred | None

    @property
    def genes(self) -> pl.DataFrame:
        return self.findings.genes.rows

    @property
    def drivers(self) -> pl.DataFrame:
        return self.findings.drivers

    @property
    def mutations(self) -> pl.DataFrame:
        return self.cohort.mutations.rows

    @property
    def tumours(self) -> pl.DataFrame:
        return self.cohort.tumours.rows

    @property
    def set_aside(self) -> pl.DataFrame:
        return self.cohort.set_aside.rows

    @property
    def recurrent(self) -> pl.DataFrame:
        return self.cohort.recurrent.rows

    @property
    def driver_mutations(self) -> pl.DataFrame:
        return self.interpretation.mutations.rows

    @property
    def tumour_drivers(self) -> pl.DataFrame:
        return self.interpretation.tumours.rows

    @property
    def associations(self) -> pl.DataFrame:
        return self.interpretation.associations.rows

    @property
    def pairs(self) -> pl.DataFrame:
        return self.interpretation.pairs.rows

    @property
    def checks(self) -> pl.DataFrame:
        schema = {"name": str, "level": str, "value": float, "verdict": str}
        return pl.DataFrame(map(asdict, self.cohort.checks), schema)

    @property
    def summary(self) -> Summary:
        return dict(self.findings.summary)

    def features_with(self, own: Frame) -> Table:
        """The feature table with the columns of `own`, which has a `gene` or a `gene_id`."""
        added: Any = own
        if not isinstance(added, pl.DataFrame):
            added = pl.from_pandas(added, include_index=any(added.index.names))
        shared = [name for name in added.columns if name in FEATURES.schema]
        if not shared or set(shared) - {"gene", "gene_id"} or added[shared].is_duplicated().any():
            raise UsageError("give a row for each `gene` or `gene_id`, and new names for the rest")
        rows = self.features.rows.join(added, on=shared, how="left", maintain_order="left")
        return replace(self.features, rows=rows)

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.tumours):,} tumours: {len(self.drivers)} drivers>"


@dataclass(frozen=True)
class Result:
    """One cohort's. Its other tables are in `folder`."""

    folder: Path
    genes: Table
    summary: Summary
    model: Model


@dataclass(frozen=True)
class Results:
    """`cohorts` is keyed by group, or by "" without groups."""

    cohorts: dict[str, Result]
    tracking: list[str]


def analyse(
    source: CallSource,
    species: str | None = None,
    *,
    method: str = DEFAULT.name,
    model: Model | str | Path | None = None,
    fdr: float = DEFAULT_FDR,
    conservation: str | Path | None = None,
    **inputs: Any,
) -> Analysis:
    """What `gust run` finds, without writing anything.

    Args:
        source: Call files or folders, or a pandas or polars frame with the columns of such a file.
        inputs: Any field of `InputOptions`, such as `reference`, `samples` or `genes`.
    """
    known = [field.name for field in fields(InputOptions)]
    if unknown := inputs.keys() - known:
        listed = ", ".join(["method", "model", "fdr", "conservation", *known])
        raise UsageError(f"analyse has no option '{min(unknown)}'; it has {listed}")
    options = RunOptions(
        InputOptions(species, **inputs),
        CallOptions(fdr),
        method=method,
        conservation=Path(conservation) if conservation else None,
    )
    paths = [] if isinstance(source, Frame) else as_paths(source)
    annotated = annotate_inputs(paths or source, options.inputs, method)
    return _Analyser(annotated.species, options, model, Extras(), {"inputs": paths})(annotated)


def run(paths: Sequence[str | Path], out: str | Path, options: RunOptions | None = None) -> Results:
    """What `gust run` does."""
    options, files, folder = options or RunOptions(), as_paths(paths), Path(out)
    replaced = ["annotate", "compare-20-20", "interpret", "report"]
    # Transfers, for MLflow to hear of once their files are in place.
    runs: list[Run] = []
    with staged_folder(folder, "run", [*files, *options.files], replaced) as stage:
        with importing_skops():
            extras = Extras.read(**asdict(options.extras))
            annotated = annotate_inputs(files, options.inputs, options.method)
        groups = split_groups(annotated, options.group_by) if options.group_by else {"": []}
        recorded = {"inputs": files, "out": folder}
        analyser = _Analyser(annotated.species, options, options.model, extras, recorded)

        screened, cohorts = None, dict[str, tuple[Table, Table]]()
        if options.group_by:
            screened = screen(
                annotated, {name: group for group in groups for name in groups[group]}
            )

        def finish(group: str) -> Result:
            with naming_group(group):
                found = analyser(
                    annotated.subset(groups[group]) if group else annotated, group, screened
                )
                _write(found, stage / group, options.report)
            if group:
                cohorts[group] = found.cohort.tumours, _slim(found.cohort.mutations)
            if found.transferred:
                made = stage / group / names.TRANSFER_FOLDER
                with_plot = options.report or options.tracking
                write_transfer(found.transferred, analyser.model, made, with_plot)
                written = artifacts(made, folder / group / names.TRANSFER_FOLDER)
                inputs = [folder / group / names.FEATURES_FILE]
                runs.append(model_run(found.model, written, inputs, analyser.model))
            return Result(folder / group, found.findings.genes, found.summary, found.model)

        # matplotlib draws in one thread only.
        draws = options.report or options.transfer
        done = map(finish, groups) if draws else in_threads(finish, list(groups))
        results = dict(zip(groups, progress(done, "Groups", len(groups)), strict=True))
        if options.group_by:
            genes = {group: result.genes for group, result in results.items()}
            if len(groups) > 1 and min(map(len, groups.values())) < _POOLED_UNDER:
                genes = {POOLED: analyser(annotated, POOLED, screened).findings.genes} | genes
            _write_combined(genes, [cohorts[group] for group in groups], stage, options)
    return Results(results, [record(pending) for pending in runs] if options.tracking else [])


class _Analyser:
    """What the groups of one run share."""

    def __init__(
        self,
        species: str,
        options: RunOptions,
        model: Model | str | Path | None,
        extras: Extras,
        recorded: Summary,
    ) -> None:
        usual = BUNDLED_PREFIX + HUMAN_MODEL if options.transfer else model_for_species(species)
        self.model = load_model(model or usual, options.method)
        self.conservation = read_rates(options.conservation) if options.conservation else None
        self.options, self.extras = options, extras
        self.recorded = recorded | flat_options(options)

    def __call__(
        self, annotated: Annotated, group: str = "", screened: Screened | None = None
    ) -> Analysis:
        cohort = build_cohort(annotated, screened=screened)
        selection = estimate_selection(cohort.mutations, cohort.sites)
        atlas = annotated.atlas or False
        features = featurize(cohort.mutations, cohort.sites, selection, self.conservation, atlas)
        transferred = transfer(self.model, [features]) if self.options.transfer else None
        model = transferred.model if transferred else self.model
        genes = self.extras.added_to(predict(features, model, self.options.calls))
        traced = interpret(genes, cohort.mutations, cohort.tumours, cohort.set_aside, atlas)
        summary = cohort_summary(cohort, self.recorded) | calls_summary(genes, model)
        called = [driver["gene"] for driver in summary["drivers"]]
        summary["checks"] = with_drivers_first(summary, called)
        summary |= {"interpretation": traced.describe(), "group": group or None}
        tables = (genes, cohort.mutations, cohort.tumours, cohort.sites)
        findings = Findings(
            *tables, summary, self.conservation, cohort.recurrent, traced, annotated.atlas
        )
        return Analysis(cohort, selection, features, findings, traced, model, transferred)


def _slim(mutations: Table) -> Table:
    return replace(mutations, rows=mutations.rows["sample", "gene_id", "consequence"])


def _write_combined(
    genes: dict[str, Table], cohorts: list[tuple[Table, Table]], folder: Path, options: RunOptions
) -> None:
    facts = {key: cohorts[0][0].facts[key] for key in ("method", "species")} | {
        "group_by": options.group_by
    }
    table = Table(combined(genes), facts)
    drivers = table.rows.unique("gene_id", maintain_order=True)
    differences = Table(group_associations(cohorts, drivers), facts)
    COMBINED.write(table, folder / names.COMBINED_FILE)
    ASSOCIATIONS.write(differences, folder / names.ASSOCIATIONS_FILE)
    if options.report:
        from gust_models.workflow.report import write_combined_page

        write_combined_page(genes, table, differences, folder)


def _write(found: Analysis, folder: Path, with_report: bool) -> None:
    folder.mkdir(exist_ok=True)
    write_cohort(found.cohort, folder)
    SELECTION.write(found.selection, folder / names.SELECTION_FILE)
    FEATURES.write(found.features, folder / names.FEATURES_FILE)
    GENES.write(found.findings.genes, folder / names.GENES_FILE)
    write_20_20(found.findings.genes, found.cohort.mutations, folder)
    found.interpretation.write(folder)
    write_json(found.summary, folder / names.SUMMARY_FILE)
    if with_report:
        # Imported here so that a run without a report does not wait for matplotlib.
        from gust_models.workflow.report import write_report

        write_report(found.findings, folder)
