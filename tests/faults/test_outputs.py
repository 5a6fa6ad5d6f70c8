"""Whatever goes wrong, earlier results stay whole and nothing is half written."""

import os
import shutil
import signal
import time
from pathlib import Path

import pytest

from gust_models.files.outputs import staged_folder
from gust_models.files.tables import write_rows
from tests.commands.builders import QUICK, contents, execute, finish, read, start
from tests.faults.builders import step_reading

needs_util_linux = pytest.mark.skipif(
    not (shutil.which("prlimit") and shutil.which("setpriv")), reason="needs prlimit and setpriv"
)


@pytest.fixture
def earlier(cohort, tmp_path):
    """A folder of results by the other method, and what it holds."""
    out = shutil.copytree(cohort.folder / "paper", tmp_path / "out")
    return out, contents(out)


def listing(folder):
    return {path.name for path in Path(folder).iterdir()}


@needs_util_linux
def test_no_room_for_the_results(cohort, earlier):
    out, before = earlier
    limited = ("prlimit", "--fsize=50000", "gust")
    _, err = execute(*limited, "run", *cohort.inputs, *QUICK, "--out", out, status=1)
    assert err == f"gust run: error: cannot write into {out}: File too large\n"
    predict = ("predict", "--features", cohort.table("features"), "--out", out / "genes.tsv")
    assert "cannot write into" in execute(*limited, *predict, status=1)[1]
    assert contents(out) == before and listing(out) == before.keys()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_device(gust, cohort):
    command = step_reading(cohort, "sites", cohort.table("sites"))[:-1]
    assert "No space left on device" in gust(*command, "/dev/full", status=1).err


@needs_util_linux
def test_a_read_only_folder(cohort, earlier):
    out, before = earlier
    # Root gives up its right to ignore permissions.
    unprivileged = ("setpriv", "--bounding-set=-dac_override") if os.geteuid() == 0 else ()
    out.chmod(0o555)
    for target in (out, out / "new"):
        _, err = execute(*unprivileged, "gust", "run", *cohort.inputs, "--out", target, status=1)
        assert err == f"gust run: error: cannot write into {target}: Permission denied\n"
    out.chmod(0o755)
    assert contents(out) == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=repr)
def test_a_run_that_is_stopped_midway(gust, cohort, earlier, stop):
    out, before = earlier
    process = start(
        *("gust", "run", *cohort.inputs, "--method", "paper", "--transfer", *QUICK, "--out", out),
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not any(out.glob(".gust-partial-*/mutations.tsv")):
        time.sleep(0.005)
    process.send_signal(stop)
    if stop == signal.SIGKILL:
        finish(process, -stop)
        assert contents(out, before) == before
        gust("run", *cohort.inputs, *QUICK, "--out", out)
    else:
        assert finish(process, 130)[1] == "gust run: interrupted\n"
        assert contents(out) == before
    assert listing(out) == before.keys()


def test_an_interrupt_while_files_move_does_not_mix_two_results(tmp_path, monkeypatch):
    def interrupted_once(path, target):
        monkeypatch.undo()
        path.replace(target)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), staged_folder(tmp_path, "run") as stage:
        for name in "abc":
            (tmp_path / name).write_text("old")
            (stage / name).write_text("new")
        monkeypatch.setattr(Path, "replace", interrupted_once)
    assert set(contents(tmp_path, "abc").values()) == {b"new"}


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_output_that_is_an_input(gust, cohort, link):
    features = Path(shutil.copy(cohort.table("features"), "features.tsv"))
    if link:
        link(features, "alias")
    out = "alias" if link else features.resolve()
    assert (
        "overwrite an input" in gust("predict", "--features", features, "--out", out, status=2).err
    )
    assert features.read_bytes() == cohort.table("features").read_bytes()


@pytest.mark.parametrize("given", ["calls", "calls/mutations.tsv", None])
def test_a_users_own_mutations_tsv_is_never_overwritten(gust, cohort, given):
    Path("calls").mkdir()
    write_rows(cohort.calls, Path("calls/mutations.tsv"))
    before = contents(Path("calls"))
    inputs = (given, *cohort.reference) if given else cohort.inputs
    assert "overwrit" in gust("annotate", *inputs, "--out", "calls", status=2).err
    assert contents(Path("calls")) == before


def test_a_rerun_removes_stale_files_and_no_file_of_the_users(gust, cohort):
    run = ("run", *cohort.inputs, *QUICK, "--out", "out")
    gust(*run, "--transfer")
    for name in ("notes.txt", "transfer/notes.txt"):
        Path("out", name).write_text("mine")
    Path("out/transfer/metrics.tsv").unlink()
    Path("out/transfer/metrics.tsv").symlink_to("../notes.txt")
    gust(*run)
    assert listing("out/transfer") == {"notes.txt", "metrics.tsv"}
    gust("annotate", *cohort.inputs, "--out", "out")
    assert not listing("out") & {"genes.tsv", "features.tsv", "selection.tsv", "rule_20_20.tsv"}
    assert Path("out/notes.txt").read_text() == Path("out/transfer/notes.txt").read_text() == "mine"


def test_a_rerun_spares_the_model_that_it_was_given(gust, cohort):
    run = ("run", *cohort.inputs, *QUICK, "--out", "out")
    gust(*run, "--transfer")
    gust(*run, "--model", "out/transfer/model.skops")
    assert listing("out/transfer") == {"model.skops"}


@pytest.mark.parametrize(
    "manifest", ['{"annotate": ["../mine", "a/../../mine"]}', "[1]", '{"run": 1}']
)
def test_a_spoilt_list_of_outputs_removes_nothing(gust, cohort, manifest):
    Path("mine").write_text("mine")
    Path("out/a").mkdir(parents=True)
    Path("out/.gust-outputs.json").write_text(manifest)
    gust("annotate", *cohort.inputs, "--out", "out")
    assert Path("mine").exists() and len(read("out/mutations.tsv"))


def test_a_file_where_a_folder_belongs_and_the_reverse(gust, cohort):
    Path("file").write_text("mine")
    assert "is a file" in gust("annotate", *cohort.inputs, "--out", "file", status=2).err
    assert "cannot write" in gust("annotate", *cohort.inputs, "--out", "file/out", status=1).err
    features = cohort.table("features")
    assert "is a folder" in gust("predict", "--features", features, "--out", ".", status=2).err
