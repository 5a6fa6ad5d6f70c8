"""MLproject's entry points: their commands as MLflow builds them, and a real `mlflow run`."""

import shutil
from pathlib import Path

import pytest

from tests.commands.builders import ROOT, STEP_TABLES, contents, execute, read, run_steps
from tests.ranking.builders import GENE_INFO, genome, save_genome
from tests.tracking.builders import client_of, labelled_rows

AWKWARD = "it's $(touch trace); a *"


@pytest.fixture
def entry_point(tmp_path, monkeypatch):
    from mlflow.projects._project_spec import load_project

    monkeypatch.chdir(tmp_path)

    def run(name, status=0, /, **parameters):
        parameters = {key: str(value) for key, value in parameters.items()}
        entry = load_project(str(ROOT)).get_entry_point(name)
        done = execute("bash", "-c", entry.compute_command(parameters, tmp_path), status=status)
        assert not Path("trace").exists()
        return done

    return run


def test_the_steps_give_the_tables_of_one_run_whatever_the_folder_is_called(entry_point, cohort):
    def run(command, *words):
        words = ["--input", *words] if command == "annotate" else words
        names = (flag[2:].replace("-", "_") for flag in words[::2])
        entry_point(command, **dict(zip(names, words[1::2], strict=True)))

    run_steps(run, cohort.inputs, Path(AWKWARD), "paper")
    assert contents(Path(AWKWARD), STEP_TABLES) == contents(cohort.folder / "paper", STEP_TABLES)


def test_options_are_split_but_never_evaluated(entry_point, cohort):
    options = "--no-report --$(touch${IFS}trace) --`touch${IFS}trace`;*"
    _, err = entry_point("main", 2, input=cohort.inputs[0], out="out", options=options)
    assert options.removeprefix("--no-report") in err


def test_the_gene_property_tools(entry_point, tmp_path):
    Path("genes.tsv").write_text(GENE_INFO)
    entry_point("gene-properties", species="zebrafish", options="--genes genes.tsv", out=AWKWARD)
    assert len(read(Path(AWKWARD).read_bytes())) == 3
    properties, known = save_genome(tmp_path, *genome())
    entry_point("train-ranker", properties=properties, known=known, repeats=1, out="ranker")
    entry_point("rank-genes", properties=properties, model="models:/gust-ranker@newest", out="r")
    assert len(read("r")) == 900


def test_mlflow_run_fills_the_run_that_it_opened(entry_point, cohort, tmp_path):
    def mlflow_run(name, **parameters):
        words = [f"-P{key}={value}" for key, value in parameters.items()]
        return execute("mlflow", "run", ROOT, "--env-manager=local", "-e", name, *words)[0]

    folder = tmp_path / AWKWARD
    folder.mkdir()
    shutil.copy(cohort.table("features"), folder)
    assert "gust-mouse version 1" in mlflow_run("transfer-mouse", tables=folder, out=tmp_path / "m")
    rows = labelled_rows(tmp_path / "rows.tsv")
    mlflow_run("train-human", tables=rows, trees="05", folds=2, out=tmp_path / "h")
    client = client_of(tmp_path / "mlflow.db")
    mouse, human = (
        client.get_run(client.get_model_version_by_alias(name, "newest").run_id)
        for name in ("gust-mouse", "gust-human")
    )
    assert mouse.data.tags["mlflow.project.entryPoint"] == "transfer-mouse"
    assert mouse.data.tags["source_version"] == "models:/gust-human/1"
    assert human.data.params["trees"] == "05" and "accuracy" in human.data.metrics
    assert mouse.info.status == human.info.status == "FINISHED"
    entry_point("evaluate", tables=rows, model="models:/gust-human/2", name="-x", out="scores")
    assert dict(read("scores/metrics.tsv").rows())["accuracy"] > 0.9


def test_an_atlas_is_built_and_chosen(entry_point, world):
    entry_point("build-atlas", results=world.folder / "first", options="--no-tracking", out=AWKWARD)
    names = ("mutations", "sites", "selection")
    tables = {name: world.folder / "small" / f"{name}.tsv" for name in names}
    entry_point("featurize", **tables, atlas=AWKWARD, out="with.tsv")
    entry_point("featurize", **tables, options="--no-atlas", out="without.tsv")
    assert "# atlas_tumours: 150" in Path("with.tsv").read_text()
    assert "# atlas" not in Path("without.tsv").read_text()
