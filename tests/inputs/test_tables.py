import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.inputs.rows import SCHEMA
from tests.inputs.builders import SITE, kept, maf, plain, read, refusal, table, write

ANNOVAR = (
    "Chr",
    "Start",
    "End",
    "Ref",
    "Alt",
    "Func.refGene",
    "Gene.refGene",
    "ExonicFunc.refGene",
)


def test_a_plain_table_fills_the_whole_schema(file):
    path = file(plain(("T2", "chr1", 5, "a", "g"), ("T1", "1", 9, "C", "T")))
    calls = read(path)
    assert calls.rows.schema == SCHEMA
    assert calls.samples == ["T1", "T2"]
    assert kept(calls, "file", "line", "sample", *SITE, "consequence") == [
        (str(path), 2, "T2", "1", 5, "A", "G", None),
        (str(path), 3, "T1", "1", 9, "C", "T", None),
    ]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (("chrM", 7, "A", "G"), ("MT", 7, "A", "G")),
        (("Chrx", "1,234,567", "A", "G"), ("X", 1234567, "A", "G")),
        (("2.0", "1e+05", "A", "G"), ("2", 100000, "A", "G")),
        (("2E+00", "3.325964E+06", "A", "G"), ("2", 3325964, "A", "G")),
        (("1", "70.0", "-", "TT"), ("1", 71, "", "TT")),
        (("1", 70, "G", "GTT"), ("1", 71, "", "TT")),
        (("1", 71, "CA", "-"), ("1", 71, "CA", "")),
        (("1", 70, "GCA", "G"), ("1", 71, "CA", "")),
        (("1", 70, "GCACA", "GCA"), ("1", 71, "CA", "")),
        (("1", 70, "GCAT", "GTTT"), ("1", 71, "CA", "TT")),
    ],
)
def test_sites_have_one_spelling(file, written, meant):
    assert kept(read(file(plain(("T1", *written)))), *SITE) == [meant]


BASES = st.text("ACG", min_size=1, max_size=6)


@given(st.lists(st.tuples(BASES, BASES).filter(lambda pair: pair[0] != pair[1]), min_size=1))
def test_trimming_leaves_the_mutant_sequence_as_it_was(tmp_path_factory, pairs):
    path = tmp_path_factory.getbasetemp() / "trim"
    calls = read(write(path, plain(*(("T", 1, 1, *pair) for pair in pairs))))
    for (before, after), (pos, ref, alt) in zip(pairs, kept(calls, *SITE[1:]), strict=True):
        assert before[pos - 1 :].startswith(ref)
        assert before[: pos - 1] + alt + before[pos - 1 + len(ref) :] == after
        assert not (ref and alt) or (ref[0] != alt[0] and ref[-1] != alt[-1])


@pytest.mark.parametrize(
    ("maf_class", "terms", "change", "alt", "consequence"),
    [
        ("Missense_Mutation", "missense_variant&splice_region_variant", "p.G12D", "T", "missense"),
        ("Silent", "synonymous_variant;NMD_transcript_variant", "p.G12G", "T", "synonymous"),
        ("Silent", "stop_retained_variant", "p.*190=", "T", "synonymous"),
        (
            "Splice_Region",
            "splice_region_variant,synonymous_variant",
            "p.T67%3D",
            "T",
            "synonymous",
        ),
        ("Splice_Region", "intron_variant&splice_region_variant", "", "T", "noncoding"),
        (
            "Splice_Site",
            "coding_sequence_variant&splice_donor_variant",
            "p.X9_splice",
            "-",
            "splice",
        ),
        ("Splice_Site", "splice_acceptor_variant", "", "T", "splice"),
        ("Splice_Site", "missense_variant&splice_region_variant", "p.R519Q", "T", "missense"),
        ("Splice_Site", "splice_region_variant&synonymous_variant", "p.R60R", "T", "synonymous"),
        ("Splice_Site", "frameshift_variant&splice_region_variant", "p.N37fs", "-", "frameshift"),
        ("Nonsense_Mutation", "stop_gained", "p.Q61*", "T", "nonsense"),
        ("Nonsense_Mutation", "stop_gained&frameshift_variant", "p.Q61*", "-", "frameshift"),
        ("In_Frame_Ins", "protein_altering_variant", "p.Q6delinsHL", "TAAG", "inframe"),
        ("Nonstop_Mutation", "stop_lost", "p.*190Q", "T", "stop_loss"),
        ("Translation_Start_Site", "start_lost&5_prime_UTR_variant", "p.M1?", "T", "start_loss"),
        ("3'UTR", "3_prime_UTR_variant", "", "T", "noncoding"),
        ("Targeted_Region", "coding_sequence_variant", "", "T", None),
    ],
)
def test_classes_and_terms_agree(file, maf_class, terms, change, alt, consequence):
    common = {"HGVSp_Short": change, "Tumor_Seq_Allele2": alt}
    by_class = maf(Variant_Classification=maf_class, **common)
    by_terms = maf(Variant_Classification=None, Consequence=terms, **common)
    calls = read(file(by_class, "a"), file(by_terms, "b"))
    assert kept(calls, "consequence") == [(consequence,)] * 2


