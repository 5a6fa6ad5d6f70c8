"""The references that have names. Importing this module loads nothing heavy."""

from dataclasses import dataclass

CACHE_VARIABLE = "GUST_CACHE"
MIRROR_VARIABLE = "GUST_ENSEMBL_URL"
ENSEMBL_URL = "https://ftp.ensembl.org/pub"


@dataclass(frozen=True)
class Release:
    """One species in one release of Ensembl."""

    species: str
    latin_name: str
    assembly: str
    number: int
    # GRCh37 has an archive of its own, whose later releases keep the same genes.
    archive: str = ""
    cds_number: int | None = None

    @property
    def annotation(self) -> str:
        return f"{self._folder('gtf', self.number)}/{self._stem}.{self.number}.gtf.gz"

    @property
    def cds(self) -> str:
        folder = self._folder("fasta", self.cds_number or self.number)
        return f"{folder}/cds/{self._stem}.cds.all.fa.gz"

    @property
    def _stem(self) -> str:
        return f"{self.latin_name}.{self.assembly}"

    def _folder(self, kind: str, number: int) -> str:
        return f"{self.archive}release-{number}/{kind}/{self.latin_name.lower()}"


NAMED = {
    "mm10": Release("mouse", "Mus_musculus", "GRCm38", 102),
    "mm39": Release("mouse", "Mus_musculus", "GRCm39", 112),
    "hg19": Release("human", "Homo_sapiens", "GRCh37", 87, archive="grch37/", cds_number=99),
    "hg38": Release("human", "Homo_sapiens", "GRCh38", 112),
    "canFam3": Release("dog", "Canis_lupus_familiaris", "CanFam3.1", 104),
    "ROS_Cfam_1.0": Release("dog", "Canis_lupus_familiaris", "ROS_Cfam_1.0", 112),
    "rn6": Release("rat", "Rattus_norvegicus", "Rnor_6.0", 104),
    "rn7": Release("rat", "Rattus_norvegicus", "mRatBN7.2", 112),
}
# A species stands for one of its assemblies. Calls on another fail the check of reference bases.
ALIASES = {"dog": "canFam3", "rat": "rn7"}
NAMES = (*NAMED, *ALIASES)


def find_release(name: str) -> Release | None:
    """By our name or the assembly's, in any letter case."""
    wanted = ALIASES.get(name.lower(), name).lower()
    return next(
        (r for key, r in NAMED.items() if wanted in (key.lower(), r.assembly.lower())), None
    )


def usual_assembly(name: str | None) -> str | None:
    release = find_release(name or "")
    return release.assembly if release else name


def usual_species(name: str) -> str:
    words = "_".join(name.lower().split())
    known = (r.species for r in NAMED.values() if words == r.latin_name.lower())
    return next(known, name.strip().lower())
