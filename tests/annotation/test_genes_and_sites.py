import numpy as np
import polars as pl
import pytest

from gust_models.annotation.annotated import MITOCHONDRIAL, NOT_CODING, UNKNOWN_GENE
from gust_models.errors import GustError
from gust_models.reference.named import open_reference
from tests.annotation.builders import GENES, annotate, call, raw, reasons, write_reference


def length_of(cohort, gene):
    return cohort.genes.filter(gene=gene)["protein_length"].item()


def test_old_symbols_and_dates_give_current_genes(table):
    calls = [call("KMT2B", Hugo_Symbol="MLL2"), call("MARCHF5", Hugo_Symbol="5-Mar")]
    mutations = annotate(table(calls)).mutations
    assert mutations.select("input_gene", "gene").rows() == [
        ("5-Mar", "MARCHF5"),
        ("MLL2", "KMT2B"),
    ]


def test_a_gene_is_as_long_as_what_the_file_annotated(table):
    calls = [
        call("PTEN", Protein_position="10/300"),
        call("GNAS", transcript="ENST00000371085"),
        call("TTN"),
        call("RB1", HGVSp_Short="p.P2000L"),
        call("KIT", HGVSp_Short="p.*977Q", Consequence="stop_lost"),
    ]
    cohort = annotate(table(calls))
    expected = {"PTEN": 300, "GNAS": 394, "TTN": 35991, "RB1": 2000, "KIT": 976, "APC": 2843}
    assert {gene: length_of(cohort, gene) for gene in expected} == expected


def test_where_transcripts_are_picked_call_by_call_a_short_one_does_not_shorten_its_gene(table):
    calls = [
        call("PTEN", transcript="NM_1", Protein_position="10/50"),
        call("RB1", transcript="NM_2", Protein_position="10/928"),
        call("RB1", 9, transcript="NM_3", Protein_position="10/500"),
    ]
    cohort = annotate(table(calls))
    assert length_of(cohort, "PTEN") == 403
    assert cohort.mutations.filter(gene="PTEN")["protein_length"].item() == 50


def test_a_read_through_does_not_lengthen_the_gene_that_it_ends_in(table):
    calls = [call(), call("CD302", Hugo_Symbol="LY75-CD302", HGVSp_Short="p.P1600L")]
    assert length_of(annotate(table(calls)), "CD302") == 232


def test_genes_outside_the_table_count_only_by_the_paper_method(table):
    calls = table([call(), call(Hugo_Symbol="IGHV2-70", chrom="14", pos=106_723_600), call("RB1")])
    assert reasons(annotate(calls)) == {UNKNOWN_GENE: 1}
    assert length_of(annotate(calls, method="paper"), "IGHV2-70") == 10


def test_sites_follow_from_codons_and_introns(table):
    cohort = annotate(table([call("PIK3CA")]))
    sites = cohort.sites.summed(np.ones((96, 1)))
    own = sites[cohort.genes["gene"].index_of("PIK3CA"), 0]
    assert (own[:3].sum(), own[3]) == pytest.approx((9 * 1068, 12 * 19), rel=1e-3)
    assert sites.sum(axis=(0, 1)) == pytest.approx(cohort.sites.totals().sum(axis=0))
    assert (cohort.site_source, len(cohort.genes) > 19_000) == ("coding length", True)


def test_with_a_reference_sites_are_its_own(table, reference):
    calls = [raw(3, "T"), raw(3, "T", chrom="chrM"), raw(500, "T", ref="A")]
    cohort = annotate(table(calls), reference=reference)
    counts = open_reference(reference).site_counts[:2]
    assert cohort.sites.summed(np.eye(96)).tolist() == counts.tolist()
    assert cohort.sites.totals().tolist() == counts.sum(axis=0).tolist()
    assert reasons(cohort) == {MITOCHONDRIAL: 1, NOT_CODING: 1}


def test_a_references_genes_take_current_ids_and_symbols(table, tmp_path):
    genes = [
        ("Hras1", "Hras1", "7"),
        ("ENSMUSG00000023307", "March5", "19"),
        ("Kras", "Kras", "1"),
        ("Whsc1", "Whsc1", "5"),
        ("Nsd2", "Nsd2", "5"),
    ]
    reference = write_reference(tmp_path / "old.ref", "mouse", genes=genes)
    cohort = annotate(table([raw(3, "T", chrom="7")]), reference=reference)
    assert cohort.mutations.select("gene_id", "gene").row(0) == ("ENSMUSG00000025499", "Hras")
    assert cohort.genes["gene"].to_list() == ["Hras", "Marchf5", "Kras", "Whsc1", "Nsd2"]
    assert cohort.genes["gene_id"].str.starts_with("ENS").to_list() == [1, 1, 0, 0, 1]


def test_classes_are_read_from_the_strand_with_a_or_c(table):
    calls = [
        call(offset=0, CONTEXT="TCG"),
        call(offset=5, ref="G", alt="A", CONTEXT="CGT"),
        call(offset=10, ref="T", alt="G", CONTEXT="ATC"),
        call(offset=15, ref="-", Consequence="frameshift_variant"),
        call(offset=20, ref="CAG", Consequence="frameshift_variant"),
    ]
    cohort = annotate(table(calls))
    assert cohort.scheme == "seven"
    assert cohort.mutations["context"].to_list() == ["T[C>T]G", "A[C>T]G", "G[A>C]T", None, None]
    assert cohort.mutations["change"].to_list() == ["CpG>T", "CpG>T", "A>C", "ins", "del"]
    partly = annotate(table([*calls, call(offset=25)]))
    assert (partly.scheme, partly.mutations["change"][0]) == ("six", "C>T")


def test_unannotated_calls_need_a_reference(table):
    with pytest.raises(GustError, match=r"raw.tsv: .*not annotated; give --reference"):
        annotate(table([call()]), table([raw(3, "T")], "raw.tsv"))


def test_another_species_borrows_the_human_lengths_that_its_file_lacks(table):
    cohort = annotate(table([call(Protein_position="10/381")]), species="dog")
    lengths = dict(cohort.genes.select("gene_id", "protein_length").rows())
    assert (lengths["TP53"], lengths["PTEN"]) == (381, 403)
    assert "human orthologues" in cohort.notes[0]


def test_a_species_without_human_symbols_runs_on_the_files_own_lengths(table):
    cohort = annotate(table([call(Hugo_Symbol="Cf1x", Protein_position="10/381")]), species="dog")
    assert cohort.genes.select("gene_id", "protein_length").rows() == [("Cf1x", 381)]
    assert "Only mutated genes" in cohort.notes[0]


def test_without_lengths_the_message_also_names_missing_silent_calls(table):
    with pytest.raises(GustError, match=r"coding lengths are missing.*no silent calls"):
        annotate(table([call(Hugo_Symbol="Cf1x")]), species="dog")


def test_a_cohort_without_coding_calls_says_so(table):
    with pytest.raises(GustError, match=f"no coding mutation.*{NOT_CODING}: 1"):
        annotate(table([call(Consequence="intron_variant")]))


def test_a_subset_holds_its_tumours_alone(table):
    calls = [call(gene, sample=f"T{number % 3}") for number, gene in enumerate(GENES)]
    cohort = annotate(table([*calls, call(sample="T3", Consequence="intron_variant")]))
    part = cohort.subset(["T1", "T3"])
    assert part.samples.select("sample", "calls").rows() == [("T1", 4), ("T3", 1)]
    assert part.mutations.equals(cohort.mutations.filter(pl.col("sample") == "T1"))
    assert (len(part.set_aside), len(cohort.subset(["T1"]).set_aside)) == (1, 0)
