"""From call files to an annotated cohort."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import polars as pl

from gust_models.annotation.annotated import (
    ENGINEERED,
    EXCLUDED,
    GENE_COLUMNS,
    MISMATCHED,
    MITOCHONDRIAL,
    MUTATION_COLUMNS,
    OFF_PANEL,
    Annotated,
    Sieve,
    mark_engineered,
)
from gust_models.annotation.assemblies import SpeciesClaims
from gust_models.annotation.events import CALL, classify, single_events
from gust_models.annotation.filters import (
    Annotator,
    calls_on_panel,
    engineered_alleles,
    engineered_calls,
    listed_calls,
    panel_genes,
)
from gust_models.annotation.from_file import FileAnnotator
from gust_models.annotation.from_reference import ReferenceAnnotator
from gust_models.annotation.options import InputOptions, ScreenOptions
from gust_models.atlas.atlas import load_atlas
from gust_models.atlas.matching import with_human_residues
from gust_models.errors import GustError, UsageError
from gust_models.files.delimited import Frame
from gust_models.inputs.calls import CallSource, as_paths, iter_calls
from gust_models.inputs.options import ReadOptions
from gust_models.inputs.regions import read_panel
from gust_models.inputs.rows import Calls, joined_calls
from gust_models.inputs.sample_sheet import SampleSheet, read_sample_sheet
from gust_models.inputs.sites import lettered_chromosomes
from gust_models.methods import DEFAULT, PAPER, Method, one_method
from gust_models.reference.named import open_reference

# Rows annotated at a time: enough to spread the fixed costs, and few enough to bound memory.
_BATCH_ROWS = 100_000


def annotate_inputs(
    source: CallSource,
    options: InputOptions,
    method: Method | str | None = None,
    *,
    as_published: bool | None = None,
) -> Annotated:
    """Read and annotate a cohort's calls. Every later step follows the method chosen here.

    `as_published` says whether that is the papers'.
    """
    method = one_method(method, None if as_published is None else (DEFAULT, PAPER)[as_published])
    if not method.screens and (options.keep or options.keep_hypermutators or not options.screen):
        raise UsageError(
            "--keep, --keep-hypermutators and --no-screen overrule the default method's screen, "
            f"and do not apply to --method {method.name}"
        )
    sheet = read_sample_sheet(options.samples) if options.samples else None
    panel = read_panel(options.genes) if options.genes else None
    atlas = load_atlas(options.atlas) if options.atlas and method.uses_atlas else None
    claims, sieve = SpeciesClaims(), Sieve()
    annotator = _annotator(options, claims, method)
    file_samples = {**options.reading.file_samples, **(sheet.file_samples if sheet else {})}
    reading = replace(options.reading, file_samples=file_samples)
    rows, read = _read_coding_calls(source, reading, method, annotator, claims, sieve)
    samples = _samples(read.calls, sheet)
    rows = annotator.place_in_genes(rows, read.assembly, sieve)
    _require_mutations(rows, sieve)

    genes, notes = annotator.genes.with_columns(covered=1.0), [*read.notes, *annotator.notes]
    alleles = engineered_alleles(_engineered_entries(options, samples), genes, annotator.species)
    for path in options.exclude:
        rows = sieve.remove(rows, listed_calls(path, rows, annotator), EXCLUDED)
    is_trusted = [listed_calls(path, rows, annotator) for path in options.keep]
    rows = rows.with_columns(trusted=pl.any_horizontal(False, *is_trusted))
    if options.keep and not rows["trusted"].any():
        notes.append("No coding call is among those of --keep.")
    if options.genes and panel:
        genes, panel_notes = panel_genes(options.genes, panel, genes, annotator)
        rows = sieve.remove(rows, ~calls_on_panel(rows, panel, genes, annotator.species), OFF_PANEL)
        notes += panel_notes
    if not method.counts_every_gene:
        genes = genes.filter(pl.col("chrom").ne_missing("MT"))
        rows = sieve.remove(rows, pl.col("chrom") == "MT", MITOCHONDRIAL)
    if method.refines_calls:
        rows = single_events(rows, sieve, annotator.reannotate)
    is_engineered, engineered_notes = engineered_calls(rows, alleles)
    rows = sieve.remove(rows, is_engineered, ENGINEERED)
    _require_mutations(rows, sieve)

    rows, scheme = classify(rows)
    rows = _in_fixed_order(rows.select(MUTATION_COLUMNS))
    reference = annotator if isinstance(annotator, ReferenceAnnotator) else None
    if atlas:
        rows = with_human_residues(rows, atlas, annotator.species, annotator.assembly, reference)
    return Annotated(
        mutations=rows,
        atlas=atlas,
        screening=ScreenOptions(options.screen, options.keep_hypermutators),
        set_aside=sieve.rows(),
        samples=samples,
        genes=mark_engineered(genes, alleles).select(GENE_COLUMNS),
        sites=annotator.sites(genes),
        method=method,
        scheme=scheme,
        species=annotator.species,
        assembly=annotator.assembly,
        site_source=annotator.site_source,
        is_panel=panel is not None,
        engineered=alleles,
        notes=notes + engineered_notes,
        mismatched=reference.mismatched() if reference else MISMATCHED.to_frame(),
    )


def _annotator(options: InputOptions, claims: SpeciesClaims, method: Method) -> Annotator:
    claims.add(options.species, "--species is")
    if options.reference is None:
        return FileAnnotator(claims, method)
    given = options.reference
    reference = open_reference(given) if isinstance(given, str) else given
    claims.add(reference.species, "the reference is")
    return ReferenceAnnotator(reference)


def _samples(calls: Counter[str], sheet: SampleSheet | None) -> pl.DataFrame:
    names = sorted(calls)
    if sheet:
        samples = sheet.matched(names).rename({"calls": "calls_"}, strict=False)
    else:
        samples = pl.DataFrame({"sample": names}).with_columns(individual=pl.lit(None, pl.String))
    return samples.insert_column(2, pl.Series("calls", [calls[name] for name in names]))


def _engineered_entries(
    options: InputOptions, samples: pl.DataFrame
) -> list[tuple[str | None, str]]:
    own = samples.select("sample", "engineered").drop_nulls().rows() if options.samples else []
    return [*((None, text) for text in options.engineered), *own]


def _in_fixed_order(mutations: pl.DataFrame) -> pl.DataFrame:
    return mutations.sort(*CALL, pl.exclude(*CALL, "file", "line"), "file", "line")


def _require_mutations(rows: pl.DataFrame, sieve: Sieve) -> None:
    if rows.is_empty():
        reasons = sieve.rows()["reason"].cast(pl.String).value_counts().sort("reason")
        counts = "; ".join(f"{reason}: {count:,}" for reason, count in reasons.iter_rows())
        raise GustError(f"no coding mutation is left to analyse. Calls set aside ({counts})")


@dataclass(frozen=True)
class Reading:
    """Each tumour's number of rows, the stated assembly, and what the readers remarked."""

    calls: Counter[str]
    assembly: str | None
    notes: list[str]


