"""Which sample columns of a VCF are tumours, and which are normals."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

import numpy as np
import polars as pl

from gust_models.errors import GustError
from gust_models.files.quoting import listed
from gust_models.inputs.names import is_placeholder
from gust_models.inputs.options import ReadOptions
from gust_models.inputs.vcf_file import VcfFile, VcfHeader, header_values, sample_column

_CARRIES = r"^[^:]*[1-9]"  # a genotype with any ALT allele

_NORMAL = re.compile(r"(?i)(?<![a-z])(normal|germline|non.?tumou?r)(?![a-z])|^TCGA-\w\w-\w{4}-1\d")
_TUMOUR = re.compile(r"(?i)(?<!non)(?<!non.)tumou?r|somatic|^TCGA-\w\w-\w{4}-0\d")
# These settle a role only beside their opposites, as in M1_T and M1_N.
_MAYBE_NORMAL = re.compile(r"(?i)(?<![a-z])(n|blood|tail|control|ctrl)(?![a-z])")
_MAYBE_TUMOUR = re.compile(r"(?i)(?<![a-z])t(?![a-z])")
_GERMLINE_CALLERS = (
    *("ID=HaplotypeCaller", "ID=GenotypeGVCFs", "ID=UnifiedGenotyper", "ID=VQSLOD"),
    *("##DeepVariant", "##DRAGENCommandLine", "##bcftools_callCommand"),
    *("##content=strelka germline", "##source=freeBayes"),
)
_SOMATIC_MARKS = ("ID=SOMATIC", "ID=TLOD", "ID=SS,", "ID=SQ,", "--tumor-", "##tumor_sample")
_RECORDS_COMPARED = 5000
# In a cohort, fewer shared calls than this may be hotspots.
_MIN_SHARED_IN_COHORT = 20
_REMEDY = "name the columns with --tumour or --normal"


@dataclass(frozen=True)
class Roles:
    tumours: list[str]
    normals: list[str]
    is_inferred: bool = False


def find_roles(vcf: VcfFile, records: pl.DataFrame, options: ReadOptions) -> Roles:
    """By the user's word, else the header's, else the columns' names, else the first records."""
    samples = vcf.header.samples
    roles = _roles(samples, matching(samples, options.tumours), matching(samples, options.normals))
    if not (roles and roles.normals) and not options.allow_unfiltered:
        _refuse_germline(vcf)
    if not samples:
        return Roles([], [])
    declared = _declared(vcf.header) or _by_name(samples)
    if roles and declared and not roles.normals:
        # A pattern as wide as * does not make a tumour of a known normal.
        normals = [name for name in declared.normals if name not in options.tumours]
        roles = Roles([name for name in roles.tumours if name not in normals], normals)
    roles = roles or declared or _by_genotypes(vcf, records)
    if not roles.tumours:
        raise GustError(
            f"{vcf.path} holds only the normal {listed(samples)}; leave the file out, or {_REMEDY}"
        )
    return roles


def stated_name(header: VcfHeader, column: str) -> str:
    """CaVEMan, MuSE and the GDC head a column TUMOR, and give its name above."""
    if not is_placeholder(column):
        return column
    key = re.escape(column)
    pattern = rf'##(?:SAMPLE=<ID={key},(?:.*?,)?(?:SampleName|NAME)|{key}="Sample)="?([^,>"\n]+)'
    named = re.search(pattern, header.text)
    return named[1] if named and named[1] != "." else column


def _roles(samples: Sequence[str], tumours: Iterable[str], normals: Iterable[str]) -> Roles | None:
    """Where only normals are known, the other columns are tumours."""
    known_normals, known_tumours = set(normals) & set(samples), set(tumours) & set(samples)
    if not (known_normals or known_tumours):
        return None
    chosen = (known_tumours or set(samples)) - known_normals
    if len(samples) == 2 and len(chosen) == 1:
        known_normals = set(samples) - chosen
    return Roles([s for s in samples if s in chosen], [s for s in samples if s in known_normals])


def matching(samples: Sequence[str], patterns: Sequence[str]) -> list[str]:
    return [s for s in samples if any(s == p or fnmatchcase(s, p) for p in patterns)]


def _declared(header: VcfHeader) -> Roles | None:
    pedigree = " ".join(header_values(header.text, "PEDIGREE"))
    tumours = re.findall(r"(?:Derived|ID)=([^,>]+),Original=", pedigree)
    normals = re.findall(r"Original=([^,>]+)", pedigree)
    tumours += header_values(header.text, "tumor_sample")
    normals += header_values(header.text, "normal_sample")
    # Merging VCFs keeps the lines of the first alone, which then leave columns out.
    unnamed = set(header.samples).difference(tumours, normals)
    if unnamed and not (len(header.samples) == 2 and set(normals) & set(header.samples)):
        return None
    return _roles(header.samples, tumours, normals)


def _by_name(samples: Sequence[str]) -> Roles | None:
    tumours = {name for name in samples if _TUMOUR.search(name)}
    normals = {name for name in samples if name not in tumours and _NORMAL.search(name)}
    rest = [name for name in samples if name not in tumours | normals]
    maybe_tumours = {name for name in rest if _MAYBE_TUMOUR.search(name)}
    maybe_normals = {name for name in rest if _MAYBE_NORMAL.search(name)} - maybe_tumours
    if len(maybe_tumours) + len(maybe_normals) == len(rest) and (tumours or maybe_tumours):
        roles = _roles(samples, tumours | maybe_tumours, normals | maybe_normals)
    else:
        roles = _roles(samples, (), normals)
    return roles and replace(roles, is_inferred=True)


def _by_genotypes(vcf: VcfFile, records: pl.DataFrame) -> Roles:
    samples = vcf.header.samples
    if len(samples) == 1:
        return Roles(samples, [])
    typed = records.filter(pl.col("format").str.starts_with("GT")).head(_RECORDS_COMPARED)
    columns = [sample_column(index) for index in range(len(samples))]
    carried = typed.select(pl.col(columns).str.contains(_CARRIES).fill_null(False)).to_numpy()
    shared = carried.T.astype(np.float32) @ carried.astype(np.float32)
    own = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    if len(samples) == 2 and np.count_nonzero(own) == 1:
        return Roles([samples[own.argmax()]], [samples[own.argmin()]], is_inferred=True)
    # A normal's calls are inherited, so most of them are also its tumour's.
    most = shared.max(axis=1)
    alike = (2 * most > own) & (most >= (1 if len(samples) <= 3 else _MIN_SHARED_IN_COHORT))
    if alike.any() or not own.any():
        raise GustError(
            f"{vcf.path}: cannot tell tumours from normals among {listed(samples)}; "
            f"{_REMEDY} (--tumour '*' if all are tumours)"
        )
    return Roles(samples, [])


def _refuse_germline(vcf: VcfFile) -> None:
    text = vcf.header.text
    if any(mark in text for mark in _GERMLINE_CALLERS) and not any(
        mark in text for mark in _SOMATIC_MARKS
    ):
        raise GustError(
            f"{vcf.path} comes from a germline caller, so most of its variants are inherited; "
            "give somatic calls, name a matched normal's column with --normal, "
            "or pass --allow-unfiltered"
        )
