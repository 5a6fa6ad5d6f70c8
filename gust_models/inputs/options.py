"""How call files are read. Importing this module loads nothing heavy."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    """The choices that a call file may leave open.

    Attributes:
        allow_unfiltered: Read calls that no somatic filter has judged: Mutect2's before
            FilterMutectCalls, or a germline caller's.
        tumours: The VCF sample columns that are tumours, as names or patterns (`*_T`).
        normals: The VCF sample columns that are normals; a file's other columns are tumours.
        file_samples: The name of the one tumour in a file, by the file's path or name.
            `SampleSheet.file_samples` supplies it.
    """

    allow_unfiltered: bool = False
    tumours: tuple[str, ...] = ()
    normals: tuple[str, ...] = ()
    file_samples: Mapping[str, str] = field(default_factory=dict)
