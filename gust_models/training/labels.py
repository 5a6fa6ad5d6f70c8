"""Labelled genes to learn from: feature tables with a label table, or the authors' own rows."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.delimited import Frame, name_of, read_user_table
from gust_models.files.tables import Table
from gust_models.genes.names import resolve_names
from gust_models.methods import CONSERVATION_FEATURES, PAPER, PAPER_FEATURES, Method, method_named
from gust_models.screening.tables import same_cohort
from gust_models.selection.tables import FEATURES, with_own_features
from gust_models.vocabulary import DRIVER_ROLES, OG, PG, TSG

UNKNOWN = "unknown"
_ROLE_WORDS = {
    **dict.fromkeys(("og", "oncogene", "act"), OG),
    **dict.fromkeys(("tsg", "tumoursuppressor", "tumorsuppressor", "suppressor", "lof"), TSG),
    **dict.fromkeys(("pg", "passenger", "cig"), PG),
    **dict.fromkeys(("unknown", "undetermined", "na", ""), UNKNOWN),
}
_LABEL_COLUMNS = {
    "gene": ("gene", "gene_id", "symbol", "hugo_symbol"),
    "role": ("role", "label", "call"),
    "cohort": ("cohort", "cancer", "cancer_type"),
}
_RESERVED = ("role", "cohort", "table")
_AUTHORS_NAMES = {"log_omega": "Sel.missense", "log_phi": "Sel.truncating"}
_ALL_PAPER_FEATURES = (*PAPER_FEATURES, *CONSERVATION_FEATURES)


@dataclass(frozen=True)
class Labelled:
    """`rows` has features, `role` (null to leave a gene out), `gene_id`, `cohort` and `table`.

    Several tables may be samples of one cohort. `problems` lists labels that were not used.
    """

    rows: pl.DataFrame
    method: Method
    feature_version: int
    # Each table's `cohort_id`, with its cohort's name.
    cohorts: dict[str, str] = field(default_factory=dict)
    problems: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema=dict.fromkeys(("line", "gene", "problem"), str))
    )


def read_labels(source: Frame | str | Path) -> pl.DataFrame:
    """`gene`, `role`, `cohort` (null for every cohort) and `line`."""
    source = source if isinstance(source, Frame) else Path(source)
    where = name_of(source)
    labels = _with_roles(read_user_table(source, _LABEL_COLUMNS, ("gene", "role")), where)
    if not labels["role"].is_in(DRIVER_ROLES).any():
        raise GustError(f"{where} labels no gene as OG or TSG")
    return labels


def label_features(
    tables: Sequence[tuple[str, Table]], labels: pl.DataFrame, own_features: Sequence[str] = ()
) -> Labelled:
    """Genes that `labels` never names are passengers. Those named elsewhere are left out."""
    for name in own_features:
        if name in _RESERVED or not re.fullmatch(r"\w[\w .-]*", name):
            raise UsageError(f"a feature cannot be called '{name}'; rename that column")
    kept = list(dict.fromkeys([*FEATURES.schema, *own_features]))
    facts = _common_facts([table for _, table in tables])
    rows = pl.concat(
        with_own_features(table, own_features, f"the feature table of {cohort}").rows.select(
            *kept, cohort=pl.lit(cohort), table=index
        )
        for index, (cohort, table) in enumerate(tables)
    )
    labels = _with_problems(_with_gene_ids(labels, rows, facts["species"]), rows["cohort"])
    roles = labels.filter(pl.col("problem").is_null()).unique(["gene_id", "cohort"])
    in_cohort = roles.select("gene_id", "cohort", own="role")
    anywhere = roles.filter(pl.col("cohort").is_null()).select("gene_id", general="role")
    named = labels.filter(pl.col("role") != PG)["gene_id"].drop_nulls()
    unlisted = pl.when(~pl.col("gene_id").is_in(named.implode())).then(pl.lit(PG))
    rows = rows.hstack(
        rows.select("gene_id", pl.col("cohort").str.to_lowercase())
        .join(in_cohort, on=["gene_id", "cohort"], how="left", maintain_order="left")
        .join(anywhere, on="gene_id", how="left", maintain_order="left")
        .select(role=pl.coalesce("own", "general", unlisted).replace(UNKNOWN, None))
    )
    problems = labels.drop_nulls("problem").select("line", "gene", "problem")
    cohorts = {table.facts["cohort_id"]: cohort for cohort, table in tables}
    method = method_named(facts["method"])
    return Labelled(rows, method, facts["feature_version"], cohorts, problems)


def read_labelled_rows(paths: Sequence[Path]) -> Labelled:
    """Rows that carry their own labels: tables of the papers' features, or two RData files."""
    rdata = [path for path in paths if path.suffix.lower() in (".rdata", ".rda")]
    rows = _read_rdata(paths) if rdata else pl.concat(map(_read_benchmark, paths))
    return Labelled(rows.with_columns(cohort=pl.lit(""), table=0), PAPER, PAPER.feature_version)


