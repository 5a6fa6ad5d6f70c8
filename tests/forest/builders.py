import numpy as np
from sklearn.ensemble import RandomForestClassifier

from gust_models.forest.trees import Trees


def fitted_forest(seed, genes=60, trees=3, **options):
    """A scikit-learn forest on four features with ties, the same as Trees, and its rows."""
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(genes, 4)).round(1)
    roles = np.digitize(rows[:, 0] + rows[:, 1] * rng.random(genes), [-0.5, 0.5])
    roles[:3] = 0, 1, 2
    forest = RandomForestClassifier(trees, random_state=seed, **options).fit(rows, roles)
    return forest, Trees.from_sklearn(forest.estimators_), rows
