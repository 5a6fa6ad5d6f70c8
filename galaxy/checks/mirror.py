"""A server on loopback that holds two made-up genes where Ensembl keeps mm10 and mm39."""

import gzip
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from configuration import EXAMPLES
from server import background, free_port

_RELEASES = {102: "Mus_musculus.GRCm38", 112: "Mus_musculus.GRCm39"}


@contextmanager
def ensembl_mirror(folder: Path) -> Iterator[str]:
    annotation = gzip.compress((EXAMPLES / "genes.gtf").read_bytes())
    sequences = (EXAMPLES / "cds.fa.gz").read_bytes()
    for number, stem in _RELEASES.items():
        release = folder / f"release-{number}"
        _publish(release / f"gtf/mus_musculus/{stem}.{number}.gtf.gz", annotation)
        _publish(release / f"fasta/mus_musculus/cds/{stem}.cds.all.fa.gz", sequences)
    port = free_port()
    command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", str(port)]
    with background(command, folder / "requests.log", {}, port):
        yield f"http://127.0.0.1:{port}"


def _publish(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    checksum = subprocess.check_output(["sum"], input=content).decode().strip()
    path.with_name("CHECKSUMS").write_text(f"{checksum} {path.name}\n")
