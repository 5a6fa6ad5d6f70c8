"""Put the 20/20 rule beside the calls.

By that rule a gene is a TSG when over 20% of its mutations truncate, and an OG when over 20% are
missense at recurrent residues. Writes rule_20_20.tsv and agreement_20_20.tsv.

    gust compare-20-20 --genes genes.tsv --mutations cohort/mutations.tsv --out rule
"""

import argparse

from .arguments import add_out_folder
from .step_arguments import add_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser, "genes", "mutations")
    add_out_folder(parser)


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.steps import compare_20_20_files

    agrees = compare_20_20_files(args.genes, args.mutations, args.out).rows["agrees"]
    return f"The 20/20 rule agrees on {agrees.sum():,} of {len(agrees):,} genes; see {args.out}."
