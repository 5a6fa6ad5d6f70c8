"""A driver that the atlas lacks is doubted less where the cohort's other drivers are new too."""

import numpy as np
import polars as pl
import pytest

from gust_models.atlas.atlas import load_atlas
from gust_models.calling.posterior import with_prior


def probability_of_a_new_gene(others_are_known):
    own = np.array([[0.5, 0, 0.5], *[[0.99, 0, 0.01]] * 20])
    atlas_columns = ("odds", "prior", "hotspot", "gain", "loss", "role")
    values = pl.Series([None, *[1.0 if others_are_known else None] * 20], dtype=pl.Float64)
    genes = pl.DataFrame({f"atlas_{name}": values for name in atlas_columns}).with_columns(
        altering=5, expected_altering=0.1, cohort_tumours=50, p_false=0.0
    )
    return with_prior(genes, own, load_atlas().weights, 1)[0, :2].sum()


def test_new_drivers_make_another_likelier():
    assert probability_of_a_new_gene(others_are_known=True) < 0.4
    assert probability_of_a_new_gene(others_are_known=False) == pytest.approx(0.5, abs=0.01)
