"""A build without flags for this processor.

It needs the `benchmarks` target of the `portable` preset, beside the `release` one.
"""
from gospel import draw_dense_network, draw_layers, rng
from labnet import scale_free


def run(bench):
    portable = bench.binaries.parents[1] / "portable/bin"
    if not (portable / "bench_gospel").exists():
        return bench.note("Left out: the `portable` preset's benchmarks are not built")
    sparse, activity = bench.save(draw_layers(31, 2000, 3)), rng.lognormal(0, 0.5, 2000)
    dense = [bench.save(draw_dense_network(2000, activity / activity.max())) for _ in range(2)]
    for job, area, *arguments in [
        ("GOSPEL, 31 × 2,000 sparse, double", "gospel", "sparse_double", 1, 0, sparse),
        ("GOSPEL, 31 × 2,000 sparse, float", "gospel", "sparse_float", 1, 0, sparse),
        ("GOSPEL, 2 × 2,000 dense, spread degrees", "gospel", "dense_double", 1, 0, *dense),
        ("LABNet, 200 samples × 1,000 genes", "labnet", "infer", bench.save(scale_free(200, 1000)), 1, 0),
        ("Growth, 148 nodes, density 0.1, 18 networks", "generative", "grow", "neighbours", 148, 0.1, 0.3),
    ]:
        bench.row(job, bench.external(portable / f"bench_{area}", *arguments), "the `release` build",
                  bench.library(area, *arguments), target=0)
