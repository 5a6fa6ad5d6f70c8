"""Naming the tumour of a file that does not name it."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gust_models.errors import GustError
from gust_models.inputs.sites import shared_start

_SUFFIXES = re.compile(r"(?i)(\.(vcf|bcf|maf|tsv|csv|txt|tab|xlsx|gz|bgz|xz))+$")
# Words that tell a tumour's files apart, or that pipelines put in every path.
_FILLER = (
    r"snvs?|snps?|indels?|mnvs?|somatic(?:\.hc)?|chr(?:\d+|[XYM])|filtered|pass(?:ed)?|results?|variants|calls|output"
    r"|vcfs?|(?:hg|mm)\d+_multianno"
)
_FILLER_WORD = re.compile(rf"(?i)(?:^|[._-])(?:{_FILLER})(?=$|[._-])")
_PLACEHOLDER = re.compile(r"(?i)tumou?r|sample|_*unknown_*|default|none")


@dataclass(frozen=True)
class Source:
    """A call file, with the name that the user gave its tumour and one taken from its path."""

    path: Path
    given_name: str | None
    path_name: str

    def tumour_name(self, stated: str | None) -> str:
        """The name of the file's only tumour."""
        return self.given_name or (self.path_name if is_placeholder(stated) else str(stated))


def is_placeholder(name: str | None) -> bool:
    return not name or bool(_PLACEHOLDER.fullmatch(name))


def without_suffixes(name: str) -> str:
    return _SUFFIXES.sub("", name) or name


def find_sources(files: Sequence[Path], file_samples: Mapping[str, str]) -> list[Source]:
    given = _given_names(files, file_samples)
    return [
        Source(file, given.get(file), name)
        for file, name in zip(files, _path_names(files), strict=True)
    ]


def _path_names(files: Sequence[Path]) -> list[str]:
    """The last telling word of each path, after the folders that tell namesakes apart."""
    paths = [_telling_parts(file) for file in files]
    namesakes = defaultdict(set)
    for parts in paths:
        namesakes[parts[-1]].add(parts)
    names = {}
    for group in namesakes.values():
        start, end = shared_start(*group), shared_start(*(parts[::-1] for parts in group))
        for parts in group:
            folders = parts[start : len(parts) - end]
            # A word that every file has, as in A/mutect2.vcf and B/mutect2.vcf, tells nothing.
            words = folders if folders and len(namesakes) == 1 else (*folders, parts[-1])
            names[parts] = "/".join(words)
    return [names[parts] for parts in paths]


def _telling_parts(file: Path) -> tuple[str, ...]:
    folders = Path(os.path.normpath(file.absolute())).parent.parts[1:]
    parts = (_FILLER_WORD.sub("", p).strip("._-") for p in (*folders, without_suffixes(file.name)))
    return tuple(part for part in parts if not is_placeholder(part)) or (file.name,)


def _given_names(files: Sequence[Path], file_samples: Mapping[str, str]) -> dict[Path, str]:
    """Match each entry to the file whose path it is, or else whose path it ends."""
    by_name = defaultdict(list)
    for file in files if file_samples else ():
        by_name[without_suffixes(file.name)].append(file)
    names = {}
    for entry, sample in file_samples.items():
        path = Path(entry)
        folders = path.parent.parts
        near = by_name[without_suffixes(path.name)]
        ending = [f for f in near if f.absolute().parts[-len(path.parts) : -1] == folders]
        found = (
            [file for file in near if file.resolve() == path.resolve()]
            or [file for file in ending if file.name == path.name]
            or ending
        )
        if len(found) > 1:
            raise GustError(
                f"the sample sheet's file '{entry}' could be {found[0]} or {found[1]}; "
                "give more of its path"
            )
        names.update(dict.fromkeys(found, sample))
    return names
