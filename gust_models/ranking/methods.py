"""Which variables each method reads, and the variants that its paper compares it with."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from scipy import special

from gust_models.errors import GustError
from gust_models.ranking import classifiers, tables
from gust_models.ranking.design import (
    TERM_COLUMNS,
    Design,
    Encoding,
    Fit,
    plain_encoding,
    rank_encoding,
    term_counts,
    variable_names,
)
from gust_models.ranking.ontology import BARRED_KEYWORDS, names_disease_genes
from gust_models.ranking.options import FURNEY, GORLOV
from gust_models.ranking.validation import Fitter, auc

_MIN_GENES_WITH_TERM = 10
_TERMS_WITHOUT_SLIM = 150
_MEASURED = {
    *tables.GO_FLAGS,
    *tables.KEYWORD_FLAGS,
    *tables.TISSUE_SPECIFIC,
    *tables.EXTRAS,
    "orthologue_count",
}


@dataclass(frozen=True)
class Method:
    encoding: Encoding
    fit: Callable[[Design, np.ndarray, np.random.Generator], Fit]
    variants: dict[str, tuple[Encoding, Fitter]] = field(default_factory=dict)
    is_balanced: bool = False  # whether its probabilities assume that half of all genes are known

    def even_odds(self, labels: np.ndarray) -> float:
        """The score of a gene whose properties speak neither for it nor against it."""
        return 0.0 if self.is_balanced else float(special.logit(labels.mean()))


def choose_method(name: str, rows: pl.DataFrame, variables: list[str]) -> Method:
    method = {FURNEY: _furney, GORLOV: _gorlov}.get(name, _default)(rows, variables)
    if not len(method.encoding.variables) and not len(method.encoding.terms):
        raise GustError(
            f"the table has none of the variables that the {name} method reads; "
            "give gene-properties more sources, such as --go and --ontology"
        )
    return method


def usable_variables(rows: pl.DataFrame, labels: np.ndarray) -> tuple[list[str], list[str]]:
    """The variables that vary, and apart from them those of the user's that restate the label."""
    varied = [name for name in variable_names(rows) if rows[name].drop_nulls().n_unique() > 1]
    own = [name for name in varied if name not in _MEASURED and not is_sequence_property(name)]
    leaks = [n for n in own if names_disease_genes(n) or _mirrors(rows[n].to_numpy(), labels)]
    return [name for name in varied if name not in leaks], leaks


def is_sequence_property(name: str) -> bool:
    is_conservation = name.startswith(tables.CONSERVATION_PREFIX)
    return is_conservation or name in (*tables.LENGTHS, tables.PARALOGUE_SCORE)


def slim_terms(rows: pl.DataFrame) -> list[str]:
    """The slim's terms or, without a slim, about as many of the broadest."""
    slim = term_counts(rows, "go_slim")
    terms = slim if slim.height else term_counts(rows, "go_terms").head(_TERMS_WITHOUT_SLIM)
    return terms["term"].to_list()


def _mirrors(values: np.ndarray, labels: np.ndarray) -> bool:
    """No honest property holds a fifth of the known genes at ten times the usual rate."""
    is_missing = np.isnan(values)
    is_usual = values == np.nanmedian(values)
    for marked in (~is_missing, ~is_missing & ~is_usual):
        if marked[labels].mean() >= max(0.2, 10 * marked[~labels].mean()):
            return True
    filled = np.where(is_missing, np.nanmedian(values), values)
    return abs(auc(filled[labels], filled[~labels]) - 0.5) >= 0.4


def _default(rows: pl.DataFrame, variables: list[str]) -> Method:
    terms = term_counts(rows, *TERM_COLUMNS).filter(
        pl.col("genes") >= _MIN_GENES_WITH_TERM,
        ~pl.col("term").str.contains(BARRED_KEYWORDS),
    )
    encoding = rank_encoding(rows, variables, terms["term"].to_list())
    return Method(encoding._replace(term_length=classifiers.TERM_LENGTH), classifiers.fit_ridge)


def _furney(rows: pl.DataFrame, variables: list[str]) -> Method:
    sequence, terms = list(filter(is_sequence_property, variables)), slim_terms(rows)
    fit = classifiers.fit_naive_bayes
    method = Method(plain_encoding(rows, sequence, terms), fit, is_balanced=True)
    if sequence and terms:
        method.variants["go_only"] = plain_encoding(rows, [], terms), fit
    return method


def _gorlov(rows: pl.DataFrame, variables: list[str]) -> Method:
    names = [n for n in variables if not is_sequence_property(n) and n not in tables.EXTRAS]
    method = Method(plain_encoding(rows, names, []), classifiers.fit_stepwise)
    specific = [name for name in names if name in tables.TISSUE_SPECIFIC]
    general = [name for name in names if name not in specific]
    if specific and general:
        method.variants["tissue_specific"] = plain_encoding(rows, specific, []), method.fit
        method.variants["general"] = plain_encoding(rows, general, []), method.fit
    method.variants["lda"] = method.encoding, classifiers.fit_lda
    method.variants["svm"] = method.encoding, classifiers.fit_svm
    return method
