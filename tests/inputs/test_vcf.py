import gzip

import pysam
import pysam.bcftools
import pytest

from gust_models.inputs import vcf_calls
from gust_models.inputs.calls import iter_calls
from gust_models.inputs.options import ReadOptions
from tests.inputs.builders import SITE, kept, maf, pair, read, record, refusal, vcf

GT = 'FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">'
# The first column's own call, one that both have, and the second's own.
THREE = [record("0/1", "0/0", pos=1), record("0/1", "0/1", pos=2), record("0/0", "0/1", pos=3)]
MOSTLY_SHARED = [*THREE, record("0/1", "0/1", pos=4)]


@pytest.mark.parametrize("tumour_first", [True, False])
@pytest.mark.parametrize(
    ("tumour", "normal", "header", "options"),
    [
        ("TUMOR", "NORMAL", [], {}),
        ("M1_T", "M1_N", [], {}),
        ("M1", "M1.germline", [], {}),
        ("M1_tumor", "M1_non-tumor", [], {}),
        ("TCGA-AA-0001-01A", "TCGA-AA-0001-10A", [], {}),
        ("a", "b", ["tumor_sample=a", "normal_sample=b"], {}),
        ("a", "b", ["PEDIGREE=<Derived=a,Original=b>"], {}),
        ("a", "b", [], {"tumours": ("a",)}),
        ("a", "xb", [], {"normals": ("*b",)}),
        ("a", "NORMAL", [], {"tumours": ("*",)}),
    ],
)
def test_the_normals_calls_never_count(file, tumour_first, tumour, normal, header, options):
    samples = [tumour, normal] if tumour_first else [normal, tumour]
    calls = read(file(vcf(samples, *THREE, header=header), "M9.vcf"), **options)
    assert calls.samples == ["M9" if tumour == "TUMOR" else tumour]
    assert kept(calls, "pos") == [(1 if tumour_first else 3,)]
    assert calls.rows["reason"][1] == "also called in the normal"
    assert calls.rows.height == 3


def test_a_column_that_carries_nothing_is_the_normal(file):
    calls = read(file(vcf(["a", "b"], record("0/0", "0/1"))))
    assert calls.samples == ["b"]
    assert "as normals ('a')" in calls.notes[0]


def test_merged_tumours_stay_tumours_under_the_first_ones_header(file):
    assert read(file(vcf(["a", "b"], *THREE, header=["tumor_sample=a"]))).samples == ["a", "b"]


@pytest.mark.parametrize("records", [MOSTLY_SHARED, [record("9", "7", format="DP")]])
def test_columns_that_cannot_be_told_apart_stop_the_run(file, records):
    path = file(vcf(["a", "b"], *records))
    assert "cannot tell tumours from normals among 'a', 'b'" in refusal(path)
    assert read(path, tumours=("*",)).samples == ["a", "b"]


def test_a_misspelt_column_option_is_refused(file):
    message = refusal(file(vcf(["liver", "spleen"], *THREE)), normals=("splen",))
    assert "no VCF has a sample column 'splen' (the nearest is 'spleen')" in message


def test_a_normal_alone_is_refused(file):
    assert "only the normal 'M1_normal'" in refusal(file(vcf(["M1_normal"], record("0/1"))))


def test_each_tumour_of_a_multi_sample_file_has_its_own_alleles(file):
    records = [
        record("0/1", "0|2", "./.", "0/0", alt="T,CA", pos=10),
        record("0/0", "1/1", "0/0", "0/0", pos=20),
        record("1", ".", "0/0", "0/0", pos=30),
        record("0/0", "0/0", "0/1", "0/0", pos=40),
    ]
    calls = read(file(vcf(["a", "b", "c", "quiet"], *records)))
    assert calls.samples == ["a", "b", "c", "quiet"]
    assert calls.rows.select("sample", "pos", "alt").rows() == [
        *(("a", 10, "T"), ("b", 11, "A"), ("b", 20, "T"), ("a", 30, "T"), ("c", 40, "T")),
    ]


def test_a_jointly_called_tumour_without_reads_is_no_carrier(file):
    header = ["tumor_sample=a", "tumor_sample=b", "normal_sample=c"]
    call = record("0/1:6,2", "0/1:9,0", "0/0:9,0", format="GT:AD")
    calls = read(file(vcf(["a", "b", "c"], call, header=header)))
    assert kept(calls, "sample", "allele_fraction") == [("a", 0.25)]


def test_allele_fractions_of_each_caller_in_one_batch(file):
    records = [
        record("0/1/2:0.1,0.2", alt="T,G", format="GT:AF"),
        record("0/1:7,3", format="GT:AD"),
        record("0/1:6:4:40%", format="GT:RD:AD:FREQ"),
        record("0,0:5,9:0,0:5,6", format="AU:CU:GU:TU"),
        record("4,4:6,7", alt="CA", format="TAR:TIR"),
        record("./.:.", format="GT:AD"),
    ]
    fractions = read(file(vcf(["a"], *records))).rows["allele_fraction"].to_list()
    assert fractions == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, None]


def test_records_that_cannot_be_used_stay_with_a_reason(file):
    changes = [{"filter": "."}, {"filter": "Tier2"}, {"filter": "weak;slip"}, {"info": "DP=9;SS=1"}]
    changes += [{"alt": alt} for alt in ("<DEL>", "*", "C[2:5[", ".")]
    calls = read(file(vcf([], *(record(**change) for change in changes))))
    assert calls.rows["reason"].to_list() == [
        *(None, None, "failed the caller's FILTER", "not marked as somatic"),
        *["symbolic allele"] * 3,
        "no alternate allele",
    ]
    assert calls.rows["line"].to_list() == list(range(3, 11))


