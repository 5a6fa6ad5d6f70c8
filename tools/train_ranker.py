"""Train a model that tells known cancer genes from the rest by their properties.

It writes the model (ranker.skops) with its cross-validation, and registers it in MLflow as
gust-ranker. A gene list has one symbol or id a line, or is a table with a gene column.

  gust train-ranker properties.tsv --known prostate_genes.txt --out ranker
"""

import argparse
from dataclasses import fields
from pathlib import Path

from gust_models.ranking.options import (
    DEFAULT,
    GORLOV,
    METHODS,
    REPEATS,
    TrainOptions,
)

from .arguments import add_out_folder, add_seed, add_tracking, fraction, positive_int
from .gene_properties import NAMED_FILES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("properties", type=Path, help="table from gene-properties")
    parser.add_argument(
        "--known",
        type=Path,
        required=True,
        metavar="FILE",
        help="the known genes; a 'group' column names subgroups to compare",
    )
    add_out_folder(parser)
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=DEFAULT,
        help="default: ridge regression on everything; furney: naive Bayes; gorlov: stepwise",
    )
    parser.add_argument(
        "--putative", type=Path, metavar="FILE", help="suspected genes, to leave out of training"
    )
    parser.add_argument(
        "--specificity",
        type=fraction,
        default=TrainOptions.specificity,
        metavar="P",
        help="share of the other genes that stay under the threshold (default: %(default)s)",
    )
    checks = parser.add_argument_group("validation")
    checks.add_argument(
        "--control",
        dest="controls",
        help="other cancers' genes, to see how specific the model is",
        **NAMED_FILES,
    )
    checks.add_argument(
        "--mutated",
        type=Path,
        metavar="FILE",
        help="recurrently mutated genes, as an outside check",
    )
    checks.add_argument(
        "--repeats",
        type=positive_int,
        metavar="N",
        help="discovery and validation splits, and as many permutations "
        f"(default: {REPEATS[DEFAULT]}; {REPEATS[GORLOV]} for gorlov)",
    )
    add_seed(parser)
    add_tracking(parser)


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.ranking import train_ranker_files

    options = TrainOptions(
        **{field.name: getattr(args, field.name) for field in fields(TrainOptions)}
    )
    return "\n".join(train_ranker_files(args.properties, args.out, options, not args.no_tracking))
