"""What every image is, and what it holds."""

import pytest

from containers.tests.engine import IMAGES, UID, inspect, run
from gust_models import __version__

LIBRARIES = ("matplotlib", "mlflow", "pysam", "sklearn", "skops")
_MODELS = {"mlflow", "sklearn", "skops"}
HOLDS = {
    "gust-annotate": {"mlflow", "pysam"},
    "gust-estimate-selection": set(),
    "gust-featurize": {"mlflow"},
    "gust-interpret": {"mlflow"},
    "gust-compare-20-20": set(),
    "gust-predict": _MODELS,
    "gust-train-human": _MODELS | {"matplotlib"},
    "gust-transfer-mouse": _MODELS | {"matplotlib"},
    "gust-rankers": _MODELS | {"matplotlib"},
    "gust": _MODELS | {"matplotlib", "pysam"},
}
_INVENTORY = f"""
from importlib.util import find_spec
from pathlib import Path
for name in ("argparse", "edlib", "polars", "gust_models.errors", "gust_tools.cli"):
    assert Path(find_spec(name).cached).exists(), name + " has no bytecode"
print(*filter(find_spec, {LIBRARIES}))
""".replace("'", '"')


@pytest.mark.parametrize("image", IMAGES)
def test_image_is_labelled_unprivileged_and_open_to_any_command(image):
    config = inspect(image)["Config"]
    labels = {key.rpartition(".")[2]: value for key, value in config["Labels"].items()}
    assert (labels["title"], labels["version"], labels["licenses"]) == (image, __version__, "MIT")
    assert config["User"] == "10001:10001"
    assert not config.get("Entrypoint")


@pytest.mark.parametrize("image", IMAGES)
def test_image_holds_only_the_libraries_of_its_step_with_bytecode(image):
    assert set(run(image, f"python -c '{_INVENTORY}'").stdout.split()) == HOLDS[image]


def test_images_share_their_libraries():
    small, middle, whole = (
        inspect(image)["RootFS"]["Layers"] for image in ("gust-featurize", "gust-predict", "gust")
    )
    # The last two layers are GUST and the executable.
    assert small[:-2] == whole[: len(small) - 2]
    assert middle[:-2] == whole[: len(middle) - 2]


def test_the_other_tests_are_really_confined():
    probe = "id -u; id -un || true; ls /sys/class/net; test ! -e $HOME; ! touch /data/x"
    done = run("gust-featurize", probe)
    assert done.stdout.split()[0] == str(UID)
    assert done.stdout.split()[-1:] == ["lo"]
    assert "eth0" not in done.stdout
    assert "Read-only file system" in done.stderr
