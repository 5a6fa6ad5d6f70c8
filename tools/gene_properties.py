"""Make a table of gene properties, a row for each gene, for train-ranker and rank-genes.

Every source is optional, and is read as its provider publishes it, compressed or not.

  gust gene-properties --genes Homo_sapiens.gene_info.gz --go goa_human.gaf.gz \\
      --ontology go-basic.obo --slim goslim_generic.obo --keywords uniprot.tsv.gz \\
      --atlas rna_tissue_consensus.tsv --tissue prostate --out properties.tsv
"""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from .arguments import add_out_file


def named_file(text: str) -> tuple[str, Path]:
    name, _, path = text.partition("=")
    if not name.strip() or not path:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=FILE")
    return name.strip(), Path(path)


def _hits_file(text: str) -> tuple[str | None, Path]:
    return named_file(text) if "=" in text and not Path(text).exists() else (None, Path(text))


_FILE: dict[str, Any] = {"type": Path, "metavar": "FILE"}
_FILES: dict[str, Any] = {**_FILE, "nargs": "+", "action": "extend", "default": []}
NAMED_FILES: dict[str, Any] = {**_FILES, "type": named_file, "metavar": "NAME=FILE"}
_HIT_FILES: dict[str, Any] = {**_FILES, "type": _hits_file, "metavar": "[NAME=]FILE"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_out_file(parser, "table")
    _add_genes(parser)
    _add_function(parser)
    _add_conservation(parser)
    _add_expression(parser)


def _add_genes(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("genes").add_argument
    add(
        "--species",
        type=str.lower,
        default="human",
        metavar="NAME",
        help="human, mouse, or any other with --genes (default: human)",
    )
    add(
        "--genes",
        help="gene tables (NCBI gene_info, BioMart, HGNC, UniProt): the first gives the rows, "
        "the others add ids and lengths (default: the bundled genes)",
        **_FILES,
    )
    add("--publications", help="NCBI's gene2pubmed, to measure study bias only", **_FILE)


def _add_function(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("function").add_argument
    add("--go", help="GO annotations, as GAF or gene2go", **_FILES)
    add("--ontology", help="the ontology as OBO (go-basic.obo)", **_FILE)
    add("--slim", help="a GO slim, as OBO or one id a line", **_FILE)
    add("--keywords", help="UniProt keywords; those about disease are left out", **_FILES)
    add("--list", dest="lists", help="a gene list as a yes-or-no column", **NAMED_FILES)


def _add_conservation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("conservation").add_argument
    add(
        "--hits",
        help="BLAST or DIAMOND hits in the species NAME; self=FILE for those in this species",
        **_HIT_FILES,
    )
    add("--proteome", help="this species' proteins as FASTA; without --hits, DIAMOND runs", **_FILE)
    add(
        "--other-proteome",
        dest="other_proteomes",
        help="another species' proteins, to search with DIAMOND",
        **NAMED_FILES,
    )
    add("--homologene", help="HomoloGene families, for the count of orthologues", **_FILE)


def _add_expression(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("expression").add_argument
    add("--atlas", help="TPM in normal tissues (Human Protein Atlas, GTEx)", **_FILE)
    add("--tissue", metavar="NAME", help="the atlas's tissue in which the cancer arises")
    add("--study", dest="studies", help="matrices of tumour and normal expression", **_FILES)
    add("--samples", help="sheet of sample, group (normal, tumour, metastasis), patient", **_FILE)
    add("--probes", help="the genes of an array's probes", **_FILES)


def run(args: argparse.Namespace) -> str:
    from gust_models.ranking.properties import Sources
    from gust_models.ranking.tables import PROPERTIES
    from gust_models.workflow.ranking import gene_properties_files

    sources = Sources(**{source.name: getattr(args, source.name) for source in fields(Sources)})
    table, notes = gene_properties_files(sources, args.out)
    count = table.rows.width - len(PROPERTIES.columns)
    return "\n".join(
        [*notes, f"Wrote {len(table.rows):,} genes and {count} variables to {args.out}."]
    )
