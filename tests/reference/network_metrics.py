"""Writes network_metrics.json: metrics from igraph and NetworkX, and KS tests from SciPy."""
import json
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
from scipy import stats

graphs = {
    "path": nx.path_graph(7),
    "star": nx.star_graph(6),
    "complete": nx.complete_graph(5),
    "lattice, with many tied paths": nx.grid_2d_graph(5, 6),
    "karate": nx.karate_club_graph(),
    "one edge": nx.disjoint_union(nx.path_graph(2), nx.empty_graph(3)),
    "dense": nx.gnp_random_graph(40, 0.45, seed=1),
    "disconnected": nx.disjoint_union_all([nx.cycle_graph(6), nx.empty_graph(2), nx.gnp_random_graph(62, 0.05, seed=2)]),
    "sparse, over 256 nodes": nx.disjoint_union(nx.powerlaw_cluster_graph(230, 2, 0.5, seed=3), nx.path_graph(40)),
}
networks = []
for name, graph in graphs.items():
    graph = nx.convert_node_labels_to_integers(graph)
    edges = list(graph.edges)
    igraph_graph = igraph.Graph(n=len(graph), edges=edges)
    networks.append({
        "name": name, "nodes": len(graph), "edges": edges,
        "degree": igraph_graph.degree(),
        "clustering": [round(x, 13) for x in igraph_graph.transitivity_local_undirected(mode="zero")],
        "betweenness": [round(x, 10) for x in igraph_graph.betweenness()],
        "transitivity": igraph_graph.transitivity_undirected(mode="zero"),
        "mean_clustering": nx.average_clustering(graph),
        "efficiency": nx.global_efficiency(graph),
        "mean_path_length": igraph_graph.average_path_length(unconn=True),
        "degree_entropy": stats.entropy(np.bincount(igraph_graph.degree()), base=2),
    })

random = np.random.default_rng(1)
tests = []
for n, m, shift, decimals in [(1, 1, 1, 3), (5, 5, 0, 3), (19, 30, 0.5, 3), (30, 30, 9, 3), (40, 25, 0.4, 0), (7, 90, 1, 1), (3, 4, 0, -2)]:
    a, b = random.normal(size=n).round(decimals), random.normal(shift, size=m).round(decimals)
    test = stats.ks_2samp(a, b, method="exact")
    tests.append({"a": a.tolist(), "b": b.tolist(), "statistic": test.statistic, "p_value": test.pvalue})
large_tests = [{"size": size, "shift": shift, "p_value": stats.ks_2samp(np.arange(size), np.arange(size) + shift).pvalue}
        for size, shift in [(2000, 90), (20000, 10), (20000, 150), (20000, 300)]]
Path(__file__).with_suffix(".json").write_text(
    json.dumps({"networks": networks, "ks": tests, "ks_of_shifted_counts": large_tests}, separators=(",", ":")) + "\n")
