from itertools import product

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gust_models.annotation.annotated import DUPLICATE, MERGED
from gust_models.annotation.events import opposite
from gust_models.reference.bases import translate
from tests.annotation.builders import CDS, annotate, call, raw, reasons, write_table

EFFECT = ("ref", "alt", "consequence", "protein_change")


def test_adjacent_snvs_are_translated_together(table, reference):
    # CAA: TAA alone would be a stop, but with CTA it is TTA.
    cohort = annotate(table([raw(3, "T"), raw(4, "T")]), reference=reference)
    assert cohort.mutations.select(EFFECT).rows() == [("CA", "TT", "missense", "p.Q2L")]
    assert cohort.mutations.select("context", "change").row(0) == (None, "C>T")
    assert reasons(cohort) == {MERGED: 1}


def test_the_ends_of_a_codon_are_joined_but_not_bases_of_two_codons(table, reference):
    calls = [raw(3, "T"), raw(5, "T"), raw(8, "A"), raw(10, "A")]
    mutations = annotate(table(calls), reference=reference).mutations
    assert mutations["protein_change"].to_list() == ["p.Q2Y", "p.G3=", "p.L4Q"]


def test_snvs_of_different_tumours_or_with_two_alleles_stay_apart(table, reference):
    calls = [raw(3, "T"), raw(4, "T", sample="T2"), raw(9, "A"), raw(9, "G"), raw(10, "A")]
    assert len(annotate(table(calls), reference=reference).mutations) == 5


def test_two_spellings_of_one_event_count_once(table, reference):
    calls = [raw(3, "T"), raw(4, "T"), raw(3, "TT", "CA"), raw(12, "-"), raw(17, "-")]
    cohort = annotate(table(calls), reference=reference)
    assert cohort.mutations["consequence"].to_list() == ["missense", "frameshift"]
    assert reasons(cohort) == {MERGED: 1, DUPLICATE: 2}


def test_the_paper_method_leaves_calls_as_they_are(table, reference):
    calls = table([raw(3, "T"), raw(3, "T"), raw(4, "T")])
    cohort = annotate(calls, reference=reference, method="paper")
    assert cohort.mutations["consequence"].to_list() == ["nonsense", "nonsense", "missense"]


def test_a_call_on_each_transcript_counts_once_on_the_commonest(table):
    calls = [
        call(transcript="NM_2", HGVSp_Short="p.P50*", Consequence="stop_gained"),
        call(transcript="NM_9"),
        call(offset=9, transcript="NM_9", HGVSp_Short="p.P13L"),
    ]
    cohort = annotate(table(calls))
    assert cohort.mutations["residue"].to_list() == [10, 13]
    assert reasons(cohort) == {DUPLICATE: 1}


def test_an_unflagged_copy_of_a_call_is_the_one_kept(table):
    cohort = annotate(table([call(FILTER="wga"), call(FILTER="PASS")]))
    assert cohort.mutations["flag"].to_list() == [None]


def snv_in_codon(codon, at, base, reverse, with_codons, **cells):
    changed = codon[:at] + base + codon[at + 1 :]
    old, new = translate((codon + changed).encode()).decode()
    term = "synonymous" if old == new else "stop_gained" if new == "*" else "missense"
    strand = opposite if reverse else str
    if with_codons:
        cells["Codons"] = "/".join(
            c[:at].lower() + c[at] + c[at + 1 :].lower() for c in (codon, changed)
        )
    return {
        **cells,
        "pos": cells["pos"] + (2 - at if reverse else at),
        "ref": strand(codon[at]),
        "alt": strand(base),
        "Consequence": term,
        "HGVSp_Short": f"p.{old}10{new}",
    }


@pytest.mark.parametrize(("with_codons", "least"), [(True, 1), (False, 0.95)])
def test_without_a_reference_every_double_change_of_a_codon_is_translated(
    table, with_codons, least
):
    calls, expected, base = [], {}, call()
    codons = [
        codon
        for codon in map("".join, product("ACGT", repeat=3))
        if translate(codon.encode()) != b"*"
    ]
    for codon, changed, reverse in product(codons, map("".join, product("ACGT", repeat=3)), (0, 1)):
        places = [at for at in range(3) if codon[at] != changed[at]]
        if len(places) == 2 and (with_codons or places != [0, 2]):
            cells = {**base, "sample": f"{codon}_{changed}_{reverse}"}
            calls += [
                snv_in_codon(codon, at, changed[at], reverse, with_codons, **cells) for at in places
            ]
            old, new = translate((codon + changed).encode()).decode()
            expected[cells["sample"]] = f"p.{old}10{'=' if old == new else new}"
    found = annotate(table(calls)).mutations.select("sample", "protein_change").rows()
    assert len(found) == len(expected)
    assert sum(expected[sample] == change for sample, change in found) >= least * len(found)


def test_without_a_reference_changes_in_two_codons_take_the_worse_consequence(table):
    calls = [
        call(HGVSp_Short="p.K10N"),
        call(offset=1, HGVSp_Short="p.P11S"),
        call(sample="T2", HGVSp_Short="p.K10N"),
        call(sample="T2", offset=1, HGVSp_Short="p.Q11*", Consequence="stop_gained"),
    ]
    assert annotate(table(calls)).mutations.select(EFFECT).rows() == [
        ("CC", "TT", "missense", "p.K10_P11delinsNS"),
        ("CC", "TT", "nonsense", "p.Q11*"),
    ]


snvs = st.tuples(st.integers(0, len(CDS) - 1), st.sampled_from("ACGT"), st.sampled_from(["A", "B"]))


@given(st.lists(snvs, max_size=25), st.randoms())
def test_order_and_division_into_files_change_nothing(tmp_path_factory, reference, changes, random):
    folder = tmp_path_factory.mktemp("order")
    calls = [raw(at, alt, sample=sample) for at, alt, sample in changes]
    calls += [raw(3, "T", sample="A"), raw(7, "A", sample="B")]
    whole = annotate(write_table(folder / "all.tsv", calls), reference=reference)
    random.shuffle(calls)
    files = [write_table(folder / f"{part}.tsv", calls[part::2]) for part in (1, 0)]
    split = annotate(*files, reference=reference)
    assert split.mutations.drop("file", "line").equals(whole.mutations.drop("file", "line"))
    assert reasons(split) == reasons(whole)
    assert not whole.mutations.select(
        pl.struct("sample", "pos", "alt").is_duplicated().any()
    ).item()
