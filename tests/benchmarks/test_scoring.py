import subprocess
import sys

import polars as pl

from benchmarks.accuracy.scoring import Truth


def test_the_scorers_totals_are_those_of_the_script_that_comes_with_the_truth(shared, tmp_path):
    truth, results = Truth(shared / "scoring"), {}
    for seed, name in enumerate(["BRCA", "GBM.2", "GBM.3", "meningioma_utoronto_2021"]):
        genes = pl.concat([truth.consensus["gene"], truth.listed["gene"], pl.Series(["X1", "X2"])])
        genes = genes.sample(300, seed=seed).append(pl.Series(["X3"])).unique(maintain_order=True)
        calls = pl.Series(["OG", "TSG", "PG"]).sample(len(genes), with_replacement=True, seed=seed)
        results[name] = pl.DataFrame({"gene": genes, "call": calls})
        (tmp_path / name).mkdir()
        results[name].write_csv(tmp_path / name / "genes.tsv", separator="\t")
    script = [sys.executable, shared.parent / "bin" / "score-calls", tmp_path]
    theirs, ours = subprocess.check_output(script, text=True), truth.scores(results)
    assert f" {ours['calls']} calls" in theirs
    for name in ("precision", "recall", "wrong role", "in tissue"):
        assert 0 < ours[name] < 1 and f"{name} {ours[name]:.3f}" in theirs.splitlines()[-1]
