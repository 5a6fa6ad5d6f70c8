from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.forest.trees import LEAF
from tests.forest.builders import fitted_forest


@given(st.integers(0, 10**6), st.sampled_from([1, 4, 100]))
def test_trees_predict_as_scikit_learn_does(seed, leaf_size):
    forest, trees, rows = fitted_forest(seed, min_samples_leaf=leaf_size)
    rng = np.random.default_rng(seed)
    on_thresholds = rng.choice(trees.threshold, (100, 4))
    rows = np.concatenate([rows, rng.normal(0, 3, (100, 4)), on_thresholds])
    trees.check(features=4, outputs=3)
    assert np.array_equal(trees.leaves(rows) - trees.roots, forest.apply(rows))
    assert np.allclose(trees.predict(rows), forest.predict_proba(rows), atol=1e-6)


def test_more_rows_than_one_batch_and_no_rows():
    forest, trees, _ = fitted_forest(0, trees=50)
    rows = np.random.default_rng(0).normal(size=(3000, 4))
    assert np.allclose(trees.predict(rows), forest.predict_proba(rows), atol=1e-6)
    assert trees.predict(rows[:0]).shape == (0, 3)


@given(st.integers(0, 10**6), st.sampled_from(["roots", "left", "right"]), st.integers(-3, 99))
def test_any_changed_link_is_noticed(seed, name, target):
    _, trees, _ = fitted_forest(0)
    links = getattr(trees, name).copy()
    places = np.arange(len(links)) if name == "roots" else np.flatnonzero(trees.feature != LEAF)
    place = places[seed % len(places)]
    links[place] = target + (target == links[place])
    with pytest.raises(ValueError, match="do not form trees"):
        replace(trees, **{name: links}).check(features=4, outputs=3)
