"""A reference from gene models and a FASTA file of coding sequences or of the genome."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.fasta import read_fasta
from gust_models.progress import progress
from gust_models.reference.assemble import GeneModel, assemble_reference
from gust_models.reference.bases import reverse_complement, translate
from gust_models.reference.catalogue import usual_assembly, usual_species
from gust_models.reference.reference import FLANK, Reference
from gust_models.reference.transcripts import (
    Transcript,
    read_transcripts,
    usual_chromosome,
    without_version,
)

MAX_CDS_BYTES, MAX_CDS_FILE_BYTES = 1 << 20, 1 << 30
MAX_CHROMOSOME_BYTES, MAX_GENOME_BYTES = 1 << 30, 32 << 30
# Files that belong together stay far below this share of genes that do not fit their bases.
MAX_MISFIT_SHARE = 0.2
_MIN_GENES_TO_JUDGE = 5

NO_SEQUENCE = "not in the FASTA file"
OTHER_LENGTH = "sequence and exons differ in length"
EARLY_STOP = "stop codon inside the sequence"
UNKNOWN_BASES = "has bases other than A, C, G and T"
TOO_SHORT = "shorter than two codons"
_STOPS = (b"TAA", b"TAG", b"TGA")
_GENCODE_RANGE = re.compile(rb"\|CDS:(\d{1,9})-(\d{1,9})\|")
_REFSEQ_PROTEIN = re.compile(rb"\[protein_id=([^]]+)]")

# A transcript's gene model, or why it has none.
Outcome = GeneModel | str


def build_reference(
    annotation: Path,
    species: str,
    *,
    cds: Path | None = None,
    genome: Path | None = None,
    assembly: str | None = None,
) -> Reference:
    """Take each gene's best transcript that has a sound coding sequence."""
    fasta = cds or genome
    if fasta is None or (cds and genome):
        raise UsageError("give either --cds or --genome")
    transcripts, stated = read_transcripts(annotation)
    outcomes = dict((_read_coding if cds else _read_genome)(fasta, transcripts))
    models, skipped, lost = [], [], Counter[str]()
    for _, candidates in groupby(enumerate(transcripts), key=lambda pair: pair[1].gene_id):
        reasons = []
        for number, transcript in candidates:
            outcome = transcript.fault or outcomes.get(number, NO_SEQUENCE)
            if isinstance(outcome, GeneModel):
                models.append(outcome)
                break
            reasons.append(outcome)
            skipped.append((transcript.gene, transcript.transcript, outcome))
        else:
            lost[reasons[0]] += 1
    _check_fit(len(models), lost, skipped, f"{annotation} and {fasta}")
    models.sort(key=lambda model: (len(model.chrom), model.chrom, model.exons[0], model.gene_id))
    return assemble_reference(
        models, usual_species(species), usual_assembly(assembly or stated), skipped
    )


def _check_fit(
    usable: int, lost: Counter[str], skipped: list[tuple[str, str, str]], files: str
) -> None:
    misfits = lost[EARLY_STOP] + lost[OTHER_LENGTH]
    if usable and misfits <= MAX_MISFIT_SHARE * max(usable + misfits, _MIN_GENES_TO_JUDGE):
        return
    reason, count = lost.most_common(1)[0]
    example = next(transcript for _, transcript, why in skipped if why == reason)
    raise GustError(
        f"{files} do not fit: {usable:,} genes are usable, and {count:,} are not ({reason}, "
        f"as for {example}). Take both from one assembly and release; --cds takes coding "
        "sequences without UTRs, and --genome takes chromosomes"
    )


def _read_coding(path: Path, transcripts: list[Transcript]) -> Iterator[tuple[int, Outcome]]:
    records = [_name_coding(*pair) for pair in read_fasta(path, MAX_CDS_BYTES, MAX_CDS_FILE_BYTES)]
    names = pl.Series([name for name, _ in records])
    names = pl.select(without_version(pl.lit(names))).to_series()
    sequences = {name: bases for name, (_, bases) in zip(names, records, strict=True)}
    settled = None
    for number, transcript in enumerate(transcripts):
        bases = sequences.get(transcript.transcript) or sequences.get(transcript.protein)
        if bases and not transcript.fault and transcript.gene_id != settled:
            outcome = _fit_coding(transcript, bases)
            settled = transcript.gene_id if isinstance(outcome, GeneModel) else None
            yield number, outcome


