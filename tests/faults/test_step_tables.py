"""Tables that were edited between two steps give the same result, or a line that says why not."""

import csv
import shutil
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.errors import GustError
from gust_models.interpretation.interpret import FILES
from gust_models.screening.tables import MUTATIONS
from tests.commands.builders import contents
from tests.faults.builders import READERS, refusal, step_reading

NUMBERS = dict.fromkeys(READERS, "missense") | {"mutations": "pos"}


class Sheet:
    """A step table as a spreadsheet holds it."""

    def __init__(self, path):
        self.cells = [line.split("\t") for line in path.read_text().splitlines()]
        self.header = next(i for i, row in enumerate(self.cells) if not row[0].startswith("#"))

    def place(self, column):
        return self.cells[self.header].index(column)

    def set(self, column, value, row=1):
        """Returns the cell's line."""
        self.cells[self.header + row][self.place(column)] = value
        return self.header + row + 1

    def save(self, respell=str, encoding="utf-8", **dialect):
        width = len(self.cells[self.header])
        rows = [[*map(respell, row), *[""] * (width - len(row))] for row in self.cells]
        csv.writer(text := StringIO(), **{"delimiter": "\t", **dialect}).writerows(rows)
        Path("edited.tsv").write_bytes(text.getvalue().encode(encoding))
        return "edited.tsv"


def as_excel_shows(cell):
    return {"true": "TRUE", "false": "FALSE"}.get(cell, cell.removesuffix(".0"))


@pytest.mark.parametrize("table", READERS)
def test_a_table_saved_again_gives_the_same_result(gust, cohort, table):
    def result(path):
        gust(*step_reading(cohort, table, path)[:-1], "folder/out")
        written = contents(Path("folder"))
        shutil.rmtree("folder")
        return written

    expected, sheet = result(cohort.table(table)), Sheet(cohort.table(table))
    sheet.cells += [[""], [""]]
    assert result(sheet.save(as_excel_shows)) == expected
    assert result(sheet.save(as_excel_shows, "utf-8-sig", delimiter=",")) == expected
    assert result(sheet.save(delimiter=";", quoting=csv.QUOTE_ALL)) == expected


@pytest.mark.parametrize("table", READERS)
def test_a_table_that_has_lost_something(gust, cohort, table):
    def refused(**saving):
        return refusal(gust, *step_reading(cohort, table, sheet.save(**saving)))

    sheet, column = Sheet(cohort.table(table)), NUMBERS[table]
    assert "UTF-16" in refused(encoding="utf-16")
    assert f"line {sheet.set(column, '', row=3)}: {column} is empty" in refused()
    assert f"line {sheet.set(column, '1,5')}: {column} must be a" in refused()
    del sheet.cells[sheet.header + 1 :]
    assert "has no rows" in refused()
    sheet.set("gene_id", "Gene_id", row=0)
    assert "'gene_id' is missing (the nearest is 'Gene_id')" in refused()
    sheet.cells, sheet.header = sheet.cells[sheet.header :], 0
    assert "leading # lines" in refused()


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("log_phi", "inf", "no finite number"),
        ("r_peak", "NA", "r_peak is empty"),
        ("evidence_burden", "", "is empty"),
        ("gene_id", None, "gene_id is repeated"),
    ],
)
def test_a_spoilt_feature_never_just_loses_a_driver(gust, cohort, column, value, message):
    sheet, driver = Sheet(cohort.table("features")), Sheet(cohort.table("genes"))
    name = driver.cells[driver.header + 1][0]
    row = [cells[0] for cells in sheet.cells].index(name) - sheet.header
    sheet.set(column, sheet.cells[-1][sheet.place(column)] if value is None else value, row)
    assert message in refusal(gust, *step_reading(cohort, "features", sheet.save()))


def test_interpret_reads_tumours_saved_again_and_refuses_spoilt_ones(gust, cohort):
    tables = [f"--{name}={cohort.table(name)}" for name in ("genes", "mutations")]
    step = ("interpret", *tables, "--set-aside", cohort.table("set_aside"), "--out", "out")
    sheet = Sheet(cohort.table("tumours"))
    gust(*step, "--tumours", sheet.save(as_excel_shows, "utf-8-sig", delimiter=";"))
    names = [name for name, _ in FILES.values()]
    assert contents(Path("out"), names) == contents(cohort.folder / "default", names)
    shutil.rmtree("out")
    line = sheet.set("sample", sheet.cells[sheet.header + 1][0], row=2)
    assert f"line {line}: the sample is repeated" in refusal(gust, *step, "--tumours", sheet.save())
    sheet.set("sample", "renamed", row=2)
    assert "no row for the tumour" in refusal(gust, *step, "--tumours", sheet.save())
    sheet.set("individual", "")
    assert "individual is empty" in refusal(gust, *step, "--tumours", sheet.save())


@given(
    st.lists(st.tuples(st.integers(0, 900), st.integers(0, 9), st.binary(max_size=3)), max_size=4)
)
def test_a_fuzzed_table_is_read_or_refused(cohort, tmp_path_factory, edits):
    content = bytearray(b"".join(cohort.table("mutations").read_bytes().splitlines(True)[:15]))
    for start, length, new in edits:
        content[start : start + length] = new
    path = tmp_path_factory.getbasetemp() / "fuzzed.tsv"
    path.write_bytes(content)
    try:
        rows = MUTATIONS.read(path).rows
    except GustError as error:
        assert edits and str(path) in str(error)
    else:
        assert dict(MUTATIONS.schema).items() <= dict(rows.schema).items()
