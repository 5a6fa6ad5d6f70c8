"""Call each gene an oncogene (OG), a tumour suppressor (TSG) or a passenger (PG).

Genes with too little evidence are undetermined. Each call has its probabilities, q-value and
reason, and its sensitivity, specificity and false discovery rate on the cross-validated ROC.

    gust predict --features features.tsv --out genes.tsv
    gust predict --features features.tsv --model models:/gust-mouse@champion --out genes.tsv
"""

import argparse

from .arguments import add_out_file
from .step_arguments import (
    add_call_options,
    add_extras,
    add_model,
    add_tables,
    call_options,
    extra_files,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tables(parser, "features")
    add_out_file(parser, "gene table")
    add_model(parser, "the bundled one for the table's species and method")
    add_call_options(parser)
    add_extras(parser)


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.steps import predict_files
    from gust_models.workflow.summary import describe_calls

    options = call_options(args), extra_files(args)
    return describe_calls(predict_files(args.features, args.out, args.model, *options))
