import argparse
from pathlib import Path

import numpy as np
import pytest

from gust_models.annotation.annotated import ENGINEERED, EXCLUDED, OFF_PANEL
from gust_models.annotation.options import InputOptions
from gust_models.errors import GustError
from gust_models.inputs.options import ReadOptions
from gust_tools.input_arguments import add_input_arguments, input_options
from tests.annotation.builders import (
    CDS,
    GENES,
    START,
    annotate,
    call,
    exons_of,
    raw,
    reasons,
    write_text,
    write_vcf,
)


def write_exons(path, genes, assembly="GRCh38"):
    exons = (row for gene in genes for row in exons_of(gene, assembly).iter_rows())
    return write_text(path, *(f"chr{chrom}\t{start - 1}\t{end}" for _, chrom, start, end in exons))


def test_excluded_variants_match_however_they_are_spelt(table, reference, tmp_path):
    calls = [raw(3, "TT", "CA"), raw(7, "A"), raw(7, "C", sample="T2"), raw(19, "-"), raw(25, "A")]
    known = [
        ("chr1", START + 3, "C", "T"),
        ("chr1", START + 4, "A", "T"),
        ("chr1", START + 7, "G", "T,A"),
        ("chr1", START + 11, "GA", "G"),
    ]
    exclude = (write_vcf(tmp_path / "strain.vcf", known),)
    cohort = annotate(table(calls), reference=reference, exclude=exclude)
    assert cohort.mutations.select("pos", "alt").rows() == [(START + 25, "A"), (START + 7, "C")]
    assert reasons(cohort) == {EXCLUDED: 3}


def test_excluded_regions_end_where_a_bed_says(table, reference, tmp_path):
    calls = [raw(offset, "C", sample=f"T{offset}") for offset in (5, 6, 7, 8)]
    exclude = (write_text(tmp_path / "mask.bed", f"chr1\t{START + 5}\t{START + 7}"),)
    cohort = annotate(table(calls), reference=reference, exclude=exclude)
    assert cohort.mutations["sample"].to_list() == ["T5", "T8"]


def test_exclusions_with_wrong_bases_stop_the_run(table, reference, tmp_path):
    shifted = [("1", START + at + 1, CDS[at], "T" if CDS[at] != "T" else "A") for at in range(12)]
    exclude = (write_vcf(tmp_path / "strain.vcf", shifted),)
    with pytest.raises(GustError, match=r"strain.vcf.*another assembly"):
        annotate(table([raw(3, "T")]), reference=reference, exclude=exclude)


def test_without_a_reference_exclusions_on_another_assembly_stop_the_run(table, tmp_path):
    calls = [call(gene) for gene in GENES]
    other_bases = [(row["chrom"], row["pos"], "A", "T") for row in calls]
    files = {
        "states the assembly GRCh37": write_vcf(
            tmp_path / "a.vcf", other_bases[:1], "##reference=hg19"
        ),
        "another assembly": write_vcf(tmp_path / "b.vcf", other_bases),
        "seems to be on GRCh37": write_exons(tmp_path / "c.bed", GENES, "GRCh37"),
    }
    for message, path in files.items():
        with pytest.raises(GustError, match=f"{path.name}.*{message}"):
            annotate(table(calls), exclude=(path,))


def test_a_gene_list_restricts_calls_and_background(table, tmp_path):
    panel = write_text(tmp_path / "panel.txt", "TP53", "MLL3", "ENSG00000171862", "NOSUCH")
    cohort = annotate(table([call(), call("RB1")]), genes=panel)
    assert sorted(cohort.genes["gene"]) == ["KMT2C", "PTEN", "TP53"]
    assert (cohort.is_panel, len(cohort.sites.summed(np.ones((96, 1))))) == (True, 3)
    assert reasons(cohort) == {OFF_PANEL: 1}
    assert "NOSUCH" in cohort.notes[0]


def test_a_list_of_another_species_genes_stops_the_run(table, tmp_path):
    with pytest.raises(GustError, match=r"2 of the 2 names in --genes .*Pten, Trp53"):
        annotate(table([call()]), genes=write_text(tmp_path / "panel.txt", "Trp53", "Pten"))


