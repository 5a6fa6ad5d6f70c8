"""One table of gene properties, from whichever sources there are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

import polars as pl

from gust_models.errors import UsageError
from gust_models.files.delimited import headings
from gust_models.files.tables import Table
from gust_models.ranking import homology, ontology
from gust_models.ranking.expression import atlas_variables, read_probes, read_samples, read_study
from gust_models.ranking.genes import (
    GeneIndex,
    column_name,
    headerless_batches,
    matched,
    read_gene_list,
    read_genes,
    with_details,
)
from gust_models.ranking.ontology import names_disease_genes, read_keywords
from gust_models.ranking.tables import GO_FLAGS, KEYWORD_FLAGS, PROPERTIES, SEPARATOR

# The names stand in one line of the header, which must stay under a megabyte.
_NAMED_TERMS, _NAME_LENGTH = 8000, 90
_DISEASE_COLUMNS = {
    "disease": [
        *("disease", "diseaseId", "diseaseName", "slim_name", "MIM Number", "phenotype"),
        *("cancer_type", "cancer_normalized", "Role in Cancer", "Is Oncogene"),
    ]
}


@dataclass(frozen=True)
class Sources:
    species: str = "human"
    genes: list[Path] = field(default_factory=list)
    publications: Path | None = None
    go: list[Path] = field(default_factory=list)
    ontology: Path | None = None
    slim: Path | None = None
    proteome: Path | None = None
    other_proteomes: list[tuple[str, Path]] = field(default_factory=list)
    hits: list[tuple[str | None, Path]] = field(default_factory=list)
    homologene: Path | None = None
    keywords: list[Path] = field(default_factory=list)
    lists: list[tuple[str, Path]] = field(default_factory=list)
    atlas: Path | None = None
    tissue: str | None = None
    studies: list[Path] = field(default_factory=list)
    samples: Path | None = None
    probes: list[Path] = field(default_factory=list)

    def __post_init__(self) -> None:
        needs = {
            "--ontology needs --go": (self.ontology, self.go),
            "--slim needs --ontology": (self.slim, self.ontology),
            "--other-proteome needs --proteome": (self.other_proteomes, self.proteome),
            "--tissue needs --atlas": (self.tissue, self.atlas),
            "--study needs --samples": (self.studies, self.samples),
            "--samples and --probes need --study": (self.samples or self.probes, self.studies),
        }
        for message, (given, needed) in needs.items():
            if given and not needed:
                raise UsageError(message)

    def paths(self) -> list[Path]:
        values = (getattr(self, source.name) for source in fields(self))
        items = (item for value in values for item in (value if type(value) is list else [value]))
        ends = (item[-1] if type(item) is tuple else item for item in items)
        return [path for path in ends if isinstance(path, Path)]


def build_properties(sources: Sources) -> tuple[Table, list[str]]:
    """The table, and notes on what was read."""
    for name, path in sources.lists:
        _refuse_labels(name, path)
    genes = read_genes(sources.genes, sources.species)
    own_proteins = None
    if sources.proteome:
        genes, own_proteins = _with_proteome(genes, sources.proteome, sources.species)
    build = _Build(sources, GeneIndex(genes, sources.species))
    parts = [
        *build.publications(),
        *build.go(),
        *build.keywords(),
        *build.homology(own_proteins),
        *build.expression(),
        *build.lists(),
    ]
    for column in (column for part in parts for column in part):
        genes = _with_column(genes, column)
    variables = [n for n in genes.columns if n not in PROPERTIES.schema and genes[n].count()]
    rows = PROPERTIES.conform(genes).with_columns(genes[name] for name in variables)
    rows = rows.with_columns(pl.col(pl.Float64).round(4), pl.col(pl.Boolean).cast(pl.Int8))
    facts = {"species": sources.species, "tissue": sources.tissue, "go_names": build.go_names}
    return Table(rows, facts), build.notes


class _Build:
    """Each method yields columns for the whole table."""

    def __init__(self, sources: Sources, index: GeneIndex) -> None:
        self.sources, self.index = sources, index
        self.notes: list[str] = []
        self.go_names: dict[str, str] = {}

    def publications(self) -> Iterator[pl.DataFrame]:
        if path := self.sources.publications:
            batches = headerless_batches(path, {"id": 1, "paper": 2}, "NCBI's gene2pubmed")
            counts = pl.concat(rows.group_by("id").len() for rows in batches)
            counts = matched(counts.with_columns(row=self.index.find(counts["id"])), path)
            totals = counts.group_by("row").agg(pubmed_count=pl.col("len").sum())
            yield self.index.spread(totals).fill_null(0)

    def go(self) -> Iterator[pl.DataFrame]:
        sources = self.sources
        if not sources.go:
            return
        terms = ontology.read_ontology(sources.ontology) if sources.ontology else None
        if terms is None:
            self.notes.append("Without --ontology, a gene is not given its GO terms' ancestors.")
            terms = ontology.Ontology()
        read = (ontology.read_annotations(p, self.index) for p in sources.go)
        direct = terms.current(pl.concat(read))
        pairs = terms.with_ancestors(direct)
        self.notes.append(f"GO: {direct['row'].n_unique():,} genes have a term.")
        commonest = pairs.group_by("term").len().sort("len", "term")["term"].tail(_NAMED_TERMS)
        self.go_names = {t: terms.names[t][:_NAME_LENGTH] for t in commonest if t in terms.names}
        yield self.index.spread(direct.group_by("row").len("go_term_count")).fill_null(0)
        yield self._term_sets(pairs, "go_terms")
        yield self._flags(pairs, GO_FLAGS)
        if sources.slim:
            slim = terms.current(pl.DataFrame({"term": ontology.read_slim(sources.slim)}))
            yield self._term_sets(pairs.join(slim, on="term"), "go_slim")

    def keywords(self) -> Iterator[pl.DataFrame]:
        if self.sources.keywords:
            pairs = pl.concat(read_keywords(p, self.index) for p in self.sources.keywords).unique()
            self.notes.append(f"Keywords: {pairs['row'].n_unique():,} genes have one.")
            yield self._term_sets(pairs, "keywords")
            yield self._flags(pairs, KEYWORD_FLAGS)

    def homology(self, own_proteins: pl.DataFrame | None) -> Iterator[pl.DataFrame]:
        sources = self.sources
        hits = [homology.read_hits(path, target) for target, path in sources.hits]
        others = {column_name(n): homology.read_proteome(p) for n, p in sources.other_proteomes}
        if own_proteins is not None and (others or not hits):
            hits.append(homology.search(own_proteins, {homology.SELF: own_proteins, **others}))
        if hits:
            found = pl.concat(hits)
            named = [column_name(target) for target, _ in sources.hits if target]
            targets = [*found["target"].unique(), *others, *named]
            scores = homology.conservation_scores(found, targets, self.index)
            self.notes.append(f"Conservation: {scores.to_series().count():,} genes have scores.")
            yield scores
        if sources.homologene:
            yield homology.orthologue_counts(sources.homologene, self.index)

    def expression(self) -> Iterator[pl.DataFrame]:
        sources, index = self.sources, self.index
        if sources.atlas:
            yield atlas_variables(sources.atlas, sources.tissue, index)
        if sources.samples:
            from gust_models.ranking.expression import study_variables

            sheet = read_samples(sources.samples)
            probes = read_probes(sources.probes, index)
            studies = {path: read_study(path, sheet, probes, index) for path in sources.studies}
            self.notes += [study.note(path) for path, study in studies.items()]
            yield study_variables(list(studies.values()), index)

    def lists(self) -> Iterator[pl.DataFrame]:
        for name, path in self.sources.lists:
            genes = read_gene_list(path, self.index)
            self.notes.append(genes.note(path))
            yield pl.DataFrame({column_name(name): genes.members})

    def _term_sets(self, pairs: pl.DataFrame, name: str) -> pl.DataFrame:
        terms = pl.col("term").sort().str.join(SEPARATOR).alias(name)
        return self.index.spread(pairs.group_by("row").agg(terms))

    def _flags(self, pairs: pl.DataFrame, flags: Mapping[str, Sequence[str]]) -> pl.DataFrame:
        pairs = pairs.filter(pl.col("term").is_in([t for terms in flags.values() for t in terms]))
        has = {name: pl.col("term").is_in(terms).any() for name, terms in flags.items()}
        columns = self.index.spread(pairs.group_by("row").agg(**has)).fill_null(False)
        return pl.DataFrame([column for column in columns if column.any()])


def _with_proteome(
    genes: pl.DataFrame, path: Path, species: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The genes with their proteins' ids and lengths, and the longest protein of each."""
    proteins = matched(GeneIndex(genes, species).locate(homology.read_proteome(path)), path)
    proteins = proteins.with_columns(protein_length=pl.col("sequence").str.len_bytes())
    details = proteins.select("row", "protein_length", other_ids="protein")
    longest = proteins.sort("protein_length", "protein").unique("row", keep="last")
    return with_details(genes, details), longest.sort("row")


def _with_column(genes: pl.DataFrame, column: pl.Series) -> pl.DataFrame:
    if column.dtype == pl.Boolean and column.name in genes.columns:
        if genes[column.name].dtype != pl.Boolean:
            raise UsageError(f"the table already has a column '{column.name}'; rename that --list")
        column = column | genes[column.name]
    return genes.with_columns(column)


def _refuse_labels(name: str, path: Path) -> None:
    if not column_name(name) or column_name(name) in PROPERTIES.schema:
        raise UsageError(f"'{name}' cannot name a column; rename that --list")
    if names_disease_genes(f"{name} {path.name}") or headings(path, _DISEASE_COLUMNS):
        raise UsageError(
            f"--list {name}={path} looks like a list of disease genes, which would give the label "
            "away; give it to train-ranker as --known, --putative or --control instead"
        )
