"""MLflow: records of training and transfer, and models fetched from its registry."""

import hashlib
import logging
import os
import re
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stderr
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Any

from gust_models import __version__
from gust_models.errors import GustError

REGISTRY_PREFIX = "models:/"
DEFAULT_STORE = "sqlite:///mlflow.db"
LATEST_ALIAS = "newest"

# MLflow reads these when it is imported. Its own retries would hold a run for minutes.
_SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
}
_DEFAULTS = {
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "20",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "GIT_PYTHON_REFRESH": "quiet",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """One training, transfer or evaluation. `name` is its experiment and its registered model."""

    name: str
    title: str
    model: object | None = None  # the estimator, registered as a new version
    params: Mapping[str, Any] = field(default_factory=dict)
    metrics: Mapping[str, float] = field(default_factory=dict)
    files: Sequence[Path] = ()
    inputs: Sequence[Path] = ()
    tags: Mapping[str, str] = field(default_factory=dict)
    # The `model_id` tag and the estimator of the version that this one was made from.
    source: "Run | None" = None


def record(run: Run) -> str:
    """Record a run whose files are already safe on disk, and say where. A failure only warns."""
    try:
        with _store() as mlflow:
            version = _record(mlflow, run)
    except Exception as error:  # whatever MLflow's stores raise must not cost a trained model
        log.warning("MLflow at %s failed: %s", _store_name(), _first_line(error))
        return "Not recorded in MLflow; the files are complete."
    what = f"{run.name} version {version}" if version else f"a run of {run.name}"
    return f"Recorded {what} in MLflow ({_store_name()})."


@contextmanager
def model_file(location: str) -> Iterator[Path]:
    """A local path for a file, `models:/NAME@ALIAS` or `models:/NAME/VERSION`."""
    if not location.startswith(REGISTRY_PREFIX):
        yield Path(location)
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            if (database := _database_file()) and not database.exists():
                raise FileNotFoundError("there is no such store")
            with _store() as mlflow:
                # Only the file: MLflow's own loader would trust the types that the model lists.
                fetched = mlflow.artifacts.download_artifacts(location, dst_path=folder)
        except Exception as error:
            raise GustError(
                f"cannot fetch {location} from MLflow at {_store_name()}: {_first_line(error)}"
            ) from error
        yield Path(fetched, "model.skops")


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _record(mlflow: Any, run: Run) -> str | None:
    tags = {**run.tags, "gust_version": __version__}
    if run.source:
        version = _find_version(mlflow, run.source) or _record(mlflow, run.source)
        tags["source_version"] = f"{REGISTRY_PREFIX}{run.source.name}/{version}"
    # Under `mlflow run`, MLflow has already opened a run for us to fill.
    if "MLFLOW_RUN_ID" not in os.environ or run.tags.get("imported"):
        opened = mlflow.MlflowClient().create_run(mlflow.set_experiment(run.name).experiment_id)
        run_id = opened.info.run_id
    else:
        run_id = os.environ["MLFLOW_RUN_ID"]
    with mlflow.start_run(run_id, run_name=run.title, tags=tags) as active:
        given = active.data.params
        mlflow.log_params({key: value for key, value in run.params.items() if key not in given})
        mlflow.log_metrics(dict(run.metrics))
        if run.inputs:
            hashes = [{"file": path.name, "sha256": file_hash(path)} for path in run.inputs]
            mlflow.log_dict({"inputs": hashes}, "inputs.json")
            joint = "".join(sorted(entry["sha256"] for entry in hashes))
            mlflow.log_param("inputs_sha256", hashlib.sha256(joint.encode()).hexdigest())
        for path in run.files:
            mlflow.log_artifact(str(path))
        return _register(mlflow, run, tags) if run.model is not None else None


def _register(mlflow: Any, run: Run, tags: Mapping[str, str]) -> str:
    kind = type(run.model)
    logged = mlflow.sklearn.log_model(
        run.model,
        name=run.name,
        serialization_format="skops",
        skops_trusted_types=[f"{kind.__module__}.{kind.__qualname__}"],
        pip_requirements=[f"gust-suite>={__version__}"],
    )
    version = mlflow.register_model(logged.model_uri, run.name, tags=dict(tags)).version
    mlflow.MlflowClient().set_registered_model_alias(run.name, LATEST_ALIAS, version)
    return str(version)


def _find_version(mlflow: Any, run: Run) -> str | None:
    versions = mlflow.MlflowClient().search_model_versions(f"name = '{run.name}'")
    same = [v.version for v in versions if v.tags.get("model_id") == run.tags["model_id"]]
    return str(same[0]) if same else None


@contextmanager
def _store() -> Iterator[Any]:
    os.environ.update({**_DEFAULTS, **os.environ, **_SETTINGS})
    # MLflow narrates on stderr, where users expect only our own messages.
    with _one_at_a_time(), warnings.catch_warnings(action="ignore"), redirect_stderr(StringIO()):
        import mlflow

        before = os.environ.get("MLFLOW_TRACKING_URI")
        database = _database_file()
        mlflow.set_tracking_uri(before or f"sqlite:///{database}")
        try:
            yield mlflow
        finally:
            mlflow.set_tracking_uri(before)
            os.environ.pop("MLFLOW_EXPERIMENT_ID", None)


def _one_at_a_time() -> AbstractContextManager[object]:
    """Two processes that create one SQLite store at once would each migrate it, and break it."""
    from filelock import FileLock

    database = _database_file()
    if database and os.access(database.parent, os.W_OK):
        return FileLock(f"{database}.lock", timeout=300)
    return nullcontext()


def _database_file() -> Path | None:
    uri = os.environ.get("MLFLOW_TRACKING_URI") or DEFAULT_STORE
    return Path(uri.removeprefix("sqlite:///")).resolve() if uri.startswith("sqlite:///") else None


def _store_name() -> str:
    return _without_credentials(os.environ.get("MLFLOW_TRACKING_URI") or DEFAULT_STORE)


def _first_line(error: Exception) -> str:
    return _without_credentials(str(error).partition("\n")[0])[:200]


def _without_credentials(text: str) -> str:
    return re.sub(r"://[^/\s]*@", "://", text)
