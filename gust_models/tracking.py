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
    contextmanager,
    nullcontext,
    redirect_stderr,
)
from dataclasses import dataclass, field, replace
from io import StringIO
from pathlib import Path
from typing import Any

from gust_models import __version__
from gust_models.errors import GustError, UsageError

REGISTRY_PREFIX = "models:/"
DEFAULT_STORE = "sqlite:///mlflow.db"
LATEST_ALIAS, BASELINE_ALIAS = "newest", "baseline"
# The tag of a version that was made elsewhere, and is registered only as a source or a baseline.
IMPORTED = "imported"

ATLAS_FILE = "atlas.zip"
_MODEL_FILE = "model.skops"
_REGISTERED = re.compile(r"models:/(?P<name>[^/@]+)(?:@(?P<alias>[\w-]+)|/(?P<version>\w+))")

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
    model: object | None = None  # an estimator or a file, registered as a new version
    params: Mapping[str, Any] = field(default_factory=dict)
    metrics: Mapping[str, float] = field(default_factory=dict)
    files: Sequence[Path] = ()
    inputs: Sequence[Path] = ()
    tags: Mapping[str, str] = field(default_factory=dict)
    # The `model_id` tag and the estimator of the version that this one was made from.
    source: "Run | None" = None


@dataclass(frozen=True)
class Scored:
    """The model that an evaluation scored: a registered `version`, or else a run to look for."""

    model: Run
    version: str | None
    test_set: str
    is_bundled: bool


def record(run: Run, scored: Scored | None = None) -> str:
    """Record a run whose files are already safe on disk, and say where. A failure only warns."""
    try:
        with _client() as client:
            # Under `mlflow run`, MLflow has opened a run, which the first record fills.
            if scored:
                run = _attach_scores(client, run, scored)
            version = _record(client, run, os.environ.pop("MLFLOW_RUN_ID", None))
    except Exception as error:  # whatever MLflow's stores raise must not cost a trained model
        log.warning("MLflow at %s failed: %s", _store_name(), _first_line(error))
        return "Not recorded in MLflow; the files are complete."
    what = f"{run.name} version {version}" if version else f"a run of {run.name}"
    return f"Recorded {what} in MLflow ({_store_name()})."


@contextmanager
def registered_file(location: str, file: str = _MODEL_FILE) -> Iterator[tuple[Path, str | None]]:
    """A local path for a file or for `models:/NAME@ALIAS`, and which version that is."""
    if not location.startswith(REGISTRY_PREFIX):
        yield Path(location), None
        return
    if not (named := _REGISTERED.fullmatch(location)):
        raise UsageError(f"write {location} as models:/NAME@ALIAS or models:/NAME/VERSION")
    with tempfile.TemporaryDirectory() as folder:
        try:
            version = _download(folder, file, **named.groupdict())
        except Exception as error:
            raise GustError(
                f"cannot fetch {location} from MLflow at {_store_name()}: {_first_line(error)}"
            ) from error
        yield Path(folder, file), version


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(folder: str, file: str, name: str, alias: str | None, version: str | None) -> str:
    """Only the file: MLflow's own loader would trust the types that the model lists."""
    if (database := _database_file()) and not database.exists():
        raise FileNotFoundError("there is no such store; set MLFLOW_TRACKING_URI to the right one")
    with _client() as client:
        from mlflow.artifacts import download_artifacts

        if alias:
            version = client.get_model_version_by_alias(name, alias).version
        elif version == "latest":
            version = max(client.get_latest_versions(name), key=lambda v: int(v.version)).version
        source = client.get_model_version_download_uri(name, version)
        download_artifacts(f"{source}/{file}", dst_path=folder, tracking_uri=client.tracking_uri)
    return f"{REGISTRY_PREFIX}{name}/{version}"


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


