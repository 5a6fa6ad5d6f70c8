"""Average site counts of a codon and of an intron, from real sequence."""

import gzip
from pathlib import Path

import numpy as np
import polars as pl

from gust_models.reference.bases import encode
from gust_models.reference.sites import count_sites, count_splice_sites
from recipes.gene_models import read_gene_models

_CDS_FILES = {"human": "human.GRCh38.partial.cds.fa.gz", "mouse": "mouse.GRCm38.partial.cds.fa.gz"}


def site_averages(data: Path) -> dict[str, list[list[float]]]:
    """[96, 4] averages: a codon of each species, and the four essential bases of an intron."""
    averages = {name: _per_codon(data / "reference" / file) for name, file in _CDS_FILES.items()}
    averages["intron"] = _per_intron(data / "reference")
    return {name: counts.round(6).tolist() for name, counts in averages.items()}


def _per_codon(path: Path) -> np.ndarray:
    """Each gene counts once, by its longest sequence."""
    longest: dict[str, str] = {}
    for header, sequence in _records(path):
        gene = header.partition("gene_symbol:")[2].split()[0]
        if len(sequence) % 3 == 0 and set(sequence) <= set("ACGT"):
            longest[gene] = max(longest.get(gene, ""), sequence, key=len)
    codons = sum(len(sequence) // 3 - 1 for sequence in longest.values())
    return count_sites(list(longest.values())).sum(axis=0) / codons


def _per_intron(folder: Path) -> np.ndarray:
    """From human chromosome 18. Splice sites are too conserved to need a mouse figure."""
    [(_, chromosome)] = _records(folder / "GRCh38.chr18.fa.gz")
    introns = (
        read_gene_models(folder / "hg38.gencodeBasicV28.genePred.txt.gz", "GRCh38")
        .filter(pl.col("chrom") == "18", pl.col("exon_ends").list.len() > 1)
        .select(
            first=pl.col("exon_ends").list.head(pl.col("exon_ends").list.len() - 1),
            last=pl.col("exon_starts").list.slice(1),
        )
        .explode("first", "last")
        .unique()
    )
    first, last = introns["first"].to_numpy(), introns["last"].to_numpy() - 2
    places = np.concatenate([first, first + 1, last - 1, last])
    triplets = encode(chromosome.encode())[places[:, None] + [-1, 0, 1]]
    return count_splice_sites(np.zeros_like(places), triplets, 1)[0] / len(introns)


def _records(path: Path) -> list[tuple[str, str]]:
    records = gzip.decompress(path.read_bytes()).decode().split(">")[1:]
    parts = (record.partition("\n") for record in records)
    return [(header, lines.replace("\n", "").upper()) for header, _, lines in parts]
