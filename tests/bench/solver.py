"""The fused lasso.

cvxpy gets the faster of its two solvers among those that reach nonet's objective to 1e-8.
"""
import warnings

import cvxpy as cp
import numpy as np
import scipy.sparse as sp

from harness import format_duration

SOLVERS = {
    "CLARABEL": dict(tol_gap_abs=1e-9, tol_gap_rel=1e-9, tol_feas=1e-9, time_limit=20),
    "OSQP": dict(eps_abs=1e-7, eps_rel=1e-7, polishing=True, max_iter=10**6, time_limit=5),
}


def draw_regression(random, samples, predictors, graph):
    """Unit columns in correlated blocks of ten, every third with non-zero coefficients, and a graph of pairs."""
    block = np.arange(predictors) // 10
    x = random.normal(size=(samples, predictors)) + random.normal(size=(samples, block[-1] + 1))[:, block]
    x /= np.linalg.norm(x, axis=0)
    y = x @ (random.normal(size=block[-1] + 1) * (np.arange(block[-1] + 1) % 3 == 0))[block]
    y = y / np.linalg.norm(y) + 0.5 * random.normal(size=samples) / np.sqrt(samples)
    gram = x.T @ x
    j, k = np.triu_indices(predictors, 1)
    is_pair = {"chain": k == j + 1, "correlated pairs": np.abs(gram[j, k]) > 0.4,
            "random graph": random.random(len(j)) < 10 / predictors}[graph]
    return gram, x.T @ y, np.column_stack([j[is_pair], k[is_pair], random.uniform(0.5, 1.5, is_pair.sum())])


def solve_with_cvxpy(gram, c, pairs, lambda1, lambda2, solver):
    rows, (j, k), w = np.arange(len(pairs)), pairs[:, :2].T.astype(int), pairs[:, 2]
    differences = sp.csr_array((np.r_[w, -w], (np.r_[rows, rows], np.r_[j, k])), shape=(len(pairs), len(c)))
    b = cp.Variable(len(c))
    objective = (cp.quad_form(b, cp.psd_wrap(gram)) - 2 * c @ b
                 + lambda1 * cp.norm1(differences @ b) + lambda2 * cp.norm1(b))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cp.Problem(cp.Minimize(objective)).solve(solver=solver, **SOLVERS[solver])
    return objective.value


def draw_alignments(random, shared, family):
    """Alignments of 300 networks: the sum of a common, a per-family (of five) and an independent component."""
    entries = 4000
    independent = random.normal(size=(entries, 300)) * random.uniform(0.8, 1.2, 300)
    kernels = (np.sqrt(shared) * random.normal(size=(entries, 1)) + np.sqrt(1 - shared - family) * independent
               + np.sqrt(family) * random.normal(size=(entries, 60)).repeat(5, axis=1))
    kernels /= np.linalg.norm(kernels, axis=0)
    return kernels.T @ kernels


def measure_cold_solves(bench, random):
    for predictors, samples, graph, penalty_fraction in [
            (30, 100, "correlated pairs", 0.02), (100, 50, "chain", 0.02), (300, 600, "random graph", 0.005),
            (300, 100, "correlated pairs", 0.001), (1000, 2000, "chain", 0.02), (1000, 300, "random graph", 0.002)]:
        gram, c, pairs = draw_regression(random, samples, predictors, graph)
        penalty = penalty_fraction * 2 * np.abs(c).max()
        measurement = bench.library("solver", "cold", bench.save(gram), bench.save(c), bench.save(pairs), penalty, penalty)
        peers = {}
        for solver in SOLVERS:
            values = []
            try:
                timing = bench.peer(lambda: values.append(solve_with_cvxpy(gram, c, pairs, penalty, penalty, solver)))
            except cp.SolverError:
                continue
            assert measurement["objective"] <= values[0] + 1e-12, "cvxpy found a lower objective"
            if values[0] - measurement["objective"] <= 1e-8:
                peers[solver] = timing
        job = f"Fused lasso, {predictors:,} predictors, {samples:,} samples, {graph} ({measurement['groups']:.0f} groups)"
        if peers:
            best = min(peers, key=lambda solver: peers[solver]["processor"])
            bench.row(job, measurement, f"cvxpy, {best}", peers[best], target=20)
        else:
            bench.note(f"{job}: {format_duration(measurement['processor'])}; cvxpy did not reach 1e-8 in its time limit")


def measure_warm_paths(bench, random):
    for name, shared, family in [("unrelated", 0, 0), ("in families", 0, 0.7), ("half alike", 0.5, 0),
                                 ("all alike", 0.7, 0.1), ("nearly equal", 0.97, 0)]:
        gram = draw_alignments(random, shared, family)
        measurement = bench.library("solver", "paths", bench.save(gram[1:, 1:]), bench.save(gram[1:, 0]))
        bench.note(f"One warm solve on GOSPEL's paths, 299 predictors, {name}: {format_duration(measurement['processor'] / 36)}")


def run(bench):
    random = np.random.default_rng(1)
    measure_cold_solves(bench, random)
    measure_warm_paths(bench, random)
