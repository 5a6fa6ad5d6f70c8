"""The table in docs/speed.md: python -m benchmarks.speed DATA_DIR

Run it on an idle machine.
"""

import gzip
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import GUST, best_of

TABLES = "polars,numpy"
MODEL = f"{TABLES},skops.io"
PLOTS = f"{TABLES},matplotlib.figure"
TRAINING = f"{MODEL},matplotlib.figure"
QUIET = "--no-report --no-tracking"
CALLS_IN_A_VCF = 5000


@dataclass(frozen=True)
class Case:
    work: str
    command: str
    # What the floor imports.
    modules: str = TABLES
    target: str = ""
    repeats: int = 3

    def row(self) -> str:
        words = shlex.split(self.command)
        inputs = [word for word in words if Path(word).exists() and not word.startswith("out")]
        wall, cpu, peak = best_of([*GUST, *words], self.repeats)
        floor = [sys.executable, Path(__file__).with_name("floor.py"), self.modules, *inputs]
        figures = f"{wall:.2f} | {cpu:.2f} | {peak:.0f} | {best_of(floor, self.repeats)[0]:.2f}"
        return f"| `{words[0]}` | {self.work} | {figures} | {self.target} |"


def gust(command: str) -> None:
    subprocess.run([*GUST, *shlex.split(command)], check=True, stdout=subprocess.DEVNULL)


def cases(data: Path) -> Iterator[Case]:
    """Inputs are prepared as they are needed, in the working folder."""
    acc, brca = f"{data}/cohorts/other/ACC.gdc.GRCh38.maf.gz", f"{data}/cohorts/human/BRCA.maf.gz"
    mice, liver = (
        f"{data}/cohorts/mouse/mmBRCA.maf.gz",
        f"{data}/cohorts/mouse/riva_liver.mm10.tsv.gz",
    )
    stem = f"{data}/reference/mm10.standin"
    build = f"build-reference --annotation {stem}.gtf.gz --cds {stem}.cds.fa.gz --species mouse"
    gust(f"{build} --out mm10.ref")
    yield Case("`--help`", "run --help", "", "0.2 s")
    paper = f"--method paper {QUIET} --out out"
    yield Case("GDC ACC, paper", f"run {acc} {paper}", MODEL, "2.4 s")
    yield Case("mmBRCA, paper, transfer", f"run {mice} --transfer {paper}", MODEL, "3.1 s, 400 MB")
    yield Case("TCGA BRCA", f"run {brca} {QUIET} --out out", MODEL, "2.8 s, 400 MB")
    yield Case("TCGA BRCA, no atlas", f"run {brca} --no-atlas {QUIET} --out out", MODEL)
    yield Case("TCGA BRCA, with report", f"run {brca} --out out", TRAINING)
    yield Case("112 liver genomes", f"run {liver} --reference mm10.ref {QUIET} --out out", MODEL)
    cohorts = sorted((data / "cohorts" / "human").iterdir())
    write_cohort_sheet(cohorts, Path("sheet.tsv"))
    groups = f"run {' '.join(map(str, cohorts))} --samples sheet.tsv --group-by cohort {QUIET}"
    yield Case("32 TCGA cohorts as groups", f"{groups} --out out_groups", MODEL, "15 s, 1.5 GB", 1)
    for files, target in ((200, ""), (2000, "60 s, 2 GB")):
        write_genomes(files, Path(f"genomes{files}"))
        work = f"{files * CALLS_IN_A_VCF // 10**6} million calls in {files:,} VCFs"
        command = f"run genomes{files} --reference mm10.ref {QUIET} --out out"
        yield Case(work, command, MODEL, target, 1)
    for name, path in (("ACC", acc), ("BRCA", brca)):
        gust(f"run {path} {QUIET} --out {name}")
        yield from step_cases(name, path)
    yield from model_cases(data, mice)
    yield Case("ACC and BRCA", "compare-cohorts ACC BRCA --out out", PLOTS)
    yield Case("32 TCGA cohorts", "compare-cohorts out_groups --out out", PLOTS, repeats=1)
    yield from reference_cases(data, build)
    yield from ranking_cases(data)


def step_cases(name: str, path: str) -> Iterator[Case]:
    mutations = f"--mutations {name}/mutations.tsv"
    tables = f"{mutations} --sites {name}/sites.tsv"
    yield Case(name, f"annotate {path} --out out")
    yield Case(name, f"estimate-selection {tables} --out out.tsv")
    yield Case(name, f"featurize {tables} --selection {name}/selection.tsv --out out.tsv")
    yield Case(name, f"predict --features {name}/features.tsv --out out.tsv", MODEL)
    yield Case(name, f"compare-20-20 {mutations} --genes {name}/genes.tsv --out out")
    yield Case(name, f"report {name} --out out", PLOTS)


