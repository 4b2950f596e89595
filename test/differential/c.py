#!/usr/bin/env python3
"""Checks polycover on random C functions against running them.

Each function is checked as source, as -O2 IR and through Polly's phases; those
with irregular loops, such as tiles of run-time size, as source only. It is then
run at many sizes, those of all witnesses among them, with its accesses
recorded. A disagreement fails the run, and so does too large a share of
undecided programs.
"""

import collections
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Union

from c_support.generator import Program, generate, generate_irregular
from c_support.judge import Json, Judge, sizes_to_run
from c_support.options import argument_parser, batches
from c_support.oracle import INPUTS, Observation, Recorder, Sizes, llvm_tools, source_of
from c_support.sets import Sets

# The greatest share of `unknown` among programs that do not branch on data.
UNKNOWN_LIMITS = {"source": 0.08, "optimized": 0.12, "polly": 0.6, "irregular": 0.2}


@dataclass
class Tally:
    verdicts: collections.Counter[str] = field(default_factory=collections.Counter)
    findings: collections.Counter[str] = field(default_factory=collections.Counter)
    # These three count only programs that do not branch on data.
    decidable: int = 0
    reasons: dict[str, list[str]] = field(default_factory=dict)
    overlooked: dict[str, list[str]] = field(default_factory=dict)
    disagreements: int = 0

    def unknown_share(self) -> float:
        return sum(map(len, self.reasons.values())) / max(1, self.decidable)


class Harness:
    def __init__(self, build: Path, folder: Path, ways: Sequence[str]) -> None:
        self.polycover, self.folder = build / "bin" / "polycover", folder
        self.clang = llvm_tools(build) / "clang"
        self.recorder = Recorder(self.clang, folder)
        self.sets = Sets(llvm_tools(build))
        self.tallies = {way: Tally() for way in ways}

    def report(self, way: str, programs: Sequence[Program]) -> dict[str, list[Json]]:
        """What polycover says of each program's array, in each of its units."""
        source = self.folder / "programs.c"
        source.write_text(source_of(programs))
        flags: list[Union[str, Path]] = ["-w", "-include", INPUTS / "plain.h"]
        command: list[Union[str, Path]] = [self.polycover, "--format=json", "-j1"]
        if way in ("optimized", "polly"):
            # Transformations add and remove the stores that the other checks are about.
            command += ["--check=coverage,bounds,reads"]
        if way == "optimized":
            optimized = self.folder / "programs.bc"
            compile_it = ["-O2", "-g", "-emit-llvm", "-c", str(source), "-o", str(optimized)]
            subprocess.run([self.clang, *flags, *compile_it], check=True)
            command += [optimized]
        else:
            extents = {"out1": "--extent=out1=n", "out2": "--extent=out2=n,m"}
            command += sorted({extents[p.array] for p in programs if p.array in extents})
            command += ["--phases=optree"] * (way == "polly") + [source, "--", *flags]
        # Unlike Python's own timeout, this one also ends the front end.
        done = subprocess.run(["timeout", "120", *command], capture_output=True, text=True)
        if done.returncode not in (0, 1):
            self.tallies[way].disagreements += 1
            names = f"{programs[0].name} to {programs[-1].name}"
            print(f"{way}: {names}: exit status {done.returncode} {done.stderr}", flush=True)
            return collections.defaultdict(list)
        wanted = {program.name: program.array for program in programs}
        arrays: dict[str, list[Json]] = collections.defaultdict(list)
        for unit in json.loads(done.stdout)["units"]:
            name = unit["name"].partition(" ")[0]
            arrays[name] += [a for a in unit["arrays"] if a["name"] == wanted.get(name)]
        return arrays

    def run(self, programs: Sequence[Program]) -> None:
        sizes = [sizes_to_run(program, {}) for program in programs]
        chosen = {way: list(programs) for way in self.tallies}
        if "optimized" in chosen:
            usual = zip(programs, self.recorder.observe(programs, sizes))
            chosen["optimized"] = [p for p, seen in usual if survives_optimization(p, seen)]
        reports = {way: self.report(way, some) for way, some in chosen.items()}
        for program, own in zip(programs, sizes):
            for report in reports.values():
                own.update(*(sizes_to_run(program, array) for array in report[program.name]))
        for program, seen in zip(programs, self.recorder.observe(programs, sizes)):
            for way, report in reports.items():
                if program in chosen[way]:
                    self.judge(way, program, report[program.name], seen)

    def judge(
        self, way: str, program: Program, arrays: list[Json], seen: dict[Sizes, Observation]
    ) -> None:
        tally = self.tallies[way]
        for array in arrays or [{"coverage": "unknown", "reason": "it is not in the report"}]:
            if way == "polly" and (len(arrays) > 1 or not is_one_scop(program)):
                array.pop("witness", None)
            judge = Judge(program, array, seen, self.sets)
            problem = next(disagreements(judge, way, len(arrays)), None)
            if problem:
                tally.disagreements += 1
                print(f"{way}: {program.name}: {problem}", flush=True)
            tally.verdicts[array["coverage"]] += 1
            tally.findings.update({found["kind"] for found in array.get("findings", [])})
            if not program.uses_data:
                tally.decidable += 1
                if doubt := judge.doubt():
                    reason = re.sub(r"\d+|\[.*}", "_", doubt)
                    tally.reasons.setdefault(reason, []).append(program.name)
                elif way in ("source", "irregular"):
                    for kind in judge.overlooked():
                        tally.overlooked.setdefault(kind, []).append(program.name)
            judge.close()


