"""Test data in the shapes of public gene files, in which the drivers tend to repair DNA."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from gust_models.reference.reference import Reference

_TAXON = 9606  # only a human table can rank orthologues
_TERMS = {"GO:0006281": "DNA repair", "GO:0006412": "translation", "GO:0007155": "cell adhesion"}
_PROTEINS = 5


def write_table(name: str, *rows: Iterable[object]) -> None:
    Path(name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def write_gene_sources(reference: Reference, drivers: list[str]) -> None:
    genes = reference.genes["gene"].to_list()
    passengers = [gene for gene in genes if gene not in drivers]
    known = drivers + passengers[:10]
    random = np.random.default_rng(0)
    write_table("census.txt", *zip(known))
    write_table("putative.txt", *zip(passengers[10:15]))
    write_table("panel.txt", *zip(sorted({"ONC1", "SUP1", *genes[:100]})))
    _write_names(genes)
    _write_function(genes, known, random)
    _write_expression(genes, random)
    proteins = {gene: reference.protein(index) for index, gene in enumerate(genes[:_PROTEINS])}
    Path("proteins.fa").write_text("".join(f">{g} GN={g}\n{p}\n" for g, p in proteins.items()))
    write_table("hits.tsv", *((g, g, 100, 99, 0, 0, 1, 99, 1, 99, 1e-50, 200) for g in proteins))
    write_table("homologene.tsv", (1, _TAXON, 1, genes[0]), (1, 7227, 9001, "fly1"))


def _write_names(genes: list[str]) -> None:
    ids = list(enumerate(genes, 1))
    write_table(
        "gene_info.tsv",
        ("#tax_id", "GeneID", "Symbol", "type_of_gene"),
        *((_TAXON, number, gene, "protein-coding") for number, gene in ids),
    )
    write_table("gene2pubmed.tsv", ("#tax_id", "GeneID", "PubMed_ID"), (_TAXON, 1, 1))
    pairs = {
        "orthologues.csv": [f"{gene},HUMAN_{gene}" for gene in genes],
        "rat_orthologues.csv": [f"Rat_{gene},{gene}" for gene in genes],
    }
    for name, lines in pairs.items():
        write_table(name, *zip(["Gene name,Human gene name", *lines]))


def _write_function(genes: list[str], known: list[str], random: np.random.Generator) -> None:
    repair, *others = _TERMS
    rows = []
    for number, gene in enumerate(genes, 1):
        repairs = random.random() < (0.9 if gene in known else 0.1)
        rows += [(_TAXON, number, term) for term in [random.choice(others), *[repair] * repairs]]
    write_table("gene2go.tsv", ("#tax_id", "GeneID", "GO_ID"), *rows)
    terms = "".join(f"\n[Term]\nid: {term}\nname: {name}\n" for term, name in _TERMS.items())
    Path("go.obo").write_text(f"format-version: 1.2\n{terms}")
    write_table("slim.txt", *zip(_TERMS))
    write_table("keywords.tsv", ("GeneID", "Keywords"), (1, "Kinase;Secreted"))


def _write_expression(genes: list[str], random: np.random.Generator) -> None:
    samples = [(f"{group}{n}", group) for group in ("normal", "tumour") for n in range(3)]
    probes = [f"probe{number}" for number in range(len(genes))]

    def matrix(names: list[str], columns: int) -> list[tuple[object, ...]]:
        return [(name, *random.normal(8, 1, columns).round(2)) for name in names]

    write_table("atlas.tsv", ("gene", "liver", "lung", "skin"), *matrix(genes, 3))
    write_table("study.tsv", ("ID_REF", *dict(samples)), *matrix(probes, len(samples)))
    write_table("study_samples.tsv", ("sample", "group"), *samples)
    write_table("probes.tsv", ("ID", "Gene Symbol"), *zip(probes, genes, strict=True))
