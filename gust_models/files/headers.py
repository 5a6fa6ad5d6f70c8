"""Finding the header of a user's table, and our columns in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice

from gust_models.files.blocks import Block
from gust_models.files.cells import split_line
from gust_models.files.quoting import shortened

Columns = Mapping[str, Sequence[str]]

_SEPARATORS = "\t,;| "
_CONTENT_LINE = re.compile(rb"(?m)^(?!#)[\t,;| ]*[^\t,;| \n].*\n")
_MAX_TITLE_LINES = 30
_MAX_HEADER_BYTES = 1 << 18


@dataclass(frozen=True)
class Header:
    """`places` gives, for each of our columns that is present, the cells with its heading."""

    cells: list[str]
    separator: str
    places: dict[str, list[int]]
    end: int

    def missing(self, columns: Columns, required: Sequence[str]) -> list[str]:
        """A phrase for each required column that is absent, with the nearest one present."""
        taken = {index for indices in self.places.values() for index in indices}
        spare = {heading_key(cell): cell for i, cell in enumerate(self.cells) if i not in taken}
        return [_absence(columns[name], spare) for name in required if name not in self.places]


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """What is left of a heading without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", heading).casefold()


def find_header(block: Block, columns: Columns) -> Header | None:
    """The early line that names most of `columns`; titles and comments may stand above it."""
    keys = {name: [heading_key(s) for s in spellings] for name, spellings in columns.items()}
    best, best_rank = None, None
    for line, end in _early_lines(block):
        for separator in _SEPARATORS:
            if separator != "\t" and (separator not in line or (separator == " " and "\t" in line)):
                continue
            cells = [cell.strip() for cell in split_line(line, separator)]
            places = _places(cells, keys)
            if separator == " " and 2 * len(places) <= len(cells):
                continue  # a sentence that happens to hold a heading
            filled = sum(map(bool, cells))
            rank = (len(places), not line.startswith("#") and filled > 1, min(filled, 2))
            if best_rank is None or rank > best_rank:
                best, best_rank = Header(cells, separator, places, end), rank
        if best and best.end == end and len(best.places) > 2 and not line.startswith("#"):
            break
    return best


def _early_lines(block: Block) -> Iterator[tuple[str, int]]:
    """Each line that may be the header, and where it ends. Of leading comments, only the last."""
    data = block.data
    spans = [match.span() for match in islice(_CONTENT_LINE.finditer(data), _MAX_TITLE_LINES + 1)]
    comment = data.rfind(b"\n#", 0, spans[0][0] if spans else len(data)) + 1
    if data.startswith(b"#", comment):
        spans.insert(0, (comment, data.index(b"\n", comment) + 1))
    for start, end in spans:
        yield data[start : min(end - 1, start + _MAX_HEADER_BYTES)].decode(errors="replace"), end


def _places(cells: list[str], keys: Mapping[str, list[str]]) -> dict[str, list[int]]:
    indices: dict[str, list[int]] = {}
    for index, cell in enumerate(cells):
        indices.setdefault(heading_key(cell), []).append(index)
    found = {name: [indices[k] for k in spelt if k in indices] for name, spelt in keys.items()}
    return {name: places[0] for name, places in found.items() if places}


def _absence(spellings: Sequence[str], present: Mapping[str, str]) -> str:
    names = " or ".join(f"'{spelling}'" for spelling in spellings[:2])
    for cutoff in (0.8, 0.5):
        for spelling in spellings:
            if near := get_close_matches(heading_key(spelling), present, n=1, cutoff=cutoff):
                nearest = shortened(present[near[0]])
                return f"the column {names} is missing (the nearest is '{nearest}')"
    return f"the column {names} is missing"
