"""Small public files, and a simulated genome in which the truth is known."""

from pathlib import Path

import numpy as np
import polars as pl

from gust_models.files.tables import Table
from gust_models.ranking.tables import PROPERTIES

GENE_INFO = """\
#tax_id|GeneID|Symbol|Synonyms|dbXrefs|type_of_gene
7955|1|AAA|OLD1;SHARED|MIM:1;Ensembl:ENSDARG01|protein-coding
7955|2|BBB|SHARED|Ensembl:ENSDARG02|protein-coding
7955|3|CCC|-|Ensembl:ENSDARG03|protein-coding
7955|4|RNA1|-|-|ncRNA
""".replace("|", "\t").replace(";", "|")

ONTOLOGY = """\
format-version: 1.2

[Term]
id: GO:0008150
name: biological_process

[Term]
id: GO:0006281
name: DNA repair
is_a: GO:0008150 ! biological_process

[Term]
id: GO:0000001
name: a kind of repair
alt_id: GO:0000009
is_a: GO:0006281 ! DNA repair

[Term]
id: GO:0000002
name: a step of that kind
relationship: part_of GO:0000001 ! a kind of repair

[Term]
id: GO:0000003
name: regulation of repair
relationship: regulates GO:0006281 ! DNA repair

[Term]
id: GO:0000004
name: obsolete thing
is_obsolete: true

[Typedef]
id: part_of
name: part of
is_a: overlaps
"""


def write(name, text):
    Path(name).write_text(text)
    return name


def table(name, *rows):
    return write(name, "".join("\t".join(map(str, row)) + "\n" for row in rows))


def gaf_row(symbol, qualifier, term, taxon=7955):
    return [
        "DB",
        "X",
        symbol,
        qualifier,
        term,
        "PMID:1",
        "IDA",
        "",
        "P",
        "",
        "",
        "protein",
        f"taxon:{taxon}",
    ]


def properties(gust, *options, status=0):
    """Run gene-properties on three genes, and return each column as {gene: value}."""
    genes = write("gene_info.tsv", GENE_INFO)
    command = ("gene-properties", "--species", "zebrafish", "--genes", genes, "--out", "p.tsv")
    outcome = gust(*command, *options, status=status)
    if status:
        assert not Path("p.tsv").exists()
        return outcome.err
    rows = pl.read_csv("p.tsv", separator="\t", comment_prefix="#")
    return {column.name: dict(zip(rows["gene"], column, strict=True)) for column in rows}


def genome(genes=900, seed=0, signal=1.0):
    """A table and its labels. Length, kinase, enrichment and GO:0000001 raise a gene's odds."""
    random = np.random.default_rng(seed)
    length, enrichment, noise = random.normal(size=(3, genes))
    kinase = random.random(genes) < 0.15
    terms = random.random((genes, 12)) < 0.25
    terms[:, 0] = True
    log_odds = -3.2 + signal * (length + 1.5 * kinase + enrichment + 2 * terms[:, 1])
    labels = random.random(genes) < 1 / (1 + np.exp(-log_odds))
    rows = pl.DataFrame(
        {
            "gene": [f"G{i}" for i in range(genes)],
            "gene_id": [f"ENSG9{i:010}" for i in range(genes)],
            "pubmed_count": random.integers(10, 30, genes),
            "go_term_count": terms.sum(axis=1),
            "go_terms": ["|".join(f"GO:{t:07}" for t in np.flatnonzero(own)) for own in terms],
        }
    )
    rows = PROPERTIES.conform(rows).with_columns(
        protein_length=np.round(10 ** (2.7 + 0.3 * length)),
        kinase=kinase.astype(float),
        tissue_enrichment=enrichment,
        orthologue_count=pl.Series(np.where(noise > 1.5, np.nan, noise), nan_to_null=True),
    )
    facts = {"species": "human", "tissue": "prostate", "go_names": {"GO:0000001": "cell cycle"}}
    return Table(rows, facts), labels


def save_genome(folder, genes, labels):
    PROPERTIES.write(genes, folder / "properties.tsv")
    (folder / "known.txt").write_text("\n".join(genes.rows["gene"].filter(labels)))
    return folder / "properties.tsv", folder / "known.txt"
