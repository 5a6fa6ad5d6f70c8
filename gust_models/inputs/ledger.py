"""What is learnt about a cohort while its files are read, and the checks that need all of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.faults import Faults
from gust_models.files.quoting import shortened
from gust_models.inputs.names import Source
from gust_models.inputs.rows import FAILED_FILTER, Calls, conformed
from gust_models.inputs.sites import KNOWN_ASSEMBLIES

# One name in more files than this, and in most of the cohort's, is a pipeline's stand-in.
_MAX_FILES_OF_ONE_NAME = 2


class Ledger:
    def __init__(self) -> None:
        self.faults = Faults()
        self.failed_filters: Counter[str] = Counter()
        self._notes: list[str] = []
        self._new_samples: set[str] = set()
        self._assemblies: dict[str, Path] = {}
        self._reasons: Counter[str | None] = Counter()
        self._path_names: dict[str, set[str]] = defaultdict(set)

    def add_note(self, note: str) -> None:
        self._notes.append(note)

    def add_samples(self, names: Iterable[str], source: Source | None = None) -> None:
        """Record tumours. Give the `source` of names that a pipeline may have made up."""
        for name in names:
            self._new_samples.add(name)
            if source:
                self._path_names[name].add(source.path_name)

    def name_tumour(self, source: Source, stated: str | None) -> str:
        """Name and record the only tumour of a file."""
        name = source.tumour_name(stated)
        self.add_samples([name], None if source.given_name else source)
        return name

    def add_assembly(self, path: Path, assembly: str | None) -> None:
        if assembly:
            self._assemblies.setdefault(assembly, path)

    def calls(self, rows: pl.DataFrame) -> Calls:
        """A batch of rows, with the tumours and notes recorded since the last."""
        self._reasons.update(dict(rows["reason"].value_counts().rows()))
        assembly = min(self._known_assemblies() or self._assemblies, default=None)
        batch = Calls(conformed(rows), sorted(self._new_samples), assembly, self._notes)
        self._new_samples, self._notes = set(), []
        return batch

    def check_files(self) -> None:
        """Raise all the faults of the files, and those between them."""
        if len(known := self._known_assemblies()) > 1:
            stated = ", ".join(f"{name} in {self._assemblies[name]}" for name in known)
            self.faults.add(f"the calls are on different assemblies ({stated}); lift them to one")
        self._check_shared_names()
        self.faults.raise_any()

    def _check_shared_names(self) -> None:
        shared = {name: files for name, files in self._path_names.items() if len(files) > 1}
        most = max(_MAX_FILES_OF_ONE_NAME, len(set().union(*self._path_names.values())) / 2)
        for name, files in shared.items():
            if sum(name not in file for file in files) > most:
                self.faults.add(
                    f"{len(files)} files call a tumour '{shortened(name)}'; name each file's "
                    "tumour in a sample sheet with the columns sample and file"
                )
        if shared:
            self.add_note(
                f"Files that give a tumour the same name were read as one tumour: {len(shared):,} "
                f"in all, such as '{min(shared)}'."
            )

    def check_calls_remain(self, where: str) -> None:
        if not self._reasons:
            raise GustError(f"{where}: no calls, only a header")
        if None not in self._reasons:
            counts = "; ".join(
                f"{count:,} {self._explained(str(reason))}"
                for reason, count in self._reasons.most_common()
            )
            raise GustError(f"{where}: no call is left to analyse ({counts})")

    def _explained(self, reason: str) -> str:
        if reason != FAILED_FILTER:
            return reason
        commonest = sorted(self.failed_filters, key=lambda name: (-self.failed_filters[name], name))
        return f"{reason}: {', '.join(shortened(name) for name in commonest[:5])}"

    def _known_assemblies(self) -> list[str]:
        return [name for name in KNOWN_ASSEMBLIES if name in self._assemblies]
