"""The protein-coding genes of human and mouse, with their names and their latest spans."""

import gzip
from collections import defaultdict
from pathlib import Path

import polars as pl

# MGI's alias list also holds the dates that spreadsheets make of symbols.
_DATE = r"^\d+[-/](\d+|[A-Z][a-z]{2})$"


def human_genes(data: Path) -> pl.DataFrame:
    """HGNC's protein-coding genes, with MANE's transcript and Swiss-Prot's length."""
    mane = _read(data / "genes/MANE.GRCh38.v1.5.summary.tsv.gz")
    number = pl.col("GRCh38_chr").str.extract(r"^NC_0+(\d+)")
    mane = mane.filter(pl.col("MANE_status") == "MANE Select").select(
        "symbol",
        "Ensembl_prot",
        mane_id=pl.col("Ensembl_Gene").str.replace(r"\..*", ""),
        main_transcript=pl.col("Ensembl_nuc").str.replace(r"\..*", ""),
        chrom=number.replace({"23": "X", "24": "Y"}),
        start=pl.when(number.is_not_null()).then(pl.col("chr_start").cast(int)),
        end=pl.when(number.is_not_null()).then(pl.col("chr_end").cast(int)),
        strand="chr_strand",
    )
    info = _read(data / "gene-properties/genes/human_gene_info.tsv.gz")
    lengths = _read(data / "gene-properties/genes/human_proteins.tsv.gz")
    lengths = lengths.group_by(entrez_id="GeneID").agg(
        curated_length=pl.col("protein_length").cast(int).max()
    )
    # HGNC files the protocadherin and UGT1A clusters under "other", as it does read-throughs.
    is_clustered = (
        (pl.col("locus_group") == "other")
        & pl.col("Ensembl_prot").is_not_null()
        & ~pl.col("name").str.contains("readthrough")
    )
    return (
        _read(data / "genes/hgnc_symbols_aliases.tsv.gz")
        .join(mane.unique("symbol", keep="first"), on="symbol", how="left")
        .filter((pl.col("locus_group") == "protein-coding gene") | is_clustered)
        .with_columns(gene_id=pl.coalesce("ensembl_gene_id", "mane_id", "symbol"))
        .join(_ensembl_genes(data, "human"), on="gene_id", how="left", suffix="_109")
        .join(info.select("chromosome", entrez_id="GeneID"), on="entrez_id", how="left")
        .join(lengths, on="entrez_id", how="left")
        .select(
            "gene_id",
            "main_transcript",
            "curated_length",
            *(pl.coalesce(f"{name}_109", name).alias(name) for name in ("start", "end", "strand")),
            chrom=pl.coalesce("chrom_109", "chrom", pl.col("chromosome").str.extract(r"^(\w+)")),
            gene="symbol",
            orthologue_length=None,
            previous=pl.col("prev_symbol").str.split("|").fill_null([]),
            aliases=pl.col("alias_symbol").str.split("|").fill_null([]),
        )
        .sort("gene")
        .unique("gene_id", keep="first")
    )


def mouse_genes(data: Path, human: pl.DataFrame) -> pl.DataFrame:
    """Ensembl 109's protein-coding genes, under the later symbols of the orthologue table.

    `human` (gene_id, protein_length) lends a length to the genes that have no other.
    """
    later = (
        pl.read_csv(data / "genes/orthologs.ensembl_biomart.mouse_to_human.csv.gz")
        .join(human, left_on="Human gene stable ID", right_on="gene_id", how="left")
        .group_by(gene_id="Gene stable ID")
        .agg(later=pl.col("Gene name").first(), orthologue_length=pl.col("protein_length").max())
    )
    genes = (
        _ensembl_genes(data, "mouse")
        .join(later, on="gene_id", how="left")
        .with_columns(gene=pl.coalesce("later", "symbol", "gene_id"))
        .with_columns(previous=pl.concat_list("symbol").list.drop_nulls())
        # Ensembl has a second, later id for some genes, mostly to hold a read-through.
        .sort("gene_id")
        .unique("gene", keep="first")
    )
    older = _older_mouse_names(data)
    current = set(genes["gene"])
    lengths = _swiss_prot_lengths(data / "gene-properties/proteomes/mouse.fasta.gz")
    names = [[gene, *previous] for gene, previous in genes.select("gene", "previous").iter_rows()]
    return genes.drop("symbol", "later").with_columns(
        aliases=pl.Series([_ancestors(own, older, current) for own in names], dtype=pl.List(str)),
        main_transcript=pl.lit(None, pl.String),
        curated_length=pl.Series(
            [next((lengths[name] for name in own if name in lengths), None) for own in names]
        ),
    )


def _ancestors(names: list[str], older: dict[str, list[str]], current: set[str]) -> list[str]:
    """MGI lists one renaming a row: follow them back, but not through another gene's symbol."""
    found, waiting = set(names), list(names)
    while waiting:
        new = set(older[waiting.pop()]) - found
        found |= new
        waiting.extend(new - current)
    return sorted(found.difference(names))


def _older_mouse_names(data: Path) -> dict[str, list[str]]:
    renamings = _read(data / "genes/mgi_symbol_aliases.tsv.gz").drop_nulls()
    older = defaultdict(list)
    for old, new in renamings.filter(~pl.col("Symbol").str.contains(_DATE)).iter_rows():
        older[new].append(old)
    return older


def _swiss_prot_lengths(path: Path) -> dict[str, int]:
    lengths: dict[str, int] = {}
    for record in gzip.decompress(path.read_bytes()).decode().split(">")[1:]:
        header, *lines = record.splitlines()
        symbol = header.partition("GN=")[2].strip()
        lengths[symbol] = max(lengths.get(symbol, 0), sum(map(len, lines)))
    return lengths


def _ensembl_genes(data: Path, species: str) -> pl.DataFrame:
    return (
        _read(data / f"gene-properties/genes/{species}_ensembl109_genes.tsv.gz")
        .unique("ensgene", keep="first")
        .select(
            "symbol",
            pl.col("start", "end").cast(int),
            gene_id="ensgene",
            chrom="chr",
            strand=pl.col("strand").replace({"1": "+", "-1": "-"}),
        )
    )


def _read(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None, null_values="NA")
