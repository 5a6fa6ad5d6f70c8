import os
import shutil

import numpy as np
import pytest

from tests.ranking.builders import ONTOLOGY, gaf_row, properties, table, write


def test_the_first_gene_file_gives_the_rows_and_others_fill_them(gust):
    spans = table(
        "biomart.tsv",
        ["Gene stable ID", "Gene start (bp)", "Gene end (bp)"],
        ["ENSDARG02.7", 101, 1100],
        ["ENSDARG99", 1, 5],
    )
    uniprot = table(
        "uniprot.tsv", ["Entry", "GeneID", "Length"], ["P1", "1;", 393], ["P2", "1;", 40]
    )
    papers = table("gene2pubmed", ["#tax_id", "GeneID", "PubMed_ID"], [7955, 2, 10], [7955, 2, 11])
    found = properties(gust, "--genes", spans, uniprot, "--publications", papers)
    assert found["gene_id"] == {"AAA": "ENSDARG01", "BBB": "ENSDARG02", "CCC": "ENSDARG03"}
    assert found["gene_length"] == {"AAA": None, "BBB": 1000, "CCC": None}
    assert found["protein_length"]["AAA"] == 393
    assert found["pubmed_count"] == {"AAA": 0, "BBB": 2, "CCC": 0}


@pytest.mark.parametrize(("species", "name"), [("human", "MLL3"), ("mouse", "Kmt2c")])
def test_no_source_is_needed_for_a_bundled_species(gust, species, name):
    listed = write("some.txt", f"{name}\n")
    done = gust(
        "gene-properties", "--species", species, "--list", f"some={listed}", "--out", "p.tsv"
    )
    assert "some.txt: 1 genes." in done.out


ANNOTATIONS = [
    ("AAA", 1, "involved_in", "GO:0000002"),
    ("BBB", 2, "NOT|involved_in", "GO:0006281"),
    ("BBB", 2, "involved_in", "GO:0000003"),
    ("BBB", 2, "involved_in", "GO:0000004"),
    ("CCC", 3, "involved_in", "GO:0000009"),
    ("CCC", 3, "involved_in", "GO:0008150"),
]


@pytest.mark.parametrize("form", ["gaf", "gene2go"])
def test_go_terms_rise_through_is_a_and_part_of_but_not_through_not(gust, form):
    if form == "gaf":
        rows = [["!gaf-version: 2.2"], *(gaf_row(s, q, t) for s, _, q, t in ANNOTATIONS)]
        rows.append(gaf_row("BBB", "", "GO:0000001", taxon=10090))
    else:
        rows = [
            ["#tax_id", "GeneID", "GO_ID", "Evidence", "Qualifier"],
            [9606, 77, "GO:0000001", "IDA", "-"],
        ]
        rows += [[7955, i, t, "IDA", q.replace("|", " ")] for _, i, q, t in ANNOTATIONS]
    options = ("--ontology", write("go.obo", ONTOLOGY), "--slim", write("slim.txt", "GO:0006281\n"))
    found = properties(gust, "--go", table("go.tsv", *rows), *options)
    assert found["go_terms"] == {
        "AAA": "GO:0000001|GO:0000002|GO:0006281",
        "BBB": "GO:0000003",
        "CCC": "GO:0000001|GO:0006281",
    }
    assert found["go_slim"] == {"AAA": "GO:0006281", "BBB": None, "CCC": "GO:0006281"}
    assert found["dna_repair"] == {"AAA": 1, "BBB": 0, "CCC": 1}
    assert found["go_term_count"] == {"AAA": 1, "BBB": 1, "CCC": 1}


def test_another_species_annotations_are_refused(gust):
    gaf = table("mgi.gaf", gaf_row("Kras", "", "GO:0000001", taxon=10090))
    assert (
        "taxon 10090, not human" in gust("gene-properties", "--go", gaf, "--out", "p", status=1).err
    )


def test_keywords_that_give_the_label_away_are_left_out(gust):
    keywords = "Kinase;Proto-oncogene;Tumor suppressor;Li-Fraumeni syndrome;Apoptosis;3D-structure"
    found = properties(gust, "--keywords", table("kw.tsv", ["GeneID", "Keywords"], [1, keywords]))
    assert found["keywords"]["AAA"] == "apoptosis|kinase"
    assert found["kinase"] == {"AAA": 1, "BBB": 0, "CCC": 0}


