"""What to do with the input calls. Importing this module loads nothing heavy."""

from dataclasses import dataclass, field
from pathlib import Path

from gust_models.inputs.options import ReadOptions


@dataclass(frozen=True)
class InputOptions:
    """The choices that turn call files into a cohort.

    Attributes:
        species: Taken from the reference, else from the files, when None.
        reference: A reference's name or file. Without one, the files' own annotation is used.
        samples: A sample sheet.
        exclude: Known variants (VCF) or regions (BED) whose calls are set aside.
        genes: A gene list or a BED file: what was sequenced.
        engineered: The model's own alleles, each as `GENE` or `GENE:p.G12D`.
        reading: The readers' options.
    """

    species: str | None = None
    reference: str | None = None
    samples: Path | None = None
    exclude: tuple[Path, ...] = ()
    genes: Path | None = None
    engineered: tuple[str, ...] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)

    @property
    def files(self) -> list[Path]:
        """The files that these options name, which no output may overwrite."""
        reference = Path(self.reference) if self.reference else None
        return [path for path in (reference, self.samples, *self.exclude, self.genes) if path]