def _read_coding_calls(
    source: CallSource,
    reading: ReadOptions,
    method: Method,
    annotator: Annotator,
    claims: SpeciesClaims,
    sieve: Sieve,
) -> tuple[pl.DataFrame, Reading]:
    """The rows come apart from the rest, so that the caller can let go of them."""
    parts, notes, calls, assembly = [], list[str](), Counter[str](), None
    source = source if isinstance(source, Frame) else sorted(as_paths(source))
    for batch in _gathered(iter_calls(source, reading, method)):
        assembly = batch.assembly
        notes += batch.notes
        calls.update(dict.fromkeys(batch.samples, 0))
        calls.update(dict(batch.rows["sample"].value_counts().rows()))
        claims.add_calls(batch.rows, assembly)
        rows = sieve.remove_with_reasons(batch.rows, pl.col("reason"))
        parts.append(annotator.coding_calls(lettered_chromosomes(rows, claims.species), sieve))
    return pl.concat(parts, rechunk=True), Reading(calls, assembly, notes)


def _gathered(batches: Iterable[Calls]) -> Iterator[Calls]:
    """Small batches, such as one table each, joined into large ones."""
    held: list[Calls] = []
    size = 0
    for batch in batches:
        held.append(batch)
        size += len(batch.rows)
        if size >= _BATCH_ROWS:
            yield joined_calls(held)
            held, size = [], 0
    if held:
        yield joined_calls(held)