def test_a_list_adds_to_the_column_of_its_name_and_reads_old_symbols(gust):
    keywords = table("kw.tsv", ["GeneID", "keyword"], [3.0, "Secreted"])
    listed = write("list.txt", "old1\nSHARED\nunheard\n")
    found = properties(gust, "--keywords", keywords, "--list", f"Secreted={listed}")
    assert found["secreted"] == {"AAA": 1, "BBB": 0, "CCC": 1}


@pytest.mark.parametrize(
    ("name", "file", "heading"),
    [("oncogenes", "a.tsv", "x"), ("a", "CGC_v99.tsv", "x"), ("a", "a.tsv", "diseaseName")],
)
def test_a_list_of_disease_genes_is_refused(gust, name, file, heading):
    table(file, ["gene", heading], ["AAA", "y"])
    assert "give the label away" in properties(gust, "--list", f"{name}={file}", status=2)


def hit(query, subject, score, e_value=1e-50):
    return [query, subject, 90, 100, 1, 0, 1, 100, 1, 100, e_value, score]


def test_conservation_is_the_best_score_over_the_self_score(gust):
    fasta = write(
        "own.fa", ">sp|P1|A GN=AAA\nMEEPQ\n>P1b.2 gene:ENSDARG01.1\nME\n>P2 GN=BBB\nMEL\n"
    )
    own = [hit("sp|P1|A", "sp|P1|A", 200), hit("sp|P1|A", "P1b.2", 190), hit("sp|P1|A", "P2", 50)]
    own += [hit("P2", "P2", 100), hit("P1b.2", "P1b.2", 150)]
    fly = [hit("P1", "f1", 60), hit("P1", "f2", 80), hit("P2", "f1", 30, e_value=1e-9)]
    hits = (f"self={table('own.m8', *own)}", f"Fly={table('fly.m8', *fly)}")
    found = properties(gust, "--proteome", fasta, "--hits", *hits)
    assert found["conservation_fly"] == {"AAA": 0.4, "BBB": 0, "CCC": None}
    assert found["paralogue_score"] == {"AAA": 0.25, "BBB": 0, "CCC": None}
    assert found["protein_length"] == {"AAA": 5, "BBB": 3, "CCC": None}


def test_diamond_finds_planted_homologues(gust):
    if not shutil.which("diamond"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs DIAMOND")
    random = np.random.default_rng(0)
    one, two, other = ("".join(random.choice(list("ACDEFGHIKLMNPQRSTVWY"), 300)) for _ in range(3))
    own = f">a GN=AAA\n{one}\n>b GN=BBB\n{one[:150]}{other[:150]}\n>c GN=CCC\n{two}\n"
    fly = write("fly.fa", f">x\n{one}\n")
    found = properties(gust, "--proteome", write("own.fa", own), "--other-proteome", f"fly={fly}")
    half = pytest.approx(0.5, abs=0.06)
    assert found["conservation_fly"] == {"AAA": 1, "BBB": half, "CCC": 0}
    assert found["paralogue_score"] == {"AAA": half, "BBB": half, "CCC": 0}


def test_orthologues_are_counted_by_species(gust):
    rows = [[5, 7955, 1, "AAA"], [5, 9606, 50, "A"], [5, 9606, 51, "A2"], [5, 7227, 52, "bbb"]]
    found = properties(gust, "--homologene", table("homologene.data", *rows, [6, 7955, 3, "CCC"]))
    assert found["orthologue_count"] == {"AAA": 2, "BBB": None, "CCC": 0}


@pytest.mark.parametrize(
    ("options", "text", "status", "message"),
    [
        (["--go"], "a\tb\n", 1, "line 1: fewer than 13 tab-separated fields"),
        (["--go"], "GeneID\tGO_ID\n1\trepair\n", 1, "line 2 ('repair'): not a GO id"),
        (["--keywords"], "GeneID\tkeyword\n99\tKinase\n", 1, "names no gene (such as '99')"),
        (["--hits"], "\t".join(map(str, hit("a", "b", 1))), 2, "--hits SPECIES=FILE"),
        (["--proteome"], ">a GN=AAA\nACGT\n", 1, "not nucleotides"),
        (["--genes"], "symbol\tstart\tend\nAAA\t1,5\t9\n", 1, "line 2 ('1,5'): not a number"),
        (["--genes"], "symbol\tgene_length\nAAA\t1.200\n", 1, "('1.200'): not a whole number"),
        (["--go"], "GeneID\tGO_ID\tQualifier\n1\tGO:0000001\tNOT\n", 1, "no gene a GO term"),
        (["--slim"], "GO:0006281\n", 2, "--slim needs --ontology"),
    ],
)
def test_a_wrong_file_is_named(gust, options, text, status, message):
    assert message in properties(gust, *options, write("input", text), status=status)