def _name_coding(header: bytes, bases: bytes) -> tuple[str, bytes]:
    """Ensembl names a record by transcript, RefSeq by protein; GENCODE's includes the UTRs."""
    if span := _GENCODE_RANGE.search(header):
        bases = bases[int(span[1]) - 1 : int(span[2])]
    protein = _REFSEQ_PROTEIN.search(header)
    name = protein[1] if protein else re.split(rb"[\s|]", header, maxsplit=1)[0]
    return name.decode(errors="replace").removeprefix("transcript:"), bases


def _fit_coding(transcript: Transcript, bases: bytes) -> Outcome:
    exons = list(zip(transcript.starts, transcript.ends, strict=True))
    surplus = len(bases) - sum(end - start + 1 for start, end in exons)
    # Either file may leave the stop codon out.
    if surplus == (3 if bases.endswith(_STOPS) else -3):
        exons = _move_end(exons, transcript.strand, surplus)
    if len(bases) != sum(end - start + 1 for start, end in exons):
        return OTHER_LENGTH
    return _gene_model(transcript, exons, bases, None)


def _read_genome(path: Path, transcripts: list[Transcript]) -> Iterator[tuple[int, Outcome]]:
    on_sequence = defaultdict(list)
    for number, transcript in enumerate(transcripts):
        if not transcript.fault:
            for name in {transcript.chrom, transcript.sequence_name}:
                on_sequence[name].append(number)
    records = read_fasta(path, MAX_CHROMOSOME_BYTES, MAX_GENOME_BYTES)
    for header, chromosome in progress(records, "chromosomes"):
        name = (header.split() or [b""])[0].decode(errors="replace")
        settled = None
        for number in on_sequence.get(name) or on_sequence.get(usual_chromosome(name), []):
            if transcripts[number].gene_id != settled:
                outcome = _fit_genome(transcripts[number], chromosome)
                settled = transcripts[number].gene_id if isinstance(outcome, GeneModel) else None
                yield number, outcome


def _fit_genome(transcript: Transcript, chromosome: bytes) -> Outcome:
    if transcript.ends[-1] > len(chromosome):
        return NO_SEQUENCE

    def read(spans: list[tuple[int, int]]) -> bytes:
        bases = b"".join(
            (b"N" * (1 - start) + chromosome[max(start - 1, 0) : end]).ljust(end - start + 1, b"N")
            for start, end in spans
        )
        return reverse_complement(bases) if transcript.strand == "-" else bases

    exons = list(zip(transcript.starts, transcript.ends, strict=True))
    bases = read(exons)
    if not bases.endswith(_STOPS):
        longer = _move_end(exons, transcript.strand, 3)
        if read(longer).endswith(_STOPS):
            exons, bases = longer, read(longer)
    sides = [side for a, b in exons for side in ((a - FLANK, a - 1), (b + 1, b + FLANK))]
    return _gene_model(transcript, exons, bases, read(sides))


def _move_end(exons: list[tuple[int, int]], strand: str, by: int) -> list[tuple[int, int]]:
    """Lengthen or shorten the last exon, where there is room."""
    if strand == "+":
        moved = [*exons[:-1], (exons[-1][0], exons[-1][1] + by)]
    else:
        moved = [(exons[0][0] - by, exons[0][1]), *exons[1:]]
    return moved if all(0 < start <= end for start, end in moved) else exons


def _gene_model(
    transcript: Transcript, exons: list[tuple[int, int]], bases: bytes, flanks: bytes | None
) -> Outcome:
    if len(bases) < 6:
        return TOO_SHORT
    if bases.translate(None, b"ACGT"):
        return UNKNOWN_BASES
    residues = translate(bases)[:-1]
    # Inside a gene, TGA can stand for selenocysteine.
    if b"*" in residues and any(
        bases[3 * stop.start() : 3 * stop.end()] != b"TGA" for stop in re.finditer(rb"\*", residues)
    ):
        return EARLY_STOP
    names = (transcript.gene_id, transcript.gene, transcript.transcript, transcript.chrom)
    return GeneModel(*names, transcript.strand, exons, bases.decode(), flanks)
