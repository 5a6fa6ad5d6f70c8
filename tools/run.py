"""Find a cohort's driver genes: from mutation calls to gene calls and a report, in one go.

Writes genes.tsv (the calls), report.html, figures/*.png, figures.pdf, summary.json,
set_aside.tsv and each step's table.

    gust run cohort.maf.gz --species human --out results
    gust run tumours/*.vcf.gz --reference mm10 --out results
    gust run calls.tsv --reference mm10 --samples sheet.csv --group-by strain --out results
"""

import argparse

from gust_models.workflow.options import RunOptions

from .arguments import add_out_folder, add_tracking
from .input_arguments import add_input_arguments, input_options
from .step_arguments import (
    add_call_options,
    add_conservation,
    add_extras,
    add_method,
    add_model,
    call_options,
    extra_files,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_out_folder(parser)
    add_method(parser)
    add_model(parser, "the bundled one for the species and method")
    add_conservation(parser)
    parser.add_argument(
        "--group-by",
        metavar="COLUMN",
        help="analyse each group of the sample sheet as its own cohort, in DIR/GROUP",
    )
    parser.add_argument(
        "--transfer",
        action="store_true",
        help="make and register a mouse model for this cohort, as `gust transfer-mouse` does",
    )
    parser.add_argument("--no-report", action="store_true", help="write no page and no figures")
    add_tracking(parser)
    add_call_options(parser)
    add_extras(parser)


def run(args: argparse.Namespace) -> str:
    options = RunOptions(
        inputs=input_options(args),
        calls=call_options(args),
        extras=extra_files(args),
        method=args.method,
        model=args.model,
        conservation=args.conservation,
        group_by=args.group_by,
        transfer=args.transfer,
        report=not args.no_report,
        tracking=not args.no_tracking,
    )
    from gust_models.workflow.run import run as run_all
    from gust_models.workflow.summary import describe_calls, describe_cohort
    from gust_models.workflow.transfer import describe_transfer

    results = run_all(args.inputs, args.out, options)
    lines = []
    for group, result in results.cohorts.items():
        lines += [f"\n{group}"] if group else []
        lines.append(describe_cohort(result.summary))
        lines += [describe_transfer(result.model)] if args.transfer else []
        lines.append(describe_calls(result.summary))
    return "\n".join([*lines, *results.tracking, f"Results are in {args.out}."]).lstrip()
