import numpy as np
import pytest

from gust_models.reference.storage import save_reference
from gust_models.simulation.cohort import simulate
from gust_models.simulation.mutagen import made_up_reference
from gust_models.simulation.options import Scenario
from tests.comparison.builders import analysed


class Laboratory:
    """Simulates and analyses cohorts on one made-up genome."""

    def __init__(self, folder):
        self.folder = folder
        self.genome = made_up_reference(3000, np.random.default_rng(0))
        save_reference(self.genome, folder / "genome.ref")

    def simulate(self, **options):
        return simulate(Scenario(hypermutators=0, **options), self.genome)

    def analyse(self, name, calls):
        return analysed(self.folder, name, calls, self.folder / "genome.ref")


@pytest.fixture(scope="session")
def laboratory(tmp_path_factory):
    return Laboratory(tmp_path_factory.mktemp("comparison"))


@pytest.fixture(scope="session")
def driven(laboratory):
    return laboratory.simulate(tumours=400, burden=25, oncogenes=60, suppressors=40, seed=1)


@pytest.fixture(scope="session")
def first(laboratory, driven):
    return laboratory.analyse("first", driven.calls)


@pytest.fixture(scope="session")
def second(laboratory):
    """Other drivers, other gene rates and another spectrum."""
    return laboratory.analyse(
        "second", laboratory.simulate(tumours=300, spectrum="tobacco", seed=2).calls
    )
