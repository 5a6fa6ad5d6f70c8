"""The steps from annotate to compare-20-20, each from files to files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.annotated import Annotated
from gust_models.annotation.options import InputOptions
from gust_models.calling.extras import Extras
from gust_models.calling.predict import predict
from gust_models.calling.rule_20_20 import compare_20_20
from gust_models.calling.tables import AGREEMENT_20_20, GENES, RULE_20_20
from gust_models.conservation.rates import read_rates
from gust_models.errors import GustError, UsageError
from gust_models.files import names
from gust_models.files.outputs import staged_file, staged_folder
from gust_models.files.tables import Table, write_json
from gust_models.forest.model import load_model, model_for_species
from gust_models.methods import DEFAULT, CallOptions, Method
from gust_models.screening.cohort import Cohort, build_cohort
from gust_models.screening.tables import (
    MUTATIONS,
    RECURRENT,
    SET_ASIDE,
    SITES,
    TUMOURS,
    same_cohort,
)
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import featurize
from gust_models.selection.tables import FEATURES, SELECTION
from gust_models.workflow.options import ExtraFiles, flat_options
from gust_models.workflow.summary import Summary, calls_summary, cohort_summary

if TYPE_CHECKING:
    from gust_models.interpretation.interpret import Interpretation

_MAX_FOLDER_NAME = 60


def annotate_files(
    paths: Sequence[Path], out: Path, options: InputOptions, method: Method | str = DEFAULT
) -> Summary:
    """Write a cohort's tables and its summary into `out`."""
    with staged_folder(
        out, "annotate", [*paths, *options.files], ["run", "interpret", "report"]
    ) as stage:
        cohort = build_cohort(annotate_inputs(paths, options, method))
        summary = cohort_summary(cohort, {"inputs": list(paths), **flat_options(options)})
        write_cohort(cohort, stage)
        write_json(summary, stage / names.SUMMARY_FILE)
    return summary


def write_cohort(cohort: Cohort, folder: Path) -> None:
    MUTATIONS.write(cohort.mutations, folder / names.MUTATIONS_FILE)
    SITES.write(cohort.sites, folder / names.SITES_FILE)
    TUMOURS.write(cohort.tumours, folder / names.TUMOURS_FILE)
    RECURRENT.write(cohort.recurrent, folder / names.RECURRENT_FILE)
    SET_ASIDE.write(cohort.set_aside, folder / names.SET_ASIDE_FILE)


def split_groups(annotated: Annotated, column: str) -> dict[str, list[str]]:
    """Each group's folder name, and its tumours."""
    samples = annotated.samples
    others = [name for name in samples.columns if name != "calls"]
    found = next((name for name in others if name.casefold() == column.casefold()), None)
    if found is None:
        raise UsageError(f"the sample sheet has no column '{column}'; it has {', '.join(others)}")
    if len(ungrouped := samples.filter(pl.col(found).is_null())):
        raise GustError(f"the sample sheet gives no {found} for '{ungrouped['sample'][0]}'")
    groups: dict[str, list[str]] = {}
    for group, members in sorted(samples.group_by(group=found).agg("sample").rows()):
        folder = re.sub(r"[^\w.+-]|^[.-]", "_", group)[:_MAX_FOLDER_NAME]
        if folder.casefold() in map(str.casefold, groups):
            raise GustError(
                f"two values of {found} differ only in case or punctuation, such as '{group}'; "
                "spell them the same, or more differently"
            )
        groups[folder] = members
    return groups


@contextmanager
def naming_group(group: str) -> Iterator[None]:
    try:
        yield
    except GustError as error:
        raise type(error)(f"group {group}: {error}" if group else str(error)) from error


def estimate_selection_files(mutations: Path, sites: Path, out: Path) -> Table:
    with staged_file(out, [mutations, sites]) as stage:
        selection = estimate_selection(MUTATIONS.read(mutations), SITES.read(sites))
        SELECTION.write(selection, stage)
    return selection


def featurize_files(
    mutations: Path,
    sites: Path,
    selection: Path,
    out: Path,
    conservation: Path | None = None,
    atlas: str | bool = True,
) -> Table:
    atlas_file = Path(atlas) if isinstance(atlas, str) else None
    inputs = [mutations, sites, selection, conservation, atlas_file]
    with staged_file(out, filter(None, inputs)) as stage:
        features = featurize(
            MUTATIONS.read(mutations),
            SITES.read(sites),
            SELECTION.read(selection),
            read_rates(conservation) if conservation else None,
            atlas,
        )
        FEATURES.write(features, stage)
    return features


def predict_files(
    features: Path,
    out: Path,
    model: str | None = None,
    options: CallOptions | None = None,
    extras: ExtraFiles | None = None,
) -> Summary:
    """Without `model`, the bundled one for the table's species and method."""
    extras = extras or ExtraFiles()
    with staged_file(out, [features, *extras.files, *([Path(model)] if model else [])]) as stage:
        table = FEATURES.read(features)
        facts = same_cohort(table)
        forests = load_model(model or model_for_species(facts["species"]), facts["method"])
        genes = Extras.read(**asdict(extras)).added_to(predict(table, forests, options))
        GENES.write(genes, stage)
    return calls_summary(genes, forests)


def interpret_files(
    genes: Path,
    mutations: Path,
    tumours: Path,
    set_aside: Path | None,
    out: Path,
    atlas: str | bool = True,
) -> "Interpretation":
    # Imported here so that the other steps do not wait for what only this one needs.
    from gust_models.interpretation.interpret import interpret

    with staged_folder(
        out, "interpret", filter(None, [genes, mutations, tumours, set_aside])
    ) as stage:
        tables = GENES.read(genes), MUTATIONS.read(mutations), TUMOURS.read(tumours)
        same_cohort(*tables)
        mutated, listed = (set(table.rows["sample"].unique()) for table in tables[1:])
        if lost := mutated - listed:
            raise GustError(
                f"{tumours} has no row for the tumour '{min(lost)}'; "
                "write it again with `gust annotate`"
            )
        found = interpret(*tables, SET_ASIDE.read(set_aside) if set_aside else None, atlas)
        found.write(stage)
    return found


def compare_20_20_files(genes: Path, mutations: Path, out: Path) -> Table:
    with staged_folder(out, "compare-20-20", [genes, mutations]) as stage:
        return write_20_20(GENES.read(genes), MUTATIONS.read(mutations), stage)


def write_20_20(genes: Table, mutations: Table, folder: Path) -> Table:
    rule, agreement = compare_20_20(genes, mutations)
    RULE_20_20.write(rule, folder / names.RULE_FILE)
    AGREEMENT_20_20.write(agreement, folder / names.AGREEMENT_FILE)
    return rule