def _attach_scores(client: Any, run: Run, scored: Scored) -> Run:
    """MLflow compares versions by their own runs, so each test set's metrics go there too."""
    from mlflow.entities import Metric

    name, _, number = (scored.version or "").removeprefix(REGISTRY_PREFIX).rpartition("/")
    name, version = name or scored.model.name, number or _find_version(client, scored.model)
    if scored.is_bundled:
        version = version or _record(client, scored.model)
        client.set_registered_model_alias(name, BASELINE_ALIAS, version)
    if not version:
        return run
    # Two sets that share a name must not share their metrics.
    test_set = re.sub(r"[^\w -]", "_", scored.test_set)[:80] + "-" + _joint_hash(run.inputs)[:6]
    now = int(time.time() * 1000)
    if own_run := client.get_model_version(name, version).run_id:
        scores = [Metric(f"{test_set}/{key}", value, now, 0) for key, value in run.metrics.items()]
        client.log_batch(own_run, scores)
    params = {**run.params, "model_version": f"{REGISTRY_PREFIX}{name}/{version}"}
    return replace(run, title=f"{name} version {version} on {scored.test_set}", params=params)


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
    folder = (database.parent / "mlruns" / name).as_uri() if database else None
    return str(client.create_experiment(name, folder))


def _log_inputs(client: Any, run_id: str, inputs: Sequence[Path]) -> dict[str, str]:
    """Keep each input's hash, and return one hash of them all as a parameter."""
    if not inputs:
        return {}
    hashes = [{"file": path.name, "sha256": file_hash(path)} for path in inputs]
    client.log_dict(run_id, {"inputs": hashes}, "inputs.json")
    return {"inputs_sha256": _joint_hash(inputs)}


def _joint_hash(inputs: Sequence[Path]) -> str:
    return hashlib.sha256("".join(sorted(map(file_hash, inputs))).encode()).hexdigest()


def _register(client: Any, run: Run, opened: Any, tags: Mapping[str, str]) -> str:
    if isinstance(run.model, Path):
        client.log_artifact(opened.run_id, str(run.model), "model")
    else:
        _log_estimator(client, opened.run_id, run.model)
    if not client.search_registered_models(f"name = '{run.name}'"):
        client.create_registered_model(run.name)
    source = f"{opened.artifact_uri}/model"
    version = client.create_model_version(run.name, source, opened.run_id, dict(tags)).version
    if IMPORTED not in tags:
        client.set_registered_model_alias(run.name, LATEST_ALIAS, version)
    return str(version)


def _log_estimator(client: Any, run_id: str, estimator: object) -> None:
    import mlflow.sklearn

    kind = type(estimator)
    with tempfile.TemporaryDirectory() as folder:
        mlflow.sklearn.save_model(
            estimator,
            folder,
            serialization_format="skops",
            skops_trusted_types=[f"{kind.__module__}.{kind.__qualname__}"],
            # Not GUST itself: a package of that name on an index would be someone else's.
            pip_requirements=["skops"],
        )
        client.log_artifacts(run_id, folder, "model")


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

        store = _store()
        if database := _database_file():
            store = _parsed(store).set(database=str(database)).render_as_string()
        yield MlflowClient(store)


def _one_at_a_time() -> AbstractContextManager[object]:
    """Two processes that create one SQLite store at once would each migrate it, and break it."""
    from filelock import FileLock

    database = _database_file()
    if database and os.access(database.parent, os.W_OK):
        return FileLock(f"{database}.lock", timeout=300)
    return nullcontext()


def _database_file() -> Path | None:
    uri = _store()
    return Path(_parsed(uri).database).resolve() if uri.startswith("sqlite:///") else None


def _parsed(uri: str) -> Any:
    from sqlalchemy import make_url

    return make_url(uri)


def _store() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or DEFAULT_STORE


def _store_name() -> str:
    return _without_credentials(_store())


def _first_line(error: Exception) -> str:
    return _without_credentials(str(error).partition("\n")[0])[:200]


def _without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)(?!/)\S*@|\?\S+=\S+", "", text)
