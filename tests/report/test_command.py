import json
import os
import re
import shutil
import subprocess
import sys

import polars as pl
import pytest

from gust_models.calling.tables import GENES
from tests.report.builders import page_text


def copy_of(results, folder, *names):
    for name in names:
        shutil.copy(results / name, folder)
    return folder


def test_report_repeats_what_run_wrote(gust, results, tmp_path):
    gust("report", results, "--out", "again")
    pictures = [path.relative_to(results) for path in results.glob("figures/*.png")]
    for name in ("report.html", "figures.pdf", *pictures):
        assert (tmp_path / "again" / name).read_bytes() == (results / name).read_bytes(), name
    pages = re.findall(rb"/Type /Page\b", (results / "figures.pdf").read_bytes())
    drivers = json.loads((results / "summary.json").read_text())["drivers"]
    assert len(pages) == len(pictures) == 5 + len(drivers) > 5


def test_the_page_opens_with_the_answer_and_any_warning(gust, results, tmp_path):
    summary = json.loads((results / "summary.json").read_text())
    summary["checks"][0] |= {"level": "warning", "verdict": "Something is wrong."}
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    gust("report", copy_of(results, tmp_path, "genes.tsv", "mutations.tsv"), "--out", ".")
    text, first = page_text(tmp_path), summary["drivers"][0]
    in_order = [
        f"{summary['tumours']} tumours",
        "Something is wrong.",
        first["reason"],
        "a gene of typical size needs",
        summary["model"]["accuracy"],
        f"Input rows {summary['rows']['read']:,}",
        "doi:10.1093/bioinformatics/btz851",
    ]
    assert sorted(in_order, key=text.index) == in_order
    assert f"mutations {len(summary['drivers'])} driver genes" in text
    assert str(results.parent) not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_two_tables_are_enough_and_a_rerun_leaves_no_stale_figure(gust, results, tmp_path):
    copy_of(results, tmp_path, "genes.tsv", "mutations.tsv")
    last = GENES.read(results / "genes.tsv").rows["gene"][-1]
    gust("report", ".", "--gene", last.lower(), "--out", ".")
    assert (tmp_path / f"figures/protein_{last}.png").exists()
    assert "checks, such as for contamination, are not shown" in page_text(tmp_path)
    gust("report", ".", "--out", ".")
    assert not (tmp_path / f"figures/protein_{last}.png").exists()


@pytest.mark.parametrize("group", ["", "all"])
def test_calls_made_again_leave_no_figure_of_a_former_driver(gust, simulated, tmp_path, group):
    tumours = pl.read_csv(simulated[0], separator="\t", comment_prefix="#")["Tumor_Sample_Barcode"]
    pl.DataFrame({"sample": tumours.unique(), "arm": group}).write_csv(tmp_path / "sheet.csv")
    grouping = ["--samples", "sheet.csv", "--group-by", "arm"] if group else []
    gust("run", *simulated, *grouping, "--out", "out")
    folder = tmp_path / "out" / group
    assert list(folder.glob("figures/protein_*"))
    (folder / "figures/protein_mine.png").write_text("the user's own")
    features, genes = folder / "features.tsv", folder / "genes.tsv"
    gust("predict", "--features", features, "--min-altering", "10000", "--out", genes)
    gust("report", folder, "--out", folder)
    figures = {path.stem for path in folder.glob("figures/*")}
    assert figures == {"selection", "qq", "burden", "spectrum", "protein_mine"}
    assert "made from other calls" in page_text(folder)
    assert "Likely drivers" not in page_text(folder)


def test_hostile_names_give_safe_files(hostile):
    names = {path.name for path in hostile.glob("figures/protein_*")}
    assert {"protein__1_1.png", "protein_a_b.png", "protein__x_y_.png"} <= names
    assert "\n'=1+1\t" in (hostile / "genes.tsv").read_text()


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("summary.json", lambda text: text[:50], "summary.json is damaged"),
        ("summary.json", lambda text: "[]", "is not a summary"),
        ("summary.json", lambda text: text.replace('"cohort_id": "', '"cohort_id": "x'), "runs"),
        ("mutations.tsv", lambda text: text.replace("cohort_id: ", "cohort_id: x"), "runs"),
        ("genes.tsv", lambda text: "gene\n", "is not a genes table"),
    ],
)
def test_a_damaged_folder_is_refused(gust, results, tmp_path, name, damage, message):
    copy_of(results, tmp_path, "genes.tsv", "mutations.tsv")
    (tmp_path / name).write_text(damage((results / name).read_text()))
    assert message in gust("report", ".", "--out", "out", status=1).err
    assert not (tmp_path / "out").exists()


def test_a_wrong_folder_or_gene_is_explained(gust, results, tmp_path):
    (tmp_path / "PyMT").symlink_to(results)
    assert "such as PyMT" in gust("report", ".", "--out", "out", status=1).err
    gene = GENES.read(results / "genes.tsv").rows["gene"][0]
    refusal = gust("report", results, "--gene", f"{gene}x", "--out", "out", status=2).err
    assert f"the nearest name is '{gene}'" in refusal


def test_no_driver_is_an_answer(gust, simulated, tmp_path):
    gust("run", *simulated, "--min-altering", "10000", "--out", ".")
    assert "No driver gene was found" in page_text(tmp_path)
    figures = {path.stem for path in tmp_path.glob("figures/*")}
    assert figures == {"selection", "qq", "burden", "spectrum"}


def test_run_writes_only_to_its_folder_and_loads_no_plotting_unasked(simulated, tmp_path):
    home, scratch = tmp_path / "home", tmp_path / "scratch"
    scratch.mkdir()
    program = (
        "import sys; from gust_tools.cli import main; "
        "assert main([*sys.argv[1:], '--no-report']) == 0 and 'matplotlib' not in sys.modules; "
        "assert main(sys.argv[1:]) == 0"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "run", *simulated, "--out", "out"],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(scratch)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "out/report.html").exists()
    assert {path.name for path in tmp_path.iterdir()} == {"out", "scratch"}
    assert list(scratch.iterdir()) == []


def test_the_published_method_on_a_contaminated_cohort(gust, shared, tmp_path):
    calls = shared / "cohorts/mouse/mmBRCA.maf.gz"
    gust("run", calls, "--species", "mouse", "--method", "paper", "--out", ".")
    text, genes = page_text(tmp_path), GENES.read(tmp_path / "genes.tsv").rows
    assert text.index("do not trust calls in their genes") < text.index(genes["gene"][0])
    assert all(gene in text for gene in genes.filter(pl.col("call") == "TSG")["gene"])
    assert not (tmp_path / "figures/qq.png").exists()
    assert "log ω" in text and "dN/dS missense" not in text


def test_the_page_of_a_thousand_tumours_is_under_5_mb(breast):
    assert (breast / "report.html").stat().st_size < 5e6
    assert (breast / "figures/protein_PIK3CA.png").exists()
