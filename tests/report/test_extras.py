import polars as pl
import pytest

from gust_models.calling.extras import EXTRA_COLUMNS, Extras
from gust_models.calling.tables import GENES
from gust_models.errors import GustError
from gust_models.files.tables import Table
from gust_models.ranking.tables import RANKING
from tests.report.builders import gene_table, page_data

HUMAN = gene_table(
    "human",
    KRAS="ENSG00000133703",
    TP53="ENSG00000141510",
    NOTCH1="ENSG00000148400",
    KMT2C="ENSG00000055609",
    TTN="ENSG00000155657",
)
MOUSE = gene_table(
    "mouse", Trp53="ENSMUSG00000059552", Kras="ENSMUSG00000030265", Ttn="ENSMUSG00000051747"
)
LISTS = {
    "census": 'Gene Symbol,Name,Tier,Role in Cancer\nKRAS,a,1,oncogene\nTP53,b,1,"TSG, fusion"\n'
    'NOTCH1,c,1,"oncogene, TSG, fusion"\nKMT2C,d,2,fusion\n',
    "oncokb": "Hugo Symbol\tIs Oncogene\tIs Tumor Suppressor Gene\nKRAS\tYes\tNo\nTP53\tNo\tYes\n"
    "NOTCH1\tYes\tYes\nKMT2C\tNo\tNo\n",
    "later oncokb": "Hugo Symbol\tGene Type\nKRAS\tONCOGENE\nTP53\tTSG\n"
    "NOTCH1\tONCOGENE_AND_TSG\nKMT2C\tINSUFFICIENT_EVIDENCE\n",
    "ncg": "entrez\tsymbol\tNCG_oncogene\tNCG_tsg\n1\tKRAS\t1\t0\n2\tTP53\t0\t1\n3\tNOTCH1\t1\t0\n"
    "3\tNOTCH1\t0\t1\n4\tKMT2C\t\t\n",
    "typed": "My genes\n\nGene;Role\nkras;OG\nENSG00000141510.4;Tumour suppressor\nNOTCH1;both\n"
    "MLL3;\nTTN;passenger\n",
}


def written(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize("text", LISTS.values(), ids=LISTS)
def test_each_kind_of_list_gives_the_same_roles(tmp_path, text):
    rows = Extras.read(cancer_genes=written(tmp_path, "list", text)).added_to(HUMAN).rows
    assert rows["cancer_gene"].to_list() == [True, True, True, True, False]
    assert rows["cancer_gene_role"].to_list() == ["OG", "TSG", "both", None, None]


def test_a_bare_list_gives_membership(tmp_path):
    rows = Extras.read(cancer_genes=written(tmp_path, "list", "Kras\nTrp53\n")).added_to(MOUSE).rows
    assert rows["cancer_gene"].to_list() == [True, True, False]


@pytest.mark.parametrize(
    "pairs",
    [
        "Gene stable ID,Human gene name\nENSMUSG00000059552,TP53\nENSMUSG00000051747,TTN\n",
        "DB Class Key\tNCBI Taxon ID\tSymbol\n1\t10090\tTrp53\n1\t9606\tTP53\n"
        "2\t10090\tTtn\n2\t9606\tTTN\n",
    ],
)
def test_mouse_genes_are_listed_through_their_orthologues_alone(tmp_path, pairs):
    listed = written(tmp_path, "list", LISTS["oncokb"])
    rows = Extras.read(written(tmp_path, "pairs", pairs), listed).added_to(MOUSE).rows
    assert rows["human_orthologue"].to_list() == ["TP53", None, "TTN"]
    assert rows["cancer_gene_role"].to_list() == ["TSG", None, None]


def test_without_a_table_of_orthologues_the_bundled_ones_serve(tmp_path):
    rows = Extras.read(cancer_genes=written(tmp_path, "list", LISTS["oncokb"])).added_to(MOUSE).rows
    assert rows["cancer_gene_role"].to_list() == ["TSG", "OG", None]


def test_a_file_for_something_else_is_refused(tmp_path):
    with pytest.raises(GustError, match="names no human gene"):
        Extras.read(cancer_genes=written(tmp_path, "list", "apples\npears\n")).added_to(HUMAN)
    ranking = RANKING.conform(HUMAN.rows)
    with pytest.raises(GustError, match="no gene of this mouse cohort"):
        Extras(ranking=ranking).added_to(MOUSE)


def test_a_score_is_found_by_id_or_else_by_symbol():
    scores = {
        "gene": ["renamed", "TP53", "NOTCH1"],
        "gene_id": ["ENSG00000133703", None, "ENSG00000000001"],
        "probability": [0.9, 0.8, 0.7],
    }
    rows = Extras(ranking=RANKING.conform(pl.DataFrame(scores))).added_to(HUMAN).rows
    assert rows["property_score"].to_list() == [0.9, 0.8, None, None, None]


def test_the_columns_change_no_call_and_reach_the_page(gust, results, tmp_path):
    before = GENES.read(results / "genes.tsv").rows
    last = before["gene"][-1]
    scores = pl.DataFrame({"gene": [last], "probability": [0.75], "rank": [1]})
    RANKING.write(Table(RANKING.conform(scores)), tmp_path / "ranking.tsv")
    gust(
        *("predict", "--features", results / "features.tsv", "--out", "genes.tsv"),
        *("--orthologues", written(tmp_path, "pairs", f"gene,human_gene\n{last},KRAS\n")),
        *("--cancer-genes", written(tmp_path, "list", LISTS["census"]), "--ranking", "ranking.tsv"),
    )
    after = GENES.read(tmp_path / "genes.tsv").rows
    assert after.drop(column.name for column in EXTRA_COLUMNS).equals(before)
    (tmp_path / "mutations.tsv").symlink_to(results / "mutations.tsv")
    gust("report", ".", "--out", ".")
    shown = page_data(tmp_path)["genes"]
    assert [shown[key][-1] for key in ("human_orthologue", "listed", "score")] == [
        "KRAS",
        "OG",
        "0.75",
    ]


def test_real_lists_and_orthologues(shared):
    pairs = shared / "genes/orthologs.ensembl_biomart.mouse_to_human.csv.gz"
    for name in ("ncg", "vogelstein2013"):
        rows = Extras.read(pairs, shared / f"labels/{name}.tsv.gz").added_to(MOUSE).rows
        assert rows["human_orthologue"].to_list() == ["TP53", "KRAS", "TTN"]
        assert rows["cancer_gene_role"].to_list() == ["TSG", "OG", None]
