import pytest

from gust_models.errors import GustError
from gust_models.genes.orthologues import read_orthologues

PAIRS = [("M1", "Ins1", "H1", "INS"), ("M2", "Ins2", "H1", "INS"), ("M3", "Trp53", "H3", "TP53")]


def read(tmp_path, text):
    (tmp_path / "pairs").write_text(text)
    return read_orthologues(tmp_path / "pairs")


@pytest.mark.parametrize(
    "header",
    [
        "Gene stable ID,Gene name,Human gene stable ID,Human gene name",
        "Mouse gene stable ID,Mouse gene name,Gene stable ID,Gene name",
    ],
)
def test_biomart_either_way_round(tmp_path, header):
    rows = read(tmp_path, "\n".join([header, *map(",".join, PAIRS * 2), "M4,Gm1,,"]))
    assert rows.select("gene_id", "gene", "human_gene_id", "human_gene").rows() == PAIRS
    assert rows["one_to_one"].to_list() == [False, False, True]


def test_mgi_report(tmp_path):
    lines = [
        "DB Class Key|Common Organism Name|NCBI Taxon ID|Symbol",
        "1|mouse, laboratory|10090|Trp53",
        "1|human|9606|TP53",
        "1|rat|10116|Tp53",
        "2|mouse, laboratory|10090|Gm1",
    ]
    rows = read(tmp_path, "\n".join(lines).replace("|", "\t"))
    assert rows.rows() == [("Trp53", None, "TP53", None, True)]


def test_a_file_without_pairs_is_refused(tmp_path):
    with pytest.raises(GustError, match="pairs no gene"):
        read(tmp_path, "Gene stable ID,Gene name\nM1,Ins1\n")
