"""Small call files that state only what a test cares about."""

import pytest

from gust_models.errors import GustError
from gust_models.inputs.calls import read_calls
from gust_models.inputs.options import ReadOptions
from gust_models.methods import DEFAULT

SITE = ("chrom", "pos", "ref", "alt")
MAF_ROW = {
    "Hugo_Symbol": "Kras",
    "Chromosome": "6",
    "Start_Position": 100,
    "Reference_Allele": "C",
    "Tumor_Seq_Allele2": "T",
    "Variant_Classification": "Missense_Mutation",
    "Tumor_Sample_Barcode": "T1",
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def table(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def plain(*rows):
    return table(("sample", *SITE), *rows)


def maf(*changes, **common):
    """A row for each of `changes`; a value of None removes the column."""
    rows = [{**MAF_ROW, **common, **change} for change in changes or [{}]]
    names = [name for name, value in rows[0].items() if value is not None]
    return table(names, *([row[name] for name in names] for row in rows))


def record(*cells, chrom="1", pos=100, ref="C", alt="T", filter="PASS", info=".", format="GT"):
    return (chrom, pos, ".", ref, alt, ".", filter, info, *([format, *cells] if cells else []))


def vcf(samples, *records, header=()):
    columns = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]
    columns += ["FORMAT", *samples] if samples else []
    meta = "".join(f"##{line}\n" for line in ("fileformat=VCFv4.2", *header))
    return meta + table(columns, *records)


def pair(**fields):
    """A tumour's one call, beside its normal, under the names that most callers use."""
    return vcf(["NORMAL", "TUMOR"], record("0/0", "0/1", **fields))


def read(*paths, method=DEFAULT, **options):
    return read_calls(paths, ReadOptions(**options), method)


def kept(calls, *columns):
    return calls.rows.filter(calls.rows["reason"].is_null()).select(columns).rows()


def refusal(*paths, **options):
    with pytest.raises(GustError) as error:
        read(*paths, **options)
    return str(error.value)
