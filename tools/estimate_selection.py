"""Estimate selection on each gene's missense (log omega) and truncating (log phi) mutations.

Both are natural logs between -5 and 5, with 95% profile-likelihood intervals. Zero is neutral.

    gust estimate-selection --mutations cohort/mutations.tsv --sites cohort/sites.tsv \\
        --out selection.tsv
"""

import argparse

from .arguments import add_out_file
from .step_arguments import add_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser, "mutations", "sites")
    add_out_file(parser, "selection table")


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.steps import estimate_selection_files

    selection = estimate_selection_files(args.mutations, args.sites, args.out)
    return f"Estimated selection on {len(selection.rows):,} genes, in {args.out}."
