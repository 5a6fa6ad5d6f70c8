from io import BytesIO
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from gust_models.atlas.atlas import load_atlas
from gust_models.conservation.rates import ProteinRates, tabulate_rates
from gust_models.plots.genes import qq_figure, selection_figure
from gust_models.plots.homology import atlas_tracks
from gust_models.plots.profiles import protein_profiles, rate_curves
from gust_models.plots.protein import protein_figures
from gust_models.plots.spectrum import spectrum_figure
from gust_models.plots.style import save_figure
from gust_models.plots.tumours import burden_figure, oncoplot_figure
from gust_models.report.findings import read_findings
from tests.report.builders import HOSTILE, gene_rows, mutation_rows


def drawn_texts(figure):
    """The texts that a rendering really draws, and where."""
    boxes, draw = {}, Text.draw

    def spy(text, renderer):
        if text.get_visible() and text.get_text():
            boxes[text] = text.get_window_extent(renderer).padded(-0.5)
        draw(text, renderer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", spy)
        FigureCanvasAgg(figure).draw()
    return [(text.get_text(), box) for text, box in boxes.items()]


def assert_legible(figure):
    texts = drawn_texts(figure)
    for words, box in texts:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), words
    for (one, box), (other, other_box) in combinations(texts, 2):
        assert not box.overlaps(other_box), (one, other)
    return [words for words, _ in texts]


def test_a_profile_counts_each_type_at_each_residue():
    mutations = mutation_rows(
        *[{"residue": 61, "protein_change": "p.Q61L"}] * 4,
        *({"residue": 12, "protein_change": f"p.G12{new}"} for new in "DV"),
        {"residue": 61, "consequence": "synonymous"},
        {"residue": 90, "consequence": "frameshift"},
        {"residue": None, "consequence": "splice"},
    )
    genes = gene_rows({"gene": "unmutated"}, {"gene": "A"})
    empty, profile = protein_profiles(genes, mutations).to_dicts()
    assert sorted(profile["stems"]) == [[12, 0, 2], [61, 0, 4], [61, 3, 1], [90, 1, 1]]
    assert (profile["totals"], profile["unplaced"]) == ([6, 2, 0, 1], 1)
    assert [label["text"] for label in profile["labels"]] == ["Q61L", "G12"]
    density = profile["density"]
    assert np.argmax(density) / (len(density) - 1) == pytest.approx(0.61, abs=0.01)
    assert (empty["stems"], empty["totals"], empty["length"]) == ([], [0, 0, 0, 0], 100)


def test_rates_are_drawn_only_for_the_mutations_own_protein():
    mutations = mutation_rows({"residue": 2, "protein_change": "p.K2E", "protein_length": 4})

    def curves(protein):
        rates = np.array([0, 1.5, np.nan, 3, 9][: len(protein)], np.float32)
        return rate_curves(
            mutations, tabulate_rates([ProteinRates(None, "A", "T", protein, rates)], {})
        )

    assert curves(b"MKLV") == {"A": [0, 1.5, -1, 3]}
    assert curves(b"MALV") == curves(b"MKLVV") == {}


@settings(max_examples=12)
@given(
    length=st.integers(1, 36_000),
    places=st.lists(st.tuples(st.floats(0, 1.1), st.integers(1, 120)), min_size=1, max_size=8),
    name=st.text("ABGMWrik0123", min_size=1, max_size=40),
)
def test_no_label_of_a_protein_overlaps_or_is_clipped(length, places, name):
    kinds = ["missense", "nonsense", "inframe", "synonymous"] * 2
    mutations = [
        {"residue": (at := int(share * length)), "protein_change": f"p.W{at}M", "consequence": kind}
        for (share, count), kind in zip(places, kinds, strict=False)
        for _ in range(count)
    ]
    gene = {"gene": name, "gene_id": "A", "call": "TSG", "tumours": 1000, "protein_length": length}
    assert_legible(*protein_figures(gene_rows(gene), mutation_rows(*mutations)))


def test_every_figure_is_legible_and_shows_hostile_names_as_they_are(hostile):
    findings = read_findings(hostile)
    genes, mutations = findings.genes.rows.head(len(HOSTILE)), findings.mutations.rows
    tumours = findings.tumours.rows.sort(pl.col("sample").is_in(HOSTILE)).tail(30)
    for figure in (
        oncoplot_figure(genes, mutations, tumours["sample"].to_list()),
        burden_figure(tumours),
        selection_figure(genes.with_columns(call=pl.lit("OG"))),
    ):
        assert set(HOSTILE[1:4]) <= set("\n".join(assert_legible(figure)).split("\n"))
        figure.savefig(BytesIO(), format="pdf")  # as a formula, `$x\y$` would raise
    for name, figure in zip(HOSTILE, protein_figures(genes, mutations), strict=True):
        assert assert_legible(figure)[0].startswith(name[:11])
    assert_legible(qq_figure(findings.genes.rows))
    assert_legible(spectrum_figure(mutations))


@pytest.mark.parametrize("file", ["figure.png", "figure.pdf"])
def test_letters_that_the_font_lacks_give_no_warning(results, tmp_path, recwarn, file):
    genes = read_findings(results).drivers.with_columns(gene=pl.lit("肝臓がん"))
    save_figure(selection_figure(genes), tmp_path / file)
    assert (tmp_path / file).stat().st_size
    assert not [warning for warning in recwarn if warning.category is UserWarning]


