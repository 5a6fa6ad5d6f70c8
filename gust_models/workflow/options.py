"""What `gust run` does after reading its input. Importing this module loads nothing heavy."""

from dataclasses import dataclass, field, is_dataclass
from pathlib import Path
from typing import Any

from gust_models.annotation.options import InputOptions
from gust_models.errors import UsageError
from gust_models.inputs.options import ReadOptions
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
    method: str = DEFAULT.name
    # As `load_model` takes it; by default the bundled one for the species and method.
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


def flat_options(options: Any) -> dict[str, Any]:
    """For summary.json: the fields of nested options, side by side."""
    flat: dict[str, Any] = {}
    for name, value in vars(options).items():
        if isinstance(value, InputOptions | ReadOptions | CallOptions | ExtraFiles):
            flat |= flat_options(value)
        else:
            flat[name] = "in memory" if is_dataclass(value) else value
    return flat
