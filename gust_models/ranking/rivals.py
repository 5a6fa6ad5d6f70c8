"""The classifiers that Gorlov's paper sets beside logistic regression. They are never stored."""

from dataclasses import dataclass

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from gust_models.ranking.design import Design
from gust_models.ranking.validation import sample_others

_OTHERS_FOR_SVM = 1500


@dataclass(frozen=True)
class _Rival:
    model: Pipeline

    def log_odds(self, design: Design) -> np.ndarray:
        return self.model.decision_function(design.dense[:, 0])


def fit_lda(design: Design, labels: np.ndarray, _: np.random.Generator) -> _Rival:
    model = make_pipeline(StandardScaler(), LinearDiscriminantAnalysis(solver="lsqr"))
    return _Rival(model.fit(design.dense[:, 0], labels))


def fit_svm(design: Design, labels: np.ndarray, random: np.random.Generator) -> _Rival:
    used = sample_others(labels, _OTHERS_FOR_SVM, random)
    model = make_pipeline(StandardScaler(), SVC(class_weight="balanced"))
    return _Rival(model.fit(design.dense[used, 0], labels[used]))
