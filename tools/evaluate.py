"""Score any model version on one named set of labelled genes, so that versions compare fairly.

The run goes into MLflow's gust-evaluation experiment, with the set's name and its hash. Its
metrics also join the version's own run. A bundled model is registered, with the alias `baseline`.

    gust evaluate held_out/*/features.tsv --labels labels.tsv --name lab-2027 \\
        --model models:/gust-human/3 --out scores
"""

import argparse

from .arguments import add_out_folder, add_tracking
from .step_arguments import add_labelled, add_model
from .train_human import describe_outcome

BUNDLED_HUMAN = "bundled:gust-human"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_labelled(parser)
    add_out_folder(parser)
    add_model(parser, BUNDLED_HUMAN)
    parser.add_argument("--name", required=True, help="what to call this set of genes in MLflow")
    add_tracking(parser)


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.training import LabelledFiles, evaluate_files

    given = LabelledFiles(args.tables, args.labels, args.cohort)
    outcome = evaluate_files(
        args.model or BUNDLED_HUMAN, given, args.name, args.out, not args.no_tracking
    )
    return f"On {outcome.metrics['genes']:,} labelled genes:\n{describe_outcome(outcome)}"
