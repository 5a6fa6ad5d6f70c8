"""Finding call files, and naming the tumour of a file that does not name it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gust_models.errors import GustError

_SUFFIXES = re.compile(r"(?i)(\.(vcf|bcf|maf|tsv|csv|txt|tab|xlsx|gz|bgz|xz))+$")
_CALL_FILES = (
    re.compile(r"(?i)\.(vcf|bcf|maf)(\.(gz|bgz|xz))?$"),
    re.compile(r"(?i)\.(tsv|csv|txt|tab|xlsx)(\.(gz|bgz|xz))?$"),
)
# Words that tell a tumour's files apart, or that pipelines put in every path.
_FILLER = (
    r"snvs?|snps?|indels?|mnvs?|somatic|filtered|pass(?:ed)?|hc|results?|variants|calls|output"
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


def call_files(paths: Iterable[Path]) -> list[Path]:
    """The files that `paths` stand for, each once. A folder stands for the call files in it."""
    files = [file for path in paths for file in (_files_in(path) if path.is_dir() else [path])]
    return list({file.resolve(): file for file in files}.values())


def find_sources(paths: Iterable[Path], file_samples: Mapping[str, str]) -> list[Source]:
    files = call_files(paths)
    given = _given_names(files, file_samples)
    return [
        Source(file, given.get(file), name)
        for file, name in zip(files, _path_names(files), strict=True)
    ]


def _files_in(folder: Path) -> list[Path]:
    """VCFs and MAFs at any depth; tables only where there are none, as they may be sheets."""
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(p.startswith((".", "~$")) for p in path.relative_to(folder).parts)
    )
    for pattern in _CALL_FILES:
        if found := [path for path in files if pattern.search(path.name)]:
            return found
    raise GustError(f"{folder} holds no call files (.vcf, .bcf, .maf, .tsv, .csv, .txt or .xlsx)")


def _path_names(files: Sequence[Path]) -> list[str]:
    """The last telling word of each path, after the folders that set it apart from its namesakes."""
    paths = [_telling_parts(file) for file in files]
    namesakes = defaultdict(set)
    for parts in paths:
        namesakes[parts[-1]].add(parts)
    names = {}
    for group in namesakes.values():
        start = len(os.path.commonprefix(list(group)))
        end = len(os.path.commonprefix([parts[::-1] for parts in group]))
        for parts in group:
            names[parts] = "/".join((*parts[start : len(parts) - end], parts[-1]))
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
