"""The cohort's species, from everything that tells it. All of them must agree."""

import re

import polars as pl

from gust_models.errors import GustError
from gust_models.reference.catalogue import usual_species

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
