"""Writes fused_lasso.json: minima from cvxpy's interior-point solver, Clarabel."""
import json
from pathlib import Path

import cvxpy as cp
import numpy as np

random = np.random.default_rng(1)


def draw_design(samples, predictors, shared=0.0):
    x = random.normal(size=(samples, predictors)) + shared * random.normal(size=(samples, 1))
    return np.round(x / np.linalg.norm(x, axis=0), 3)


def draw_pairs(predictors, density):
    return [[j, k, round(random.uniform(0.2, 2), 2)]
            for j in range(predictors) for k in range(j) if random.random() < density]


def solve_case(name, x, pairs):
    y = np.round(x @ np.repeat([0.5, 0, -0.3], x.shape[1] // 3) + 0.1 * random.normal(size=len(x)), 3)
    minima = []
    for lambda1, lambda2 in [(0.1, 0.2), (0.01, 0.05), (0.001, 0.002), (0.02, 0), (0, 0.02)]:
        b = cp.Variable(x.shape[1])
        fusion = sum(w * cp.abs(b[j] - b[k]) for j, k, w in pairs)
        objective = cp.sum_squares(y - x @ b) + lambda1 * fusion + lambda2 * cp.norm1(b)
        cp.Problem(cp.Minimize(objective)).solve("CLARABEL", tol_gap_abs=1e-11, tol_gap_rel=1e-11, tol_feas=1e-11)
        minima.append({"lambda1": lambda1, "lambda2": lambda2, "objective": objective.value})
    return {"name": name, "x": x.tolist(), "y": y.tolist(), "pairs": pairs, "minima": minima}


cases = [
    solve_case("chain", draw_design(20, 12), [[j, j + 1, 1] for j in range(11)]),
    solve_case("more predictors than samples", draw_design(8, 24), draw_pairs(24, 0.15)),
    solve_case("complete graph, correlations near 0.97", draw_design(16, 12, shared=6), draw_pairs(12, 1)),
    solve_case("duplicated columns", draw_design(10, 5, shared=1).repeat(3, axis=1), draw_pairs(15, 0.3)),
]
Path(__file__).with_suffix(".json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
