import pytest

from gust_models.annotation.annotated import REFERENCE_MISMATCH
from gust_models.errors import GustError, UsageError
from tests.annotation.builders import GENES, annotate, call, raw, reasons, write_reference


def right_calls(count):
    return [raw(3, "T", sample=f"T{number}") for number in range(count)]


def wrong_calls(count):
    return [raw(3, "T", ref="G", sample=f"W{number}") for number in range(count)]


def test_a_few_mismatching_bases_are_set_aside(table, reference):
    cohort = annotate(table(right_calls(30) + wrong_calls(2)), reference=reference)
    assert reasons(cohort) == {REFERENCE_MISMATCH: 2}
    assert cohort.reference_mismatches == 2


def test_a_tenth_of_one_file_stops_the_run(table, reference):
    files = table(right_calls(500), "good.tsv"), table(right_calls(18) + wrong_calls(2), "bad.tsv")
    with pytest.raises(GustError, match=r"bad.tsv .*line 20.*2 of 20 .*assembly") as error:
        annotate(*files, reference=reference)
    assert "good.tsv" not in str(error.value)


def test_a_small_file_may_reach_a_tenth_by_chance(table, reference):
    files = (
        table(right_calls(500) + wrong_calls(10), "a.tsv"),
        table(right_calls(8) + wrong_calls(2), "b.tsv"),
    )
    assert annotate(*files, reference=reference).reference_mismatches == 12


def test_a_file_that_names_chromosomes_in_another_style_is_not_silently_lost(table, reference):
    good = table(right_calls(3))
    elsewhere = [{**row, "chrom": "7"} for row in right_calls(10)]
    assert len(annotate(good, table(elsewhere, "7.tsv"), reference=reference).mutations) == 3
    odd = table([{**row, "chrom": "CM000994.2"} for row in elsewhere], "odd.tsv")
    with pytest.raises(GustError, match=r"odd.tsv: none of its chromosomes, such as 'CM000994"):
        annotate(good, odd, reference=reference)


def test_a_stated_assembly_must_be_the_references_unless_the_bases_prove_it(table, tmp_path):
    reference = write_reference(tmp_path / "mouse.ref", "mouse", "GRCm39")
    calls = [{**row, "NCBI_Build": "mm10"} for row in right_calls(30)]
    with pytest.raises(GustError, match=r"GRCm38.*GRCm39"):
        annotate(table(calls[:3]), reference=reference)
    assert annotate(table(calls), reference=reference).assembly == "GRCm39"


@pytest.mark.parametrize("assembly", ["GRCh37", "GRCh38"])
def test_positions_tell_an_unstated_assembly_and_species(table, assembly):
    cohort = annotate(table([call(gene, on=assembly) for gene in GENES]))
    assert (cohort.species, cohort.assembly) == ("human", assembly)


def test_without_a_reference_a_wrongly_stated_assembly_stops_the_run(table):
    with pytest.raises(GustError, match=r"on GRCh37.*fit the assembly GRCh38"):
        annotate(table([call(gene, NCBI_Build="37") for gene in GENES]))


def test_without_a_reference_one_file_on_another_assembly_is_named(table):
    good = table([call(gene, offset) for gene in GENES for offset in (0, 9, 18)], "good.tsv")
    bad = table([call(gene, on="GRCh37", sample="T2") for gene in GENES], "bad.tsv")
    with pytest.raises(GustError, match=r"^\S*bad.tsv: on GRCh38.*fit the assembly GRCh37"):
        annotate(good, bad)


def test_on_an_unknown_assembly_genes_are_found_by_name(table):
    cohort = annotate(table([call(gene, pos=5, sample=gene, NCBI_Build="hg18") for gene in GENES]))
    assert set(cohort.mutations["gene"]) == set(GENES)
    assert "by name alone" in cohort.notes[0]


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        ({"NCBI_Build": "GRCm38"}, "assembly, GRCm38, is mouse"),
        ({"Gene": "ENSMUSG00000059552"}, "ids in .* are mouse"),
        ({"Gene": "ENSSSCG00000017950"}, "ids in .* are of another species"),
        ({}, "genes and positions are mouse"),
    ],
)
def test_a_contradicted_species_stops_the_run(table, cells, told):
    calls = table([call("Trp53", on="GRCm38", species="mouse", **cells)])
    with pytest.raises(GustError, match=f"--species is human, but .*{told}"):
        annotate(calls, species="Homo sapiens")


def test_the_reference_must_be_of_the_given_species(table, reference):
    with pytest.raises(GustError, match="--species is mouse, but the reference is vole"):
        annotate(table(right_calls(1)), species="mouse", reference=reference)


def test_a_species_that_nothing_tells_is_asked_for(table):
    with pytest.raises(UsageError, match="--species"):
        annotate(table([call(pos=5)]))


def test_spellings_of_chromosomes_give_the_same_result(table):
    results = [
        annotate(table([call("ATRX", chrom=name)]), species="human").mutations
        for name in ("X", "chrX", "23")
    ]
    assert results[0]["chrom"].item() == "X"
    assert all(result.equals(results[0]) for result in results)
