"""The header of a VCF."""

import re
from dataclasses import dataclass
from pathlib import Path

from gust_models.errors import GustError
from gust_models.files.quoting import shortened
from gust_models.inputs.assemblies import assembly_name, assembly_of_length, assembly_within

FIXED_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]
COLUMN_LINE = re.compile(rb"(?m)^#CHROM.*\n")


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
