"""Damaged, foreign and pickled models give one line and no output."""

import gzip
import json
import os
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier

from gust_models.errors import GustError
from gust_models.files import estimators
from gust_models.forest.model import HUMAN_MODEL, bundled_model, load_model
from tests.faults.builders import refusal

SOUND = bundled_model(HUMAN_MODEL, "paper")


class LeavesATrace:
    def __reduce__(self):
        return os.mkdir, ("trace",)


class Stranger:
    pass


@pytest.fixture
def refused(gust, cohort):
    features = cohort.table("features", "paper")
    return lambda: refusal(gust, "predict", "--features", features, "--model", "m", "--out", "out")


FOREIGN = {
    "pickle": (lambda: pickle.dumps(LeavesATrace()), "is a pickle"),
    "text pickle": (lambda: pickle.dumps(LeavesATrace(), protocol=0), "not a GUST model"),
    "packed pickle": (lambda: gzip.compress(pickle.dumps(LeavesATrace())), "not a GUST model"),
    "empty": (bytes, "not a GUST model"),
    "cut short": (lambda: SOUND.read_bytes()[:-1000], "damaged"),
    "scikit-learn": (lambda: skops.io.dumps(DummyClassifier()), "holds a DummyClassifier"),
    "untrusted type": (lambda: skops.io.dumps(Stranger()), "Untrusted"),
}


@pytest.mark.parametrize("kind", FOREIGN)
def test_a_foreign_file(refused, kind):
    content, message = FOREIGN[kind]
    Path("m").write_bytes(content())
    assert message in refused() and not Path("trace").exists()


def test_no_file_a_folder_and_a_file_that_unpacks_too_far(refused, monkeypatch):
    assert "No such file" in refused()
    Path("m").mkdir()
    assert "directory" in refused()
    Path("m").rmdir()
    monkeypatch.setattr(estimators, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile("m", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("schema.json", bytes(2 * 10**6))
    assert "unpacks to over" in refused()


def set_root(name, value):
    return lambda stored: np.put(stored.forests[0]["trees"][name], 0, value)


def set_provenance(**changes):
    def change(stored):
        stored.provenance = json.dumps(json.loads(stored.provenance) | changes)

    return change


TAMPERED = {
    "threshold": (set_root("threshold", 0.123), "changed after it was saved"),
    "loop": (set_root("left", 0), "do not form trees"),
    "link outside": (set_root("right", 10**8), "do not form trees"),
    "feature outside": (set_root("feature", 99), "does not have"),
    "votes": (set_root("value", np.nan), "values are missing"),
    "statistics": (lambda s: s.forests[0].update(roc_counts=np.zeros(3)), "incomplete"),
    "no forest": (lambda s: s.forests.clear(), "no forest"),
    "no provenance": (lambda s: delattr(s, "provenance"), "damaged"),
    "rule": (set_provenance(rule="always"), "unknown method"),
    "later format": (lambda s: setattr(s, "format_version", 99), "later GUST"),
    "stranger inside": (lambda s: setattr(s, "extra", Stranger()), "Untrusted"),
}


@pytest.mark.parametrize("kind", TAMPERED)
def test_tampered_contents(refused, kind):
    tamper, message = TAMPERED[kind]
    stored = load_model(SOUND).stored()
    tamper(stored)
    skops.io.dump(stored, "m")
    assert message in refused()


@given(st.floats(0, 1, exclude_max=True), st.integers(0, 7))
def test_a_flipped_bit_never_changes_a_model(tmp_path_factory, where, bit):
    content = bytearray(SOUND.read_bytes())
    content[int(where * len(content))] ^= 1 << bit
    path = tmp_path_factory.getbasetemp() / "flipped.skops"
    path.write_bytes(content)
    try:
        opened = load_model(path)
    except GustError:
        return
    sound = load_model(SOUND)
    assert (opened.id, opened.provenance) == (sound.id, sound.provenance)
