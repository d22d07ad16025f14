"""LABNet.

The peers are timed on a few genes and scaled up.
"""
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor

GLMNET = Path(__file__).with_name("glmnet.R")
CLOCKS = ("wall", "processor")


def scale_free(samples, genes):
    """A tree grown by preferential attachment, with correlations of 0.3 to 0.5."""
    random = np.random.default_rng(genes)
    x = np.asfortranarray(random.standard_normal((samples, genes)))
    endpoints = [0]
    for gene in range(1, genes):
        parent, r = endpoints[random.integers(len(endpoints))], random.uniform(0.3, 0.5)
        x[:, gene] = r * x[:, parent] + np.sqrt(1 - r * r) * x[:, gene]
        endpoints += [parent, gene]
    return x


def compare_with_glmnet(bench):
    for genes, permutations, name in ((50, 500, "50_3"), (50, 1000, "50_3"), (200, 500, "200_10")):
        file = bench.data(f"gnw/gnw_{name}_multifactorial.tsv")
        path = bench.save(pd.read_csv(file, sep="\t") if file else scale_free(genes, genes))
        timing = bench.library("labnet", "paper", path, permutations)
        fit = bench.external("Rscript", GLMNET, "fits", path, timing["lambda"], 10)
        validation = bench.external("Rscript", GLMNET, "validation", path, 2)
        loop = {clock: genes * ((permutations + 1) * fit[clock] + 0.1 * validation[clock]) for clock in CLOCKS}
        bench.row(f"paper(), {genes} genes, {permutations:,} permutations", timing, "a loop over glmnet", loop, 200)

    path = bench.save(scale_free(800, 2000))
    penalty = bench.external("Rscript", GLMNET, "validation", path, 3)["lambda"]
    timing = bench.library("labnet", "paper", path, 10, penalty)
    timing |= {clock: timing[clock] / (2000 * 11) for clock in CLOCKS}
    bench.row("paper(), one fit of 800 samples × 2,000 genes", timing, "glmnet",
              bench.external("Rscript", GLMNET, "fits", path, penalty, 2), 100)


def compare_with_genie3(bench, name, file, table, regulators, flags):
    """GENIE3 grows 1,000 trees for each gene; this times 100 for each of two."""
    predictors = table[regulators or table.columns]
    targets = table.columns[-2:]
    forest = RandomForestRegressor(100, max_features="sqrt")
    peer = bench.peer(lambda: [forest.fit(predictors.drop(columns=gene, errors="ignore").values, table[gene].values)
                               for gene in targets], 10 * table.shape[1] / len(targets))
    regulator_arguments = [bench.save(table.columns.get_indexer(regulators))] if regulators else []
    bench.row(f"default, {name}", bench.library("labnet", "infer", bench.save(table), 1, 0, *regulator_arguments), "GENIE3's forests", peer, 100)
    bench.row(f"nonet labnet, {name}", bench.program("labnet", file, *flags), "GENIE3's forests", peer, 100)


def fit_boosted_trees(x, gene):
    """The first 25 trees of GRNBoost2's regression: a lower bound, since its early stopping never fits fewer."""
    model = GradientBoostingRegressor(learning_rate=0.01, n_estimators=25, max_features=0.1, subsample=0.9)
    model.fit(np.delete(x, gene, axis=1), x[:, gene])


def compare_on_many_cells(bench, cells=20000, genes=1000):
    x = scale_free(cells, genes)
    timing = bench.library("labnet", "infer", bench.save(x), 1, 0)
    job = f"default, {cells:,} cells × {genes:,} genes"
    bench.row(job, timing, "one NumPy Gram product", bench.peer(lambda: x.T @ x), 1 / 12)
    targets = (genes // 2, genes - 1)
    trees = bench.peer(lambda: [fit_boosted_trees(x, gene) for gene in targets], genes / len(targets))
    bench.row(job, timing, "GRNBoost2's boosted trees, at their minimum of 25", trees, 1000)


def time_sparse_cells(bench, cell_counts, genes):
    for cells in cell_counts:
        bench.alone(f"default, {cells:,} cells × {genes:,} genes, 8% non-zero, float",
                    bench.library("labnet", "sparse", cells, genes))


def time_whole_genome(bench, samples, genes):
    bench.alone(f"default, {samples} samples × {genes:,} genes, float",
                bench.library("labnet", "infer_float", bench.save(scale_free(samples, genes)), 1, 0))


def run(bench):
    compare_with_glmnet(bench)
    if file := bench.data("dream4/net2_expression.tsv"):
        compare_with_genie3(bench, "DREAM4", file, pd.read_csv(file, sep="\t"), [], [])
    if directory := bench.data("ecoli"):
        file, regulators_path = directory / "expression.csv.gz", directory / "regulators.txt"
        compare_with_genie3(bench, "E. coli", file, pd.read_csv(file, sep=" ").T, regulators_path.read_text().split(),
                       ["--genes-in", "rows", "--regulators", regulators_path])

    path = bench.save(scale_free(100, 100))
    small_peak, large_peak = (bench.library("labnet", "infer", path, 1, count)["peak"] / 2**20 for count in (100, 10000))
    bench.note(f"Peak memory for 100 genes: {small_peak:.1f} MiB with 100 permutations, {large_peak:.1f} MiB with 10,000")
    compare_on_many_cells(bench)
    time_sparse_cells(bench, (25000, 50000, 100000), 5000 if bench.full else 500)
    time_whole_genome(bench, 500, 20000 if bench.full else 2000)
