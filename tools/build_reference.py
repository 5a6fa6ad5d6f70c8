"""Build a reference from gene models and sequence, for any species.

The reference holds one transcript for each protein-coding gene, with its exons,
bases and site counts. Give it to `gust run` or `gust annotate` as --reference.

examples:
  gust build-reference --annotation genes.gtf.gz --cds cds.fa.gz --species cat --out cat.ref
  gust build-reference --named mm10 --out mm10.ref
"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from gust_models.errors import UsageError
from gust_models.files.quoting import first_few
from gust_models.reference.catalogue import NAMES

from .arguments import add_out_file

if TYPE_CHECKING:
    from gust_models.reference.reference import Reference

_EXAMPLES = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--annotation",
        type=Path,
        metavar="GTF|GFF3",
        help="gene models from Ensembl, GENCODE or RefSeq",
    )
    source.add_argument(
        "--named", metavar="NAME", help=f"fetch a reference from Ensembl: {', '.join(NAMES)}"
    )
    bases = parser.add_mutually_exclusive_group()
    bases.add_argument("--cds", type=Path, metavar="FASTA", help="the coding sequences")
    bases.add_argument("--genome", type=Path, metavar="FASTA", help="the genome")
    parser.add_argument("--species", metavar="NAME", help="human, mouse or any other")
    parser.add_argument(
        "--assembly", metavar="NAME", help="such as GRCm39 (default: as the annotation states)"
    )
    add_out_file(parser, "reference")
    parser.add_argument(
        "--skipped", type=Path, metavar="FILE", help="also write a table of all skipped transcripts"
    )


def run(args: argparse.Namespace) -> str:
    _check_options(args)
    from gust_models.workflow.references import build_reference_files, named_reference_files

    if args.annotation:
        given = {name: getattr(args, name) for name in ("cds", "genome", "assembly", "skipped")}
        reference = build_reference_files(args.annotation, args.species, args.out, **given)
    else:
        reference = named_reference_files(args.named, args.out, args.skipped)
    return _summary(reference, args.out)


def _check_options(args: argparse.Namespace) -> None:
    if args.named is not None and (args.cds or args.genome or args.species or args.assembly):
        raise UsageError("--named takes none of --cds, --genome, --species and --assembly")
    if args.annotation and not (args.species or "").strip():
        raise UsageError("--annotation needs --species")
    if args.skipped and args.skipped.resolve() == args.out.resolve():
        raise UsageError("--skipped and --out name the same file")


def _summary(reference: "Reference", out: Path) -> str:
    assembly = reference.assembly or "assembly not stated"
    lines = [f"Wrote {out}: {len(reference.genes):,} genes ({reference.species}, {assembly})."]
    skipped = reference.skipped
    if len(skipped):
        lost = set(skipped["gene"]) - set(reference.genes["gene"])
        lines.append(
            f"Skipped {len(skipped):,} transcripts, which leaves out {len(lost):,} genes "
            "(--skipped FILE lists all):"
        )
    for (reason,), rows in skipped.group_by("reason", maintain_order=True):
        names = [f"{name} ({gene})" for gene, name, _ in rows.iter_rows()]
        lines.append(f"  {len(rows):,} {reason}: {first_few(names, _EXAMPLES)}")
    return "\n".join(lines)
