"""Pruning and shifting against the mouse paper's rules, written out naively."""

import tracemalloc

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import zscore

from gust_models.files.tables import Table
from gust_models.forest.forest import QUANTILE_LEVELS
from gust_models.forest.model import HUMAN_MODEL, bundled_model, load_model
from gust_models.forest.trees import LEAF
from gust_models.selection.tables import FEATURES
from gust_models.training.adaptation import pairwise_distances, prune, search_ranges, shift
from gust_models.training.transfer import transfer
from tests.forest.builders import fitted_forest

SEEDS, SIZES = st.integers(0, 10**6), st.sampled_from([8, 25, 60])


class Target:
    """Genes whose features have drifted from the source's. Some are twins."""

    def __init__(self, seed, genes):
        rng = np.random.default_rng(seed + 1)
        rows = rng.normal(0.4, 1.3, (genes, 4)).round(1)[rng.integers(0, genes, genes)]
        self.rows = rows.astype(np.float32).astype(float)
        self.scores, self.everyone = zscore(self.rows), np.arange(genes)

    def spread(self, genes):
        return pdist(self.scores[genes]).mean()

    def split(self, genes, feature, threshold):
        goes_left = self.rows[genes, feature] <= threshold
        return genes[goes_left], genes[~goes_left]

    def cost(self, genes, feature, threshold):
        sides = self.split(genes, feature, threshold)
        return sum(map(self.spread, sides)) if min(map(len, sides)) >= 2 else np.inf


def nested(trees, node, is_cut=lambda node: False):
    if trees.feature[node] == LEAF or is_cut(node):
        return trees.value[node].tolist()
    children = [nested(trees, side[node], is_cut) for side in (trees.left, trees.right)]
    return trees.feature[node], trees.threshold[node], *children


def genes_at_splits(trees, target):
    pending = [(root, target.everyone) for root in trees.roots]
    for node, genes in pending:
        if trees.feature[node] != LEAF:
            sides = target.split(genes, trees.feature[node], trees.threshold[node])
            pending += zip((trees.left[node], trees.right[node]), sides, strict=True)
            yield node, genes, sides


@given(SEEDS, SIZES)
def test_pruning_equals_brute_force(seed, genes):
    _, trees, _ = fitted_forest(seed, max_depth=4)
    target = Target(seed, genes)
    cuts = {
        node
        for node, here, sides in genes_at_splits(trees, target)
        if min(map(len, sides)) < 2 or target.spread(here) < min(map(target.spread, sides))
    }
    pruned = prune(trees, target.rows, pairwise_distances(target.rows))
    pruned.check(features=4, outputs=3)
    expected = [nested(trees, root, cuts.__contains__) for root in trees.roots]
    assert [nested(pruned, root) for root in pruned.roots] == expected


@given(SEEDS, SIZES)
def test_shifting_equals_brute_force(seed, genes):
    _, trees, source = fitted_forest(seed, max_depth=3)
    target = Target(seed, genes)
    low, high = search_ranges(trees, np.quantile(source, QUANTILE_LEVELS, axis=0), target.rows)
    shifted = shift(trees, target.rows, pairwise_distances(target.rows), low, high)
    for node, here, _ in genes_at_splits(shifted, target):
        feature, old, new = trees.feature[node], trees.threshold[node], shifted.threshold[node]
        values = target.rows[here, feature]
        cuts = [low[node], *values[(low[node] <= values) & (values <= high[node])]]
        least = min(target.cost(here, feature, cut) for cut in cuts)
        assert low[node] <= new <= high[node]
        assert target.cost(here, feature, new) == pytest.approx(least, abs=1e-6)
        if target.cost(here, feature, old) == least:
            assert new == old


def test_the_search_runs_to_the_same_quantile_of_the_target_and_a_tenth_beyond():
    _, trees, _ = fitted_forest(0)
    source = np.tile(np.linspace(-4, 4, len(QUANTILE_LEVELS))[:, None], 4)
    low, high = search_ranges(trees, source, source + 2)
    inner = trees.feature != LEAF
    assert np.allclose(low[inner], trees.threshold[inner] - 0.2)
    assert np.allclose(high[inner], trees.threshold[inner] + 2.2)


def test_20000_target_genes_fit_in_bounded_memory(cohort, record_property):
    features = FEATURES.read(cohort.table("features", "paper"))
    scorable = features.rows.filter(pl.col("missense") >= 5)
    noise = pl.Series(np.random.default_rng(0).normal(0, 0.3, 20_000))
    rows = scorable.sample(20_000, with_replacement=True, seed=0).with_columns(
        pl.col("log_omega") + noise
    )
    source = load_model(bundled_model(HUMAN_MODEL, "paper"))
    tracemalloc.start()
    model = transfer(source, [Table(rows, features.facts)]).model
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    record_property("measured", f"{peak / 1e6:.0f} MB")
    assert model.provenance.metrics["target_genes"] == 20_000
    assert len(model.forests[-1].trees.roots) == 400
    # All pairs of them would take 3,200 MB.
    assert peak < 250e6
