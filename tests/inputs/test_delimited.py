import csv
import gzip
import io
import lzma

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from gust_models.errors import GustError
from gust_models.files import blocks
from gust_models.files.delimited import read_user_list, read_user_table
from tests.inputs.builders import write

COLUMNS = {"gene": ["gene_symbol", "gene"], "role": ["role"], "note": ["note"]}
CLEAN = "gene\trole\nKras\tOG\nTrp53\tTSG\n"
ROWS = [("Kras", "OG", None), ("Trp53", "TSG", None)]


def rows(path):
    return read_user_table(path, COLUMNS, ["gene", "role"]).drop("line").rows()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, lines in sheets.items():
            sheet = book.add_worksheet(name)
            for index, cells in enumerate(lines):
                sheet.write_row(index, 0, cells)
    return path


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace("\t", mark) for mark in ("\t", ",", ";", "|", "   ", ", ")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", "\t\t\n")),
        *(
            top + CLEAN
            for top in ("\ufeff", "# a\n#b\tc\n", "Gene\n\n", "Role of each gene\t\n", "#")
        ),
        CLEAN.rstrip(),
        CLEAN + "\t\n# the end\n",
        " Gene Symbol \tROLE\nKras\xa0\t OG\nTrp53\tTSG\n",
        '"gene","role"\n"Kras","OG"\n"Trp53", "TSG"\n',
        "gene\trole\nKras\tOG\ngene\trole\nTrp53\tTSG\n",
        "gene\trole\trole\nKras\tOG\tOG\nTrp53\tTSG\tTSG\n",
        'gene\tx\trole\nKras\t"5 prime\tOG\nTrp53\t3 prime"\tTSG\n',
        b"gene\tx\trole\nKras\tcaf\xe9\tOG\nTrp53\t\tTSG\n",
        gzip.compress(CLEAN.encode(), mtime=0),
        lzma.compress(CLEAN.encode()),
    ],
)
def test_a_table_as_people_save_it_reads_as_a_clean_one(file, content):
    assert rows(file(content)) == ROWS


def test_lines_are_those_of_the_file(file):
    path = file('Title\n\ngene,note\nA,"two\nlines"\n\nB,"x, ""y"""\n')
    found = read_user_table(path, COLUMNS).select("line", "note").rows()
    assert found == [(4, "two lines"), (7, 'x, "y"')]


def test_lines_are_counted_across_blocks(file, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 7)
    path = file("".join(f"line {number}\r\n" for number in range(1, 60)))
    found = [row for block in blocks.read_blocks(path, 10_000) for row in block.lines().rows()]
    assert found == [(number, f"line {number}") for number in range(1, 60)]


def test_other_columns_keep_their_headings(file):
    found = read_user_table(file("Dose\tgene\tline\n2\tA\tB6\n"), COLUMNS, keep_others=True)
    assert found.row(0, named=True) == {
        **{"gene": "A", "role": None, "note": None},
        **{"line": 2, "Dose": "2", "line_": "B6"},
    }


def test_the_sheet_with_the_table_is_found_in_a_workbook(tmp_path):
    data = [["Table 2"], [], ["Gene", "Role", "Note"], ["Kras", "OG", 145246771]]
    path = workbook(tmp_path / "t.xlsx", About=[["By us"]], Data=data, Empty=[])
    assert read_user_table(path, COLUMNS, ["gene"]).rows() == [("Kras", "OG", "145246771", 4)]
    with pytest.raises(GustError, match="sheets 'A', 'B' could each be the table"):
        rows(workbook(tmp_path / "two.xlsx", A=data, B=data))


def test_a_stray_cell_in_a_far_corner_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "gene")
        sheet.write("XFD1048576", "x")
    with pytest.raises(GustError, match="reaches cell XFD1048576"):
        rows(tmp_path / "far.xlsx")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("gene\trolle\nKras\tOG\n", r"'role' is missing \(the nearest is 'rolle'\)"),
        ("Kras\tOG\n", "needs a header row"),
        ("gene,role\nKras,OG\nA,B,TSG\n", r"line 3 \('TSG'\): more cells than the header's 2"),
        ("gene\trole\trole\nKras\tOG\tTSG\n", "line 2 .*two columns named 'role' differ"),
        (b"gene\trole\nKr\xe4s\tOG\n", "line 2 .*not UTF-8"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (b"PK\x03\x04 and no more", "damaged workbook"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(file, content, message):
    with pytest.raises(GustError, match=message):
        rows(file(content))


@pytest.mark.parametrize(
    "content",
    [
        "Kras\nTrp53\n",
        "\ufeff# mine\r\nKras \r\n\r\nTrp53",
        "Kras, Trp53",
        '"Kras";1\n"Trp53";2\n;\n',
    ],
)
def test_lists(file, content):
    assert read_user_list(file(content)) == ["Kras", "Trp53"]


CELL = st.text("ab ,;|\"'é", max_size=6).map(lambda text: f"x{text}".strip())


@given(st.lists(st.tuples(CELL, CELL, CELL), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, cells, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([list(COLUMNS), *cells])
    assert rows(write(tmp_path_factory.getbasetemp() / "round", text.getvalue())) == cells
