import numpy as np
import pytest
from scipy import stats

from tests.ranking.builders import properties, table

GENES = ("AAA", "BBB", "CCC")
TPM = {"AAA": (63, 1, 5), "BBB": (7, 7, 7), "CCC": (0, 0, 0)}
TISSUES = ("Prostate", "liver", "lung")


@pytest.mark.parametrize("form", ["long", "gct"])
def test_enrichment_is_the_tissue_over_the_mean_of_the_others(gust, form):
    if form == "long":
        rows = [["Gene", "Tissue", "nTPM"]]
        rows += [[g, *pair] for g in TPM for pair in zip(TISSUES, TPM[g], strict=True)]
        rows[1][1] = "PROSTATE"
    else:
        rows = [["#1.2"], [3, 3], ["Name", "Description", *TISSUES]]
        rows += [[f"ENSDARG0{i + 1}.4", gene, *TPM[gene]] for i, gene in enumerate(TPM)]
    found = properties(gust, "--atlas", table("atlas.tsv", *rows), "--tissue", "prostate")
    assert found["tissue_level"] == {"AAA": 6, "BBB": 3, "CCC": 0}
    assert found["tissue_enrichment"] == {"AAA": 4, "BBB": 0, "CCC": 0}
    assert found["expression_breadth"]["BBB"] == 1


def test_an_unknown_tissue_gets_the_nearest_names(gust):
    atlas = table("atlas.tsv", ["gene", *TISSUES], ["AAA", 1, 2, 3])
    assert "nearest are 'Prostate'" in properties(
        gust, "--atlas", atlas, "--tissue", "prostat", status=2
    )


def study(name, size, paired=False, names=GENES, heading="symbol"):
    """Its file, its rows of the sample sheet, and its normal and tumour values."""
    normal, tumour = np.random.default_rng(size).normal(8, 1, (2, 3, size)).round(2)
    tumour[0] += 2
    samples = [
        [f"{name}{group}{i}", group, f"{name}{i}" if paired else ""]
        for group in ("Normal", "tumor")
        for i in range(size)
    ]
    rows = [[gene, *a, *b] for gene, a, b in zip(names, normal, tumour, strict=True)]
    return table(name, [heading, *(s[0] for s in samples)], *rows), samples, normal, tumour


def sheet(*rows):
    return table("samples.tsv", ["sample", "group", "patient"], *rows)


def test_tests_and_their_meta_analysis_agree_with_scipy(gust):
    small, small_samples, *small_values = study("s", 4, paired=True)
    large, large_samples, *large_values = study("l", 9, names="xyz", heading="ID_REF")
    probes = table("gpl.tsv", ["ID", "Gene Symbol"], *zip("xyz", GENES, strict=True))
    samples = sheet(*small_samples[::-1], *([name.upper(), *rest] for name, *rest in large_samples))
    found = properties(gust, "--study", small, large, "--samples", samples, "--probes", probes)
    paired = stats.ttest_rel(*small_values[::-1], axis=1, alternative="greater").pvalue
    welch = stats.ttest_ind(
        *large_values[::-1], axis=1, equal_var=False, alternative="greater"
    ).pvalue
    joint = stats.combine_pvalues([paired, welch], "stouffer", np.sqrt([[8] * 3, [18] * 3]))

    def two_sided(p):
        return -np.log10(2 * np.minimum(p, 1 - p))

    expected = {
        "tumour_difference": two_sided(welch),
        "tumour_meta": two_sided(joint.pvalue),
        "tumour_direction": joint.statistic,
        "tumour_mean": np.mean(
            [stats.zscore(v[1].mean(axis=1)) for v in (small_values, large_values)], axis=0
        ),
    }
    for name, values in expected.items():
        assert list(found[name].values()) == pytest.approx(values, abs=1e-3), name
    assert "progression_meta" not in found


def test_sequencing_depth_is_no_difference_between_groups(gust):
    counts = np.random.default_rng(0).poisson([[500], [900], [200]], (3, 8)) * np.repeat([1, 10], 4)
    names = [f"s{i}" for i in range(8)]
    matrix = table(
        "m.tsv", ["gene", *names], *([g, *c] for g, c in zip(GENES, counts, strict=True))
    )
    samples = sheet(*zip(names, ["normal"] * 4 + ["tumour"] * 4, strict=True))
    found = properties(gust, "--study", matrix, "--samples", samples)
    assert max(found["tumour_difference"].values()) < 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [*rows, ["x", "healthy"]], "line 10 ('healthy'): the group must be"),
        (lambda rows: [*rows, [rows[0][0], "tumour"]], "listed twice"),
        (lambda rows: rows[2:], "2 columns that --samples lists as normal ('sNormal0' is not in"),
    ],
)
def test_a_wrong_sheet_is_named(gust, change, message):
    matrix, samples, *_ = study("s", 4)
    assert message in properties(
        gust, "--study", matrix, "--samples", sheet(*change(samples)), status=1
    )
