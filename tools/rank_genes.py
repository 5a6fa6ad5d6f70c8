"""Rank every gene by how much its properties resemble those of known cancer genes.

A gene is scored by a model that never saw its label, so known genes are not flattered.

  gust rank-genes properties.tsv --model ranker/ranker.skops --out ranking.tsv
"""

import argparse
from pathlib import Path

from .arguments import add_out_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("properties", type=Path, help="table from gene-properties")
    parser.add_argument(
        "--model",
        required=True,
        metavar="MODEL",
        help="ranker.skops from train-ranker, or models:/gust-ranker@ALIAS",
    )
    add_out_file(parser, "ranking")
    parser.add_argument(
        "--orthologues",
        type=Path,
        metavar="FILE",
        help="rank mouse or other genes by their human orthologues (Ensembl BioMart or MGI)",
    )


def run(args: argparse.Namespace) -> str:
    from gust_models.ranking.ranker import NOVEL
    from gust_models.workflow.ranking import rank_genes_files

    ranking = rank_genes_files(args.properties, args.model, args.out, args.orthologues)
    novel = (ranking.rows["status"] == NOVEL).sum()
    return f"Ranked {len(ranking.rows):,} genes, {novel:,} of them novel candidates, in {args.out}."
