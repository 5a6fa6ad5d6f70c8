import shutil
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import polars as pl
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from gust_models.comparison.compare import compare_cohorts
from gust_models.comparison.options import FIGURES
from gust_models.comparison.tables import CALLS, COHORTS, DRIVERS
from gust_models.files.tables import Table
from gust_models.plots.comparison import comparison_figures
from tests.comparison.builders import saved, stated, with_genes

AWKWARD = ["<script>", "=1+1", 'a"b', "$x$", r"$\frac$", "#1, lung", "_low", "W" * 200]


def test_names_stay_text_and_every_output_is_written(gust):
    genes = dict.fromkeys(AWKWARD, "OG")
    folders = [saved(stated("", genes), Path(f"runs/{index}")) for index in range(len(AWKWARD))]
    Path("names").write_text("\ufeff" + "\r\n".join(AWKWARD) + "\r\n\r\n")
    assert gust("compare-cohorts", *folders, "--names", "names", "--out", "out").err == ""
    assert COHORTS.read(Path("out/cohorts.tsv")).rows["cohort"].to_list() == AWKWARD
    assert set(DRIVERS.read(Path("out/drivers.tsv")).rows["gene"]) == set(AWKWARD)
    for table in Path("out").glob("*.tsv"):
        assert "\t=" not in table.read_text().replace("\n", "\t")
    for name in FIGURES:
        assert Path(f"out/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert Path(f"out/{name}.pdf").read_bytes().startswith(b"%PDF")


def test_groups_of_a_run_are_cohorts_and_no_driver_is_a_result(gust):
    for folder in ("x/liver", "x/lung", "y/lung"):
        saved(stated("", {"A": "PG"}), Path(folder))
    assert "drivers in any of them: 0" in gust("compare-cohorts", "x", "y", "--out", "out").out
    cohorts = COHORTS.read(Path("out/cohorts.tsv")).rows["cohort"]
    assert cohorts.to_list() == ["x/liver", "x/lung", "y/lung"]
    assert CALLS.read(Path("out/calls.tsv")).rows.is_empty()


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("a", 2, "give 2 to 100 results"),
        ("a ./a", 2, "is given twice"),
        ("a missing", 1, "missing does not exist"),
        ("a b/genes.tsv", 1, "is a file"),
        ("a empty", 1, "has no genes.tsv"),
        ("a b --names one", 2, "has 1 names for 2 cohorts"),
        ("a b --names twice", 2, "two cohorts are named 'x'"),
        ("a mixed", 1, "mixed: the tables come from different runs"),
    ],
)
def test_bad_input_gets_a_message_and_no_output(gust, laboratory, first, words, status, message):
    for name in ("a", "b", "mixed"):
        saved(stated("", {"A": "OG"}), Path(name))
    shutil.copy(laboratory.folder / "first/tumours.tsv", "mixed")
    Path("empty").mkdir()
    Path("one").write_text("x\n")
    Path("twice").write_text("x\nx\n")
    assert message in gust("compare-cohorts", *words.split(), "--out", "out", status=status).err
    assert not Path("out").exists()


def drawn_texts(figure, monkeypatch):
    """Each text that is really drawn, with its box."""
    drawn, draw = {}, Text.draw

    def recording(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            drawn[text] = text.get_window_extent(renderer).padded(-0.5)

    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", recording)
        canvas.draw()
    return drawn


@pytest.mark.parametrize("names", [["$x$", "W" * 200], ["_low", r"$\frac$", "M" * 40]])
def test_no_label_overlaps_or_is_clipped(first, second, names, monkeypatch):
    shifted = first.mutations.rows.with_columns(
        pl.col("residue") + 1, pl.col("pos") + 10**9, protein_change=None
    ).cast({"protein_change": pl.String})
    moved = replace(first, mutations=Table(shifted, first.mutations.facts))
    results = [
        replace(with_genes(result, gene=pl.format("${}$", "gene")), name=name)
        for result, name in zip((first, moved, second), names, strict=False)
    ]
    figures = comparison_figures(compare_cohorts(results))
    assert len(figures["hotspots"].axes) == 6
    for name, figure in figures.items():
        boxes = drawn_texts(figure, monkeypatch)
        assert len(boxes) > 5
        for text, box in boxes.items():
            assert all(figure.bbox.contains(*corner) for corner in box.corners()), (name, text)
            assert "$" not in text.get_text().replace(r"\$", ""), (name, text)
        for one, other in combinations(boxes, 2):
            assert not boxes[one].overlaps(boxes[other]), (name, one, other)
