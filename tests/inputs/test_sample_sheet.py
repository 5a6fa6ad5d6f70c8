import pytest

from gust_models.errors import GustError
from gust_models.inputs.sample_sheet import read_sample_sheet
from tests.inputs.builders import maf, pair, read, refusal, table


def test_rows_follow_the_calls_whatever_the_file_suffixes(file):
    text = "Sample ID,Individual,Diet\nT1.vcf.gz,m1,fat\nT2,NA,lean\nT3,m1,fat\n"
    sheet = read_sample_sheet(file(text))
    assert sheet.matched(["T2.maf", "T1"]).rows(named=True) == [
        {"sample": "T2.maf", "individual": None, "engineered": None, "Diet": "lean"},
        {"sample": "T1", "individual": "m1", "engineered": None, "Diet": "fat"},
    ]
    assert sheet.column("diet") == "Diet"
    with pytest.raises(GustError, match=r"no column 'dite' \(the nearest is 'Diet'\)"):
        sheet.column("dite")


def test_a_sample_that_the_sheet_lacks_names_the_nearest(file):
    sheet = read_sample_sheet(file("sample\nliver-1\nliver_2\nlung_9\n"))
    with pytest.raises(GustError, match=r"no row for 'liver_1' \(the nearest is 'liver-1'\)"):
        sheet.matched(["liver_1", "liver_2"])


def test_the_sheet_names_each_files_tumour_unchanged(file):
    name = "a b'(c)$x"
    cohort = maf({"Tumor_Sample_Barcode": "X"}, {"Tumor_Sample_Barcode": "Y"})
    paths = [file(text, f"in/{n}.dat") for n, text in enumerate([pair(), pair(), maf(), cohort])]
    rows = [("in/0.dat", name), (paths[1], name), ("2.dat", "#b.vcf"), ("3.dat", "cohort")]
    sheet = read_sample_sheet(file(table(("file", "sample"), *rows), "sheet.tsv"))
    calls = read(*paths, file_samples=sheet.file_samples)
    assert calls.rows["sample"].to_list() == [name, name, "#b.vcf", "X", "Y"]
    assert sheet.matched(calls.samples)["sample"].to_list() == calls.samples


def test_a_file_name_that_fits_two_files_is_refused(file):
    paths = [file(pair(), f"{folder}/T.vcf") for folder in "ab"]
    assert "give more of its path" in refusal(*paths, file_samples={"T.vcf": "x"})
    assert read(*paths, file_samples={"a/T.vcf": "x", "b/T.vcf": "y"}).samples == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,group\n", "no samples"),
        ("sample,group\nT1,a\n,b\n", "line 3: the sample is missing"),
        ("sample,group\nT1,a\nT1,b\n", "lines 2 .*3 .*differ in 'group'"),
        ("sample,file\nT1,a.vcf\nT2,a.vcf\n", "one file is given to several samples"),
        ("sample,individal\nT1,m\n", "rename the column 'individal'"),
        ("sample,individual\nT1,m 1\nT2,M\xa01\n", "'M 1', 'm 1' .* differ only in letter case"),
        ("sampel,group\nT1,a\n", "nearest is 'sampel'"),
    ],
)
def test_faulty_sheets(file, text, message):
    with pytest.raises(GustError, match=message):
        read_sample_sheet(file(text))
