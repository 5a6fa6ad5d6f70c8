"""A model as users meet it: forests, with where they came from and how good they are."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gust_models import __version__
from gust_models.errors import GustError, UsageError
from gust_models.files.estimators import load_estimator, save_estimator
from gust_models.forest.forest import Forest
from gust_models.methods import DEFAULT, METHODS, RULES, Method, method_named
from gust_models.selection.tables import FEATURES
from gust_models.tracking import registered_file
from gust_models.vocabulary import ROLES

FORMAT_VERSION = 1
HUMAN_MODEL, MOUSE_MODEL = "gust-human", "gust-mouse"
MODEL_FILE = "model.skops"
BUNDLED_PREFIX = "bundled:"
ACCURACY_UNKNOWN = "accuracy unknown"


@dataclass(frozen=True)
class Provenance:
    name: str
    method: str
    rule: str
    feature_version: int
    accuracy: str = ACCURACY_UNKNOWN
    params: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)
    # Each input's name and SHA-256.
    inputs: dict[str, str] = field(default_factory=dict)
    # The `cohort_id` of each table that it was trained on, with that cohort's name.
    cohorts: dict[str, str] = field(default_factory=dict)
    source_id: str | None = None
    gust_version: str = __version__


@dataclass(frozen=True)
class Model:
    """A gene is scored by the first of the forests whose features it has."""

    forests: tuple[Forest, ...]
    provenance: Provenance
    # As `models:/NAME/NUMBER`, if it was fetched from MLflow.
    version: str | None = None

    @property
    def method(self) -> Method:
        return method_named(self.provenance.method)

    @property
    def own_features(self) -> tuple[str, ...]:
        """The columns that its trainer added to the feature tables."""
        return tuple(name for name in self.forests[0].features if name not in FEATURES.schema)

    @cached_property
    def id(self) -> str:
        """The same for the same forests, which two skops files of them would not be."""
        digest = hashlib.sha256()
        for forest in self.forests:
            digest.update(" ".join(forest.features).encode())
            for array in (*forest.trees.arrays().values(), forest.rescaling, forest.weights):
                digest.update(b"" if array is None else np.ascontiguousarray(array).tobytes())
        return f"m{digest.hexdigest()[:12]}"

    def score(self, genes: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities as [gene, role], and which forest gave them; NaN and -1 if none could."""
        probabilities, used = np.full((len(genes), len(ROLES)), np.nan), np.full(len(genes), -1)
        for index, forest in enumerate(self.forests):
            rows = forest.matrix(genes)
            chosen = (used < 0) & np.isfinite(rows).all(axis=1)
            probabilities[chosen], used[chosen] = forest.probabilities(rows[chosen]), index
        return probabilities, used

    def require_match(self, facts: Mapping[str, Any]) -> None:
        """`facts` are a feature table's."""
        ours = self.provenance
        if facts.get("method") != ours.method:
            raise GustError(
                f"the model is for --method {ours.method}, but the features were made with "
                f"--method {facts.get('method')}"
            )
        if facts.get("feature_version") != ours.feature_version:
            raise GustError(
                f"the model reads version {ours.feature_version} of the features, but the table "
                f"has version {facts.get('feature_version')}; remake the older of the "
                "two, with `gust featurize` or `gust train-human`"
            )

    def stored(self) -> "StoredModel":
        return StoredModel(self)


class StoredModel:
    """What a skops file holds: arrays and text. MLflow can serve it like any classifier."""

    def __init__(self, model: Model) -> None:
        self.format_version = FORMAT_VERSION
        self.model_id = model.id
        self.provenance = json.dumps(asdict(model.provenance))
        self.forests = [forest.stored() for forest in model.forests]

    def model(self) -> Model:
        forests = tuple(Forest.from_stored(forest) for forest in self.forests)
        return Model(forests, Provenance(**json.loads(self.provenance)))

    def predict_proba(self, features: Any) -> np.ndarray:
        """[gene, (OG, TSG, PG)] for a pandas or polars frame of a feature table's rows."""
        model, rows = self.model(), pl.DataFrame(features)
        return model.score(
            FEATURES.conform(rows).with_columns(map(rows.get_column, model.own_features))
        )[0]

    def predict(self, features: Any) -> np.ndarray:
        """The likeliest role. `gust predict` also minds q-values and too few mutations."""
        return np.array(ROLES)[self.predict_proba(features).argmax(axis=1)]


def save_model(model: Model, path: str | Path) -> None:
    save_estimator(model.stored(), Path(path))


def load_model(location: Model | str | Path, method: Method | str = DEFAULT) -> Model:
    """Open a skops file, `models:/NAME@ALIAS`, `models:/NAME/VERSION` or `bundled:NAME`.

    `method` chooses among the bundled models of one name.
    """
    if isinstance(location, Model):
        return location
    if str(location).startswith(BUNDLED_PREFIX):
        location = bundled_model(str(location).removeprefix(BUNDLED_PREFIX), method)
    with registered_file(str(location)) as (path, version):
        stored = load_estimator(path, StoredModel)
    try:
        if stored.format_version > FORMAT_VERSION:
            raise GustError(f"{location} was written by a later GUST; upgrade to read it")
        model = StoredModel.model(stored)
        _check(model, stored.model_id)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise GustError(f"{location} is a damaged model: {error}") from error
    return replace(model, version=version)


def bundled_model(name: str, method: Method | str) -> Path:
    if name not in (HUMAN_MODEL, MOUSE_MODEL):
        raise UsageError(f"the bundled models are {HUMAN_MODEL} and {MOUSE_MODEL}, not '{name}'")
    return Path(str(files("gust_models.bundled") / f"{name}.{method_named(method)}.skops"))


def model_for_species(species: str) -> str:
    """Species without a model of their own take the human one, which knows no gene."""
    return BUNDLED_PREFIX + (MOUSE_MODEL if species == "mouse" else HUMAN_MODEL)


def _check(model: Model, stated_id: str) -> None:
    provenance = model.provenance
    if not model.forests or provenance.rule not in RULES or provenance.method not in METHODS:
        raise ValueError("it has no forest, or an unknown method")
    if provenance.name not in (HUMAN_MODEL, MOUSE_MODEL):
        raise ValueError("it has an unknown name")
    numeric = {column.name for column in FEATURES.columns if column.kind in (int, float)}
    numeric.update(provenance.params.get("own_features", ()))
    for forest in model.forests:
        forest.check()
        if not numeric.issuperset(forest.features):
            raise ValueError("it reads features that GUST does not make")
    if model.id != stated_id:
        raise ValueError("its trees were changed after it was saved")
