"""A properties table as arrays, and the form of every method: log odds summed over variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse, special

from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.ranking.genes import with_numbers
from gust_models.ranking.tables import LENGTHS, PROPERTIES, SEPARATOR

TERM_COLUMNS = ("go_terms", "keywords")
GO_PREFIX = "GO:"

# A variable enters as its value, the value's square, and whether it is missing.
PARTS = 3
_LEVELS = np.linspace(0, 1, 65)


def read_properties(path: Path) -> Table:
    """The table, with every column beyond the fixed ones as a number."""
    table = PROPERTIES.read(path)
    rows = table.rows.filter(pl.any_horizontal(pl.all().is_not_null()))
    if rows.is_empty() or rows["gene"].has_nulls() or rows["gene"].is_duplicated().any():
        raise GustError(f"{path} must have one row for each gene, with its symbol under 'gene'")
    first_line = len(table.facts) + 3
    numbered = rows.with_columns(line=pl.int_range(pl.len()) + first_line)
    return Table(with_numbers(numbered, variable_names(rows), path).drop("line"), table.facts)


def variable_names(rows: pl.DataFrame) -> list[str]:
    return [name for name in rows.columns if name not in (*PROPERTIES.schema, "line")]


def numbers(rows: pl.DataFrame, names: Sequence[str]) -> np.ndarray:
    """[gene, variable], NaN where missing. Lengths are taken as logarithms."""
    values = np.empty((rows.height, len(names)))
    for place, name in enumerate(names):
        column = rows[name].cast(pl.Float64).to_numpy()
        values[:, place] = np.log10(np.maximum(column, 1)) if name in LENGTHS else column
    return values


def term_counts(rows: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Each `term` in those columns, and how many `genes` have it, commonest first."""
    counts = _term_lists(rows, columns).explode().drop_nulls().value_counts(name="genes")
    return counts.sort("genes", "term", descending=[True, False])


def term_matrix(rows: pl.DataFrame, terms: Sequence[str]) -> sparse.csr_array:
    """[gene, term], 1 where the gene has the term."""
    if not len(terms):
        return sparse.csr_array((rows.height, 0))
    pairs = _term_lists(rows, TERM_COLUMNS).to_frame().with_row_index("row").explode("term")
    place = pl.col("term").cast(pl.Enum(list(terms)), strict=False).to_physical()
    pairs = pairs.select("row", place).drop_nulls().cast(pl.Int32)
    at = (pairs["row"].to_numpy(), pairs["term"].to_numpy())
    return sparse.csr_array((np.ones(pairs.height), at), shape=(rows.height, len(terms)))


def term_labels(terms: Sequence[str], table: Table) -> list[str]:
    names = table.facts.get("go_names")
    return [str(names.get(term, term)) if isinstance(names, dict) else term for term in terms]


def _term_lists(rows: pl.DataFrame, columns: Sequence[str]) -> pl.Series:
    text = pl.concat_str(columns, separator=SEPARATOR, ignore_nulls=True).replace("", None)
    return rows.select(term=text.str.split(SEPARATOR)).to_series()


@dataclass(frozen=True)
class Design:
    dense: np.ndarray  # [gene, part, variable]
    terms: sparse.csr_array

    def __getitem__(self, genes: np.ndarray) -> "Design":
        return Design(self.dense[genes], self.terms[genes])

    @property
    def flat(self) -> np.ndarray:
        return self.dense.reshape(len(self.dense), PARTS * self.dense.shape[2])

    def mean(self) -> np.ndarray:
        return np.concatenate([self.flat.mean(axis=0), self.terms.mean(axis=0)])


class Fit(NamedTuple):
    """Linear models over a design's columns, whose probabilities are averaged."""

    weights: np.ndarray  # [member, column]
    intercepts: np.ndarray

    def log_odds(self, design: Design) -> np.ndarray:
        dense, terms = np.split(self.weights.T, [design.flat.shape[1]])
        each = design.flat @ dense + design.terms @ terms + self.intercepts
        if len(self.intercepts) == 1:
            return each[:, 0]
        # In logarithms, because naive Bayes rounds its best genes to a probability of 1.
        log_yes = special.log_expit(each)
        return special.logsumexp(log_yes, axis=1) - special.logsumexp(log_yes - each, axis=1)


class Encoding(NamedTuple):
    """How a table becomes a design. It is learnt without looking at any label."""

    variables: np.ndarray
    knots: np.ndarray  # [variable, knot]: a value is interpolated from these to `scores`
    scores: np.ndarray
    fill: np.ndarray  # the score of a missing value
    terms: np.ndarray
    # If above 0, a gene's terms are scaled to this Euclidean length, however many it has.
    term_length: float

    @property
    def is_go(self) -> np.ndarray:
        """For each term, whether it is a GO term and not a keyword."""
        return np.strings.startswith(self.terms, GO_PREFIX)

    def design(self, rows: pl.DataFrame) -> Design:
        values = numbers(rows, self.variables.tolist())
        is_missing = np.isnan(values)
        for column, knots, scores in zip(values.T, self.knots, self.scores, strict=True):
            column[:] = np.interp(column, knots, scores)
        values = np.where(is_missing, self.fill, values)
        terms = term_matrix(rows, self.terms.tolist())
        if self.term_length:
            counts = np.diff(terms.indptr)
            terms.data *= np.repeat(self.term_length / np.sqrt(np.maximum(counts, 1)), counts)
        return Design(np.stack([values, values**2, is_missing], axis=1), terms)


def plain_encoding(rows: pl.DataFrame, variables: Sequence[str], terms: Sequence[str]) -> Encoding:
    """Values as they are, and the median for a missing one."""
    columns = numbers(rows, variables).T
    knots = np.array([np.nanquantile(c, _LEVELS) for c in columns]).reshape(-1, len(_LEVELS))
    median = knots[:, len(_LEVELS) // 2].copy()
    return Encoding(
        np.array(variables, str), knots, knots.copy(), median, np.array(terms, str), 0.0
    )


def rank_encoding(rows: pl.DataFrame, variables: Sequence[str], terms: Sequence[str]) -> Encoding:
    """Normal scores of ranks, so that neither units nor outliers matter; 0 or 1 stay so."""
    encoding = plain_encoding(rows, variables, terms)
    for place, column in enumerate(numbers(rows, variables).T):
        known = np.sort(column[~np.isnan(column)])
        if not np.isin(known, (0, 1)).all():
            below, up_to = (known.searchsorted(encoding.knots[place], s) for s in ("left", "right"))
            ranks = np.clip((below + up_to) / (2 * len(known)), 0.004, 0.996)
            encoding.scores[place] = special.ndtri(ranks)
    return encoding._replace(fill=np.zeros(len(variables)))
