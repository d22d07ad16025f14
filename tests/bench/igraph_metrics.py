"""The job of `nonet metrics EDGES` in igraph, except for Information Content, which igraph lacks."""
import math
import sys
from collections import Counter
from statistics import fmean

import igraph


def mean_path_length(graph, source_count):
    return fmean(1 / closeness for closeness in graph.closeness(range(min(source_count, graph.vcount()))) if closeness > 0)


def compute_metrics(graph):
    nodes = graph.vcount()
    histogram = {int(distance): count for distance, _, count in graph.path_length_hist(directed=False).bins()}
    length = sum(distance * count for distance, count in histogram.items()) / sum(histogram.values())
    transitivity = graph.transitivity_undirected()
    # As in nonet, paths in a random graph are sampled from 1,024 sources.
    random_graphs = [igraph.Graph.Erdos_Renyi(nodes, m=graph.ecount()) for _ in range(20)]
    return {"max_degree": graph.maxdegree(),
            "transitivity": transitivity,
            "mean_clustering": graph.transitivity_avglocal_undirected("zero"),
            "efficiency": sum(count / distance for distance, count in histogram.items()) / math.comb(nodes, 2),
            "mean_path_length": length,
            "degree_entropy": sum(count / nodes * math.log2(nodes / count) for count in Counter(graph.degree()).values()),
            "small_worldness": transitivity / fmean(sample.transitivity_undirected() for sample in random_graphs)
                               * fmean(mean_path_length(sample, 1024) for sample in random_graphs) / length}


if __name__ == "__main__":
    for name, value in compute_metrics(igraph.Graph.Read_Ncol(sys.argv[1], directed=False)).items():
        print(name, value)
