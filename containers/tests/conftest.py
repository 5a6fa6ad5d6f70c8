import pytest

from containers.tests.engine import run, writable


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    return writable(tmp_path_factory.mktemp("work"))


@pytest.fixture(scope="session")
def step(work):
    """Run a command in the image of its name, and insist that it has nothing to warn of."""

    def run_step(command, *options, image=None, network="none"):
        image = image or command.split()[0]
        done = run(image, command, f"--volume={work}:/data", *options, network=network)
        assert done.stderr == ""
        return done.stdout

    return run_step


@pytest.fixture(scope="session")
def chain(step, work):
    """A simulated cohort, taken through the steps from its calls to its drivers."""
    step("gust simulate --oncogenes 25 --suppressors 25 --genes 1500 --out sim")
    cohort = "--mutations cohort/mutations.tsv --sites cohort/sites.tsv"
    step("gust-annotate sim/simulated.maf --reference sim/simulated.ref --out cohort")
    step(f"gust-estimate-selection {cohort} --out cohort/selection.tsv")
    step(f"gust-featurize {cohort} --selection cohort/selection.tsv --out cohort/features.tsv")
    step("gust-predict --features cohort/features.tsv --out cohort/genes.tsv")
    step(
        "gust-compare-20-20 --genes cohort/genes.tsv --mutations cohort/mutations.tsv --out cohort"
    )
    tables = (f"--{name}=cohort/{name}.tsv" for name in ("genes", "mutations", "tumours"))
    step(f"gust-interpret {' '.join(tables)} --set-aside cohort/set_aside.tsv --out cohort")
    return work / "cohort"
