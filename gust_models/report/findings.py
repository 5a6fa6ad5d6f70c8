"""What a report is made from."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import polars as pl

from gust_models.atlas.atlas import Atlas, load_atlas
from gust_models.calling.reasons import SUGGESTIVE
from gust_models.calling.tables import GENES
from gust_models.errors import GustError, UsageError
from gust_models.files import names
from gust_models.files.quoting import shortened
from gust_models.files.tables import Table
from gust_models.genes.names import resolve_names
from gust_models.interpretation.interpret import FILES, Interpretation
from gust_models.plots.homology import Track, atlas_tracks
from gust_models.screening.tables import MUTATIONS, RECURRENT, SITES, TUMOURS, same_cohort
from gust_models.vocabulary import DRIVER_ROLES, UNDETERMINED

_SUMMARY_KEYS = ("rows", "checks", "notes", "set_aside_by_reason", "options")


@dataclass(frozen=True)
class Findings:
    """One cohort's. The report leaves out what would need an absent part."""

    genes: Table
    mutations: Table
    tumours: Table | None = None
    sites: Table | None = None
    summary: Mapping[str, Any] = field(default_factory=dict)
    conservation: Table | None = None
    recurrent: Table | None = None
    interpretation: Interpretation | None = None
    atlas: Atlas | None = None
    # The folder had an interpretation, but of other calls than these.
    is_outdated: bool = False

    def __post_init__(self) -> None:
        summary = Table(pl.DataFrame(), self.summary) if self.summary else None
        tables = self.genes, self.mutations, self.tumours, self.sites, self.recurrent, summary
        same_cohort(*filter(None, tables))

    @property
    def drivers(self) -> pl.DataFrame:
        return self.genes.rows.filter(pl.col("call").is_in(DRIVER_ROLES))

    @property
    def suggestive(self) -> pl.DataFrame:
        return self.genes.rows.filter(1 - pl.col("p_pg") >= SUGGESTIVE, call=UNDETERMINED)

    @property
    def genes_tested(self) -> int | None:
        return self.sites.rows["gene_id"].n_unique() if self.sites else None

    @property
    def samples(self) -> list[str]:
        """The tumours that were analysed; without their table, those with a mutation."""
        if self.tumours is None:
            return self.mutations.rows["sample"].unique().sort().to_list()
        return self.tumours.rows.filter(pl.col("dropped").is_null())["sample"].sort().to_list()

    def atlas_tracks(self, genes: pl.DataFrame) -> dict[str, Track]:
        left_out = self.genes.facts.get("atlas_left_out", ())
        return atlas_tracks(genes, self.mutations.rows, self.atlas, left_out) if self.atlas else {}

    def named(self, asked: Sequence[str]) -> pl.DataFrame:
        """The gene table's rows for these ids or symbols, be they old or in another case."""
        ids = [gene_id for name in asked for gene_id in self._ids(name.strip())]
        return self.genes.rows.filter(pl.col("gene_id").is_in(ids))

    def _ids(self, name: str) -> list[str]:
        rows, columns = self.genes.rows, pl.col("gene", "gene_id")
        resolved = resolve_names([name], self.genes.facts["species"])["gene_id"]
        for is_meant in (
            columns == name,
            columns.str.to_lowercase() == name.lower(),
            pl.col("gene_id").is_in(resolved.implode()),
            pl.col("input_gene") == name,
        ):
            if len(found := rows.filter(pl.any_horizontal(is_meant))):
                return found["gene_id"].to_list()
        near = [] if resolved.count() else get_close_matches(name, rows["gene"].drop_nulls(), n=1)
        hint = f" (the nearest name is '{shortened(near[0])}')" if near else ""
        raise UsageError(f"no gene '{shortened(name)}' is mutated in this cohort{hint}")


def read_findings(results: str | Path, interpreted: Mapping[str, Path] | None = None) -> Findings:
    """From a folder that `gust run`, or the single steps, wrote.

    `interpreted` gives a file for each part of an `Interpretation`, in place of the folder's.
    """
    folder = Path(results)
    for name in (names.GENES_FILE, names.MUTATIONS_FILE):
        if not (folder / name).is_file():
            groups = sorted(folder.glob(f"*/{names.GENES_FILE}"))
            remedy = f"one group's, such as {groups[0].parent}" if groups else "`gust run`'s"
            raise GustError(f"{folder} is no folder with {name}; give {remedy}")
    tumours, sites = folder / names.TUMOURS_FILE, folder / names.SITES_FILE
    summary, recurrent = folder / names.SUMMARY_FILE, folder / names.RECURRENT_FILE
    findings = Findings(
        GENES.read(folder / names.GENES_FILE),
        MUTATIONS.read(folder / names.MUTATIONS_FILE),
        TUMOURS.read(tumours) if tumours.exists() else None,
        SITES.read(sites) if sites.exists() else None,
        _read_summary(summary) if summary.exists() else {},
        recurrent=RECURRENT.read(recurrent) if recurrent.exists() else None,
    )
    findings = replace(findings, atlas=_bundled_atlas(findings.mutations))
    if interpreted:
        tables = {part: form.read(interpreted[part]) for part, (_, form) in FILES.items()}
        same_cohort(findings.genes, *tables.values())
        if not _is_of(given := Interpretation(**tables), findings):
            raise GustError(
                f"{interpreted['mutations']} was made from other calls than {names.GENES_FILE} "
                "has; run `gust interpret` again"
            )
        return replace(findings, interpretation=given)
    found = Interpretation.read(folder)
    if found and not _is_of(found, findings):
        return replace(findings, is_outdated=True)
    return replace(findings, interpretation=found)


def _bundled_atlas(mutations: Table) -> Atlas | None:
    """Only if the mutations' human residues are its own."""
    facts = mutations.facts
    if facts.get("atlas_is_bundled") and (atlas := load_atlas()).id == facts.get("atlas"):
        return atlas
    return None


def _is_of(found: Interpretation, findings: Findings) -> bool:
    """`gust predict` may have replaced the calls since they were interpreted."""
    ours, theirs = findings.genes.facts, found.mutations.facts
    traced = found.mutations.rows.filter(pl.col("call").is_in(DRIVER_ROLES))
    called = findings.drivers.filter(pl.col("tumours") > 0)
    return all(ours.get(key) == theirs.get(key) for key in ("cohort_id", "model_id")) and set(
        traced["gene_id", "call"].rows()
    ) == set(called["gene_id", "call"].rows())


def _read_summary(path: Path) -> dict[str, Any]:
    try:
        summary = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise GustError(f"{path} is damaged: {error}") from error
    if not isinstance(summary, dict) or not all(key in summary for key in _SUMMARY_KEYS):
        raise GustError(f"{path} is not a summary; `gust run` and `gust annotate` write one")
    return summary
