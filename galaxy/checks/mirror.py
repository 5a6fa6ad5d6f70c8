"""A server on loopback that holds two made-up genes where Ensembl keeps mm10."""

import gzip
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from configuration import EXAMPLES
from server import background, free_port

_GTF = "release-102/gtf/mus_musculus/Mus_musculus.GRCm38.102.gtf.gz"
_CDS = "release-102/fasta/mus_musculus/cds/Mus_musculus.GRCm38.cds.all.fa.gz"


@contextmanager
def ensembl_mirror(folder: Path) -> Iterator[str]:
    _publish(folder / _GTF, gzip.compress((EXAMPLES / "genes.gtf").read_bytes()))
    _publish(folder / _CDS, (EXAMPLES / "cds.fa.gz").read_bytes())
    port = free_port()
    command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", str(port)]
    with background(command, folder / "requests.log", {}, port):
        yield f"http://127.0.0.1:{port}"


def _publish(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    checksum = subprocess.check_output(["sum"], input=content).decode().strip()
    path.with_name("CHECKSUMS").write_text(f"{checksum} {path.name}\n")
