import hashlib
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gust_models.forest.model import load_model
from tests.commands.builders import execute, finish, read, start, succeed
from tests.tracking.builders import SMALL, client_of, labelled_rows, silent_port


@pytest.fixture(scope="module")
def lab(cohort, tmp_path_factory):
    """Two trained versions; then transfers of the first, and twice of the bundled model."""
    folder = tmp_path_factory.mktemp("lab")
    rows = labelled_rows(folder / "rows.tsv")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        for seed in (1, 2):
            succeed("train-human", rows, *SMALL, "--seed", seed, "--out", f"human{seed}")
        source = ("--model", "models:/gust-human/1")
        succeed("transfer-mouse", cohort.table("features", "paper"), *source, "--out", "mouse1")
        for out in ("mouse2", "mouse3"):
            succeed("transfer-mouse", cohort.table("features"), "--out", out)
    return folder


@pytest.fixture
def client(gust, lab, monkeypatch):
    client = client_of(lab / "mlflow.db")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", client.tracking_uri)
    return client


def run_of(client, name, version):
    return client.get_run(client.get_model_version(name, version).run_id)


def test_a_training_is_a_run_with_parameters_metrics_plots_and_hashes(client, lab):
    first, second = (run_of(client, "gust-human", version) for version in (1, 2))
    assert first.info.status == "FINISHED"
    assert (first.data.params["seed"], second.data.params["seed"]) == ("1", "2")
    assert first.data.metrics == dict(read(lab / "human1/metrics.tsv").rows())
    assert first.data.metrics.keys() == second.data.metrics.keys() >= {"accuracy", "og_auc"}
    files = Path(first.info.artifact_uri.removeprefix("file://"))
    assert files.is_relative_to(lab) and (files / "roc.png").is_file()
    digest = hashlib.sha256((lab / "rows.tsv").read_bytes()).hexdigest()
    assert json.loads((files / "inputs.json").read_text())["inputs"][0]["sha256"] == digest
    assert not list(lab.rglob("*.pkl"))


def test_a_mouse_version_names_its_source_which_is_imported_once(client):
    sources = [client.get_model_version("gust-mouse", n).tags["source_version"] for n in (1, 2, 3)]
    assert sources == [f"models:/gust-human/{n}" for n in (1, 3, 3)]
    assert load_model("models:/gust-mouse/2").provenance.source_id == load_model(sources[1]).id
    # The imported model must not displace the lab's own.
    assert int(client.get_model_version_by_alias("gust-human", "newest").version) == 2


def test_predict_follows_an_alias_and_names_the_version(gust, client, cohort, lab):
    predict = ("predict", "--features", cohort.table("features", "paper"), "--model")
    for version in (1, 2):
        client.set_registered_model_alias("gust-human", "champion", version)
        gust(*predict, lab / f"human{version}/model.skops", "--out", "file.tsv")
        gust(*predict, "models:/gust-human@champion", "--out", "a")
        lines = Path("a").read_text().splitlines()
        lines.remove(f"# model_version: models:/gust-human/{version}")
        assert lines == Path("file.tsv").read_text().splitlines()
    assert load_model("models:/gust-mouse/latest").id == load_model(lab / "mouse3/model.skops").id


@pytest.mark.parametrize(
    ("model", "status"),
    [("gust-human@none", 1), ("gust-human/9", 1), ("x'--/1", 1), ("gust-human", 2)],
)
def test_an_unknown_version_is_one_line(gust, client, cohort, model, status):
    given = ("--features", cohort.table("features"), "--model", f"models:/{model}", "--out", "out")
    (line,) = gust("predict", *given, status=status).err.splitlines()
    assert model in line and not Path("out").exists()


def test_fetching_creates_no_store(gust, cohort):
    given = ("--features", cohort.table("features"), "--model", "models:/gust-human/1")
    assert "no such store" in gust("predict", *given, "--out", "out", status=1).err
    assert not list(Path().iterdir())


def test_mlflows_own_loaders_open_a_version(gust, client, cohort):
    import mlflow

    features, uri = cohort.table("features", "paper"), "models:/gust-human/2"
    gust("predict", "--features", features, "--model", uri, "--out", "genes.tsv")
    genes = pd.read_csv("genes.tsv", sep="\t", comment="#").dropna(subset="p_pg")
    expected = genes[["p_og", "p_tsg", "p_pg"]].to_numpy()
    assert np.allclose(mlflow.sklearn.load_model(uri).predict_proba(genes), expected, atol=1e-4)
    roles = mlflow.pyfunc.load_model(uri).predict(genes)
    assert list(roles) == list(np.array(["OG", "TSG", "PG"])[expected.argmax(axis=1)])


def test_an_evaluation_names_its_set_and_registers_nothing(gust, client, lab):
    model = ("--model", "models:/gust-human/2")
    gust("evaluate", lab / "rows.tsv", *model, "--name", "it's ours", "--out", "out")
    (run,) = client.search_runs([client.get_experiment_by_name("gust-evaluation").experiment_id])
    assert run.data.params["evaluation_set"] == "it's ours" and run.data.metrics["accuracy"] > 0.9
    assert len(client.search_registered_models()) == 2


