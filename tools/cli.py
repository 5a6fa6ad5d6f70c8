"""The `gust` command: picks a tool, runs it, and turns failures into one line and a status."""

import argparse
import gc
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from gust_models import __version__
from gust_models.errors import GustError, UsageError
from gust_models.files.quoting import printable
from gust_models.plots.scratch import scratch_matplotlib
from gust_models.threads import limit_threads, thread_count

from .arguments import positive_int

COMMANDS = {
    "run": "mutation calls to driver genes and a report, in one go",
    "annotate": "coding mutations, site counts and cohort checks",
    "estimate-selection": "selection on missense and truncating mutations in each gene",
    "featurize": "one row of features for each gene",
    "train-human": "train a forest on labelled human genes",
    "transfer-mouse": "carry a human forest to a mouse cohort",
    "predict": "OG, TSG or PG for each gene",
    "interpret": "driver mutations, each tumour's drivers, and tests of groups",
    "compare-20-20": "the 20/20 rule beside the calls",
    "evaluate": "score any model version on a named set of labelled genes",
    "build-reference": "a reference from gene models and sequence",
    "build-atlas": "evidence from many human cohorts, for small ones to draw on",
    "atlas": "a gene's role, cancer types and hotspots, or the whole atlas as a page",
    "conservation": "the evolutionary rate of each residue",
    "report": "an HTML page and figures from a result",
    "compare-cohorts": "two or more results side by side",
    "gene-properties": "a table of gene properties from public files",
    "train-ranker": "train a model of cancer genes on gene properties",
    "rank-genes": "rank candidate cancer genes by their properties",
    "simulate": "a cohort with known drivers",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\nSee `{self.prog} --help`.\n")


def tool_module(command: str) -> ModuleType:
    return importlib.import_module(f".{command.replace('-', '_')}", __package__)


def tool_parser(command: str) -> argparse.ArgumentParser:
    tool = tool_module(command)
    parser = _Parser(
        prog=f"gust {command}",
        description=tool.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    tool.add_arguments(parser)
    general = parser.add_argument_group("general")
    general.add_argument(
        "--threads",
        type=positive_int,
        metavar="N",
        help="threads to use (default: GALAXY_SLOTS, else all cores)",
    )
    general.add_argument("--debug", action="store_true", help="show a traceback on failure")
    general.add_argument("--version", action="version", version=__version__)
    return parser


def main(argv: Sequence[str]) -> int:
    """Run `gust ARGV...` and return its exit status."""
    if not argv or argv[0] not in COMMANDS:
        _overview().parse_args(argv[:1])
    command = argv[0]
    args = tool_parser(command).parse_intermixed_args(argv[1:])
    limit_threads(args.threads or thread_count())
    _show_own_warnings(command)
    try:
        with scratch_matplotlib():
            summary = tool_module(command).run(args)
    except KeyboardInterrupt:
        print(f"gust {command}: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except BrokenPipeError:  # as in `--out /dev/stdout | head`
        return 128 + signal.SIGPIPE
    except BaseException as error:  # a panic inside polars is no Exception
        if args.debug:
            raise
        message = "\n".join(map(printable, _describe(error).split("\n")))
        print(f"gust {command}: error: {message}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    # The work is done and safe, whether or not anyone still reads the summary.
    with suppress(OSError):
        print(summary, file=sys.stderr if _writes_to_stdout(args) else sys.stdout, flush=True)
    return 0


def _show_own_warnings(command: str) -> None:
    """The libraries' warnings and logs, such as each retry of a connection, are not for users."""
    logging.captureWarnings(True)
    handler = logging.StreamHandler()
    handler.addFilter(logging.Filter("gust_models"))
    logging.basicConfig(format=f"gust {command}: %(message)s", handlers=[handler])


def _overview() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:20}{purpose}" for name, purpose in COMMANDS.items())
    parser = _Parser(
        prog="gust",
        description="Find the genes that drive a tumour cohort, and their roles.",
        epilog=f"commands:\n{listing}\n\n`gust COMMAND --help` explains each.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below")
    parser.add_argument("--version", action="version", version=__version__)
    return parser


def _describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, GustError | OSError):
        return str(error)
    cause = str(error).partition("\n")[0][:200]
    return (
        f"unexpected {type(error).__name__}: {cause}. If an input was edited by hand, make it "
        "again; otherwise this is a fault of GUST, and --debug shows where"
    )


def _writes_to_stdout(args: argparse.Namespace) -> bool:
    return getattr(args, "out", None) in (Path("/dev/stdout"), Path("/dev/fd/1"))


def _tune_for_one_job() -> None:
    """Settings for a process of our own, which a library must not make for its host."""
    # Imports create many objects and no garbage: collecting less saves a tenth of a run.
    gc.set_threshold(100_000)
    # A thread that imports must hand the interpreter back quickly to the one that drives polars.
    sys.setswitchinterval(0.0005)
    # By default polars' allocator holds freed memory for longer than most runs last.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1,dirty_decay_ms:50,muzzy_decay_ms:0")


def _exit(argv: Sequence[str]) -> NoReturn:
    # A scheduler's SIGTERM then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, TextIOWrapper):
        # A name that the locale cannot spell must not fail a finished run.
        sys.stdout.reconfigure(errors="backslashreplace")
    _tune_for_one_job()
    status = main(argv)
    # Every output is closed by now, and unloading the libraries would take a third of a second.
    os._exit(status)


def gust() -> NoReturn:
    _exit(sys.argv[1:])


def executable() -> NoReturn:
    """The entry point of every `gust-NAME`."""
    _exit([Path(sys.argv[0]).name.removeprefix("gust-"), *sys.argv[1:]])
