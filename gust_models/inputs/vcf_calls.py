"""The calls of many VCFs, gathered into batches."""

from collections.abc import Iterator
from itertools import chain

import polars as pl

from gust_models.files.quoting import listed, with_nearest
from gust_models.inputs.callers import refuse_unfiltered
from gust_models.inputs.ledger import Ledger
from gust_models.inputs.names import Source
from gust_models.inputs.options import ReadOptions
from gust_models.inputs.vcf_annotations import AnnotationLayout, find_layout
from gust_models.inputs.vcf_file import VcfFile, sample_column
from gust_models.inputs.vcf_records import parse_records
from gust_models.inputs.vcf_roles import Roles, find_roles, matching, stated_name
from gust_models.methods import Method

_BATCH_ROWS = 200_000
_BATCH_BYTES = 1 << 25
_RECORD_COLUMNS = ("file", "line", "chrom", "pos", "ref", "alt", "filter", "info")
_CARRIES_NOTHING = r"^[0.](?:[/|][0.])*(?::|$)"


class VcfBatches:
    """Holds records back until there are enough to be worth parsing."""

    def __init__(self, options: ReadOptions, method: Method, ledger: Ledger) -> None:
        self._method = method
        self._options, self._ledger = options, ledger
        self._layout: AnnotationLayout | None = None
        self._held: list[pl.DataFrame] = []
        self._rows, self._bytes = 0, 0.0
        self._columns: set[str] = set()
        self._inferred_normals: set[str] = set()

    def add(self, source: Source, vcf: VcfFile) -> Iterator[pl.DataFrame]:
        """Take in a file, and yield the calls of each batch that fills meanwhile."""
        self._columns.update(vcf.header.samples)
        layout = find_layout(vcf.header)
        if layout != self._layout:
            yield from self.flush()
            self._layout = layout
        for records in self._tumour_records(source, vcf):
            self._held.append(records)
            self._rows += records.height
            self._bytes += records.estimated_size()
            if self._rows > _BATCH_ROWS or self._bytes > _BATCH_BYTES:
                yield from self.flush()

    def flush(self) -> Iterator[pl.DataFrame]:
        held, rows = self._held, self._rows
        self._held, self._rows, self._bytes = [], 0, 0.0
        if rows:
            records = pl.concat(held, rechunk=True)
            held.clear()
            yield parse_records(records, self._layout, self._options, self._method, self._ledger)

    def report_columns(self) -> None:
        """Tell which normals were inferred. A misspelt --normal would let the normal's calls in."""
        if normals := sorted(name for name in self._inferred_normals if name.upper() != "NORMAL"):
            self._ledger.add_note(
                f"Their names or genotypes marked {len(normals):,} VCF columns as normals "
                f"({listed(normals)}); --tumour and --normal overrule that."
            )
        columns = sorted(self._columns)
        for pattern in (*self._options.tumours, *self._options.normals):
            if columns and not matching(columns, [pattern]):
                named = with_nearest([pattern], columns)
                self._ledger.faults.add(f"no VCF has a sample column {named}")

    def _tumour_records(self, source: Source, vcf: VcfFile) -> Iterator[pl.DataFrame]:
        blocks = vcf.records(self._ledger.faults)
        first = next(blocks)
        if not self._options.allow_unfiltered:
            has_verdicts = first.is_empty() or bool((first["filter"] != ".").any())
            refuse_unfiltered(vcf.path, vcf.header.text, has_verdicts)
        roles = find_roles(vcf, first, self._options)
        self._inferred_normals.update(roles.normals if roles.is_inferred else ())
        self._ledger.add_assembly(vcf.path, vcf.header.assembly)
        names = [stated_name(vcf.header, column) for column in roles.tumours]
        if len(names) > 1:
            self._ledger.add_samples(names, source)
        else:
            names = [self._ledger.name_tumour(source, names[0] if names else None)]
        for records in chain([first], blocks):
            yield _paired(records, vcf.header.samples, roles, names)


def _paired(
    records: pl.DataFrame, samples: list[str], roles: Roles, names: list[str]
) -> pl.DataFrame:
    """A row for each record and each tumour that may carry it, as `parse_records` takes them."""
    nothing = pl.lit(None, pl.String)
    columns = {name: sample_column(index) for index, name in enumerate(samples)}
    tumours = [columns[name] for name in roles.tumours]
    genotypes = [pl.col(columns[name]).str.extract("^[^:]*", 0) for name in roles.normals]
    normal = (
        genotypes[0]
        if len(genotypes) == 1
        else pl.concat_str(nothing, *genotypes, separator="/", ignore_nulls=True)
    )
    is_typed = pl.col("format").str.starts_with("GT")
    shared = {
        "format": pl.col("format") if samples else nothing,
        "normal": pl.when(is_typed).then(normal) if genotypes else nothing,
        "is_alone": pl.lit(len(names) == 1),
    }
    if len(names) == 1:
        tumour = pl.col(tumours[0]) if tumours else nothing
        return records.select(*_RECORD_COLUMNS, **shared, sample=pl.lit(names[0]), tumour=tumour)
    is_untyped = records.select(~is_typed).to_series().fill_null(True)
    cells = records.select(tumours).with_row_index().unpivot(index="index")
    cells = cells.filter(
        is_untyped.gather(cells["index"]) | ~cells["value"].str.contains(_CARRIES_NOTHING)
    ).sort("index", maintain_order=True)
    return records.select(*_RECORD_COLUMNS, **shared)[cells["index"]].with_columns(
        sample=cells["variable"].replace_strict(tumours, names), tumour=cells["value"]
    )
