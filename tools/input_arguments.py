"""The options that say what to read, shared by `annotate` and `run`."""

import argparse
from pathlib import Path

from gust_models.annotation.options import InputOptions
from gust_models.inputs.options import ReadOptions
from gust_models.methods import BUNDLED_ATLAS
from gust_models.reference.catalogue import NAMES

from .step_arguments import add_atlas


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        type=Path,
        nargs="+",
        metavar="INPUT",
        help="VCF, BCF, MAF or table of calls, or a folder of them",
    )
    _add_cohort_arguments(parser.add_argument_group("the cohort"))
    _add_screen_arguments(parser.add_argument_group("overruling the default method's screen"))
    add_atlas(parser, "the bundled one")
    _add_vcf_arguments(parser.add_argument_group("reading VCFs"))


def input_options(args: argparse.Namespace) -> InputOptions:
    """The call files themselves are `args.inputs`."""
    return InputOptions(
        species=args.species,
        reference=args.reference,
        samples=args.samples,
        exclude=tuple(args.exclude),
        genes=args.genes,
        engineered=tuple(args.engineered),
        reading=ReadOptions(args.allow_unfiltered, tuple(args.tumour), tuple(args.normal)),
        keep=tuple(args.keep),
        screen=not args.no_screen,
        keep_hypermutators=args.keep_hypermutators,
        atlas=None if args.atlas is False else args.atlas or BUNDLED_ATLAS,
    )


def _add_cohort_arguments(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--species",
        metavar="NAME",
        help="human, mouse or any other (default: from the reference or the input)",
    )
    group.add_argument(
        "--reference",
        metavar="NAME|FILE",
        help=f"{', '.join(NAMES)}, or a file from `gust build-reference` "
        "(default: use the input's own annotation)",
    )
    group.add_argument(
        "--samples",
        type=Path,
        metavar="SHEET",
        help="table with the column sample, and any of file, individual, engineered and groups",
    )
    group.add_argument(
        "--exclude",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="known variants (VCF or table) or regions (BED) to set aside; may be repeated",
    )
    group.add_argument(
        "--genes",
        type=Path,
        metavar="FILE",
        help="what a panel sequenced: a list of genes or a BED file (default: the whole exome)",
    )
    group.add_argument(
        "--engineered",
        action="append",
        default=[],
        metavar="GENE[:CHANGE]",
        help="a gene (Erbb2) or allele (Kras:p.G12D) that the model carries by design; "
        "its calls are no evidence; may be repeated",
    )


def _add_screen_arguments(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--keep",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="variants that you trust, however they recur: a VCF, a BED, or rows of recurrent.tsv; "
        "may be repeated",
    )
    group.add_argument(
        "--keep-hypermutators", action="store_true", help="drop no tumour for its many mutations"
    )
    group.add_argument(
        "--no-screen",
        action="store_true",
        help="count every coding call; inherited variants and artefacts will pass for drivers",
    )


def _add_vcf_arguments(group: argparse._ArgumentGroup) -> None:
    for role in ("tumour", "normal"):
        group.add_argument(
            f"--{role}",
            action="append",
            default=[],
            metavar="NAME",
            help=f"name or pattern ('*_{role[0].upper()}') of the sample columns that are {role}s, "
            "where a file does not tell; may be repeated",
        )
    group.add_argument(
        "--allow-unfiltered",
        action="store_true",
        help="read calls that no somatic filter, such as FilterMutectCalls, has judged",
    )
