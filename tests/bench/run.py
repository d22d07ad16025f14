#!/usr/bin/env python3
"""Times the jobs that users run, each beside its fastest peer, and prints the tables of docs/performance.md."""
import argparse
import importlib.util
import os
import tempfile
from pathlib import Path

# Peers get one thread, as nonet does, and OpenBLAS picks the best kernels for this processor.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)

from harness import Bench

HERE = Path(__file__).resolve().parent
AREAS = sorted(path.stem for path in HERE.glob("*.py") if "\ndef run(bench" in path.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", default=AREAS, help=f"any of {', '.join(AREAS)}; all by default")
    parser.add_argument("--full", action="store_true", help="add the cases that take minutes")
    parser.add_argument("--binaries", type=Path, default=HERE.parents[1] / "build/release/bin")
    arguments = parser.parse_args()
    for area in arguments.areas:
        specification = importlib.util.spec_from_file_location(f"bench_{area}", HERE / f"{area}.py")
        module = importlib.util.module_from_spec(specification)
        specification.loader.exec_module(module)
        print(f"\n### {module.__doc__.splitlines()[0].rstrip('.')}\n")
        print("| Job | nonet | Peak memory | Peer | Its time | Ratio | Goal |\n|---|--:|--:|---|--:|--:|---|")
        with tempfile.TemporaryDirectory() as scratch:
            module.run(Bench(arguments.binaries, Path(scratch), arguments.full))


if __name__ == "__main__":
    main()
