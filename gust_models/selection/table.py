"""The table that estimate-selection writes."""

from gust_models.cohort.tables import GENE, GENE_ID, INPUT_GENE, PROTEIN_LENGTH
from gust_models.files.tables import Column, TableFormat

COUNT_COLUMNS = (
    Column("tumours", int, "tumours in which the protein is altered"),
    Column("synonymous", int, "silent mutations"),
    Column("missense", int, "missense mutations"),
    Column("nonsense", int, "mutations to a stop codon"),
    Column("frameshift", int, "frameshifting insertions and deletions"),
    Column("inframe", int, "in-frame insertions and deletions"),
    Column("splice", int, "mutations of essential splice sites"),
)
COEFFICIENT_COLUMNS = (
    Column("log_omega", float, "selection on missense mutations: natural log, from -5 to 5"),
    Column("log_phi", float, "selection on nonsense and frameshift mutations, likewise"),
    Column("log_omega_low", float, "lower end of the 95% profile-likelihood interval"),
    Column("log_omega_high", float, "its upper end"),
    Column("log_phi_low", float, "lower end of the 95% profile-likelihood interval"),
    Column("log_phi_high", float, "its upper end"),
)
ENGINEERED = Column("engineered", bool, "the gene carries an engineered allele, not counted here")

SELECTION = TableFormat(
    "selection",
    "estimate-selection",
    (GENE, GENE_ID, INPUT_GENE, *COUNT_COLUMNS, *COEFFICIENT_COLUMNS, PROTEIN_LENGTH, ENGINEERED),
    filled=tuple(c.name for c in (GENE, GENE_ID, *COUNT_COLUMNS, *COEFFICIENT_COLUMNS)),
    key="gene_id",
)
