"""Damaged and oversized input ends in a message, and never in a traceback."""

import gzip
from contextlib import suppress

import pysam
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from isal import igzip

from gust_models.errors import GustError
from gust_models.files.compressed import read_bytes
from gust_models.inputs.regions import read_exclusions, read_panel
from gust_models.inputs.rows import SCHEMA
from gust_models.inputs.sample_sheet import read_sample_sheet
from tests.inputs.builders import maf, pair, plain, read, record, refusal, vcf, write

LONG = plain(*(("T1", 1, position, "A", "G") for position in range(1, 9000))).encode()
PACKED = gzip.compress(LONG, mtime=0)
MB = 1 << 20
DAMAGED = {
    "cut gzip": (PACKED[:-200], "is cut short"),
    "corrupt gzip": (PACKED[:900] + b"\xff" * 40 + PACKED[940:], "is damaged"),
    "wrong checksum": (PACKED[:-8] + b"\0" * 8, "is damaged"),
    "empty": (b"", "is empty"),
    "empty gzip": (gzip.compress(b"\n\n"), "is empty"),
    "header only": (plain(), "no calls, only a header"),
    "comments only": ("# nothing\n", "needs a header row"),
    "binary": (bytes(range(256)) * 9, "is a binary file"),
    "zeroed tail": (LONG + b"\0" * 99, "line 9001: binary data"),
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_damaged_files(file, kind):
    content, message = DAMAGED[kind]
    assert message in refusal(file(content))


def test_a_missing_file(tmp_path):
    assert "No such file" in refusal(tmp_path / "absent.vcf")


def test_bgzip_cut_between_blocks(file, tmp_path):
    pysam.tabix_compress(str(file(LONG)), str(tmp_path / "whole"))
    assert "is cut short" in refusal(file((tmp_path / "whole").read_bytes()[:-28]))


@pytest.mark.parametrize("position", [0, -5, 2**31, 10**30, "1.5", "1.234", "NaN"])
def test_absurd_positions(file, position):
    for text in (pair(pos=position), plain(("T1", 1, position, "A", "G"))):
        assert f"('{position}'): the position must be a whole number" in refusal(file(text))


def test_a_line_of_100_mb(file):
    path = file(pair().encode() + b"A" * 100 * MB)
    assert "line 4: the line is longer than 16 MB" in refusal(path)
    path.unlink()


@pytest.mark.parametrize(
    ("filling", "message"),
    [
        (b"\0", "binary"),
        (b"A", "the limit"),
        (b"\n", "200 times"),
        (b"T\t1\t5\tA\tG\n", "200 times"),
    ],
)
def test_a_gzip_bomb(file, filling, message):
    member = gzip.compress(filling * (4 * MB // len(filling)))
    assert message in refusal(file(igzip.compress(plain().encode()) + member * 1000))


def test_short_lines_under_a_wide_header(file):
    text = vcf([f"T{number}" for number in range(2000)], record(*["0/1"] * 2000))
    assert read(file(text + "\n" * MB)).rows.height == 2000
    assert "far fewer cells" in refusal(file(text + "x\n" * MB))


def test_whole_files_have_a_limit(file):
    assert read_bytes(file(PACKED)) == LONG
    with pytest.raises(GustError, match="more than 1 MB unpacked"):
        read_bytes(file(gzip.compress(b"A" * 2 * MB)), MB)


CSQ = 'INFO=<ID=CSQ,Description="Format: Allele|Consequence|SYMBOL|HGVSp|Protein_position">'
SEEDS = [
    maf({}, {"Tumor_Sample_Barcode": "T2"}, HGVSp="p.Gly12Asp", HGVSc="c.3_4del", CONTEXT="ACA"),
    plain(("T1", 1, 5, "A", "G"), ("T2", "X", 9, "-", "GT")).replace("\t", ","),
    "Chr\tStart\tRef\tAlt\tFunc.refGene\tAAChange.refGene\n1\t5\tA\tG\texonic\tA:N:e:c:p.A1V\n",
    vcf(
        ["a_T", "b_T", "a_N"],
        record("0/1:3,4,0", "1/2:1,2,3", "0/0:9,0,0", alt="T,CA", format="GT:AD"),
        record("0/1", "0/0", "0/0", info="CSQ=T|missense_variant|A|p.G12D|12/90"),
        header=[CSQ],
    ),
    vcf(
        ["x"],
        record("0/1", info="BCSQ=missense|A|t|NMD|+|1M>1V|100C>T"),
        header=["INFO=<ID=BCSQ,x>"],
    ),
    "sample,file,individual,group\nT1,a.vcf,m,x\nT2,b.vcf,m,y\n",
    "1\t10\t20\n2\t5\t9\n",
]
PIECES = [*'\t\n\r",;:|#/.-*^$ 019AN', "", "9" * 30, "\udcff", "é", "NA"]
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(PIECES)), max_size=4)


@settings(max_examples=250)
@given(st.sampled_from(SEEDS), EDITS)
def test_fuzzed_files_are_read_or_refused(tmp_path_factory, text, edits):
    for place, removed, piece in edits:
        at = int(place * len(text))
        text = text[:at] + piece + text[at + removed :]
    path = write(tmp_path_factory.getbasetemp() / "fuzz", text.encode(errors="surrogateescape"))
    for reader in (read_sample_sheet, read_exclusions, read_panel):
        with suppress(GustError):
            reader(path)
    with suppress(GustError):
        calls = read(path)
        usable = calls.rows.filter(calls.rows["reason"].is_null())
        assert calls.rows.schema == SCHEMA
        assert set(calls.rows["sample"]) <= set(calls.samples)
        assert usable["pos"].min() >= 1
        assert (usable["ref"] + usable["alt"]).str.contains("^[ACGT]+$").all()
