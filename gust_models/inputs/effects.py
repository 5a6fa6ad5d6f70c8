"""A file's own annotation of each call, in our words."""

import re

import polars as pl

from gust_models.inputs.rows import map_distinct, text_of
from gust_models.methods import Method
from gust_models.vocabulary import (
    FRAMESHIFT,
    INFRAME,
    MISSENSE,
    NONCODING,
    NONSENSE,
    SEVERITY,
    SPLICE,
    START_LOSS,
    STOP_LOSS,
    SYNONYMOUS,
)

# Effects that only the protein change, or the method, turns into one of our consequences.
NEAR_JUNCTION = "near_junction"  # Oncotator's Splice_Site takes in two bases of the exon
SPLICE_REGION = "splice_region"
SILENT_SPLICE_REGION = "silent_splice_region"
PROTEIN_ALTERING = "protein_altering"
STOP_RETAINED = "stop_retained"
UNTOLD = "untold"

# Terms are in lower case, without punctuation or "variant".
_PATTERNS = {
    SPLICE: "splice(acceptor|donor)|splicesite(acceptor|donor)|splicing|splice|ess(ential)?splice"
    "|exonloss",
    NEAR_JUNCTION: "splicesite(snp|del|ins|[dto]np)?",
    NONSENSE: "nonsense(mutation)?|stopgain(ed|snv)?",
    FRAMESHIFT: "frameshift(del|ins|indel|deletion|insertion|(block)?substitution|elongation"
    "|truncation|mutation)?",
    STOP_LOSS: "nonstop(mutation)?|stoplos(t|s|ssnv)|stopcodon(del|ins)|readthrough",
    START_LOSS: "translationstartsite|startlos[st]|initiatorcodon(change)?"
    "|startcodon(snp|del|ins|[dto]np)",
    INFRAME: "(disruptive|conservative)?inframe(del|ins|indel|deletion|insertion|codongain"
    "|codonloss)?|nonframeshift(deletion|insertion)",
    MISSENSE: "missense(mutation)?|nonsynonymous(snv|codon|coding)?|rareaminoacid",
    PROTEIN_ALTERING: "proteinaltering|inframealtering|nonframeshift(block)?substitution",
    SPLICE_REGION: "spliceregion|splicedonor(5thbase|region)|splicepolypyrimidinetract",
    STOP_RETAINED: "(stop|start)retained",
    SYNONYMOUS: "silent(mutation)?|synonymous(snv|codon|coding)?",
    UNTOLD: "codingsequence|targetedregion|unknown|couldnotdetermine|exonic|sequence",
    NONCODING: ".*(utr|intron|flank|stream|genic|noncoding|nonproteincoding|rna|regulatory|tfbs"
    "|bindingsite).*|igr|exon|(nmd|nc|coding)?transcript|denovostart.*|incompleteterminalcodon"
    "|sequencefeature|gene",
}
# Each of those ranks just below one of our consequences.
_BELOW = {
    SPLICE: (NEAR_JUNCTION,),
    MISSENSE: (PROTEIN_ALTERING, SILENT_SPLICE_REGION, SPLICE_REGION, STOP_RETAINED),
    SYNONYMOUS: (UNTOLD,),
}
EFFECTS = [effect for kind in SEVERITY for effect in (kind, *_BELOW.get(kind, ()))]

# The columns that may hold terms, most telling first.
TERM_COLUMNS = ("terms", "class", "region")

_LONG_NAMES = "Ala Arg Asn Asp Cys Gln Glu Gly His Ile Leu Lys Met Phe Pro Ser Thr Trp Tyr Val"
_SHORT_FORMS = {
    **dict(zip(_LONG_NAMES.split(), "ARNDCQEGHILKMFPSTWYV", strict=True)),
    **{"Sec": "U", "Xaa": "X", "Ter": "*", "%3D": "=", "(": "", ")": ""},
}
_SUBSTITUTION = r"^p\.[A-Z*]\d+[A-WYZ*=]$"
_ENSEMBL_GENE = r"^(ENS[A-Z]*G\d+)"
# VEP's leading terms that are none of the papers' five kinds.
_UNCOUNTED_BY_PAPERS = (
    SILENT_SPLICE_REGION,
    SPLICE_REGION,
    PROTEIN_ALTERING,
    STOP_RETAINED,
)


def effect_of(terms: str) -> str | None:
    """The most severe of one or more joined terms; None if none of them is known."""
    words = {re.sub(r"[\W_]+|variant", "", term) for term in re.split("[&,;+|:]", terms.lower())}
    effects = [
        effect
        for effect in EFFECTS
        if effect in _PATTERNS and any(re.fullmatch(_PATTERNS[effect], word) for word in words)
    ]
    if effects[:1] == [SPLICE_REGION] and {SYNONYMOUS, STOP_RETAINED}.intersection(effects):
        return SILENT_SPLICE_REGION
    return effects[0] if effects else None


