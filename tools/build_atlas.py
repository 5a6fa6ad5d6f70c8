"""Compute an atlas from finished human results, and register it in MLflow as gust-atlas.

An atlas holds counts: how often each gene drives, in which role and at which residues. It has no
tumour's name or list of mutations. Give it to `gust run` as --atlas.

    gust build-atlas results/* --out atlas.zip
    gust build-atlas results/* --add-to bundled:gust-atlas --cancer-types types.tsv --out atlas.zip
"""

import argparse
from pathlib import Path

from .arguments import add_names, add_out_file, add_tracking


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results",
        type=Path,
        nargs="+",
        metavar="RESULT",
        help="a folder that `gust run` wrote, with or without --group-by; it names its cohort",
    )
    add_out_file(parser, "atlas")
    parser.add_argument(
        "--add-to",
        metavar="ATLAS",
        help="an atlas to extend: a file, an MLflow version or bundled:gust-atlas",
    )
    add_names(parser)
    parser.add_argument(
        "--cancer-types",
        type=Path,
        metavar="FILE",
        help="table of cohort and cancer_type (default: each cohort is a type of its own)",
    )
    parser.add_argument(
        "--proteins",
        type=Path,
        action="append",
        default=[],
        metavar="FASTA",
        help="UniProt's human or mouse proteins, to carry residues of genes that the bundled atlas "
        "lacks to other species; may be repeated",
    )
    add_tracking(parser)


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.atlas import build_atlas_files

    atlas, tracking = build_atlas_files(
        args.results,
        args.out,
        args.add_to,
        args.cancer_types,
        args.proteins,
        not args.no_tracking,
        args.names,
    )
    summary = (
        f"Wrote the atlas {atlas.id}, in {args.out}: {len(atlas.genes):,} genes from "
        f"{atlas.cohorts['tumours'].sum():,} tumours in {len(atlas.cohorts)} cohorts."
    )
    return "\n".join(filter(None, [summary, tracking]))
