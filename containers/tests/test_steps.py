"""Each image does its step, and together they give what one process gives."""

import subprocess
import sys
import time

import polars as pl
import pysam
import pytest
import yaml

from containers.tests.engine import CONTAINERS, confinement, engine, run, tag, writable
from gust_models.calling.tables import GENES
from gust_models.simulation.cohort import TRUTH
from tests.commands.builders import STEP_TABLES, contents
from tests.ranking.builders import genome, save_genome

RUN = "run {0}/simulated.maf --reference {0}/simulated.ref --out {1}"
TRAIN = "gust-train-human cohort/features.tsv --labels sim/truth.tsv --trees 20 --folds 3 --out"


def differing(folder, other):
    ours, theirs = (contents(place, STEP_TABLES) for place in (folder, other))
    return [name for name in STEP_TABLES if ours[name] != theirs[name]]


def test_chain_of_images_finds_the_planted_drivers(chain, work):
    called = GENES.read(chain / "genes.tsv").rows.filter(pl.col("call").is_in(["OG", "TSG"]))
    planted = TRUTH.read(work / "sim/truth.tsv").rows
    assert len(called.join(planted, on="gene_id")) >= 0.7 * len(planted)


def test_chain_of_images_equals_a_run_outside_any(chain, work, tmp_path):
    command = [sys.executable, "-m", "gust_tools", *RUN.format("sim", "").split(), tmp_path]
    subprocess.run([*command, "--no-report"], cwd=work, check=True)
    assert differing(chain, tmp_path) == []


def test_run_with_its_report_needs_only_out_and_the_temporary_folder(chain, work, tmp_path):
    out = writable(tmp_path / "out")
    mounts = f"--volume={work}/sim:/in:ro", f"--volume={out}:/out"
    assert run("gust", f"gust {RUN.format('/in', '/out')}", *mounts).stderr == ""
    assert differing(chain, out) == []
    assert "<html" in (out / "report.html").read_text()


def test_run_leaves_a_writable_home_and_working_folder_alone(chain, work, tmp_path):
    home = writable(tmp_path / "home")
    mounts = f"--volume={work}/sim:/in:ro", f"--volume={home}:/data"
    run("gust", f"HOME=/data gust {RUN.format('/in', '/tmp/out')}", *mounts)
    assert list(home.rglob("*")) == []


def test_annotate_reads_bcf(chain, step, work):
    calls = pl.read_csv(work / "sim/simulated.maf", separator="\t", comment_prefix="#")
    alleles = pl.col("Reference_Allele", "Tumor_Seq_Allele2")
    snvs = calls.filter(pl.all_horizontal(alleles.is_in(list("ACGT")))).head(50)
    header = pysam.VariantHeader()
    for chrom in snvs["Chromosome"].unique():
        header.contigs.add(str(chrom))
    with pysam.VariantFile(work / "tumour.bcf", "wb", header=header) as file:
        for chrom, pos, *pair in snvs.select("Chromosome", "Start_Position", alleles).rows():
            file.write(file.new_record(str(chrom), pos - 1, alleles=pair, filter="PASS"))
    assert "Read 50 calls" in step("gust-annotate tumour.bcf --reference sim/simulated.ref --out b")


def test_trained_and_transferred_models_reach_predict_through_mlflow(chain, step, work):
    assert "Recorded gust-human version 1" in step(f"{TRAIN} human")
    transfer = "gust-transfer-mouse cohort/features.tsv --model human/model.skops --out mouse"
    assert "Recorded gust-mouse version 1" in step(transfer)
    predict = "gust-predict --features cohort/features.tsv --model"
    step(f"{predict} mouse/model.skops --out from_file.tsv")
    step(f"{predict} models:/gust-mouse/1 --out from_registry.tsv")
    assert (work / "from_file.tsv").read_bytes() == (work / "from_registry.tsv").read_bytes()


def test_rankers_train_and_rank(step, work):
    genes, labels = genome()
    save_genome(writable(work / "ranking"), genes, labels)
    commands = (
        "cd ranking; gust-train-ranker properties.tsv --known known.txt --repeats 1 --out model;"
        "gust-rank-genes properties.tsv --model model/ranker.skops --out ranking.tsv"
    )
    assert "Recorded gust-ranker version 1" in step(commands, image="gust-rankers")
    ranking = pl.read_csv(work / "ranking/ranking.tsv", separator="\t", comment_prefix="#")
    assert len(ranking) == len(genes.rows)


def test_gene_properties_searches_proteomes_with_diamond(step, work):
    protein = "MTEYKLVVVGAGGVGKSALTIQLIQNHFVDEYDPTIEDSYRKQVVIDGETCLLDILDTAGQEEYSAMRDQYMRTGEGFLCV"
    (work / "own.fa").write_text(f">P1 GN=KRAS\n{protein}\n")
    (work / "other.fa").write_text(f">P2\n{protein[:-10]}\n")
    proteomes = "--proteome own.fa --other-proteome mouse=other.fa"
    step(f"gust-gene-properties --species human {proteomes} --out p.tsv", image="gust-rankers")
    table = pl.read_csv(work / "p.tsv", separator="\t", comment_prefix="#", infer_schema=False)
    assert 0.7 < float(table.filter(gene="KRAS").select(pl.col("^.*mouse$")).item()) < 1


@pytest.fixture
def service():
    return yaml.safe_load((CONTAINERS / "compose.yaml").read_text())["services"]["mlflow"]


@pytest.fixture
def server(service, tmp_path):
    """Compose's service, on a network of its own that only its clients join."""
    options = [f"--env={name}={value}" for name, value in service["environment"].items()]
    options += ["--detach", "--network=none", f"--volume={writable(tmp_path / 'store')}:/data"]
    started = engine("run", *confinement(), *options, service["image"], *service["command"])
    container, deadline = started.stdout.strip(), time.monotonic() + 180
    try:
        while engine(
            "exec", container, *service["healthcheck"]["test"][1:], check=False
        ).returncode:
            assert time.monotonic() < deadline, engine("logs", container).stderr
            time.sleep(2)
        yield f"container:{container}"
    finally:
        engine("rm", "--force", container, check=False)


def test_compose_publishes_this_version_on_loopback_only(service):
    assert service["image"] == tag("gust")
    assert service["ports"] == ["127.0.0.1:5000:5000"]


def test_compose_server_keeps_a_model_and_serves_it(chain, step, server):
    address = "--env=MLFLOW_TRACKING_URI=http://127.0.0.1:5000"
    assert "Recorded gust-human version 1" in step(f"{TRAIN} served", address, network=server)
    predict = "gust-predict --features cohort/features.tsv --model models:/gust-human/1 --out s.tsv"
    assert "Drivers" in step(predict, address, network=server)
