"""Assemblies, chromosomes, positions and alleles, each brought to one spelling."""

import re
from collections.abc import Sequence
from functools import lru_cache

import polars as pl

from gust_models.files.faults import Faults
from gust_models.inputs.rows import BLANKS, NO_CHANGE, SYMBOLIC_ALLELE, UNKNOWN_BASES, map_distinct

MAX_POSITION = 2**31 - 1  # the largest that VCF allows

_BASES = re.compile("[ACGT]*")
_AMBIGUOUS_BASES = re.compile("[ACGTN]*|[RYSWKMBDHV0?]")
_SYMBOLIC = re.compile(r"<.*>|\*|[^\[\]]*[\[\]].*|\.[ACGTN]+|[ACGTN]+\.")
_UNREADABLE = "unreadable"
_AUTOSOMES = {"human": 22, "mouse": 19}
_GROUPED_DIGITS = r"^\d{1,3}(?:(?:[,'\u{2019}\s]\d{3})+|(?:\.\d{3}){2,})$"
# R writes round numbers exactly, as 1e+05. A spreadsheet's 1.4E+08 has lost digits.
_WHOLE_FLOAT = r"^\d+\.00?$|^\d(?:\.\d+)?e\+\d\d$|" + "|".join(
    rf"^\d\.\d{{{power},}}E\+0{power}$" for power in range(1, 10)
)
# The characters that VCF allows in a contig's name.
_CHROMOSOME = re.compile(r"[0-9A-Za-z!$%&+./:;?@^_|~-][0-9A-Za-z!#$%&*+./:;=?@^_|~-]*")
_FLOAT = re.compile(r"\d{1,2}\.0|\d(\.\d)?[eE]\+0[01]")
_TRIMMED = pl.Schema(
    {"ref": pl.String, "alt": pl.String, "shift": pl.Int64, "allele_reason": pl.String}
)

HUMAN_ASSEMBLIES = ("NCBI36", "GRCh37", "GRCh38")
# Each assembly's other names, and the length of its chromosome 1.
_ASSEMBLIES = {
    "NCBI36": ("ncbi36|hg18", 247_249_719),
    "GRCh37": ("grch37|hg19|b37|hs37d5|g1k_v37|sapiens_assembly19", 249_250_621),
    "GRCh38": ("grch38|hg38|b38|hs38|sapiens_assembly38", 248_956_422),
    "NCBIM37": ("ncbim37|mm9", 197_195_432),
    "GRCm38": ("grcm38|mm10", 195_471_971),
    "GRCm39": ("grcm39|mm39", 195_154_279),
}
KNOWN_ASSEMBLIES = tuple(_ASSEMBLIES)
_BARE_NUMBERS = dict(zip(("36", "37", "38"), HUMAN_ASSEMBLIES, strict=True))


def plain_chromosome(name: str) -> str:
    """Without "chr", and MT for the mitochondrion."""
    name = re.sub(r"(?i)^chr(?=.)", "", name.strip())
    return {"x": "X", "y": "Y", "m": "MT", "mt": "MT"}.get(name.lower(), name)


def lettered_chromosomes(rows: pl.DataFrame, species: str | None) -> pl.DataFrame:
    """Some pipelines number X and Y on from the autosomes."""
    if species not in _AUTOSOMES:
        return rows
    letters = {str(_AUTOSOMES[species] + 1): "X", str(_AUTOSOMES[species] + 2): "Y"}
    if not rows["chrom"].is_in(list(letters)).any():
        return rows
    return rows.with_columns(pl.col("chrom").replace(letters))


def _sound_chromosome(name: str) -> str | None:
    if name in (*BLANKS, "inf") or not _CHROMOSOME.fullmatch(name.strip()):
        return None
    return f"{float(name):.0f}" if _FLOAT.fullmatch(name) else plain_chromosome(name)


def whole_numbers(text: pl.Series) -> pl.Series:
    """Integers, also as spreadsheets and R write them; null for anything else."""
    numbers = text.cast(pl.Int64, strict=False)
    if numbers.null_count() == text.null_count():
        return numbers
    cell = pl.first()
    exact = cell.cast(pl.Float64, strict=False)
    respelt = (
        pl.when(cell.str.contains(_GROUPED_DIGITS))
        .then(cell.str.replace_all(r"\D", "").cast(pl.Int64, strict=False))
        .when(cell.str.contains(_WHOLE_FLOAT) & (exact == exact.round()))
        .then(exact.cast(pl.Int64, strict=False))
    )
    return numbers.fill_null(text.to_frame().select(respelt).to_series())


