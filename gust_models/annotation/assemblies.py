"""Checks that calls, regions and genes all belong to one species and one assembly."""

import re
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.faults import Faults
from gust_models.files.quoting import shortened
from gust_models.genes.intervals import covered_bases
from gust_models.genes.names import NamedCalls
from gust_models.genes.table import ASSEMBLIES, coding_regions, gene_table
from gust_models.reference.catalogue import find_release, usual_assembly, usual_species

_ID_LETTERS = {"": "human", "MUS": "mouse", "RNO": "rat", "CAF": "dog", "FCA": "cat"}
_ASSEMBLY_NAMES = {
    "human": r"GRCh\d|hg\d\d|NCBI36|.*CHM13",
    "mouse": r"GRCm\d|mm\d|NCBIM37",
    "rat": r"GRCr\d|rn\d|Rnor|mRatBN",
    "dog": r"canFam|(ROS|UU)_Cfam",
    "cat": r"felCat|Felis_catus",
}
_ANOTHER = "of another species"
_IDS_EXAMINED = 1000

MAX_MISFIT = 0.1
_MAX_CHANCE = 0.01
_MIN_FIT = 0.5
_FILES_SHOWN = 10
_MIN_ROWS = 10
_MAX_REGIONS_EXAMINED = 20_000


class SpeciesClaims:
    """Gathers what is said of the species, and stops at the first contradiction."""

    def __init__(self) -> None:
        self._claims: dict[str, str] = {}

    @property
    def species(self) -> str | None:
        return next((name for name in self._claims if name != _ANOTHER), None)

    def add(self, species: str | None, source: str) -> None:
        """`source` reads on into a species: "the reference is"."""
        if not species:
            return
        species = usual_species(species)
        for other, other_source in self._claims.items():
            if _contradict(species, other):
                raise GustError(
                    f"{other_source} {other}, but {source} {species}; "
                    "give the --species and --reference that the calls were made on"
                )
        self._claims.setdefault(species, source)

    def add_calls(self, rows: pl.DataFrame, assembly: str | None) -> None:
        for species, pattern in _ASSEMBLY_NAMES.items():
            if re.match(pattern, assembly or "", re.IGNORECASE):
                self.add(species, f"the input's assembly, {assembly}, is")
        ids = pl.coalesce("gene_id", "transcript").drop_nulls().head(_IDS_EXAMINED)
        letters = ids.str.extract(r"^ENS([A-Z]*)[GT]\d").drop_nulls().mode().min()
        for file, code in rows.group_by("file").agg(letters).drop_nulls().sort("file").iter_rows():
            self.add(_ID_LETTERS.get(code, _ANOTHER), f"the Ensembl ids in {file} are")


def _contradict(one: str, other: str) -> bool:
    """A name that we do not know, such as "canine", differs for sure only from human and mouse."""
    pair = {one, other}
    is_sure = pair <= {*_ASSEMBLY_NAMES, _ANOTHER} or bool(pair & {"human", "mouse"})
    return len(pair) == 2 and is_sure


def tally_fits(rows: pl.DataFrame, fits: pl.Series | pl.Expr) -> pl.DataFrame:
    """For each file: its rows that do not fit, those that could be judged, and the first misfit."""
    return (
        rows.select("file", "line", fits=fits)
        .drop_nulls("fits")
        .group_by("file")
        .agg(
            misfits=(~pl.col("fits")).sum(),
            judged=pl.len(),
            line=pl.when(~pl.col("fits")).then("line").min(),
        )
    )


def _misfit_files(tallies: list[pl.DataFrame]) -> pl.DataFrame:
    """The files in which a tenth of the rows do not fit.

    Among many small files, some reach a tenth by chance when the cohort has a few misfits all
    over. So a file must also stand out from the others, unless they reach a tenth together.
    """
    misfits, judged = pl.col("misfits").cast(float), pl.col("judged").cast(float)
    share, overall = misfits / judged, misfits.sum() / judged.sum()
    elsewhere = (misfits.sum() - misfits + 0.5) / (judged.sum() - judged + 1)
    expected = judged * elsewhere
    # Chernoff's bound on the chance of so many misfits.
    chance = (misfits - expected - misfits * (misfits / expected).log()).exp()
    stands_out = (misfits > expected) & (chance * pl.len() < _MAX_CHANCE)
    is_general = (overall >= MAX_MISFIT) & ((misfits.sum() > 1) | (overall >= _MIN_FIT))
    return (
        pl.concat(tallies)
        .group_by("file")
        .agg(pl.col("misfits", "judged").sum(), pl.col("line").min())
        .filter(share >= MAX_MISFIT, stands_out | is_general)
        .sort("file")
    )


