"""The genes of a properties table: their rows, and finding one from whatever a file calls it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from gust_models.errors import GustError, UsageError
from gust_models.files.blocks import read_blocks
from gust_models.files.delimited import headings, read_user_list, read_user_table
from gust_models.files.faults import Faults
from gust_models.files.quoting import first_few, shortened
from gust_models.genes.names import resolve_names
from gust_models.genes.table import NCBI_TAXA, gene_spans, gene_table
from gust_models.ranking.tables import LENGTHS, SEPARATOR

# NCBI's files for all species at once unpack to about 10 GB.
MAX_STREAMED_BYTES = 1 << 36
_MISSING = ["NA", "N/A", "#N/A", "NAN", "NULL", "-", "."]

# The headings under which public files name genes, the surest kind first.
NAME_COLUMNS = {
    "id": [
        *("GeneID", "entrez", "entrez_id", "Entrez GeneId", "entrez_gene_id", "gene_entrez_id"),
        *("NCBI_GeneID", "NCBI gene ID", "NCBI gene (formerly Entrezgene) ID"),
    ],
    "ensembl": ["Ensembl", "ensgene", "Gene stable ID", "ensembl_gene_id", "Ensembl_Gene"],
    "symbol": [
        *("symbol", "Gene Symbol", "Hugo_Symbol", "HGNC symbol", "Approved symbol", "Gene name"),
        *("gene_normalized", "Gene Names (primary)"),
    ],
    "name": ["gene", "genes"],
    "protein": ["UniProt", "Entry", "uniprot_ids", "UniProtKB/Swiss-Prot ID"],
}
_UNIPROT_HEADER = r"^(?:SP|TR)\|([^|]+)\|.*$"
# A version, or the ".0" that a whole number gains in a column of floats.
_VERSION = r"^((?:ENS|[NX][MP]_)\w+|\d+)\.\d+$"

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

_LIST_COLUMNS = {**NAME_COLUMNS, "group": ["group", "subgroup", "Molecular Genetics", "role"]}
_NAMES_SHOWN = 5


def headerless_batches(path: Path, places: Mapping[str, int], kind: str) -> Iterator[pl.DataFrame]:
    """`line` and the named fields of a tab-separated format that a program wrote."""
    width = max(places.values()) + 1
    for block in read_blocks(path, MAX_STREAMED_BYTES):
        lines = block.lines().filter(pl.col("text").str.contains(r"^[^#!\s]"))
        fields = pl.col("text").str.split_exact("\t", width - 1).struct
        rows = lines.select("line", **{name: fields[at] for name, at in places.items()})
        short = rows.filter(pl.any_horizontal(pl.all().is_null()))
        if short.height:
            raise GustError(
                f"{path}, line {short['line'][0]}: fewer than {width} tab-separated fields; "
                f"expected {kind}"
            )
        yield rows


def with_numbers(rows: pl.DataFrame, columns: Sequence[str], path: Path) -> pl.DataFrame:
    """`columns` as floats, null where missing. Any other text is a fault."""
    numbers = rows.select(pl.nth([rows.get_column_index(name) for name in columns]))
    numbers = numbers.cast(pl.Float64, strict=False)
    numbers = numbers.select(pl.when(pl.all().is_finite()).then(pl.all()))
    faults = Faults()
    for number in numbers:
        if number.count() < rows[number.name].count():
            text = rows[number.name].alias("text")
            is_wrong = number.is_null() & ~text.str.to_uppercase().is_in(_MISSING)
            wrong = pl.DataFrame([rows["line"], text]).filter(is_wrong)
            problem = "not a number; write decimals with a point, and NA where there is none"
            faults.add_lines(path, wrong, problem, "text")
    faults.raise_any()
    return rows.with_columns(numbers)


class GeneIndex:
    """Rows of a table with the name columns of `PROPERTIES`. Letter case does not matter."""

    def __init__(self, genes: pl.DataFrame, species: str) -> None:
        genes = genes.with_row_index("row")
        self.size, self.species = genes.height, species
        self._knows_entrez = genes["entrez_id"].count() > 0
        exact = [_keys(genes, name) for name in ("gene", "gene_id", "entrez_id", "other_ids")]
        self._exact = pl.concat(exact).unique("key", keep="first")
        self._aliases = _keys(genes, "other_names")

    def find(self, names: pl.Series) -> pl.Series:
        """The row of each current symbol or id; null where it is unknown or fits several genes."""
        return _look_up(names, self._exact)

    def locate(self, rows: pl.DataFrame) -> pl.DataFrame:
        """`rows` with each gene's `row`, from whichever of `NAME_COLUMNS` they have."""
        given = [name for name in NAME_COLUMNS if name in rows.columns]
        rows = rows.with_columns(row=pl.coalesce(self.find(rows[name]) for name in given))
        is_lost = pl.col("row").is_null()
        if self._knows_entrez and "id" in given:
            # An NCBI id that we lack is another gene, whatever its symbol once meant.
            is_lost &= ~pl.col("id").str.contains(r"^\d+$").fill_null(False)
        symbol = pl.coalesce(
            *(n for n in ("symbol", "name") if n in given), pl.lit(None, pl.String)
        )
        lost = rows.select(pl.when(is_lost).then(symbol)).to_series()
        return (
            rows.with_columns(pl.col("row").fill_null(self._find_former(lost)))
            if lost.count()
            else rows
        )

    def _find_former(self, names: pl.Series) -> pl.Series:
        renamed = resolve_names(names.drop_nulls().unique(), self.species)
        rows = self.find(renamed["gene_id"]).fill_null(self.find(renamed["gene"]))
        rows = rows.fill_null(_look_up(renamed["name"], self._aliases))
        return names.replace_strict(renamed["name"], rows, default=None, return_dtype=pl.UInt32)

    def spread(self, values: pl.DataFrame) -> pl.DataFrame:
        """Values with at most one line for each `row`, as columns of the whole table."""
        rows = pl.DataFrame({"row": pl.int_range(self.size, dtype=pl.UInt32, eager=True)})
        return rows.join(values, on="row", how="left", maintain_order="left").drop("row")


