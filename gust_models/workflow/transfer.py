"""The transfer-mouse step on files."""

from collections.abc import Sequence
from pathlib import Path

from gust_models.files.outputs import staged_folder
from gust_models.files.tables import write_rows
from gust_models.forest.model import (
    BUNDLED_PREFIX,
    HUMAN_MODEL,
    MODEL_FILE,
    Model,
    load_model,
    save_model,
)
from gust_models.methods import ATLAS
from gust_models.screening.tables import same_cohort
from gust_models.selection.tables import FEATURES
from gust_models.tracking import record
from gust_models.training.transfer import Transferred, transfer
from gust_models.workflow.records import artifacts, input_hashes, model_run, write_metrics


def transfer_files(
    features: Sequence[Path],
    out: Path,
    model: str | None = None,
    kind: str | None = None,
    tracking: bool = True,
) -> tuple[Model, str | None]:
    """Carry over `model`, or the bundled human one. Returns the new model, and what MLflow did."""
    with staged_folder(
        out, "transfer-mouse", [*features, *([Path(model)] if model else [])]
    ) as stage:
        targets = [FEATURES.read(path) for path in features]
        source = load_model(
            model or BUNDLED_PREFIX + HUMAN_MODEL, same_cohort(targets[0])["method"]
        )
        transferred = transfer(source, targets, kind, input_hashes(features))
        write_transfer(transferred, source, stage, with_plot=True)
        files = artifacts(stage, out)
    recorded = record(model_run(transferred.model, files, features, source)) if tracking else None
    return transferred.model, recorded


def write_transfer(transferred: Transferred, source: Model, folder: Path, with_plot: bool) -> None:
    folder.mkdir(exist_ok=True)
    save_model(transferred.model, folder / MODEL_FILE)
    write_metrics(transferred.model.provenance.metrics, folder)
    write_rows(transferred.comparison, folder / "distributions.tsv")
    if with_plot:
        from gust_models.plots.style import save_figure
        from gust_models.plots.training import distributions_figure

        forest = source.forests[-1]
        figure = distributions_figure(
            forest.features, forest.quantiles, transferred.target_quantiles
        )
        save_figure(figure, folder / "distributions.png")


def describe_transfer(model: Model) -> str:
    about = model.provenance
    metrics = about.metrics
    if about.params["kind"] == ATLAS:
        return (
            f"Transfer by the atlas ({about.params['atlas']}): {metrics['atlas_genes']:,} mutated "
            "genes take evidence from their human orthologues. The forest itself is unchanged."
        )
    ks, feature = max((ks, name[3:]) for name, ks in metrics.items() if name.startswith("ks_"))
    return (
        f"Transfer ({about.params['kind']}) to {metrics['target_genes']:,} genes: "
        f"{metrics['nodes_pruned']:,} nodes pruned, {metrics['thresholds_moved']:,} thresholds "
        f"moved, {metrics['calls_changed']:,} calls changed. "
        f"The species differ most in {feature} (KS distance {ks:.2f}). "
        f"{about.params.get('caveat', '')}"
    ).rstrip()
