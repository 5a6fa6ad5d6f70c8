"""Trace the drivers to each mutation and tumour, and test them against groups and one another.

Writes driver_mutations.tsv, tumour_drivers.tsv, associations.tsv (with the columns of the sample
sheet that annotate was given) and pairs.tsv (exclusivity and co-occurrence).

    gust interpret --genes genes.tsv --mutations cohort/mutations.tsv \\
        --tumours cohort/tumours.tsv --set-aside cohort/set_aside.tsv --out cohort
"""

import argparse
from pathlib import Path

from gust_models.files.quoting import printable

from .arguments import add_out_folder
from .step_arguments import add_atlas, add_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser, "genes", "mutations", "tumours")
    parser.add_argument(
        "--set-aside",
        type=Path,
        required=True,
        metavar="FILE",
        help="set_aside.tsv, from `gust annotate`: it has what tumours of one individual share",
    )
    add_out_folder(parser)
    add_atlas(parser, "as annotate was told")


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.steps import interpret_files

    tables = args.genes, args.mutations, args.tumours, args.set_aside
    found = interpret_files(*tables, args.out, True if args.atlas is None else args.atlas)
    return "\n".join(map(printable, [*found.describe(), f"Results are in {args.out}."]))
