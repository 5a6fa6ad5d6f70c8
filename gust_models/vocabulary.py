"""Words that every step shares. Importing this module loads nothing else."""

OG, TSG, PG, UNDETERMINED = "OG", "TSG", "PG", "undetermined"
ROLES = (OG, TSG, PG)
DRIVER_ROLES = (OG, TSG)

SYNONYMOUS = "synonymous"
MISSENSE = "missense"
NONSENSE = "nonsense"
FRAMESHIFT = "frameshift"
INFRAME = "inframe"
SPLICE = "splice"
START_LOSS = "start_loss"
STOP_LOSS = "stop_loss"
NONCODING = "noncoding"

# The five kinds that the papers count.
KINDS = (SYNONYMOUS, MISSENSE, NONSENSE, FRAMESHIFT, INFRAME)
TRUNCATING = (NONSENSE, SPLICE, FRAMESHIFT)
CONSEQUENCES = (*KINDS, SPLICE, START_LOSS, STOP_LOSS, NONCODING)
# Most severe first, in VEP's order: which of several effects, or of close calls, counts.
SEVERITY = (
    *(SPLICE, NONSENSE, FRAMESHIFT, STOP_LOSS, START_LOSS),
    *(INFRAME, MISSENSE, SYNONYMOUS, NONCODING),
)
# What a single-base substitution can do: the last axis of every array of site counts.
SITE_CONSEQUENCES = (SYNONYMOUS, MISSENSE, NONSENSE, SPLICE)

# The papers' classes of substitution, each written from the strand that reads A or C.
SEVEN_CLASSES = ("A>C", "A>G", "A>T", "C>A", "C>G", "C>T", "CpG>T")
# Without sequence context, the two C>T classes are one.
SIX_CLASSES = SEVEN_CLASSES[:6]
INSERTION, DELETION = "ins", "del"

# The same six changes with both neighbours, as "T[C>T]G". The change varies slowest.
TRINUCLEOTIDE_CLASSES = tuple(
    f"{before}[{change}]{after}" for change in SIX_CLASSES for before in "ACGT" for after in "ACGT"
)
# For each trinucleotide class, its place in SEVEN_CLASSES.
SEVEN_OF_TRINUCLEOTIDE = tuple(
    SEVEN_CLASSES.index("CpG>T" if name.endswith("[C>T]G") else name[2:5])
    for name in TRINUCLEOTIDE_CLASSES
)
