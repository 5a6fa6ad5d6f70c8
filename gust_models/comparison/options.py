"""What a comparison writes and assumes. Importing this module loads nothing heavy."""

COHORTS_FILE = "cohorts.tsv"
DRIVERS_FILE = "drivers.tsv"
CALLS_FILE = "calls.tsv"
DIFFERENCES_FILE = "differences.tsv"
CONCORDANCE_FILE = "concordance.tsv"
PAGE_FILE = "comparison.html"
# Each is written as NAME.png and NAME.pdf.
FIGURES = ("driver_map", "specificity", "concordance", "selection", "hotspots")

DIFFERENCE_FDR = 0.05
MAX_COHORTS = 100
