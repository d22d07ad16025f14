"""Writes comparison.json: scikit-learn's scores of a ranking with ties, and SciPy's normal scores."""
import json
from pathlib import Path

import numpy as np
from scipy.stats import norm, rankdata
from sklearn.metrics import average_precision_score, confusion_matrix, matthews_corrcoef, roc_auc_score

random = np.random.default_rng(1)
truth = (random.random((10, 10)) < 0.15).astype(int)
scores = random.integers(0, 8, (10, 10)) + 3 * truth
cases = []
for directed in (False, True):
    for sources in ([], [1, 4, 5, 8]):
        compared = np.zeros((10, 10), bool)
        compared[sources or slice(None)] = True
        compared = compared & ~np.eye(10, dtype=bool) if directed else np.triu(compared | compared.T, 1)
        labels, score = ((matrix if directed else np.maximum(matrix, matrix.T))[compared] for matrix in (truth, scores))
        cases.append({"directed": directed, "sources": sources, "aupr": average_precision_score(labels, score),
                      "auroc": roc_auc_score(labels, score), "mcc": matthews_corrcoef(labels, score > 6),
                      "tn_fp_fn_tp": confusion_matrix(labels, score > 6).ravel().tolist()})
Path(__file__).with_suffix(".json").write_text(json.dumps(
    {"truth": truth.tolist(), "scores": scores.tolist(), "cases": cases,
     "normal_scores": norm.ppf(rankdata(scores[:, :3], axis=0) / 11).tolist()}) + "\n")
