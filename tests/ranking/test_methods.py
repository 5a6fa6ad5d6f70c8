"""Each statistic against another program, or against a simulation with a known answer."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import BernoulliNB, GaussianNB

from gust_models.ranking import comparisons, validation
from gust_models.ranking.classifiers import Stepwise, chi_squared, fit_naive_bayes, fit_ridge
from gust_models.ranking.design import plain_encoding, rank_encoding
from tests.ranking.builders import genome

TERMS = [f"GO:{i:07}" for i in range(1, 12)]
NAMES = ["protein_length", "kinase", "tissue_enrichment", "orthologue_count"]


def regression(seed):
    """The last variable stands in for the first two, so it enters first and must then leave."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(1500, 7))
    x[:, 2] = x[:, 2] > 1
    x[:, 6] = x[:, 0] + x[:, 1] + random.normal(0, 0.8, 1500)
    return x, random.random(1500) < special.expit(-3 + x[:, 0] + x[:, 1] + x[:, 2] + 0.2 * x[:, 3])


def logit(x, y, columns):
    return sm.GLM(
        y.astype(float), np.c_[np.ones(len(y)), x[:, columns]], sm.families.Binomial()
    ).fit(tol=1e-12)


def stepwise_by_statsmodels(x, y):
    chosen, removed = [], []
    while True:
        model = logit(x, y, chosen)
        left = [j for j in range(x.shape[1]) if j not in chosen]
        p_values = {j: model.score_test(exog_extra=x[:, [j]])[1].item() for j in left}
        if min(p_values.values()) > 0.05:
            return chosen, removed
        chosen.append(min(p_values, key=p_values.get))
        whole = logit(x, y, chosen).deviance
        losses = {j: logit(x, y, [k for k in chosen if k != j]).deviance - whole for j in chosen}
        if stats.chi2.sf(min(losses.values()), 1) > 0.1:
            removed.append(chosen.pop(chosen.index(min(losses, key=losses.get))))


@pytest.mark.parametrize("seed", [0, 1, 3])
def test_stepwise_selection_and_coefficients_agree_with_statsmodels(seed):
    x, y = regression(seed)
    chosen, removed = stepwise_by_statsmodels(x, y)
    assert removed == [6]
    ours = Stepwise(x, y).table(list("0123456"))
    order = [int(name) for name in ours["variable"][:-1]]
    assert sorted(order) == sorted(chosen)
    theirs = logit(x, y, order)
    assert np.roll(ours["coefficient"], 1) == pytest.approx(theirs.params, abs=1e-4)
    assert np.roll(ours["standard_error"], 1) == pytest.approx(theirs.bse, rel=1e-4)
    loss = logit(x, y, order[1:]).deviance - theirs.deviance
    assert ours["likelihood_ratio"][0] == pytest.approx(loss, abs=1e-4)


def test_stepwise_survives_twins_and_separation():
    x, y = regression(0)
    only_known = y & (np.arange(len(y)) % 5 == 0)
    model = Stepwise(np.c_[x[:, 0], x[:, 0], only_known, np.zeros(len(y))], y).select()
    assert sorted(model.columns) == [0, 1, 3]
    assert np.isfinite(model.coefficients).all()


def test_naive_bayes_on_balanced_classes_agrees_with_scikit_learn():
    genes, labels = genome(6000)
    design = plain_encoding(genes.rows, ["protein_length", "tissue_enrichment"], TERMS).design(
        genes.rows
    )
    even = np.r_[np.flatnonzero(labels), np.flatnonzero(~labels)[: labels.sum()]]
    design, labels = design[even], labels[even]
    terms = design.terms.toarray()
    chi = [
        stats.chi2_contingency(stats.contingency.crosstab(t, labels).count, False)[0]
        for t in terms.T
    ]
    assert chi_squared(design.terms, labels) == pytest.approx(chi)
    parts = [(GaussianNB(), design.dense[:, 0]), (BernoulliNB(), terms[:, np.array(chi) > 3])]
    expected = sum(np.diff(m.fit(x, labels).predict_log_proba(x)).ravel() for m, x in parts)
    ours = fit_naive_bayes(design, labels, np.random.default_rng(0)).log_odds(design)
    assert ours == pytest.approx(expected, abs=0.03)


def test_a_missing_value_leaves_naive_bayes_at_even_odds():
    genes, labels = genome()
    design = plain_encoding(genes.rows, ["orthologue_count"], []).design(genes.rows)
    scores = fit_naive_bayes(design, labels, np.random.default_rng(0)).log_odds(design)
    assert scores[genes.rows["orthologue_count"].is_null()] == pytest.approx(0, abs=1e-9)


def test_the_default_is_calibrated_on_new_genes_although_it_samples_the_negatives():
    (genes, labels), (new, truth) = genome(15000), genome(15000, seed=1)
    encoding = rank_encoding(genes.rows, NAMES, TERMS)
    fit = fit_ridge(encoding.design(genes.rows), labels, np.random.default_rng(0))
    scores = fit.log_odds(encoding.design(new.rows))
    assert logit(scores[:, None], truth, [0]).params == pytest.approx([0, 1], abs=0.15)


@given(st.lists(st.integers(0, 5), min_size=4, max_size=40), st.floats(0.01, 0.99))
def test_auc_and_threshold_with_ties(values, specificity):
    scores, labels = np.array(values, float), np.arange(len(values)) % 2 == 0
    ours = validation.auc(scores[labels], scores[~labels])
    assert ours == pytest.approx(roc_auc_score(labels, scores))
    threshold = validation.threshold_at(specificity, scores)
    assert (scores < threshold).mean() <= specificity <= (scores <= threshold).mean()


def test_matching_removes_a_signal_that_is_only_study_bias():
    random = np.random.default_rng(0)
    papers = np.round(np.exp(random.normal(4, 1, 20000)))
    labels = random.random(20000) < papers / 1500
    scores = np.log(papers) + random.normal(0, 0.7, 20000)
    assert validation.auc(scores[labels], scores[~labels]) > 0.7
    assert validation.matched_auc(scores, labels, papers)["matched_auc"] == pytest.approx(
        0.5, abs=0.03
    )


def test_go_over_representation_agrees_with_fisher():
    genes, labels = genome()
    best = comparisons.compare_terms(genes, {("known", "other"): (labels, ~labels)}).row(
        0, named=True
    )
    has = genes.rows["go_terms"].str.contains("GO:0000001").to_numpy()
    fisher = stats.fisher_exact(stats.contingency.crosstab(has, labels).count, "greater")
    assert (best["name"], best["observed"]) == ("cell cycle", (has & labels).sum())
    assert best["p_value"] == pytest.approx(2 * fisher.pvalue, rel=1e-6, abs=0)
