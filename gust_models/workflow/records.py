"""What is kept of a training or a transfer, on disk and in MLflow."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from gust_models.files.tables import write_rows
from gust_models.forest.model import MODEL_FILE, Model
from gust_models.tracking import IMPORTED, Run, file_hash


def input_hashes(paths: Iterable[Path]) -> dict[str, str]:
    return {f"{number} {path.name}": file_hash(path) for number, path in enumerate(paths, 1)}


def model_run(
    model: Model,
    files: Sequence[Path] = (),
    inputs: Sequence[Path] = (),
    source: Model | None = None,
) -> Run:
    """`files` are the run's plots and tables. Without any, the model was made elsewhere."""
    about = model.provenance
    tags = {"model_id": model.id, "method": about.method}
    return Run(
        name=about.name,
        title=_title(model, is_imported=not files),
        model=model.stored(),
        params=about.params,
        metrics=about.metrics,
        files=files,
        inputs=inputs,
        tags=tags if files else {**tags, IMPORTED: "true"},
        source=model_run(source) if source else None,
    )


def _title(model: Model, is_imported: bool) -> str:
    params = model.provenance.params
    own = "".join(f" + {name}" for name in params.get("own_features", ()))
    made = f"{params['kind']} transfer" if "kind" in params else f"{params['rows']:,} labelled rows"
    return f"{'imported: ' * is_imported}{model.provenance.method} method{own}, {made}"


def artifacts(stage: Path, out: Path) -> list[Path]:
    """Where the files in `stage` will lie, but for the model, which is registered instead."""
    return [out / path.name for path in sorted(stage.iterdir()) if path.name != MODEL_FILE]


def write_metrics(metrics: dict[str, float], folder: Path) -> None:
    rows = pl.DataFrame({"metric": list(metrics), "value": list(map(float, metrics.values()))})
    write_rows(rows, folder / "metrics.tsv")
