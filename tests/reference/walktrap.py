"""Writes walktrap.json: igraph's Walktrap communities on connected graphs."""
import json
import random
from pathlib import Path

import igraph as ig

random.seed(1)


def make_case(name, graph, weighted=True, steps=4):
    graph = graph.simplify().connected_components().giant()
    weights = [random.randint(1, 99) if weighted else 1 for _ in graph.es]
    communities = graph.community_walktrap(weights, steps).as_clustering()
    first_seen = list(dict.fromkeys(communities.membership))
    return {"name": name, "steps": steps, "edges": [[*ends, w] for ends, w in zip(graph.get_edgelist(), weights)],
            "membership": [first_seen.index(label) for label in communities.membership],
            "modularity": graph.modularity(communities.membership, weights)}


blocks = [[0.4 if a == b else 0.03 for a in range(4)] for b in range(4)]
cases = [
    make_case("karate club", ig.Graph.Famous("Zachary"), weighted=False),
    make_case("four blocks", ig.Graph.SBM(blocks, [10, 15, 15, 20]), weighted=False),
    make_case("random", ig.Graph.Erdos_Renyi(60, m=150)),
    make_case("dense", ig.Graph.Erdos_Renyi(17, 0.6), steps=6),
    make_case("scale-free tree", ig.Graph.Barabasi(150, 1), steps=2),
    make_case("small world", ig.Graph.Watts_Strogatz(1, 120, 2, 0.03)),
]
Path(__file__).with_suffix(".json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
