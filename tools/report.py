"""Make a page and figures from a results folder.

Writes report.html, which works offline, figures/*.png, and the same figures in figures.pdf.
It needs genes.tsv and mutations.tsv, and uses tumours.tsv, sites.tsv, summary.json and the
tables of `gust interpret` if present.

    gust report results --out results
    gust report results --gene Kras --gene Trp53 --conservation rates.tsv --out report
"""

import argparse
from pathlib import Path

from gust_models.errors import UsageError

from .arguments import add_out_folder
from .step_arguments import add_conservation, add_ranking

# Each part of an interpretation, and its table's name.
_INTERPRETED = {
    "mutations": "driver_mutations",
    "tumours": "tumour_drivers",
    "associations": "associations",
    "pairs": "pairs",
}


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
    group = parser.add_argument_group("tables of `gust interpret` outside the folder: all or none")
    for name in _INTERPRETED.values():
        group.add_argument(_option(name), type=Path, metavar="FILE", help=f"its {name}.tsv")


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.report import report_files

    given = {part: path for part, name in _INTERPRETED.items() if (path := getattr(args, name))}
    if given and (lacking := [name for part, name in _INTERPRETED.items() if part not in given]):
        options = ", ".join(map(_option, lacking))
        raise UsageError(f"the tables of `gust interpret` go together; also give {options}")
    written = report_files(
        args.results, args.out, args.gene, args.conservation, args.ranking, given
    )
    return f"Wrote {written.page} and {len(written.figures)} figures."
