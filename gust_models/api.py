"""The library's front door: `from gust_models import api as gust`. See docs/python.md."""

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.options import InputOptions
from gust_models.calling.predict import predict
from gust_models.calling.rule_20_20 import compare_20_20
from gust_models.calling.tables import GENES
from gust_models.conservation.rates import read_rates
from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.forest.model import bundled_model, load_model, save_model
from gust_models.methods import CallOptions
from gust_models.screening.cohort import build_cohort
from gust_models.screening.tables import MUTATIONS, SITES
from gust_models.selection.estimate import estimate_selection
from gust_models.selection.featurize import featurize
from gust_models.selection.tables import FEATURES, SELECTION
from gust_models.training.transfer import transfer
from gust_models.workflow.options import RunOptions
from gust_models.workflow.run import run

__all__ = [
    "FEATURES",
    "GENES",
    "MUTATIONS",
    "SELECTION",
    "SITES",
    "CallOptions",
    "GustError",
    "InputOptions",
    "RunOptions",
    "Table",
    "annotate_inputs",
    "build_cohort",
    "bundled_model",
    "compare_20_20",
    "estimate_selection",
    "featurize",
    "load_model",
    "predict",
    "read_rates",
    "run",
    "save_model",
    "transfer",
]
