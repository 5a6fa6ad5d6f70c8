"""The headings under which call tables keep each fact, best first. Case and spacing are free."""

_ANNOVAR_MODELS = ("refGene", "refGeneWithVer", "ensGene", "knownGene")


def _annovar(prefix: str) -> tuple[str, ...]:
    return tuple(f"{prefix}.{models}" for models in _ANNOVAR_MODELS)


SAMPLE_HEADINGS = (
    *("sample", "sample_id", "sample_name", "Tumour_Sample_Barcode", "Tumor_Sample"),
    *("tumour", "tumor", "tumour_id", "tumor_id", "tumour_name", "tumor_name", "icgc_sample_id"),
)
# An allele's frequency among healthy people.
POPULATION_HEADINGS = (
    *("gnomAD_AF", "gnomADe_AF", "gnomADg_AF", "gnomAD_exome_AF", "gnomAD_exome_ALL", "MAX_AF"),
    *("AF_popmax", "ExAC_AF", "ExAC_ALL", "GMAF", "population_frequency"),
)
SITE_COLUMNS = {
    "chrom": ("Chromosome", "chrom", "chr", "contig", "seqnames"),
    "pos": ("Start_Position", "pos", "position", "start", "chromosome_start"),
    "ref": ("Reference_Allele", "ref", "reference", "ref_allele", "reference_genome_allele"),
    "alt": (
        *("Tumor_Seq_Allele2", "alt", "Tumour_Seq_Allele2", "mut", "alternate", "alt_allele"),
        *("alternate_allele", "Tumor_Allele", "variant_allele", "newbase", "mutated_to_allele"),
    ),
}
CALL_COLUMNS = {
    "sample": ("Tumor_Sample_Barcode", *SAMPLE_HEADINGS, "patient", "patient_id"),
    **SITE_COLUMNS,
    "other_alt": ("Tumor_Seq_Allele1", "Tumour_Seq_Allele1"),
    "icgc_id": ("icgc_mutation_id",),
    "assembly": ("NCBI_Build", "assembly_version", "assembly", "genome_build"),
    "flag": ("FILTER",),
    "caller_filter": ("Otherinfo10",),
    "caller_format": ("Otherinfo12",),
    "status": ("Mutation_Status",),
    "alt_reads": ("t_alt_count", "tAlt_counts", "mutant_allele_read_count"),
    "ref_reads": ("t_ref_count", "tRef_counts"),
    "depth": ("t_depth", "total_read_count"),
    # A column headed AF is more often a population's frequency than the tumour's.
    "fraction": ("allele_fraction", "VAF", "tumor_f", "t_vaf", "tumor_vaf", "i_TumorVAF_WU"),
    "normal_alt_reads": ("n_alt_count", "nAlt_counts"),
    "normal_ref_reads": ("n_ref_count", "nRef_counts"),
    "normal_depth": ("n_depth",),
    "population": POPULATION_HEADINGS,
    "symbol": ("Hugo_Symbol", "SYMBOL", "gene_symbol", "gene_name"),
    "gene": ("Gene", *_annovar("Gene")),
    "gene_id": (
        "gene_id",
        "Ensembl_gene",
        "Ensembl_gene_id",
        "gene_affected",
        "HGNC_Ensembl_Gene_ID",
    ),
    "transcript": (
        *("Transcript_ID", "transcript", "Feature", "Annotation_Transcript"),
        *("transcript_affected", "Ensembl_transcripts"),
    ),
    "terms": ("Consequence", "One_Consequence", "consequence_type", *_annovar("ExonicFunc")),
    "class": ("Variant_Classification", "effect"),
    "region": _annovar("Func"),
    "annovar_changes": _annovar("AAChange"),
    "coding_change": ("HGVSc",),
    "protein_change": (
        *("HGVSp_Short", "Protein_Change", "HGVSp", "amino_acid_change", "AAChange"),
        *("aa_mutation", "total_protein_change"),
    ),
    "protein_position": ("Protein_position", "residue"),
    "cds_position": ("CDS_position",),
    "protein_length": ("protein_length",),
    "codons": ("Codons", "Codon_Change"),
    "context": ("CONTEXT", "ref_context", "flanking_bps"),
}
