"""Write the test data: a simulated cohort, and what GUST's own commands make of it."""

import gzip
import io
import shutil
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from gene_sources import write_gene_sources, write_table
from sequences import write_alignments, write_gene_models

from gust_models.files.tables import Table, write_rows
from gust_models.genes.table import gene_table
from gust_models.reference.reference import Reference
from gust_models.reference.storage import save_reference
from gust_models.simulation.cohort import TRUTH, simulate
from gust_models.simulation.mutagen import made_up_reference
from gust_models.simulation.options import Scenario
from gust_tools.cli import main

TARGET = Path(__file__).resolve().parents[1] / "tools" / "gust" / "test-data"
SCENARIO = Scenario(tumours=200, burden=10, oncogenes=12, suppressors=12, hypermutators=0)
_GENES = 300
# Training needs passengers that show some evidence, so the rarer drivers go unlabelled.
_LABELLED_OF_A_ROLE = 8
_SAMPLE = "Tumor_Sample_Barcode"
_ALLELE = ("Chromosome", "Start_Position", "Reference_Allele", "Tumor_Seq_Allele2")
_STEPS = ("genes", "mutations", "sites", "tumours", "selection", "features")
_OTHER_TABLES = ("set_aside", "driver_mutations", "tumour_drivers", "associations", "pairs")


def gust(command: str) -> None:
    with redirect_stdout(io.StringIO()):
        if main(command.split()):
            raise SystemExit(f"gust {command} failed")


def named_reference() -> Reference:
    """The commonest planted drivers are named ONC1 and SUP1, whichever genes the seed picks."""
    reference = made_up_reference(_GENES, np.random.default_rng(0))
    truth = simulate(SCENARIO, reference).truth.sort("tumour_share", descending=True)
    roles = {"OG": "ONC1", "TSG": "SUP1"}
    names = {truth.filter(role=role)["gene"][0]: name for role, name in roles.items()}
    return replace(reference, genes=reference.genes.with_columns(pl.col("gene").replace(names)))


def write_cohort(reference: Reference) -> tuple[pl.DataFrame, pl.DataFrame]:
    simulated = simulate(SCENARIO, reference)
    calls, truth = simulated.calls, simulated.truth
    note = {"note": "SIMULATED DATA: no real tumour is behind it"}
    samples = calls[_SAMPLE].unique(maintain_order=True)
    save_reference(reference, Path("simulated.ref"))
    write_rows(calls, Path("cohort.maf"), note)
    write_rows(calls.filter(pl.col(_SAMPLE).is_in(samples[::2].implode())), Path("half.maf"), note)
    Path("cohort.maf.gz").write_bytes(gzip.compress(Path("cohort.maf").read_bytes(), mtime=0))
    TRUTH.write(Table(truth, note), Path("truth.tsv"))
    strains = pl.DataFrame(
        {"sample": samples, "strain": np.resize(["C57BL/6J", "FVB"], len(samples))}
    )
    strains.write_csv("strains.csv")
    commonest = truth.filter(
        pl.col("tumour_share").rank(descending=True).over("role") <= _LABELLED_OF_A_ROLE
    )
    labels = [(gene, role, "features.tsv") for gene, role in commonest["gene", "role"].rows()]
    write_table("labels.tsv", ("gene", "role", "cohort"), *labels, ("SIM00001", "PG", "absent"))
    write_table("no_position.tsv", ("sample", "chrom", "ref", "alt"), ("T1", "1", "A", "T"))
    return calls, truth


def write_vcfs(calls: pl.DataFrame) -> None:
    """Three files of two mice. The first call of T2.vcf lies in region.bed."""
    alleles = calls.select(_ALLELE)
    snvs = [row for row in alleles.rows() if {*row[2:]} <= {*"ACGT"}]
    header = ["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tleft_N\tright_T"]
    for number, name in enumerate(("T1.snvs.vcf", "T1.indels.vcf", "T2.vcf")):
        own = sorted(snvs[number * 20 :][:20])
        rows = [
            (c, p, ".", ref, alt, ".", "PASS", ".", "GT", "0/0", "0/1") for c, p, ref, alt in own
        ]
        write_table(name, ["##fileformat=VCFv4.2"], header, *rows)
    write_table("region.bed", (own[0][0], own[0][1] - 1, own[0][1]))
    Path("mice.csv").write_text("Sample;Mouse ID;File\nT1;m1;\na b'(c)$x;m2;calls\\T2.vcf\n")


def write_results(folder: str) -> None:
    given = "cohort.maf --reference simulated.ref --samples strains.csv"
    gust(f"run {given} --no-report --out {folder}/all")
    gust(f"run half.maf --reference simulated.ref --no-report --out {folder}/half")
    for name in (*(f"{step}.tsv" for step in (*_STEPS, *_OTHER_TABLES)), "summary.json"):
        shutil.copy(f"{folder}/all/{name}", name)
    for step in _STEPS[:4]:
        shutil.copy(f"{folder}/half/{step}.tsv", f"other_{step}.tsv")
    gust(f"run cohort.maf --species simulated --method paper --no-report --out {folder}/paper")
    shutil.copy(f"{folder}/paper/features.tsv", "paper_features.tsv")
    gust("conservation alignments.fa --tree tree.nwk --reference simulated.ref --out rates.tsv")
    sources = "--genes gene_info.tsv --go gene2go.tsv --ontology go.obo --atlas atlas.tsv"
    gust(f"gene-properties {sources} --tissue liver --out properties.tsv")
    quick = f"--no-tracking --out {folder}/models"
    labels = "--labels labels.tsv --cohort features.tsv"
    gust(f"train-human features.tsv {labels} --trees 20 --folds 3 {quick}")
    gust(f"train-ranker properties.tsv --known census.txt --repeats 1 {quick}")
    for name in ("model.skops", "ranker.skops"):
        shutil.copy(f"{folder}/models/{name}", name)
    gust("rank-genes properties.tsv --model ranker.skops --out ranking.tsv")


def write_atlas(reference: Reference, folder: str) -> None:
    """An atlas is made of human results, so the made-up genes borrow human names."""
    names = gene_table("human").filter(pl.col("gene").str.starts_with("OR")).head(_GENES)
    genes = reference.genes.with_columns(names["gene_id"], names["gene"])
    save_reference(replace(reference, species="human", genes=genes), Path(folder, "human.ref"))
    calls = pl.read_csv("cohort.maf", separator="\t", comment_prefix="#", infer_schema=False)
    write_rows(calls.select(_SAMPLE, *_ALLELE), Path(folder, "human.tsv"))
    given = f"{folder}/human.tsv --reference {folder}/human.ref --no-atlas"
    gust(f"run {given} --no-report --out {folder}/human")
    for step in _STEPS:
        shutil.copy(f"{folder}/human/{step}.tsv", f"human_{step}.tsv")
    gust(f"build-atlas {folder}/human --no-tracking --out atlas.zip")
    write_table("cancer_types.tsv", ("cohort", "cancer_type"), ("human_genes.tsv", "simulated"))


def write_examples() -> None:
    reference = named_reference()
    calls, truth = write_cohort(reference)
    write_vcfs(calls)
    write_gene_models(reference)
    write_alignments(reference)
    write_gene_sources(reference, truth["gene"].to_list())
    with TemporaryDirectory(dir=".") as folder:
        write_results(Path(folder).name)
        write_atlas(reference, Path(folder).name)


if __name__ == "__main__":
    with chdir(TARGET):
        write_examples()
