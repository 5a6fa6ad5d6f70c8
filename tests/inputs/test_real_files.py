import polars as pl
import pysam
import pytest

from gust_models.methods import PAPER
from gust_models.vocabulary import KINDS
from tests.inputs.builders import SITE, kept, read, refusal

# For each file: its first tumour, its assembly, and its usable calls as counted with awk.
READ = {
    "annovar.hg19_multianno.txt": ("fake_1", None, 10),
    "caveman.flagged.vcf": ("PDtesta", "GRCh37", 1),
    "cbioportal.data_mutations.txt": ("TCGA-V4-A9EF-01A", "GRCh38", 200),
    "dragen.somatic.vcf": ("DNA24XXXX1A1_01", "GRCh38", 40),
    "funcotator.maf": ("D54_SHR02_DNA", "GRCh37", 338),
    "icgc.simple_somatic_mutation.tsv": ("SA514611", "GRCh37", 499),
    "muse.vcf": ("TCGA-BT-A20W-01A-21D-A14W-08", "GRCh37", 405),
    "mutect2.tumour_only.vcf": ("mutect2.tumour_only", None, 122),
    "mutect2.vep_CSQ.vcf": ("A25", "GRCh37", 421),
    "strelka2.A25.vcf": ("strelka2.A25", "GRCh37", 146),
    "strelka2.indel.vcf": ("strelka2", None, 52),
    "strelka2.snpeff_ANN.vep_CSQ.vcf": ("strelka2.snpeff_ANN.vep_CSQ", "GRCh37", 100),
    "strelka2.snv.vcf": ("strelka2", None, 70),
    "varscan2.vcf": ("varscan2", None, 31),
}
REFUSED = {
    "bcftools_BCSQ.germline_trio.vcf": "germline caller",
    "caveman.vagrent.vcf": "3 failed the caller's FILTER: MN, UM",
    "mutect2.tumour_normal.vcf": "FilterMutectCalls",
    "snpeff_ANN.cancer.vcf": "line 1 ",
}


def published(shared, name):
    return pl.read_csv(shared / "published" / name, separator="\t")


def test_every_format_is_covered(shared):
    assert {path.name for path in (shared / "formats").iterdir()} == {*READ, *REFUSED}


@pytest.mark.parametrize("name", READ)
def test_formats_that_are_read(shared, name):
    calls = read(shared / "formats" / name)
    assert (calls.samples[0], calls.assembly, len(kept(calls, "pos"))) == READ[name]


@pytest.mark.parametrize("name", REFUSED)
def test_formats_that_are_refused(shared, name):
    assert REFUSED[name] in refusal(shared / "formats" / name)


def test_records_agree_with_htslib(shared):
    path = shared / "formats/mutect2.vep_CSQ.vcf"
    with pysam.VariantFile(path) as records:
        passed = [record for record in records if "PASS" in record.filter]
    calls = read(path)
    assert kept(calls, *SITE) == [(r.chrom, r.pos, r.ref, *r.alts) for r in passed]
    fractions = [fraction for (fraction,) in kept(calls, "allele_fraction")]
    assert fractions == pytest.approx([r.samples["A25"]["AF"][0] for r in passed])


def test_snpeff_and_vep_agree_on_the_same_calls(shared, file):
    path = shared / "formats/strelka2.snpeff_ANN.vep_CSQ.vcf"
    by_snpeff = read(file(path.read_text().replace("ID=CSQ,", "ID=OTHER,")))
    effect = ("consequence", "protein_change", "protein_length")
    assert kept(by_snpeff, *effect) == kept(read(path), *effect)


def test_bcftools_annotations_of_a_real_file(shared):
    calls = read(
        shared / "formats/bcftools_BCSQ.germline_trio.vcf", allow_unfiltered=True, tumours=("*",)
    )
    found = calls.rows.filter(pos=888659).select("input_gene", "consequence", "protein_change")
    assert found.unique().rows() == [("NOC2L", "missense", "p.I300V")]


def test_the_papers_count_for_each_sample(shared):
    rows = read(shared / "cohorts/other/ACC.gdc.GRCh38.maf.gz", method=PAPER).rows
    counts = rows.filter(pl.col("consequence").is_in(KINDS))["sample"].value_counts()
    expected = published(shared, "ACC.samples.tsv").select("sample", "coding_mutations")
    assert dict(counts.rows()) == dict(expected.rows())


def genes_counted_otherwise(shared, cohort, name, outliers):
    rows = read(shared / "cohorts" / cohort, method=PAPER).rows
    # The authors count an indel that makes a stop for its tumour, but not for its gene.
    is_indel = pl.col("ref").str.len_bytes() != pl.col("alt").str.len_bytes()
    counts = (
        rows.filter(~pl.col("sample").is_in(outliers))
        .filter(~(is_indel & (pl.col("consequence") == "nonsense")))
        .group_by("gene_id")
        .agg((pl.col("consequence") == kind).sum().cast(pl.Int64).alias(kind) for kind in KINDS)
    )
    expected = published(shared, f"{name}.predictions.tsv")
    return expected.join(counts, on=["gene_id", *KINDS], how="anti")["gene"].to_list()


def test_the_human_papers_counts_for_each_gene(shared):
    outliers = published(shared, "ACC.samples.tsv").filter(outlier="hyper")["sample"].to_list()
    assert genes_counted_otherwise(shared, "other/ACC.gdc.GRCh38.maf.gz", "ACC", outliers) == []


def test_the_mouse_papers_counts_for_each_gene(shared):
    differing = genes_counted_otherwise(shared, "mouse/mmBRCA.maf.gz", "mmBRCA", ["GSM4226746"])
    # Of 988. The table has fewer calls than the file in three, and another id for the last.
    assert sorted(differing) == ["4930474N05Rik", "Cyp2c40", "Dtwd2", "Vmn1r59"]
