"""VCF records to calls. Records of many files are parsed together, which is far faster."""

import polars as pl

from gust_models.inputs.callers import filter_reason
from gust_models.inputs.effects import with_effects
from gust_models.inputs.ledger import Ledger
from gust_models.inputs.options import ReadOptions
from gust_models.inputs.rows import IN_NORMAL, NOT_IN_TUMOUR, NOT_SOMATIC
from gust_models.inputs.sites import with_sites
from gust_models.inputs.table_columns import POPULATION_HEADINGS
from gust_models.inputs.vcf_annotations import AnnotationLayout, with_annotations
from gust_models.methods import Method

# VarScan's and VarDict's verdicts.
_NOT_SOMATIC = r"(?:^|;)(?:SS=[0135]|STATUS=(?:Germline|StrongLOH|LikelyLOH|AFDiff))(?:;|$)"
_STRELKA_KEYS = ("AU", "CU", "GU", "TU")
_FRACTION_KEYS = ("AF", "VAF", "FA", "PM")
_KEYS = ("GT", "AD", "FREQ", "TAR", "TIR", *_STRELKA_KEYS, *_FRACTION_KEYS)


def one_row_an_allele(records: pl.DataFrame) -> pl.DataFrame:
    """`alt` is one allele, `allele` its number in a genotype, and `alts` the record's whole ALT."""
    records = records.with_columns(alts="alt", allele=pl.lit(1, pl.Int64))
    # VarScan joins alleles with a slash.
    if not records["alt"].str.contains("[,/]").any():
        return records
    alleles = pl.col("alt").fill_null(".").str.replace_all("/", ",", literal=True).str.split(",")
    return records.with_columns(
        alt=alleles, allele=pl.int_ranges(1, alleles.list.len() + 1)
    ).explode("alt", "allele")


def parse_records(
    records: pl.DataFrame,
    layout: AnnotationLayout | None,
    options: ReadOptions,
    method: Method,
    ledger: Ledger,
) -> pl.DataFrame:
    """Calls from rows that each pair a record with one tumour.

    Beside the record's columns, `tumour` is that sample's cell, `normal` the normals' genotypes,
    and `is_alone` tells that the file has no other tumour.
    """
    rows = _with_genotypes(one_row_an_allele(records.with_row_index("record")))
    # A record that its file's only tumour lacks is still accounted for, once.
    is_absent = ~pl.col("is_carried")
    if rows.select(is_absent.any()).item():
        is_lone = pl.col("is_alone") & (pl.col("allele") == 1) & is_absent.all().over("record")
        rows = rows.filter(~is_absent | is_lone)
    reason = pl.coalesce(
        filter_reason(rows["filter"], ledger),
        pl.when(pl.col("info").str.contains(_NOT_SOMATIC))
        .then(pl.lit(NOT_SOMATIC))
        .when(is_absent)
        .then(pl.lit(NOT_IN_TUMOUR))
        .when(_has_allele(rows, pl.col("normal")))
        .then(pl.lit(IN_NORMAL)),
    )
    rows = rows.with_columns(reason=reason, population_frequency=_population_frequency())
    rows = rows.drop("tumour", "normal", "format", "filter")
    if layout is None:
        return with_sites(rows.drop("info"), ledger.faults)
    rows = with_sites(with_annotations(rows, layout).drop("info"), ledger.faults)
    return with_effects(rows, method)


def _population_frequency() -> pl.Expr:
    """From INFO, where Mutect2 gives it as a negative logarithm."""

    def value(keys: str) -> pl.Expr:
        return _item(pl.col("info").str.extract(f"(?:^|;)(?:{keys})=([^;]*)"), pl.col("allele") - 1)

    return pl.coalesce(value("|".join(POPULATION_HEADINGS)), 10 ** -value("POPAF"))


def _with_genotypes(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `is_carried` and `allele_fraction`."""
    rows = rows.with_columns(**_fields(rows))
    genotype, allele = pl.col("GT"), pl.col("allele")
    depths = pl.col("AD").str.split(",").cast(pl.List(pl.Float64), strict=False)
    rows = rows.with_columns(depths=depths)
    reads = pl.col("depths").list.get(allele, null_on_oob=True)
    # Strelka writes no genotype, and Mutect2 writes 0/1 for each tumour of a joint call.
    is_typed = genotype.str.contains(r"\d").fill_null(False)
    is_carried = (
        pl.when(pl.col("is_alone"))
        .then(~is_typed | _has_allele(rows, genotype))
        .when(genotype.is_null())
        .then(pl.col("allele_fraction").fill_null(1) > 0)
        .otherwise(_has_allele(rows, genotype) & reads.ne_missing(0))
    )
    fraction = pl.coalesce(
        *(_item(pl.col(key), allele - 1) for key in _FRACTION_KEYS if key in rows),
        reads / pl.col("depths").list.sum(),
        *_counted_fractions(rows),
    )
    is_fraction = pl.col("allele_fraction").is_between(0, 1)
    return (
        rows.lazy()
        .with_columns(allele_fraction=fraction)
        .with_columns(allele_fraction=pl.when(is_fraction).then("allele_fraction"))
        .with_columns(is_carried=is_carried)
        .drop("depths", *_KEYS, strict=False)
        .collect()
    )


def _fields(rows: pl.DataFrame) -> dict[str, pl.Series]:
    """The tumour's value of each FORMAT key that we read and some record has, and of GT and AD."""
    formats = rows["format"].unique().drop_nulls()
    layouts = [text.split(":") for text in formats]
    values = rows["tumour"].str.split(":")
    fields = dict.fromkeys(("GT", "AD"), pl.repeat(None, len(rows), dtype=pl.String, eager=True))
    for key in _KEYS:
        places = [keys.index(key) if key in keys else None for keys in layouts]
        if len(set(places)) > 1:
            at = rows["format"].replace_strict(formats, places, default=None, return_dtype=pl.Int64)
            fields[key] = values.list.get(at, null_on_oob=True)
        elif places and places[0] is not None:
            fields[key] = values.list.get(places[0], null_on_oob=True)
    return fields


def _counted_fractions(rows: pl.DataFrame) -> list[pl.Expr]:
    """VarScan's percentage, and Strelka's first-tier read counts."""
    pairs = []
    if "TIR" in rows and "TAR" in rows:
        pairs.append((_item(pl.col("TIR"), 0), _item(pl.col("TAR"), 0)))
    if all(key in rows for key in _STRELKA_KEYS):
        pairs.append((_base_count("alt"), _base_count("ref")))
    fractions = [alt / (alt + ref) for alt, ref in pairs]
    if "FREQ" in rows:
        percent = pl.col("FREQ").str.strip_suffix("%").str.replace(",", ".", literal=True)
        fractions.append(percent.cast(pl.Float64, strict=False) / 100)
    return fractions


def _base_count(allele: str) -> pl.Expr:
    counts = pl.coalesce(pl.when(pl.col(allele) == key[0]).then(key) for key in _STRELKA_KEYS)
    return _item(counts, 0)


def _item(numbers: pl.Expr, index: int | pl.Expr) -> pl.Expr:
    return numbers.str.split(",").list.get(index, null_on_oob=True).cast(pl.Float64, strict=False)


def _has_allele(rows: pl.DataFrame, genotype: pl.Expr) -> pl.Expr:
    number = pl.col("allele").cast(pl.String)
    if rows.select(pl.col("allele").max()).item() in (None, 1):
        return genotype.str.contains("1", literal=True).fill_null(False)
    return genotype.str.extract_all(r"\d+").list.contains(number).fill_null(False)
