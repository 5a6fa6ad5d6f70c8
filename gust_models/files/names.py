"""The names of the files in a results folder."""

MUTATIONS_FILE = "mutations.tsv"
SITES_FILE = "sites.tsv"
TUMOURS_FILE = "tumours.tsv"
SET_ASIDE_FILE = "set_aside.tsv"
RECURRENT_FILE = "recurrent.tsv"
SELECTION_FILE = "selection.tsv"
FEATURES_FILE = "features.tsv"
GENES_FILE = "genes.tsv"
RULE_FILE = "rule_20_20.tsv"
AGREEMENT_FILE = "agreement_20_20.tsv"
SUMMARY_FILE = "summary.json"
TRANSFER_FOLDER = "transfer"

# How every table that GUST writes begins.
TABLE_MARK = b"# format: gust-"
