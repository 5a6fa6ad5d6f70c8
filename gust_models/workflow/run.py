"""From call files to results, in one process."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.annotated import Annotated
from gust_models.calling.extras import Extras
from gust_models.calling.predict import predict
from gust_models.calling.tables import GENES
from gust_models.conservation.rates import read_rates
from gust_models.files import names
from gust_models.files.estimators import importing_skops
from gust_models.files.outputs import staged_folder
from gust_models.files.tables import Table, write_json
from gust_models.forest.model import (
    HUMAN_MODEL,
    Model,
    bundled_model,
    load_model,
    model_for_species,
)
from gust_models.methods import PAPER
from gust_models.progress import progress
from gust_models.report.findings import Findings
from gust_models.screening.cohort import build_cohort
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import featurize
from gust_models.selection.tables import FEATURES, SELECTION
from gust_models.threads import in_threads
from gust_models.tracking import Run, record
from gust_models.training.transfer import transfer
from gust_models.workflow.options import RunOptions
from gust_models.workflow.records import artifacts, input_hashes, model_run
from gust_models.workflow.steps import naming_group, split_groups, write_20_20, write_cohort
from gust_models.workflow.summary import Summary, calls_summary, cohort_summary
from gust_models.workflow.transfer import write_transfer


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


def run(paths: Sequence[Path], out: Path, options: RunOptions | None = None) -> Results:
    """What `gust run` does."""
    options = options or RunOptions()
    replaced = ["annotate", "compare-20-20", "report"]
    with staged_folder(out, "run", [*paths, *options.files], replaced) as stage:
        with importing_skops():
            extras = Extras.read(**asdict(options.extras))
            annotated = annotate_inputs(paths, options.inputs, as_published=options.method == PAPER)
        groups = split_groups(annotated, options.group_by) if options.group_by else {"": []}
        name = HUMAN_MODEL if options.transfer else model_for_species(annotated.species)
        analysis = _Analysis(
            options,
            load_model(options.model or bundled_model(name, options.method)),
            read_rates(options.conservation) if options.conservation else None,
            extras,
            {"inputs": list(paths), "out": out, **asdict(options, dict_factory=_flattened)},
        )

        def analyse(group: str) -> Result:
            with naming_group(group):
                cohort = annotated.subset(groups[group]) if group else annotated
                return analysis.write(cohort, group, stage / group, out / group)

        # matplotlib draws in one thread only.
        draws = options.report or options.transfer
        done = map(analyse, groups) if draws else in_threads(analyse, list(groups))
        results = dict(zip(groups, progress(done, "Groups", len(groups)), strict=True))
    tracking = [record(pending) for pending in analysis.runs] if options.tracking else []
    return Results(results, tracking)


def _flattened(pairs: list[tuple[str, object]]) -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in pairs:
        flat |= value if isinstance(value, dict) else {key: value}
    return flat


class _Analysis:
    """What the groups of one run share."""

    def __init__(
        self,
        options: RunOptions,
        model: Model,
        conservation: Table | None,
        extras: Extras,
        recorded: Summary,
    ) -> None:
        self.options, self.model, self.conservation = options, model, conservation
        self.extras, self.recorded = extras, recorded
        # Transfers, for MLflow to hear of once their files are in place.
        self.runs: list[Run] = []

    def write(self, annotated: Annotated, group: str, stage: Path, out: Path) -> Result:
        stage.mkdir(exist_ok=True)
        cohort = build_cohort(annotated, self.options.method)
        selection = estimate_selection(cohort.mutations, cohort.sites)
        features = featurize(cohort.mutations, cohort.sites, selection, self.conservation)
        write_cohort(cohort, stage)
        SELECTION.write(selection, stage / names.SELECTION_FILE)
        FEATURES.write(features, stage / names.FEATURES_FILE)
        model = self._transfer(features, stage, out) if self.options.transfer else self.model
        genes = self.extras.added_to(predict(features, model, self.options.calls))
        GENES.write(genes, stage / names.GENES_FILE)
        write_20_20(genes, cohort.mutations, stage)
        summary = cohort_summary(cohort, self.recorded) | calls_summary(genes, model)
        summary["group"] = group or None
        write_json(summary, stage / names.SUMMARY_FILE)
        if self.options.report:
            # Imported here so that a run without a report does not wait for matplotlib.
            from gust_models.workflow.report import write_report

            tables = (genes, cohort.mutations, cohort.tumours, cohort.sites)
            write_report(Findings(*tables, summary, self.conservation), stage)
        return Result(out, genes, summary, model)

    def _transfer(self, features: Table, stage: Path, out: Path) -> Model:
        hashes = input_hashes([stage / names.FEATURES_FILE])
        transferred = transfer(self.model, [features], inputs=hashes)
        folder = stage / names.TRANSFER_FOLDER
        with_plot = self.options.report or self.options.tracking
        write_transfer(transferred, self.model, folder, with_plot)
        files = artifacts(folder, out / names.TRANSFER_FOLDER)
        inputs = [out / names.FEATURES_FILE]
        self.runs.append(model_run(transferred.model, files, inputs, self.model))
        return transferred.model
