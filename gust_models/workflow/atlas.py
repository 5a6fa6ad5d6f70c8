"""The build-atlas step on files."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from gust_models.atlas.atlas import ATLAS_NAME, Atlas, load_atlas, save_atlas
from gust_models.atlas.build import Study, build_atlas, proteins_of, read_proteins, with_domains_of
from gust_models.calling.tables import GENES
from gust_models.comparison.results import cohort_names, groups_of
from gust_models.errors import GustError
from gust_models.files import names
from gust_models.files.delimited import read_user_table
from gust_models.files.outputs import staged_file
from gust_models.files.tables import Table
from gust_models.methods import method_named
from gust_models.progress import progress
from gust_models.screening.tables import MUTATIONS, RECURRENT, same_cohort
from gust_models.selection.tables import FEATURES
from gust_models.tracking import ATLAS_FILE, Run, record

_TYPE_COLUMNS = {"cohort": ("cohort", "study", "name"), "type": ("cancer_type", "type", "cancer")}
_TABLES = {names.GENES_FILE: GENES, names.FEATURES_FILE: FEATURES, names.MUTATIONS_FILE: MUTATIONS}


def build_atlas_files(
    results: Sequence[Path],
    out: Path,
    add_to: str | None = None,
    cancer_types: Path | None = None,
    proteins: Sequence[Path] = (),
    tracking: bool = True,
    names_file: Path | None = None,
) -> tuple[Atlas, str | None]:
    """The atlas, and what MLflow did. Without `names_file`, each cohort is named by its folder."""
    folders = [folder for path in results for folder in groups_of(path)]
    if len(set(map(Path.resolve, folders))) < len(folders):
        raise GustError("a result is given twice, and its tumours would count twice")
    tables = [folder / name for folder in folders for name in _TABLES]
    others = filter(None, [cancer_types, names_file, Path(add_to) if add_to else None])
    with staged_file(out, [*tables, *proteins, *others]) as stage:
        cohorts = dict(zip(cohort_names(folders, names_file), folders, strict=True))
        if len(cohorts) < len(folders):
            raise GustError("two cohorts have the same name; give each a name of its own")
        base, bundled = load_atlas(add_to) if add_to else None, load_atlas()
        earlier = base.cohorts["cancer_type"].to_list() if base else []
        types = _read_types(cancer_types, list(cohorts), earlier) if cancer_types else {}
        known = proteins_of(bundled) | read_proteins(proteins)
        studies = [
            _study(name, types.get(name, name), cohorts[name])
            for name in progress(cohorts, "Reading results")
        ]
        atlas = build_atlas(studies, known, (base or bundled).weights, base)
        atlas = with_domains_of(atlas, bundled)
        save_atlas(atlas, stage)
    return atlas, record_atlas(atlas, out, tables) if tracking else None


def _study(name: str, cancer_type: str, folder: Path) -> Study:
    """Only what the cohort said alone, or an atlas would feed on its own priors."""
    genes, features, mutations = _read_result(folder)
    facts = same_cohort(genes, features, mutations)
    if facts["species"] != "human" or not method_named(facts["method"]).uses_atlas:
        raise GustError(
            f"{name} is a {facts['species']} result of the {facts['method']} method; "
            "an atlas is made of human results of the default method"
        )
    own = genes.rows.select(
        "gene_id", *(pl.coalesce(f"cohort_{p}", p).alias(p) for p in ("p_og", "p_tsg"))
    )
    rows = features.rows.join(own, on="gene_id", maintain_order="left")
    tumours = mutations.rows["individual"].n_unique()
    path, assembly = folder / names.RECURRENT_FILE, mutations.facts.get("assembly")
    recurrent = RECURRENT.read(path).rows if path.exists() else None
    return Study(name, cancer_type, tumours, assembly, rows, mutations.rows, recurrent)


def record_atlas(atlas: Atlas, path: Path, inputs: Sequence[Path] = ()) -> str:
    tumours = int(atlas.cohorts["tumours"].sum())
    with TemporaryDirectory() as folder:
        run = Run(
            name=ATLAS_NAME,
            title=f"{len(atlas.cohorts)} cohorts, {tumours:,} tumours",
            model=Path(shutil.copy(path, Path(folder, ATLAS_FILE))),
            metrics={"cohorts": len(atlas.cohorts), "tumours": tumours, "genes": len(atlas.genes)},
            inputs=inputs,
            tags={"model_id": atlas.id},
        )
        return record(run)


def _read_result(folder: Path) -> list[Table]:
    for name in _TABLES:
        if not (folder / name).is_file():
            raise GustError(f"{folder} has no {name}; give folders that `gust run` wrote")
    return [table.read(folder / name) for name, table in _TABLES.items()]


def _read_types(path: Path, cohorts: list[str], earlier: Sequence[str] = ()) -> dict[str, str]:
    """Types that differ only in case or spacing are one, spelt as `earlier` ones are."""
    rows = read_user_table(path, _TYPE_COLUMNS, list(_TYPE_COLUMNS)).drop_nulls(list(_TYPE_COLUMNS))
    given = [" ".join(name.split()) for name in rows["type"]]
    spelt = {name.lower(): name for name in reversed([*earlier, *given])}
    rows = rows.select(
        pl.col("cohort").str.to_lowercase(),
        type=pl.Series([spelt[name.lower()] for name in given], dtype=pl.String),
    ).unique()
    if len(twice := rows.filter(pl.col("cohort").is_duplicated())):
        raise GustError(f"{path} gives the cohort '{twice['cohort'][0]}' two cancer types")
    types = dict(rows.rows())
    if absent := [name for name in cohorts if name.lower() not in types]:
        raise GustError(f"{path} gives no cancer_type for the cohort '{absent[0]}'")
    return {name: types[name.lower()] for name in cohorts}