def survives_optimization(program: Program, seen: dict[Sizes, Observation]) -> bool:
    """Whether the optimizer has to keep writing the elements that the source writes."""
    return program.storage in ("returned", "global") and not any(
        run.unsafe or run.outside_row or run.read_unwritten or run.too_long for run in seen.values()
    )


def is_one_scop(program: Program) -> bool:
    """Whether all accesses are in loops, which Polly either models or reports."""
    apart = {"early-exit", "bulk", "data", "size_branch", "do_while"}
    return not program.features & apart and not any("calloc" in line for line in program.lines)


def disagreements(judge: Judge, way: str, units: int) -> Iterator[str]:
    yield from judge.witnesses()
    yield from judge.dead_writes()
    # The verdict of a SCoP is about that part of the function alone.
    if way != "polly" or (units == 1 and is_one_scop(judge.program)):
        yield from judge.verdict()
        yield from judge.sets_of_elements()
        yield from judge.smallest_witness()


def summarize(way: str, tally: Tally, verbose: bool) -> bool:
    """Returns whether the way has passed."""
    share, limit = tally.unknown_share(), UNKNOWN_LIMITS[way]
    print(f"\n{way}: {sum(tally.verdicts.values())} arrays, {tally.disagreements} disagreements")
    for title, counts in (("verdicts", tally.verdicts), ("findings", tally.findings)):
        print(f"  {title}: " + ", ".join(f"{n} {name}" for name, n in counts.most_common()))
    print(f"  unknown without branches on data: {share:.1%} (limit {limit:.0%})")
    print(f"  failing findings overlooked: {sum(map(len, tally.overlooked.values()))}")
    if verbose:
        causes = {**tally.reasons, **tally.overlooked}
        for cause, names in sorted(causes.items(), key=lambda item: -len(item[1])):
            print(f"  {len(names):5} {cause}: {' '.join(names[:8])}")
    return tally.disagreements == 0 and share <= limit


def main() -> int:
    parser = argument_parser(__doc__, quick=100, soak=10_000)
    parser.add_argument("--way", choices=list(UNKNOWN_LIMITS), action="append")
    parser.add_argument("--verbose", action="store_true", help="list why programs are undecided")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ways = options.way or list(UNKNOWN_LIMITS)
        passed = []
        for make in (generate, generate_irregular):
            chosen = [way for way in ways if (way == "irregular") == (make is generate_irregular)]
            if not chosen:
                continue
            harness = Harness(options.build.resolve(), Path(folder), chosen)
            for programs in batches(options, make):
                harness.run(programs)
            passed += [summarize(way, harness.tallies[way], options.verbose) for way in chosen]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
