"""Turn mutation calls into a cohort: its coding mutations, each gene's sites, and checks.

Writes mutations.tsv, sites.tsv, tumours.tsv, set_aside.tsv and summary.json. The method that is
chosen here is recorded in the tables, and the later steps follow it.

    gust annotate cohort.maf.gz --species human --out cohort
    gust annotate tumours/*.vcf.gz --reference mm10 --out cohort
"""

import argparse

from .arguments import add_out_folder
from .input_arguments import add_input_arguments, input_options
from .step_arguments import add_method


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_out_folder(parser)
    add_method(parser)


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.steps import annotate_files
    from gust_models.workflow.summary import describe_cohort

    return describe_cohort(annotate_files(args.inputs, args.out, input_options(args), args.method))
