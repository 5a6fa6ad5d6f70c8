import random
import re
from collections import Counter

import numpy as np
import polars as pl
import pytest

from gust_models.reference.assemble import GeneModel, assemble_reference
from gust_models.reference.consequences import annotate_variants
from gust_models.vocabulary import SITE_CONSEQUENCES, TRINUCLEOTIDE_CLASSES
from tests.reference.builders import (
    INTRON,
    UTR,
    Gene,
    annotate,
    random_exons,
    reference_of,
    reverse_complement,
    translate,
)

# M A K K Q | L Y C E | W G(GG|C) | S *   The second exon can be skipped in frame, the third cannot.
EXONS = ["ATGGCCAAAAAGCAC", "CTGTACTGCGAA", "TGGGG", "CTCATAA"]
ONE, TWO, THREE, FOUR = Gene(EXONS).offsets
CASES = {
    "missense": ((ONE + 4, 1, "T"), "missense", "p.A2V"),
    "silent": ((ONE + 5, 1, "T"), "synonymous", "p.A2="),
    "nonsense": ((ONE + 6, 1, "T"), "nonsense", "p.K3*"),
    "codon split by an intron": ((FOUR, 1, "T"), "synonymous", "p.G11="),
    "start": ((ONE + 1, 1, "C"), "start_loss", "p.M1?"),
    "stop": ((FOUR + 4, 1, "C"), "stop_loss", "p.*13ext"),
    "stop kept": ((FOUR + 6, 1, "G"), "synonymous", "p.*13="),
    "donor": ((ONE + 16, 1, "C"), "splice", "p.X5_splice"),
    "acceptor": ((TWO - 2, 1, "C"), "splice", "p.X6_splice"),
    "third base of an intron": ((ONE + 17, 1, "C"), "noncoding", None),
    "before the start": ((ONE - 1, 1, "A"), "noncoding", None),
    "two bases of a codon": ((ONE + 3, 2, "TT"), "missense", "p.A2F"),
    "two codons": ((ONE + 4, 3, "TTC"), "missense", "p.A2_K3delinsVQ"),
    "two bases, one residue": ((ONE + 5, 2, "TG"), "missense", "p.K3E"),
    "over a junction": ((ONE + 14, 2, "TT"), "splice", "p.X5_splice"),
    "frameshift in a repeat": ((ONE + 6, 1, ""), "frameshift", "p.K4fs"),
    "one of two lysines": ((ONE + 6, 3, ""), "inframe", "p.K4del"),
    "two residues": ((TWO + 3, 6, ""), "inframe", "p.Y7_C8del"),
    "deletion that makes a stop": ((TWO + 5, 6, ""), "nonsense", "p.Y7_E9delins*"),
    "insertion": ((ONE + 6, 0, "TGG"), "inframe", "p.A2_K3insW"),
    "duplication": ((TWO + 3, 0, "TACTGC"), "inframe", "p.Y7_C8dup"),
    "inserted stop": ((ONE + 6, 0, "TGGTAGCCC"), "nonsense", "p.A2_K3insW*"),
    "complex": ((ONE + 3, 3, "TGGTTT"), "inframe", "p.A2delinsWF"),
    "complex frameshift": ((ONE + 3, 3, "T"), "frameshift", "p.A2fs"),
    "insertion at an exon's edge": ((TWO, 0, "T"), "frameshift", "p.L6fs"),
    "insertion in a splice site": ((TWO - 1, 0, "C"), "splice", "p.X6_splice"),
    "repeat of an acceptor": ((TWO - 5, 0, "CTTAGCTGTACT"), "nonsense", "p.Y7_C8insS*"),
    "repeat of a donor": ((TWO + 42, 0, "TGCGAA" + INTRON[:30]), "nonsense", "p.E9_W10insVSL*"),
    "acceptor and part of an even exon": ((TWO - 9, 14, ""), "inframe", "p.L6_E9del"),
    "donor and part of an even exon": ((TWO + 7, 12, ""), "inframe", "p.L6_E9del"),
    "acceptor alone": ((TWO - 9, 9, ""), "splice", "p.X6_splice"),
    "acceptor and part of an odd exon": ((THREE - 9, 13, ""), "splice", "p.X10_splice"),
    "whole even exon": ((TWO - 9, 30, ""), "inframe", "p.L6_E9del"),
    "whole odd exon": ((THREE - 9, 25, ""), "frameshift", "p.W10fs"),
    "two exons fused": ((ONE + 12, 6 + len(INTRON), ""), "inframe", "p.H5_L6del"),
    "an intron exactly": ((ONE + 15, len(INTRON), ""), "noncoding", None),
    "over the start": ((ONE - 4, 9, ""), "start_loss", "p.M1?"),
    "over the stop": ((FOUR + 3, 9, ""), "stop_loss", "p.*13ext"),
}


