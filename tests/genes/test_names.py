import polars as pl
import pytest

from gust_models.genes.names import NamedCalls, resolve_names
from gust_models.genes.table import gene_table

KRAS_G12 = {"GRCh37": 25_398_284, "GRCh38": 25_245_350}


@pytest.mark.parametrize(
    ("species", "name", "gene"),
    [
        ("human", "KRAS", "KRAS"),
        ("human", " kras ", "KRAS"),
        ("human", "ENSG00000133703.14", "KRAS"),
        ("human", "WHSC1", "NSD2"),
        ("human", "C1ORF112", "FIRRM"),
        ("human", "5-Mar", "MARCHF5"),
        ("human", "Mar-05", "MARCHF5"),
        ("human", "2024-09-02 00:00:00", "SEPTIN2"),
        ("human", "1-Mar", None),  # MARCH1 or MARC1
        ("human", "MLL4", None),  # KMT2B or KMT2D
        ("human", "Kras", None),
        ("human", "ENSMUSG00000030265", None),
        ("mouse", "Hras1", "Hras"),
        ("mouse", "KRAS", "Kras"),
        ("mouse", "11-Sep", "Septin11"),
        ("mouse", "no such gene", None),
        ("dog", "KRAS", None),
    ],
)
def test_a_name_gives_its_current_symbol(species, name, gene):
    assert resolve_names([name], species)["gene"].to_list() == [gene]


def test_names_keep_their_order_and_number():
    found = resolve_names(["TP53", None, "MLL3", "TP53"], "human")
    assert found["gene_id"].to_list() == [
        "ENSG00000141510",
        None,
        "ENSG00000055609",
        "ENSG00000141510",
    ]
    assert resolve_names([], "human").columns == ["name", "gene_id", "gene"]


@pytest.mark.parametrize("species", ["human", "mouse"])
def test_every_current_symbol_and_id_means_its_own_gene(species):
    genes = gene_table(species)
    for column in ("gene", "gene_id"):
        assert resolve_names(genes[column], species)["gene_id"].equals(genes["gene_id"])


def gene_of(name, chrom, pos, assembly="GRCh37", gene_id=None):
    schema = {"gene_id": str, "input_gene": str, "chrom": str, "pos": int}
    calls = NamedCalls(pl.DataFrame([(gene_id, name, chrom, pos)], schema, orient="row"), "human")
    place = calls.places(assembly)["place"].item()
    return None if place is None else gene_table("human")["gene"][place]


def test_position_settles_an_ambiguous_name():
    assert gene_of("MLL2", "12", 49_420_000) == "KMT2D"
    assert gene_of("MLL2", "19", 36_211_000) == "KMT2B"
    assert gene_of("MLL2", "19", 1, assembly=None) == "KMT2B"
    assert gene_of("1-Mar", "4", 164_506_950) == "MARCHF1"


def test_an_id_goes_before_a_symbol():
    assert gene_of("NRAS", "12", KRAS_G12["GRCh37"], gene_id="ENSG00000133703") == "KRAS"


@pytest.mark.parametrize("name", [None, "45356"])
@pytest.mark.parametrize("assembly", KRAS_G12)
def test_a_call_without_a_usable_name_is_placed_by_its_exon(name, assembly):
    assert gene_of(name, "12", KRAS_G12[assembly], assembly) == "KRAS"


def test_an_unknown_gene_in_an_intron_is_not_taken_for_its_host():
    assert gene_of("NOVEL1", "12", KRAS_G12["GRCh37"] - 5000) is None
