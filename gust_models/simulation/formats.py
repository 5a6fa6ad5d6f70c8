"""Calls in the forms that users bring: an annotated MAF, or a VCF for each tumour."""

from pathlib import Path

import polars as pl

from gust_models.reference.consequences import annotate_variants
from gust_models.reference.reference import Reference
from gust_models.vocabulary import NONCODING

_SO_TERMS = {
    "synonymous": "synonymous_variant",
    "missense": "missense_variant",
    "nonsense": "stop_gained",
    "frameshift": "frameshift_variant",
    "inframe": "protein_altering_variant",
    "splice": "splice_donor_variant",
    "start_loss": "start_lost",
    "stop_loss": "stop_lost",
}
_VCF_HEADER = (
    "##fileformat=VCFv4.2\n##source=gust simulate: SIMULATED DATA\n"
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
)


def as_maf(calls: pl.DataFrame, reference: Reference) -> pl.DataFrame:
    """The coding ones among calls with sample, chrom, pos, ref and alt, annotated."""
    calls = annotate_variants(calls, reference).filter(pl.col("consequence") != NONCODING)
    key = ["sample", "chrom", "pos", "ref", "alt"]
    return (
        calls.unique(key)
        .sort(key)
        .select(
            Tumor_Sample_Barcode="sample",
            Chromosome="chrom",
            # A MAF places an insertion at the base before it.
            Start_Position=pl.col("pos") - (pl.col("ref") == "").cast(int),
            Reference_Allele=pl.col("ref").replace("", "-"),
            Tumor_Seq_Allele2=pl.col("alt").replace("", "-"),
            Hugo_Symbol="gene",
            Gene="gene_id",
            Consequence=pl.col("consequence").replace_strict(_SO_TERMS),
            HGVSp_Short="protein_change",
            Protein_position=pl.format("{}/{}", "residue", "protein_length"),
        )
    )


def write_vcfs(maf: pl.DataFrame, folder: Path) -> None:
    """The base before an indel may be intronic and unknown, so it is written as N."""
    ref, alt = pl.col("Reference_Allele"), pl.col("Tumor_Seq_Allele2")
    anchor = pl.when((ref == "-") | (alt == "-")).then(pl.lit("N")).otherwise(pl.lit(""))
    record = pl.format(
        "{}\t{}\t.\t{}\t{}\t.\tPASS\t.\n",
        "Chromosome",
        pl.col("Start_Position") - (alt == "-").cast(int),
        anchor + ref.replace("-", ""),
        anchor + alt.replace("-", ""),
    )
    folder.mkdir()
    for sample, records in maf.group_by("Tumor_Sample_Barcode").agg(record.str.join()).rows():
        (folder / f"{sample}.vcf").write_text(_VCF_HEADER + records)
