"""Read call files in batches, keeping only the coding calls in full."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from gust_models.annotation.filters import Annotator
from gust_models.annotation.set_aside import Sieve
from gust_models.annotation.species import SpeciesClaims
from gust_models.inputs.calls import iter_calls
from gust_models.inputs.options import ReadOptions
from gust_models.inputs.rows import Calls, joined_calls
from gust_models.inputs.sites import lettered_chromosomes

# Rows annotated at a time: enough to spread the fixed costs, and few enough to bound memory.
_BATCH_ROWS = 100_000


@dataclass(frozen=True)
class Reading:
    """Each tumour's number of rows, the stated assembly, and what the readers remarked."""

    calls: Counter[str]
    assembly: str | None
    notes: list[str]


def read_coding_calls(
    paths: Iterable[Path],
    reading: ReadOptions,
    annotator: Annotator,
    claims: SpeciesClaims,
    sieve: Sieve,
) -> tuple[pl.DataFrame, Reading]:
    """The rows come apart from the rest, so that the caller can let go of them."""
    parts, notes, calls, assembly = [], list[str](), Counter[str](), None
    for batch in _gathered(iter_calls(sorted(map(Path, paths)), reading)):
        assembly = batch.assembly
        notes += batch.notes
        calls.update(dict.fromkeys(batch.samples, 0))
        calls.update(dict(batch.rows["sample"].value_counts().rows()))
        claims.add_calls(batch.rows, assembly)
        rows = sieve.remove_with_reasons(batch.rows, pl.col("reason"))
        parts.append(annotator.coding_calls(lettered_chromosomes(rows, claims.species), sieve))
    return pl.concat(parts, rechunk=True), Reading(calls, assembly, notes)


def _gathered(batches: Iterable[Calls]) -> Iterator[Calls]:
    """Small batches, such as one table each, joined into large ones."""
    held: list[Calls] = []
    size = 0
    for batch in batches:
        held.append(batch)
        size += len(batch.rows)
        if size >= _BATCH_ROWS:
            yield joined_calls(held)
            held, size = [], 0
    if held:
        yield joined_calls(held)
