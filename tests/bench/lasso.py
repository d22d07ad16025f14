"""Lasso paths of 100 penalties.

The peers stop at their default tolerances, which are far looser than nonet's 1e-9.
"""
import warnings
from pathlib import Path

import numpy as np
from sklearn.linear_model import ElasticNetCV, enet_path

GLMNET = Path(__file__).with_name("glmnet.R")


def draw_problem(samples, predictors, correlation, random):
    """Each predictor correlates with the previous one; twenty have non-zero coefficients."""
    x = random.standard_normal((samples, predictors))
    for column in range(1, predictors):
        x[:, column] = correlation * x[:, column - 1] + np.sqrt(1 - correlation**2) * x[:, column]
    signal = x[:, random.choice(predictors, 20, replace=False)] @ random.standard_normal(20)
    y = signal + 0.5 * signal.std() * random.standard_normal(samples)
    return np.asfortranarray((x - x.mean(0)) / x.std(0)), (y - y.mean()) / y.std()


def compare_with_peers(bench, case, samples, predictors, correlation, mixing, random):
    x, y = draw_problem(samples, predictors, correlation, random)
    lambdas = np.abs(x.T @ y).max() / samples / mixing * np.geomspace(1, 1e-2 if samples <= predictors else 1e-4, 100)
    arguments = [bench.save(x), bench.save(y), bench.save(lambdas), mixing]
    scikit = {"path": lambda: enet_path(x, y, l1_ratio=mixing, alphas=lambdas),
              "folds": lambda: ElasticNetCV(l1_ratio=mixing, alphas=lambdas, cv=10).fit(x, y)}
    peers = {"glmnet": bench.external("Rscript", GLMNET, case, *arguments), "scikit-learn": bench.peer(scikit[case])}
    fastest = min(peers, key=lambda name: peers[name]["processor"])
    job = f"{'lasso' if mixing == 1 else f'elastic net of mixing {mixing}'}, {samples:,} × {predictors:,}, correlation {correlation}"
    bench.row(job + ", 10 folds" * (case == "folds"), bench.library("lasso", case, *arguments), fastest, peers[fastest])


def run(bench):
    warnings.simplefilter("ignore")
    random = np.random.default_rng(1)
    paths = [(100, 50, 0.5, 1), (100, 1000, 0.5, 1), (200, 5000, 0, 1), (500, 500, 0.9, 1), (5000, 500, 0.5, 1),
             (200, 5000, 0.5, 0.5), (150, 3000, 0.5, 0.2), (3000, 400, 0.5, 0.5), (500, 20000, 0.5, 1)]
    for shape in paths + [(2000, 10000, 0.5, 1)] * bench.full:
        compare_with_peers(bench, "path", *shape, random)
    for shape in [(100, 50, 0.5, 1), (200, 2000, 0.5, 1), (5000, 500, 0.5, 1)]:
        compare_with_peers(bench, "folds", *shape, random)
