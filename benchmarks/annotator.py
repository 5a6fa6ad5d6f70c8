"""The annotator beside `bcftools csq` on real chromosome 18, and the speed of reference building.

    python -m benchmarks.annotator DATA [agreement | speed | conservation]

DATA is the folder of real data, with reference/ and conservation/ in it.
"""

import argparse
import gzip
import re
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import pysam.bcftools

from benchmarks.timing import GUST, best_of
from gust_models import vocabulary as words
from gust_models.files.fasta import read_fasta
from gust_models.inputs.calls import read_calls
from gust_models.inputs.options import ReadOptions
from gust_models.reference.build import build_reference
from gust_models.reference.consequences import annotate_variants
from gust_models.reference.reference import Reference
from gust_models.reference.storage import load_reference, save_reference

# Sequence Ontology terms in VEP's order of severity, which MAFs follow.
TERMS = {
    "splice_(acceptor|donor)": words.SPLICE,
    "frameshift": words.FRAMESHIFT,
    "stop_gained": words.NONSENSE,
    "stop_lost": words.STOP_LOSS,
    "start_lost": words.START_LOSS,
    "inframe": words.INFRAME,
    "missense": words.MISSENSE,
    "synonymous|stop_retained|start_retained": words.SYNONYMOUS,
}
MODELS = "reference/GRCh38.chr18.gencode40.gff3.gz"
OURS, ALL = "our-transcripts.gff3", "all-transcripts.gff3"
# About 20,000 genes.
EXOME_COPIES = 76
VCF_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]
ANNOTATE = """
import sys
from gust_models.inputs.calls import read_calls
from gust_models.inputs.options import ReadOptions
from gust_models.reference.consequences import annotate_variants
from gust_models.reference.named import open_reference
calls = read_calls([sys.argv[1]], ReadOptions()).rows
rows = annotate_variants(calls, open_reference(sys.argv[2]))
rows["chrom", "pos", "ref", "alt", "gene", "consequence", "protein_change"].write_csv(sys.argv[3])
"""
CSQ = "import sys, pysam.bcftools; pysam.bcftools.csq(*sys.argv[1:], catch_stdout=False)"


