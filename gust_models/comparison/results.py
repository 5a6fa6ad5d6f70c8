"""Results folders, read for comparison."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gust_models.calling.tables import GENES
from gust_models.comparison.options import MAX_COHORTS
from gust_models.errors import GustError, UsageError
from gust_models.files import names
from gust_models.files.compressed import read_bytes
from gust_models.files.tables import Table
from gust_models.inputs.calls import as_paths
from gust_models.screening.tables import MUTATIONS, SITES, TUMOURS, same_cohort

_OPTIONAL = {names.MUTATIONS_FILE: MUTATIONS, names.SITES_FILE: SITES, names.TUMOURS_FILE: TUMOURS}


@dataclass(frozen=True)
class CohortResult:
    """One cohort's tables. Without mutations and sites, only its calls can be compared."""

    name: str
    genes: Table
    mutations: Table | None = None
    sites: Table | None = None
    tumours: Table | None = None

    def __post_init__(self) -> None:
        tables = (self.genes, self.mutations, self.sites, self.tumours)
        try:
            same_cohort(*(table for table in tables if table))
        except GustError as error:
            raise GustError(f"{self.name}: {error}") from error

    @property
    def species(self) -> str:
        return str(self.genes.facts["species"])

    @property
    def is_contaminated(self) -> bool:
        """Its recurrent variants are then inherited, or were set aside with the inherited."""
        if self.tumours is None:
            return False
        return self.tumours.rows["contaminated"].sum() >= self.genes.facts["tumours"] / 2


def result_folders(paths: Sequence[Path]) -> list[Path]:
    """Each path, or its groups if it is the folder of a run with --group-by."""
    folders = [folder for path in paths for folder in groups_of(path)]
    if not 2 <= len(folders) <= MAX_COHORTS:
        raise UsageError(f"give 2 to {MAX_COHORTS} results to compare, not {len(folders)}")
    resolved = [folder.resolve() for folder in folders]
    if repeated := [folder for folder, times in Counter(resolved).items() if times > 1]:
        raise UsageError(f"{repeated[0]} is given twice")
    return folders


def read_results(given: Sequence[str | Path], names_file: Path | None = None) -> list[CohortResult]:
    folders = as_paths(given)
    labels = cohort_names(folders, names_file)
    return [_read_result(label, folder) for label, folder in zip(labels, folders, strict=True)]


def cohort_names(folders: Sequence[Path], names_file: Path | None) -> list[str]:
    return _read_names(names_file, len(folders)) if names_file else _folder_names(folders)


def groups_of(path: Path) -> list[Path]:
    if not path.is_dir():
        cause = "is a file" if path.exists() else "does not exist"
        raise GustError(f"{path} {cause}; give a folder that holds {names.GENES_FILE}")
    if (path / names.GENES_FILE).exists():
        return [path]
    found = (table.parent for table in path.glob(f"*/{names.GENES_FILE}"))
    groups = sorted(folder for folder in found if not folder.name.startswith("."))
    if not groups:
        raise GustError(f"{path} has no {names.GENES_FILE}; `gust run` or `gust predict` writes it")
    return groups


def _read_result(name: str, folder: Path) -> CohortResult:
    others = (
        table.read(folder / file) if (folder / file).exists() else None
        for file, table in _OPTIONAL.items()
    )
    return CohortResult(name, GENES.read(folder / names.GENES_FILE), *others)


def _folder_names(folders: Sequence[Path]) -> list[str]:
    """The fewest last parts of the paths that tell them apart."""
    paths = [folder.resolve() if folder.name in ("", "..") else folder for folder in folders]
    parts = [path.absolute().parts for path in paths]
    for depth in range(1, max(map(len, parts)) + 1):
        labels = [str(Path(*path[-depth:])) for path in parts]
        if len(set(labels)) == len(labels):
            break
    return [label.encode(errors="replace").decode() for label in labels]


def _read_names(path: Path, count: int) -> list[str]:
    """Whole lines: a name may hold a comma, or start with `#`."""
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise GustError(f"{path} is not UTF-8 text; save it as such") from error
    labels = [name for line in text.splitlines() if (name := line.strip())]
    if len(labels) != count:
        raise UsageError(f"{path} has {len(labels)} names for {count} cohorts; give one a line")
    return labels
