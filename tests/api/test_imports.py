import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib import import_module

import pytest

from tests.commands.builders import ROOT

# Users' scripts hold whatever the manual once showed.
ONCE_SHOWN = {
    "annotation.annotate": "annotate_inputs",
    "annotation.options": "InputOptions",
    "api": "CallOptions FEATURES GENES GustError InputOptions MUTATIONS RunOptions SELECTION SITES "
    "Table annotate_inputs build_cohort bundled_model compare_20_20 estimate_selection featurize "
    "load_model predict read_rates run save_model transfer",
    "comparison.compare": "compare_cohorts",
    "comparison.results": "read_results",
    "conservation.rates": "read_rates residue_rates",
    "genes.names": "resolve_names",
    "inputs.calls": "iter_calls read_calls",
    "inputs.options": "ReadOptions",
    "plots.comparison": "hotspots_figure",
    "plots.genes": "qq_figure selection_figure",
    "plots.protein": "protein_figures",
    "plots.spectrum": "spectrum_figure",
    "plots.tumours": "burden_figure oncoplot_figure",
    "reference.assemble": "assemble_reference",
    "reference.consequences": "annotate_variants",
    "reference.named": "open_reference",
    "reference.storage": "save_reference",
    "report.findings": "read_findings",
    "simulation.cohort": "simulate",
    "training.labels": "label_features",
    "training.train": "train",
    "workflow.training": "evaluate_files train_files",
}


@pytest.mark.parametrize("module", ONCE_SHOWN)
def test_paths_that_the_manual_once_showed_still_import(module):
    assert set(ONCE_SHOWN[module].split()) <= set(dir(import_module(f"gust_models.{module}")))


def test_imports_between_subpackages_point_one_way():
    library, needs = ROOT / "gust_models", defaultdict(set)
    for path in library.rglob("*.py"):
        part = path.relative_to(library).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    name = f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".").split(".")
                    if name[0] == "gust_models":
                        needs[part] |= set(name[1:2]) - {part}
    assert "screening" in needs["selection"]
    TopologicalSorter(needs).prepare()  # raises CycleError