@dataclass
class Chromosome:
    reference: Reference
    bases: str
    folder: Path

    @classmethod
    def prepare(cls, data: Path, folder: Path) -> "Chromosome":
        """Our reference, and for bcftools our transcripts and all, as GENCODE wrote them."""
        genome = data / "reference/GRCh38.chr18.fa.gz"
        models = data / MODELS
        reference = build_reference(models, "human", genome=genome)
        save_reference(reference, folder / "chr18.ref")
        wanted = {*reference.genes["gene_id"], *reference.genes["transcript"]}
        with (
            gzip.open(models, "rt") as lines,
            (folder / f"chr18.{OURS}").open("w") as ours,
            (folder / f"chr18.{ALL}").open("w") as everything,
        ):
            for line in lines:
                if name := re.search(r"ID=(\w+:)?(ENS[GT]\d+)", line):
                    styled = ensembl_style(line, name[2], bool(name[1]), name[2] in wanted)
                    everything.write(styled)
                    ours.write(styled if name[2] in wanted else "")
        [(_, bases)] = read_fasta(genome, 1 << 30, 1 << 30)
        (folder / "chr18.fa").write_bytes(b">chr18\n" + bases + b"\n")
        return cls(reference, bases.decode(), folder)

    def coding_positions(self, count: int, random: np.random.Generator) -> np.ndarray:
        """Evenly over the coding bases and the splice sites beside them."""
        exons = self.reference.exons
        spans = zip(exons.start - 2, exons.end + 3, strict=True)
        return random.choice(np.concatenate([np.arange(*span) for span in spans]), count)

    def write_vcf(
        self,
        positions: np.ndarray,
        indel_share: float,
        random: np.random.Generator,
        copies: int = 1,
    ) -> Path:
        """Half of the indels are one base long, and the others up to 30, as in tumours."""
        count = len(positions)
        lengths = np.where(
            random.random(count) < 0.5, 1, 1 + random.geometric(0.25, count).clip(1, 29)
        )
        kinds = np.where(random.random(count) < indel_share, random.integers(1, 3, count), 0)
        letters = "".join(random.choice(list("ACGT"), count + 30))
        rows = []
        for i, (pos, kind, length) in enumerate(
            zip(np.sort(positions), kinds, lengths, strict=True)
        ):
            base = self.bases[pos - 1]
            ref = self.bases[pos - 1 : pos + length] if kind == 1 else base
            if "N" not in ref:
                snv = "ACGT".replace(base, "")[i % 3]
                alt = (snv, base, base + letters[i : i + length])[kind]
                rows.append(("chr18", int(pos), ".", ref, alt, ".", "PASS", "."))
        path = self.folder / "calls.vcf"
        table = pl.DataFrame(rows, VCF_COLUMNS, orient="row")
        names = pl.Series(
            "#CHROM", [f"chr{n + 1}" for n in range(copies)] if copies > 1 else ["chr18"]
        )
        table = table.with_columns(names[random.integers(copies, size=len(table))])
        contigs = "".join(f"##contig=<ID={name}>\n" for name in names)
        text = table.sort("#CHROM", maintain_order=True).write_csv(separator="\t")
        path.write_text(f"##fileformat=VCFv4.2\n{contigs}{text}")
        return path

    def csq_arguments(self, vcf: Path, name: str = "chr18", models: str = OURS) -> list[str]:
        fasta, models, out = (
            str(self.folder / n) for n in (f"{name}.fa", f"{name}.{models}", "csq.vcf")
        )
        return ["-f", fasta, "-g", models, "-l", "-v", "0", "-o", out, str(vcf)]


def ensembl_style(line: str, name: str, is_part: bool, is_ours: bool) -> str:
    """A GENCODE row, with its attributes in the form that bcftools reads."""
    fields, _, attributes = line.rpartition("\t")
    gene = re.findall(r"gene_id=(\w+)", attributes)[0]
    if is_part:
        return f"{fields}\tParent=transcript:{name}\n"
    parent = f"ID=gene:{gene}" if name == gene else f"ID=transcript:{name};Parent=gene:{gene}"
    biotype = "protein_coding" if is_ours else re.findall(r"_type=(\w+)", attributes)[-1]
    return f"{fields}\t{parent};Name={gene};biotype={biotype}\n"


def read_vcf(path: Path) -> pl.DataFrame:
    rows = pl.read_csv(path, separator="\t", comment_prefix="##")
    padding = (pl.col("REF").str.head(1) == pl.col("ALT").str.head(1)).cast(pl.Int64)
    return rows.select(
        chrom=pl.lit("18"),
        pos=pl.col("POS") + padding,
        ref=pl.col("REF").str.slice(padding),
        alt=pl.col("ALT").str.slice(padding),
        info="INFO",
    )