def shared_start(*sequences: Sequence[str]) -> int:
    """How many leading items the sequences have in common."""
    first, last = min(sequences), max(sequences)  # type: ignore[type-var]
    count = 0
    while count < len(first) and first[count] == last[count]:
        count += 1
    return count


def with_sites(rows: pl.DataFrame, faults: Faults) -> pl.DataFrame:
    """Parse chrom, pos, ref and alt, and give a `reason` to alleles that cannot be used.

    An empty allele is "", and a missing one null. Rows with faults are recorded and left out.
    """
    rows = _with_trimmed_alleles(rows).with_columns(
        contig=map_distinct(rows["chrom"], _sound_chromosome), number=whole_numbers(rows["pos"])
    )
    # VCF puts a telomere's breakend at 0.
    lowest = pl.col("allele_reason").ne_missing(SYMBOLIC_ALLELE).cast(pl.Int64)
    has_position = pl.col("number").is_between(lowest, MAX_POSITION).fill_null(False)
    has_alleles = pl.col("allele_reason").ne_missing(_UNREADABLE) | pl.col("reason").is_not_null()
    is_sound = has_position & has_alleles & pl.col("contig").is_not_null()
    if not rows.select(is_sound.all()).item():
        faults.add_rows(
            rows.filter(pl.col("contig").is_null()), "the chromosome is missing or no name", "chrom"
        )
        faults.add_rows(
            rows.filter(~has_position),
            f"the position must be a whole number from 1 to {MAX_POSITION:,}",
            "pos",
        )
        faults.add_rows(
            rows.filter(~has_alleles).with_columns(change=pl.format("{}>{}", "ref", "alt")),
            "each allele must be bases (A, C, G, T), or '-' for none",
            "change",
        )
        rows = rows.filter(is_sound)
    return rows.with_columns(
        chrom="contig",
        pos=pl.col("number") + pl.col("shift"),
        ref="ref_right",
        alt="alt_right",
        reason=pl.coalesce("reason", "allele_reason"),
    ).drop("contig", "number", "shift", "ref_right", "alt_right", "allele_reason")


def _with_trimmed_alleles(rows: pl.DataFrame) -> pl.DataFrame:
    pairs = rows.select("ref", "alt").unique()
    trimmed = pl.DataFrame([_trimmed(*pair) for pair in pairs.rows()], _TRIMMED, orient="row")
    table = pairs.hstack(trimmed.rename({"ref": "ref_right", "alt": "alt_right"}))
    return rows.join(table, on=["ref", "alt"], how="left", nulls_equal=True, maintain_order="left")


@lru_cache(maxsize=1 << 14)
def _trimmed(ref: str | None, alt: str | None) -> tuple[str, str, int, str | None]:
    """The alleles without shared flanks, how far that moves them, and what is wrong with them."""
    if ref is None or alt is None:
        return ref or "", alt or "", 0, _UNREADABLE
    ref, alt = ref.upper(), alt.upper()
    if ref == alt or "." in (ref, alt):
        return ref, alt, 0, NO_CHANGE
    if not (_AMBIGUOUS_BASES.fullmatch(ref) and _AMBIGUOUS_BASES.fullmatch(alt)):
        return ref, alt, 0, SYMBOLIC_ALLELE if _SYMBOLIC.fullmatch(alt) else _UNREADABLE
    # The right flank goes first, which leaves an indel in a repeat at its leftmost place.
    if right := shared_start(ref[::-1], alt[::-1]):
        ref, alt = ref[:-right], alt[:-right]
    left = shared_start(ref, alt)
    ref, alt = ref[left:], alt[left:]
    return ref, alt, left, None if _BASES.fullmatch(ref + alt) else UNKNOWN_BASES


def assembly_within(text: str) -> str | None:
    """The one known assembly that a text, such as a path, mentions."""
    named = [
        name
        for name, (spellings, _) in _ASSEMBLIES.items()
        if re.search(rf"(?<![a-z0-9])(?:{spellings})(?!\d)", text.lower())
    ]
    return named[0] if len(named) == 1 else None


def assembly_name(stated: str) -> str:
    """Our name for a stated assembly, or the text itself."""
    return assembly_within(stated) or _BARE_NUMBERS.get(stated.partition(".")[0], stated)


def assembly_of_length(chromosome_1: int) -> str | None:
    return next((name for name, (_, length) in _ASSEMBLIES.items() if length == chromosome_1), None)
