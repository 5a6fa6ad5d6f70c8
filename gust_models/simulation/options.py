"""What to simulate. Importing this module loads nothing heavy."""

from dataclasses import dataclass

from gust_models.errors import UsageError

# Caricatures of mutational processes: a factor for each pattern of trinucleotide class.
SPECTRA: dict[str, dict[str, float]] = {
    "ageing": {r".\[C>T\].": 3, r".\[C>T\]G": 10, r".\[A>G\].": 2},
    "tobacco": {r".\[C>A\].": 8, r".\[C>T\].": 2, r".\[C>.\]G": 2},
    "ultraviolet": {r"[CT]\[C>T\].": 40, r"T\[C>T\].": 2},
    "apobec": {r"T\[C>[GT]\][AT]": 40, r".\[C>T\]G": 10},
    "dmba": {r".\[A>T\].": 10, r"C\[A>T\]G": 5},
    "flat": {},
}
MAX_MUTATIONS = 5_000_000
MAX_GENES = 50_000
HYPERMUTATION = 20


@dataclass(frozen=True)
class Scenario:
    tumours: int = 120
    # The median tumour's coding mutations.
    burden: int = 40
    oncogenes: int = 5
    suppressors: int = 5
    spectrum: str = "ageing"
    # The standard deviation of the genes' log mutation rates.
    rate_spread: float = 0.4
    # The share of tumours with HYPERMUTATION times the mutations.
    hypermutators: float = 0.02
    # The size of the made-up genome, when there is no reference.
    genes: int = 6000
    seed: int = 0

    def __post_init__(self) -> None:
        expected = self.tumours * self.burden * (1 + HYPERMUTATION * self.hypermutators)
        if expected > MAX_MUTATIONS or self.genes > MAX_GENES:
            raise UsageError(
                f"a simulation is limited to {MAX_MUTATIONS:,} mutations and {MAX_GENES:,} genes"
            )
