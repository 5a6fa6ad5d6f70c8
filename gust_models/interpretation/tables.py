"""The tables that interpret writes, and the one that joins a run's groups."""

from gust_models.calling.tables import CALL
from gust_models.files.tables import Column, TableFormat
from gust_models.screening.tables import GENE, GENE_ID, MUTATIONS, TUMOURS


def _of(table: TableFormat, *names: str) -> tuple[Column, ...]:
    columns = {column.name: column for column in table.columns}
    return tuple(columns[name] for name in names)


_P = Column("p_value", float, "two-sided, among tumours of like burden")
_Q = Column("q_value", float, "its false discovery rate, by Benjamini and Hochberg")

DRIVER_MUTATIONS = TableFormat(
    "driver-mutations",
    "interpret",
    (
        *_of(MUTATIONS, "sample", "gene", "protein_change"),
        Column("p_driver", float, "probability that this mutation drives its tumour"),
        Column("human_change", str, "the same change in the human protein, if it can be placed"),
        Column("atlas_tumours", int, "the atlas's tumours with a mutation at that residue"),
        Column("domain", str, "the human protein's domain there"),
        Column("clonal", bool, "it is in the tumour's major clone, if allele fractions tell"),
        Column("cohort_tumours", int, "this cohort's individuals with a mutation at that residue"),
        CALL,
        *_of(MUTATIONS, "consequence", "allele_fraction", "gene_id", "chrom", "pos", "ref", "alt"),
    ),
)

TUMOUR_DRIVERS = TableFormat(
    "tumour-drivers",
    "interpret",
    (
        *_of(TUMOURS, "sample", "individual"),
        Column("drivers", int, "its mutations with `p_driver` over 0.5; empty if it was dropped"),
        Column("driver_mutations", str, "those, the likeliest first"),
        Column("expected_drivers", float, "the sum of `p_driver` over its mutations"),
        Column("clonal_share", float, "of its mutations, if allele fractions tell"),
        *_of(TUMOURS, "coding_mutations", "dropped", "hypermutation"),
    ),
)

ASSOCIATIONS = TableFormat(
    "associations",
    "interpret",
    (
        Column("column", str, "of the sample sheet"),
        GENE,
        GENE_ID,
        _P,
        _Q,
        Column(
            "highest", str, "the group most above expectation; for a number, high or low values"
        ),
        Column("carriers", str, "individuals with a driver mutation, of all, in each group"),
    ),
)

PAIRS = TableFormat(
    "pairs",
    "interpret",
    (
        Column("gene_a", str, "a driver"),
        Column("gene_b", str, "another"),
        Column("pattern", str, "exclusive or co-occurring, at a `q_value` of 0.1"),
        Column("carriers_a", int, "individuals with a driver mutation in the first"),
        Column("carriers_b", int, "in the second"),
        Column("both", int, "in both"),
        Column("expected", float, "in both, were they independent among tumours of like burden"),
        _P,
        _Q,
    ),
)

COMBINED = TableFormat(
    "combined",
    "run",
    (
        GENE,
        GENE_ID,
        Column("group", str, "a value of --group-by, or `(all)` for the groups pooled"),
        CALL,
        Column("role_doubt", str, "contested or unclear, as in genes.tsv"),
        Column("q_value", float, "in that group's analysis"),
        Column("tumours", int, "the group's tumours in which the protein is altered"),
        Column("group_tumours", int, "all its tumours"),
    ),
)
