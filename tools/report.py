"""Make a page and figures from a results folder.

Writes report.html, which works offline, figures/*.png, and the same figures in figures.pdf.
It needs genes.tsv and mutations.tsv, and uses tumours.tsv, sites.tsv and summary.json if present.

    gust report results --out results
    gust report results --gene Kras --gene Trp53 --conservation rates.tsv --out report
"""

import argparse
from pathlib import Path

from .arguments import add_out_folder
from .step_arguments import add_conservation, add_ranking


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", type=Path, metavar="RESULTS_DIR", help="the folder that `gust run` wrote"
    )
    add_out_folder(parser)
    parser.add_argument(
        "--gene",
        action="append",
        default=[],
        metavar="NAME",
        help="also draw this gene's protein, by symbol or id; may be repeated",
    )
    add_conservation(parser, "to draw under each protein")
    add_ranking(parser)


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.report import report_files

    written = report_files(args.results, args.out, args.gene, args.conservation, args.ranking)
    return f"Wrote {written.page} and {len(written.figures)} figures."