def test_an_unknown_consequence_is_told_and_not_guessed(file):
    calls = read(file(maf({}, {"Variant_Classification": "Weird"})))
    assert kept(calls, "consequence") == [("missense",), (None,)]
    assert "'Weird'" in calls.notes[0]


@pytest.mark.parametrize(
    ("written", "short", "residue"),
    [
        ("ENSP00000256078.4:p.Gly12Asp", "p.G12D", 12),
        ("p.(Arg213Ter)", "p.R213*", 213),
        ("R213X", "p.R213*", 213),
        ("p.Thr125%3D", "p.T125=", 125),
        ("p.T125T", "p.T125=", 125),
        ("p.Pro627ArgfsTer105", "p.P627Rfs*105", 627),
        ("p.E746_A750del", "p.E746_A750del", 746),
        ("p.%3D", None, 9),
        (".", None, 9),
    ],
)
def test_protein_changes(file, written, short, residue):
    calls = read(file(maf(HGVSp=written, Protein_position="9/800")))
    assert kept(calls, "protein_change", "residue", "protein_length") == [(short, residue, 800)]


def test_what_a_maf_says_of_a_call(file):
    said = {"Gene": "ENSMUSG00000030265.14", "Transcript_ID": "ENSMUST00000032399.11"}
    said |= {"CONTEXT": "aaaagCtaaaa", "t_ref_count": 30, "t_alt_count": 10, "FILTER": "wga"}
    said |= {"NCBI_Build": "mm10", "Codon_Change": "c.(34-36)gGt>gAt", "CDS_position": "35/570"}
    calls = read(file(maf({}, {"FILTER": "PASS", "CONTEXT": "AAA"}, **said)))
    assert calls.assembly == "GRCm38"
    assert kept(calls, "flag", "context") == [("wga", "GCT"), (None, None)]
    columns = ("input_gene", "gene_id", "transcript", "allele_fraction", "codons", "protein_length")
    assert kept(calls, *columns)[0] == (
        *("Kras", "ENSMUSG00000030265", "ENSMUST00000032399"),
        *(0.25, "gGt/gAt", 189),
    )


def test_the_mutant_allele_may_stand_first(file):
    rows = maf({"Tumor_Seq_Allele1": "G", "Tumor_Seq_Allele2": "C"}, {"Tumor_Seq_Allele1": "C"})
    assert kept(read(file(rows)), "alt") == [("G",), ("T",)]


def test_an_empty_allele_may_have_a_dash_for_each_base(file):
    pairs = [("----", "CAAC"), ("-", "CAAC"), ("TGA", "---")]
    rows = maf(*({"Reference_Allele": ref, "Tumor_Seq_Allele2": alt} for ref, alt in pairs))
    assert kept(read(file(rows)), *SITE[1:]) == [*[(101, "", "CAAC")] * 2, (100, "TGA", "")]


def test_unusable_rows_stay_with_a_reason(file):
    alts = [{"Tumor_Seq_Allele2": alt} for alt in ("T", "", "C", "N", "<DEL>")]
    calls = read(file(maf(*alts, {"Mutation_Status": "Germline"}, Mutation_Status="Somatic")))
    assert calls.rows["reason"].to_list() == [
        *(None, "no alternate allele", "no alternate allele", "unknown bases in an allele"),
        *("symbolic allele", "not marked as somatic"),
    ]