def test_a_bed_over_part_of_a_gene_scales_its_sites(table, reference, tmp_path):
    calls = table([raw(3, "T"), raw(25, "A"), raw(3, "T", chrom="2")])
    bed = write_text(tmp_path / "panel.bed", f"1\t{START - 50}\t{START + 8}")
    cohort = annotate(calls, reference=reference, genes=bed)
    whole = annotate(calls, reference=reference).sites.summed(np.eye(96))[0]
    assert cohort.genes.select("gene", "covered").rows() == [("One", 0.25)]
    assert cohort.sites.totals() == pytest.approx(whole / 4)
    assert cohort.sites.summed(np.eye(96))[0] == pytest.approx(whole / 4)
    assert reasons(cohort) == {OFF_PANEL: 2}


def test_without_a_reference_a_bed_of_exons_keeps_their_genes_and_splice_sites(table, tmp_path):
    calls = [call("PTEN"), call("RB1", -2, Consequence="splice_acceptor_variant"), call("KIT")]
    cohort = annotate(table(calls), genes=write_exons(tmp_path / "panel.bed", ["PTEN", "RB1"]))
    assert cohort.genes.select("gene", "covered").rows() == [("RB1", 1), ("PTEN", 1)]
    assert cohort.mutations["gene"].to_list() == ["PTEN", "RB1"]


def test_a_panel_bed_on_another_assembly_stops_the_run(table, tmp_path):
    with pytest.raises(GustError, match="seems to be on GRCh37"):
        annotate(table([call()]), genes=write_exons(tmp_path / "panel.bed", GENES, "GRCh37"))


@pytest.mark.parametrize(
    ("entry", "left"),
    [("One", ["p.Q2*"]), ("G1:p.G3D", ["p.Q2*", "p.G3V"]), ("One:Gly3Asp", ["p.Q2*", "p.G3V"])],
)
def test_engineered_alleles_are_no_evidence(table, reference, entry, left):
    calls = [raw(7, "A"), raw(7, "T", sample="T2"), raw(3, "T", chrom="2")]
    cohort = annotate(table(calls), reference=reference, engineered=(entry,))
    assert cohort.mutations["protein_change"].to_list() == left
    assert reasons(cohort) == {ENGINEERED: 3 - len(left)}
    assert cohort.genes["engineered"].to_list() == [True, False]


def test_a_sheet_names_the_engineered_alleles_of_single_tumours(table, reference):
    sheet = [
        {"sample": "T1.vcf", "engineered": "One:p.G3D; Two", "individual": "M1", "strain": "A"},
        {"sample": "T2", "engineered": None, "individual": "M2", "strain": "B"},
    ]
    calls = table([raw(7, "A"), raw(7, "A", sample="T2")])
    cohort = annotate(calls, reference=reference, samples=table(sheet, "sheet.tsv"))
    assert cohort.mutations["sample"].to_list() == ["T2"]
    assert cohort.samples.drop("engineered").rows() == [("T1", "M1", 1, "A"), ("T2", "M2", 1, "B")]
    assert cohort.subset(["T1"]).genes["engineered"].all()
    assert not cohort.subset(["T2"]).genes["engineered"].any()


def test_an_engineered_allele_that_is_misspelt_or_unseen_is_named(table, reference):
    calls = table([raw(7, "A")])
    with pytest.raises(GustError, match="'One:xyz', 'Won'"):
        annotate(calls, reference=reference, engineered=("Won", "One:xyz"))
    cohort = annotate(calls, reference=reference, engineered=("One:G4D",))
    assert cohort.notes == ["No call is the engineered allele One:G4D."]


def test_a_filter_that_leaves_nothing_is_named(table, reference, tmp_path):
    filters = {
        "--exclude": {"exclude": (write_text(tmp_path / "all.bed", "1\t0\t9999"),)},
        "--genes": {"genes": write_text(tmp_path / "panel.txt", "Two")},
        "engineered": {"engineered": ("One",)},
    }
    for name, option in filters.items():
        with pytest.raises(GustError, match=f"no coding mutation is left.*{name}"):
            annotate(table([raw(3, "T")]), reference=reference, **option)


def test_arguments_become_options():
    parser = argparse.ArgumentParser()
    add_input_arguments(parser)
    words = (
        "a.vcf b.vcf --species mouse --exclude x.vcf --exclude y.bed --engineered Kras --normal *_N"
    )
    args = parser.parse_args(words.split())
    assert args.inputs == [Path("a.vcf"), Path("b.vcf")]
    assert input_options(args) == InputOptions(
        species="mouse",
        exclude=(Path("x.vcf"), Path("y.bed")),
        engineered=("Kras",),
        reading=ReadOptions(normals=("*_N",)),
    )
