"""Writes classifiers.json: predictions of scikit-learn's trees and linear discriminant."""
import json
from pathlib import Path

import numpy as np
from sklearn.covariance import EmpiricalCovariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

random = np.random.default_rng(1)


def draw_samples(sizes, feature_count):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    # Multiples of 1/1024 are exact in scikit-learn's float32, and test values avoid every threshold.
    train = np.round(1024 * (random.normal(size=(len(groups), feature_count)) + 0.7 * groups[:, None])) / 1024
    return train, groups, (np.round(1024 * random.normal(0.5, 1.3, size=(30, feature_count))) + 0.25) / 1024


trees = []
for sizes, feature_count, depth, balanced in [((30, 19), 3, 2, True), ((40, 25), 2, 3, False), ((25, 14, 20), 3, 2, True),
                                         ((20, 20, 20), 1, 0, False), ((30, 19), 1, 0, False)]:
    # scikit-learn breaks ties at random, so a case is kept only if none arose.
    while True:
        train, groups, test = draw_samples(sizes, feature_count)
        models = [DecisionTreeClassifier(max_depth=depth or None, class_weight="balanced" if balanced else None,
                                         random_state=seed) for seed in range(12)]
        if len({tuple(model.fit(train, groups).tree_.threshold) for model in models}) == 1:
            break
    case = {"train": train.tolist(), "groups": groups.tolist(), "test": test.tolist(), "max_depth": depth,
            "balanced": balanced, "predicted": models[0].predict(test).tolist()}
    if feature_count == 1:
        case["left_out"] = cross_val_predict(models[0], train, groups, cv=LeaveOneOut()).tolist()
    trees.append(case)


class RidgeCovariance(EmpiricalCovariance):
    """With groups of one size, the mean of these is the pooled covariance plus 0.01."""

    def fit(self, x, y=None):
        self.covariance_ = np.cov(x.T) + 0.01 * np.eye(x.shape[1])
        return self


linear = []
for sizes, feature_count in [((12, 12, 12), 4), ((5, 5), 12)]:
    train, groups, test = draw_samples(sizes, feature_count)
    scaler = StandardScaler().fit(train)
    model = LinearDiscriminantAnalysis(solver="lsqr", covariance_estimator=RidgeCovariance()).fit(scaler.transform(train), groups)
    linear.append({"train": train.tolist(), "groups": groups.tolist(), "test": test.tolist(),
                   "predicted": model.predict(scaler.transform(test)).tolist()})
Path(__file__).with_suffix(".json").write_text(json.dumps({"trees": trees, "linear": linear}, separators=(",", ":")) + "\n")