def test_chromosome_23_is_x_only_in_people(file):
    assert kept(read(file(maf(Chromosome=23, NCBI_Build=37))), "chrom") == [("X",)]
    assert kept(read(file(maf(Chromosome=23, NCBI_Build="CanFam3.1"))), "chrom") == [("23",)]


def test_an_allele_without_its_first_base_is_mended_from_hgvsc(file):
    def indel(ref, alt, change):
        return {"Reference_Allele": ref, "Tumor_Seq_Allele2": alt, "HGVSc": change}

    lost = [indel("ATGC", "-", "c.7_9del"), indel("GAA", "AAA", "c.5dup")]
    calls = read(file(maf(*lost, indel("ATG", "-", "c.7_9del"))))
    assert kept(calls, *SITE[1:]) == [(100, "TGC", ""), (100, "", "A"), (100, "ATG", "")]


def test_annovar_names_its_tumour_by_file_and_keeps_one_transcript(file):
    changes = "BRAF:NM_001374258:exon16:c.T1919A:p.V640E,BRAF:NM_004333:exon15:c.T1799A:p.V600E"
    rows = table(
        (*ANNOVAR, "AAChange.refGene"),
        (7, 50, 50, "A", "T", "exonic", "BRAF", "nonsynonymous SNV", changes),
        (7, 60, 60, "-", "T", "splicing", "BRAF", ".", "."),
    )
    calls = read(file(rows, "M7.hg19_multianno.txt"))
    assert kept(calls, "sample", "pos", "input_gene", "consequence", "protein_change") == [
        ("M7", 50, "BRAF", "missense", "p.V600E"),
        ("M7", 61, "BRAF", "splice", None),
    ]


@pytest.mark.parametrize("headings", [["Otherinfo"], [f"Otherinfo{n}" for n in range(1, 14)]])
def test_annovar_carries_the_callers_filter(file, headings):
    call = (7, 50, 50, "A", "T", "intronic", "BRAF", ".", *"." * 9)
    rows = [(*call, verdict, ".", "GT:AD", "0/1:3,4") for verdict in ("PASS", "germline")]
    calls = read(file(table((*ANNOVAR, *headings), *rows)))
    assert calls.rows["reason"].to_list() == [None, "failed the caller's FILTER"]


def test_a_table_without_samples_is_not_taken_for_one_tumour(file):
    path = file(maf(Tumor_Sample_Barcode=None, Tumor_Sampel_Barcode="T1"))
    assert "(the nearest is 'Tumor_Sampel_Barcode')" in refusal(path)
    assert read(path, file_samples={"calls": "M1"}).samples == ["M1"]


def test_all_faults_of_all_files_are_told_at_once(file):
    rows = [("T1", 1, 0, "A", "G"), ("T1", 1, "1.4E+08", "A", "G"), ("", 1, 5, "A", "G")]
    rows += [("T1", 1, 5, "TRUE", "G"), ("T1", "", 5, "A", "G"), ("T1", 1, 5, "AT", "")]
    message = refusal(file(plain(*rows), "a.tsv"), file("", "b.tsv"), file(maf(), "c.maf"))
    assert message.startswith("5 faults")
    assert "b.tsv is empty" in message
    assert "a.tsv, lines 2 ('0'), 3 ('1.4E+08'): the position must be" in message
    assert "a.tsv, line 4: the sample is missing" in message
    assert "a.tsv, lines 5 ('TRUE>G'), 7: each allele must be" in message
    assert "a.tsv, line 6: the chromosome is missing" in message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (maf(Chromosome="NaN"), "line 2 ('NaN'): the chromosome is missing or no name"),
        (maf(Chromosome="about 2"), "the chromosome is missing or no name"),
        (maf({}, {}, Tumor_Sample_Barcode=""), "the sample column is empty"),
        (maf({}, {}, FILTER="PASS")[:-7], "line 3: the file stops in the middle of a row"),
    ],
)
def test_damaged_tables(file, text, message):
    assert message in refusal(file(text))


def test_two_assemblies_are_refused(file):
    message = refusal(file(maf(NCBI_Build="hg19"), "a"), file(maf(NCBI_Build="GRCh38"), "b"))
    assert "different assemblies (GRCh37 in" in message