def test_two_runs_create_and_share_one_store(tmp_path):
    rows = labelled_rows(tmp_path / "rows.tsv")
    train = ("gust", "train-human", rows, *SMALL, "--out")
    runs = [start(*train, out, cwd=tmp_path) for out in "ab"]
    assert [finish(run)[1] for run in runs] == ["", ""]
    versions = client_of(tmp_path / "mlflow.db").search_model_versions()
    assert sorted(int(version.version) for version in versions) == [1, 2]


@pytest.mark.parametrize(("listens", "password"), [(False, "s3cret"), (True, "s3@cret")])
def test_a_server_that_is_down_costs_no_model_and_shows_no_password(
    cohort, tmp_path, listens, password
):
    rows = labelled_rows(tmp_path / "rows.tsv")
    fetch = ("--features", cohort.table("features"), "--model", "models:/gust-human/1")
    with silent_port(listens) as port:
        env = {
            "MLFLOW_TRACKING_URI": f"http://me:{password}@127.0.0.1:{port}",
            "MLFLOW_HTTP_REQUEST_TIMEOUT": "1",
            "NO_PROXY": "127.0.0.1",
        }
        out, warning = execute("gust", "train-human", rows, *SMALL, "--out", tmp_path, env=env)
        _, error = execute("gust", "predict", *fetch, "--out", tmp_path / "g", env=env, status=1)
    assert "Not recorded" in out and load_model(tmp_path / "model.skops")
    for message in (warning, error):
        assert f"127.0.0.1:{port}" in message and len(message.splitlines()) == 1
    assert "cret" not in out + warning + error


def test_a_damaged_store_costs_no_model(gust, tmp_path):
    Path("mlflow.db").write_text("no database" * 100)
    done = gust("train-human", labelled_rows(tmp_path / "rows.tsv"), *SMALL, "--out", "out")
    assert "Not recorded" in done.out and load_model("out/model.skops")


def test_telemetry_is_off_whatever_the_environment_says(gust, client, monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "false")
    load_model("models:/gust-human/latest")
    assert os.environ["MLFLOW_DISABLE_TELEMETRY"] == "true"


def test_the_results_name_the_version_that_made_them(gust, client, cohort):
    gust("run", *cohort.inputs, "--model", "models:/gust-human/3", "--out", "out")
    assert "# model_version: models:/gust-human/3\n" in Path("out/genes.tsv").read_text()
    assert "<code>models:/gust-human/3</code>" in Path("out/report.html").read_text()


def test_a_bundled_model_has_a_name(gust, cohort):
    for method in ("default", "paper"):
        predict = ("predict", "--features", cohort.table("features", method), "--out", "genes.tsv")
        gust(*predict, "--model", "bundled:gust-human")
        assert Path("genes.tsv").read_bytes() == cohort.table("genes", method).read_bytes()
    assert "gust-human and gust-mouse" in gust(*predict, "--model", "bundled:rat", status=2).err


def test_versions_and_one_baseline_carry_the_scores_of_one_test_set(gust):
    rows = labelled_rows(Path("rows.tsv"))
    gust("train-human", rows, *SMALL, "--out", "model")
    for model, out in (("bundled:gust-human", "2"),) * 2 + (("models:/gust-human/1", "1"),):
        said = gust("evaluate", rows, "--model", model, "--name", "ours", "--out", out).out
        assert "Recorded" in said and ("training included rows.tsv" in said) == (out == "1")
    client = client_of(Path("mlflow.db"))
    aliases = client.get_registered_model("gust-human").aliases
    assert {name: int(n) for name, n in aliases.items()} == {"newest": 1, "baseline": 2}
    assert len(client.search_model_versions()) == 2
    runs = client.search_runs([client.get_experiment_by_name("gust-evaluation").experiment_id])
    assert {run.info.run_name for run in runs} == {f"gust-human version {n} on ours" for n in "12"}
    key = f"ours-{runs[0].data.params['inputs_sha256'][:6]}/accuracy"
    for version in "12":
        written = dict(read(f"{version}/metrics.tsv").rows())["accuracy"]
        assert run_of(client, "gust-human", version).data.metrics[key] == written


@pytest.mark.parametrize(
    ("folder", "store"),
    [("me@lab 1", ""), ("a%20b 5%", ""), ("why?", ""), ("plain", "sqlite:///mlflow.db?timeout=60")],
)
def test_a_store_works_in_any_folder_and_with_options(gust, tmp_path, monkeypatch, folder, store):
    Path(folder).mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", store)
    done = gust("train-human", labelled_rows(Path("rows.tsv")), *SMALL, "--out", "out")
    assert "Recorded gust-human version 1" in done.out
    assert load_model("models:/gust-human@newest").id == load_model("out/model.skops").id
    assert Path("mlflow.db").is_file() and Path("mlruns").is_dir()
    assert list(tmp_path.iterdir()) == [tmp_path / folder]


def test_an_earlier_store_that_names_its_files_by_plain_path_still_opens(gust, tmp_path):
    client_of(Path("mlflow.db")).create_experiment("gust-human", str(tmp_path / "old runs"))
    gust("train-human", labelled_rows(Path("rows.tsv")), *SMALL, "--out", "out")
    assert load_model("models:/gust-human/1").id == load_model("out/model.skops").id
    assert list(Path("old runs").rglob("model.skops"))