def compare(chromosome: Chromosome, count: int, indel_share: float, seed: int = 0) -> pl.DataFrame:
    """Our annotation of random calls, with bcftools' as `theirs`, after it left-aligns them."""
    random = np.random.default_rng(seed)
    vcf = chromosome.write_vcf(chromosome.coding_positions(count, random), indel_share, random)
    aligned, fasta = vcf.with_name("aligned.vcf"), str(chromosome.folder / "chr18.fa")
    options = ["-f", fasta, "-o", str(aligned), str(vcf)]
    pysam.bcftools.norm(*options, catch_stdout=False)
    pysam.bcftools.csq(*chromosome.csq_arguments(aligned), catch_stdout=False)
    rows = annotate_variants(read_vcf(chromosome.folder / "csq.vcf"), chromosome.reference)
    # Where genes overlap, compare on the one that we chose.
    entries = pl.col("info").str.extract("BCSQ=([^;]*)")
    own = entries.str.extract_all(pl.format(r"[^,]*\|{}[^,]*", "transcript").fill_null(".+"))
    as_drawn = annotate_variants(read_vcf(vcf), chromosome.reference)
    spelling = pl.struct("pos", "ref", "alt")
    by_bcftools = read_vcf(aligned).select(spelling).to_series().implode()
    is_aligned_alike = as_drawn.select(spelling.is_in(by_bcftools)).to_series()
    return rows.with_columns(
        is_aligned_alike=is_aligned_alike, entry=own.list.join(",")
    ).with_columns(
        their_change=pl.col("entry")
        .str.extract(r"\|\d+[A-Z]>\d+[A-Z*]\|", 0)
        .str.replace(r".(\d+)(.)>\d+(.).", "p.${2}${1}${3}"),
        theirs=pl.coalesce(
            *(pl.when(pl.col("entry").str.contains(t)).then(pl.lit(n)) for t, n in TERMS.items()),
            pl.lit(words.NONCODING),
        ),
    )


def agreement(data: Path, folder: Path) -> None:
    chromosome = Chromosome.prepare(data, folder)
    for label, indel_share in (("SNVs", 0), ("indels", 1)):
        rows = compare(chromosome, 100_000, indel_share)
        differing = rows.filter(pl.col("consequence") != pl.col("theirs"))
        print(f"{len(rows):,} {label}: {1 - len(differing) / len(rows):.3%} agree")
        if indel_share:
            print(f"  {rows['is_aligned_alike'].mean():.3%} are normalised as by bcftools norm")
        else:
            changed = rows.filter(pl.col("consequence").is_in([words.MISSENSE, words.NONSENSE]))
            alike = changed["protein_change"].eq_missing(changed["their_change"]).mean()
            print(f"  {alike:.3%} of the amino-acid changes agree")
        kinds = differing.group_by("consequence", "theirs").len().sort("len", descending=True)
        for ours, theirs, count in kinds.iter_rows():
            print(f"  {count:5}  {ours} here, {theirs} in bcftools")


def measure(label: str, command: list[str | Path], repeats: int = 3) -> None:
    wall, cpu, peak = best_of(command, repeats)
    print(f"{label:58} {wall:6.2f} s wall {cpu:6.2f} s CPU {peak:6.0f} MB", flush=True)


def speed(data: Path, folder: Path) -> None:
    stem = data / "reference/mm10.standin"
    files = ["--annotation", f"{stem}.gtf.gz", "--cds", f"{stem}.cds.fa.gz"]
    out = ["--species", "mouse", "--out", folder / "mouse.ref"]
    measure("build-reference, stand-in mouse exome", [*GUST, "build-reference", *files, *out])
    chromosome, random = Chromosome.prepare(data, folder), np.random.default_rng(0)
    called = np.flatnonzero(np.frombuffer(chromosome.bases.encode(), np.uint8) != ord("N")) + 1
    mixes = {
        "anywhere": random.choice(called, 1_000_000),
        "all coding": chromosome.coding_positions(1_000_000, random),
    }
    for name, copies in (("chr18", 1), ("exome", EXOME_COPIES)):
        if copies > 1:
            write_exome(data, chromosome)
        for label, positions in mixes.items():
            vcf = chromosome.write_vcf(positions, 0.1, random, copies)
            ours = [
                sys.executable,
                "-c",
                ANNOTATE,
                vcf,
                folder / f"{name}.ref",
                folder / "ours.csv",
            ]
            measure(f"a million calls on {name}, {label}: GUST", ours)
            time_annotator(vcf, folder / f"{name}.ref")
            for models, repeats in ((OURS, 3), (ALL, 1)):
                theirs = [sys.executable, "-c", CSQ, *chromosome.csq_arguments(vcf, name, models)]
                measure(f"  bcftools csq with {models}", theirs, repeats)