def matched(rows: pl.DataFrame, path: Path) -> pl.DataFrame:
    """The lines whose gene was found. A file without one is the wrong file."""
    found = rows.drop_nulls("row")
    if found.is_empty():
        cells = (rows[name].drop_nulls() for name in NAME_COLUMNS if name in rows.columns)
        example = next((f" (such as '{shortened(c[0])}')" for c in cells if len(c)), "")
        raise GustError(
            f"{path} names no gene{example} that is in the gene table; check the species, and "
            "that gene-properties had a --genes file with this kind of id"
        )
    return found


def of_species(rows: pl.DataFrame, species: str, path: Path) -> pl.DataFrame:
    """Symbols are shared between species, so another's rows would match too."""
    taxa = rows["taxon"].drop_nulls()
    if taxa.is_empty():
        return rows
    taxon = NCBI_TAXA.get(species) or taxa.mode().min()
    if not (taxa == taxon).any():
        raise GustError(
            f"{path} is about taxon {taxa[0]}, not {species}; check the file and --species"
        )
    return rows.filter(pl.col("taxon") == taxon)


def column_name(text: str) -> str:
    return re.sub(r"\W+", "_", text.casefold()).strip("_")


def _keys(genes: pl.DataFrame, column: str) -> pl.DataFrame:
    keys = genes.select("row", key=pl.col(column).str.split(SEPARATOR)).explode("key")
    keys = keys.drop_nulls().with_columns(name_key(pl.col("key")))
    return keys.unique().unique("key", keep="none")


def name_key(name: pl.Expr) -> pl.Expr:
    """One spelling of a name: in capitals, without a version or UniProt's wrapping."""
    name = name.str.to_uppercase().str.replace(_UNIPROT_HEADER, "${1}")
    return name.str.replace(_VERSION, "${1}").str.strip_prefix("GENEID:").str.strip_chars(";")


def _look_up(names: pl.Series, keys: pl.DataFrame) -> pl.Series:
    distinct = names.drop_nulls().unique()
    tidy = pl.select(name_key(pl.lit(distinct))).to_series()
    rows = tidy.replace_strict(keys["key"], keys["row"], default=None, return_dtype=pl.UInt32)
    return names.replace_strict(distinct, rows, default=None, return_dtype=pl.UInt32)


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


@dataclass(frozen=True)
class GeneList:
    """Masks over the gene table: the whole list, and each of its labelled subgroups."""

    members: np.ndarray
    groups: dict[str, np.ndarray]
    unknown: list[str]

    def note(self, path: Path) -> str:
        shown = first_few([shortened(name) for name in self.unknown], _NAMES_SHOWN)
        lost = f"; {len(self.unknown):,} not in the gene table ({shown})"
        return f"{path.name}: {self.members.sum():,} genes{lost if self.unknown else ''}."


def read_gene_list(path: Path, index: GeneIndex) -> GeneList:
    if headings(path, NAME_COLUMNS):
        rows = read_user_table(path, _LIST_COLUMNS)
    else:
        rows = pl.DataFrame({"name": read_user_list(path)}, {"name": pl.String})
        rows = rows.with_columns(
            pl.lit(None, pl.String).alias(n) for n in _LIST_COLUMNS if n != "name"
        )
    rows = index.locate(rows)
    found = matched(rows, path)
    names = rows.filter(pl.col("row").is_null()).select(pl.coalesce("symbol", *NAME_COLUMNS))

    def mask(part: pl.DataFrame) -> np.ndarray:
        return np.isin(np.arange(index.size), part["row"].to_numpy())

    grouped = found.with_columns(pl.col("group").str.to_lowercase()).drop_nulls("group")
    parts = grouped.sort("group").partition_by("group", as_dict=True)
    return GeneList(
        mask(found),
        {str(name): mask(part) for (name,), part in parts.items()},
        names.to_series().drop_nulls().unique(maintain_order=True).to_list(),
    )
