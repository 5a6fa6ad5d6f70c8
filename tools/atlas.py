"""Look a gene up in the atlas, or write the whole atlas as one page that opens offline.

For a gene it tells the role, the cancer types that it drives, and its hotspots with their domains.
A mouse name adds the mouse residues.

    gust atlas EGFR
    gust atlas Braf
    gust atlas --out atlas
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "gene",
        nargs="?",
        metavar="GENE",
        help="a human or mouse symbol, a former or common name, or an Ensembl id",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="folder to write atlas.html into")
    parser.add_argument(
        "--atlas",
        metavar="FILE|models:/NAME@ALIAS",
        help="the atlas to look at (default: the bundled one)",
    )


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.browsing import browse_atlas

    return browse_atlas(args.gene, args.out, args.atlas)
