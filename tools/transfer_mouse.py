"""Carry a human forest to mouse cohorts, which have no labels, and register it in MLflow.

Writes model.skops, metrics.tsv, and distributions.tsv and .png, which compare the two species'
features. A cohort with few mutated genes should use the bundled mouse model instead.

    gust transfer-mouse features.tsv --out mouse-model
    gust predict --features features.tsv --model mouse-model/model.skops --out genes.tsv
"""

import argparse
from pathlib import Path

from gust_models.methods import TRANSFER_KINDS

from .arguments import add_out_folder, add_tracking
from .step_arguments import add_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "features", type=Path, nargs="+", metavar="FEATURES", help="tables from `gust featurize`"
    )
    add_out_folder(parser)
    add_model(parser, "the bundled human one for the tables' method")
    parser.add_argument(
        "--kind",
        choices=TRANSFER_KINDS,
        help="atlas carries human evidence to orthologues and leaves the forest as it is; safe "
        "rescales the features that have shifted; the others are the mouse paper's (default: "
        "atlas; safe without one; combined under --method paper)",
    )
    add_tracking(parser)


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.transfer import describe_transfer, transfer_files

    model, tracking = transfer_files(
        args.features, args.out, args.model, args.kind, not args.no_tracking
    )
    return "\n".join(filter(None, [describe_transfer(model), tracking]))
