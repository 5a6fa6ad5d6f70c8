"""Options that `run` shares with the single steps, and that training shares with evaluation."""

import argparse
from pathlib import Path

from gust_models.methods import DEFAULT, METHODS, CallOptions

from .arguments import fraction, whole_number

_WRITERS = {
    "mutations": "annotate",
    "sites": "annotate",
    "selection": "estimate-selection",
    "features": "featurize",
    "genes": "predict",
}


def add_tables(parser: argparse.ArgumentParser, *tables: str) -> None:
    for table in tables:
        parser.add_argument(
            f"--{table}",
            type=Path,
            required=True,
            metavar="FILE",
            help=f"{table}.tsv, from `gust {_WRITERS[table]}`",
        )


def add_method(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=DEFAULT,
        help="ours, with controlled error, or the papers' as published (default: %(default)s)",
    )


def add_model(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--model",
        required=default is None,
        metavar="FILE|models:/NAME@ALIAS",
        help="a skops file or an MLflow version" + (f" (default: {default})" if default else ""),
    )


def add_conservation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--conservation",
        type=Path,
        metavar="FILE",
        help="rates from `gust conservation`, for e_gene and e_summit",
    )


def add_call_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("calls")
    group.add_argument(
        "--fdr",
        type=fraction,
        default=CallOptions.fdr,
        metavar="Q",
        help="call drivers up to this q-value; default method only (default: %(default)s)",
    )
    group.add_argument(
        "--min-altering",
        type=whole_number,
        default=CallOptions.min_altering,
        metavar="N",
        help="protein-altering mutations that a gene needs; the TCGA survey's is 4 (default: 0)",
    )
    group.add_argument(
        "--min-tumour-share",
        type=fraction,
        default=CallOptions.min_tumour_share,
        metavar="SHARE",
        help="share of tumours that a gene needs; the TCGA survey's is 0.02 (default: 0)",
    )


def call_options(args: argparse.Namespace) -> CallOptions:
    return CallOptions(args.fdr, args.min_altering, args.min_tumour_share)


def add_labelled(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "tables",
        type=Path,
        nargs="+",
        metavar="TABLE",
        help="feature tables, with --labels; or a table of the papers' features with a label "
        "column; or the authors' predictors.RData and md.rf.RData",
    )
    parser.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help="table of gene, role (OG, TSG, PG or unknown) and, optionally, cohort; "
        "genes that it never names are passengers",
    )
    parser.add_argument(
        "--cohort",
        action="append",
        default=[],
        metavar="NAME",
        help="each table's cohort, in order (default: NAME/features.tsv or NAME.*)",
    )
