"""What a run found: as summary.json, and as a few lines for the terminal."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import polars as pl

from gust_models import __version__
from gust_models.calling.reasons import describe_atlas, describe_power
from gust_models.calling.tables import ATLAS_FACTS
from gust_models.files.quoting import printable
from gust_models.files.tables import Table
from gust_models.forest.model import Model
from gust_models.screening.checks import OK
from gust_models.screening.cohort import Cohort
from gust_models.screening.tables import same_cohort
from gust_models.vocabulary import DRIVER_ROLES, OG, ROLES, TSG, UNDETERMINED

SUMMARY_VERSION = 1
_DRIVERS_SHOWN = 25

Summary = dict[str, Any]


def cohort_summary(cohort: Cohort, options: Mapping[str, Any]) -> Summary:
    kept, set_aside = len(cohort.mutations.rows), len(cohort.set_aside.rows)
    reasons = cohort.set_aside.rows["reason"].value_counts().cast({"reason": str})
    tumours = cohort.tumours.rows
    families = tumours.filter(pl.col("individual").is_duplicated()).group_by("individual")
    return {
        "summary_version": SUMMARY_VERSION,
        "gust_version": __version__,
        "options": dict(options),
        **same_cohort(cohort.mutations),
        "rows": {"read": int(tumours["calls"].sum()), "kept": kept, "set_aside": set_aside},
        "set_aside_by_reason": dict(
            reasons.sort("count", "reason", descending=[True, False]).rows()
        ),
        "mismatched_genes": cohort.mismatched_genes,
        "dropped_tumours": tumours.drop_nulls("dropped")["sample"].to_list(),
        "individuals_with_several_tumours": dict(sorted(families.agg("sample").rows())),
        "checks": [asdict(check) for check in cohort.checks],
        "notes": cohort.notes,
    }


def calls_summary(genes: Table, model: Model) -> Summary:
    calls = genes.rows["call"]
    drivers = genes.rows.filter(calls.is_in(DRIVER_ROLES))
    return {
        "model": {"id": model.id, "version": model.version, **asdict(model.provenance)},
        "calls": {call: int((calls == call).sum()) for call in (*ROLES, UNDETERMINED)},
        "drivers": drivers.select(
            "gene", "call", "q_value", "cohort_q_value", "tumours", "role_doubt", "reason"
        ).to_dicts(),
        "atlas": {key: genes.facts[key] for key in ATLAS_FACTS if key in genes.facts},
        "power": describe_power(genes.facts),
    }


def describe_cohort(summary: Summary) -> str:
    rows, count = summary["rows"], summary["tumours"]
    tumours = "1 tumour" if count == 1 else f"{count:,} tumours"
    lines = [
        f"Read {rows['read']:,} calls; kept {rows['kept']:,} from {tumours} "
        f"and set {rows['set_aside']:,} aside.",
        *summary["notes"],
        *(
            f"{check['level'].capitalize()}: {check['verdict']}"
            for check in summary["checks"]
            if check["level"] != OK
        ),
    ]
    return _printable(lines)


def describe_calls(summary: Summary) -> str:
    calls, drivers = summary["calls"], summary["drivers"]
    shown = drivers[:_DRIVERS_SHOWN]
    width = max((len(driver["gene"]) for driver in shown), default=0)
    lines = [
        f"Drivers: {calls[OG]} OG and {calls[TSG]} TSG." if drivers else "No driver was found.",
        *(f"  {d['gene']:{width}}  {d['call']:3}  {d['reason']}" for d in shown),
    ]
    if len(drivers) > len(shown):
        lines.append(f"  and {len(drivers) - len(shown)} more")
    lines += summary.get("interpretation", [])
    lines += describe_atlas(summary["atlas"])
    if summary["power"]:
        lines.append(f"Power: {summary['power']}")
    model = summary["model"]
    return _printable([*lines, f"Model {model['name']} {model['id']}: {model['accuracy']}."])


def _printable(lines: list[str]) -> str:
    """Users' names must not steer the terminal."""
    return "\n".join(map(printable, lines))
