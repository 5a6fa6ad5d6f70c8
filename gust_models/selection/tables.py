"""The tables that estimate-selection and featurize write."""

from collections.abc import Sequence

import polars as pl

from gust_models.errors import GustError
from gust_models.files.tables import Column, Table, TableFormat
from gust_models.methods import PAPER_FEATURES
from gust_models.screening.tables import GENE, GENE_ID, INPUT_GENE, PROTEIN_LENGTH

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
SCREEN_COLUMNS = (
    Column("calls_before", int, "its coding calls before the screen", added_later=True),
    Column("calls_after", int, "those that count", added_later=True),
    Column(
        "p_false", float, "that its evidence is inherited variants or artefacts", added_later=True
    ),
)
ENGINEERED = Column("engineered", bool, "the gene carries an engineered allele, not counted here")

SELECTION = TableFormat(
    "selection",
    "estimate-selection",
    (
        GENE,
        GENE_ID,
        INPUT_GENE,
        *COUNT_COLUMNS,
        *COEFFICIENT_COLUMNS,
        PROTEIN_LENGTH,
        ENGINEERED,
        *SCREEN_COLUMNS,
    ),
    filled=tuple(c.name for c in (GENE, GENE_ID, *COUNT_COLUMNS, *COEFFICIENT_COLUMNS)),
    key="gene_id",
)


PUBLISHED_COLUMNS = (
    Column("r_missense", float, "missense share of the five kinds of mutation"),
    Column("r_truncating", float, "nonsense and frameshift share of them"),
    Column("r_peak", float, "share of missense with another within 15 residues"),
    Column("r_summit", float, "share of missense in the summit, the fullest 16 residues"),
    Column("c_summit", int, "missense in the summit; 0 if that is one"),
    Column("r_length", float, "mean place of the truncations, as a share of the protein"),
    Column("e_gene", float, "mean Fitch rate at the missense mutations, if known"),
    Column("e_summit", float, "the same in the summit"),
    Column("summit_start", int, "the summit's first mutated residue"),
    Column("summit_end", int, "its last"),
)
COMBINED_EVIDENCE = Column(
    "evidence_combined",
    float,
    "-log10 chance of the missense, truncations and top residue together",
)
# The default method's evidence, which genes.tsv repeats. Empty under the published method.
EVIDENCE_COLUMNS = (
    COMBINED_EVIDENCE,
    Column("evidence_strongest", float, "the greatest of burden, truncating, residue and window"),
    Column("evidence_burden", float, "-log10 chance of so many protein-altering mutations"),
    Column("evidence_missense", float, "the same for missense"),
    Column("evidence_nonsense", float, "the same for nonsense and splice mutations"),
    Column("evidence_frameshift", float, "the same for frameshifts"),
    Column("evidence_inframe", float, "the same for in-frame indels"),
    Column("evidence_truncating", float, "the same for distinct truncating sites"),
    Column("evidence_scattered", float, "the same for those away from the gene's hotspot"),
    Column("evidence_truncating_share", float, "truncating sites, given the gene's missense too"),
    Column("evidence_residue", float, "-log10 chance of the most mutated residue"),
    Column("evidence_window", float, "the same for the fullest 16 residues, in-frame included"),
    Column("evidence_residue_share", float, "the top residue, given the gene's own total"),
    Column("evidence_window_share", float, "the fullest window, given the gene's own total"),
    Column("clustering", float, "log-likelihood ratio for mutations lying near each other"),
    Column("truncating_sites", int, "distinct sites of nonsense, splice and frameshift mutations"),
    Column("hotspot_count", int, "missense at the most mutated residue"),
    Column("hotspot_changes", int, "distinct substitutions there"),
    Column("hotspot_mutability", float, "log of how readily the cohort makes those replacements"),
    Column("expected_altering", float, "protein-altering mutations expected without selection"),
    Column("excess_altering", float, "log of those seen over those expected"),
    Column("excess_missense", float, "the same for missense"),
    Column("excess_truncating", float, "the same for truncating sites"),
    Column("excess_silent", float, "log of the gene's rate, as its silent mutations tell it"),
    Column("loss_against_gain", float, "log of excess truncations over excess missense"),
    Column("even_excess", float, "log-likelihood ratio for extra mutations spread over tumours"),
    Column("r_scattered", float, "scattered truncating sites, as a share of altering mutations"),
    Column("r_inframe", float, "in-frame indels, likewise"),
    Column("r_recurrent", float, "share of missense and in-frame mutations at a repeated residue"),
    Column("r_tumours", float, "altering mutations for each individual in the cohort"),
    Column("z_quiet", float, "how far the mutations favour tumours with few others"),
    Column("z_clonal", float, "how far their allele fractions exceed their tumours' median"),
    Column("z_severe", float, "how far the replacements are chemically drastic"),
    Column("local_rate", float, "log of the expected density here over the median gene's"),
    Column("cohort_tumours", int, "individuals with a mutation"),
    Column("cohort_density", float, "missense expected in a gene of 500 codons"),
    Column("cohort_shape", float, "gamma shape of the genes' rates: the smaller, the more uneven"),
    Column("cohort_recurrence", float, "how many times too often silent mutations coincide"),
    Column("cohort_standouts", float, "genes in 20,000 with evidence over 6", added_later=True),
    Column("expected_capped", float, "`expected_altering`, up to 10", added_later=True),
)
EXPECTED_COLUMNS = (
    Column("expected_missense", float, "missense expected without selection", added_later=True),
    Column("expected_truncating", float, "the same for truncating mutations", added_later=True),
)
# Effect sizes against the neutral model. No forest reads them.
EFFECT_COLUMNS = tuple(
    Column(name, float, meaning, added_later=True)
    for name, meaning in (
        ("expected_inframe", "in-frame indels expected without selection"),
        ("dnds_missense", "missense seen over expected"),
        ("dnds_missense_low", "lower end of its 95% interval"),
        ("dnds_missense_high", "its upper end"),
        ("dnds_truncating", "the same for nonsense, splice and frameshift mutations"),
        ("dnds_truncating_low", "lower end of its 95% interval"),
        ("dnds_truncating_high", "its upper end"),
        ("dnds_inframe", "the same for in-frame indels"),
        ("dnds_inframe_low", "lower end of its 95% interval"),
        ("dnds_inframe_high", "its upper end"),
        ("excess_mutations", "protein-altering mutations seen, less those expected"),
    )
)
# What the reasons for calls are written from.
REASON_COLUMNS = (
    Column("altering", int, "missense, nonsense, splice and indel mutations"),
    Column("hotspot_residue", int, "the most mutated residue"),
    Column("window_start", int, "first residue of the fullest window"),
    Column("window_count", int, "missense and in-frame mutations in it"),
    *EXPECTED_COLUMNS,
    Column("expected_at_residue", float, "the same at the top residue"),
    Column("expected_in_window", float, "the same in the fullest window"),
)
# Empty outside the atlas's genes. No forest reads them.
ATLAS_COLUMNS = tuple(
    Column(name, kind, meaning, added_later=True)
    for name, kind, meaning in (
        ("atlas_prior", float, "log chance that it drives a cohort like this one"),
        (
            "atlas_odds",
            float,
            "log odds that a mutation of it drives, from that and where they lie",
        ),
        ("atlas_hotspot", int, "the atlas's tumours at the best known hotspot that is hit; else 0"),
        ("atlas_role", float, "mean log odds of an oncogene in the cohorts that it drives"),
        ("atlas_gain", float, "its extra missense and in-frame mutations in those"),
        ("atlas_loss", float, "its extra scattered truncations in those"),
    )
)
ATLAS_REASON = Column("atlas_reason", str, "what the atlas knows, in words", added_later=True)

