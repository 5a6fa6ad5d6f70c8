"""The tables that annotate writes."""

from typing import Any

from gust_models.errors import GustError
from gust_models.files.tables import Column, Table, TableFormat

GENE_ID = Column("gene_id", str, "stable id: Ensembl, without a version")
GENE = Column("gene", str, "current symbol")
INPUT_GENE = Column("input_gene", str, "what the input file called the gene")
PROTEIN_LENGTH = Column("protein_length", int, "residues in the protein")
_SAMPLE = Column("sample", str, "the tumour's name")
_INDIVIDUAL = Column("individual", str, "its animal or patient, from the sheet or by sharing")
_VARIANT = (
    Column("chrom", str, "chromosome, without `chr`"),
    Column("pos", int, "first replaced base; for an insertion, the base after it"),
    Column("ref", str, "reference bases; `-` for none"),
    Column("alt", str, "the tumour's bases; `-` for none"),
)

_CONSEQUENCE = Column(
    "consequence",
    str,
    "synonymous, missense, nonsense, frameshift, inframe, splice, start_loss or stop_loss",
)
_PROTEIN_CHANGE = Column("protein_change", str, "as in `p.Q61L`")

MUTATIONS = TableFormat(
    "mutations",
    "annotate",
    (
        _SAMPLE,
        _INDIVIDUAL,
        *_VARIANT,
        GENE_ID,
        GENE,
        INPUT_GENE,
        Column("transcript", str, "the transcript that the protein change refers to"),
        _CONSEQUENCE,
        Column("residue", int, "first residue affected"),
        _PROTEIN_CHANGE,
        PROTEIN_LENGTH,
        Column("class", str, "class of substitution, `ins` or `del`"),
        Column("context", str, "a substitution with its neighbours, as in `T[C>T]G`, if known"),
        Column("allele_fraction", float, "share of the tumour's reads, if known"),
        Column("human_gene_id", str, "the human orthologue, if the atlas has it", added_later=True),
        Column(
            "human_residue", int, "the residue in the atlas's protein, if sure", added_later=True
        ),
        Column("p_false", float, "as in recurrent.tsv, for a recurrent variant", added_later=True),
    ),
    filled=("sample", "individual", "chrom", "pos", "gene_id", "gene", "consequence", "class"),
)

SITES = TableFormat(
    "sites",
    "annotate",
    (
        GENE_ID,
        Column("class", str, "class of substitution"),
        Column("synonymous", float, "possible changes of this class that are silent"),
        Column("missense", float, "those that change a residue"),
        Column("nonsense", float, "those that make a stop codon"),
        Column("splice", float, "those at essential splice sites"),
        Column("place", int, "the gene's rank along the genome, which tells its neighbours"),
        # Of the whole gene, on its first row, and only where the screen touched it.
        Column("gene", str, "its symbol, if calls in it were set aside", added_later=True),
        Column("protein_length", int, "its protein's residues, likewise", added_later=True),
        Column("set_aside", int, "its coding calls that the screen set aside", added_later=True),
        Column("p_troubled", float, "that its extra variants are artefacts", added_later=True),
    ),
    filled=("gene_id", "class", "synonymous", "missense", "nonsense", "splice", "place"),
)

TUMOURS = TableFormat(
    "tumours",
    "annotate",
    (
        _SAMPLE,
        _INDIVIDUAL,
        Column("calls", int, "its input rows"),
        Column("coding_mutations", int, "its silent, missense, nonsense and coding indel calls"),
        Column("private", int, "its coding calls that no other individual has"),
        Column("used", int, "its rows in mutations.tsv"),
        Column("dropped", str, "why the whole tumour was set aside, if it was"),
        Column("contaminated", bool, "a tenth of its calls, and at least three, recur falsely"),
        Column(
            "hypermutation", str, "MSI-like or POLE-like, if its calls show it", added_later=True
        ),
    ),
    filled=("sample", "individual"),
    key="sample",
)

SET_ASIDE = TableFormat(
    "set-aside",
    "annotate",
    (
        Column("file", str, "the input file"),
        Column("line", int, "the row's line in it"),
        _SAMPLE,
        *_VARIANT,
        INPUT_GENE,
        Column("consequence", str, "as in mutations.tsv, or noncoding"),
        Column("reason", str, "why the row was not used"),
    ),
)

RECURRENT = TableFormat(
    "recurrent",
    "annotate",
    (
        *_VARIANT[:1],
        Column("pos", int, "first replaced base; for an insertion, the base before it"),
        *_VARIANT[2:],
        GENE_ID,
        GENE,
        _CONSEQUENCE,
        _PROTEIN_CHANGE,
        Column("carriers", int, "individuals that have it"),
        Column("p_false", float, "probability that it is inherited or an artefact"),
        Column("sign", str, "what most suggests that, if it is above 0.1"),
        Column("set_aside", bool, "its calls were not counted"),
        Column("atlas_tumours", int, "the atlas's tumours with such a change at that residue"),
    ),
)


# What every step table says of its cohort, in its leading lines.
COHORT_FACTS = ("method", "species", "classes", "site_source", "tumours", "cohort_id")


def same_cohort(*tables: Table) -> dict[str, Any]:
    """The facts that the tables share, because they come from one run of annotate."""
    first, *others = ({key: table.facts.get(key) for key in COHORT_FACTS} for table in tables)
    if None in first.values():
        raise GustError("a table has lost some of its leading # lines; write it again")
    if any(facts != first for facts in others):
        raise GustError("the tables come from different runs of `gust annotate`")
    return first
