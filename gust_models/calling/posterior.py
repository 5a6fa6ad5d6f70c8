"""One probability from a cohort's own evidence and the atlas's.

A gene drives as the atlas has seen it do, or in a way that is new. The odds of the two add up, so
strong evidence wins in any gene. The weights are fitted to labelled cohorts, each with its own
tumours left out of the atlas, and are kept in the atlas's file.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

from gust_models.forest.forest import role_probabilities
from gust_models.vocabulary import PG, ROLES

# The forest is no surer than this, either way.
_FAINTEST, _SUREST = 0.002, 1 - 1e-6
_MAX_ROLE_ODDS = 6
# Labels tell which genes drive a cancer type, not which are selected in these very tumours. So
# the fitted log odds may exceed those of the mutations themselves only by this much.
MAX_LIFT = 3
# However much the atlas has seen, this many of a cohort's own extra mutations weigh as much.
_ATLAS_MUTATIONS = 30
_USUAL_TUMOURS = 50
_SURE = 0.1


def terms(genes: pl.DataFrame, own: np.ndarray) -> tuple[pl.DataFrame, pl.DataFrame]:
    """What the two questions' log odds are sums of. `own` is the forest's [gene, role]."""
    og, tsg, _ = own.T
    driver = (og + tsg).clip(_FAINTEST, _SUREST)
    role = np.log((og + 1e-9) / (tsg + 1e-9)).clip(-_MAX_ROLE_ODDS, _MAX_ROLE_ODDS)
    gain, loss = pl.col("atlas_gain"), pl.col("atlas_loss")
    extra = (pl.col("altering") - pl.col("expected_altering")).clip(0) * pl.Series(og + tsg > 0)
    others = (gain + loss) * _ATLAS_MUTATIONS / (gain + loss + _ATLAS_MUTATIONS)
    own_share = extra / (extra + others + 0.5)
    own_odds = pl.Series(np.log(driver / (1 - driver)))
    size = (pl.col("cohort_tumours") / _USUAL_TUMOURS).log()
    is_driver = genes.select(
        driver=pl.repeat(1.0, pl.len()),
        driver_cohort=own_odds,
        # The larger the cohort, the more its own evidence says, and the less a prior alone.
        driver_size=size,
        driver_cohort_by_size=size * own_odds,
        driver_odds=4 * (pl.col("atlas_odds") / 4).arcsinh(),
        driver_prior="atlas_prior",
        driver_hotspot=pl.col("atlas_hotspot").log1p(),
        driver_mutations=(gain + loss).log1p(),
    )
    is_oncogene = genes.select(
        role=pl.repeat(1.0, pl.len()),
        role_cohort=own_share * pl.Series(role),
        role_atlas=(1 - own_share) * pl.col("atlas_role"),
        # Zero where a sixth as many mutations truncate as do not, which lies between the roles.
        role_loss=(1 - own_share) * (6 * (loss + 0.5) / (gain + 2)).log(),
    )
    return is_driver, is_oncogene


def with_prior(
    genes: pl.DataFrame, own: np.ndarray, weights: Mapping[str, float], coverage: float
) -> np.ndarray:
    """[gene, role]. `coverage` is the share of the atlas's genes that the cohort could show."""
    known, role = (
        part.to_numpy() @ [weights[name] for name in part.columns] for part in terms(genes, own)
    )
    known = np.minimum(known, genes["atlas_odds"].to_numpy() + MAX_LIFT)
    og, tsg, pg = own.T
    with np.errstate(divide="ignore", invalid="ignore"):
        new = np.log(og + tsg) - np.log(pg.clip(1e-12)) + coverage * _novelty(genes, own, weights)
        role = np.where(np.isnan(role), np.nan_to_num(np.log(og) - np.log(tsg)), role)
        driver = np.logaddexp(new, np.where(np.isnan(known), -np.inf, known))
    return role_probabilities(np.column_stack([driver, role]))


def _novelty(genes: pl.DataFrame, own: np.ndarray, weights: Mapping[str, float]) -> float:
    """Most drivers are in the atlas, so a new one is less likely than the forest assumes.

    Less so where the cohort's own sure drivers are new. The weight is half the log of their share.
    """
    sure = genes.filter(with_doubt(own, genes["p_false"])[:, ROLES.index(PG)] < _SURE)
    share = (sure["atlas_odds"].null_count() + np.exp(2 * weights["new"])) / (len(sure) + 1)
    return max(weights["new"], np.log(share) / 2)


def with_doubt(probabilities: np.ndarray, p_false: pl.Series) -> np.ndarray:
    """A gene whose evidence is false is a passenger, however strong that evidence."""
    doubt = p_false.fill_null(0).to_numpy()[:, None]
    return probabilities * (1 - doubt) + doubt * np.equal(ROLES, PG)
