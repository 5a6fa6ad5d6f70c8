"""The two sets of option values that run through the one pipeline. This module loads nothing."""

from dataclasses import dataclass

from gust_models.errors import UsageError

DEFAULT, PAPER = "default", "paper"
METHODS = (DEFAULT, PAPER)

# Raised whenever a feature's definition changes, so that older models refuse newer tables.
FEATURE_VERSIONS = {DEFAULT: 2, PAPER: 1}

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

DEFAULT_FDR = 0.1
PAPER_MIN_MUTATIONS = 5
MAX_TREES, MAX_FOLDS = 5000, 100
MIN_TARGET_GENES = 100
TRANSFER_KINDS = ("safe", "combined", "pruned", "shifted")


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

    def __post_init__(self) -> None:
        if not (1 <= self.trees <= MAX_TREES and 2 <= self.folds <= MAX_FOLDS):
            raise UsageError(f"give 1 to {MAX_TREES:,} trees, and 2 to {MAX_FOLDS} folds")