@pytest.mark.parametrize("strand", "+-")
@pytest.mark.parametrize("source", ["genome", "cds"])
def test_known_cases(tmp_path, strand, source):
    gene = Gene(EXONS, strand)
    rows = annotate(
        reference_of(tmp_path, [gene], source), [gene.call(*c[0]) for c in CASES.values()]
    )
    found = dict(zip(CASES, rows["consequence", "protein_change"].rows(), strict=True))
    assert found == {name: case[1:] for name, case in CASES.items()}
    assert rows["ref_matches"].all()


def apply_change(protein, change):
    """The protein that an HGVS name describes."""
    pattern = r"p\.(\D)(\d+)(?:_(\D)(\d+))?(delins|del|ins|dup|)(.*)"
    old, first, last_old, last, verb, new = re.fullmatch(pattern, change).groups()
    first, last = int(first), int(last or first)
    assert (protein[first - 1], protein[last - 1]) == (old, last_old or old)
    if verb == "dup":
        return protein[:last] + protein[first - 1 :]
    if verb == "ins":
        return protein[:first] + new + protein[first:]
    return protein[: first - 1] + new.replace("=", old) + protein[last:]


@pytest.mark.parametrize("strand", "+-")
def test_changes_inside_exons_name_the_protein_that_translation_gives(tmp_path, strand):
    draw = random.Random(0)
    gene = Gene(["ATGGCCGCCGCCAAAAAAA", "AACAGCAGCAGCTGCTG", *random_exons(3, (30, 30))], strand)
    edits = []
    while len(edits) < 4000:
        exon, removed = draw.randrange(4), draw.choice([0, 0, 1, 1, 2, 3, 3, 6])
        into = draw.randrange(len(gene.exons[exon]) - removed + 1)
        place = sum(map(len, gene.exons[:exon])) + into
        alt = "".join(draw.choices("ACGT", k=draw.choice([0, 0, 1, 2, 3, 6])))
        if alt != gene.cds[place : place + removed] and 3 <= place < len(gene.cds) - 15:
            mutant = gene.cds[:place] + alt + gene.cds[place + removed :]
            edits.append((gene.call(gene.offsets[exon] + into, removed, alt), mutant))
    rows = annotate(reference_of(tmp_path, [gene]), [call for call, _ in edits])
    old = translate(gene.cds)
    for row, (_, mutant) in zip(rows.iter_rows(named=True), edits, strict=True):
        new, growth = translate(mutant), len(mutant) - len(gene.cds)
        if growth % 3:
            at = next(i for i, residue in enumerate(old) if residue != new[i])
            assert (row["consequence"], row["protein_change"]) == (
                "frameshift",
                f"p.{old[at]}{at + 1}fs",
            )
            continue
        kind = "inframe" if growth else "synonymous" if new == old else "missense"
        assert row["consequence"] == ("nonsense" if "*" in new[:-1] else kind)
        assert apply_change(old, row["protein_change"]).split("*")[0] == new.split("*")[0]


def every_indel(gene):
    """Calls grouped by the chromosome that they give."""
    groups = {}
    for offset in range(len(UTR) - 4, len(gene.locus) - len(UTR) + 4):
        insertions = [(0, alt) for alt in (*"ACGT", *(gene.locus[offset:][:n] for n in (2, 3, 5)))]
        for removed, alt in [*insertions, *((n, "") for n in (1, 2, 3, 6))]:
            mutant = gene.locus[:offset] + alt + gene.locus[offset + removed :]
            groups.setdefault(mutant, []).append(gene.call(offset, removed, alt))
    return [(mutant, call) for mutant, calls in groups.items() for call in calls]


REPEATS = ["ATGGCCGCCGCCAAAAAAAAG", "GGGCAGCAGCAG", "GTGTGTTTTTAA"]


@pytest.mark.parametrize("strand", "+-")
def test_all_spellings_of_an_indel_become_one_event(tmp_path, strand):
    gene = Gene(REPEATS, strand)
    mutants, calls = zip(*every_indel(gene), strict=True)
    rows = annotate(reference_of(tmp_path, [gene]), calls).with_columns(mutant=pl.Series(mutants))
    coding = rows.filter((pl.col("consequence") != "noncoding").any().over("mutant"))
    assert len(coding) - 100 > coding["mutant"].n_unique() > 300
    assert len(coding.drop("ref_matches").unique()) == coding["mutant"].n_unique()
    for pos, ref, alt, mutant in coding["pos", "ref", "alt", "mutant"].iter_rows():
        genome = gene.genome[: pos - 1] + alt + gene.genome[pos - 1 + len(ref) :]
        assert genome == (mutant if strand == "+" else reverse_complement(mutant))
        assert gene.genome[pos - 2] != (ref or alt)[-1], "it could move further left"