def with_effects(rows: pl.DataFrame, method: Method) -> pl.DataFrame:
    """Fill the annotation columns of rows whose alleles are trimmed.

    Reads whichever are present of TERM_COLUMNS, symbol, gene, gene_id, transcript,
    protein_change, protein_position, cds_position, protein_length, codons and context.
    """
    effects = [map_distinct(rows[name], effect_of) for name in TERM_COLUMNS if name in rows]
    rows = rows.with_columns(
        protein_change=short_changes(
            rows.with_columns(text=text_of(rows, "protein_change"))["text"]
        ),
        effect=pl.coalesce(*effects, pl.lit(None, pl.String)),
    )
    position = text_of(rows, "protein_position")
    return (
        rows.lazy()
        .with_columns(
            **_genes(rows),
            transcript=text_of(rows, "transcript").str.replace(r"\.\d+(?:_\d+)?$", ""),
            consequence=_consequence(method),
            residue=pl.coalesce(_number(pl.col("protein_change")), _number(position)),
            protein_length=pl.coalesce(
                _number(text_of(rows, "protein_length")),
                _number(position, r"/(\d+)"),
                _number(text_of(rows, "cds_position"), r"/(\d+)") // 3 - 1,
            ),
            codons=text_of(rows, "codons").str.replace(r"^c\.\(.*\)(\w+)>(\w+)$", "${1}/${2}"),
            context=_context(text_of(rows, "context").str.to_uppercase()),
        )
        .collect()
    )


def _genes(rows: pl.DataFrame) -> dict[str, pl.Expr]:
    """A column headed Gene holds ids in some files, and symbols in others."""
    symbol, gene = text_of(rows, "symbol"), text_of(rows, "gene")
    named = (text_of(rows, "gene_id"), gene, symbol)
    return {
        "gene_id": pl.coalesce(text.str.extract(_ENSEMBL_GENE) for text in named),
        "input_gene": pl.coalesce(
            pl.when(symbol != "Unknown").then(symbol),
            pl.when(~gene.str.contains(_ENSEMBL_GENE)).then(gene),
        ),
    }


def short_changes(changes: pl.Series) -> pl.Series:
    """One-letter HGVS, with "=" for a silent change and "*" for a stop."""
    text = pl.col(changes.name)
    unusual = changes.str.contains(_SUBSTITUTION).not_().arg_true()
    short = (
        text.str.replace(r"^(?:.*:)?(?:p\.)?", "p.")
        .str.replace(r"(\d)X$", "${1}*")
        .str.replace_many(_SHORT_FORMS)
    )
    respelt = (
        changes.gather(unusual).to_frame().select(pl.when(short.str.contains(r"\d")).then(short))
    )
    changes = changes.clone().scatter(unusual, respelt.to_series())
    is_silent = text.str.slice(2, 1) == text.str.tail(1)
    silent = pl.when(is_silent & text.str.contains(_SUBSTITUTION)).then(text.str.head(-1) + "=")
    return changes.to_frame().select(silent.otherwise(text)).to_series()


def _consequence(method: Method) -> pl.Expr:
    effect, change = pl.col("effect"), pl.col("protein_change")
    ref_length, alt_length = pl.col("ref").str.len_bytes(), pl.col("alt").str.len_bytes()
    growth = alt_length.cast(pl.Int64) - ref_length.cast(pl.Int64)
    substitution = (
        pl.when(change.str.ends_with("="))
        .then(pl.lit(SYNONYMOUS))
        .when(change.str.ends_with("*"))
        .then(pl.lit(NONSENSE))
        .otherwise(pl.lit(MISSENSE))
    )
    is_exonic = (effect == NEAR_JUNCTION) & (ref_length <= 1)
    rules = [
        (is_exonic & (growth == 0) & change.str.contains(_SUBSTITUTION), substitution),
        (is_exonic & change.str.ends_with("fs"), pl.lit(FRAMESHIFT)),
    ]
    if not method.refines_calls:
        rules.append((effect.is_in(_UNCOUNTED_BY_PAPERS), pl.lit(NONCODING)))
    else:
        rules += [
            ((effect == SPLICE_REGION) & change.str.ends_with("="), pl.lit(SYNONYMOUS)),
            ((effect == PROTEIN_ALTERING) & (growth == 0), substitution),
            ((effect == NONSENSE) & (growth % 3 != 0), pl.lit(FRAMESHIFT)),
            ((effect == MISSENSE) & change.str.contains(r"^p\.M1\D$"), pl.lit(START_LOSS)),
        ]
    plain = effect.replace(
        {
            NEAR_JUNCTION: SPLICE,
            SPLICE_REGION: NONCODING,
            SILENT_SPLICE_REGION: SYNONYMOUS,
            STOP_RETAINED: SYNONYMOUS,
            PROTEIN_ALTERING: INFRAME,
            UNTOLD: None,
        }
    )
    return pl.coalesce(*(pl.when(holds).then(result) for holds, result in rules), plain)


def _number(text: pl.Expr, pattern: str = r"^[^/\d]*(\d+)") -> pl.Expr:
    number = text.str.extract(pattern).cast(pl.Int32, strict=False)
    return pl.when(number > 0).then(number)


def _context(bases: pl.Expr) -> pl.Expr:
    """The middle three of the bases around an SNV, if they agree with its reference allele."""
    length = bases.str.len_bytes().cast(pl.Int64)
    middle = bases.str.slice(length // 2 - 1, 3)
    is_sound = (
        (length % 2 == 1)
        & middle.str.contains("^[ACGT]{3}$")
        & (middle.str.slice(1, 1) == pl.col("ref"))
        & (pl.col("alt").str.len_bytes() == 1)
    )
    return pl.when(is_sound).then(middle)
