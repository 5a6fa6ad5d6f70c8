"""The steps that make data to analyse with, on files: build-reference, conservation, simulate."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from gust_models.conservation.estimate import estimate_rates
from gust_models.conservation.rates import RATES
from gust_models.errors import UsageError
from gust_models.files.outputs import staged_file, staged_folder
from gust_models.files.tables import Table, write_rows
from gust_models.reference.build import build_reference
from gust_models.reference.catalogue import NAMES, find_release
from gust_models.reference.named import open_reference, open_release
from gust_models.reference.reference import Reference
from gust_models.reference.storage import save_reference
from gust_models.simulation.cohort import TRUTH, Simulated, simulate, write_vcfs
from gust_models.simulation.options import Scenario

CALLS_FILE, TRUTH_FILE, REFERENCE_FILE = "simulated.maf", "truth.tsv", "simulated.ref"
VCF_FOLDER = "vcf"


def build_reference_files(
    annotation: Path,
    species: str,
    out: Path,
    *,
    cds: Path | None = None,
    genome: Path | None = None,
    assembly: str | None = None,
    skipped: Path | None = None,
) -> Reference:
    def build() -> Reference:
        return build_reference(annotation, species, cds=cds, genome=genome, assembly=assembly)

    return _write_reference(build, out, skipped, [p for p in (annotation, cds, genome) if p])


def named_reference_files(name: str, out: Path, skipped: Path | None = None) -> Reference:
    if (release := find_release(name)) is None:
        raise UsageError(f"no reference is named '{name}'; choose from {', '.join(NAMES)}")
    return _write_reference(lambda: open_release(release), out, skipped, [])


def _write_reference(
    make: Callable[[], Reference], out: Path, skipped: Path | None, inputs: list[Path]
) -> Reference:
    with staged_file(out, inputs) as scratch:
        reference = make()
        save_reference(reference, scratch)
        if skipped:
            with staged_file(skipped, inputs) as table:
                write_rows(reference.skipped, table)
    return reference


def conservation_files(
    alignments: Sequence[Path],
    tree: Path,
    out: Path,
    species: str | None = None,
    reference: str | None = None,
    myr_per_unit: float | None = None,
) -> Table:
    with staged_file(out, [*alignments, tree, *([Path(reference)] if reference else [])]) as stage:
        genome = open_reference(reference) if reference else None
        table = estimate_rates(alignments, tree, species, genome, myr_per_unit)
        RATES.write(table, stage)
    return table


def simulate_files(
    scenario: Scenario, reference: str | None, out: Path, vcfs: bool = False
) -> Simulated:
    """Write the calls, the truth and, when none is named, a made-up reference."""
    simulated = simulate(scenario, open_reference(reference) if reference else None)
    facts = {"note": "SIMULATED DATA: no real tumour is behind it", **asdict(scenario)}
    with staged_folder(out, "simulate", [Path(reference)] if reference else []) as stage:
        write_rows(simulated.calls, stage / CALLS_FILE, facts)
        TRUTH.write(Table(simulated.truth, facts), stage / TRUTH_FILE)
        if vcfs:
            write_vcfs(simulated.calls, stage / VCF_FOLDER)
        if not reference:
            save_reference(simulated.reference, stage / REFERENCE_FILE)
    return simulated
