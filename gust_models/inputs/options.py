"""How call files are read. Importing this module loads nothing heavy."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    """The choices that a call file may leave open.

    Attributes:
        allow_unfiltered: Read Mutect2 output that FilterMutectCalls has not judged.
        tumours: The VCF sample columns that are tumours, where a file does not tell.
        normals: The VCF sample columns that are normals; a file's other columns are tumours.
        file_samples: The name of the one tumour in a file, by the file's path or name.
            `SampleSheet.file_samples` supplies it.
    """

    allow_unfiltered: bool = False
    tumours: tuple[str, ...] = ()
    normals: tuple[str, ...] = ()
    file_samples: Mapping[str, str] = field(default_factory=dict)
