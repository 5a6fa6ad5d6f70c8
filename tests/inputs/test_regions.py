import pytest

from gust_models.errors import GustError
from gust_models.inputs.regions import read_exclusions, read_panel
from tests.inputs.builders import SITE, record, vcf


def test_every_allele_of_a_catalogue_is_excluded(file):
    records = [record("0/0", chrom="chr2", alt="T,CA,<DEL>"), record("1/1", pos=7, filter="Low")]
    path = file(vcf(["FVB"], *records, header=["reference=/ref/GRCm38_68.fa"]))
    exclusions = read_exclusions(path)
    assert exclusions.assembly == "GRCm38"
    assert exclusions.variants.select(SITE).rows() == [
        *(("2", 100, "C", "T"), ("2", 101, "", "A"), ("1", 7, "C", "T")),
    ]
    assert read_exclusions(path, lambda batch: batch.filter(pos=7)).variants.height == 1


@pytest.mark.parametrize(
    "text",
    [
        "chr1\t10\t20\nchrM\t4\t5\n",
        "browser hide all\ntrack name=x\n# note\n1 10 20 exon\n\nMT 4 5 base\r\n",
        "chrom,start,end\n1,10,20\nM,5,5\n",
        "@HD\tVN:1.6\n@SQ\tSN:1\tLN:99\n1\t11\t20\t+\ta\nMT\t5\t5\t+\tb\n",
    ],
)
def test_regions_count_from_one_and_include_their_ends(file, text):
    regions = [("1", 11, 20), ("MT", 5, 5)]
    assert read_exclusions(file(text)).regions.rows() == regions
    assert read_panel(file(text)).regions.rows() == regions


def test_faulty_bed_lines_are_named(file):
    with pytest.raises(GustError, match=r"lines 2 \('1 30 20'\), 3 \('1 5'\): a BED line needs"):
        read_exclusions(file("1 10 20\n1 30 20\n1 5\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Kras\nTrp53\nKras\n",
        "Gene Symbol\nKras\nTrp53\n",
        "gene,exons,length\nKras,5,570\nTrp53,9,1173\n",
    ],
)
def test_a_panel_as_a_list_of_genes(file, text):
    panel = read_panel(file(text))
    assert panel.genes == ["Kras", "Trp53"]
    assert panel.regions.is_empty()
