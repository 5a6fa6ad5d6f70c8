"""Proteomes as FASTA, and DIAMOND searches between them."""

import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.compressed import MAX_WHOLE_FILE_BYTES
from gust_models.files.fasta import read_fasta
from gust_models.progress import progress
from gust_models.properties.homology import MAX_E_VALUE
from gust_models.threads import thread_count

_HEADER_FIELDS = {
    "protein": r"^(?:(?:sp|tr)\|)?([^\s|]+)",
    "id": r"GeneID[=:](\d+)",
    "ensembl": r"(?:\bgene:|\|)(ENS[A-Z]*G\d+)",
    "symbol": r"(?:\bGN=|\bgene_symbol:|\[gene=)([^\s\]]+)",
}
# Masking and composition corrections would change a protein's score against itself.
_SEARCH = f"""blastp --sensitive --masking 0 --comp-based-stats 0 --evalue {MAX_E_VALUE}
    --max-target-seqs 25 --quiet --outfmt 6 qseqid sseqid score""".split()
_MAX_RECORD_BYTES = 1 << 24
_HIT_SCHEMA = {"protein": pl.String, "subject": pl.String, "score": pl.Float64}


def read_proteome(path: Path) -> pl.DataFrame:
    """`protein`, its `sequence`, and the gene's names from UniProt, Ensembl or NCBI headers."""
    entries = read_fasta(path, _MAX_RECORD_BYTES, MAX_WHOLE_FILE_BYTES)
    texts = [[part.decode(errors="replace") for part in entry] for entry in entries]
    records = pl.DataFrame(texts, ["header", "sequence"], orient="row")
    proteins = records.select(
        pl.col("sequence").str.replace_all("[^A-Z]", ""),
        **{name: pl.col("header").str.extract(field) for name, field in _HEADER_FIELDS.items()},
    ).filter((pl.col("sequence") != "") & pl.col("protein").is_not_null())
    if not proteins["sequence"].str.contains("[EFILPQ]").any():
        raise GustError(f"{path} holds no protein sequence; give amino acids, not nucleotides")
    return proteins.unique("protein", keep="first", maintain_order=True)


def search(queries: pl.DataFrame, targets: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """DIAMOND's hits in each target proteome, with the columns of `read_hits`."""
    if not shutil.which("diamond"):
        raise GustError("DIAMOND is not on the PATH; install it, or give its results with --hits")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_fasta(queries, folder / "queries.fa")
        searches = progress(targets.items(), "DIAMOND", len(targets))
        return pl.concat(_search_one(folder, target, proteins) for target, proteins in searches)


def _search_one(folder: Path, target: str, proteins: pl.DataFrame) -> pl.DataFrame:
    _write_fasta(proteins, folder / "target.fa")
    _diamond(folder, "makedb", "--quiet", "--in", "target.fa", "--db", "target")
    _diamond(folder, *_SEARCH, "--query", "queries.fa", "--db", "target", "--out", "hits.tsv")
    lines = (folder / "hits.tsv").read_text().splitlines()
    hits = pl.DataFrame([line.split("\t") for line in lines], _HIT_SCHEMA, orient="row")
    return hits.with_columns(target=pl.lit(target))


def _diamond(folder: Path, *arguments: str) -> None:
    command = ["diamond", *arguments, "--threads", str(thread_count())]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise GustError(f"DIAMOND failed: {cause}")


def _write_fasta(proteins: pl.DataFrame, path: Path) -> None:
    records = proteins.select("protein", "sequence").iter_rows()
    path.write_text("".join(f">{name}\n{sequence}\n" for name, sequence in records), "utf-8")