def _read_benchmark(path: Path) -> pl.DataFrame:
    columns = {name: (name, _AUTHORS_NAMES.get(name, name)) for name in _ALL_PAPER_FEATURES}
    wanted = {**columns, "role": _LABEL_COLUMNS["role"], "gene_id": ("gene_id", "gene")}
    rows = _with_roles(read_user_table(path, wanted, (*PAPER_FEATURES, "role")), path)
    for name in _ALL_PAPER_FEATURES:
        is_absent = pl.col(name).fill_null("NA") == "NA"
        is_number = pl.col(name).cast(pl.Float64, strict=False).is_finite().fill_null(False)
        bad = rows.filter(~is_number & ~(is_absent & (name in CONSERVATION_FEATURES)))
        if len(bad):
            raise GustError(f"{path}, line {bad['line'][0]}: {name} is no number: '{bad[name][0]}'")
    return rows.select(
        pl.col(_ALL_PAPER_FEATURES).cast(pl.Float64, strict=False),
        "gene_id",
        pl.col("role").replace(UNKNOWN, None),
    )


def _read_rdata(paths: Sequence[Path]) -> pl.DataFrame:
    import rdata

    objects = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # about R classes that we do not need
            for path in paths:
                objects.update(rdata.read_rda(path))
        table = {name.lower(): values for name, values in objects["predictors"].items()}
        features = {
            name: table[_AUTHORS_NAMES.get(name, name).lower().replace("_", ".")].to_numpy(float)
            for name in _ALL_PAPER_FEATURES
        }
        roles = [_ROLE_WORDS[word.lower()] for word in objects["md"]["y"]]
        return pl.DataFrame({**features, "gene_id": None, "role": roles}).cast({"gene_id": str})
    except OSError:
        raise
    except Exception as error:  # a foreign file can make the parser fail in any way
        raise GustError(
            "give the authors' predictors.RData together with their md.rf.RData "
            f"(could not read {error})"
        ) from error


def _with_roles(rows: pl.DataFrame, path: Path) -> pl.DataFrame:
    word = pl.col("role").fill_null("").str.to_lowercase().str.replace_all(r"[\s_/-]|gene$", "")
    words = {word.removesuffix("gene"): role for word, role in _ROLE_WORDS.items()}
    known = rows.with_columns(role=word.replace_strict(words, default=None), word="role")
    if len(bad := known.filter(pl.col("role").is_null())):
        raise GustError(
            f"{path}, line {bad['line'][0]}: the role '{bad['word'][0]}' is none of "
            f"OG, TSG, PG and {UNKNOWN}"
        )
    return known.drop("word")


def _common_facts(tables: Sequence[Table]) -> Mapping[str, Any]:
    for key in ("method", "species", "feature_version"):
        if len(values := {str(table.facts.get(key)) for table in tables}) > 1:
            raise UsageError(f"the feature tables differ in {key}: {', '.join(sorted(values))}")
    return {**same_cohort(tables[0]), "feature_version": tables[0].facts.get("feature_version")}


def _with_gene_ids(labels: pl.DataFrame, rows: pl.DataFrame, species: str) -> pl.DataFrame:
    """By the tables' own ids and symbols, and else by the gene table's older names."""
    genes = rows.select("gene", "gene_id").unique().sort("gene_id")
    own = {**dict(genes.rows()), **{gene_id: gene_id for gene_id in genes["gene_id"]}}
    return labels.with_columns(
        gene_id=pl.col("gene")
        .replace_strict(own, default=None)
        .fill_null(resolve_names(labels["gene"], species)["gene_id"]),
        cohort=pl.col("cohort").str.to_lowercase(),
    )


def _with_problems(labels: pl.DataFrame, cohorts: pl.Series) -> pl.DataFrame:
    is_given = pl.col("cohort").is_in(cohorts.unique().str.to_lowercase().implode())
    return labels.with_columns(
        problem=pl.when(pl.col("gene_id").is_null())
        .then(pl.lit("no such gene"))
        .when(~is_given)
        .then(pl.lit("no feature table is of this cohort"))
        .when(pl.col("role").n_unique().over("gene_id", "cohort") > 1)
        .then(pl.lit("conflicting roles"))
    )
