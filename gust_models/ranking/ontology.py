"""Gene Ontology terms and UniProt keywords, without those that give the label away."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import polars as pl

from gust_models.errors import GustError
from gust_models.files.blocks import read_blocks
from gust_models.files.compressed import MAX_WHOLE_FILE_BYTES
from gust_models.files.delimited import headings, read_user_batches, read_user_table
from gust_models.files.faults import Faults
from gust_models.ranking.genes import (
    MAX_STREAMED_BYTES,
    NAME_COLUMNS,
    GeneIndex,
    headerless_batches,
    matched,
    of_species,
)

# UniProt's Disease category, and the keywords that it gives to cancer genes as such.
_DISEASE = r"""
    cancer|carcino|chromosomal.rearrangement|disabilit|diseas|disorders?\b|lymphoma|melanoma
    |metasta|neoplas|oncogen|retardation|sarcoma|syndrom|tumou?r|emia\b|pathy\b|\bgout\b|\bscid\b
    |acidur|albinism|amyloidosis|aneurysm|asthma|ataxia|atherosclero|autis|autoimmun|blindness
    |cataract|cholestasis|congenita|cystinuria|deafness|defect|degeneration|diabetes|dwarfism
    |dyskinesia|dysplasia|dysostosis|dystonia|dystroph|elliptocytosis|epilep|epidermolysis
    |erythrocytosis|exostoses|failure|familial|fibrillation|gangliosidosis|glaucoma|hemophilia
    |hereditary|hermaphrodit|heterotaxy|holoprosencephaly|hyperplasia|hypogonad|hypoplasia
    |hypothyroid|hypotrichosis|ichthyosis|imperfecta|keratoderma|ketonuria|leber|lipidosis
    |lipofuscinosis|lissencephaly|lupus|microcephaly|microphthalmia|mucopolysaccharidosis
    |nephronophthisis|obesity|ophthalmoplegia|osteopetrosis|osteoporosis|parkinson|pigmentos
    |poikilocytosis|schizophrenia|synostosis|thrombophilia
"""
# Keywords that say what has been done with a protein, and nothing of what it is.
_STUDY = r"3d-structure|direct.protein.sequencing|pharmaceutical|proteomics.id|reference.proteome"
BARRED_KEYWORDS = f"(?ix){_DISEASE}|{_STUDY}"

_LABEL_SOURCES = "bailey|census|cgc|clinvar|cosmic|disgenet|drivers?|intogen|ncg|omim|oncokb|tsgs?"
_BARRED_NAMES = re.compile(
    rf"(?ix){_DISEASE}|vogelstein|pubmed|publication|citation"
    rf"|(?<![a-z])(?:{_LABEL_SOURCES})(?![a-z])"
)

# An annotation to a root says that nothing is known.
ROOTS = ("GO:0003674", "GO:0005575", "GO:0008150")
_GAF = {"protein": 1, "symbol": 2, "qualifier": 3, "term": 4, "taxon": 12}
_GENE2GO = {
    **NAME_COLUMNS,
    "term": ["GO_ID", "GO term accession"],
    "qualifier": ["Qualifier"],
    "taxon": ["tax_id"],
}
_OBO_LINE = (
    r"^(\[\w+\]|id:|name:|alt_id:|replaced_by:|is_a:|relationship: part_of|is_obsolete:) ?(.*)"
)


def names_disease_genes(text: str) -> bool:
    """Whether the name of a list or a column says that it is about disease or publications."""
    return bool(_BARRED_NAMES.search(text.replace("_", " ")))


@dataclass
class Ontology:
    names: dict[str, str] = field(default_factory=dict)
    # By is_a and part_of only: what regulates a process does not take part in it.
    parents: dict[str, list[str]] = field(default_factory=dict)
    # What a retired id now stands for; nothing, if it is obsolete without a successor.
    successors: dict[str, str | None] = field(default_factory=dict)

    def current(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Distinct annotations, under today's ids and without those to a root."""
        pairs = pairs.with_columns(pl.col("term").replace(self.successors))
        return pairs.filter(~pl.col("term").is_in(ROOTS)).unique()

    def with_ancestors(self, pairs: pl.DataFrame) -> pl.DataFrame:
        above: dict[str, set[str]] = {}
        for term in TopologicalSorter(self.parents).static_order():
            above[term] = {term}.union(*(above[parent] for parent in self.parents.get(term, ())))
        terms = pairs["term"].unique().to_list()
        if not terms:
            raise GustError("the --go files give no gene a GO term, apart from NOT and the roots")
        lines = [list(above.get(term, {term}).difference(ROOTS)) for term in terms]
        closure = pl.DataFrame({"term": terms, "up": lines}).explode("up")
        return pairs.join(closure, on="term").select("row", term="up").unique()


