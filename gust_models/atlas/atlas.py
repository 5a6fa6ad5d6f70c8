"""The atlas and its file: a zip of tables of counts, with no tumour's name or list of mutations."""

import hashlib
import json
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.genes.table import BUNDLED
from gust_models.methods import BUNDLED_ATLAS
from gust_models.tracking import ATLAS_FILE, registered_file

FORMAT_VERSION = 1
ATLAS_NAME, NO_ATLAS = "gust-atlas", "none"
BUNDLED_FILE = BUNDLED / f"{ATLAS_NAME}.zip"
MAX_UNPACKED_BYTES = 500_000_000
# A gene's driver probabilities, summed over the cohorts, under which its prior is nearly anyone's.
MIN_DRIVEN = 0.2

_TEXT, _COUNT, _NUMBER = pl.String, pl.Int64, pl.Float64
_OF_GENE = {"cohort": _TEXT, "gene_id": _TEXT}
SCHEMAS: dict[str, dict[str, Any]] = {
    "cohorts": {"cohort": _TEXT, "cancer_type": _TEXT, "tumours": _COUNT},
    "genes": {
        **dict.fromkeys(("gene_id", "gene", "protein", "mouse_protein"), _TEXT),
        "protein_length": _COUNT,
    },
    # What each cohort alone said of each gene that it has mutated.
    "drivers": {
        **_OF_GENE,
        **dict.fromkeys(("p_og", "p_tsg"), _NUMBER),
        **dict.fromkeys(("missense", "inframe", "truncating", "scattered"), _COUNT),
        **{f"expected_{kind}": _NUMBER for kind in ("missense", "inframe", "truncating")},
    },
    # Mutations by residue of the gene's `protein`.
    "changes": {**_OF_GENE, "consequence": _TEXT, "residue": _COUNT, "tumours": _COUNT},
    # Tumours in which the protein is altered, each once.
    "carriers": {**_OF_GENE, "tumours": _COUNT},
    # The residue at a position, for files with another isoform or no protein change.
    "positions": {**_OF_GENE, "assembly": _TEXT, "pos": _COUNT, "residue": _COUNT},
    # Variants that the screen found to be false, in any gene.
    "troubled": {**_OF_GENE, "assembly": _TEXT, "pos": _COUNT, "alt": _TEXT},
    # A few hashes of each tumour's private mutations, pooled: enough to know it again.
    "fingerprints": {"cohort": _TEXT, "hash": pl.UInt32},
    # In residues of the gene's `protein`, ends included. They never overlap.
    "domains": {"gene_id": _TEXT, "start": _COUNT, "end": _COUNT, "domain": _TEXT},
}
_KEYS = {name: list(SCHEMAS[name]) for name in ("cohorts", "drivers", "positions", "domains")}
_ABOUT = "about.json"

# Of a row of a feature table.
EXPECTED_INFRAME = (
    pl.col("expected_altering") - pl.col("expected_missense") - pl.col("expected_truncating")
).clip(lower_bound=0)


