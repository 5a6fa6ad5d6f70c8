"""Options that `run` shares with the single steps, and that training shares with evaluation."""

import argparse
from pathlib import Path

from gust_models.methods import DEFAULT, METHODS, CallOptions
from gust_models.workflow.options import ExtraFiles

from .arguments import fraction, whole_number

_WRITERS = {
    "mutations": "annotate",
    "sites": "annotate",
    "tumours": "annotate",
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
        default=DEFAULT.name,
        help="ours, with controlled error, or the papers' as published (default: %(default)s)",
    )


def add_model(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--model",
        metavar="FILE|models:/NAME@ALIAS",
        help="a skops file, an MLflow version, bundled:gust-human or bundled:gust-mouse "
        f"(default: {default})",
    )


def add_atlas(parser: argparse.ArgumentParser, default: str) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--atlas",
        metavar="FILE|models:/NAME@ALIAS",
        help=f"evidence from other cohorts, for the default method (default: {default})",
    )
    choice.add_argument(
        "--no-atlas",
        action="store_const",
        dest="atlas",
        const=False,
        help="judge this cohort alone",
    )


def add_conservation(parser: argparse.ArgumentParser, use: str = "for e_gene and e_summit") -> None:
    parser.add_argument(
        "--conservation",
        type=Path,
        metavar="FILE",
        help=f"rates from `gust conservation`, {use}",
    )


def add_ranking(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--ranking",
        type=Path,
        metavar="FILE",
        help="table from `gust rank-genes`, to show each gene's property score beside its call",
    )


def add_extras(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("more columns in the gene table; these never change a call")
    group.add_argument(
        "--orthologues",
        type=Path,
        metavar="FILE",
        help="human orthologues: a BioMart export, or MGI's HOM_MouseHumanSequence.rpt",
    )
    group.add_argument(
        "--cancer-genes",
        type=Path,
        metavar="FILE",
        help="known cancer genes: the Census, OncoKB, NCG, or a table of gene and role",
    )
    add_ranking(group)


def extra_files(args: argparse.Namespace) -> ExtraFiles:
    return ExtraFiles(args.orthologues, args.cancer_genes, args.ranking)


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
