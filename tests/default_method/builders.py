import polars as pl

from gust_models.calling.tables import GENES

SAMPLE = "Tumor_Sample_Barcode"
KRAS_G12 = {  # mm10; Kras is on the reverse strand
    "p.G12D": (145246771, "C", "T", "gGt/gAt"),
    "p.G12V": (145246771, "C", "A", "gGt/gTt"),
    "p.G12C": (145246772, "C", "A", "Ggt/Tgt"),
}


def read_maf(path):
    return pl.read_csv(path, separator="\t", infer_schema=False, quote_char=None)


def write_maf(rows, path):
    rows.write_csv(path, separator="\t", quote_style="never")
    return path


def drivers(folder):
    """Each driver's call, strongest first."""
    genes = GENES.read(folder / "genes.tsv").rows
    return dict(genes.filter(pl.col("call").is_in(["OG", "TSG"])).select("gene", "call").rows())


def with_strain(calls, donor, variants, carried):
    """A quarter of the tumours each get this share of some of another cohort's calls."""
    coding = pl.col("Variant_Classification").is_in(["Silent", "Missense_Mutation"])
    strain = donor.filter(coding).sample(variants, seed=1).drop(SAMPLE)
    # The donor's own driver mutations would be no strain's.
    strain = strain.filter(pl.col("Hugo_Symbol") != "TP53")
    carriers = calls.select(SAMPLE).unique().sort(SAMPLE).gather_every(4)
    inherited = strain.join(carriers, how="cross").sample(fraction=carried, seed=2)
    return pl.concat([calls, inherited], how="diagonal")


def kras_calls(samples):
    """Three changes at Kras G12 in turn, in the columns of the authors' mouse table."""
    rows = []
    for number, sample in enumerate(samples):
        change = list(KRAS_G12)[number % 3]
        pos, ref, alt, codons = KRAS_G12[change]
        rows.append(
            {
                "sample.acc": sample,
                "Tumor_Sample_Barcode": sample,
                "Chromosome": "chr6",
                "Start_Position": str(pos),
                "Reference_Allele": ref,
                "Tumor_Seq_Allele2": alt,
                "FILTER": "PASS",
                "One_Consequence": "missense_variant",
                "Hugo_Symbol": "Kras",
                "Gene": "ENSMUSG00000030265",
                "HGVSp_Short": change,
                "Codons": codons,
            }
        )
    return pl.DataFrame(rows)
