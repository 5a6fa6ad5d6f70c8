"""The table's rows: genes with their names and lengths, merged from any number of files."""

from pathlib import Path

import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.delimited import read_user_table
from gust_models.files.faults import Faults
from gust_models.genes.table import gene_spans, gene_table
from gust_models.properties.columns import LENGTHS, SEPARATOR
from gust_models.properties.index import NAME_COLUMNS, GeneIndex, matched
from gust_models.properties.text import with_numbers

BUNDLED_ASSEMBLIES = {"human": "GRCh38", "mouse": "GRCm38"}
_NUMBERS = {
    "start": ["Gene start (bp)", "start", "chr_start", "start_position"],
    "end": ["Gene end (bp)", "end", "chr_end", "end_position"],
    "gene_length": ["gene_length"],
    "protein_length": ["protein_length", "Length"],
    "pubmed_count": ["pubmed_count"],
}
_COLUMNS = {
    **NAME_COLUMNS,
    **_NUMBERS,
    "links": ["dbXrefs"],
    "synonyms": ["Synonyms", "alias_symbol"],
    "previous": ["prev_symbol"],
    "biotype": ["type_of_gene", "biotype", "Gene type", "gene_biotype", "locus_group"],
}
_SINGLE = ("gene", "gene_id", "entrez_id")
_SEVERAL = ("other_ids", "other_names")
_COUNTS = (*LENGTHS, "pubmed_count")
_EMPTY = pl.DataFrame(
    schema=dict.fromkeys((*_SINGLE, *_SEVERAL), pl.String) | dict.fromkeys(_COUNTS, pl.Int64)
)


def read_genes(paths: list[Path], species: str) -> pl.DataFrame:
    """The protein-coding genes of the first file, or the bundled ones. Other files fill gaps."""
    bundled = _bundled_genes(species) if species in BUNDLED_ASSEMBLIES else None
    if not paths:
        if bundled is None:
            raise UsageError(f"no genes are bundled for '{species}'; give them with --genes")
        return bundled
    genes = _merged(_read_gene_file(paths[0]), pl.coalesce(_SINGLE))
    genes = genes.with_columns(gene=pl.coalesce(_SINGLE)).sort("gene")
    for path in paths[1:]:
        genes = with_details(genes, matched(_located(_read_gene_file(path), genes, species), path))
    if bundled is not None:
        genes = _with_bundled(genes, bundled, species, paths[0])
    return genes.with_columns(pl.when(pl.col("gene_id").is_first_distinct()).then("gene_id"))


def with_details(genes: pl.DataFrame, details: pl.DataFrame) -> pl.DataFrame:
    """Add the names, and fill in the lengths, that `details` has for the genes in its `row`."""
    details = _merged(pl.concat([_EMPTY, details], how="diagonal_relaxed"), pl.col("row"), "row")
    both = genes.with_row_index("row").join(details, "row", "left", maintain_order="left")
    return both.select(
        *(pl.coalesce(name, f"{name}_right") for name in _SINGLE),
        *(_joined(_split(name, f"{name}_right")).alias(name) for name in _SEVERAL),
        *(pl.coalesce(name, f"{name}_right") for name in _COUNTS),
    )


def _with_bundled(
    genes: pl.DataFrame, bundled: pl.DataFrame, species: str, path: Path
) -> pl.DataFrame:
    """Results name genes by the bundled ids, so those win over the ids of alternative loci."""
    known = _located(bundled, genes, species).drop_nulls("row")
    ids = genes["gene_id"].drop_nulls()
    if ids.str.starts_with("ENS").any() and not ids.is_in(bundled["gene_id"].implode()).any():
        raise GustError(f"{path} holds no {species} gene id; check the file and --species")
    is_sound = pl.col("gene_id").is_in(bundled["gene_id"].implode())
    sound = with_details(genes.with_columns(pl.when(is_sound).then("gene_id")), known)
    return sound.with_columns(pl.col("gene_id").fill_null(genes["gene_id"]))


def _read_gene_file(path: Path) -> pl.DataFrame:
    rows = _with_whole_numbers(read_user_table(path, _COLUMNS), path)
    rows = rows.filter(pl.col("biotype").str.contains("(?i)protein.coding").fill_null(True))
    ids = pl.concat_str("id", "ensembl", "name", "links", separator=" ", ignore_nulls=True)
    ensembl = ids.str.extract_all(r"ENS[A-Z]*G\d+")
    entrez = pl.col("id").str.extract(r"^(?:GeneID:)?(\d+)")
    name = pl.coalesce("symbol", pl.when(~pl.col("name").str.contains(r"^ENS\w*G\d")).then("name"))
    genes = rows.select(
        gene=pl.when(name != "-").then(name),
        gene_id=pl.coalesce(ensembl.list.first(), "ensembl", pl.when(entrez.is_null()).then("id")),
        entrez_id=entrez,
        other_ids=_joined(pl.concat_list(ensembl, _split("protein"), entrez)),
        other_names=_joined(_split("synonyms", "previous")),
        gene_length=pl.coalesce("gene_length", (pl.col("end") - pl.col("start")).abs() + 1),
        protein_length="protein_length",
        pubmed_count="pubmed_count",
    ).filter(pl.coalesce(_SINGLE).is_not_null())
    if genes.is_empty():
        raise GustError(f"{path} lists no protein-coding gene by symbol, Ensembl id or GeneID")
    return genes.with_columns(pl.col(_COUNTS).cast(pl.Int64, strict=False))


def _with_whole_numbers(rows: pl.DataFrame, path: Path) -> pl.DataFrame:
    faults = Faults()
    for name in _NUMBERS:
        wrong = rows.filter(pl.col(name).str.contains(r"^-\d|^\d+\.(?:\d{3}$|0?[1-9]\d*$)"))
        problem = "not a whole number; write it without a thousands separator"
        faults.add_lines(path, wrong, problem, name)
    faults.raise_any()
    return with_numbers(rows, list(_NUMBERS), path)


def _bundled_genes(species: str) -> pl.DataFrame:
    spans = gene_spans(species, BUNDLED_ASSEMBLIES[species])
    rows = gene_table(species).with_columns(gene_length=spans["end"] - spans["start"] + 1)
    rows = rows.with_columns(other_ids="gene_id")
    rows = pl.concat([_EMPTY, rows], how="diagonal_relaxed").select(_EMPTY.columns)
    return _merged(rows, pl.col("gene")).sort("gene")


def _located(details: pl.DataFrame, genes: pl.DataFrame, species: str) -> pl.DataFrame:
    """By id or current symbol alone: an alias is too weak to merge two records."""
    index = GeneIndex(genes, species)
    found = (index.find(details[name]) for name in reversed(_SINGLE))
    return details.with_columns(row=pl.coalesce(found), symbol="gene")


def _merged(rows: pl.DataFrame, key: pl.Expr, *kept: str) -> pl.DataFrame:
    merged = rows.group_by(key.alias("key"), maintain_order=True).agg(
        pl.col(*_SINGLE, *kept).drop_nulls().first(),
        pl.col(_SEVERAL).str.join(SEPARATOR),
        pl.col(_COUNTS).max(),
    )
    return merged.drop("key").with_columns(_joined(_split(n)).alias(n) for n in _SEVERAL)


def _split(*columns: str) -> pl.Expr:
    return pl.concat_str(columns, separator=" ", ignore_nulls=True).str.extract_all(r"\w[^|;,\s]*")


def _joined(names: pl.Expr) -> pl.Expr:
    return names.list.drop_nulls().list.unique().list.sort().list.join(SEPARATOR).replace("", None)
