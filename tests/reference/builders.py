"""A small random genome with genes on both strands, written as each provider writes it."""

import random
from dataclasses import dataclass
from itertools import product

import polars as pl
from hypothesis import strategies as st

from gust_models.reference.build import build_reference
from gust_models.reference.consequences import annotate_variants

# The standard code as textbooks order it, which is not how the library holds it.
CODE = dict(
    zip(
        map("".join, product("TCAG", repeat=3)),
        "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG",
        strict=True,
    )
)
SENSE = sorted(codon for codon, residue in CODE.items() if residue != "*")
UTR = "CCTCGCCTCGCCTCGCCTCGCCTCGCCTCC"
INTRON = "GTAAGTCTCTGACTCTCTGCCTATTGGTCTATTTTCCCACCCTTAG"


def translate(bases):
    return "".join(CODE[bases[i : i + 3]] for i in range(0, len(bases) - 2, 3))


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


def random_exons(seed, lengths=(31, 36, 29, 24)):
    codons = random.Random(seed).choices(SENSE, k=sum(lengths) // 3 - 2)
    bases = iter("ATG" + "".join(codons) + "TAA")
    return ["".join(next(bases) for _ in range(length)) for length in lengths]


@dataclass
class Gene:
    """One gene on a chromosome of its own. Offsets count along `locus`, on the gene's strand."""

    exons: list
    strand: str = "+"
    number: int = 1
    tag: str = "basic"

    def __post_init__(self):
        self.cds = "".join(self.exons)
        self.locus = UTR + INTRON.join(self.exons) + UTR
        self.genome = self.locus if self.strand == "+" else reverse_complement(self.locus)
        self.chrom, self.symbol = str(self.number), f"Gene{self.number}"
        self.gene_id, self.transcript = f"ENSG{self.number:011}", f"ENST{self.number:011}"
        self.offsets = [
            len(UTR) + len(INTRON) * i + sum(map(len, self.exons[:i]))
            for i in range(len(self.exons))
        ]

    def call(self, offset, removed, alt):
        """The trimmed call that puts `alt` in place of `removed` bases of the locus."""
        ref = self.locus[offset : offset + removed]
        if self.strand == "+":
            return self.chrom, offset + 1, ref, alt
        pos = len(self.locus) - offset - removed + 1
        return self.chrom, pos, reverse_complement(ref), reverse_complement(alt)

    def span(self, offset, length):
        start = self.call(offset, length, "")[1]
        return start, start + length - 1

    def segments(self, stop_apart):
        """(type, start, end, phase), with the stop codon in a row of its own or in the CDS."""
        lengths = [len(exon) for exon in self.exons]
        lengths[-1] -= 3 * stop_apart
        rows = [
            ("CDS", *self.span(offset, length), -sum(lengths[:i]) % 3)
            for i, (offset, length) in enumerate(zip(self.offsets, lengths, strict=True))
        ]
        return [*rows, ("stop_codon", *self.span(len(self.locus) - len(UTR) - 3, 3), 0)]

    def row(self, chrom, kind, attributes, start=1, end=None, phase="."):
        fields = (chrom, "test", kind, start, end or len(self.locus), ".", self.strand, phase)
        return "\t".join(map(str, (*fields, attributes))) + "\n"


def ensembl_gtf(gene):
    own = f'gene_id "{gene.gene_id}"; gene_version "2"; gene_name "{gene.symbol}";'
    both = (
        f'{own} transcript_id "{gene.transcript}"; transcript_biotype "protein_coding"; '
        f'tag "{gene.tag}";'
    )
    rows = [gene.row(gene.chrom, kind, both, *rest) for kind, *rest in gene.segments(True)]
    return "".join(
        [gene.row(gene.chrom, "gene", own), gene.row(gene.chrom, "transcript", both), *rows]
    )


def _gff3(gene, chrom, gene_attributes, transcript_attributes, coding_attributes):
    rows = [
        gene.row(chrom, "gene", gene_attributes),
        gene.row(chrom, "mRNA", transcript_attributes),
    ]
    parts = gene.segments(False)[:-1]
    return "".join(rows + [gene.row(chrom, k, coding_attributes, *rest) for k, *rest in parts])


def ensembl_gff3(gene):
    g, t = gene.gene_id, gene.transcript
    return _gff3(
        gene,
        gene.chrom,
        f"ID=gene:{g};Name={gene.symbol};biotype=protein_coding;gene_id={g}",
        f"ID=transcript:{t};Parent=gene:{g};Name={gene.symbol}-201;biotype=protein_coding;"
        f"tag={gene.tag};transcript_id={t}",
        f"ID=CDS:ENSP1{gene.number};Parent=transcript:{t};protein_id=ENSP1{gene.number}",
    )


def gencode_gff3(gene):
    g, t, chrom = f"{gene.gene_id}.4", f"{gene.transcript}.2", f"chr{gene.chrom}"
    own = f"gene_id={g};gene_type=protein_coding;gene_name={gene.symbol}"
    both = f"{own};transcript_id={t};transcript_type=protein_coding;tag=basic,{gene.tag}"
    coding = f"ID=CDS:{t};Parent={t};{both}"
    kind, *stop = gene.segments(False)[-1]
    rows = _gff3(gene, chrom, f"ID={g};{own}", f"ID={t};Parent={g};{both}", coding)
    return rows + gene.row(chrom, kind, coding, *stop)


def refseq_gff3(gene):
    accession, t, symbol = f"NC_05{gene.number:04}.1", f"NM_{gene.number}.3", gene.symbol
    region = f"ID={accession}:1..9;Name={gene.chrom};chromosome={gene.chrom};genome=chromosome"
    return gene.row(accession, "region", region) + _gff3(
        gene,
        accession,
        f"ID=gene-{symbol};Name={symbol};gene={symbol};gene_biotype=protein_coding",
        f"ID=rna-{t};Parent=gene-{symbol};Name={t};gene={symbol};transcript_id={t}",
        f"ID=cds-NP_{gene.number}.1;Parent=rna-{t};gene={symbol};protein_id=NP_{gene.number}.1",
    )


def refseq_gtf(gene):
    attributes = (
        f'gene_id "{gene.symbol}"; transcript_id "NM_{gene.number}.3"; gene "{gene.symbol}"; '
        f'protein_id "NP_{gene.number}.1"; '
    )
    accession = f"NC_{gene.number:06}.11"
    return "".join(gene.row(accession, k, attributes, *rest) for k, *rest in gene.segments(True))


def fasta(records):
    return "".join(
        f">{name}\n" + "".join(f"{bases[i : i + 60]}\n" for i in range(0, len(bases), 60))
        for name, bases in records
    )


def write_inputs(folder, genes, style=ensembl_gtf):
    """The annotation, the coding sequences and the genome."""
    texts = {
        "genes.gtf": "".join(map(style, genes)),
        "cds.fa": fasta((f"{gene.transcript}.2 cds", gene.cds) for gene in genes),
        "genome.fa": fasta({gene.chrom: gene.genome for gene in genes}.items()),
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [folder / name for name in texts]


def reference_of(folder, genes, source="genome"):
    annotation, cds, genome = write_inputs(folder, genes)
    return build_reference(annotation, "mouse", **{source: {"cds": cds, "genome": genome}[source]})


def annotate(reference, calls):
    schema = {"chrom": pl.String, "pos": pl.Int64, "ref": pl.String, "alt": pl.String}
    return annotate_variants(pl.DataFrame(calls, schema, orient="row"), reference)


def two_genes():
    return [Gene(random_exons(1), "+", 1), Gene(random_exons(2), "-", 2)]


@st.composite
def damaged(draw, data):
    """`data` with a few stretches replaced by bytes that mean something to its parser."""
    tokens = [
        b"",
        b"\xff",
        b"\0",
        b"9" * 30,
        *(bytes([byte]) for byte in b"\t\n\r ;=\"'>_,.:()[-0N"),
    ]
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.randoms(use_true_random=False)).randrange(len(data) + 1)
        end = start + draw(st.sampled_from([0, 1, 1, 3, 40, len(data)]))
        data = data[:start] + draw(st.sampled_from(tokens)) + data[end:]
    return data
