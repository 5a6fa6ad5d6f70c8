"""Results with known truth: simulated cohorts, and small gene tables that state their calls."""

from dataclasses import replace

import polars as pl

from gust_models.annotation.options import InputOptions
from gust_models.calling.tables import GENES
from gust_models.comparison.compare import compare_cohorts
from gust_models.comparison.results import CohortResult, read_results
from gust_models.files.tables import Table, write_rows
from gust_models.workflow.options import RunOptions
from gust_models.workflow.run import run

SAMPLE = "Tumor_Sample_Barcode"


def analysed(folder, name, calls, reference):
    write_rows(calls, folder / f"{name}.maf")
    options = RunOptions(inputs=InputOptions(reference=str(reference)), report=False)
    run([folder / f"{name}.maf"], folder / name, options)
    return read_results([folder / name])[0]


def split(calls, every):
    """Every nth tumour, and the others."""
    is_taken = pl.col(SAMPLE).rank("dense") % every == 0
    return calls.filter(is_taken), calls.filter(~is_taken)


def with_genes(result, **columns):
    genes = Table(result.genes.rows.with_columns(**columns), result.genes.facts)
    return replace(result, genes=genes)


def with_gene(result, gene_id, **values):
    columns = {
        name: pl.when(gene_id=gene_id).then(pl.lit(value)).otherwise(name)
        for name, value in values.items()
    }
    return with_genes(result, **columns)


def every_gene_tested(*results):
    return compare_cohorts([with_genes(r, call=pl.lit("OG")) for r in results]).differences


def stated(name, calls, species="human"):
    """A result with only a gene table. `calls` maps each gene, or (gene, id), to its call."""
    pairs = [key if isinstance(key, tuple) else (key, key) for key in calls]
    rows = pl.DataFrame(pairs, ["gene", "gene_id"], orient="row").with_columns(
        call=pl.Series(list(calls.values())),
        **dict.fromkeys(("tumours", "missense"), 5),
        **dict.fromkeys(("synonymous", "nonsense", "frameshift", "inframe", "splice"), 0),
        r_truncating=0.0,
        engineered=False,
    )
    facts = {"method": "default", "species": species, "classes": "six", "tumours": 50}
    facts |= {"site_source": "coding length", "cohort_id": "c0"}
    return CohortResult(name, Table(GENES.conform(rows), facts))


def saved(result, folder):
    folder.mkdir(parents=True)
    GENES.write(result.genes, folder / "genes.tsv")
    return folder
