import pytest

from tests.inputs.builders import kept, read, record, vcf

CSQ = "Allele|Consequence|SYMBOL|Feature|BIOTYPE|Protein_position|Amino_acids|CANONICAL"
EFFECT = ("input_gene", "transcript", "consequence", "residue", "protein_change")


@pytest.fixture
def effects(file):
    def of(key, description, entries, **fields):
        header = [f'INFO=<ID={key},Number=.,Type=String,Description="{description}">']
        call = record(info=f"DP=9;{key}={','.join(entries)};X=1", **fields)
        return kept(read(file(vcf([], call, header=header))), *EFFECT)

    return of


def test_vep_takes_the_canonical_transcript_of_the_worst_hit_gene(effects):
    entries = [
        "T|stop_gained|Kras|tx1|protein_coding|3|Q/*|",
        "T|upstream_gene_variant|Near|tx2|protein_coding|||YES",
        "T|splice_donor_variant|Lnc|tx3|lncRNA|||YES",
        "T|missense_variant|Kras|tx4|protein_coding|12/189|G/D|YES",
    ]
    for order in (entries, entries[::-1]):
        assert effects("CSQ", f"Format: {CSQ}", order) == [
            ("Kras", "tx4", "missense", 12, "p.G12D")
        ]


def test_a_splice_site_of_a_noncoding_gene_is_noncoding(effects):
    found = effects("CSQ", f"Format: {CSQ}", ["T|splice_donor_variant|Lnc|tx3|lncRNA|||YES"])
    assert found[0][2] == "noncoding"


@pytest.mark.parametrize(("alt", "named"), [("C,CAT", ["-", "AT"]), ("TA,CAT", ["TA", "CAT"])])
def test_each_allele_gets_its_own_vep_entry(effects, alt, named):
    entries = [
        f"{allele}|frameshift_variant|A|tx|protein_coding|{n}||"
        for n, allele in enumerate(named, 1)
    ]
    found = effects("CSQ", f"Format: {CSQ}", entries, ref="CA", alt=alt)
    assert [row[3] for row in found] == [1, 2]


def test_snpeff_takes_the_longest_protein(effects):
    def entry(allele, transcript, change, place):
        return (
            f"{allele}|missense_variant|MODERATE|Braf|G1|transcript|{transcript}.2|protein_coding"
            f"|1/9|c.1C>T|{change}|1/9|1/9|{place}||"
        )

    entries = [entry("T", "a", "p.Val2Glu", "2/90"), entry("T", "b", "p.Val637Glu", "637/804")]
    found = effects("ANN", "", [*entries, entry("G", "b", "p.Val637Gly", "637/804")], alt="T,G")
    assert [row[1:] for row in found] == [
        ("b", "missense", 637, "p.V637E"),
        ("b", "missense", 637, "p.V637G"),
    ]


def test_bcftools(effects):
    entries = [
        "intron|Hras||protein_coding",
        "*missense|Hras|tx1|protein_coding|-|61Q>61L|100C>T",
        "synonymous|Hras|tx1|protein_coding|-|61Q|100C>G",
    ]
    assert effects("BCSQ", "", entries, alt="T,G") == [
        ("Hras", "tx1", "missense", 61, "p.Q61L"),
        ("Hras", "tx1", "synonymous", 61, "p.Q61="),
    ]


def test_vagrent(effects):
    terms = "protein_coding:exon:CDS:substitution:codon_variant:non_synonymous_codon"
    entry = f"TP53|CCDS11118.1|r.714g>a|c.524G>A|p.R175H|{terms}|SO:0000010"
    assert effects("VD", "Vagrent Default Annotation", [entry]) == [
        ("TP53", "CCDS11118", "missense", 175, "p.R175H")
    ]


def test_a_record_without_annotation_is_kept(effects):
    assert effects("CSQ", f"Format: {CSQ}", []) == [(None,) * 5]
