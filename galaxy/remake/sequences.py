"""Test data that hold a made-up genome's sequences."""

import gzip
from pathlib import Path

from gust_models.reference.reference import Reference

_SPECIES = ("simulated", "second", "third")


def write_gene_models(reference: Reference) -> None:
    """Two genes of one exon, each of which is a whole chromosome."""
    sequences = {number: reference.coding_sequence(number) for number in (1, 2)}
    rows = (
        f'{n}\tsimulated\t{kind}\t1\t{len(bases)}\t.\t+\t0\tgene_id "G{n}"; transcript_id "T{n}"; '
        f'gene_name "Gene{n}"; transcript_biotype "protein_coding";\n'
        for n, bases in sequences.items()
        for kind in ("transcript", "CDS")
    )
    Path("genes.gtf").write_text("".join(rows))
    Path("genome.fa").write_text("".join(f">{n}\n{bases}\n" for n, bases in sequences.items()))
    coding = "".join(f">T{n}\n{bases}\n" for n, bases in sequences.items())
    Path("cds.fa.gz").write_bytes(gzip.compress(coding.encode(), mtime=0))


def write_alignments(reference: Reference) -> None:
    """The two named drivers, whose last residues differ in the other species."""
    records = []
    for gene in ("ONC1", "SUP1"):
        protein = reference.protein(reference.genes["gene"].index_of(gene) or 0)
        rows = (protein, protein[:-10] + "A" * 10, protein[:-20] + "G" * 20)
        records += [
            f">{gene}_{name} {gene}\n{row}\n" for name, row in zip(_SPECIES, rows, strict=True)
        ]
    Path("alignments.fa").write_text("".join(records))
    Path("tree.nwk").write_text("(({}:20,{}:20):60,{}:80);\n".format(*_SPECIES))
