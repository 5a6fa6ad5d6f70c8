"""What is learnt about a cohort while its files are read, and the checks that need all of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.faults import Faults, shortened
from gust_models.inputs.assemblies import KNOWN_ASSEMBLIES
from gust_models.inputs.names import Source
from gust_models.inputs.rows import FAILED_FILTER, Calls, conformed

# So many differently named files of one tumour, and no other tumour, mean a placeholder name.
_MAX_FILES_OF_LONE_TUMOUR = 2


class Ledger:
    def __init__(self) -> None:
        self.faults = Faults()
        self.failed_filters: Counter[str] = Counter()
        self._notes: list[str] = []
        self._samples: set[str] = set()
        self._new_samples: set[str] = set()
        self._assemblies: dict[str, Path] = {}
        self._reasons: Counter[str | None] = Counter()
        self._path_names: dict[str, set[str]] = defaultdict(set)

    def add_note(self, note: str) -> None:
        self._notes.append(note)

    def add_samples(self, names: Iterable[str]) -> None:
        self._new_samples.update(names)

    def name_tumour(self, source: Source, stated: str | None) -> str:
        """Name and record the only tumour of a file."""
        name = source.tumour_name(stated)
        self._new_samples.add(name)
        if not source.given_name and name not in source.path_name:
            self._path_names[name].add(source.path_name)
        return name

    def add_assembly(self, path: Path, assembly: str | None) -> None:
        if assembly:
            self._assemblies.setdefault(assembly, path)

    def calls(self, rows: pl.DataFrame) -> Calls:
        """A batch of rows, with the tumours and notes recorded since the last."""
        self._reasons.update(dict(rows["reason"].value_counts().rows()))
        assembly = min(self._known_assemblies() or self._assemblies, default=None)
        batch = Calls(conformed(rows), sorted(self._new_samples), assembly, self._notes)
        self._samples |= self._new_samples
        self._new_samples, self._notes = set(), []
        return batch

    def check_files(self) -> None:
        """Raise all the faults of the files, and those between them."""
        if len(known := self._known_assemblies()) > 1:
            stated = ", ".join(f"{name} in {self._assemblies[name]}" for name in known)
            self.faults.add(f"the calls are on different assemblies ({stated}); lift them to one")
        for name, files in self._path_names.items():
            if len(files) > _MAX_FILES_OF_LONE_TUMOUR and self._samples | self._new_samples == {
                name
            }:
                self.faults.add(
                    f"all {len(files)} files call their tumour '{shortened(name)}'; name each "
                    "file's tumour in a sample sheet with the columns sample and file"
                )
            elif len(files) > 1:
                self.add_note(f"{len(files)} files name the tumour '{name}' and were read as one.")
        self.faults.raise_any()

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