def model_cases(data: Path, mice: str) -> Iterator[Case]:
    from gust_models.files.tables import write_rows
    from recipes.labels import cohort_labels

    folders = sorted(path for path in Path("out_groups").iterdir() if path.is_dir())
    write_rows(cohort_labels(data, [folder.name for folder in folders]), Path("labels.tsv"))
    tables = " ".join(f"{folder}/features.tsv" for folder in folders)
    sets = {
        "the paper's 533 rows": f"{data}/published/human_benchmark.tsv",
        "32 TCGA cohorts": f"{tables} --labels labels.tsv",
    }
    for work, given in sets.items():
        yield Case(work, f"train-human {given} --no-tracking --out out_model", TRAINING, repeats=1)
        scoring = f"evaluate {given} --model out_model/model.skops --name all --no-tracking"
        yield Case(work, f"{scoring} --out out", MODEL)
    gust(f"run {mice} --method paper {QUIET} --out mice")
    for work, table in (("mmBRCA, paper", "mice"), ("BRCA, safe", "BRCA")):
        yield Case(work, f"transfer-mouse {table}/features.tsv --no-tracking --out out", TRAINING)
    tracked = "transfer-mouse mice/features.tsv --out out"
    yield Case("mmBRCA, paper, with MLflow", tracked, f"{TRAINING},mlflow")


def reference_cases(data: Path, build: str) -> Iterator[Case]:
    stem = f"{data}/reference/GRCh38.chr18"
    sources = f"--annotation {stem}.gencode40.gff3.gz --genome {stem}.fa.gz --species human"
    yield Case("chromosome 18", f"build-reference {sources} --out out.ref")
    yield Case("stand-in mouse exome", f"{build} --out out.ref", target="10 s")
    stem = f"{data}/conservation/hg38.mammals"
    for work, part in (("10 proteins", "10_cancer_genes.fa.gz"), ("916 proteins", "sample.fa.xz")):
        yield Case(work, f"conservation {stem}.{part} --tree {stem}.timetree_myr.nwk --out out.tsv")
    for tumours in (100, 10_000):
        command = f"simulate --tumours {tumours} --reference mm10.ref --out out"
        yield Case(f"{tumours:,} tumours", command)


def ranking_cases(data: Path) -> Iterator[Case]:
    from benchmarks.ranking import source_options, task_options

    sources = shlex.join(map(str, source_options(data)))
    gust(f"gene-properties {sources} --out properties.tsv")
    yield Case("every source", f"gene-properties {sources} --out out.tsv", repeats=1)
    for task, options in list(task_options(data, Path()).items())[1::-1]:
        command = f"train-ranker properties.tsv {shlex.join(map(str, options))} --no-tracking"
        yield Case(f"{task} genes", f"{command} --out out_ranker", TRAINING, "60 s", 1)
    command = "rank-genes properties.tsv --model out_ranker/ranker.skops --out out.tsv"
    yield Case("the genome", command, MODEL, "3 s")


def write_cohort_sheet(cohorts: list[Path], sheet: Path) -> None:
    import polars as pl

    def samples(path: Path) -> pl.DataFrame:
        rows = pl.read_csv(path, separator="\t", columns=["Tumor_Sample_Barcode"], quote_char=None)
        return rows.unique().select(sample=pl.first(), cohort=pl.lit(path.name.partition(".")[0]))

    pl.concat(map(samples, cohorts)).write_csv(sheet, separator="\t")


def write_genomes(count: int, folder: Path) -> None:
    """Simulated coding calls, among a hundred times as many that lie between the genes."""
    import numpy as np
    import polars as pl

    gust(f"simulate --tumours {count} --reference mm10.ref --hypermutators 0 --vcf --out out_sim")
    folder.mkdir()
    rng = np.random.default_rng(count)
    for path in sorted(Path("out_sim/vcf").iterdir()):
        coding = path.read_bytes()
        size = CALLS_IN_A_VCF - coding.count(b"\tPASS\t")
        # The first three million bases of each mouse chromosome hold no gene.
        places = {"chrom": rng.integers(1, 20, size), "pos": rng.integers(1, 3_000_000, size)}
        record = pl.format("{}\t{}\t.\tC\tT\t.\tPASS\t.\n", "chrom", "pos").str.join()
        others = pl.DataFrame(places).sort("chrom", "pos").select(record).item().encode()
        (folder / f"{path.name}.gz").write_bytes(gzip.compress(coding + others, 1))


if __name__ == "__main__":
    data = Path(sys.argv[1]).resolve()
    print("| Command | Work | Wall s | CPU s | Peak MB | Floor s | Target |")
    print("| --- | --- | ---: | ---: | ---: | ---: | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{scratch}/mlflow.db"
        for case in cases(data):
            print(case.row(), flush=True)
