"""The annotate step on files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.annotated import Annotated
from gust_models.annotation.options import InputOptions
from gust_models.cohort.build import Cohort, build_cohort
from gust_models.cohort.tables import MUTATIONS, SET_ASIDE, SITES, TUMOURS
from gust_models.errors import GustError, UsageError
from gust_models.files import names
from gust_models.files.outputs import staged_folder
from gust_models.files.tables import write_json
from gust_models.methods import DEFAULT, PAPER
from gust_models.workflow.summary import Summary, cohort_summary

_MAX_FOLDER_NAME = 60


def annotate_files(
    paths: Sequence[Path], out: Path, options: InputOptions, method: str = DEFAULT
) -> Summary:
    """Write a cohort's tables and its summary into `out`."""
    with staged_folder(out, "annotate", [*paths, *options.files], ["run", "report"]) as stage:
        cohort = build_cohort(annotate_inputs(paths, options, as_published=method == PAPER), method)
        summary = cohort_summary(cohort, recorded_options(paths, options))
        write_cohort(cohort, stage)
        write_json(summary, stage / names.SUMMARY_FILE)
    return summary


def write_cohort(cohort: Cohort, folder: Path) -> None:
    MUTATIONS.write(cohort.mutations, folder / names.MUTATIONS_FILE)
    SITES.write(cohort.sites, folder / names.SITES_FILE)
    TUMOURS.write(cohort.tumours, folder / names.TUMOURS_FILE)
    SET_ASIDE.write(cohort.set_aside, folder / names.SET_ASIDE_FILE)


def recorded_options(paths: Sequence[Path], options: InputOptions) -> Mapping[str, Any]:
    return {"inputs": list(paths), **asdict(options)}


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
