"""Kernels and GOSPEL.

The peer of a whole GOSPEL run computes only the kernels: for each network, `eigh` and then one symmetric product per
scale, in double. It is timed on one network and scaled.
"""
import random
import sys

import igraph
import numpy as np
import scipy.linalg
import scipy.sparse
from scipy.sparse.linalg import expm_multiply

rng = np.random.default_rng(2)
igraph.set_random_number_generator(random.Random(2))


def draw_layers(count, nodes, links, hubs=False, family=4):
    """Rows of (network, node, node, weight): families of copies, each with a fifth of its nodes shuffled."""
    rows = []
    for layer in range(count):
        if layer % family == 0:
            graph = igraph.Graph.Barabasi(nodes, links) if hubs else igraph.Graph.Erdos_Renyi(nodes, m=nodes * links)
            endpoints, weights = rng.permutation(nodes)[np.array(graph.get_edgelist())], rng.random(graph.ecount())
        permutation, shuffled = np.arange(nodes), rng.choice(nodes, nodes // 5, replace=False)
        permutation[shuffled] = rng.permutation(shuffled)
        rows.append(np.column_stack([np.full(len(endpoints), layer), permutation[endpoints], weights]))
    return np.vstack(rows)


def extract_first_network(rows):
    nodes = int(rows[:, 1:3].max()) + 1
    _, source, target, weight = rows[rows[:, 0] == 0].T
    half = scipy.sparse.csr_array((weight, (source.astype(int), target.astype(int))), shape=(nodes, nodes))
    return half + half.T


def draw_dense_network(nodes, activity):
    """Probabilities that grow with the activity of both genes."""
    upper = np.triu(rng.random((nodes, nodes)) * np.outer(activity, activity), 1)
    return upper + upper.T


def laplacian(adjacency):
    return np.diag(adjacency.sum(axis=1)) - adjacency


def compute_eigh_kernels(adjacency, scales=(1, 4, 16)):
    values, vectors = np.linalg.eigh(laplacian(adjacency))
    for scale in scales:
        half = vectors * np.exp(-values / (2 * scale * adjacency.sum(axis=1).mean()))
        kernel = half @ half.T
    return kernel


def compare_gospel(bench, job, kind, files, peer, targets):
    for precision, target in targets.items():
        measured = bench.library("gospel", f"{kind}_{precision}", 1, 0, *files)
        bench.row(f"GOSPEL, {job}, {precision}", measured, "NumPy's kernels", peer, target)


def time_sparse_networks(bench):
    for job, count, nodes, links, hubs, targets in [
        ("31 × 2,000 nodes, mean degree 6", 31, 2000, 3, False, {"double": 15, "float": 30}),
        ("31 × 2,000 nodes, scale-free", 31, 2000, 3, True, {"double": 100, "float": 100}),
        ("8 × 1,500 nodes, density 0.05", 8, 1500, 37, False, {"double": 2}),
        ("10 × 100 nodes", 10, 100, 3, False, {"double": 2}),
    ]:
        rows = draw_layers(count, nodes, links, hubs)
        adjacency = extract_first_network(rows).toarray()
        peer = bench.peer(lambda: compute_eigh_kernels(adjacency), scale=count)
        compare_gospel(bench, job, "sparse", [bench.save(rows)], peer, targets)
        if count == 31 and hubs or nodes == 100:
            for step in ("align_networks", "regress"):
                bench.row(f"`{step}`, {job}", bench.library("gospel", step, bench.save(rows)), "NumPy's kernels", peer)
            path = bench.scratch / "layers.txt"
            np.savetxt(path, rows, fmt="%d %d %d %.6g")
            # The program is compared with a script, whose time includes start-up and reading.
            start = min((bench.external(sys.executable, "-c", f"import numpy; numpy.loadtxt('{path}')") for _ in range(3)),
                        key=lambda timing: timing["wall"])
            bench.row(f"`nonet gospel`, {job}", bench.program("gospel", "--multiplex", path),
                      "NumPy's kernels, as a script", {clock: peer[clock] + start[clock] for clock in peer})


def time_dense_networks(bench):
    for job, spread in [("even degrees", 0), ("degrees spread over 20-fold", 0.5)]:
        activity = rng.lognormal(0, spread, 2000)
        networks = [draw_dense_network(2000, activity / activity.max()) for _ in range(6)]
        peer = bench.peer(lambda: compute_eigh_kernels(networks[0]), scale=6)
        files = [bench.save(network) for network in networks]
        compare_gospel(bench, f"6 × 2,000 dense, {job}", "dense", files, peer, {"double": 2, "float": 4})


def time_single_kernels(bench):
    for nodes, links in [(50, 0), (200, 0), (1000, 0), (1000, 3)] + [(4000, 0)] * bench.full:
        adjacency = (extract_first_network(draw_layers(1, nodes, links, hubs=True)).toarray() if links
                     else draw_dense_network(nodes, rng.uniform(0.3, 1, nodes)))
        gamma = adjacency.sum(axis=1).mean()
        measured = bench.library("gospel", "kernel", bench.save(adjacency), gamma)
        assert np.isclose(measured["trace"], np.exp(-np.linalg.eigvalsh(laplacian(adjacency)) / gamma).sum(), rtol=1e-10)
        peers = {"`eigh`": bench.peer(lambda: compute_eigh_kernels(adjacency, [1])),
                 "`expm`": bench.peer(lambda: scipy.linalg.expm(-laplacian(adjacency) / gamma))}
        name = min(peers, key=lambda name: peers[name]["processor"])
        bench.row(f"`diffusion_kernel`, {nodes:,} nodes, {'scale-free' if links else 'dense'}", measured, name, peers[name])

    rows, vectors = draw_layers(1, 20000, 5, hubs=True), rng.normal(size=(20000, 32))
    adjacency = extract_first_network(rows)
    exponent = (adjacency - scipy.sparse.diags_array(adjacency.sum(axis=1))) / 5
    bench.row("`diffuse`, 20,000 nodes × 32 vectors", bench.library("gospel", "diffuse", bench.save(rows), 5, bench.save(vectors)),
              "`expm_multiply`", bench.peer(lambda: expm_multiply(exponent, vectors)))

    def numpy_centre(kernel):
        return kernel - kernel.mean(axis=0) - (kernel.mean(axis=1, keepdims=True) - kernel.mean())

    def numpy_alignments(kernels):
        flat = np.array([numpy_centre(kernel).ravel() for kernel in kernels])
        products = flat @ flat.T
        return products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))

    def numpy_cka(kernels):
        first, second = map(numpy_centre, kernels)
        return np.vdot(first, second) / np.linalg.norm(first) / np.linalg.norm(second)

    for nodes in (100, 1000):
        kernels = [draw_dense_network(nodes, np.ones(nodes)) for _ in range(12)]
        files = [bench.save(kernel) for kernel in kernels]
        for step, count, peer in [("centre", 1, lambda kernels: numpy_centre(*kernels)), ("cka", 2, numpy_cka),
                                  ("align_kernels", 12, numpy_alignments)]:
            bench.row(f"`{step}`, {count} × {nodes:,} nodes", bench.library("gospel", step, *files[:count]), "NumPy",
                      bench.peer(lambda: peer(kernels[:count])))


