"""The genome assembly that a file states."""

import re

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
