"""Small call files, on real human genes or on a made-up reference."""

import polars as pl

from gust_models.annotation.annotate import annotate_inputs
from gust_models.annotation.options import InputOptions
from gust_models.genes.names import resolve_names
from gust_models.genes.table import coding_regions
from gust_models.reference.assemble import GeneModel, assemble_reference
from gust_models.reference.storage import save_reference

GENES = ("TP53", "PTEN", "NF1", "RB1", "APC", "ATM", "EGFR", "MET", "KIT", "RET", "SMAD4", "BRAF")
# M   Q   G   L   K   K   K   R   S   W   D   stop
CDS = "ATGCAAGGTCTGAAAAAAAAACGATCATGGGATTAA"
# Each gene's coding sequence starts at base 1001 of its own chromosome.
START = 1001


def annotate(*paths, method="default", **options):
    """Annotate, and check that no row is lost."""
    cohort = annotate_inputs(paths, InputOptions(**options), method)
    assert cohort.samples["calls"].sum() == len(cohort.mutations) + len(cohort.set_aside)
    return cohort


def reasons(cohort):
    return dict(cohort.set_aside["reason"].value_counts().rows())


def write_table(path, rows):
    pl.DataFrame(rows, infer_schema_length=None).write_csv(path, separator="\t")
    return path


def write_text(path, *lines):
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def write_vcf(path, variants, *header):
    """Sites only: (chrom, pos, ref, alt)."""
    records = (f"{chrom}\t{pos}\t.\t{ref}\t{alt}\t.\tPASS\t." for chrom, pos, ref, alt in variants)
    columns = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"
    return write_text(path, "##fileformat=VCFv4.2", *header, columns, *records)


def exons_of(gene, assembly="GRCh38", species="human"):
    return coding_regions(species, assembly, resolve_names([gene], species)["gene_id"])


def call(gene="TP53", offset=0, on="GRCh38", species="human", **cells):
    """An annotated missense call, `offset` bases into the gene's second coding exon."""
    exon = exons_of(gene, on, species).row(1, named=True)
    return {
        "sample": "T1",
        "chrom": exon["chrom"],
        "pos": exon["start"] + offset,
        "ref": "C",
        "alt": "T",
        "Hugo_Symbol": gene,
        "Consequence": "missense_variant",
        "HGVSp_Short": "p.P10L",
        **cells,
    }


def raw(offset, alt, ref=None, sample="T1", chrom="1"):
    """An unannotated call, `offset` bases into CDS."""
    ref = CDS[offset] if ref is None else ref
    return {"sample": sample, "chrom": chrom, "pos": START + offset, "ref": ref, "alt": alt}


def write_reference(path, species="vole", assembly=None, genes=None):
    """`genes` lists (gene_id, symbol, chrom)."""
    genes = genes or [("G1", "One", "1"), ("G2", "Two", "2"), ("G3", "Three", "MT")]
    exons = [(START, START + len(CDS) - 1)]
    models = [GeneModel(id_, name, f"T{id_}", chrom, "+", exons, CDS) for id_, name, chrom in genes]
    save_reference(assemble_reference(models, species, assembly), path)
    return str(path)
