"""Writes diffusion.json: networks, and their kernels from scipy.linalg.expm."""
import json
from pathlib import Path

import numpy as np
from scipy.linalg import block_diag, expm

rng = np.random.default_rng(0)


def draw_network(nodes, density):
    # Multiples of 1/64, so that float holds the same network.
    upper = np.triu(rng.integers(1, 65, (nodes, nodes)) / 64 * (rng.random((nodes, nodes)) < density), 1)
    return upper + upper.T


star = np.zeros((18, 18))
star[0, 1:] = star[1:, 0] = 1
networks = {
    "sparse": draw_network(19, 0.2),
    "dense": draw_network(12, 1),
    "star": star,
    "path": np.eye(20, k=1) + np.eye(20, k=-1),
    "disconnected": block_diag(draw_network(6, 0.7), np.zeros((2, 2)), draw_network(5, 1)),
}
cases = []
for name, adjacency in networks.items():
    laplacian = np.diag(adjacency.sum(axis=1)) - adjacency
    kernels = [
        {"gamma": gamma, "kernel": expm(-laplacian / gamma).round(14).tolist()}
        for gamma in (2.0**-11, 0.125, 2.0, 2.0**40)
    ]
    cases.append({"name": name, "adjacency": adjacency.tolist(), "kernels": kernels})
Path(__file__).with_suffix(".json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