def time_whole_genomes(bench):
    activity = rng.lognormal(0, 0.5, 4756)
    files = [bench.save(network := draw_dense_network(4756, activity / activity.max())) for _ in range(17)]
    measured = bench.library("gospel", "dense_double", 1, 0, *files)
    bench.row("GOSPEL, 17 × 4,756 dense, uneven degrees", measured, "NumPy's kernels",
              bench.peer(lambda: compute_eigh_kernels(network), scale=17), 20)
    in_float = bench.library("gospel", "dense_float", 1, 0, *files)
    bench.note(f"Its peak memory is {measured['peak'] / (17 * network.nbytes):.2f}× the input (goal 1.3×), "
               f"and in float {in_float['peak'] / (17 * network.nbytes / 2):.2f}×")

    measured = bench.library("gospel", "sparse_double", 1, 0, bench.save(draw_layers(17, 25825, 39, hubs=True)))
    bench.note(f"GOSPEL, 17 × 25,825 scale-free with a million edges each: {measured['wall']:.0f} s, "
               f"{measured['peak'] / 2**30:.1f} GiB (goal 4), {measured['columns']:,.0f} columns, "
               f"sampling error {measured['sampling_error']:.4f}")
    path = bench.save(draw_layers(17, 6000, 10, hubs=True))
    exact, sketched = (bench.library("gospel", "sparse_double", 2, columns, path) for columns in (6000, 0))
    same = "the same" if exact["link_checksum"] == sketched["link_checksum"] else "not the same"
    bench.note(f"17 × 6,000: {exact['links']:.0f} links from all columns, "
               f"{sketched['links']:.0f} from a sketch of {sketched['columns']:.0f}, {same}")


def run(bench):
    time_sparse_networks(bench)
    time_dense_networks(bench)
    time_single_kernels(bench)
    if bench.full:
        time_whole_genomes(bench)
