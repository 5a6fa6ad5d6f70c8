"""The table that rank-genes writes."""

from gust_models.files.tables import Column, TableFormat

RANKING = TableFormat(
    "ranking",
    "rank-genes",
    (
        Column("gene", str, "symbol"),
        Column("gene_id", str, "Ensembl id, without its version"),
        Column(
            "probability",
            float,
            "of being a gene like the known ones, from a model that never saw this gene's label",
        ),
        Column("rank", int, "1 is the likeliest; equal scores share a rank"),
        Column(
            "status",
            str,
            "known or putative as in training; else novel above the threshold, and other below it",
        ),
        Column(
            "above_threshold", bool, "whether the score passes the threshold set by --specificity"
        ),
        Column(
            "driving_variables", str, "the variables that raise the score most, with their log odds"
        ),
        Column("orthologue", str, "with --orthologues, the human gene whose score this is"),
        Column(
            "one_to_one", bool, "with --orthologues, whether each is the other's only orthologue"
        ),
    ),
)
