"""Named references, against a server on loopback that is laid out as Ensembl's."""

import gzip
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gust_models.errors import GustError, UsageError
from gust_models.reference import named
from gust_models.reference.catalogue import NAMES, find_release
from gust_models.reference.named import open_reference
from tests.reference.builders import two_genes, write_inputs

GTF = "release-102/gtf/mus_musculus/Mus_musculus.GRCm38.102.gtf.gz"
CDS = "release-102/fasta/mus_musculus/cds/Mus_musculus.GRCm38.cds.all.fa.gz"
COMMAND = ["build-reference", "--named", "mm10", "--out"]


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """The server's folder, and the paths that it has been asked for."""
    root, requests = tmp_path / "site", []
    for source, name in zip(write_inputs(tmp_path, two_genes()), (GTF, CDS), strict=False):
        path = root / name
        path.parent.mkdir(parents=True)
        path.write_bytes(gzip.compress(source.read_bytes()))
        total = subprocess.check_output(["sum"], input=path.read_bytes()).decode().strip()
        path.with_name("CHECKSUMS").write_text(f"00001     1 README\n{total} {path.name}\n")

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("GUST_ENSEMBL_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("GUST_CACHE", str(tmp_path / "cache"))
        yield root, requests
        server.shutdown()


def test_a_name_is_fetched_once_and_can_be_saved_to_a_file(gust, site):
    assert "2 genes (mouse, GRCm38)" in gust(*COMMAND, "x.ref").out
    assert open_reference("GRCM38").genes.equals(open_reference("x.ref").genes)
    assert len(site[1]) == 4


def test_parallel_jobs_share_one_download(site, tmp_path):
    command = [sys.executable, "-m", "gust_tools", *COMMAND]
    jobs = [subprocess.Popen([*command, tmp_path / f"{n}.ref"]) for n in range(3)]
    assert [job.wait() for job in jobs] == [0, 0, 0]
    assert site[1].count(f"/{GTF}") == 1
    assert len({(tmp_path / f"{n}.ref").read_bytes() for n in range(3)}) == 1


def test_a_filled_cache_is_neither_written_to_nor_needs_the_server(site, tmp_path):
    open_reference("mm10")
    for lock in (tmp_path / "cache").glob("*.lock"):
        lock.unlink()
    site[1].clear()
    changed = (tmp_path / "cache").stat().st_mtime_ns
    assert len(open_reference("mm10").genes) == 2
    assert (site[1], (tmp_path / "cache").stat().st_mtime_ns) == ([], changed)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "does not match"),
        (lambda path: path.write_bytes(path.read_bytes()[::-1]), "does not match"),
        (lambda path: path.unlink(), "not found"),
        (lambda path: path.with_name("CHECKSUMS").write_text("<html>"), "does not list"),
    ],
)
def test_a_failed_download_caches_nothing_and_tells_how_to_build(
    gust, site, tmp_path, spoil, cause
):
    spoil(site[0] / CDS)
    error = gust(*COMMAND, "x.ref", status=1).err
    assert cause in error
    assert "gust build-reference --annotation Mus_musculus.GRCm38.102.gtf.gz --cds" in error
    assert [path for path in (tmp_path / "cache").iterdir() if path.suffix != ".lock"] == []


def test_an_oversized_download_is_cut_off(monkeypatch):
    monkeypatch.setattr(named, "MAX_DOWNLOAD_BYTES", 10)
    with pytest.raises(GustError, match="larger than"):
        open_reference("mm10")


def test_a_cache_that_cannot_be_made_is_told(monkeypatch, tmp_path):
    monkeypatch.setenv("GUST_CACHE", str(tmp_path / "genes.gtf" / "cache"))
    with pytest.raises(GustError, match="set GUST_CACHE"):
        open_reference("mm10")


def test_a_damaged_cache_says_what_to_delete(tmp_path):
    open_reference("mm10")
    next((tmp_path / "cache").glob("*.ref")).write_text("damaged")
    with pytest.raises(GustError, match=r"GRCm38.*delete it"):
        open_reference("mm10")


def test_an_unknown_name_lists_the_known():
    assert all(map(find_release, NAMES))
    with pytest.raises(UsageError, match="mm10, mm39"):
        open_reference("mm11")


def test_the_checksum_is_that_of_the_sum_command():
    data = bytes(range(256)) * 999 + b"\xff" * 70_000
    expected = int(subprocess.check_output(["sum"], input=data).split()[0])
    assert named.bsd_sum(data[1000:], named.bsd_sum(data[:1000])) == expected
