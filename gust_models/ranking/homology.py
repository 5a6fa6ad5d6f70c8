"""Furney's conservation and paralogue scores, and Gorlov's count of orthologues."""

import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.compressed import MAX_WHOLE_FILE_BYTES
from gust_models.files.delimited import headings, read_user_table
from gust_models.files.fasta import read_fasta
from gust_models.progress import progress
from gust_models.ranking.genes import (
    NAME_COLUMNS,
    GeneIndex,
    column_name,
    headerless_batches,
    matched,
    name_key,
    of_species,
    with_numbers,
)
from gust_models.ranking.tables import CONSERVATION_PREFIX, PARALOGUE_SCORE
from gust_models.threads import thread_count

MAX_E_VALUE = 1e-10
SELF = "self"
_OWN_PROTEOME = (SELF, "paralogue", "paralog")
_HIT_COLUMNS = {
    "protein": ["qseqid", "qaccver"],
    "subject": ["sseqid", "saccver"],
    "evalue": ["evalue"],
    "score": ["score", "bitscore"],
    "target": ["target", "species"],
}
_OUTFMT_6 = {"protein": 0, "subject": 1, "evalue": 10, "score": 11}
_FAMILY_COLUMNS = {**NAME_COLUMNS, "family": ["HID", "HomoloGene ID"], "taxon": ["tax_id"]}
_HOMOLOGENE_DATA = {"family": 0, "taxon": 1, "id": 2, "symbol": 3}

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


def read_hits(path: Path, target: str | None) -> pl.DataFrame:
    """The significant hits: protein, subject, score, and the `target` proteome."""
    if headings(path, _HIT_COLUMNS):
        rows = read_user_table(path, _HIT_COLUMNS, ["protein", "subject", "evalue", "score"])
    else:
        rows = pl.concat(headerless_batches(path, _OUTFMT_6, "BLAST or DIAMOND's --outfmt 6"))
    if target:
        rows = rows.with_columns(target=pl.lit(target))
    if "target" not in rows.columns or rows["target"].has_nulls():
        raise UsageError(f"{path} does not say what was searched; give it as --hits SPECIES=FILE")
    rows = with_numbers(rows, ["evalue", "score"], path)
    significant = rows.filter((pl.col("evalue") <= MAX_E_VALUE) & (pl.col("score") > 0))
    names = {name: column_name(name) for name in rows["target"].unique()}
    return significant.select("protein", "subject", "score", pl.col("target").replace(names))


def conservation_scores(
    hits: pl.DataFrame, targets: Sequence[str], index: GeneIndex
) -> pl.DataFrame:
    """The closest homologue's score over the protein's score against itself; 0 without one.

    A gene is judged by its longest protein, and its other isoforms are no paralogues.
    """
    own_names = (*_OWN_PROTEOME, column_name(index.species))
    hits = hits.with_columns(name_key(pl.col("protein")), name_key(pl.col("subject")))
    hits = hits.with_columns(row=index.find(hits["protein"]), other=index.find(hits["subject"]))
    is_own = pl.col("target").is_in(own_names)
    is_self = pl.col("protein") == pl.col("subject")
    selves = hits.filter(is_own & is_self).drop_nulls("row").sort("score", "protein")
    selves = selves.unique("row", keep="last").select("row", "protein", self_score="score")
    if selves.is_empty():
        raise GustError(
            "the hits hold no known protein's hit on itself, which the scores are divided by; add "
            "--hits self=FILE, and --proteome or --genes to tie protein ids to genes"
        )
    scored = hits.join(selves, on=["row", "protein"]).with_columns(
        share=(pl.col("score") / pl.col("self_score")).clip(upper_bound=1).round(4)
    )
    if strange := set(hits["target"]).difference(scored["target"]):
        raise GustError(
            f"no query among the hits in {min(strange)} has a hit on itself; "
            "search every proteome with the same proteins, under the same ids"
        )
    columns = {
        CONSERVATION_PREFIX + target: pl.col("target") == target
        for target in sorted(set(targets).difference(own_names))
    } | {PARALOGUE_SCORE: is_own & pl.col("other").ne_missing(pl.col("row"))}
    best = {name: pl.col("share").filter(of).max().fill_null(0) for name, of in columns.items()}
    return index.spread(scored.group_by("row").agg(**best))


def orthologue_counts(path: Path, index: GeneIndex) -> pl.DataFrame:
    """How many other species have a gene in each gene's HomoloGene family."""
    if headings(path, _FAMILY_COLUMNS):
        rows = read_user_table(path, _FAMILY_COLUMNS, ["family", "taxon"])
    else:
        rows = pl.concat(headerless_batches(path, _HOMOLOGENE_DATA, "NCBI's homologene.data"))
    rows = rows.with_columns(orthologue_count=pl.col("taxon").n_unique().over("family") - 1)
    found = of_species(matched(index.locate(rows), path), index.species, path)
    return index.spread(found.group_by("row").agg(pl.col("orthologue_count").max()))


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
