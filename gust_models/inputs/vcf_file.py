"""A VCF or BCF as a header and blocks of records.

Text is cut into columns by polars, which is many times faster than a loop over records.
pysam turns a BCF's records into the same text.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import BLOCK_BYTES, ZIP, Block, check_size, split_blocks
from gust_models.files.delimited import cut_cells
from gust_models.files.faults import Faults
from gust_models.files.quoting import shortened
from gust_models.inputs.sites import assembly_name, assembly_of_length, assembly_within

FIXED_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]
COLUMN_LINE = re.compile(rb"(?m)^#CHROM.*\n")

MAX_CALL_FILE_BYTES = 1 << 34
_SITE_PLACES = {"chrom": 0, "pos": 1, "ref": 3, "alt": 4, "filter": 6, "info": 7}
_FORMAT_PLACE = 8


@dataclass(frozen=True)
class VcfHeader:
    text: str
    samples: list[str]
    width: int

    @property
    def assembly(self) -> str | None:
        """By the length of chromosome 1, else by name."""
        length = re.search(r"##contig=<ID=(?:chr)?1,.*?length=(\d{1,12})", self.text)
        if length and (assembly := assembly_of_length(int(length[1]))):
            return assembly
        if stated := re.search(r'##contig=<.*?assembly="?([^,>"\n]+)', self.text):
            name = assembly_name(stated[1])
            return None if name == "unknown" else name
        return assembly_within(" ".join(header_values(self.text, "reference")))

    def info_description(self, key: str) -> str | None:
        line = re.search(f"##INFO=<ID={key},(.*)", self.text)
        return line[1] if line else None


def header_values(header: str, key: str) -> list[str]:
    """The values of a VCF header's `##key=` lines, which Funcotator copies into its MAFs."""
    return [value.strip() for value in re.findall(f"## ?{key}=(.*)", header)]


def parse_header(path: Path, data: bytes) -> VcfHeader:
    """Parse the lines up to and including the one that names the columns."""
    text = data.decode(errors="replace")
    if stray := re.search(r"\n([^#\n].*)", "\n" + text):
        line = text.count("\n", 0, stray.start()) + 1
        raise GustError(
            f"{path}, line {line} ('{shortened(stray[1])}'): this is no valid VCF, as every line "
            "above #CHROM must start with ##; remove the line"
        )
    where = f"{path}, line {text.count(chr(10))}"
    columns = text[text.rfind("\n", 0, -1) + 1 :].rstrip().split("\t")
    if columns[:8] != FIXED_COLUMNS or columns[8:9] not in ([], ["FORMAT"]):
        expected = " ".join(FIXED_COLUMNS)
        raise GustError(f"{where}: a VCF's columns must be {expected} FORMAT, separated by tabs")
    samples = [name.strip() for name in columns[9:]]
    if len(set(samples)) < len(samples) or not all(samples):
        raise GustError(f"{where}: each sample column needs a name of its own")
    return VcfHeader(text, samples, len(columns) if samples else len(FIXED_COLUMNS))


@dataclass(frozen=True)
class VcfFile:
    path: Path
    header: VcfHeader
    blocks: Iterator[Block]

    def records(self, faults: Faults, with_samples: bool = True) -> Iterator[pl.DataFrame]:
        """file, line, chrom, pos, ref, alt, filter, info, format and each `sample_column`."""
        width = self.header.width
        places = dict(_SITE_PLACES)
        if self.header.samples and not with_samples:
            places["last"] = width - 1
        elif self.header.samples:
            places["format"] = _FORMAT_PLACE
            places |= {sample_column(i): at for i, at in enumerate(range(_FORMAT_PLACE + 1, width))}
        names = {str(at): name for name, at in places.items()}
        last = names[str(width - 1)]
        for block in self.blocks:
            cells = cut_cells(self.path, block, "\t", width, [*places.values(), width])
            cells.columns = [names.get(name, name) for name in cells.columns]
            cells = cells.with_columns(file=pl.lit(str(self.path)))
            is_whole = not cells[last].has_nulls() and cells[str(width)].null_count() == len(cells)
            if not is_whole or cells["chrom"].str.starts_with("#").any():
                cells = self._whole_records(cells, last, faults)
            yield cells.drop(str(width))

    def _whole_records(self, cells: pl.DataFrame, last: str, faults: Faults) -> pl.DataFrame:
        width, chrom = self.header.width, pl.col("chrom").fill_null("")
        faults.add_rows(
            cells.filter(chrom == "#CHROM"), "a second header; give each VCF as a file of its own"
        )
        is_blank = (chrom.str.strip_chars() == "") & pl.col("pos").is_null()
        cells = cells.filter(~is_blank & ~chrom.str.starts_with("#"))
        is_whole = pl.col(last).is_not_null()
        if self.header.samples:
            is_whole &= pl.col(str(width)).is_null()
        faults.add_rows(
            cells.filter(~is_whole),
            f"the record lacks the header's {width} tab-separated columns; is the file cut short?",
        )
        return cells.filter(is_whole)


def sample_column(index: int) -> str:
    return f"sample_{index}"


def open_vcf(path: Path, start: bytes, stream: BinaryIO) -> VcfFile | None:
    """The file that began with `start` and goes on in `stream`, if it is a VCF or BCF."""
    if start.startswith(b"BCF\x02"):
        return _open_bcf(path)
    is_declared = start[:64].lstrip(BOM_UTF8 + b"\r\n").startswith(b"##fileformat=VCF")
    if start.startswith(ZIP) or not (is_declared or _has_vcf_columns(start)):
        return None
    blocks = split_blocks(path, start, stream, MAX_CALL_FILE_BYTES)
    first = next(blocks)
    columns = COLUMN_LINE.search(first.data)
    if not columns:
        raise GustError(f"{path}: the VCF header has no #CHROM line; is the file cut short?")
    header = parse_header(path, first.data[: columns.end()])
    return VcfFile(path, header, chain([first.after(columns.end())], blocks))


def _has_vcf_columns(start: bytes) -> bool:
    return start.find(b"#CHROM\tPOS\tID\tREF\tALT\tQUAL\t", 0, 1 << 20) >= 0


def _open_bcf(path: Path) -> VcfFile:
    blocks = _bcf_blocks(path)
    return VcfFile(path, parse_header(path, next(blocks).data), blocks)


def _bcf_blocks(path: Path) -> Iterator[Block]:
    """The header, then the records, numbered from 1."""
    import pysam

    verbosity = pysam.set_verbosity(0)
    try:
        # An open file, since htslib takes some names for addresses.
        with path.open("rb") as file, pysam.VariantFile(file) as bcf:
            yield Block(0, str(bcf.header).encode())
            records, first, size = map(str, bcf), 1, 0
            while (data := _next_records(records)) or first == 1:
                size += len(data)
                check_size(path, file, size, MAX_CALL_FILE_BYTES)
                block = Block(first, data)
                yield block
                first += block.line_count or 1
    except (OSError, ValueError) as error:
        raise GustError(f"{path} is a damaged BCF ({error}); copy or write it again") from error
    finally:
        pysam.set_verbosity(verbosity)


def _next_records(records: Iterator[str]) -> bytes:
    lines, size = [], 0
    while size < BLOCK_BYTES and (record := next(records, None)):
        lines.append(record)
        size += len(record)
    return "".join(lines).encode()
