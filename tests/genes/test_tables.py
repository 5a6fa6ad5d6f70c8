import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.genes.intervals import covered_bases
from gust_models.genes.table import (
    AVERAGES_FILE,
    BUNDLED,
    coding_regions,
    gene_table,
    table_path,
    transcript_table,
)
from gust_models.vocabulary import SEVEN_CLASSES, SEVEN_OF_TRINUCLEOTIDE
from recipes.gene_tables import build_human, build_mouse
from recipes.site_averages import site_averages

AVERAGES = {k: np.array(v) for k, v in json.loads((BUNDLED / AVERAGES_FILE).read_text()).items()}


@pytest.mark.parametrize(
    ("species", "gene", "length", "exons"),
    [
        ("human", "TP53", 393, 10),
        ("human", "PIK3CA", 1068, 20),
        ("human", "TTN", 35991, 362),
        ("mouse", "Pten", 403, 9),
        ("mouse", "Ctnnb1", 781, 14),
    ],
)
def test_well_known_genes_have_their_lengths(species, gene, length, exons):
    row = gene_table(species).row(by_predicate=pl.col("gene") == gene, named=True)
    assert (row["protein_length"], row["coding_exons"]) == (length, exons)


def test_coding_regions_unpack_to_the_exons():
    exons = coding_regions("human", "GRCh38", pl.Series(["ENSG00000133703"]))
    assert exons.select("chrom", "start", "end").row(-1) == ("12", 25_245_274, 25_245_384)


def test_a_codon_has_nine_substitutions_and_an_intron_twelve():
    assert AVERAGES["human"].sum() == pytest.approx(9, abs=0.01)
    assert AVERAGES["mouse"].sum() == pytest.approx(9, abs=0.01)
    assert AVERAGES["intron"].sum(axis=0) == pytest.approx([0, 0, 0, 12], abs=0.001)


def test_mouse_averages_agree_with_the_published_site_counts(shared):
    published = pl.read_csv(shared / "published/mouse.site_counts.tsv.gz", separator="\t")
    ours = np.zeros((len(SEVEN_CLASSES), 4))
    np.add.at(ours, list(SEVEN_OF_TRINUCLEOTIDE), AVERAGES["mouse"])
    kinds = ["sites_synonymous", "sites_missense", "sites_nonsense"]
    theirs = (
        published.group_by("class").agg(pl.col(kinds).sum()).sort("class").select(kinds).to_numpy()
    )
    assert ours[:, :3] == pytest.approx(9 * theirs / theirs.sum(), abs=0.02)


def test_the_recipe_makes_the_bundled_files(shared):
    human = build_human(shared)
    for species, tables in {"human": human, "mouse": build_mouse(shared, human["genes"])}.items():
        for part, rows in tables.items():
            assert rows.equals(pl.read_parquet(table_path(species, part))), (species, part)
    assert site_averages(shared) == {name: value.tolist() for name, value in AVERAGES.items()}


@pytest.mark.parametrize(("species", "build"), [("human", "GRCh38"), ("mouse", "GRCm38")])
def test_transcripts_belong_to_the_genes_that_ensembl_gives(shared, species, build):
    path = shared / f"reference/{species}.{build}.partial.cds.fa.gz"
    headers = pl.read_csv(path, has_header=False, new_columns=["line"])["line"]
    truth = headers.str.extract_groups(r">(?<transcript>\w+) gene:(?<truth>ENS\w+)").struct.unnest()
    both = transcript_table(species).join(truth, on="transcript")
    assert len(both) > 500
    assert (both["gene_id"] == both["truth"]).mean() > 0.99


intervals = st.lists(st.tuples(st.sampled_from("12X"), st.integers(1, 60), st.integers(0, 15)))


@given(intervals, intervals)
def test_covered_bases_agree_with_counting(queries, regions):
    def table(items):
        rows = [(chrom, start, start + extra) for chrom, start, extra in items]
        return pl.DataFrame(rows, {"chrom": str, "start": int, "end": int}, orient="row")

    def bases(chrom, start, extra):
        return {(chrom, pos) for pos in range(start, start + extra + 1)}

    covered = set().union(*(bases(*region) for region in regions))
    expected = [len(bases(*query) & covered) for query in queries]
    assert covered_bases(table(queries), table(regions)).tolist() == expected
