"""The tables that predict and compare-20-20 write."""

from gust_models.files.tables import Column, TableFormat
from gust_models.screening.tables import GENE, GENE_ID, INPUT_GENE, PROTEIN_LENGTH
from gust_models.selection.tables import (
    ATLAS_COLUMNS,
    COEFFICIENT_COLUMNS,
    COUNT_COLUMNS,
    EFFECT_COLUMNS,
    ENGINEERED,
    EVIDENCE_COLUMNS,
    EXPECTED_COLUMNS,
    PUBLISHED_COLUMNS,
    SCREEN_COLUMNS,
)

CALL = Column("call", str, "OG, TSG, PG, or undetermined when there is too little to tell")
ROLE_COLUMNS = tuple(
    Column(name, str, meaning, added_later=True)
    for name, meaning in (
        ("known_role", "OG or TSG in the literature; it decides no call"),
        ("role_doubt", "contested if that differs; else unclear for a role under 0.8"),
    )
)
# What a gene table repeats of its feature table's leading lines.
ATLAS_FACTS = (
    "atlas",
    "atlas_version",
    "atlas_left_out",
    "atlas_cohorts",
    "atlas_tumours",
    "resemblance",
)

GENES = TableFormat(
    "genes",
    "predict",
    (
        GENE,
        GENE_ID,
        INPUT_GENE,
        CALL,
        Column("p_og", float, "probability that the gene is an oncogene in this cohort"),
        Column("p_tsg", float, "that it is a tumour suppressor"),
        Column("p_pg", float, "that it is a passenger"),
        Column("q_value", float, "expected share of passengers down to this gene (default method)"),
        Column("reason", str, "why, in words"),
        *COUNT_COLUMNS,
        *COEFFICIENT_COLUMNS,
        Column("sensitivity", float, "share of held-out genes of this role that scored as high"),
        Column("specificity", float, "share of other held-out genes that scored lower"),
        Column("fdr", float, "for a driver: share of those scoring as high that had another role"),
        Column("high_confidence", bool, "a sure driver with a sure role; see the method"),
        ENGINEERED,
        PROTEIN_LENGTH,
        *PUBLISHED_COLUMNS,
        *EVIDENCE_COLUMNS,
        *(
            Column(name, kind, meaning, added_later=True)
            for name, kind, meaning in (
                ("cohort_q_value", float, "`q_value` from this cohort alone, without the atlas"),
                ("cohort_p_og", float, "`p_og` likewise"),
                ("cohort_p_tsg", float, "`p_tsg` likewise"),
            )
        ),
        *ROLE_COLUMNS,
        *ATLAS_COLUMNS,
        *SCREEN_COLUMNS,
        *EXPECTED_COLUMNS,
        *EFFECT_COLUMNS,
    ),
    filled=("gene", "gene_id", "call", "r_truncating", *(column.name for column in COUNT_COLUMNS)),
    key="gene_id",
)

RULE_20_20 = TableFormat(
    "rule-20-20",
    "compare-20-20",
    (
        GENE,
        GENE_ID,
        CALL,
        Column("rule", str, "the 20/20 rule's answer: OG, TSG, both, or PG for neither"),
        Column("agrees", bool, "the rule gives the call, alone or among both"),
        Column("mutations", int, "mutations of the five kinds"),
        Column("r_truncating", float, "nonsense and frameshift share of them"),
        Column("r_recurrent_missense", float, "share that are missense at a repeated residue"),
        *ROLE_COLUMNS,
    ),
)

AGREEMENT_20_20 = TableFormat(
    "agreement-20-20",
    "compare-20-20",
    (
        CALL,
        Column("rule_og", int, "genes with this call that the rule makes oncogenes"),
        Column("rule_tsg", int, "tumour suppressors"),
        Column("rule_both", int, "both"),
        Column("rule_pg", int, "neither"),
    ),
)
