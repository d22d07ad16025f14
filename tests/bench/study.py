"""The disease study: SAFE enrichment and Walktrap.

SciPy stops its searches at the radius where that is given, uses a k-d tree for straight lines, and computes
each distinct hypergeometric tail once. Its scores must agree with nonet's.
"""
import random

import igraph as ig
import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree
from scipy.stats import hypergeom


def score_with_scipy(edges, attributes, distance, radius, coordinates):
    node_count = len(attributes)
    j, k = edges[:, :2].T.astype(int)
    if distance == "line":
        j, k = cKDTree(coordinates).query_pairs(radius, output_type="ndarray").T
    if distance == "line" or (distance, radius) == ("hops", 1):
        membership = sp.csr_array((np.ones(len(j)), (j, k)), shape=(node_count, node_count))
        membership = membership + membership.T + sp.eye_array(node_count)
    else:
        lengths = (np.ones(len(j)) if distance == "hops" else -np.log(edges[:, 2]) if coordinates is None
                   else np.linalg.norm(coordinates[j] - coordinates[k], axis=1))
        graph = sp.csr_array((np.r_[lengths, lengths], (np.r_[j, k], np.r_[k, j])), shape=(node_count, node_count))
        distances = dijkstra(graph, limit=np.inf if radius == "percentile" else radius)
        if radius == "percentile":
            rank = node_count + 2 * int(np.ceil(0.005 * node_count * (node_count - 1) / 2)) - 1
            radius = np.partition(distances.ravel(), rank)[rank] * (1 + 1e-12)
        membership = sp.csr_array(distances <= radius)
    known = ~np.isnan(attributes)
    positive_counts, sizes = membership @ (attributes == 1).astype(float), membership @ known.astype(float)
    scores = np.zeros(attributes.shape)
    for a in range(attributes.shape[1]):
        keys, inverse = np.unique(positive_counts[:, a] * (node_count + 1) + sizes[:, a], return_inverse=True)
        p = hypergeom.sf(keys // (node_count + 1) - 1, known[:, a].sum(), np.nansum(attributes[:, a]), keys % (node_count + 1))
        scores[:, a] = -np.log10(p)[inverse]
    return scores.mean()


def measure_enrichment(bench, job, edges, attributes, distance, radius, coordinates=None, command=None):
    extra = [] if coordinates is None else [bench.save(coordinates)]
    ours = bench.library("study", "safe", bench.save(edges), bench.save(attributes), distance, radius, 1, *extra)
    means = []
    peer = bench.peer(lambda: means.append(score_with_scipy(edges, attributes, distance, radius, coordinates)))
    assert np.isclose(ours["mean_score"], means[0], rtol=1e-8), (ours["mean_score"], means[0])
    bench.row(f"SAFE, {job}", ours, "SciPy", peer, target=5)
    if command:
        bench.row("The same by `nonet enrich`, reading included", bench.program("enrich", *command), "SciPy", peer, target=5)


def permute_with_scipy(edges, values, generator):
    """Within two hops. The 9,999 permutations come in batches that stay in the cache."""
    node_count = len(values)
    step = sp.csr_array((np.ones(len(edges)), edges[:, :2].T.astype(np.int32)), shape=(node_count, node_count))
    step = step + step.T + sp.eye_array(node_count)
    membership = (step @ step > 0).astype(float)
    observed = (membership @ values)[:, None]
    exceedance_counts = 1 + sum((membership @ generator.permuted(np.tile(values, (33, 1)), axis=1).T >= observed).sum(axis=1) for _ in range(303))
    return np.log10(10000 / exceedance_counts).mean()


def measure_permutations(bench, node_count, generator):
    graph = ig.Graph.Barabasi(node_count, 3)
    edges, values = np.column_stack([graph.get_edgelist(), np.ones(graph.ecount())]), generator.normal(size=node_count)
    ours = bench.library("study", "safe_permuted", bench.save(edges), bench.save(values), "hops", 2, 1)
    means = []
    peer = bench.peer(lambda: means.append(permute_with_scipy(edges, values, generator)))
    assert np.isclose(ours["mean_score"], means[0], rtol=0.03), (ours["mean_score"], means[0])
    bench.row(f"SAFE, a numeric attribute by permutation, {node_count:,} nodes, two hops", ours, "SciPy", peer)


def measure_numeric_attributes(bench, edges, coordinates, generator):
    values = np.exp(generator.normal(size=(len(coordinates), 1000)))
    ours = bench.library("study", "safe", bench.save(edges), bench.save(values), "path", "percentile", 1, bench.save(coordinates))
    bench.alone("SAFE, yeast, 1,000 log-normal attributes, with q-values", ours)


def measure_hub(bench, degree, generator):
    """The default radius is two hops, within which every node has all the others."""
    edges = np.column_stack([np.zeros(degree), np.arange(1, degree + 1), np.ones(degree)])
    ours = bench.library("study", "safe", bench.save(edges), bench.save(generator.random(degree + 1) < 0.01), "hops", "percentile", 1)
    bench.alone(f"SAFE, a hub of degree {degree:,}", ours)


def read_edges(path, labels=None):
    table = pd.read_csv(path, sep="\t", header=None, dtype={0: str, 1: str}, keep_default_na=False)
    labels = pd.Index(pd.unique(table[[0, 1]].to_numpy().ravel())) if labels is None else labels
    return np.column_stack([labels.get_indexer(table[0]), labels.get_indexer(table[1]), table.get(2, np.ones(len(table)))]), labels


def measure_walktrap(bench, job, graph):
    weights = [random.uniform(0.1, 1) for _ in graph.es]
    ours = bench.library("study", "walktrap", bench.save(np.column_stack([graph.get_edgelist(), weights])))
    clusterings = []
    peer = bench.peer(lambda: clusterings.append(graph.community_walktrap(weights).as_clustering()))
    is_equal = len(clusterings[0]) == ours["communities"] and np.isclose(graph.modularity(clusterings[0], weights), ours["modularity"], rtol=1e-9)
    bench.row(f"Walktrap, {job}{'' if is_equal else ' (other communities)'}", ours, "igraph", peer)


def run(bench):
    random.seed(1)
    generator = np.random.default_rng(1)
    graphs = {"17 nodes": ig.Graph.Erdos_Renyi(17, 0.3),
              "300 nodes, dense": ig.Graph.Erdos_Renyi(300, 0.3),
              "3,000 nodes, scale-free": ig.Graph.Barabasi(3000, 3),
              "5,000 nodes, random, degree 4": ig.Graph.Erdos_Renyi(5000, m=10000),
              "20,000 nodes, small world": ig.Graph.Watts_Strogatz(1, 20000, 3, 0.02)}
    for node_count in (200, 3000):
        measure_permutations(bench, node_count, generator)
    measure_hub(bench, 20000, generator)
    if yeast := bench.data("yeast"):
        layout = pd.read_csv(yeast / "coordinates.tsv", sep="\t", index_col=0)
        edges, labels = read_edges(yeast / "edges.tsv", layout.index)
        terms = pd.read_csv(yeast / "go_terms.tsv", sep="\t", index_col=0).loc[labels].to_numpy(float)
        command = [yeast / "edges.tsv", "--attributes", yeast / "go_terms.tsv", "--coordinates", yeast / "coordinates.tsv"]
        coordinates = layout.to_numpy()
        measure_enrichment(bench, "yeast, 5 terms, paths within a given radius", edges, terms, "path", 336.0622, coordinates)
        measure_enrichment(bench, "yeast, 5 terms, straight lines", edges, terms, "line", 336.0622, coordinates)
        measure_enrichment(bench, "yeast, 5 terms, one hop", edges, terms, "hops", 1)
        measure_enrichment(bench, "yeast, 5 terms, paths within the 0.5th percentile", edges, terms, "path", "percentile", coordinates, command)
        measure_enrichment(bench, "yeast, 500 random terms", edges, generator.random((len(terms), 500)) < 0.01, "path", 336.0622, coordinates)
        measure_numeric_attributes(bench, edges, coordinates, generator)
        graphs["yeast"] = ig.Graph(edges[:, :2].astype(int).tolist())
    if autism := bench.data("autism"):
        edges, labels = read_edges(autism / "giant_brain.txt.gz")
        risk = labels.isin((autism / "risk_genes.txt").read_text().split()).astype(float)[:, None]
        measure_enrichment(bench, "autism, paths within a given radius", edges, risk, "path", 0.8)
        measure_enrichment(bench, "autism, two hops", edges, risk, "hops", 2)
        if bench.full:
            measure_enrichment(bench, "autism, paths within the 0.5th percentile", edges, risk, "path", "percentile",
                 command=[autism / "giant_brain.txt.gz", "--edge-length", "log", "--attributes", autism / "risk_genes.txt"])
            graphs["autism"] = ig.Graph(edges[:, :2].astype(int).tolist())
    for job, graph in graphs.items():
        measure_walktrap(bench, job, graph.simplify().connected_components().giant())
