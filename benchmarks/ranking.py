"""Every figure in docs/ranking.md: `python -m benchmarks.ranking DATA_DIR [--keep DIR]`.

DATA_DIR holds gene-properties/, labels/ and genes/. The commands run as users run them.
"""

import argparse
import json
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.timing import GUST, best_of
from gust_models.ranking.options import GORLOV, METHODS
from gust_models.ranking.tables import PROPERTIES

# The default was designed on the first two tasks, and the others were looked at only afterwards.
TASKS = ("ncg", "prostate", "breast", "lung", "colorectal")
SHOWN = ("accuracy", "auc", "sensitivity", "matched_auc", "permuted_auc")
LISTS = {
    "housekeeping": "housekeeping",
    "secreted": "secreted",
    "sumoylated": "sumo_sites",
    "transcription_factor": "transcription_factors",
}
STUDIES = ("ren2012", "singh2002", "varambally2005", "welsh2001", "yu2004")


def source_options(data: Path) -> list[object]:
    """The options of gene-properties for every human source, with prostate as the tissue."""

    def files(*patterns: str) -> list[Path]:
        folder = data / "gene-properties"
        return [path for pattern in patterns for path in sorted(folder.glob(f"*/{pattern}*"))]

    return [
        *("--genes", *files("human_gene_info", "human_ensembl109", "human_proteins")),
        *("--go", *files("human_gene2go"), "--ontology", *files("go-basic")),
        *("--slim", *files("goslim"), "--keywords", *files("human_uniprot")),
        *("--list", *(f"{name}={files(f'human_{stem}')[0]}" for name, stem in LISTS.items())),
        *("--hits", *files("best_hits"), "--proteome", *files("human.fasta")),
        *("--homologene", *files("homologene68")),
        *("--atlas", *files("hpa_rna"), "--tissue", "prostate"),
        *("--study", *files(*STUDIES), "--samples", *files("prostate_samples")),
        *("--probes", *files("GPL8300")),
    ]


def task_options(data: Path, folder: Path) -> dict[str, list[object]]:
    """Write the gene lists, and return the options of train-ranker for each task."""

    def labels(name: str) -> pl.DataFrame:
        return pl.read_csv(data / "labels" / f"{name}.tsv.gz", separator="\t", infer_schema=False)

    def written(name: str, rows: pl.DataFrame) -> Path:
        rows.write_csv(folder / f"{name}.tsv", separator="\t")
        return folder / f"{name}.tsv"

    def cited(site: str) -> pl.DataFrame:
        rows = labels("cancermine_v47_collated").filter(cancer_normalized=f"{site} cancer")
        totals = rows.group_by("gene_entrez_id").agg(pl.col("citation_count").cast(int).sum())
        return totals.sort("citation_count", pl.nth(0).cast(int), descending=[True, False])

    role = pl.when(NCG_oncogene="1").then(pl.lit("oncogene"))
    role = role.when(NCG_tsg="1").then(pl.lit("suppressor"))
    drivers = labels("ncg").filter(type="Canonical Cancer Driver").select("entrez", group=role)
    tasks: dict[str, list[object]] = {"ncg": ["--known", written("ncg", drivers)]}
    for site in TASKS[1:]:
        genes = cited(site)
        known, putative = written(site, genes.head(100)), written(f"{site}_all", genes)
        tasks[site] = ["--known", known, "--putative", putative]
    mutated = labels("intogen_2023-05-31_compendium").filter(CANCER_TYPE="PRAD").select("SYMBOL")
    tasks["prostate"] += ["--mutated", written("mutated", mutated), "--control"]
    tasks["prostate"] += [f"{site}={folder / site}.tsv" for site in ("breast", "lung")]
    top_200 = written("prostate_200", cited("prostate").head(200))
    return tasks | {"prostate_200": ["--known", top_200, "--putative", folder / "prostate_all.tsv"]}


def gust(*arguments: object) -> str:
    """Run a command, and return its wall and CPU time."""
    wall, cpu, _ = best_of([*GUST, *arguments], repeats=1)
    return f"{wall:.1f} s ({cpu:.1f} s CPU)"


def train(folder: Path, name: str, *options: object) -> dict[str, object]:
    out = folder / name
    took = gust("train-ranker", folder / "properties.tsv", *options, "--out", out, "--no-tracking")
    return {**json.loads((out / "metrics.json").read_text())["metrics"], "time": took}


def report(data: Path, folder: Path) -> None:
    table = folder / "properties.tsv"
    print("gene-properties:", gust("gene-properties", *source_options(data), "--out", table))
    print(f"{PROPERTIES.read(table).rows.height:,} genes, {table.stat().st_size / 1e6:.0f} MB")
    tasks = task_options(data, folder)
    for task in TASKS:
        rows = []
        for method in METHODS:
            row = train(folder, f"{task}_{method}", *tasks[task], "--method", method)
            rows.append({"model": method, **{key: row[key] for key in (*SHOWN, "time")}})
        rows.append({"model": "GO-term count", **{k: row.get(f"baseline_{k}") for k in SHOWN}})
        counts = {key: row[key] for key in ("known_genes", "other_genes", "matched_genes")}
        print(task, counts, pl.DataFrame(rows), sep="\n", flush=True)
    report_papers(folder, tasks)
    model = folder / "prostate_default" / "ranker.skops"
    ranking = ("rank-genes", table, "--model", model, "--out", folder / "ranking.tsv")
    mouse = data / "genes" / "orthologs.ensembl_biomart.mouse_to_human.csv.gz"
    print("rank-genes:", gust(*ranking), "; mouse:", gust(*ranking, "--orthologues", mouse))


def report_papers(folder: Path, tasks: dict[str, list[object]]) -> None:
    def table(run: str, name: str) -> pl.DataFrame:
        return pl.read_csv(folder / run / f"{name}.tsv", separator="\t")

    print(table("ncg_furney", "models"), table("prostate_gorlov", "models"), sep="\n")
    print(table("prostate_gorlov", "coefficients"))
    print(table("prostate_gorlov", "gene_sets").filter(model=GORLOV))
    halves = train(folder, "halves", *tasks["prostate_200"], "--method", GORLOV)
    print({k: v for k, v in halves.items() if k.startswith(("discovery", "validation"))})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the results here")
    args = parser.parse_args()
    style = pl.Config(tbl_formatting="MARKDOWN", tbl_rows=-1, tbl_cols=-1, float_precision=3)
    with style, pl.Config(tbl_width_chars=200), tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        report(args.data, folder)


if __name__ == "__main__":
    main()
