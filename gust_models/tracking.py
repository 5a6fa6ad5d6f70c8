"""MLflow: records of training and transfer, and models fetched from its registry."""

import hashlib
import logging
import os
import re
import tempfile
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import (
    AbstractContextManager,
    closing,
    contextmanager,
    nullcontext,
    redirect_stderr,
    suppress,
)
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Any

from gust_models import __version__
from gust_models.errors import GustError, UsageError

REGISTRY_PREFIX = "models:/"
DEFAULT_STORE = "sqlite:///mlflow.db"
LATEST_ALIAS = "newest"
# The tag of a version that was made elsewhere, and is registered only as another's source.
IMPORTED = "imported"

_MODEL_FILE = "model.skops"
_REGISTERED = re.compile(r"models:/(?P<name>[^/@]+)(?:@(?P<alias>[\w-]+)|/(?P<version>\w+))")
_SOURCE_OF_VERSION = """
    SELECT source FROM model_versions WHERE workspace = 'default' AND name = ?1 AND version IN (
        ?2,
        (SELECT version FROM registered_model_aliases
         WHERE workspace = 'default' AND name = ?1 AND alias = ?3)
    )
"""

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
        with _client() as client:
            # Under `mlflow run`, MLflow has opened a run, which the first record fills.
            version = _record(client, run, os.environ.pop("MLFLOW_RUN_ID", None))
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
    if not (named := _REGISTERED.fullmatch(location)):
        raise UsageError(f"write {location} as models:/NAME@ALIAS or models:/NAME/VERSION")
    with tempfile.TemporaryDirectory() as folder:
        try:
            path = _local_file(**named.groupdict()) or _download(location, folder)
        except Exception as error:
            raise GustError(
                f"cannot fetch {location} from MLflow at {_store_name()}: {_first_line(error)}"
            ) from error
        yield path


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _local_file(name: str, alias: str | None, version: str | None) -> Path | None:
    """Where a SQLite store keeps a version. Asking it directly saves importing MLflow."""
    database = _database_file()
    if not database or os.environ.keys() & {"MLFLOW_REGISTRY_URI", "MLFLOW_WORKSPACE"}:
        return None
    if not database.exists():
        raise FileNotFoundError("there is no such store; set MLFLOW_TRACKING_URI to the right one")
    import sqlite3

    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as store,
    ):
        for (source,) in store.execute(_SOURCE_OF_VERSION, (name, version, alias)):
            if (path := Path(source, _MODEL_FILE)).is_file():
                return path
    return None


def _download(location: str, folder: str) -> Path:
    """Only the file: MLflow's own loader would trust the types that the model lists."""
    with _client() as client:
        from mlflow.artifacts import download_artifacts

        store = client.tracking_uri
        registry = os.environ.get("MLFLOW_REGISTRY_URI", store)
        fetched = download_artifacts(
            location, dst_path=folder, tracking_uri=store, registry_uri=registry
        )
    return Path(fetched, _MODEL_FILE)


def _record(client: Any, run: Run, opened_id: str | None = None) -> str | None:
    from mlflow.entities import Metric, Param, RunTag

    link = {}
    if run.source:
        source = _find_version(client, run.source) or _record(client, run.source)
        link["source_version"] = f"{REGISTRY_PREFIX}{run.source.name}/{source}"
    tags = {**link, **run.tags, "gust_version": __version__}
    with _mlflow_run(client, run.name, opened_id) as opened:
        run_id, now = opened.info.run_id, int(time.time() * 1000)
        params = {**run.params, **link, **_log_inputs(client, run_id, run.inputs)}
        client.log_batch(
            run_id,
            [Metric(key, float(value), now, 0) for key, value in run.metrics.items()],
            [Param(key, str(params[key])) for key in params.keys() - opened.data.params.keys()],
            [RunTag(*pair) for pair in {**tags, "mlflow.runName": run.title}.items()],
        )
        for path in run.files:
            client.log_artifact(run_id, str(path))
        return _register(client, run, opened.info, tags) if run.model is not None else None


