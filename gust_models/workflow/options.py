"""What `gust run` does after reading its input. Importing this module loads nothing heavy."""

from dataclasses import dataclass, field
from pathlib import Path

from gust_models.annotation.options import InputOptions
from gust_models.errors import UsageError
from gust_models.methods import DEFAULT, METHODS, CallOptions


@dataclass(frozen=True)
class ExtraFiles:
    """Users' files that add columns to the gene table, and never change a call."""

    orthologues: Path | None = None
    cancer_genes: Path | None = None
    ranking: Path | None = None

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.orthologues, self.cancer_genes, self.ranking) if path]


@dataclass(frozen=True)
class RunOptions:
    inputs: InputOptions = field(default_factory=InputOptions)
    calls: CallOptions = field(default_factory=CallOptions)
    extras: ExtraFiles = field(default_factory=ExtraFiles)
    method: str = DEFAULT
    # A file or `models:/NAME@ALIAS`; by default the bundled one for the species and method.
    model: str | None = None
    conservation: Path | None = None
    group_by: str | None = None
    transfer: bool = False
    report: bool = True
    tracking: bool = True

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"the method must be one of {', '.join(METHODS)}")
        if self.group_by and not self.inputs.samples:
            raise UsageError("--group-by names a column of the sample sheet; give --samples too")

    @property
    def files(self) -> list[Path]:
        """The files that these options name, which no output may overwrite."""
        others = (self.conservation, self.model and Path(self.model))
        return [*self.inputs.files, *self.extras.files, *(path for path in others if path)]