def test_a_filter_that_leaves_nothing_is_named(file):
    failed = file(pair(filter="LowEVS"), "a.vcf")
    assert "no call is left to analyse (1 failed the caller's FILTER: LowEVS)" in refusal(failed)
    assert read(failed, file(pair(), "b.vcf")).samples == ["a", "b"]


def test_a_file_without_records_is_a_tumour_without_calls(file):
    quiet = file(vcf(["NORMAL", "TUMOR"]), "quiet.vcf")
    assert read(quiet, file(pair(), "b.vcf")).samples == ["b", "quiet"]
    assert "no calls, only a header" in refusal(quiet)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("filtering_status=Warning: unfiltered Mutect 2 calls.", "FilterMutectCalls"),
        ("source=Mutect2", "FilterMutectCalls"),
        ("GATKCommandLine=<ID=HaplotypeCaller>", "germline caller"),
    ],
)
def test_unjudged_calls_need_the_users_word(file, line, cause):
    path = file(vcf(["a"], record("0/1", filter="."), header=[line]))
    assert cause in refusal(path)
    assert kept(read(path, allow_unfiltered=True), "pos") == [(100,)]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["T1.vcf", "T2.somatic.vcf.gz"], ["T1", "T2"]),
        (["T1.snvs.vcf", "T1_indels.vcf", "T2.snvs.vcf"], ["T1", "T1", "T2"]),
        (["snv/T1.vcf", "indel/T1.vcf"], ["T1", "T1"]),
        (["A/tumor.vcf", "B/tumor.vcf"], ["A", "B"]),
        (["A/x/mutect2.vcf", "B/x/mutect2.vcf"], ["A", "B"]),
        (["one/T1.vcf", "two/T1.vcf", "two/T2.vcf"], ["one/T1", "two/T1", "T2"]),
        (
            [
                f"{t}/results/variants/somatic.{kind}.vcf"
                for t in "AB"
                for kind in ("snvs", "indels")
            ],
            ["A", "A", "B", "B"],
        ),
    ],
)
def test_a_tumour_called_tumor_is_named_by_its_path(file, files, names):
    assert read(*(file(pair(), name) for name in files)).rows["sample"].to_list() == names


def test_one_made_up_name_does_not_join_a_cohort(file):
    paths = [file(vcf(["S1"], record("0/1")), f"{name}.vcf") for name in "abc"]
    assert "3 files call a tumour 'S1'" in refusal(*paths)
    assert "read as one tumour" in read(*paths[:2]).notes[0]
    assert read(*paths, file_samples={name: name for name in "abc"}).samples == ["a", "b", "c"]


def test_a_folder_stands_for_its_call_files(file, tmp_path):
    for name in ("T1.vcf", "deep/T2.VCF", ".T3.vcf", "T1.vcf.tbi"):
        file(pair(), name)
    file(maf(Tumor_Sample_Barcode="T4"), "more.txt")
    file("sample\tgroup\nT1\ta\n", "samples.tsv")
    file("# format: gust-mutations 1\n" + maf(), "out/mutations.tsv")
    calls = read(tmp_path, tmp_path / "T1.vcf")
    assert sorted(calls.rows["sample"]) == ["T1", "T2", "T4"]
    assert "holds no VCF" in refusal(tmp_path / "out")


def test_plain_gzip_bgzip_and_bcf_are_alike(file, tmp_path):
    header = [GT, "contig=<ID=chr1,length=195471971>"]
    records = [record("0/0", "1/2", chrom="chr1", ref="CA", alt="C,TA")]
    text = vcf(["NORMAL", "M1"], *records, header=header)
    path, bgzip, bcf = file(text), tmp_path / "bgzip", tmp_path / "bcf"
    pysam.tabix_compress(str(path), str(bgzip))
    pysam.bcftools.view("-Ob", "-o", str(bcf), str(path), catch_stdout=False)
    for form in (path, file(gzip.compress(text.encode()), "gzip"), bgzip, bcf):
        calls = read(form)
        assert kept(calls, "sample", *SITE) == [
            ("M1", "1", 101, "A", ""),
            ("M1", "1", 100, "C", "T"),
        ]
        assert calls.assembly == "GRCm38"
    assert calls.rows["line"].to_list() == [1, 1]
    assert "damaged BCF" in refusal(file(gzip.decompress(bcf.read_bytes())[:-9], "cut"))


def test_batches_hold_the_same_calls(file, monkeypatch):
    paths = [file(pair(pos=number + 1), f"T{number}.vcf") for number in range(7)]
    whole = read(*paths).rows.rows()
    monkeypatch.setattr(vcf_calls, "_BATCH_ROWS", 2)
    batches = list(iter_calls(paths, ReadOptions()))
    assert [batch.rows.height for batch in batches] == [3, 3, 1, 0]
    assert [row for batch in batches for row in batch.rows.rows()] == whole


def test_faults_of_several_vcfs_are_told_with_file_and_line(file):
    message = refusal(
        file(pair() + "1\t200\t.\tC", "cut.vcf"),
        file(pair(pos="x") + pair(), "joined.vcf"),
        file(pair().replace("\t", " "), "spaces.vcf"),
        file("##fileformat=VCFv4.2\n", "bare.vcf"),
    )
    assert "cut.vcf, line 4: the record lacks the header's 11" in message
    assert "joined.vcf, line 3 ('x'): the position" in message
    assert "joined.vcf, line 5: a second header" in message
    assert "spaces.vcf, line 2: a VCF's columns must be" in message
    assert "bare.vcf: the VCF header has no #CHROM line" in message
