import gzip
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.conservation.estimate import estimate_rates, match_residues
from gust_models.conservation.rates import ProteinRates, read_rates, residue_rates, tabulate_rates
from gust_models.errors import GustError
from gust_models.reference.assemble import GeneModel, assemble_reference
from gust_models.reference.storage import save_reference
from tests.conservation.builders import TREE, by_exon, by_protein
from tests.reference.builders import CODE, damaged

PROTEINS = {
    "ENST1.4": {"hg38": "MKL-VWE*", "pan": "MKLAVW?*", "mm10": "MRIA-C?*", "rn6": "MRFA-??*"},
    "NM_2": {"hg38": "MA", "pan": "MA", "mm10": "MA", "rn6": "MC", "other": "WW"},
}
COMMAND = ["conservation", "in.fa", "--tree", "tree.nwk", "--out", "rates.tsv"]
COLUMNS = ["gene_id", "gene", "transcript", "residue", "protein_change", "protein_length"]


@pytest.fixture
def rates_of(gust, tmp_path):
    def run(text, *options, status=0, tree=TREE):
        (tmp_path / "tree.nwk").write_text(tree)
        (tmp_path / "in.fa").write_bytes(text if isinstance(text, bytes) else text.encode())
        outcome = gust(*COMMAND, *options, status=status)
        return outcome.err if status else read_rates(Path("rates.tsv"))

    return run


def look_up(rates, *rows):
    return residue_rates(pl.DataFrame(rows, COLUMNS, orient="row"), rates).to_list()


def random_protein(seed, length=120):
    return "".join(random.Random(seed).choices("ACDEFGHIKLMNPQRSTVWY", k=length))


def test_rates_are_changes_per_billion_years_of_the_species_present(rates_of):
    rates = rates_of(by_protein(PROTEINS))
    # The whole tree is 230 million years long, and 210 without the rat.
    assert rates.rows["gene", "transcript", "protein", "rates"].rows() == [
        ("SYMENST1.4", "ENST1", "MKLVWE", "0,4.35,8.7,0,4.76,"),
        ("SYMNM_2", "NM_2", "MA", "0,4.35"),
    ]
    assert rates.facts["species_not_in_tree"] == ["other"]


@pytest.mark.parametrize(
    "text",
    [
        by_exon(PROTEINS, 3),
        gzip.compress(by_exon(PROTEINS, 100).encode(), mtime=0),
        by_exon(PROTEINS, 2).replace(">ENST1.4_rn6_4_4 2 0 0 chr1:1-9+\n?Z\n", ""),
        by_protein(PROTEINS).replace("\n", "\r\n").replace("MK", "m\r\nk"),
    ],
    ids=["exons", "gzip", "an exon lacks a species", "wrapped and lower case"],
)
def test_every_layout_gives_the_same_rates(rates_of, text):
    assert rates_of(text).rows.drop("gene").equals(rates_of(by_protein(PROTEINS)).rows.drop("gene"))


def test_species_may_have_latin_names(rates_of):
    latin = rates_of(
        by_protein(PROTEINS).replace("hg38", "Homo_sapiens"),
        tree=TREE.replace("hg38", "Homo_sapiens"),
    )
    assert latin.rows.equals(rates_of(by_protein(PROTEINS)).rows)


def test_mouse_rates_land_on_the_matching_residues_of_the_matching_gene(rates_of, tmp_path):
    mouse = random_protein(1)
    assert mouse[79] != "W" != mouse[99]
    genes = {
        # The alignment lacks five residues of this gene, and differs from it at one.
        "Own": mouse[:40] + "PPPPP" + mouse[40:99] + "W" + mouse[100:],
        "Paralogue": mouse[:90] + random_protein(2, 30),
        "Unrelated": random_protein(3),
    }
    codons = {residue: codon for codon, residue in CODE.items()}
    models = [
        GeneModel(name, name, name, name, "+", [(1, 3 * len(p))], "".join(map(codons.get, p)))
        for name, p in genes.items()
    ]
    save_reference(assemble_reference(models, "mouse"), tmp_path / "x.ref")
    human, rodent = "MMM" + mouse[:79] + "W" + mouse[80:], "---" + mouse
    rows = {"hg38": human, "pan": human, "mm10": rodent, "rn6": rodent}
    rates = rates_of(by_protein({"uc001": rows}), "--reference", "x.ref")
    assert rates.rows["gene"].to_list() == ["Own"]
    own = genes["Own"]
    sites = [
        ("Own", None, None, at, f"p.{own[at - 1]}{at}A", 125) for at in (10, 43, 84, 85, 105, 125)
    ]
    assert look_up(rates, *sites) == [0, None, 0, 4.35, None, 0]


@given(st.integers(0, 99), st.integers(0, 120), st.integers(0, 30))
def test_a_matched_residue_is_the_same_residue(seed, cut, gap):
    protein = random_protein(seed).encode()
    other = protein[:cut] + protein[cut + gap :]
    places = match_residues(protein, other)
    matched = np.flatnonzero(places >= 0)
    assert bytes(protein[i] for i in matched) == bytes(other[i] for i in places[matched])
    assert len(matched) >= len(other) - 7


