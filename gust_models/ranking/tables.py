"""The tables that gene-properties and rank-genes write, and the papers' variables in them."""

from gust_models.files.tables import Column, TableFormat

SEPARATOR = "|"

PROPERTIES = TableFormat(
    "gene-properties",
    "gene-properties",
    (
        Column("gene", str, "symbol"),
        Column("gene_id", str, "Ensembl id, without its version"),
        Column("entrez_id", str, "NCBI gene id"),
        Column("other_ids", str, "further gene and protein ids, separated by |"),
        Column("other_names", str, "earlier symbols and synonyms, separated by |"),
        Column("pubmed_count", int, "papers about the gene: measures study bias, predicts nothing"),
        Column("go_term_count", int, "GO terms annotated directly"),
        Column("go_terms", str, "those terms and all their ancestors, separated by |"),
        Column("go_slim", str, "the ones among them that are in the slim"),
        Column("keywords", str, "UniProt keywords, without those about disease"),
    ),
)

LENGTHS = ("gene_length", "protein_length")
CONSERVATION_PREFIX = "conservation_"
PARALOGUE_SCORE = "paralogue_score"

# Gorlov's yes-or-no variables. A gene has one if any of its sources says so.
GO_FLAGS = {
    "angiogenesis": ("GO:0001525", "GO:0045765"),
    "antiapoptotic": ("GO:0043066",),
    "cell_adhesion": ("GO:0007155",),
    "cell_proliferation": ("GO:0008283", "GO:0042127"),
    "chromatin_remodeling": ("GO:0006338",),
    "dna_repair": ("GO:0006281",),
    "dna_replication": ("GO:0006260",),
    "extracellular_space": ("GO:0005615",),
    "growth_factor": ("GO:0008083",),
    "kinase": ("GO:0016301",),
    "phosphatase": ("GO:0016791",),
    "plasma_membrane": ("GO:0005886",),
    "signal_transduction": ("GO:0007165",),
    "transcription": ("GO:0006351", "GO:0006355"),
    "transcription_factor": ("GO:0003700",),
    "translation": ("GO:0006412",),
}
KEYWORD_FLAGS = {
    "acetylated": ("acetylation",),
    "growth_factor": ("growth factor",),
    "kinase": ("kinase",),
    "methylated": ("methylation",),
    "phosphatase": ("protein phosphatase",),
    "phosphorylated": ("phosphoprotein",),
    "secreted": ("secreted",),
    "ubiquitinated": ("ubl conjugation",),
}

TISSUE_SPECIFIC = (
    "tissue_enrichment",
    "normal_mean",
    "tumour_mean",
    "normal_variance",
    "tumour_variance",
    "tumour_difference",
    "tumour_meta",
    "progression_meta",
    "tissue_level",
    "tumour_direction",
)
# Measured here, but in neither paper.
EXTRAS = ("expression_mean", "expression_peak", "expression_breadth", "tumour_direction")


RANKING = TableFormat(
    "ranking",
    "rank-genes",
    (
        Column("gene", str, "symbol"),
        Column("gene_id", str, "Ensembl id, without its version"),
        Column(
            "probability",
            float,
            "of being a gene like the known ones, from a model that never saw this gene's label",
        ),
        Column("rank", int, "1 is the likeliest; equal scores share a rank"),
        Column(
            "status",
            str,
            "known or putative as in training; else novel above the threshold, and other below it",
        ),
        Column(
            "above_threshold", bool, "whether the score passes the threshold set by --specificity"
        ),
        Column(
            "driving_variables", str, "the variables that raise the score most, with their log odds"
        ),
        Column("orthologue", str, "with --orthologues, the human gene whose score this is"),
        Column(
            "one_to_one", bool, "with --orthologues, whether each is the other's only orthologue"
        ),
    ),
)