def check_bases(tallies: list[pl.DataFrame], assembly: str | None) -> None:
    """Stop at the files in which too many reference alleles are wrong."""
    wrong = _misfit_files(tallies)
    if wrong.is_empty():
        return
    places = [
        f"{file} (first at line {line})" for file, *_, line in wrong.head(_FILES_SHOWN).rows()
    ]
    more = f" and {len(wrong) - len(places):,} more files" if len(wrong) > len(places) else ""
    raise GustError(
        f"{', '.join(places)}{more}: {wrong['misfits'].sum():,} of {wrong['judged'].sum():,} "
        f"reference alleles that could be checked differ from {assembly or 'the reference'}. The "
        "likely cause is another assembly; give the calls, --exclude and --reference on one"
    )


def check_chromosomes(counts: pl.DataFrame, known: pl.Series) -> None:
    """Stop if the calls (file, chrom, len), or one file's, name chromosomes in another style."""
    is_known = pl.col("chrom").is_in(known.implode())
    # A reference may hold some chromosomes only, so a plain name is no sign of a fault.
    is_plain = pl.col("chrom").str.contains(r"^(\d+|[XY]|MT)$") & is_known.any()
    strange = counts.with_columns(fits=is_known | is_plain)
    strange = strange.filter(~pl.col("fits").any().over("file"))
    strange = strange.filter(pl.col("len").sum().over("file") >= _MIN_ROWS)
    if not strange.is_empty():
        file, chrom, *_ = strange.sort("file", "chrom").row(0)
        raise GustError(
            f"{file}: none of its chromosomes, such as '{shortened(chrom)}', is in the reference, "
            f"which has names such as '{known[0]}'; give a reference that names them alike"
        )


def fitting_assembly(calls: NamedCalls, species: str, among: pl.Series | None = None) -> str | None:
    """The assembly on which most calls lie in the genes that they name, if there is one."""
    shares = {}
    for assembly in ASSEMBLIES[species]:
        fits = calls.fit(assembly) if among is None else calls.fit(assembly).filter(among)
        shares[assembly] = fits.sum() / max(1, len(fits))
    best = max(shares, key=lambda assembly: shares[assembly])
    return best if shares[best] >= _MIN_FIT else None


def check_gene_positions(
    rows: pl.DataFrame, calls: NamedCalls, species: str, assembly: str
) -> None:
    faults = Faults()
    misfits = _misfit_files([tally_fits(rows, calls.fit(assembly))])
    for file, count, judged, line in misfits.iter_rows():
        other = fitting_assembly(calls, species, rows["file"] == file)
        hint = (
            f"they fit the assembly {other}"
            if other not in (None, assembly)
            else "a wrong assembly is the likely cause"
        )
        faults.add(
            f"{file}: on {assembly}, {count:,} of {judged:,} coding calls lie outside the genes "
            f"that they name (first at line {line}); {hint}. All files must be on "
            "one assembly, and state that one"
        )
    faults.raise_any()


def check_regions(path: Path, regions: pl.DataFrame, species: str, assembly: str | None) -> None:
    """Stop if `regions` meet coding sequence on the species' other assembly, and not on this."""
    if not assembly or assembly not in ASSEMBLIES.get(species, ()) or len(regions) < _MIN_ROWS:
        return
    regions = regions.sort("chrom", "start").gather_every(len(regions) // _MAX_REGIONS_EXAMINED + 1)

    def share_coding(name: str) -> float:
        exons = coding_regions(species, name, gene_table(species)["gene_id"])
        return float((covered_bases(regions, exons) > 0).mean())

    [other] = set(ASSEMBLIES[species]) - {assembly}
    here = share_coding(assembly)
    if here < 1 / 3 and (there := share_coding(other)) >= max(_MIN_FIT, 3 * here):
        raise GustError(
            f"{path} seems to be on {other}, and the calls are on {assembly}: {there:.0%} of its "
            f"positions meet a gene on that assembly and {here:.0%} on this. Give it on {assembly}"
        )


def check_stated_assembly(what: str, stated: str | None, assembly: str | None) -> None:
    is_known = find_release(stated or "") and find_release(assembly or "")
    if is_known and usual_assembly(stated) != usual_assembly(assembly):
        raise GustError(
            f"{what} states the assembly {stated}, but the analysis is on {assembly}; "
            "give the calls, --exclude and --reference on one assembly"
        )