FEATURES = TableFormat(
    "features",
    "featurize",
    (
        *SELECTION.columns,
        *PUBLISHED_COLUMNS,
        *EVIDENCE_COLUMNS,
        *REASON_COLUMNS,
        *ATLAS_COLUMNS,
        ATLAS_REASON,
        *EFFECT_COLUMNS,
    ),
    filled=(*SELECTION.filled, *PAPER_FEATURES),
    key="gene_id",
)


def with_own_features(features: Table, names: Sequence[str], where: str) -> Table:
    """The table, with the columns that a user added as numbers. Each must be there, and full."""
    rows = features.rows
    for name in names:
        if name not in rows.columns:
            raise GustError(
                f"{where} has no column '{name}'; add that feature to features.tsv, and give the "
                "table to `gust train-human`, `evaluate` or `predict`"
            )
        text = rows[name].cast(pl.String).str.strip_chars().str.to_lowercase()
        values = text.replace({"true": "1", "false": "0"}).cast(pl.Float64, strict=False)
        if len(wrong := (~values.is_finite().fill_null(False)).arg_true()):
            raise GustError(
                f"in {where}, the feature '{name}' of {rows['gene'][wrong[0]]} is "
                f"'{text[wrong[0]] or ''}'; give every gene a number"
            )
        rows = rows if name in FEATURES.schema else rows.with_columns(values)
    return Table(rows, features.facts)
