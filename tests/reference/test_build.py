import gzip
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.errors import GustError
from gust_models.files.fasta import read_fasta
from gust_models.reference import build
from gust_models.reference.build import build_reference
from gust_models.reference.named import open_reference
from gust_models.reference.storage import save_reference
from tests.reference import builders
from tests.reference.builders import (
    UTR,
    Gene,
    damaged,
    fasta,
    random_exons,
    two_genes,
    write_inputs,
)

STYLES = ["ensembl_gtf", "ensembl_gff3", "gencode_gff3", "refseq_gff3", "refseq_gtf"]
COMMAND = ["build-reference", "--annotation", "genes.gtf", "--species", "mouse", "--out", "x.ref"]


def assert_holds(reference, genes):
    assert reference.genes["gene", "chrom", "strand"].rows() == [
        (gene.symbol, gene.chrom, gene.strand) for gene in genes
    ]
    for index, gene in enumerate(genes):
        assert reference.coding_sequence(index) == gene.cds
        assert reference.protein(index) + "*" == builders.translate(gene.cds)
        positions = reference.genome_positions(index, np.arange(len(gene.cds)))
        forward = "".join(gene.genome[pos - 1] for pos in sorted(positions))
        assert forward == (
            gene.cds if gene.strand == "+" else builders.reverse_complement(gene.cds)
        )
        assert (np.diff(positions) > 0).all() == (gene.strand == "+")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("source", ["cds", "genome"])
def test_every_provider_gives_the_same_genes(gust, tmp_path, style, source):
    genes = two_genes()
    _, cds, _ = write_inputs(tmp_path, genes, getattr(builders, style))
    if style.startswith("refseq"):
        cds.write_text(
            fasta((f"lcl|x [protein_id=NP_{g.number}.1] [location=<1..>9]", g.cds) for g in genes)
        )
    if style.startswith("gencode"):
        cds.write_text(fasta((f"{g.transcript}.2|g|CDS:31-150|", UTR + g.cds + UTR) for g in genes))
    assert "2 genes" in gust(*COMMAND, f"--{source}", f"{source}.fa").out
    reference = open_reference("x.ref")
    assert_holds(reference, genes)
    ids = ("Gene1", "NM_1") if "refseq" in style else (genes[0].gene_id, genes[0].transcript)
    assert reference.genes["gene_id", "transcript"].row(0) == ids
    assert len(reference.coding_intervals()) == 8


RESAVED = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "byte order mark": lambda data: b"\xef\xbb\xbf" + data,
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n\n"),
    "no last line feed": bytes.rstrip,
    "gzip": gzip.compress,
    "soft masking": lambda data: data.replace(b"AC", b"ac"),
    "chr": lambda data: data.replace(b">1\n", b">chr1 description\n"),
    "no stop_codon rows": lambda data: data.replace(b"stop_codon", b"other"),
}


@pytest.mark.parametrize("resave", RESAVED)
@pytest.mark.parametrize("source", ["cds", "genome"])
def test_files_saved_another_way_give_the_same(tmp_path, resave, source):
    genes = two_genes()
    for path in write_inputs(tmp_path, genes):
        path.write_bytes(RESAVED[resave](path.read_bytes()))
    files = {source: tmp_path / f"{source}.fa"}
    assert_holds(build_reference(tmp_path / "genes.gtf", "mouse", **files), genes)


@given(st.integers(1, 90))
def test_fasta_records_do_not_depend_on_where_pieces_end(tmp_path_factory, size):
    records = [(b"a x>y", b"ACGT" * 40), (b"empty", b""), (b"c", b"TT")]
    path = tmp_path_factory.mktemp("pieces") / "x.fa"
    path.write_text(fasta((name.decode(), bases.decode()) for name, bases in records))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gust_models.files.fasta._PIECE_BYTES", size)
        assert list(read_fasta(path, 1000, 1000)) == records