RAS = tabulate_rates(
    [
        ProteinRates("G1", "Kras", "T1", b"MTEYKLXV", np.arange(1, 9, dtype="f4")),
        ProteinRates(None, "Kras", "T2", b"MWW", np.array([10, 20, np.nan], "f4")),
    ],
    {},
)


def test_a_protein_is_found_by_any_name_and_never_by_another_case():
    names = [("G1", None, None), (None, "Kras", None), (None, None, "T1"), ("G9", "KRAS", "T9")]
    assert look_up(RAS, *((*name, 3, "p.E3K", 8) for name in names)) == [3, 3, 3, None]


def test_only_residues_that_match_get_a_rate():
    changes = [(2, "p.T2A"), (2, "p.T2*"), (8, "p.V8A"), (4, "p.W4A"), (7, "p.G7A"), (None, None)]
    rows = [(None, "Kras", None, *change, 8) for change in [*changes, (5, "p.X5_splice")]]
    assert look_up(RAS, *rows) == [2, 2, 8, None, None, None, None]
    assert look_up(
        RAS, (None, "Kras", None, 2, "p.W2A", 3), (None, "Kras", None, 3, "p.W3A", 3)
    ) == [20, None]
    assert look_up(RAS) == []


def test_another_isoform_serves_only_where_its_numbering_is_shown_to_hold():
    changes = [(2, "p.T2A"), (3, "p.E3A"), (4, "p.Y4A"), (5, "p.W5A"), (6, "p.L6A")]
    rows = [("G1", "Kras", None, *change, 50) for change in changes]
    assert look_up(RAS, *rows) == [2, 3, 4, None, None]
    assert look_up(RAS, *rows[:2]) == [None, None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"", "not a FASTA"),
        (bytes(range(256)), "binary"),
        (gzip.compress(by_protein(PROTEINS).encode(), mtime=0)[:-20], "cut short"),
        (by_protein(PROTEINS)[:-2], "must be aligned"),
        (by_protein(PROTEINS) * 2, "twice, or apart"),
        (by_exon(PROTEINS, 3) * 200, "twice, or apart"),
        (">hg38\nMK\n", "cannot read the header"),
        (by_protein(PROTEINS).replace("_pan", "_a").replace("_mm", "_b"), "lacks 3 of the 5"),
        (by_protein(PROTEINS).replace("hg38", "hg19"), "such names as hg38"),
        (by_protein({"t": dict.fromkeys(("hg38", "pan", "rn6"), "ACGT" * 99)}), "nucleotides"),
        (">t_hg38\nMK\n", "beside those of other species"),
        (">t_hg38\n" + "A" * 9_000_000, "record of over"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_alignments_are_told_and_nothing_is_written(rates_of, tmp_path, text, message):
    assert message in rates_of(text, status=1)
    assert not (tmp_path / "rates.tsv").exists()


def test_another_species_needs_a_reference_to_name_its_genes(rates_of):
    assert "give --reference" in rates_of(by_protein(PROTEINS), "--species", "mouse", status=2)


@pytest.mark.parametrize("spoilt", ["0,4.35,1", "0,abc", "0,-1"])
def test_a_table_whose_rates_do_not_fit_is_refused(rates_of, tmp_path, spoilt):
    rates_of(by_protein(PROTEINS))
    path = tmp_path / "rates.tsv"
    path.write_text(path.read_text().replace("\t0,4.35\n", f"\t{spoilt}\n"))
    with pytest.raises(GustError, match="NM_2 do not fit"):
        read_rates(path)


@given(
    st.one_of(*(damaged(text.encode()) for text in (by_protein(PROTEINS), by_exon(PROTEINS, 3))))
)
def test_damaged_alignments_give_rates_or_a_message(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("fuzz")
    (folder / "tree.nwk").write_text(TREE)
    (folder / "in.fa").write_bytes(text)
    with suppress(GustError):
        rows = estimate_rates([folder / "in.fa"], folder / "tree.nwk").rows
        assert all(rates.count(",") + 1 == len(p) for p, rates in rows["protein", "rates"].rows())


def test_known_hotspots_are_conserved_and_a_known_polymorphism_is_not(shared):
    folder = shared / "conservation"
    files = [folder / "hg38.mammals.10_cancer_genes.fa.gz"]
    rates = estimate_rates(files, folder / "hg38.mammals.timetree_myr.nwk")
    sites = [
        ("KRAS", 12, "p.G12D", 189),
        ("TP53", 175, "p.R175H", 393),
        ("TP53", 72, "p.P72R", 393),
    ]
    g12, r175, p72 = look_up(rates, *((None, gene, None, *rest) for gene, *rest in sites))
    assert g12 == r175 == 0 and p72 > 2
    with pytest.raises(GustError, match="substitutions"):
        estimate_rates(files, folder / "hg38.100way.dbNames.nh")