def time_annotator(vcf: Path, reference: Path) -> None:
    """Loading the reference and annotating, without start-up and without reading the calls."""
    calls, times = read_calls([vcf], ReadOptions()).rows, []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        annotate_variants(calls, load_reference(reference))
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    print("{:58} {:6.2f} s wall {:6.2f} s CPU".format("  of which the annotator", *min(times)))


def write_exome(data: Path, chromosome: Chromosome) -> None:
    """Copies of the chromosome under new names, with as many genes in all as a mammal has."""
    folder, reference = chromosome.folder, chromosome.reference

    def write_copies(text: bytes, name: str) -> Path:
        with (
            gzip.open(folder / name, "wb", 1) if ".gz" in name else (folder / name).open("wb")
        ) as out:
            for copy in range(1, EXOME_COPIES + 1):
                renamed = text.replace(b"G00000", b"G%05d" % copy).replace(
                    b"T00000", b"T%05d" % copy
                )
                out.write(renamed.replace(b"chr18\t", b"chr%d\t" % copy))
        return folder / name

    for suffix in (OURS, ALL):
        write_copies((folder / f"chr18.{suffix}").read_bytes(), f"exome.{suffix}")
    # Every name in the index points at the one sequence.
    (folder / "exome.fa").symlink_to("chr18.fa")
    size = len(chromosome.bases)
    index = (f"chr{n}\t{size}\t7\t{size}\t{size + 1}\n" for n in range(1, EXOME_COPIES + 1))
    (folder / "exome.fa.fai").write_text("".join(index))
    names = enumerate(reference.genes["transcript"])
    cds = "".join(f">{name}\n{reference.coding_sequence(index)}\n" for index, name in names)
    models = write_copies(gzip.decompress((data / MODELS).read_bytes()), "all.gff3.gz")
    files = ["--annotation", models, "--cds", write_copies(cds.encode(), "cds.fa.gz")]
    out = ["--species", "human", "--out", folder / "exome.ref"]
    label = f"build-reference, {EXOME_COPIES} copies of GENCODE's chr18"
    measure(label, [*GUST, "build-reference", *files, *out], repeats=1)


def conservation(data: Path, folder: Path) -> None:
    """A proteome of 100 species in UCSC's layout, made by repeating the sample of 64 mammals."""
    proteins: dict[bytes, list[bytes]] = {}
    sample = data / "conservation/hg38.mammals.sample.fa.xz"
    for header, residues in read_fasta(sample, 1 << 20, 1 << 30):
        proteins.setdefault(header.split(b"_")[0], []).append(residues)
    tree = "s0"
    for species in range(1, 100):
        tree = f"({tree}:4,s{species}:{4 * species})"
    (folder / "tree.nwk").write_text(f"{tree};")
    copies = round(11_400_000 / sum(len(rows[0]) for rows in proteins.values()))
    with gzip.open(folder / "once.gz", "wb", compresslevel=1) as out:
        for name, rows in proteins.items():
            starts = range(0, len(rows[0]), 57)
            for exon, start in enumerate(starts, 1):
                for species in range(100):
                    part = rows[species % len(rows)][start : start + 57]
                    header = (name, species, exon, len(starts), len(part))
                    out.write(b">%b_s%d_%d_%d %d 0 0 chr1:1000000-1000171+\n" % header)
                    out.write(part + b"\n")
                out.write(b"\n")
    (folder / "exonAA.fa.gz").write_bytes((folder / "once.gz").read_bytes() * copies)
    files = [folder / "exonAA.fa.gz", "--tree", folder / "tree.nwk", "--out", folder / "rates.tsv"]
    label = f"conservation, {copies * len(proteins):,} proteins of 100 species"
    measure(label, [*GUST, "conservation", *files], repeats=1)


def main() -> None:
    parts = {part.__name__: part for part in (agreement, speed, conservation)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", nargs="?", choices=parts)
    args = parser.parse_args()
    for part in [args.part] if args.part else parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[part](args.data, Path(folder))


if __name__ == "__main__":
    main()
