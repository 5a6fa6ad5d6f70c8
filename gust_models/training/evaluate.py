"""Scoring a finished model on labelled genes."""

from gust_models.errors import GustError
from gust_models.forest.model import Model
from gust_models.training.labels import Labelled
from gust_models.training.metrics import calls_by_table, role_numbers, table_one
from gust_models.training.train import scorable_rows


def evaluate(model: Model, labelled: Labelled) -> dict[str, float]:
    """The metrics that training reports, over every labelled gene that can be scored."""
    model.require_match({"method": labelled.method, "feature_version": labelled.feature_version})
    genes = scorable_rows(labelled)
    probabilities, forests = model.score(genes)
    genes, probabilities = genes.filter(forests >= 0), probabilities[forests >= 0]
    roles = role_numbers(genes["role"])
    known = roles >= 0
    if not known.any():
        raise GustError("none of the labelled genes has enough mutations to be scored")
    calls = calls_by_table(probabilities, genes["table"].to_numpy(), model.provenance.rule)
    return {
        "genes": int(known.sum()),
        **table_one(probabilities[known], calls[known], roles[known]),
    }
