"""How far the calls without a reference differ from those with one."""

from pathlib import Path

import polars as pl

from benchmarks.accuracy.common import stand_in_reference
from gust_models.annotation.options import InputOptions
from gust_models.files.tables import write_rows
from gust_models.inputs.calls import read_calls
from gust_models.inputs.options import ReadOptions
from gust_models.methods import METHODS
from gust_models.reference.named import open_reference
from gust_models.simulation.cohort import as_maf
from gust_models.vocabulary import DRIVER_ROLES, UNDETERMINED
from gust_models.workflow.options import RunOptions
from gust_models.workflow.run import run


def measure(data: Path, work: Path) -> pl.DataFrame:
    reference, mouse = stand_in_reference(data, work), data / "cohorts" / "mouse"
    # These genomes come unannotated, so we write what an annotating pipeline would have.
    raw = read_calls([mouse / "riva_liver.mm10.tsv.gz"], ReadOptions()).rows
    liver = work / "riva_liver.maf"
    write_rows(
        as_maf(raw.select("sample", "chrom", "pos", "ref", "alt"), open_reference(reference)), liver
    )
    return pl.DataFrame(
        {"cohort": name, "method": method, **_compare(path, method, reference, work)}
        for name, path in (("mmBRCA", mouse / "mmBRCA.maf.gz"), ("riva_liver", liver))
        for method in METHODS
    )


def _compare(path: Path, method: str, reference: str, work: Path) -> dict[str, float]:
    def genes(way: str | None) -> pl.DataFrame:
        options = RunOptions(InputOptions("mouse", way), method=method, report=False)
        return run([path], work / "both_ways", options).cohorts[""].genes.rows

    both = genes(reference).join(genes(None), on="gene_id", suffix="_without")
    call, other = pl.col("call"), pl.col("call_without")
    called = both.filter(call != UNDETERMINED, other != UNDETERMINED)
    is_driver = call.is_in(DRIVER_ROLES)
    return {
        "genes called both ways": len(called),
        "same call": called.select((call == other).mean()).item(),
        "drivers with": len(both.filter(is_driver)),
        "drivers without": len(both.filter(other.is_in(DRIVER_ROLES))),
        "same driver and role": len(both.filter(is_driver & (call == other))),
        "median gap in log omega": called.select(
            (pl.col("log_omega") - pl.col("log_omega_without")).abs().median()
        ).item(),
    }
