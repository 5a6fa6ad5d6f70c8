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
    from gust_models.files.outputs import staged_file
    from gust_models.genes.orthologues import read_orthologues
    from gust_models.ranking.design import read_properties
    from gust_models.ranking.rank import rank_genes
    from gust_models.ranking.ranker import NOVEL, load_ranker
    from gust_models.ranking.tables import RANKING
    from gust_models.tracking import model_file

    inputs = [path for path in (args.properties, Path(args.model), args.orthologues) if path]
    with staged_file(args.out, inputs) as path, model_file(args.model) as model:
        orthologues = read_orthologues(args.orthologues) if args.orthologues else None
        ranking = rank_genes(read_properties(args.properties), load_ranker(model), orthologues)
        RANKING.write(ranking, path)
    novel = (ranking.rows["status"] == NOVEL).sum()
    return f"Ranked {len(ranking.rows):,} genes, {novel:,} of them novel candidates, in {args.out}."