def test_uniform_p_values_lie_on_the_qq_line_though_only_some_genes_are_listed():
    evidence = -np.log10((np.arange(200) + 0.5) / 1000)
    genes = pl.DataFrame({"call": "PG", "evidence_combined": evidence})
    x, y = qq_figure(genes, tested=1000).axes[0].lines[-1].get_data()
    assert len(x) > 50
    assert np.allclose(x, y, atol=0.011)


def test_the_spectrum_is_read_from_the_pyrimidine():
    one = {"class": "A>G", "context": "C[A>G]T", "ref": "A"}
    texts = dict(drawn_texts(figure := spectrum_figure(mutation_rows(one))))
    tallest = max(figure.axes[0].collections[0].get_paths(), key=lambda bar: bar.vertices[1, 1])
    x = figure.axes[0].transData.transform(tallest.vertices[:4].mean(axis=0))[0]
    under = [words for words, box in drawn_texts(figure) if box.x0 < x < box.x1 and len(words) == 3]
    assert "T>C  100%" in texts
    assert under == ["ATG"]


def test_the_oncoplot_counts_tumours_with_an_altered_protein():
    mutations = mutation_rows(
        {"sample": "t1"},
        {"sample": "t1", "consequence": "nonsense"},
        {"sample": "t2", "consequence": "synonymous"},
    )
    figure = oncoplot_figure(gene_rows({"gene": "A"}), mutations, ["t2", "t1", "t3", "t4"])
    texts = assert_legible(figure)
    assert {"OG, 25.0%", "Several types"} <= set(texts)
    assert figure.axes[0].get_xticklabels()[0].get_text() == "t1"


def test_the_oncoplot_has_the_sheet_as_tracks_and_drops_what_all_names_share():
    samples = [f"A_LONG_NAME_OF_A_STUDY_mouse{number}" for number in range(100)]
    sheet = pl.DataFrame(
        {
            "sample": samples,
            "arm": ["_treated", HOSTILE[3]] * 50,
            "age": list(map(str, range(100))),
            "species": "mouse",
            "tag": [f"tag {number}" for number in range(100)],
        }
    )
    mutations = mutation_rows({"sample": samples[7]})
    figure = oncoplot_figure(gene_rows({"gene": "A"}), mutations, samples, sheet)
    texts = set(assert_legible(figure))
    assert {"arm", "_treated", HOSTILE[3], "age", "0 to 24", "75 to 99", "mouse99"} <= texts
    assert not {"species", "tag"} & texts
    assert figure.axes[0].get_xticklabels()[0].get_text() == "mouse7"


def test_a_cluster_has_one_label_and_mixed_types_make_no_hotspot():
    cluster = [{"residue": at, "protein_change": f"p.S{at}F"} for at in (33, 37, 45)] * 4
    mixed = [{"residue": 500, "consequence": kind} for kind in ("missense", "nonsense", "inframe")]
    gene = gene_rows({"gene": "A", "protein_length": 780})
    [labels] = protein_profiles(gene, mutation_rows(*cluster, *mixed))["labels"]
    assert [label["text"] for label in labels] == ["S33\N{EN DASH}S45"]


def test_the_atlas_is_drawn_in_the_mouse_s_own_residues():
    atlas = load_atlas()
    braf = atlas.genes.filter(gene="BRAF")["gene_id"].item()
    v637e = {"residue": 637, "human_gene_id": braf, "human_residue": 600, "protein_length": 804}
    genes, mutations = gene_rows({"gene": "A", "protein_length": 804}), mutation_rows(v637e)
    tracks = atlas_tracks(genes, mutations, atlas)
    residue, count = max(tracks["A"]["stems"], key=lambda stem: stem[1])
    assert residue == 637
    assert any(start < 637 < end for start, end, *_ in tracks["A"]["domains"])
    assert "human V600" in assert_legible(*protein_figures(genes, mutations, None, tracks))
    seen = atlas.changes.filter(gene_id=braf, residue=600)
    left_out = seen["cohort"][0]
    fewer = atlas_tracks(genes, mutations, atlas, [left_out])
    assert count == seen["tumours"].sum()
    assert dict(fewer["A"]["stems"])[637] == count - seen.filter(cohort=left_out)["tumours"].sum()


def test_selection_is_dnds_unless_the_table_has_none(results):
    genes = read_findings(results).genes.rows
    assert {"dN/dS", "Excess"} <= set(assert_legible(selection_figure(genes)))
    earlier = genes.with_columns(dnds_missense=pl.lit(None, pl.Float64))
    assert "Selection on missense mutations, log ω" in assert_legible(selection_figure(earlier))


def test_every_figure_of_a_real_cohort_is_legible(breast):
    findings = read_findings(breast)
    genes, drivers = findings.genes.rows, findings.drivers
    assert "Needs the atlas" in assert_legible(qq_figure(genes, findings.genes_tested, 0.1))
    assert "TP53" in assert_legible(selection_figure(genes))
    tracks = findings.atlas_tracks(drivers)
    for figure in protein_figures(drivers, findings.mutations.rows, None, tracks):
        assert_legible(figure)
