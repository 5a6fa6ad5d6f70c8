"""Simulate a cohort with planted oncogenes and tumour suppressors.

Writes simulated.maf, truth.tsv and, without --reference, a made-up genome, simulated.ref.

    gust simulate --tumours 80 --spectrum tobacco --out sim
    gust run sim/simulated.maf --reference sim/simulated.ref --out results
"""

import argparse
from dataclasses import fields

from gust_models.simulation.options import HYPERMUTATION, SPECTRA, Scenario

from .arguments import add_out_folder, add_seed, fraction, positive_int, whole_number

_NUMBERS = {
    "tumours": (positive_int, "tumours in the cohort"),
    "burden": (positive_int, "coding mutations in the median tumour"),
    "oncogenes": (whole_number, "oncogenes to plant"),
    "suppressors": (whole_number, "tumour suppressors to plant"),
    "rate_spread": (fraction, "standard deviation of the genes' log mutation rates"),
    "hypermutators": (fraction, f"share of tumours with {HYPERMUTATION} times the mutations"),
    "genes": (positive_int, "genes in the made-up genome"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_out_folder(parser)
    parser.add_argument("--reference", metavar="NAME|FILE", help="genes to mutate")
    parser.add_argument(
        "--spectrum",
        choices=SPECTRA,
        default=Scenario.spectrum,
        help="mutational process (default: %(default)s)",
    )
    for name, (kind, meaning) in _NUMBERS.items():
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            type=kind,
            default=getattr(Scenario, name),
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )
    parser.add_argument("--vcf", action="store_true", help="also write vcf/TUMOUR.vcf for each")
    add_seed(parser)


def run(args: argparse.Namespace) -> str:
    from gust_models.workflow.references import simulate_files

    scenario = Scenario(**{field.name: getattr(args, field.name) for field in fields(Scenario)})
    simulated = simulate_files(scenario, args.reference, args.out, args.vcf)
    return (
        f"Simulated {len(simulated.calls):,} mutations in {scenario.tumours} tumours, "
        f"with {len(simulated.truth)} planted drivers, in {args.out}."
    )
