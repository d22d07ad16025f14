"""Two threads or two ranks against one."""
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from gospel import draw_dense_network, draw_layers, rng
from labnet import scale_free

# Open MPI asks for these in a container.
os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", OMPI_MCA_pml="ob1",
                  OMPI_MCA_btl="self,vader", OMPI_MCA_btl_vader_single_copy_mechanism="none")


def run_concurrently(job):
    """Two separate runs at once. They share nothing but the machine, so they show the most that it allows."""
    with ThreadPoolExecutor() as pool:
        return max(pool.map(lambda _: job(), range(2)), key=lambda run: run["wall"])


def compare(bench, job, one_thread, variants, figures=()):
    """Takes the quickest of three runs of each variant. They are interleaved, so that noise affects them alike."""
    calls = [one_thread, partial(run_concurrently, one_thread), *variants.values()]
    rounds = [[call() for call in calls] for _ in range(3)]
    one, pair, *others = (min(runs, key=lambda run: run["wall"]) for runs in zip(*rounds))
    for variant, timing in zip(variants, others):
        assert all(one[figure] == timing[figure] for figure in figures)
        bench.row(f"{job}, {variant}", timing, "one thread", one, 1.8, clock="wall")
    bench.note(f"Two separate runs of it at once do {2 * one['wall'] / pair['wall']:.2f}× the work of one")


def time_library(bench):
    def on_threads(job, run, *figures):
        compare(bench, job, partial(run, 1), {"two threads": partial(run, 2)}, figures)

    activity = rng.uniform(0.3, 1, 1500)
    for job, case, files in [
        ("31 × 2,000 sparse", "sparse_double", [bench.save(draw_layers(31, 2000, 3))]),
        ("300 × 400 sparse", "sparse_double", [bench.save(draw_layers(300, 400, 3))]),
        ("12 × 1,500 dense", "dense_double", [bench.save(draw_dense_network(1500, activity)) for _ in range(12)]),
    ]:
        on_threads(f"GOSPEL, {job}", lambda threads: bench.library("gospel", case, threads, 0, *files),
                "alignment_sum", "link_checksum")
    path = bench.save(scale_free(200, 1500))
    on_threads("LABNet, 200 samples × 1,500 genes", lambda threads: bench.library("labnet", "infer", path, threads, 0), "edges")


def time_program(bench):
    np.savetxt(bench.scratch / "layers.txt", draw_layers(31, 3000, 3, hubs=True), fmt="%d %d %d %.6g")
    np.save(bench.scratch / "genes.npy", scale_free(200, 4000))
    jobs = {"31 × 3,000 scale-free": ["gospel", "--multiplex", bench.scratch / "layers.txt"],
            "200 samples × 4,000 genes": ["labnet", bench.scratch / "genes.npy"]}
    if aging := bench.data("aging"):
        jobs["72 subjects of 200 nodes"] = ["validate", aging / "subjects.tsv", "--coordinates", aging / "coordinates.tsv"]
    variants = {"two threads": {"threads": 2}}
    if shutil.which("mpirun"):
        variants["two ranks, with their start"] = ranks = {"launcher": ["mpirun", "-n", 2]}
        start = bench.program("gospel", "--help", **ranks)
        bench.note(f"Starting and ending two ranks takes {start['wall']:.2f} s, so shorter jobs gain less")
    for size, command in jobs.items():
        call = partial(bench.program, *command)
        compare(bench, f"`nonet {command[0]}`, {size}", call, {variant: partial(call, **how) for variant, how in variants.items()})


def run(bench):
    time_library(bench)
    time_program(bench)
