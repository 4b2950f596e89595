#!/usr/bin/env python3
"""Runs random MLIR functions before and after `polycover-dead-fill`, from poisoned memory.

All that they show must have the same bytes, at all small sizes. The pass must also change a good
share of the programs.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from c_support.options import argument_parser
from c_support.oracle import llvm_tools
from mlir_support.builder import Purpose
from mlir_support.generator import module_of
from mlir_support.options import batches
from mlir_support.oracle import Runner

LEAST_SHARE = 0.5


def main() -> int:
    options = argument_parser(__doc__, quick=50, soak=2000).parse_args()
    actions: Counter[str] = Counter()
    changed: set[int] = set()
    wrong: set[int] = set()
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(llvm_tools(options.build), Path(folder))
        for programs in batches(options, Purpose.FILL):
            before = module_of(programs).replace("//run ", "")
            done = subprocess.run(
                [str(runner.opt), f"--load-pass-plugin={options.build}/lib/PolyCoverMLIR.so"]
                + ["--mlir-disable-threading", "--mlir-print-local-scope"]
                + ["--pass-pipeline=builtin.module(polycover-dead-fill)"],
                input=before,
                capture_output=True,
                text=True,
                timeout=900,
            )
            if done.returncode != 0:
                sys.exit(f"from {programs[0].name} on: {done.stderr[-2000:]}")
            after = done.stdout.strip().removeprefix("module {").removesuffix("}")

            lines = before.splitlines()
            for line, action in re.findall(r"^\S+:(\d+):\d+: remark: (\w+)", done.stderr, re.M):
                actions[action] += 1
                if action != "kept":
                    owner = re.findall(r"func.func.* @f(\d+)", "\n".join(lines[: int(line)]))[-1]
                    changed.add(int(owner))
            old, new = (runner.execute(runner.lower(each, programs)) for each in (before, after))
            for one, other in zip(list(old), list(new)):
                if one != other and one[0] not in wrong:
                    wrong.add(one[0])
                    print(f"f{one[0]} at {one[1]}: {one[2]} became {other[2]}", flush=True)

    share = len(changed) / options.count
    print(f"{options.count} programs, {share:.0%} changed, {len(wrong)} wrong: {dict(actions)}")
    return bool(wrong) or share < LEAST_SHARE


if __name__ == "__main__":
    sys.exit(main())
