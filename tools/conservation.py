"""Estimate how fast each residue evolves, from protein alignments and a time tree.

A residue's rate is its Fitch parsimony changes per billion years. Alignments have one
record for each species and protein (>TRANSCRIPT_SPECIES SYMBOL), or are UCSC's exonAA
files. With --reference, rates are placed on that reference's genes by their sequence.

examples:
  gust conservation knownCanonical.exonAA.fa.gz --tree time.nwk --out human.rates.tsv
  gust conservation knownCanonical.exonAA.fa.gz --tree time.nwk --reference mm10 \\
      --out mouse.rates.tsv
"""

import argparse
import math
from pathlib import Path

from gust_models.reference.catalogue import NAMES

from .arguments import add_out_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("alignments", type=Path, nargs="+", metavar="FASTA", help="alignments")
    parser.add_argument(
        "--tree", type=Path, required=True, metavar="NEWICK", help="the species' time tree"
    )
    parser.add_argument(
        "--reference",
        metavar="NAME|FILE",
        help=f"place the rates on the genes of a reference file, or of {', '.join(NAMES)}",
    )
    parser.add_argument(
        "--species",
        metavar="NAME",
        help="whose proteins to rate, as the tree names it "
        "(default: the reference's species, else the first one aligned)",
    )
    parser.add_argument(
        "--myr-per-unit",
        type=_positive_number,
        metavar="X",
        help="million years in one unit of branch length (default: 1)",
    )
    add_out_file(parser, "table of rates")


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.references import conservation_files

    table = conservation_files(
        args.alignments, args.tree, args.out, args.species, args.reference, args.myr_per_unit
    )
    facts = table.facts
    summary = (
        f"Wrote {args.out}: rates for {len(table.rows):,} proteins of {facts['species']}, "
        f"from {facts['aligned_proteins']:,} alignments of {facts['species_used']} species."
    )
    if absent := facts["species_not_in_tree"]:
        summary += f"\nLeft out, because the tree lacks them: {', '.join(absent)}."
    return summary


def _positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number above 0")
    return float(text)
