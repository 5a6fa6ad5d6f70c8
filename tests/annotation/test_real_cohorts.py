import polars as pl
import pytest

from gust_models.annotation.annotated import MERGED, NO_LENGTH, UNKNOWN_GENE
from gust_models.reference.build import build_reference
from gust_models.reference.storage import save_reference
from tests.annotation.builders import annotate, reasons, write_text


@pytest.fixture(scope="module")
def stand_in(shared, tmp_path_factory):
    path, folder = tmp_path_factory.mktemp("mm10") / "stand-in.ref", shared / "reference"
    cds = folder / "mm10.standin.cds.fa.gz"
    save_reference(build_reference(folder / "mm10.standin.gtf.gz", "mouse", cds=cds), path)
    return str(path)


def test_tcga_drivers_come_out_under_their_symbols_and_few_calls_are_unresolved(shared):
    drivers = pl.read_csv(shared / "scoring/consensus_drivers.tsv", separator="\t")
    kept = unresolved = 0
    for path in sorted((shared / "cohorts/human").iterdir()):
        cohort = annotate(path)
        wanted = drivers.filter(cohort=path.name.partition(".")[0])["gene"]
        assert set(wanted) <= set(cohort.mutations["gene"]), path.name
        assert set(cohort.mutations["gene_id"]) <= set(cohort.genes["gene_id"])
        kept += len(cohort.mutations)
        unresolved += sum(reasons(cohort).get(reason, 0) for reason in (UNKNOWN_GENE, NO_LENGTH))
    assert unresolved < 0.006 * kept


def test_the_paper_method_counts_acc_as_its_authors_did(shared):
    cohort = annotate(shared / "cohorts/other/ACC.gdc.GRCh38.maf.gz", method="paper")
    published = pl.read_csv(shared / "published/ACC.predictions.tsv", separator="\t")
    assert (cohort.species, cohort.assembly, cohort.scheme) == ("human", "GRCh38", "seven")
    assert set(published["gene_id"]) <= set(cohort.mutations["gene_id"])


def test_mmbrca_has_its_dates_recovered_and_its_adjacent_snvs_joined(shared, stand_in):
    path = shared / "cohorts/mouse/mmBRCA.maf.gz"
    cohort = annotate(path)
    assert (cohort.species, cohort.assembly) == ("mouse", "GRCm38")
    assert set(cohort.mutations.filter(input_gene="5-Mar")["gene"]) == {"Marchf5"}
    assert reasons(cohort)[MERGED] > 1000
    both = cohort.mutations.filter(pl.col("ref").str.len_bytes() > 1, pl.col("alt") != "").join(
        annotate(path, reference=stand_in).mutations, on=["sample", "chrom", "pos", "ref", "alt"]
    )
    assert len(both) > 800
    assert (both["consequence"] == both["consequence_right"]).mean() > 0.9


@pytest.mark.parametrize("name", ["cat_panel.felCat9.maf.gz", "dog_recurrent_only.canFam3.tsv.gz"])
def test_other_species_without_lengths_take_human_ones(shared, name):
    cohort = annotate(shared / "cohorts/other" / name)
    assert cohort.species == name[:3]
    assert any("those of the human orthologues" in note for note in cohort.notes)


@pytest.mark.parametrize(
    "name", ["cohorts/mouse/mmBRCA.maf.gz", "formats/icgc.simple_somatic_mutation.tsv"]
)
def test_row_order_changes_nothing_without_a_reference(shared, tmp_path, name):
    rows = pl.read_csv(shared / name, separator="\t", infer_schema=False)
    rows.sample(fraction=1, shuffle=True, seed=0).write_csv(tmp_path / "calls.tsv", separator="\t")
    first, second = annotate(shared / name), annotate(tmp_path / "calls.tsv")
    assert second.mutations.drop("file", "line").equals(first.mutations.drop("file", "line"))
    assert second.genes.equals(first.genes)


def test_a_table_and_its_vcfs_give_the_same_mutations(shared, stand_in, tmp_path):
    path = shared / "cohorts/mouse/riva_liver.mm10.tsv.gz"
    columns = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"
    record = pl.format("{}\t{}\t.\t{}\t{}\t.\tPASS\t.\tGT\t0/1", "chrom", "pos", "ref", "alt")
    for (sample,), calls in pl.read_csv(path, separator="\t").group_by("sample"):
        records = calls.select(record).to_series()
        write_text(
            tmp_path / f"{sample}.vcf", "##fileformat=VCFv4.2", f"{columns}\tTUMOR", *records
        )
    from_table, from_vcfs = (annotate(source, reference=stand_in) for source in (path, tmp_path))
    assert len(from_vcfs.samples) == 112
    assert from_vcfs.mutations.drop("file", "line").equals(
        from_table.mutations.drop("file", "line")
    )
    assert {"p.Q61L", "p.Q61R"} <= set(from_vcfs.mutations.filter(gene="Hras")["protein_change"])
