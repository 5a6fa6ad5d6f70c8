"""Models pass through an MLflow server that the administrator configures."""

import os
from pathlib import Path

import pytest
from configuration import EXAMPLES, write_job_environment
from jobs import dataset, run_tool
from server import background, free_port
from uploads import upload

TOKEN = "made-up-token"


@pytest.fixture
def mlflow_server(galaxy, tmp_path):
    port, programs = free_port(), os.environ["GUST_BIN"]
    command = [f"{programs}/mlflow", "server", "--host", "127.0.0.1", "--port", str(port)]
    command += ["--backend-store-uri", "sqlite:///mlflow.db", "--workers", "1"]
    quiet = {
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "MLFLOW_MODEL_CATALOG_URI": "",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    settings = {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{port}", "MLFLOW_TRACKING_TOKEN": TOKEN}
    with background(command, tmp_path / "mlflow.log", quiet, port):
        write_job_environment(Path(galaxy.folder), settings)
        yield
        write_job_environment(Path(galaxy.folder), {})


def test_a_model_is_recorded_only_on_a_configured_server(galaxy, history, request):
    features, labels = (
        dataset(upload(galaxy, history, EXAMPLES / name, "tabular"))
        for name in ("features.tsv", "labels.tsv")
    )
    training = {"tables": features, "labels": labels, "trees": 20, "folds": 3}

    def train(**more):
        return run_tool(galaxy, history, "gust_train_human", training | more).details

    assert "MLflow" not in train()["stdout"]
    request.getfixturevalue("mlflow_server")
    assert "MLflow" not in train(no_tracking=True)["stdout"]
    recorded = train(seed=7)
    assert "Recorded gust-human version 1" in recorded["stdout"]
    model = {"model|source": "mlflow", "model|address": "models:/gust-human@newest"}
    calling = run_tool(galaxy, history, "gust_predict", {"features": features, **model})
    assert "in 1 cohort" in calling.text("genes")
    assert TOKEN not in str([recorded, calling.details])
