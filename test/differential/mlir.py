#!/usr/bin/env python3
"""Checks polycover on random MLIR functions against lowering and running them.

The runs at all small sizes must bear out each verdict, set, count, finding and witness. They must
also bear out the verdicts on each function with other names, and after upstream's tiling. A
disagreement fails the run, and so does too large a share of undecided programs.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from c_support.options import argument_parser
from c_support.oracle import llvm_tools
from c_support.sets import Sets
from mlir_support.builder import Purpose
from mlir_support.generator import Program, module_of
from mlir_support.judge import Json, Judge
from mlir_support.options import batches
from mlir_support.oracle import INPUTS, Run, Runner, run

# The greatest shares, among programs that do not branch on data.
UNKNOWN_LIMITS = {"source": 0.025, "renamed": 0.025, "tiled": 0.025}
OVERLOOKED_LIMIT = 0.015


@dataclass
class Tally:
    verdicts: Counter[str] = field(default_factory=Counter)
    findings: Counter[str] = field(default_factory=Counter)
    decidable: int = 0
    unknown: dict[int, str] = field(default_factory=dict)
    overlooked: dict[int, set[str]] = field(default_factory=dict)
    disagreements: int = 0


class Harness:
    def __init__(self, build: Path, folder: Path) -> None:
        self.polycover, self.file = build / "bin" / "polycover", folder / "programs.mlir"
        self.runner = Runner(llvm_tools(build), folder)
        self.sets = Sets(llvm_tools(build))
        self.tallies = {way: Tally() for way in UNKNOWN_LIMITS}

    def variant(self, way: str, text: str) -> str:
        if way == "source":
            return text
        passes = []
        if way == "tiled":
            library = f"--transform-preload-library=transform-library-paths={INPUTS}/tile.mlir"
            passes = [library, "--transform-interpreter", "--cse"]
        marked = re.sub(r"(%out = \S+\(.*\)) :", r"\1 {subject} :", text)
        printed = run([self.runner.opt, "--mlir-disable-threading", *passes], marked)
        # The printer has renamed all values. The sizes get their names back.
        functions = []
        for function in re.split(r"(?=func.func )", printed):
            names = {"%arg0": "%n", "%arg1": "%m", "%out": "%old"}
            names |= {name: "%out" for name in re.findall(r"(%\w+) = .*{subject}", function)}
            functions += [names.get(word, word) for word in re.split(r"(%\w+)", function)]
        return "".join(functions)

    def report(self, text: str) -> dict[str, Json]:
        self.file.write_text(text)
        done = subprocess.run(
            [self.polycover, "--format=json", "-j1", self.file],
            capture_output=True,
            text=True,
            timeout=900,
        )
        if done.returncode not in (0, 1):
            sys.exit(done.stderr)
        return {
            unit["name"]: array
            for unit in json.loads(done.stdout)["units"]
            for array in unit["arrays"]
            if array["name"] == "out"
        }

    def judge(self, way: str, program: Program, array: Json, runs: Sequence[Run]) -> None:
        tally, judge = self.tallies[way], Judge(self.sets, program, array, runs)
        problems = list(judge.coverage()) + (list(judge.findings()) if way == "source" else [])
        if problems:
            tally.disagreements += 1
            print(f"{program.name}, {way}: {problems[0]}", flush=True)
        tally.verdicts[array["coverage"]] += 1
        tally.findings.update({finding["kind"] for finding in array["findings"]})
        if not program.uses_data:
            tally.decidable += 1
            if array["coverage"] == "unknown":
                tally.unknown[program.number] = array["reason"]
            elif way == "source" and judge.overlooked():
                tally.overlooked[program.number] = judge.overlooked()
        judge.close()

    def run(self, programs: Sequence[Program]) -> None:
        text = module_of(programs)
        is_tensor = programs[0].is_tensor
        observe = self.runner.observe_tensors if is_tensor else self.runner.observe_memrefs
        runs = observe(text, programs)
        for way in self.tallies:
            report = self.report(self.variant(way, text))
            for program in programs:
                self.judge(way, program, report[program.name], runs[program.number])


def main() -> int:
    parser = argument_parser(__doc__, quick=100, soak=5000)
    parser.add_argument("--verbose", action="store_true", help="list what was left undecided")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        harness = Harness(options.build, Path(folder))
        for programs in batches(options, Purpose.CHECK):
            for is_tensor in {program.is_tensor for program in programs}:
                harness.run([each for each in programs if each.is_tensor == is_tensor])

    failed = False
    for way, tally in harness.tallies.items():
        unknown = len(tally.unknown) / max(1, tally.decidable)
        overlooked = len(tally.overlooked) / max(1, tally.decidable)
        print(f"{way}: {dict(tally.verdicts)}, with {dict(tally.findings)}")
        print(
            f"  {tally.disagreements} disagreements; of {tally.decidable} programs without data, "
            f"{unknown:.1%} are unknown and {overlooked:.1%} have a fault that is not reported"
        )
        if options.verbose:
            for number, what in [*tally.unknown.items(), *tally.overlooked.items()]:
                print(f"  f{number}: {what}")
        failed |= tally.disagreements > 0
        failed |= unknown > UNKNOWN_LIMITS[way] or overlooked > OVERLOOKED_LIMIT
    return failed


if __name__ == "__main__":
    sys.exit(main())
