"""What to do with the input calls. Importing this module loads nothing heavy."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gust_models.inputs.options import ReadOptions
from gust_models.methods import BUNDLED_ATLAS

if TYPE_CHECKING:
    from gust_models.atlas.atlas import Atlas
    from gust_models.reference.reference import Reference


@dataclass(frozen=True)
class ScreenOptions:
    """Ways to overrule the default method's screen."""

    # Without it, every coding call counts.
    screen: bool = True
    keep_hypermutators: bool = False


@dataclass(frozen=True)
class InputOptions:
    """The choices that turn call files into a cohort.

    Attributes:
        species: Taken from the reference, else from the files, when None.
        reference: A reference, or its name or file. Without one, the files' own annotation is used.
        samples: A sample sheet.
        exclude: Known variants (VCF) or regions (BED) whose calls are set aside.
        genes: A gene list or a BED file: what was sequenced.
        engineered: The model's own alleles, each as `GENE` or `GENE:p.G12D`.
        reading: The readers' options.
        atlas: An atlas, its file or its MLflow version; None for none.
        keep: Trusted variants (VCF or table) or regions (BED), which the screen leaves alone.
        screen, keep_hypermutators: As in ScreenOptions.
    """

    species: str | None = None
    reference: "str | Reference | None" = None
    samples: Path | None = None
    exclude: tuple[Path, ...] = ()
    genes: Path | None = None
    engineered: tuple[str, ...] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)
    atlas: "Atlas | str | None" = BUNDLED_ATLAS
    keep: tuple[Path, ...] = ()
    screen: bool = True
    keep_hypermutators: bool = False

    def __post_init__(self) -> None:
        """A path may be given as text, and one entry in place of several."""
        tidy = {
            "reference": str(self.reference)
            if isinstance(self.reference, Path)
            else self.reference,
            "atlas": str(self.atlas) if isinstance(self.atlas, Path) else self.atlas or None,
            "samples": self.samples and Path(self.samples),
            "genes": self.genes and Path(self.genes),
            "exclude": tuple(map(Path, _several(self.exclude))),
            "keep": tuple(map(Path, _several(self.keep))),
            "engineered": _several(self.engineered),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)

    @property
    def files(self) -> list[Path]:
        """The files that these options name, which no output may overwrite."""
        named = [Path(given) for given in (self.reference, self.atlas) if isinstance(given, str)]
        return [
            path for path in (*named, self.samples, *self.exclude, *self.keep, self.genes) if path
        ]


def _several(given: Any) -> tuple:
    return (given,) if isinstance(given, str | Path) else tuple(given)
