#!/usr/bin/env python3
"""Random JSCoP files against visiting every point, and the laws, on all cores.

The tests are in test/unit/DifferentialTest.cpp, where CI runs a few hundred.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BATCH = 2000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--soak", action="store_true", help="100,000 programs, not 2,000")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    programs = 100_000 if options.soak else BATCH

    def run(tests: str, first: int) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [options.build / "test/unit/polycover-unit-tests", f"--gtest_filter={tests}"],
            env=os.environ | {"POLYCOVER_SEEDS": f"{options.first_seed + first}:{BATCH}"},
            capture_output=True, text=True, check=False,
        )

    batches = [("Differential.*", first) for first in range(0, programs, BATCH)]
    batches.append(("Laws.*:Partition.Matches*:Count.Matches*", 0))
    tally: Counter[str] = Counter()
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for done in pool.map(lambda batch: run(*batch), batches):
            if done.returncode != 0:
                failures += 1
                print(done.stdout[:5000], done.stderr, flush=True)
            for what, count in re.findall(r"^([a-z -]+): (\d+)$", done.stdout, re.MULTILINE):
                tally[what] += int(count)
    for what, total in tally.most_common():
        print(f"{what}: {total:,}")
    print(f"{len(batches) - failures} passed, {failures} failed")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
