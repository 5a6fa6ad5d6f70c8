"""Finding a gene's row from whatever a file calls it."""

import re
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.quoting import shortened
from gust_models.genes.names import resolve_names
from gust_models.genes.table import NCBI_TAXA
from gust_models.properties.columns import SEPARATOR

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
