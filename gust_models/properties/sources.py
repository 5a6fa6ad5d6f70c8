"""The files that a gene-properties table is made from. Every one is optional."""

from dataclasses import dataclass, field, fields
from pathlib import Path

from gust_models.errors import UsageError


@dataclass(frozen=True)
class Sources:
    species: str = "human"
    genes: list[Path] = field(default_factory=list)
    publications: Path | None = None
    go: list[Path] = field(default_factory=list)
    ontology: Path | None = None
    slim: Path | None = None
    proteome: Path | None = None
    other_proteomes: list[tuple[str, Path]] = field(default_factory=list)
    hits: list[tuple[str | None, Path]] = field(default_factory=list)
    homologene: Path | None = None
    keywords: list[Path] = field(default_factory=list)
    lists: list[tuple[str, Path]] = field(default_factory=list)
    atlas: Path | None = None
    tissue: str | None = None
    studies: list[Path] = field(default_factory=list)
    samples: Path | None = None
    probes: list[Path] = field(default_factory=list)

    def __post_init__(self) -> None:
        needs = {
            "--ontology needs --go": (self.ontology, self.go),
            "--slim needs --ontology": (self.slim, self.ontology),
            "--other-proteome needs --proteome": (self.other_proteomes, self.proteome),
            "--tissue needs --atlas": (self.tissue, self.atlas),
            "--study needs --samples": (self.studies, self.samples),
            "--samples and --probes need --study": (self.samples or self.probes, self.studies),
        }
        for message, (given, needed) in needs.items():
            if given and not needed:
                raise UsageError(message)

    def paths(self) -> list[Path]:
        values = (getattr(self, source.name) for source in fields(self))
        items = (item for value in values for item in (value if type(value) is list else [value]))
        ends = (item[-1] if type(item) is tuple else item for item in items)
        return [path for path in ends if isinstance(path, Path)]
