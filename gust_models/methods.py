"""The two methods that run through the one pipeline, and its options. This module loads nothing."""

from dataclasses import dataclass

from gust_models.errors import GustError, UsageError

# How probabilities become calls: the human paper's rule, the mouse paper's, and ours.
LIKELIEST, MAJORITY, Q_VALUE = "likeliest", "majority", "q-value"
RULES = (LIKELIEST, MAJORITY, Q_VALUE)


@dataclass(frozen=True)
class Method:
    """Every choice in which the papers' method and ours differ. Files record only its name."""

    name: str
    # Raised whenever a feature's definition changes, so that older models refuse newer tables.
    feature_version: int
    # Read the protein change beside the consequence, join adjacent SNVs, and count a call once.
    refines_calls: bool
    # Mitochondrial genes too, and those that the bundled table lacks.
    counts_every_gene: bool
    # For relatives, hypermutators and false recurrence. Otherwise only outlying tumours go.
    screens: bool
    weighs_contexts: bool
    # Against in-frame indels; None fits them to the cohort.
    frameshift_odds: float | None
    # A neutral model gives each gene's evidence, and a calibrated forest reads that.
    has_evidence: bool
    uses_atlas: bool
    # What a gene needs to be shown to a forest.
    min_mutations: int
    min_tumours: int
    rule: str
    transfer_kind: str

    def __str__(self) -> str:
        return self.name


DEFAULT = Method(
    name="default",
    feature_version=2,
    refines_calls=True,
    counts_every_gene=False,
    screens=True,
    weighs_contexts=True,
    frameshift_odds=None,
    has_evidence=True,
    uses_atlas=True,
    min_mutations=0,
    min_tumours=2,
    rule=Q_VALUE,
    transfer_kind="atlas",
)
PAPER = Method(
    name="paper",
    feature_version=1,
    refines_calls=False,
    counts_every_gene=True,
    screens=False,
    weighs_contexts=False,
    frameshift_odds=2.0,
    has_evidence=False,
    uses_atlas=False,
    min_mutations=5,
    min_tumours=0,
    rule=LIKELIEST,
    transfer_kind="combined",
)
METHODS = {method.name: method for method in (DEFAULT, PAPER)}


def method_named(name: object) -> Method:
    if str(name) not in METHODS:
        raise GustError(f"the method '{name}' is none of {', '.join(METHODS)}")
    return METHODS[str(name)]


def one_method(*asked: Method | str | None) -> Method:
    """The method that all of these name, or the default if none does."""
    methods = {method_named(name) for name in asked if name is not None}
    if len(methods) > 1:
        raise UsageError("the paper's method and the default cannot be mixed in one analysis")
    return methods.pop() if methods else DEFAULT


CONSERVATION_FEATURES = ("e_gene", "e_summit")
PAPER_FEATURES = (
    "r_missense",
    "r_truncating",
    "log_omega",
    "log_phi",
    "r_peak",
    "r_summit",
    "c_summit",
    "r_length",
)

BUNDLED_ATLAS = "bundled:gust-atlas"
DEFAULT_FDR = 0.1
MAX_TREES, MAX_FOLDS = 5000, 100
MIN_TARGET_GENES = 100
# The kind of transfer that leaves the forest as it is.
ATLAS = "atlas"
TRANSFER_KINDS = (ATLAS, "safe", "combined", "pruned", "shifted")


@dataclass(frozen=True)
class CallOptions:
    """What decides a call, beside the model."""

    fdr: float = DEFAULT_FDR
    # The human paper's survey of TCGA asked for 4 and 0.02; its packages ask for neither.
    min_altering: int = 0
    min_tumour_share: float = 0.0


@dataclass(frozen=True)
class TrainOptions:
    trees: int = 200
    folds: int = 10
    seed: int = 0
    # Columns of the feature tables for the forest to read, beside the method's own.
    features: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (1 <= self.trees <= MAX_TREES and 2 <= self.folds <= MAX_FOLDS):
            raise UsageError(f"give 1 to {MAX_TREES:,} trees, and 2 to {MAX_FOLDS} folds")
