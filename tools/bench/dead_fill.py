#!/usr/bin/env python3
"""Kernels that zero their output first: clang -O3 with and without polycover-dead-fill."""

import subprocess
import sys
import tempfile
from pathlib import Path

from measure import ROOT, argument_parser, duration, print_table, ratio, run_once

SOURCES = ROOT / "tools" / "bench" / "dead_fill"
KERNELS = ["concatenate", "pad", "im2col", "pack", "transpose", "convert"]
ROUNDS = 5
# Below this, a kernel is slower by more than the noise of a busy machine.
LEAST_SPEEDUP = 0.95


def build(clang: Path, output: Path, flags: list[str]) -> Path:
    sources = [SOURCES / "kernels.c", SOURCES / "main.c"]
    subprocess.run([clang, "-O3", *flags, *sources, "-o", output], check=True)
    return output


def main() -> int:
    options = argument_parser(__doc__).parse_args()
    cache = (options.build / "CMakeCache.txt").read_text()
    llvm = Path(cache.partition("\nLLVM_DIR:PATH=")[2].partition("\n")[0]).resolve()
    clang = llvm.parents[2] / "bin" / "clang"
    plugin = [f"-fpass-plugin={options.build}/lib/PolyCover.so", "-mllvm", "-polycover-dead-fill"]
    rows, passed = [], True
    with tempfile.TemporaryDirectory() as folder:
        programs = [
            build(clang, Path(folder) / "plain", []),
            build(clang, Path(folder) / "rewritten", plugin),
        ]
        for kernel in KERNELS:
            # Each run prints its fastest call and a hash of the output.
            runs = [
                [run_once([program, kernel], statuses=[0]).output.split() for program in programs]
                for _ in range(ROUNDS)
            ]
            before, after = (min(float(run[0]) for run in each) for each in zip(*runs))
            agree = len({run[1] for pair in runs for run in pair}) == 1
            passed &= agree and before / after >= LEAST_SPEEDUP
            times = [duration(before), duration(after), ratio(before / after)]
            rows.append([kernel, *times, "same" if agree else "DIFFERS"])
    header = ["kernel", "clang -O3", "with the pass", "speed-up", "output"]
    print_table("Dead fills in C, CPU time of one call", header, rows)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