@dataclass(frozen=True, eq=False)
class Atlas:
    """Its tables have the columns of SCHEMAS. Genes are keyed by their human ids."""

    cohorts: pl.DataFrame
    genes: pl.DataFrame
    drivers: pl.DataFrame
    changes: pl.DataFrame
    positions: pl.DataFrame
    troubled: pl.DataFrame
    fingerprints: pl.DataFrame
    domains: pl.DataFrame
    carriers: pl.DataFrame
    # How its evidence and a forest's add up to calibrated odds: see `calling.posterior`.
    weights: Mapping[str, float] = field(default_factory=dict)
    # As `models:/NAME/NUMBER`, if it was fetched from MLflow.
    version: str | None = None

    @cached_property
    def id(self) -> str:
        digest = hashlib.sha256(json.dumps(self.weights, sort_keys=True).encode())
        for rows in (
            self.cohorts,
            self.drivers,
            self.genes.select(pl.col("protein").str.len_bytes()),
        ):
            digest.update(rows.write_csv(float_precision=4).encode())
        return f"a{digest.hexdigest()[:12]}"

    @property
    def is_bundled(self) -> bool:
        return self.id == _bundled().id

    def without(self, cohorts: Collection[str]) -> Self:
        """As if these cohorts had never been added: genes that rest on them go too."""
        if not cohorts:
            return self
        kept = ~pl.col("cohort").is_in(list(cohorts))
        genes = self.genes.join(driven_genes(self.drivers.filter(kept)), on="gene_id", how="semi")
        tables: dict[str, Any] = {
            "genes": genes.sort("gene_id"),
            "domains": self.domains.filter(pl.col("gene_id").is_in(genes["gene_id"].implode())),
        }
        for name in SCHEMAS.keys() - tables.keys():
            rows = getattr(self, name).filter(kept)
            is_of_genes = name in ("drivers", "changes", "carriers", "positions")
            is_known = pl.col("gene_id").is_in(genes["gene_id"].implode()) if is_of_genes else True
            tables[name] = rows.filter(is_known)
        return replace(self, **tables)


def driven_genes(drivers: pl.DataFrame) -> pl.DataFrame:
    total = drivers.group_by("gene_id").agg(driven=(pl.col("p_og") + pl.col("p_tsg")).sum())
    return total.filter(pl.col("driven").round(4) >= MIN_DRIVEN)


def save_atlas(atlas: Atlas, path: str | Path) -> None:
    about = {"format": ATLAS_NAME, "format_version": FORMAT_VERSION, "weights": atlas.weights}
    with zipfile.ZipFile(path, "w") as archive:
        # Without a date, the same atlas gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_ABOUT), json.dumps(about, indent=1))
        for name in SCHEMAS:
            getattr(atlas, name).write_parquet(table := BytesIO(), compression_level=19)
            archive.writestr(zipfile.ZipInfo(f"{name}.parquet"), table.getvalue())


def load_atlas(location: Atlas | str | Path = BUNDLED_ATLAS) -> Atlas:
    """Open a file, `models:/gust-atlas@ALIAS`, `models:/gust-atlas/VERSION` or the bundled one."""
    if isinstance(location, Atlas):
        return location
    if location == BUNDLED_ATLAS:
        return _bundled()
    with registered_file(str(location), ATLAS_FILE) as (path, version):
        return replace(_read(path), version=version)


def atlas_for(asked: Atlas | str | Path | bool, facts: Mapping[str, Any]) -> Atlas | None:
    """The one asked for; none for False; and for True, as a mutation table's `facts` say."""
    if not isinstance(asked, bool):
        return load_atlas(asked)
    if not asked or facts.get("atlas") == NO_ATLAS:
        return None
    if facts.get("atlas_is_bundled", True):
        return load_atlas()
    raise UsageError(f"annotate used the atlas {facts['atlas']}; give the same one with --atlas")


@cache
def _bundled() -> Atlas:
    return _read(BUNDLED_FILE)


def _read(path: Path) -> Atlas:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
            about = json.loads(archive.read(_ABOUT))
            if about["format_version"] > FORMAT_VERSION:
                raise GustError(f"{path} was written by a later GUST; upgrade to read it")
            tables = {
                name: pl.read_parquet(archive.read(f"{name}.parquet")).match_to_schema(schema)
                for name, schema in SCHEMAS.items()
            }
        weights = {name: float(value) for name, value in about["weights"].items()}
    except (
        zipfile.BadZipFile,
        AttributeError,
        KeyError,
        TypeError,
        ValueError,
        pl.exceptions.PolarsError,
    ) as error:
        raise GustError(
            f"{path} is not an atlas, or is damaged; `gust build-atlas` writes one"
        ) from error
    atlas = Atlas(**tables, weights=weights, version=None)
    if any(sum(getattr(atlas, name)[keys].null_count().row(0)) for name, keys in _KEYS.items()):
        raise GustError(f"{path} is a damaged atlas: a table has gaps")
    return atlas
