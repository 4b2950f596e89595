#!/usr/bin/env python3
"""C and C++: the plugin's share of a compile, the arrays decided, and unrolled code."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from c_libraries import write_sources
from measure import argument_parser, duration, fastest, print_table, ratio

NO_EXTENT = "no extent"


def time_plugin(build: Path, sources: list[Path], flags: list[str]) -> bool:
    """Also checks that the plugin leaves each object file as it is."""
    rows = []
    totals = [0.0, 0.0]
    same = True
    for source in sources:
        objects = [source.with_suffix(".o"), source.with_suffix(".checked.o")]
        command = ["clang-22", *flags, "-w", "-c", str(source), "-o"]
        # One turn of a long compile varies by more than the plugin costs.
        runs = fastest([*command, str(objects[0])],
                       [*command, str(objects[1]), f"-fpass-plugin={build}/lib/PolyCover.so"],
                       enough=30, statuses=(0,))
        same &= objects[0].read_bytes() == objects[1].read_bytes()
        plain, checked = (run.cpu_seconds for run in runs)
        totals = [totals[0] + plain, totals[1] + checked]
        rows.append([source.stem, duration(plain), duration(checked), ratio(checked / plain)])
    rows.append(["all", *map(duration, totals), ratio(totals[1] / totals[0])])
    print_table(f"clang {' '.join(flags)}, CPU time",
                ["source", "alone", "with the plugin", "ratio"], rows)
    if not same:
        print("the plugin changed an object file")
    return same


def count_verdicts(build: Path, sources: list[Path]) -> None:
    done = subprocess.run([build / "bin/polycover", "--format=json", *sources],
                          capture_output=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode())
    counts: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for unit in json.loads(done.stdout)["units"]:
        for array in unit["arrays"]:
            reason = array.get("reason", "")
            counts[NO_EXTENT if "--extent" in reason else array["coverage"]] += 1
            counts.update(finding["kind"] for finding in array.get("findings", []))
            if reason and "--extent" not in reason:
                reasons[re.sub(r"'[^']*'|\d+", "_", reason)] += 1
    print_table("Verdicts and findings", ["kind", "count"], counts.most_common())
    print_table("Reasons for `unknown`", ["reason", "count"], reasons.most_common(6))


def time_unrolled(build: Path, folder: Path) -> None:
    rows = []
    for count in (500, 5000):
        source = folder / f"unrolled{count}.c"
        stores = "".join(f"  out[{(7 * i) % count}] = in[{i}];\n" for i in range(count))
        source.write_text("#include <stdlib.h>\nfloat *copy(const float *in) {\n"
                          f"  float *out = malloc({count} * sizeof *out);\n{stores}"
                          "  return out;\n}\n")
        run, = fastest([str(build / "bin/polycover"), "--require=out", str(source)], statuses=(0,))
        rows.append((count, run.cpu_seconds))
    print_table("Unrolled stores, CPU time with clang's", ["stores", "time", "ratio"],
                [(count, duration(time), ratio(time / rows[0][1])) for count, time in rows])


def main() -> int:
    build = argument_parser(__doc__).parse_args().build
    with tempfile.TemporaryDirectory() as name:
        sources = write_sources(Path(name))
        time_unrolled(build, Path(name))
        count_verdicts(build, sources)
        same = [time_plugin(build, sources, flags) for flags in (["-O2"], ["-O2", "-g"])]
        return 0 if all(same) else 1


if __name__ == "__main__":
    sys.exit(main())