@contextmanager
def _mlflow_run(client: Any, experiment: str, opened_id: str | None) -> Iterator[Any]:
    opened = (
        client.get_run(opened_id)
        if opened_id
        else client.create_run(
            _experiment_id(client, experiment), tags={"mlflow.source.name": "gust"}
        )
    )
    status = "FAILED"
    try:
        yield opened
        status = "FINISHED"
    finally:
        client.set_terminated(opened.info.run_id, status)


def _experiment_id(client: Any, name: str) -> str:
    if experiment := client.get_experiment_by_name(name):
        if experiment.lifecycle_stage == "deleted":
            client.restore_experiment(experiment.experiment_id)
        return str(experiment.experiment_id)
    # A local store keeps its files beside it, not in whichever folder first used it.
    database = _database_file()
    folder = str(database.parent / "mlruns" / name) if database else None
    return str(client.create_experiment(name, folder))


def _log_inputs(client: Any, run_id: str, inputs: Sequence[Path]) -> dict[str, str]:
    """Keep each input's hash, and return one hash of them all as a parameter."""
    if not inputs:
        return {}
    hashes = [{"file": path.name, "sha256": file_hash(path)} for path in inputs]
    client.log_dict(run_id, {"inputs": hashes}, "inputs.json")
    joint = "".join(sorted(entry["sha256"] for entry in hashes))
    return {"inputs_sha256": hashlib.sha256(joint.encode()).hexdigest()}


def _register(client: Any, run: Run, opened: Any, tags: Mapping[str, str]) -> str:
    import mlflow.sklearn

    kind = type(run.model)
    with tempfile.TemporaryDirectory() as folder:
        mlflow.sklearn.save_model(
            run.model,
            folder,
            serialization_format="skops",
            skops_trusted_types=[f"{kind.__module__}.{kind.__qualname__}"],
            # Not GUST itself: a package of that name on an index would be someone else's.
            pip_requirements=["skops"],
        )
        client.log_artifacts(opened.run_id, folder, "model")
    if not client.search_registered_models(f"name = '{run.name}'"):
        client.create_registered_model(run.name)
    source = f"{opened.artifact_uri}/model"
    version = client.create_model_version(run.name, source, opened.run_id, dict(tags)).version
    if IMPORTED not in tags:
        client.set_registered_model_alias(run.name, LATEST_ALIAS, version)
    return str(version)


def _find_version(client: Any, run: Run) -> str | None:
    same = f"name = '{run.name}' and tag.model_id = '{run.tags['model_id']}'"
    versions = [int(found.version) for found in client.search_model_versions(same)]
    return str(max(versions)) if versions else None


@contextmanager
def _client() -> Iterator[Any]:
    """A client of our own leaves alone whatever the calling program does with MLflow."""
    os.environ.update({**_DEFAULTS, **os.environ, **_SETTINGS})
    # MLflow narrates on stderr, where users expect only our own messages.
    with _one_at_a_time(), warnings.catch_warnings(action="ignore"), redirect_stderr(StringIO()):
        from mlflow import MlflowClient

        database = _database_file()
        yield MlflowClient(f"sqlite:///{database}" if database else _store())


def _one_at_a_time() -> AbstractContextManager[object]:
    """Two processes that create one SQLite store at once would each migrate it, and break it."""
    from filelock import FileLock

    database = _database_file()
    if database and os.access(database.parent, os.W_OK):
        return FileLock(f"{database}.lock", timeout=300)
    return nullcontext()


def _database_file() -> Path | None:
    uri = _store()
    return Path(uri.removeprefix("sqlite:///")).resolve() if uri.startswith("sqlite:///") else None


def _store() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or DEFAULT_STORE


def _store_name() -> str:
    return _without_credentials(_store())


def _first_line(error: Exception) -> str:
    return _without_credentials(str(error).partition("\n")[0])[:200]


def _without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)(?!/)\S*@|\?\S+=\S+", "", text)
