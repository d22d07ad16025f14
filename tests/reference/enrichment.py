"""Writes enrichment.json: neighbourhoods and hypergeometric scores from SciPy."""
import json
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from scipy.stats import hypergeom

random = np.random.default_rng(1)
node_count = 70
coordinates = np.round(random.uniform(size=(node_count, 3)) * [1, 3, 1], 3)
euclidean = cdist(coordinates, coordinates)
weights = np.triu((euclidean < 0.6) & (random.random(euclidean.shape) < 0.6), 1) * np.round(random.uniform(0.05, 0.99, euclidean.shape), 3)
attribute = (random.random(node_count) < np.where(coordinates[:, 1] < 1, 0.8, 0.1)).astype(float)
attribute[::9] = np.nan
known = ~np.isnan(attribute)


def compute_path_lengths(length):
    return shortest_path(np.where(weights > 0, length, 0), directed=False)


def make_case(name, distances, percentile):
    radius = np.percentile(distances[np.triu_indices(node_count, 1)], percentile, method="inverted_cdf")
    membership = distances <= radius + 1e-12
    p = hypergeom.sf(membership @ (attribute == 1).astype(int) - 1, known.sum(), np.nansum(attribute), membership[:, known].sum(1))
    return {"name": name, "percentile": percentile, "radius": radius, "sizes": membership.sum(1).tolist(),
            "scores": np.round(np.abs(np.log10(p)), 11).tolist()}


with np.errstate(divide="ignore"):
    cases = [make_case("hops", compute_path_lengths(1), 15), make_case("line", euclidean, 10), make_case("path by line", compute_path_lengths(euclidean), 12),
             make_case("path by log", compute_path_lengths(-np.log(weights)), 8), make_case("path by inverse", compute_path_lengths(1 / weights), 30),
             make_case("path by weight", compute_path_lengths(weights), 3)]
tails = [[*counts, hypergeom.logsf(counts[0] - 1, counts[3], counts[2], counts[1])]
         for counts in [(1, 1, 1, 2), (3, 10, 7, 30), (2, 10, 25, 30), (8, 10, 25, 30), (1, 500, 600, 20000),
                        (15, 500, 600, 20000), (16, 500, 600, 20000), (450, 500, 600, 20000)]]
stored = {"edges": [[int(j), int(k), weights[j, k]] for j, k in zip(*weights.nonzero())],
          "coordinates": coordinates.tolist(), "attribute": np.where(known, attribute, -1).astype(int).tolist(),
          "cases": cases, "tails": tails}
Path(__file__).with_suffix(".json").write_text(json.dumps(stored, separators=(",", ":")) + "\n")