def read_ontology(path: Path) -> Ontology:
    ontology, term, in_term = Ontology(), "", False
    for tag, value in _obo_lines(path):
        word = value.partition(" ")[0]
        if tag.startswith("["):
            in_term = tag == "[Term]"
        elif not in_term:
            continue
        elif tag == "id:":
            term = ontology.names[word] = word
        elif tag == "name:":
            ontology.names[term] = value
        elif tag == "alt_id:":
            ontology.successors[word] = term
        elif tag == "is_obsolete:":
            if word == "true":
                ontology.successors.setdefault(term, None)
        elif tag == "replaced_by:":
            ontology.successors[term] = word
        else:
            ontology.parents.setdefault(term, []).append(word)
    _check(ontology, path)
    return ontology


def read_slim(path: Path) -> list[str]:
    """The terms of a slim, given as an OBO file or as a list of ids."""
    text = b"".join(block.data for block in read_blocks(path, MAX_WHOLE_FILE_BYTES))
    terms = re.findall(r'^[ "]*(?:id: )?(GO:\d{7})', text.decode(errors="replace"), re.MULTILINE)
    if not terms:
        raise GustError(f"{path} holds no GO term; give a slim as OBO, or one GO id a line")
    return terms


def read_annotations(path: Path, index: GeneIndex) -> pl.DataFrame:
    """The columns `row` and `term`, for one species and without the NOT annotations."""
    has_header = "term" in headings(path, _GENE2GO)
    batches = _gene2go(path) if has_header else headerless_batches(path, _GAF, "GAF or gene2go")
    parts = []
    for rows in batches:
        rows = index.locate(rows.with_columns(pl.col("taxon").str.extract(r"(\d+)")))
        parts += [rows.head(1), rows.drop_nulls("row")]  # the first line is for `matched` to quote
    rows = of_species(matched(pl.concat(parts), path), index.species, path)
    faults = Faults()
    wrong = rows.filter(~pl.col("term").str.contains(r"^GO:\d{7}$"))
    faults.add_lines(path, wrong, "not a GO id", "term")
    faults.raise_any()
    is_negated = pl.col("qualifier").str.contains(r"(?i)(?:^|[|\s])NOT(?:$|[|\s_])")
    return rows.filter(~is_negated.fill_null(False)).select("row", "term").drop_nulls()


def _gene2go(path: Path) -> Iterator[pl.DataFrame]:
    for rows in read_user_batches(path, _GENE2GO, ["term"], limit=MAX_STREAMED_BYTES):
        absent = (name for name in ("symbol", "qualifier", "taxon") if name not in rows.columns)
        yield rows.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)


def _obo_lines(path: Path) -> Iterator[tuple[str, str]]:
    for block in read_blocks(path, MAX_WHOLE_FILE_BYTES):
        fields = block.lines()["text"].str.strip_chars().str.extract_groups(_OBO_LINE)
        yield from fields.struct.unnest().drop_nulls().iter_rows()


def _check(ontology: Ontology, path: Path) -> None:
    if not ontology.names:
        raise GustError(f"{path} holds no [Term]; give the ontology as OBO, such as go-basic.obo")
    try:
        TopologicalSorter(ontology.parents).prepare()
    except CycleError as error:
        raise GustError(
            f"{path}: {error.args[1][0]} is its own ancestor; use go-basic.obo, which has no cycles"
        ) from error


def read_keywords(path: Path, index: GeneIndex) -> pl.DataFrame:
    """The columns `row` and `term`, in lower case and without the keywords about disease."""
    rows = read_user_table(path, {**NAME_COLUMNS, "term": ["Keywords", "keyword"]}, ["term"])
    terms = pl.col("term").str.to_lowercase().str.replace_all("|", ";", literal=True).str.split(";")
    pairs = matched(index.locate(rows), path).select("row", terms).explode("term")
    pairs = pairs.with_columns(pl.col("term").str.strip_chars(" ."))
    return pairs.filter((pl.col("term") != "") & ~pl.col("term").str.contains(BARRED_KEYWORDS))
