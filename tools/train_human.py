"""Train a forest on labelled genes, cross-validate it, and register it in MLflow.

Whole genes are held out when the tables name them. Writes model.skops, metrics.tsv (Table 1 of
the human paper), held_out.tsv, importance.tsv, unused_labels.tsv and three plots.

    gust train-human cohorts/*/features.tsv --labels labels.tsv --out model
    gust train-human predictors.RData md.rf.RData --out model
"""

import argparse
from typing import TYPE_CHECKING

from gust_models.files.quoting import printable
from gust_models.methods import TrainOptions

from .arguments import add_out_folder, add_seed, add_tracking, positive_int
from .step_arguments import add_labelled

if TYPE_CHECKING:
    from gust_models.workflow.training import Outcome


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_labelled(parser)
    add_out_folder(parser)
    for name, meaning in (("trees", "trees in the forest"), ("folds", "folds of cross-validation")):
        parser.add_argument(
            f"--{name}",
            type=positive_int,
            default=getattr(TrainOptions, name),
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )
    parser.add_argument(
        "--feature",
        action="append",
        default=[],
        metavar="NAME",
        help="a numeric column that you added to every table, to read too; may be repeated",
    )
    add_seed(parser)
    add_tracking(parser)


def run(args: argparse.Namespace) -> str:
    options = TrainOptions(args.trees, args.folds, args.seed, tuple(args.feature))
    from gust_models.workflow.training import LabelledFiles, train_files

    given = LabelledFiles(args.tables, args.labels, args.cohort)
    outcome = train_files(given, args.out, options, not args.no_tracking)
    return f"Trained a model, in {args.out}. Held out:\n{describe_outcome(outcome)}"


def describe_outcome(outcome: "Outcome") -> str:
    def cells(*names: str) -> str:
        return "".join(f"{outcome.metrics.get(name, float('nan')):8.3f}" for name in names)

    contrasts = ("driver", "og", "tsg")
    lines = [f"{'driver':>12}{'OG':>8}{'TSG':>8}{'all':>8}"]
    for rate in ("tpr", "tnr", "ppv", "npv", "acc", "auc"):
        overall = {"acc": ["accuracy"], "auc": ["auc"]}.get(rate, [])
        lines.append(f"{rate.upper():4}{cells(*(f'{c}_{rate}' for c in contrasts), *overall)}")
    if outcome.unused_labels:
        lines.append(f"{outcome.unused_labels:,} labels were not used: see unused_labels.tsv.")
    return "\n".join(filter(None, [*lines, *map(printable, outcome.notes), outcome.tracking]))
