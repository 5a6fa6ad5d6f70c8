"""The tables that compare-cohorts writes."""

from gust_models.calling.tables import ROLE_COLUMNS
from gust_models.files.tables import Column, TableFormat

# What a cohort says of a gene that it does not call a driver.
NOT_CALLED, SUGGESTIVE, ENGINEERED = "not called", "suggestive", "engineered"
NOT_ASSAYED, NO_ORTHOLOGUE = "not assayed", "no orthologue"
# How a driver of one cohort stands in another.
ROLE_CHANGE, SHARED, PRIVATE, UNRESOLVED = "role change", "shared", "private", "unresolved"
PATTERNS = (ROLE_CHANGE, SHARED, PRIVATE, UNRESOLVED)

_COMMAND = "compare-cohorts"
_GENE = Column("gene", str, "symbol; across species, the human orthologue's")
_GENE_ID = Column("gene_id", str, "its stable id")
_COHORT = Column("cohort", str, "the cohort's name")
_PATTERN = Column("pattern", str, "role change, shared, private or unresolved")


def _in_both(name: str, kind: type[str | int | float], meaning: str) -> tuple[Column, Column]:
    return Column(f"{name}_a", kind, meaning), Column(f"{name}_b", kind, "the same in the second")


def _test(name: str, question: str) -> tuple[Column, Column]:
    return (
        Column(f"p_{name}", float, f"two-sided test of whether {question}"),
        Column(f"q_{name}", float, "its false discovery rate over the table"),
    )


COHORTS = TableFormat(
    "comparison-cohorts",
    _COMMAND,
    (
        _COHORT,
        Column("species", str, "its species"),
        Column("method", str, "the method that made its calls"),
        Column("tumours", int, "tumours analysed"),
        Column("oncogenes", int, "genes called OG"),
        Column("suppressors", int, "genes called TSG"),
        Column("shared", int, "its drivers that another cohort calls too, in either role"),
        Column("private", int, "its drivers that every other cohort is shown to lack"),
        Column("unresolved", int, "its other drivers"),
        Column("resembles", str, "the human cancers that its drivers are like", added_later=True),
    ),
)

DRIVERS = TableFormat(
    "comparison-drivers",
    _COMMAND,
    (
        _GENE,
        _GENE_ID,
        _PATTERN,
        Column("role", str, "OG or TSG, as most cohorts call it; both if they are level"),
        Column("cohorts", int, "cohorts that call it a driver"),
        Column("confident_cohorts", int, "those that do so with high confidence"),
        Column("absent_cohorts", int, "cohorts that are shown to lack it"),
        Column("og_in", str, "the cohorts that call it OG, separated by semicolons"),
        Column("tsg_in", str, "those that call it TSG"),
        Column("absent_in", str, "those that are shown to lack it"),
        ROLE_COLUMNS[0],
        Column("contested_in", str, "the cohorts that call it in the other role", added_later=True),
    ),
)

CALLS = TableFormat(
    "comparison-calls",
    _COMMAND,
    (
        _GENE,
        _GENE_ID,
        _COHORT,
        Column("own_gene", str, "the gene's symbol in this cohort, if it is mutated there"),
        Column("call", str, "the cohort's own call; empty if the gene has no mutation there"),
        Column(
            "state",
            str,
            "OG, TSG, suggestive, not called, engineered, not assayed or no orthologue",
        ),
        Column("absent", bool, "another cohort's driver is shown to be lacking here"),
        Column("high_confidence", bool, "as in genes.tsv"),
        Column("tumours", int, "tumours in which the protein is altered"),
        Column("share", float, "their share of the cohort"),
        Column("changes", int, "missense and in-frame mutations"),
        Column("truncations", int, "nonsense, splice and frameshift mutations"),
        Column("expected", float, "changes and truncations expected without selection"),
        *ROLE_COLUMNS,
    ),
)

DIFFERENCES = TableFormat(
    "comparison-differences",
    _COMMAND,
    (
        _GENE,
        _GENE_ID,
        *_in_both("cohort", str, "the first cohort"),
        _PATTERN,
        *_in_both("state", str, "as in calls.tsv, in the first"),
        *_in_both("share", float, "share of tumours with the protein altered, in the first"),
        *_test("share", "the shares differ"),
        *_in_both("excess", float, "altering mutations over those expected, in the first"),
        *_test("strength", "selection differs in strength"),
        *_test("kind", "truncations are favoured over changes more in one cohort"),
        Column("hotspot_start", int, "first residue of the hotspot that differs most"),
        Column("hotspot_end", int, "its last"),
        *_in_both("hotspot", int, "missense and in-frame mutations there, in the first"),
        *_test("hotspots", "the cohorts use the gene's hotspots differently"),
        Column("role_doubt_a", str, "as in genes.tsv, in the first", added_later=True),
        Column("role_doubt_b", str, "the same in the second", added_later=True),
    ),
)

CONCORDANCE = TableFormat(
    "comparison-concordance",
    _COMMAND,
    (
        _COHORT,
        Column("truth", str, "the cohort whose calls stand in for the truth"),
        Column("genes", int, "genes that both call OG, TSG or PG; the figures below are of these"),
        Column("drivers_left_out", int, "drivers of either that have no such call in the other"),
        Column("concordant", int, "genes with the same call"),
        Column("accuracy", float, "their share"),
        Column("kappa", float, "Cohen's kappa: 0 is chance, which passengers alone would give"),
        Column("shared_drivers", int, "genes that both call a driver, in either role"),
        Column("ppv_og", float, "share of the cohort's OGs that are OG in the truth"),
        Column("ppv_tsg", float, "the same for TSGs"),
        Column("npv", float, "the same for PGs"),
        Column("sensitivity_og", float, "share of the truth's OGs that are OG in the cohort"),
        Column("sensitivity_tsg", float, "the same for TSGs"),
        Column("specificity", float, "the same for PGs"),
    ),
)
