"""The steps between annotate and the report, each from files to files."""

from dataclasses import asdict
from pathlib import Path

from gust_models.calling.extras import Extras
from gust_models.calling.predict import predict
from gust_models.calling.rule_20_20 import compare_20_20
from gust_models.calling.tables import AGREEMENT_20_20, GENES, RULE_20_20
from gust_models.cohort.tables import MUTATIONS, SITES, same_cohort
from gust_models.conservation.rates import read_rates
from gust_models.features.featurize import featurize
from gust_models.features.table import FEATURES
from gust_models.files import names
from gust_models.files.outputs import staged_file, staged_folder
from gust_models.files.tables import Table
from gust_models.forest.model import bundled_model, load_model, model_for_species
from gust_models.methods import CallOptions
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.table import SELECTION
from gust_models.workflow.options import ExtraFiles
from gust_models.workflow.summary import Summary, calls_summary


def estimate_selection_files(mutations: Path, sites: Path, out: Path) -> Table:
    with staged_file(out, [mutations, sites]) as stage:
        selection = estimate_selection(MUTATIONS.read(mutations), SITES.read(sites))
        SELECTION.write(selection, stage)
    return selection


def featurize_files(
    mutations: Path, sites: Path, selection: Path, out: Path, conservation: Path | None = None
) -> Table:
    with staged_file(out, filter(None, [mutations, sites, selection, conservation])) as stage:
        features = featurize(
            MUTATIONS.read(mutations),
            SITES.read(sites),
            SELECTION.read(selection),
            read_rates(conservation) if conservation else None,
        )
        FEATURES.write(features, stage)
    return features


def predict_files(
    features: Path,
    out: Path,
    model: str | None = None,
    options: CallOptions | None = None,
    extras: ExtraFiles | None = None,
) -> Summary:
    """Without `model`, the bundled one for the table's species and method."""
    extras = extras or ExtraFiles()
    with staged_file(out, [features, *extras.files, *([Path(model)] if model else [])]) as stage:
        table = FEATURES.read(features)
        facts = same_cohort(table)
        bundled = bundled_model(model_for_species(facts["species"]), facts["method"])
        forests = load_model(model or bundled)
        genes = Extras.read(**asdict(extras)).added_to(predict(table, forests, options))
        GENES.write(genes, stage)
    return calls_summary(genes, forests)


def compare_20_20_files(genes: Path, mutations: Path, out: Path) -> Table:
    with staged_folder(out, "compare-20-20", [genes, mutations]) as stage:
        return write_20_20(GENES.read(genes), MUTATIONS.read(mutations), stage)


def write_20_20(genes: Table, mutations: Table, folder: Path) -> Table:
    rule, agreement = compare_20_20(genes, mutations)
    RULE_20_20.write(rule, folder / names.RULE_FILE)
    AGREEMENT_20_20.write(agreement, folder / names.AGREEMENT_FILE)
    return rule
