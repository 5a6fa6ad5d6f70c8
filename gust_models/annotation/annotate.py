"""From call files to an annotated cohort."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from gust_models.annotation.annotated import MUTATION_COLUMNS, Annotated, mark_engineered
from gust_models.annotation.assemblies import lettered_chromosomes
from gust_models.annotation.classes import classify
from gust_models.annotation.events import CALL, drop_duplicates, join_adjacent
from gust_models.annotation.from_file import FileAnnotator
from gust_models.annotation.from_reference import ReferenceAnnotator
from gust_models.annotation.options import InputOptions
from gust_models.annotation.set_aside import MITOCHONDRIAL, Sieve
from gust_models.annotation.species import SpeciesClaims
from gust_models.errors import GustError
from gust_models.inputs.calls import Calls, iter_calls
from gust_models.inputs.options import ReadOptions
from gust_models.reference.named import open_reference

Annotator = FileAnnotator | ReferenceAnnotator
# Rows annotated at a time: enough to spread the fixed costs, and few enough to bound memory.
_BATCH_ROWS = 250_000


@dataclass
class _Read:
    """The coding calls of all files, each tumour's number of rows, and what the files state."""

    rows: pl.DataFrame
    calls: Counter[str]
    assembly: str | None
    notes: list[str]


def annotate_inputs(
    paths: Iterable[Path], options: InputOptions, *, as_published: bool
) -> Annotated:
    """Read and annotate a cohort's calls.

    With `as_published`, as in the papers, repeated calls and adjacent SNVs stay as they are.
    """
    claims, sieve = SpeciesClaims(), Sieve()
    annotator = _annotator(options, claims, as_published)
    reading = replace(options.reading, as_published=as_published)
    read = _read_coding_calls(sorted(map(Path, paths)), reading, annotator, claims, sieve)
    rows = annotator.place_in_genes(read.rows, read.assembly, sieve)
    _require_mutations(rows, sieve)
    genes = annotator.genes.with_columns(covered=1.0)
    if not as_published:
        rows = sieve.remove(rows, pl.col("chrom") == "MT", MITOCHONDRIAL)
        genes = genes.filter(pl.col("chrom").ne_missing("MT"))
        rows = join_adjacent(drop_duplicates(rows, sieve), sieve, annotator.reannotate)
        rows = drop_duplicates(rows, sieve)
    engineered = pl.DataFrame(schema={"gene_id": pl.String, "sample": pl.String})
    rows, scheme = classify(rows)
    samples = pl.DataFrame(sorted(read.calls.items()), ["sample", "calls"], orient="row")
    return Annotated(
        mutations=rows.select(MUTATION_COLUMNS).sort(
            *CALL, "gene_id", "transcript", "file", "line"
        ),
        set_aside=sieve.rows(),
        samples=samples.select("sample", individual=pl.lit(None, pl.String), calls="calls"),
        genes=mark_engineered(genes, engineered).select(
            "gene_id", "gene", "chrom", "start", "protein_length", "covered", "engineered"
        ),
        sites=annotator.sites(genes),
        scheme=scheme,
        species=annotator.species,
        assembly=annotator.assembly,
        site_source=annotator.site_source,
        is_panel=options.genes is not None,
        engineered=engineered,
        notes=[*read.notes, *annotator.notes],
    )


def _annotator(options: InputOptions, claims: SpeciesClaims, as_published: bool) -> Annotator:
    claims.add(options.species, "--species is")
    if options.reference is None:
        return FileAnnotator(claims, as_published)
    reference = open_reference(options.reference)
    claims.add(reference.species, "the reference is")
    return ReferenceAnnotator(reference)


def _read_coding_calls(
    paths: list[Path],
    reading: ReadOptions,
    annotator: Annotator,
    claims: SpeciesClaims,
    sieve: Sieve,
) -> _Read:
    parts, notes, calls, assembly = [], [], Counter[str](), None
    for batch in _gathered(iter_calls(paths, reading)):
        assembly = batch.assembly
        notes += batch.notes
        calls.update(dict.fromkeys(batch.samples, 0))
        calls.update(dict(batch.rows["sample"].value_counts().rows()))
        claims.add_calls(batch.rows, assembly)
        rows = sieve.remove_with_reasons(batch.rows, pl.col("reason"))
        parts.append(annotator.coding_calls(lettered_chromosomes(rows, claims.species), sieve))
    return _Read(pl.concat(parts, rechunk=True), calls, assembly, notes)


def _gathered(batches: Iterable[Calls]) -> Iterator[Calls]:
    """Small batches, such as one VCF each, joined into large ones."""
    held: list[Calls] = []
    size = 0
    for batch in batches:
        held.append(batch)
        size += len(batch.rows)
        if size >= _BATCH_ROWS:
            yield _joined(held)
            held, size = [], 0
    if held:
        yield _joined(held)


def _joined(batches: list[Calls]) -> Calls:
    return Calls(
        pl.concat((batch.rows for batch in batches), rechunk=True),
        [sample for batch in batches for sample in batch.samples],
        batches[-1].assembly,
        [note for batch in batches for note in batch.notes],
    )


def _require_mutations(rows: pl.DataFrame, sieve: Sieve) -> None:
    if rows.is_empty():
        reasons = sieve.rows()["reason"].cast(pl.String).value_counts().sort("reason")
        counts = "; ".join(f"{reason}: {count:,}" for reason, count in reasons.iter_rows())
        raise GustError(f"no coding mutation is left to analyse. Calls set aside ({counts})")
