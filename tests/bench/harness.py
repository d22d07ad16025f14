"""Times nonet beside a peer. An area is a file AREA.py with `def run(bench)`, for example:

    path = bench.save(matrix)
    ours = bench.library("kernel", "diffusion", path)
    bench.row("diffusion_kernel, 500 nodes", ours, "SciPy expm", bench.peer(lambda: expm(matrix)))

Timings are dictionaries with "wall" and "processor" in seconds and, for other processes, "peak" in bytes.
"""
import os
import subprocess
import threading
import time
from pathlib import Path

import numpy as np


class Bench:
    def __init__(self, binaries: Path, scratch: Path, full: bool):
        self.binaries = binaries
        self.scratch = scratch
        self.full = full
        self._saved = 0

    def data(self, name: str) -> Path | None:
        """Public data under NONET_DATA_DIR, or None."""
        path = Path(os.environ.get("NONET_DATA_DIR", "")) / name
        return path if path.exists() else None

    def save(self, matrix) -> Path:
        """Writes a matrix, or a vector as one column, for `bench::load`."""
        matrix = np.asarray(matrix, dtype=float).reshape(len(matrix), -1)
        self._saved += 1
        path = self.scratch / f"matrix{self._saved}.bin"
        with path.open("wb") as file:
            np.array(matrix.shape, dtype=float).tofile(file)
            matrix.T.tofile(file)
        return path

    def _spawn(self, command) -> tuple[str, dict]:
        peak = self.scratch / f"peak{threading.get_ident()}.txt"
        before, start = os.times(), time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", "-o", peak, *map(str, command)], capture_output=True, text=True)
        wall, after = time.perf_counter() - start, os.times()
        if done.returncode != 0:
            raise RuntimeError(f"{command}: {done.stderr}")
        processor = after.children_user + after.children_system - before.children_user - before.children_system
        # The system counts processor time in ticks, too coarse for a short run.
        processor = processor if processor > 0.2 else wall
        return done.stdout, {"wall": wall, "processor": processor, "peak": 1024 * int(peak.read_text())}

    def external(self, *command) -> dict:
        """Runs a command that prints "name value" lines, such as an R script that times itself."""
        output, timing = self._spawn(command)
        return timing | {name: float(value) for name, value in map(str.split, output.splitlines())}

    def library(self, area: str, case: str, *arguments) -> dict:
        """Runs a case of AREA.cpp and returns all that it reported."""
        return self.external(self.binaries / f"bench_{area}", case, *arguments)

    def program(self, *arguments, threads: int = 1, launcher=()) -> dict:
        """Times the whole nonet program, reading included."""
        command = [*launcher, self.binaries / "nonet", *arguments, "--threads", threads]
        runs = [self._spawn(command)[1]]
        while len(runs) < 10 and sum(run["wall"] for run in runs) < 1:
            runs.append(self._spawn(command)[1])
        return min(runs, key=lambda run: run["wall"])

    def peer(self, work, scale: float = 1) -> dict:
        """The best time of calls repeated for up to a second, times `scale` if they do part of the job."""
        walls, processors, start = [], [], time.perf_counter()
        while time.perf_counter() - start < (1 if len(walls) < 20 else 0.3):
            wall, processor = time.perf_counter(), time.process_time()
            work()
            processors.append(time.process_time() - processor)
            walls.append(time.perf_counter() - wall)
        return {"wall": scale * min(walls), "processor": scale * min(processors)}

    def row(self, job: str, ours: dict, peer_name: str, peer: dict, target: float = 2, clock: str = "processor"):
        """Prints one line of the table. One thread is timed by processor, several need clock="wall"."""
        our_seconds, peer_seconds = (min(timing[clock], timing["wall"]) or timing["wall"] for timing in (ours, peer))
        ratio = peer_seconds / our_seconds
        verdict = "" if ratio >= target else " (missed)"
        memory = f"{ours['peak'] / 2**20:,.0f} MiB"
        times = f"{ratio:,.{0 if ratio >= 20 else 1 if ratio >= 2 else 2}f}×"
        cells = [job, format_duration(our_seconds), memory, peer_name, format_duration(peer_seconds), times, f"{target:.3g}×{verdict}" if target else ""]
        print("| " + " | ".join(cells) + " |", flush=True)

    def alone(self, job: str, ours: dict):
        """Prints the line of a job that has no peer."""
        print(f"| {job} | {format_duration(min(ours['processor'], ours['wall']))} | {ours['peak'] / 2**20:,.0f} MiB | none | | | |", flush=True)

    def note(self, text: str):
        """Prints a measurement that is not a ratio of times."""
        print(f"| {text} | | | | | | |", flush=True)


def format_duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size or unit == "µs":
            value = seconds / size
            return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"