def isoform(number, lengths, tag="basic"):
    gene = Gene(random_exons(number, lengths), tag=tag)
    gene.transcript = f"ENST{number:011}"
    return gene


@pytest.mark.parametrize("style", STYLES[:3])
@pytest.mark.parametrize(
    ("tags", "winner"),
    [
        (("basic", "basic", "basic"), 1),
        (("basic", "basic", "Ensembl_canonical"), 2),
        (("MANE_Select", "MANE_Plus_Clinical", "Ensembl_canonical"), 0),
        (("CCDS", "basic", "CCDS"), 2),
        (("basic", "cds_end_NF", "basic"), 2),
    ],
)
def test_the_tagged_or_else_the_longest_transcript_is_chosen(tmp_path, style, tags, winner):
    genes = [isoform(n, (size,), tags[n]) for n, size in enumerate((30, 90, 60))]
    annotation, cds, _ = write_inputs(tmp_path, genes, getattr(builders, style))
    reference = build_reference(annotation, "mouse", cds=cds)
    assert reference.genes["transcript"].to_list() == [genes[winner].transcript]


def test_unusable_transcripts_are_listed_and_the_next_best_serves(gust, tmp_path):
    good, spoilt = isoform(7, (30,)), isoform(8, (60,))
    spoilt.cds = spoilt.cds.replace("ATG", "ANG")
    odd, mitochondrial = Gene(["ATGGCCATAA"], number=2), Gene(["ATGTGATAA"], number=3)
    mitochondrial.chrom = "chrM"
    write_inputs(tmp_path, [good, spoilt, odd, mitochondrial, Gene(["ATGTAGCCCTAA"], number=4)])
    summary = gust(*COMMAND, "--cds", "cds.fa", "--skipped", "skipped.tsv").out
    assert "Skipped 4 transcripts, which leaves out 3 genes" in summary
    assert open_reference("x.ref").genes["transcript"].to_list() == [good.transcript]
    assert (tmp_path / "skipped.tsv").read_text().splitlines()[1:] == [
        "Gene1\tENST00000000008\thas bases other than A, C, G and T",
        "Gene2\tENST00000000002\tlength is no multiple of three",
        "Gene3\tENST00000000003\tmitochondrial: another genetic code",
        "Gene4\tENST00000000004\tstop codon inside the sequence",
    ]


@pytest.mark.parametrize("elsewhere", ["Y", "KI270728.1"])
@pytest.mark.parametrize("number", [1, 2], ids=["same id", "own id"])
def test_a_gene_with_a_second_copy_is_kept_once(tmp_path, elsewhere, number):
    copies = [Gene(random_exons(1)), Gene(random_exons(1), number=number)]
    copies[0].chrom, copies[1].chrom, copies[1].symbol = elsewhere, "X", "Gene1"
    assert builders.reference_of(tmp_path, copies).genes["chrom"].to_list() == ["X"]


@pytest.mark.parametrize(
    ("header", "assembly"),
    [
        ("#!genome-build GRCm38.p6", "GRCm38"),
        ("#!genome-build Broad CanFam3.1", "CanFam3.1"),
        ("##description: annotation of the human genome (GRCh38), mapped to GRCh37", "GRCh37"),
        ("# nothing", None),
    ],
)
def test_the_assembly_comes_from_the_header_unless_given(tmp_path, header, assembly):
    annotation, cds, _ = write_inputs(tmp_path, two_genes())
    annotation.write_text(f"{header}\n{annotation.read_text()}")
    assert build_reference(annotation, "Mus musculus", cds=cds).assembly == assembly
    given = build_reference(annotation, "Mus musculus", cds=cds, assembly="mm39")
    assert (given.species, given.assembly) == ("mouse", "GRCm39")


