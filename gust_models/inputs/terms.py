"""What annotators call a mutation's effect: MAF classes, Sequence Ontology and their own words."""

import re

from gust_models.vocabulary import (
    FRAMESHIFT,
    INFRAME,
    MISSENSE,
    NONCODING,
    NONSENSE,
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

# Most severe first, in VEP's order. Terms are in lower case, without punctuation or "variant".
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
SEVERITY = list(_PATTERNS)
SEVERITY.insert(SEVERITY.index(SPLICE_REGION), SILENT_SPLICE_REGION)


def effect_of(terms: str) -> str | None:
    """The most severe of one or more joined terms; None if none of them is known."""
    words = {re.sub(r"[\W_]+|variant", "", term) for term in re.split("[&,;+|:]", terms.lower())}
    effects = [
        effect
        for effect, pattern in _PATTERNS.items()
        if any(re.fullmatch(pattern, word) for word in words)
    ]
    if effects[:1] == [SPLICE_REGION] and {SYNONYMOUS, STOP_RETAINED}.intersection(effects):
        return SILENT_SPLICE_REGION
    return effects[0] if effects else None