@pytest.mark.parametrize("strand", "+-")
def test_coding_spellings_become_one_without_a_genome(tmp_path, strand):
    gene = Gene(REPEATS, strand)
    mutants, calls = zip(*every_indel(gene), strict=True)
    rows = annotate(reference_of(tmp_path, [gene], "cds"), calls)
    coding = rows.with_columns(mutant=pl.Series(mutants)).filter(consequence="frameshift")
    assert len(coding.unique(["pos", "ref", "alt"])) == coding["mutant"].n_unique() > 100


@pytest.mark.parametrize("strand", "+-")
def test_a_deletion_that_can_leave_the_acceptor_whole_is_a_frameshift(tmp_path, strand):
    gene = Gene(REPEATS, strand)
    rows = annotate(reference_of(tmp_path, [gene], "cds"), [gene.call(gene.offsets[1] - 1, 1, "")])
    assert rows["consequence"].item() == "frameshift"


@pytest.mark.parametrize("strand", "+-")
@pytest.mark.parametrize("source", ["genome", "cds"])
def test_annotating_every_substitution_gives_the_site_counts(tmp_path, strand, source):
    gene = Gene(random_exons(5), strand)
    reference = reference_of(tmp_path, [gene], source)
    span = range(len(UTR), len(gene.locus) - len(UTR) - 3)
    calls = [gene.call(at, 1, alt) for at in span for alt in "ACGT" if alt != gene.locus[at]]
    rows = annotate(reference, calls).filter(pl.col("consequence") != "noncoding")
    tally = Counter(rows["consequence"].replace("start_loss", "missense"))
    assert reference.site_counts[0].sum(axis=0).tolist() == [tally[k] for k in SITE_CONSEQUENCES]
    splice = np.zeros(96, int)
    for context, alt in rows.filter(consequence="splice")["context", "alt"].iter_rows():
        if context[1] in "GT":
            context, alt = reverse_complement(context), reverse_complement(alt)
        splice[TRINUCLEOTIDE_CLASSES.index(f"{context[0]}[{context[1]}>{alt}]{context[2]}")] += 1
    assert splice.tolist() == reference.site_counts[0, :, 3].tolist()
    if source == "genome":
        assert rows["context"].to_list() == [gene.genome[pos - 2 : pos + 1] for pos in rows["pos"]]


def test_wrong_reference_bases_are_told_only_where_bases_are_known(tmp_path):
    gene = Gene(EXONS)
    calls = [("1", ONE + 5, "A", "T"), ("1", TWO, "C", "T"), ("1", 1, "G", "T"), ("9", 5, "G", "T")]
    matches = {
        source: annotate(reference_of(tmp_path, [gene], source), calls)["ref_matches"].to_list()
        for source in ("genome", "cds")
    }
    assert matches == {"genome": [False, False, None, None], "cds": [False, None, None, None]}


def test_selenocysteine_is_no_stop(tmp_path):
    gene = Gene(["ATGGCCTGAAAACCCTAA"])
    reference = reference_of(tmp_path, [gene])
    rows = annotate(reference, [gene.call(ONE + 8, 1, "G"), gene.call(ONE + 3, 3, "")])
    assert reference.protein(0) == "MAUKP"
    assert rows["protein_change"].to_list() == ["p.U3W", "p.A2del"]


def overlapping(*genes):
    models = [
        GeneModel(name, name, name, "1", "+", [(start, start + len(cds) - 1)], cds)
        for name, start, cds in genes
    ]
    return assemble_reference(models, "mouse")


def test_the_most_severe_of_overlapping_genes_wins():
    reference = overlapping(("Outer", 1, "ATGCATGGTCAATAA"), ("Inner", 5, "ATGGTCAAT"))
    rows = annotate(reference, [("1", 9, "T", "C"), ("1", 10, "C", "T")])
    assert rows["gene", "consequence"].rows() == [("Inner", "missense"), ("Outer", "nonsense")]


@pytest.mark.parametrize("way", [1, -1])
def test_ties_go_to_the_named_and_shorter_gene(way):
    genes = [("Gm123", 1, "ATGGCC"), ("Real", 1, "ATGGCCAAA"), ("Joined", 1, "ATGGCCAAACCC")]
    assert annotate(overlapping(*genes[::way]), [("1", 5, "C", "T")])["gene"].item() == "Real"


def test_rows_keep_their_order_and_columns_whatever_they_hold(tmp_path):
    gene = Gene(EXONS)
    reference = reference_of(tmp_path, [gene])
    odd = [
        ("1", 2**62, "A", "C"),
        ("1", -5, "A", "C"),
        ("1", 35, "C", "N"),
        (None, None, None, None),
    ]
    calls = annotate(reference, [*odd, gene.call(ONE + 4, 1, "T")])[:, :4].with_row_index("line")
    rows = annotate_variants(calls, reference)
    assert rows[:, :5].equals(calls)
    assert rows["consequence"].to_list() == ["noncoding", "noncoding", None, None, "missense"]
    assert annotate_variants(calls.reverse(), reference).equals(rows.reverse())
    assert annotate_variants(calls.clear(), reference).schema == rows.schema
