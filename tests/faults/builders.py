from pathlib import Path

READERS = {
    "mutations": ("estimate-selection", "mutations", "sites"),
    "sites": ("estimate-selection", "mutations", "sites"),
    "selection": ("featurize", "mutations", "sites", "selection"),
    "features": ("predict", "features"),
    "genes": ("compare-20-20", "genes", "mutations"),
}


def step_reading(cohort, table, path):
    """The command that reads `path` as its `table`, and writes to `out`."""
    command, *tables = READERS[table]
    options = [f"--{name}={path if name == table else cohort.table(name)}" for name in tables]
    return command, *options, "--out", "out"


def refusal(gust, *argv, status=1):
    """The one line that a command fails with, having written nothing to `out`."""
    err = gust(*argv, status=status).err
    assert len(err.splitlines()) == 1 and "unexpected" not in err, err
    assert not Path("out").exists()
    return err