def test_another_assembly_stops_the_build(gust, tmp_path):
    genes = [Gene(random_exons(n, (300, 300)), number=n) for n in range(1, 9)]
    write_inputs(tmp_path, genes)
    (tmp_path / "genome.fa").write_text(fasta((g.chrom, "A" + g.genome) for g in genes))
    assert "one assembly" in gust(*COMMAND, "--genome", "genome.fa", status=1).err


FAULTS = {
    "empty": (lambda data: b"", "is empty", "not a FASTA"),
    "binary": (lambda data: bytes(range(256)) * 9, "binary", "binary"),
    "cut gzip": (lambda data: gzip.compress(data)[:-30], "cut short", "cut short"),
    "prose": (lambda data: b"some words\n", "line 1: expected the nine", "not a FASTA"),
    "comments only": (lambda data: b"#!genome-build x\n", "no CDS rows", "not a FASTA"),
    "endless line": (lambda data: b">x\n" + b"A" * 40_000_000, "line", "record of over"),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("name", ["genes.gtf", "cds.fa"])
def test_a_bad_file_is_named_and_the_old_reference_stays(gust, tmp_path, fault, name):
    write_inputs(tmp_path, two_genes())
    spoil, *messages = FAULTS[fault]
    (tmp_path / name).write_bytes(spoil((tmp_path / name).read_bytes()))
    (tmp_path / "x.ref").write_text("earlier")
    error = gust(*COMMAND, "--cds", "cds.fa", status=1).err
    assert name in error and messages[name == "cds.fa"] in error
    assert (tmp_path / "x.ref").read_text() == "earlier"


def test_a_file_that_unpacks_past_the_limit_is_refused(gust, tmp_path, monkeypatch):
    write_inputs(tmp_path, two_genes())
    monkeypatch.setattr(build, "MAX_CDS_FILE_BYTES", 1 << 20)
    (tmp_path / "cds.fa").write_bytes(gzip.compress(b">x\nACGT\n" * 200_000))
    assert "more than 1 MB unpacked" in gust(*COMMAND, "--cds", "cds.fa", status=1).err


def test_endless_records_are_refused(tmp_path):
    (tmp_path / "x.fa").write_bytes(b">x\n" * 11)
    with pytest.raises(GustError, match="over 10 records"):
        list(read_fasta(tmp_path / "x.fa", 99, 99, most_records=10))


@pytest.mark.parametrize("position", ["0", "99999999999999999999", "1e3", "500"])
def test_an_absurd_position_is_told_by_line(gust, tmp_path, position):
    annotation, *_ = write_inputs(tmp_path, two_genes())
    annotation.write_text(annotation.read_text().replace("CDS\t31\t", f"CDS\t{position}\t"))
    assert "line 3: start and end" in gust(*COMMAND, "--cds", "cds.fa", status=1).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "either --cds or --genome"),
        (["--cds", "cds.fa", "--out", "cds.fa"], "overwrite an input"),
        (["--cds", "cds.fa", "--skipped", "x.ref"], "same file"),
        (["--cds", "cds.fa", "--species", " "], "needs --species"),
    ],
)
def test_bad_usage(gust, tmp_path, options, message):
    write_inputs(tmp_path, two_genes())
    assert message in gust(*COMMAND, *options, status=2).err


@given(st.data(), st.sampled_from(STYLES), st.sampled_from(["cds", "genome"]))
def test_damaged_inputs_give_a_loadable_reference_or_a_message(
    tmp_path_factory, data, style, source
):
    folder = tmp_path_factory.mktemp("fuzz")
    write_inputs(folder, two_genes(), getattr(builders, style))
    path = folder / data.draw(st.sampled_from(["genes.gtf", f"{source}.fa"]))
    path.write_bytes(data.draw(damaged(path.read_bytes())))
    reference = None
    with suppress(GustError):
        reference = build_reference(folder / "genes.gtf", "x", **{source: folder / f"{source}.fa"})
    if reference:
        save_reference(reference, folder / "x.ref")
        assert open_reference(folder / "x.ref").genes.equals(reference.genes)
