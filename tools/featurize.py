"""Describe each mutated gene by the features that the forests read.

These are the papers' ten and, under the default method, the gene's evidence against a neutral
model that is fitted to this cohort, and what the atlas knows of it.

    gust featurize --mutations cohort/mutations.tsv --sites cohort/sites.tsv \\
        --selection selection.tsv --out features.tsv
"""

import argparse

from .arguments import add_out_file
from .step_arguments import add_atlas, add_conservation, add_tables


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser, "mutations", "sites", "selection")
    add_out_file(parser, "feature table")
    add_conservation(parser)
    add_atlas(parser, "as annotate was told")


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.steps import featurize_files

    rows = featurize_files(
        args.mutations,
        args.sites,
        args.selection,
        args.out,
        args.conservation,
        args.atlas or args.atlas is not False,
    ).rows
    conserved = f", {rows['e_gene'].count():,} with conservation" if args.conservation else ""
    return f"Wrote the features of {len(rows):,} genes{conserved}, in {args.out}."
