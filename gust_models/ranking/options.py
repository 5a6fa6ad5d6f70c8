"""What a ranker is trained with."""

from dataclasses import dataclass, field
from pathlib import Path

DEFAULT, FURNEY, GORLOV = "default", "furney", "gorlov"
METHODS = (DEFAULT, FURNEY, GORLOV)
REGISTERED_NAME = "gust-ranker"
FOLDS = 10
REPEATS = {DEFAULT: 10, FURNEY: 10, GORLOV: 100}


@dataclass(frozen=True)
class TrainOptions:
    known: Path
    putative: Path | None = None
    controls: list[tuple[str, Path]] = field(default_factory=list)
    mutated: Path | None = None
    method: str = DEFAULT
    specificity: float = 0.95
    repeats: int | None = None
    seed: int = 0

    def paths(self) -> list[Path]:
        given = (self.known, self.putative, self.mutated, *(path for _, path in self.controls))
        return [path for path in given if path]
