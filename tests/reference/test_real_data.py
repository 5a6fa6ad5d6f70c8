import gzip

import numpy as np
import polars as pl
import pytest

from benchmarks.annotator import Chromosome, compare
from gust_models.files.fasta import read_fasta
from gust_models.inputs.calls import read_calls
from gust_models.inputs.options import ReadOptions
from gust_models.reference.assemble import GeneModel, assemble_reference
from gust_models.reference.build import build_reference
from gust_models.reference.consequences import annotate_variants
from gust_models.reference.sites import count_sites
from gust_models.vocabulary import SEVEN_OF_TRINUCLEOTIDE


def partial_sequences(shared, name):
    records = read_fasta(shared / f"reference/{name}.partial.cds.fa.gz", 1 << 20, 1 << 30)
    return {header.split()[0].decode(): bases.decode() for header, bases in records}


def partial_models(shared, name):
    """Each transcript on a chromosome of its own name, so that a call can choose between them."""
    sequences = partial_sequences(shared, name)
    with gzip.open(shared / f"reference/{name}.partial.cds.bed12.gz", "rt") as lines:
        for _, start, _, key, _, strand, *_, sizes, offsets in map(str.split, lines):
            blocks = zip(offsets.strip(",").split(","), sizes.strip(",").split(","), strict=True)
            exons = [(int(start) + int(a) + 1, int(start) + int(a) + int(n)) for a, n in blocks]
            yield GeneModel(key, key, key, key, strand, exons, sequences[key])


def test_site_counts_equal_the_published(shared):
    published = pl.read_csv(shared / "published/mouse.site_counts.tsv.gz", separator="\t")
    sequences = partial_sequences(shared, "mouse.GRCm38")
    counts = count_sites([sequences[name] for name in published["transcript"][::7]])
    by_class = np.einsum("gtk,tc->gck", counts, np.eye(7, dtype=int)[list(SEVEN_OF_TRINUCLEOTIDE)])
    assert np.array_equal(by_class[:, :, :3].reshape(-1, 3), published[:, 2:].to_numpy())


def beside_maf(shared, name, maf):
    """Our annotation of the MAF's coding calls that lie on the same real transcripts."""
    reference = assemble_reference(partial_models(shared, name), "any")
    calls = read_calls([shared / "cohorts" / maf], ReadOptions()).rows
    calls = calls.filter(pl.col("transcript").is_in(reference.genes["transcript"].implode()))
    theirs = pl.col("consequence", "residue").name.prefix("their_")
    rows = annotate_variants(calls.with_columns(theirs, chrom="transcript"), reference)
    return rows.filter(pl.col("their_consequence") != "noncoding")


@pytest.mark.parametrize(
    ("name", "maf", "fewest"),
    [
        ("human.GRCh38", "other/ACC.gdc.GRCh38.maf.gz", 1500),
        ("mouse.GRCm38", "mouse/mmBRCA.maf.gz", 550),
    ],
)
def test_consequences_agree_with_the_mafs_own(shared, name, maf, fewest):
    rows = beside_maf(shared, name, maf)
    assert len(rows) >= fewest and len(rows.filter(alt="")) >= 10
    # One insertion in mmBRCA has the REF of a neighbouring record.
    assert (~rows["ref_matches"]).sum() == ("mmBRCA" in maf)
    assert (rows["consequence"] == rows["their_consequence"]).mean() >= 0.995
    missense = rows.filter(consequence="missense")
    # A few transcripts have another start codon in the MAF's release.
    assert (missense["residue"] == missense["their_residue"]).mean() >= 0.99


def test_consequences_agree_with_bcftools(shared, tmp_path):
    chromosome = Chromosome.prepare(shared, tmp_path)
    snvs, indels = (compare(chromosome, 10_000, share, seed=1) for share in (0, 1))
    assert (snvs["consequence"] == snvs["theirs"]).mean() >= 0.999
    assert (indels["consequence"] == indels["theirs"]).mean() > 0.985
    assert indels["is_aligned_alike"].all()


def test_the_mouse_liver_drivers_are_named_as_their_authors_name_them(shared):
    stem = shared / "reference/mm10.standin"
    cds = stem.with_name("mm10.standin.cds.fa.gz")
    reference = build_reference(stem.with_name("mm10.standin.gtf.gz"), "mouse", cds=cds)
    drivers = pl.read_csv(shared / "cohorts/mouse/riva_liver.published_drivers.tsv", separator="\t")
    drivers = drivers.filter(pl.col("HGVSp_Short").str.contains(r"^p\.(Q61.|V637E)$"))
    calls = drivers.with_columns(pl.col("chrom").str.strip_prefix("chr"))
    rows = annotate_variants(calls, reference)
    assert set(rows["gene"]) >= {"Hras", "Braf"}
    assert rows["gene", "protein_change"].rows() == drivers["gene", "HGVSp_Short"].rows()


def test_an_ensembl_gtf_and_its_genome_give_whole_genes(shared):
    stem = shared / "reference/GRCh38.9_1-1000000"
    genome = stem.with_name(f"{stem.name}.fa.gz")
    reference = build_reference(
        stem.with_name(f"{stem.name}.ensembl91.gtf.gz"), "human", genome=genome
    )
    lengths = dict(reference.genes["gene", "protein_length"].iter_rows())
    # As in UniProt.
    assert (lengths["DOCK8"], lengths["KANK1"], lengths["DMRT1"]) == (2099, 1352, 373)
