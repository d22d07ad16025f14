"""Writes count_scores.json: tables of counts, and their size factors and scores from scipy.stats."""
import json
from pathlib import Path

import numpy as np
from scipy.stats import nbinom, norm, rankdata

rng = np.random.default_rng(0)


def draw_counts(sample_count, means, dispersion):
    depths = rng.lognormal(0, 0.6, (sample_count, 1))
    return rng.poisson(depths * means * rng.gamma(1 / dispersion, dispersion, (sample_count, len(means))))


def score_gene(counts, size_factors, is_integer):
    if not is_integer or np.mean(counts == 0) <= 0.01:
        return norm.ppf(rankdata(counts / size_factors) / (len(counts) + 1))
    means = size_factors * counts.mean()
    size = 1 / max(0.001, np.sum((counts - means) ** 2 - means) / np.sum(means**2))
    a, b = (np.clip(nbinom.cdf(y, size, size / (size + means)), 1e-9, 1 - 1e-9) for y in (counts - 1, counts))
    expected = (norm.pdf(norm.ppf(a)) - norm.pdf(norm.ppf(b))) / np.maximum(b - a, 1e-300)
    return np.where(b - a > 1e-11, expected, norm.ppf(b))


bulk = draw_counts(12, [0.7, 3, 40, 300, 900, 50_000, 2_000], 0.2)
bulk[:2, 3:6] = 0  # Zeros among large counts.
cells = draw_counts(300, [0.05, 0.5, 2, 6, 200, 90], 0.3)
abundances = draw_counts(10, [2, 20, 100, 400], 0.3)
proportions = (abundances / abundances.sum(axis=1, keepdims=True)).round(6)
tables = {
    "bulk": (bulk, 1),
    "cells": (cells, 1),
    "estimated": ((abundances * rng.uniform(0.8, 1.2, abundances.shape)).round(2), 1),
    "proportions": (proportions, proportions[proportions > 0].min()),
}
cases = []
for name, (table, unit) in tables.items():
    size_factors = (table / (unit + table.mean(axis=0))).sum(axis=1)
    size_factors /= size_factors.mean()
    scores = np.array([score_gene(gene, size_factors, table.dtype.kind == "i") for gene in table.T]).T
    cases.append({"name": name, "counts": table.tolist(), "size_factors": size_factors.round(8).tolist(),
                  "scores": scores.round(5).tolist()})
Path(__file__).with_suffix(".json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
