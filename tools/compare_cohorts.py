"""Put two or more results side by side, within a species or across species.

Tells which drivers are shared, which are private and which change role, and tests whether the
selection on each, or its hotspots, differ. Writes comparison.html, drivers.tsv, calls.tsv,
differences.tsv, concordance.tsv and cohorts.tsv, and as PNG and PDF: driver_map, specificity,
concordance, selection and hotspots.

    gust compare-cohorts results/LUAD results/GBM --out lung_glioma
    gust compare-cohorts by_strain --out strains
    gust compare-cohorts mouse_liver LIHC --out liver
"""

import argparse
from pathlib import Path

from gust_models.comparison.options import DIFFERENCE_FDR, PAGE_FILE

from .arguments import add_names, add_out_folder, fraction


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results",
        type=Path,
        nargs="+",
        metavar="RESULT",
        help="a folder with genes.tsv (and, for the tests, mutations.tsv and sites.tsv), "
        "or the folder of a run with --group-by",
    )
    add_out_folder(parser)
    add_names(parser)
    parser.add_argument(
        "--orthologues",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="an Ensembl BioMart export or MGI's homology report, once for each species but human "
        "(default: the bundled ones for mouse, and other species' symbols)",
    )
    parser.add_argument(
        "--fdr",
        type=fraction,
        default=DIFFERENCE_FDR,
        metavar="Q",
        help="false discovery rate for differences between cohorts (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.comparison import compare_folders, describe_comparison

    comparison = compare_folders(args.results, args.out, args.names, args.orthologues, args.fdr)
    return f"{describe_comparison(comparison)}\nResults are in {args.out}; open {PAGE_FILE}."
